"""Squared error where the truth is known: python -m bench.density_ratios prints the tables."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import signal, stats

import localsmooth as ls
from localsmooth.theory.kde import MIXTURES, NormalMixture, bell


class Law(NamedTuple):
    """A density, a way to draw from it, and a range that holds all its squared error."""

    pdf: Callable
    draw: Callable
    low: float = -4
    high: float = 4


def _mixture(*parts):
    """From (share, mean, sd) for each component."""
    return NormalMixture(*zip(*parts))


def _scipy(law):
    low, high = law.ppf([0.002, 0.998])
    margin = 0.15 * (high - low)
    return Law(law.pdf, lambda n, rng: law.rvs(n, random_state=rng), low - margin, high + margin)


def _rounded(step):
    return Law(stats.norm.pdf, lambda n, rng: np.round(rng.normal(size=n) / step) * step)


MARRON_WAND = MIXTURES | {
    "outlier": _mixture((0.1, 0, 1), (0.9, 0, 0.1)),
    "separated bimodal": _mixture((0.5, -1.5, 0.5), (0.5, 1.5, 0.5)),
    "skewed bimodal": _mixture((0.75, 0, 1), (0.25, 1.5, 1 / 3)),
    "trimodal": _mixture((0.45, -1.2, 0.6), (0.45, 1.2, 0.6), (0.1, 0, 0.25)),
    "double claw": _mixture(
        (0.49, -1, 2 / 3), (0.49, 1, 2 / 3), *((1 / 350, j / 2, 0.01) for j in range(-3, 4))
    ),
    "asymmetric claw": _mixture(
        (0.5, 0, 1), *((2 ** (1 - j) / 31, j + 0.5, 2**-j / 10) for j in range(-2, 3))
    ),
    "asymmetric double claw": _mixture(
        *((0.46, j, 2 / 3) for j in (-1, 1)),
        *((1 / 300, -j / 2, 0.01) for j in (1, 2, 3)),
        *((7 / 300, j / 2, 0.07) for j in (1, 2, 3)),
    ),
    "smooth comb": _mixture(
        *((2 ** (5 - j) / 63, (65 - 96 / 2**j) / 21, 32 / 63 / 2**j) for j in range(6))
    ),
    "discrete comb": _mixture(
        *((2 / 7, (12 * j - 15) / 7, 2 / 7) for j in range(3)),
        *((1 / 21, 2 * j / 7, 1 / 21) for j in (8, 9, 10)),
    ),
}
LAWS = {name: Law(mixture.pdf, mixture.sample) for name, mixture in MARRON_WAND.items()} | {
    "lognormal": _scipy(stats.lognorm(1)),
    "lognormal, σ = 0.5": _scipy(stats.lognorm(0.5)),
    "exponential": _scipy(stats.expon()),
    "gamma(2)": _scipy(stats.gamma(2)),
    "gamma(5)": _scipy(stats.gamma(5)),
    "half-normal": _scipy(stats.halfnorm()),
    "beta(2, 5)": _scipy(stats.beta(2, 5)),
    "beta(2, 2)": _scipy(stats.beta(2, 2)),
    "beta(1, 3)": _scipy(stats.beta(1, 3)),
    "uniform": _scipy(stats.uniform()),
    "Student's t(3)": _scipy(stats.t(3)),
}
DENSITIES = {name: LAWS[name] for name in [*MIXTURES, "lognormal"]} | {
    f"normal, rounded to {step}": _rounded(step) for step in (0.1, 0.5)
}
RULES = ["auto", "isj", "sj", "lscv", "mlcv", "silverman", "scott"]


def error_ratios(law, rules=RULES, n=500, samples=100):
    """Each rule's mean integrated squared error, over that of the best single bandwidth."""
    # The single bandwidths smooth a histogram that is four times as fine as the grid.
    fine, step = np.linspace(law.low, law.high, 4096, retstep=True)
    grid, edges = fine[::4], np.append(fine - step / 2, law.high + step / 2)
    widths = step * np.geomspace(4, 500, 60)
    bumps, errors = bell(step * np.arange(-2048, 2049), widths[:, None]), []
    for seed in range(samples):
        x = law.draw(n, np.random.default_rng(seed))
        fixed = signal.fftconvolve(bumps, np.histogram(x, edges)[0][None] / n)[:, 2048:-2048:4]
        curves = np.vstack([fixed, *(ls.KDE(rule).fit(x).pdf(grid) for rule in rules)])
        errors.append(((curves - law.pdf(grid)) ** 2).sum(axis=1))
    mean = np.mean(errors, axis=0)
    return dict(zip(rules, mean[len(widths) :] / mean[: len(widths)].min()))


def _row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    sizes, table = (200, 500, 2000), []
    _row("Density", *(f"n = {n:,}" for n in sizes))
    print("|---|" + "--:|" * len(sizes))
    for name, law in LAWS.items():
        table.append([error_ratios(law, ["auto"], n)["auto"] for n in sizes])
        _row(name, *(f"{ratio:.2f}" for ratio in table[-1]))
    _row("**Geometric mean**", *(f"**{ratio:.2f}**" for ratio in stats.gmean(table)))
    print()
    _row("Density", *(f'`"{rule}"`' for rule in RULES))
    print("|---|" + "--:|" * len(RULES))
    for name, law in DENSITIES.items():
        # The grid cannot resolve a comb of spikes, so its ratio is only rough.
        _row(name, *(f"{r:.2f}" if r < 100 else "over 100" for r in error_ratios(law).values()))


if __name__ == "__main__":
    main()
