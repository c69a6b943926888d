"""How good each rule's bandwidth is: python -m bench.density_ratios prints the table."""

from functools import partial

import numpy as np
from scipy import stats

import localsmooth as ls
from localsmooth.theory.kde import MIXTURES


def _rounded_normal(step, n, rng):
    return np.round(rng.normal(size=n) / step) * step


# Each density as a way to draw from it and its formula.
DENSITIES = {name: (mixture.sample, mixture.pdf) for name, mixture in MIXTURES.items()} | {
    "lognormal": (lambda n, rng: rng.lognormal(size=n), stats.lognorm(1).pdf),
    "normal, rounded to 0.1": (partial(_rounded_normal, 0.1), stats.norm.pdf),
    "normal, rounded to 0.5": (partial(_rounded_normal, 0.5), stats.norm.pdf),
}
RULES = ["auto", "isj", "sj", "lscv", "mlcv", "silverman", "scott"]


def error_ratios(density, rules=RULES, n=500, samples=100):
    """Each rule's mean integrated squared error, over that of the best single bandwidth."""
    draw, pdf = DENSITIES[density]
    # Parseval's identity turns each integral into a sum over frequencies.
    grid = np.linspace(-16, 48, 2**15, endpoint=False)
    truth = np.fft.rfft(pdf(grid))[:1024] * (grid[1] - grid[0])
    frequency = 2 * np.pi * np.arange(1024) / 64
    fixed, errors = np.geomspace(0.02, 1, 120), []
    for seed in range(samples):
        x = draw(n, np.random.default_rng(seed))
        h = np.append(fixed, [ls.KDE(rule).fit(x).bandwidth_ for rule in rules])
        data = np.exp(-1j * np.outer(frequency, x - grid[0])).mean(axis=1)
        gaps = np.abs(data * np.exp(-0.5 * np.outer(h, frequency) ** 2) - truth) ** 2
        # The highest frequencies hold only noise, which a very small bandwidth lets through.
        beyond = stats.norm.sf(np.sqrt(2) * h * frequency[-1]) / (np.sqrt(np.pi) * h * n)
        errors.append(2 * gaps.sum(axis=1) / 64 + beyond)
    mean = np.mean(errors, axis=0)
    return dict(zip(rules, mean[len(fixed) :] / mean[: len(fixed)].min()))


def main():
    print("| Density |", " | ".join(f'`"{rule}"`' for rule in RULES), "|")
    print("|---|" + "--:|" * len(RULES))
    for density in DENSITIES:
        # A comb has power beyond the frequencies summed, so its ratio is only a lower bound.
        cells = [f"{r:.2f}" if r < 100 else "over 100" for r in error_ratios(density).values()]
        print(f"| {density} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
