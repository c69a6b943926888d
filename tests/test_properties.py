"""What holds for every regression estimator, on few rows (definitions) and many (engines)."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import localsmooth as ls


def cauchy(x, X):
    gaps = (x[:, None] - X).reshape(len(x), len(X), -1)
    return 1 / (1 + (gaps**2).sum(axis=2) / 0.01)


def quarters(X):
    return np.floor(4 * X)


# Each smoother of the unit square, with the degree of the polynomials that it reproduces.
FIXED = {
    "Partition": (ls.Partition(quarters, "mean"), 0),
    "Regressogram": (ls.Regressogram(3, (0, 1), "mean"), 0),
    "KNNRegressor": (ls.KNNRegressor(7), 0),
    "CustomSmoother": (ls.CustomSmoother(cauchy), 0),
    "LocalAverage": (ls.LocalAverage(0.25, "mean"), 0),
    "NadarayaWatson": (ls.NadarayaWatson(0.05), 0),
    "periodic": (ls.NadarayaWatson(0.45, "biweight", period=1), 0),
    "LocalPolynomial": (ls.LocalPolynomial(0.15), 1),
    "quadratic": (ls.LocalPolynomial(0.7, "epanechnikov", degree=2), 2),
    "cubic": (ls.LocalPolynomial(0.3, degree=3, stabilize=False), 3),
    "Loess": (ls.Loess(0.3), 1),
    "quadratic Loess": (ls.Loess(0.6, degree=2, stabilize=False), 2),
    "LeastSquares": (ls.LeastSquares(3), 3),
}
TUNED = {
    "Regressogram": ls.Regressogram(empty="mean"),
    "KNNRegressor": ls.KNNRegressor(),
    "LocalAverage": ls.LocalAverage(empty="mean"),
    "NadarayaWatson": ls.NadarayaWatson("loocv"),
    "LocalPolynomial": ls.LocalPolynomial(),
    "quadratic": ls.LocalPolynomial("gcv", "tricube", "mean", degree=2),
    "plugin": ls.LocalPolynomial("plugin"),
    "Loess": ls.Loess(),
    "LeastSquares": ls.LeastSquares(3),
}
SHAPES = [(60, 1), (60, 2), (1200, 1), (1200, 2)]


def draw(n, d, seed=0):
    """A skewed design in which a third of the rows are rounded into ties."""
    rng = np.random.default_rng(seed)
    X = rng.beta(1, 1.6, (n, d))
    X[::3] = np.floor(20 * X[::3]) / 20 + 0.012
    y = np.sin(7 * X[:, 0]) + X[:, -1] ** 2 + rng.normal(0, 0.3, n)
    return X, y, rng.uniform(0.5, 2, n)


def close(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-9, equal_nan=False)


@pytest.mark.parametrize(("n", "d"), SHAPES)
@pytest.mark.parametrize("name", FIXED)
class TestAtAFixedTuningValue:
    @pytest.fixture
    def smoother(self, name):
        return clone(FIXED[name][0])

    def test_weights_sum_to_one_and_give_the_fit(self, smoother, n, d):
        X, y, w = draw(n, d)
        w[5] = 0
        fit, queries = smoother.fit(X, y, w), np.vstack([X[:10], draw(10, d, 1)[0], X[:2] - 0.1])
        l = fit.weights(queries)
        close(l.sum(axis=1), 1)
        assert_array_equal(l[:, 5], 0)
        close(fit.predict(queries), l @ y)
        close(fit.fitted_[:10], l[:10] @ y)
        close(fit.leverage_[:10], np.diag(l[:10]))
        close(fit.df_, fit.leverage_.sum())
        assert_array_equal(fit.fit(X, y**2, w).weights(queries), l)

    def test_polynomials_are_reproduced(self, smoother, name, n, d):
        def polynomial(X):
            return 5 + (1 + X @ [2, -3][:d]) ** FIXED[name][1]

        X, _, w = draw(n, d)
        queries = 0.1 + draw(20, d, 1)[0] / 2  # Inside the data, where nothing is stabilised.
        close(smoother.fit(X, polynomial(X), w).predict(queries), polynomial(queries))

    def test_leave_one_out_equals_the_refit(self, smoother, n, d):
        X, y, w = draw(n, d)
        residuals = smoother.fit(X, y, w).loo_residuals_
        for i in {0, 1, *X.argmin(axis=0), *X.argmax(axis=0), X.sum(axis=1).argmax()}:
            kept = np.arange(n) != i
            close(residuals[i], y[i] - smoother.fit(X[kept], y[kept], w[kept]).predict(X[[i]])[0])


def tuning(fit):
    return next(
        (getattr(fit, n) for n in ["bandwidth_", "bins_", "k_", "span_"] if n in vars(fit)), 0
    )


def assert_same_fit(fit, other, rows=slice(None), scale=1, y_of=lambda y: y):
    """`other` saw the same `rows` in other units."""
    scale = abs(scale) if "bandwidth_" in vars(fit) else 1
    assert_allclose(tuning(other), scale * tuning(fit), rtol=1e-8)
    spread = np.ptp(y_of(fit.fitted_))
    assert_allclose(other.fitted_[rows], y_of(fit.fitted_), rtol=0, atol=1e-8 * spread)
    assert other.df_ == pytest.approx(fit.df_, rel=1e-8)


@pytest.fixture(
    scope="module",
    params=[
        (name, n, d)
        for name in TUNED
        for n, d in [(60, 1), (40, 2), (2500, 1)]
        if (name, d) != ("plugin", 2)
    ],
    ids=str,
)
def tuned(request):
    name, n, d = request.param
    X, y, w = draw(n, d)
    return clone(TUNED[name]).fit(X, y, w), X, y, w


def test_the_units_of_x_and_y_change_nothing(tuned):
    fit, X, y, w = tuned
    other = clone(fit).fit(3e-7 * (X + 1000), 1e6 * (1e4 - y), w)
    assert_same_fit(fit, other, scale=3e-7, y_of=lambda y: 1e6 * (1e4 - y))


def test_order_absent_rows_and_the_scale_of_weights_change_nothing(tuned):
    fit, X, y, w = tuned
    n = len(y)
    X, y, w = np.vstack([X, X[:9] + 50]), np.append(y, 1e9 * y[:9]), np.append(w, np.zeros(9))
    order = np.random.default_rng(1).permutation(n + 9)
    other = clone(fit).fit(X[order], y[order], 1e-12 * w[order])
    assert_same_fit(fit, other, rows=np.argsort(order)[:n])
    assert other.loocv_ == pytest.approx(fit.loocv_, rel=1e-8)


def test_nothing_random_happens(tuned):
    fit, X, y, w = tuned
    assert_array_equal(clone(fit).fit(X, y, w).fitted_, fit.fitted_)


@pytest.mark.parametrize("n", [100, 2500])
@pytest.mark.parametrize(
    "kind",
    [
        ls.Regressogram,
        ls.KNNRegressor,
        ls.LocalAverage,
        ls.NadarayaWatson,
        ls.LocalPolynomial,
        ls.Loess,
    ],
)
def test_a_bootstrap_sample_does_not_collapse_the_automatic_choice(kind, n):
    X, y, _ = draw(n, 1)
    rows = np.random.default_rng(1).integers(n, size=n)
    assert kind().fit(X[rows], y[rows]).df_ < 2 * kind().fit(X, y).df_
