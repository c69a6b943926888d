"""Pickle a fit of every kind with its answers: `python tests/stored/store.py VERSION`.

Run it on a release whose pickles differ from the last stored ones, and keep the older files.
"""

import lzma
import pickle
import sys
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

import localsmooth as ls


def answers(fit, queries):
    """What must not change when a fit is opened by a later release."""
    if isinstance(fit, ls.Band):
        return np.concatenate(fit)
    if isinstance(fit, ls.Selection):
        return np.concatenate([fit.candidates, fit.scores, [fit.best]])
    if isinstance(fit, Mapping):
        return np.concatenate([answers(each, queries) for each in fit.values()])
    if type(fit).__name__ == "LocalQuantile":
        return fit.predict(queries).ravel()
    if type(fit).__name__ in ("Additive", "Difference", "LocalLikelihood", "Term"):
        return np.concatenate(fit.band(queries)[1:])
    if hasattr(fit, "pdf"):
        return np.append(fit.pdf(queries), fit.logpdf(queries))
    if isinstance(fit, ls.VarianceFunction):
        return fit.predict(queries)
    return np.concatenate([fit.predict(queries), fit.standard_error(queries), [fit.df_]])


def fits():
    rng = np.random.default_rng(0)
    for n, d in (60, 1), (600, 1), (60, 2):
        X, w = rng.integers(0, 4096, (n, d)) / 4096, rng.integers(1, 3, n)
        y = np.sin(6 * X).sum(axis=1) + rng.normal(0, 0.3, n)
        for estimator in [
            ls.LocalPolynomial(),
            ls.LocalPolynomial(ls.BlockCV(0.01), "tricube", degree=2),
            ls.NadarayaWatson(0.1, period=1),
            ls.LocalAverage(0.3),
            ls.Loess(0.5, robust=2),
            ls.KNNRegressor(),
            ls.Regressogram(empty="mean"),
            ls.Partition(np.round),
            ls.LeastSquares(2),
            ls.VarianceFunction(),
            ls.VarianceFunction(smoother=ls.LocalPolynomial(0.3)),
        ]:
            yield estimator.fit(X, y, w / 2 if n > 100 else None), X[:5]
        for estimator in ls.KDE(), ls.KDE(0.2, "biweight", (0, 1)), ls.Histogram():
            yield estimator.fit(X), X[:5]
    days = np.datetime64("2020-01-01") + np.arange(60)
    yield ls.smooth("day", "y", data={"day": days, "y": y}), days[:5]
    fit = ls.smooth(X[:, 0], y)
    yield fit.band(), None
    yield fit.selection_, None
    x, subjects = X[:, 0], np.arange(60) % 15
    yield ls.smooth(x, y, clusters=subjects, counts=subjects % 3), x[:5]
    yield ls.smooth(x, y, bandwidth=np.exp, kernel=ls.KERNELS["tricube"], adjust=0.2), x[:5]
    yield ls.smooth(x, y, bandwidth=fit.bandwidth_at, errors="serial"), x[:5]
    yield ls.Regressogram(10**9, empty="mean").fit(x, y), x[:5]
    yield ls.CustomSmoother(np.less_equal.outer).fit(x, y), x[:5]
    yield ls.density(np.append(np.zeros(30), y**2)), x[:5]
    yield ls.KDE([[0.04, 0.01], [0.01, 0.04]]).fit(X), X[:5]
    yield ls.KDE(period=0.5).fit(x), x[:5]
    columns = {"x": x, "other": X[:, 1], "kind": np.array(list("abc"))[subjects % 3]}
    first = {name: column[:5] for name, column in columns.items()}
    yield ls.smooth(columns, y, bandwidth=[0.2, 0.3, 0.4]), first
    yield (groups := ls.smooth(x, y, by=columns["kind"])), x[:5]
    yield groups.difference("a", "b"), x[:5]
    yield (fit := ls.additive(columns, y)), first
    yield fit.term("x"), x[:5]
    yield ls.additive(columns, y > 0, bandwidth={"x": 0.3}), first
    yield ls.additive(np.vstack([X, [999, 999]]), np.append(y, 0)), X[:5]
    yield ls.smooth(x, np.where(y > 0, "yes", "no")), x[:5]
    yield ls.smooth(x, subjects, exposure=w, bandwidth=0.2), x[:5]
    yield ls.quantiles(x, y), x[:5]
    yield ls.smooth("x", "y", data=pl.LazyFrame({"x": x, "y": y})), x[:5]
    yield ls.density("x", data=pl.LazyFrame({"x": x})), x[:5]


if __name__ == "__main__":
    stored = [(fit, queries, answers(fit, queries)) for fit, queries in fits()]
    path = Path(__file__).with_name(f"{sys.argv[1]}.pickle.xz")
    path.write_bytes(lzma.compress(pickle.dumps(stored, protocol=4)))
