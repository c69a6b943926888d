"""VarianceFunction: the log method, its accuracy and its hard cases."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.utils.estimator_checks import check_estimator

import localsmooth as ls

GRID = np.linspace(0.05, 0.95, 19)
SMOOTHERS = [None, ls.LocalPolynomial(0.2), ls.KNNRegressor(100), ls.Regressogram(5)]
both_routes = pytest.mark.parametrize("smoother", [None, ls.LocalPolynomial()])


def test_a_given_smoother_follows_the_four_steps():
    rng = np.random.default_rng(0)
    x = rng.random(200)
    y = rng.normal(x, 0.1 + x)
    mean, smoother = ls.LocalPolynomial(0.1), ls.NadarayaWatson(0.2)
    found = ls.VarianceFunction(mean, smoother).fit(x, y).predict(x)
    assert not hasattr(mean, "bandwidth_")

    L = mean.fit(x, y).hat_matrix()
    share = ((np.eye(200) - L) ** 2).sum(axis=1)
    squares = (y - L @ y) ** 2 / share
    shape = np.exp(smoother.fit(x, np.log(squares)).fitted_)
    np.testing.assert_allclose(found, shape * np.average(squares / shape, weights=share), rtol=1e-3)


@pytest.mark.parametrize("smoother", SMOOTHERS)
@pytest.mark.parametrize("df", [1e9, 5], ids=["normal", "t5"])
def test_the_median_ratio_to_the_truth_is_near_one(smoother, df):
    rng, ratios = np.random.default_rng(0), []
    for _ in range(50):
        x = rng.random(500)
        y = np.sin(6 * x) + (0.2 + 0.4 * x) * rng.standard_t(df, 500) * np.sqrt(1 - 2 / df)
        noise = ls.VarianceFunction(ls.LeastSquares(5), smoother).fit(x, y)
        ratios.append(noise.predict(GRID) / (0.2 + 0.4 * GRID) ** 2)
    assert np.median(ratios) == pytest.approx(1, abs=0.08)


@both_routes
@pytest.mark.parametrize("kind", ["0/1", "counts", "rounded"])
def test_discrete_responses(smoother, kind):
    rng = np.random.default_rng(0)
    x = rng.random(1000)
    y, truth = {
        "0/1": (rng.random(1000) < 0.05 + 0.5 * x, (0.05 + 0.5 * GRID) * (0.95 - 0.5 * GRID)),
        "counts": (rng.poisson(0.2 + 8 * x**2), 0.2 + 8 * GRID**2),
        "rounded": (rng.normal(3 * x, 0.5).round(), 0.25 + 1 / 12),
    }[kind]
    ratio = ls.VarianceFunction(ls.LeastSquares(2), smoother).fit(x, y).predict(GRID) / truth
    assert 0.6 < ratio.min() < ratio.max() < 1.7


@both_routes
def test_a_noiseless_stretch_leaves_the_rest_alone(smoother):
    x = np.linspace(0, 1, 600)
    y = np.random.default_rng(0).normal(size=600) * (x > 0.5)
    quiet, loud = ls.VarianceFunction(smoother=smoother).fit(x, y).predict([0.2, 0.8])
    assert 0 < quiet < 0.02
    assert 0.5 < loud < 2


@both_routes
@pytest.mark.parametrize("y", [[0] * 9, [5] * 9, range(9), [3], [1, 4], [1, 4, 2]])
def test_nothing_to_estimate_is_still_positive(smoother, y):
    found = ls.VarianceFunction(smoother=smoother).fit(range(len(y)), y).predict([-1e9, 0, 1e9])
    assert np.isfinite(found).all()
    assert (found > 0).all()


def test_a_long_tail_keeps_its_own_variance():
    rng = np.random.default_rng(0)
    x, points = rng.lognormal(size=50_000), np.array([0.05, 1, 10])
    noise = ls.VarianceFunction(ls.LeastSquares(0)).fit(x, rng.normal(0, x + 0.1))
    np.testing.assert_allclose(np.sqrt(noise.predict(points)), points + 0.1, rtol=0.2)


@both_routes
def test_units_row_order_and_absent_rows_change_nothing(smoother):
    rng = np.random.default_rng(0)
    x = rng.random(150).round(2)
    y = rng.normal(x, 0.1 + x)
    expected = ls.VarianceFunction(smoother=smoother).fit(x, y).predict(GRID)
    x, y, w = np.append(50, x[::-1]), np.append(50, y[::-1]), np.append(0, np.ones(150))
    moved = ls.VarianceFunction(smoother=smoother).fit(1e3 * x - 7, 1e-4 * y + 1, w)
    np.testing.assert_allclose(moved.predict(1e3 * GRID - 7) * 1e8, expected, rtol=1e-6)


def test_a_failed_fit_leaves_the_earlier_one():
    noise = ls.VarianceFunction().fit(range(6), [1, 4, 2, 8, 5, 7])
    before = noise.predict([2])
    with pytest.raises(TypeError, match="smoother must be a linear smoother"):
        noise.set_params(smoother=LinearRegression()).fit(range(3), [1, 9, 2])
    with pytest.raises(ValueError, match="bandwidth"):
        noise.set_params(smoother=ls.LocalPolynomial(-1)).fit(range(3), [1, 9, 2])
    assert noise.predict([2]) == before


@pytest.mark.parametrize("smoother", [None, ls.NadarayaWatson(2.0)])
def test_scikit_learn_checks(smoother):
    expected = {
        "check_fit1d": "One-dimensional X is one predictor.",
        "check_sample_weight_equivalence_on_dense_data": "A row gives one residual at any weight.",
    }
    check_estimator(
        ls.VarianceFunction(ls.NadarayaWatson(2.0), smoother),
        expected_failed_checks=expected,
        on_skip=None,
    )
