"""How often a density's 95% bands cover it: python -m bench.density_coverage prints the table."""

import numpy as np

import localsmooth as ls
from bench.density_ratios import LAWS

NAMES = ["normal", "bimodal", "kurtotic", "claw", "lognormal", "exponential", "beta(2, 5)"]


def coverage(law, n, samples=200, **settings):
    """Pointwise coverage on average and at the worst point, and simultaneous coverage.

    The points are 101, evenly spaced over the central 99% of the law.
    """
    grid = np.linspace(*np.quantile(law.draw(10**5, np.random.default_rng(0)), [0.005, 0.995]), 101)
    truth, covered = law.pdf(grid), {"pointwise": [], "simultaneous": []}
    for seed in range(1, samples + 1):
        fit = ls.density(law.draw(n, np.random.default_rng(seed)), **settings)
        for kind, found in covered.items():
            band = fit.band(grid, kind=kind)
            found.append((band.lower <= truth) & (truth <= band.upper))
    each = np.mean(covered["pointwise"], axis=0)
    return each.mean(), each.min(), np.all(covered["simultaneous"], axis=1).mean()


def main():
    print("| Density | Rows | Pointwise, mean | Pointwise, worst point | Simultaneous |")
    print("|---|--:|--:|--:|--:|")
    for name in NAMES:
        for n in (200, 2000):
            shares = " | ".join(f"{share:.0%}" for share in coverage(LAWS[name], n))
            print(f"| {name} | {n:,} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
