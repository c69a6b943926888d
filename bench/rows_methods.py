"""Every public method of every estimator, to show up a slow corner beside its neighbours."""

import time
import warnings
from functools import partial
from importlib import import_module

import numpy as np

import localsmooth as ls
from bench.designs import draw
from bench.harness import measure, show_seconds

SECONDS_CAP = 45


def estimators(x):
    """Each estimator at its automatic setting, and at a very small and a very large one."""
    n, width = len(x), np.ptp(np.quantile(x, [0.05, 0.95]))
    extremes = {"small": 3 * width / n, "large": 100 * width}
    return {
        "LocalPolynomial": ls.LocalPolynomial(),
        **{f"LocalPolynomial, {name} h": ls.LocalPolynomial(h) for name, h in extremes.items()},
        "LocalPolynomial, cubic": ls.LocalPolynomial(degree=3),
        "LocalPolynomial, LOOCV": ls.LocalPolynomial("loocv"),
        "LocalPolynomial, BlockCV": ls.LocalPolynomial(ls.BlockCV(10 * width / n)),
        "LocalPolynomial, plugin": ls.LocalPolynomial("plugin"),
        "LocalPolynomial, periodic": ls.LocalPolynomial(period=width),
        "LocalPolynomial, tricube": ls.LocalPolynomial(kernel="tricube"),
        "NadarayaWatson": ls.NadarayaWatson(),
        "LocalAverage": ls.LocalAverage(),
        "Loess": ls.Loess(),
        "Loess, robust": ls.Loess(0.1, robust=3),
        "LeastSquares": ls.LeastSquares(3),
        "Regressogram": ls.Regressogram(),
        "KNNRegressor": ls.KNNRegressor(),
        "KDE": ls.KDE(),
        **{f"KDE, {name} h": ls.KDE(h) for name, h in extremes.items()},
        "KDE, epanechnikov": ls.KDE(kernel="epanechnikov"),
        "Histogram": ls.Histogram(),
    }


def column_estimators(X):
    """The estimators for several columns: automatic, and with windows of 3 rows and of all."""
    (n, d), widths = X.shape, np.ptp(np.quantile(X, [0.05, 0.95], axis=0), axis=0)
    extremes = {"small": widths * (3 / n) ** (1 / d), "large": 100 * widths}
    return {
        "LocalPolynomial": ls.LocalPolynomial(),
        **{f"LocalPolynomial, {name} h": ls.LocalPolynomial(h) for name, h in extremes.items()},
        "LocalPolynomial, periodic": ls.LocalPolynomial(period=[widths[0]] + [None] * (d - 1)),
        "LocalPolynomial, epanechnikov": ls.LocalPolynomial(kernel="epanechnikov"),
        "Loess, span 0.01": ls.Loess(max(0.01, 10 / n)),
        "LeastSquares": ls.LeastSquares(3),
        "Regressogram": ls.Regressogram(),
        "KNNRegressor": ls.KNNRegressor(),
        "KDE": ls.KDE(),
        **{f"KDE, {name} h": ls.KDE(h) for name, h in extremes.items()},
        "KDE, epanechnikov": ls.KDE(kernel="epanechnikov"),
        "Histogram": ls.Histogram(),
    }


def methods(fit, x, y, w, hold):
    """The calls to time, in an order in which each may reuse the work of those before."""
    points = np.linspace(x.min(axis=0), x.max(axis=0), 401)
    calls = {"fit": lambda: fit.fit(hold(x), hold(y), w)}
    if isinstance(fit, ls.LinearSmoother):
        return calls | {
            "predict 401": lambda: fit.predict(points),
            "predict n": lambda: fit.predict(hold(x)),
            "fitted_": lambda: fit.fitted_,
            "summary": fit.summary,
            "band": lambda: fit.band(points),
            "plot": lambda: fit.plot().figure.clear(),
        }
    along = {
        "cdf n": lambda: fit.cdf(hold(x)),
        "quantile 99": lambda: fit.quantile(np.arange(1, 100) / 100),
    }
    return calls | {
        "pdf 401": lambda: fit.pdf(points),
        "logpdf n": lambda: fit.logpdf(hold(x)),
        **(along if x.ndim == 1 else {}),
        "sample n": lambda: fit.sample(len(x), 0),
        "plot": lambda: fit.plot().figure.clear(),
    }


def time_methods(name, design, n, d, weighted, library):
    hold = import_module(library).Series if library else np.asarray
    warnings.simplefilter("ignore")
    for size in (min(n, 2000), n):  # The first round loads the compiled code.
        x, y = draw(design, size, d)
        w = np.random.default_rng(1).uniform(0.5, 2, size) if weighted else None
        fit, times = (estimators if d == 1 else column_estimators)(x)[name], {}
        for method, call in methods(fit, x, y, w, hold).items():
            start = time.perf_counter()
            call()
            times[method] = time.perf_counter() - start
    return 0, times


def sweep(run, weighted=False, library=None, d=1, sizes=(100, 10**4, 10**6)):
    for name in estimators(np.arange(10.0)) if d == 1 else column_estimators(np.eye(d)):
        for n in sizes:
            job = partial(time_methods, name, run.design, run.size(n), d, weighted, library)
            outcome = measure(job, lambda call: call(), SECONDS_CAP)
            run.failed |= bool(outcome.failure)
            times = {method: show_seconds(t) for method, t in (outcome.result or {}).items()}
            run.print(
                {"Estimator": name, "n": f"{run.size(n):,}"} | (times or {"": outcome.failure})
            )


# These take minutes each, so they run only when named.
OPTIONAL_ROWS = {
    "methods": sweep,
    "methods-weighted-pandas": partial(sweep, weighted=True, library="pandas"),
    "methods-polars": partial(sweep, library="polars"),
    "methods-2": partial(sweep, d=2, sizes=(100, 10**4, 10**5)),
    "methods-3": partial(sweep, d=3, sizes=(100, 10**4)),
}
