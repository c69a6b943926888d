"""Rows I, J, K and O: kernel density estimates. Row "ratios": how good each rule's bandwidth is."""

from functools import partial

import numpy as np
from scipy import stats

import localsmooth as ls
from bench.designs import spot_checks
from bench.harness import Peer, R, relative_error
from localsmooth.theory.kde import MIXTURES, bell


def error(X, queries, result):
    """Each side returns its bandwidth and then its density, and is judged at that bandwidth."""
    h, values = result[0], result[1:]
    X, queries = X.reshape(len(X), -1), queries.reshape(len(queries), -1)
    spots = np.append(spot_checks(len(values), 20), values.argmax())
    exact = np.array([bell(X - point, h).prod(axis=1).mean() for point in queries[spots]])
    return relative_error(values[spots], exact, exact.max())


def wide_grid(x, size):
    """A grid that reaches past the data, as KDEpy requires."""
    margin = np.ptp(x) / 8
    return np.linspace(x.min() - margin, x.max() + margin, size)


def ours(x, queries, **given):
    fit = ls.density(x, **given)
    return np.append(np.ravel(fit.bandwidth_)[0], fit.pdf(queries))


def kdepy(x, queries, bandwidth):
    from KDEpy import FFTKDE

    fit = FFTKDE(bw=bandwidth).fit(x)
    values = fit.evaluate(queries)
    return np.append(fit.bw, values)


def scipy_kde(x, h):
    return np.append(h, stats.gaussian_kde(x, h / x.std(ddof=1))(x))


def compare(run, job, x, queries, peers, **given):
    call = partial(ours, x, queries, **given)
    run.compare(f"{job}, n = {len(x):,}", call, peers, partial(error, x, queries))


def usual_bandwidth(x):
    return 0.02 * np.ptp(np.quantile(x, [0.05, 0.95]))


def row_i(run):
    x, _ = run.data(10**6)
    queries = wide_grid(x, 1024)
    code = "h <- bw.SJ(x); c(h, density(x, h, n = 1024, from = ends[1], to = ends[2])$y)"
    peers = [
        Peer("R bw.SJ + density", R(code, x=x, ends=queries[[0, -1]]), goal=2),
        Peer("KDEpy ISJ", partial(kdepy, x, queries, "ISJ"), goal=2),
    ]
    compare(run, "Density, automatic bandwidth, 1,024 points", x, queries, peers)


def row_j(run):
    x, _ = run.data(10**6)
    queries, h = wide_grid(x, 1024), usual_bandwidth(x)
    peer = Peer("KDEpy FFTKDE", partial(kdepy, x, queries, h), goal=2)
    compare(run, "Density, given bandwidth, 1,024 points", x, queries, [peer], bandwidth=h)


def row_k(run):
    x, _ = run.data(20_000)
    h = usual_bandwidth(x)
    peer = Peer("SciPy gaussian_kde", partial(scipy_kde, x, h), goal=1000)
    compare(run, "Density at its own points", x, x, [peer], bandwidth=h)


def row_o(run):
    X, _ = run.data(10**6, d=2)
    sides = [wide_grid(x, 256) for x in X.T]
    queries = np.stack(np.meshgrid(*sides, indexing="ij"), axis=-1).reshape(-1, 2)
    h = 2 * usual_bandwidth(X)
    peer = Peer("KDEpy FFTKDE", partial(kdepy, X, queries, h), goal=2)
    compare(run, "Density on 256 × 256, d = 2", X, queries, [peer], bandwidth=h)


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


def row_ratios(run):
    for density in DENSITIES:
        ratios = error_ratios(density, samples=max(round(100 * run.scale), 2))
        run.print({"Density": density} | {rule: f"{ratio:.2f}" for rule, ratio in ratios.items()})


ROWS = {"I": row_i, "J": row_j, "K": row_k, "O": row_o, "ratios": row_ratios}
