"""Counts are repeats, and weights that look like counts get a warning."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

import localsmooth as ls

DENSITIES = [ls.KDE(), ls.KDE("sj"), ls.KDE("lscv"), ls.KDE(0.3), ls.Histogram()]
SMOOTHERS = [ls.LocalPolynomial(), ls.Loess(), ls.KNNRegressor(), ls.Regressogram(empty="mean")]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def table(rng):
    """The values and counts of two rounded normals."""
    return np.unique(rng.normal([20, 35], 3, (5000, 2)).round(), return_counts=True)


@pytest.mark.parametrize("estimator", DENSITIES, ids=repr)
@pytest.mark.parametrize("d", [1, 2])
def test_a_density_is_that_of_the_repeated_rows(rng, estimator, d):
    X, w, counts = rng.gamma(2, size=(60, d)), rng.uniform(1, 2, 60), rng.integers(0, 5, 60)
    counted = clone(estimator).fit(X, sample_weight=w, counts=counts)
    repeated = clone(estimator).fit(X.repeat(counts, axis=0), sample_weight=w.repeat(counts))
    assert_allclose(counted.band(X)[1:], repeated.band(X)[1:])
    assert counted.summary() == repeated.summary()


@pytest.mark.parametrize("estimator", SMOOTHERS, ids=repr)
def test_a_regression_is_that_of_the_repeated_rows(rng, estimator):
    x, counts = rng.random(60), rng.integers(0, 5, 60)
    y = rng.normal(np.sin(6 * x), 0.3)
    counted = clone(estimator).fit(x, y, counts=counts)
    repeated = clone(estimator).fit(x.repeat(counts), y.repeat(counts))
    assert_allclose(counted.band(x)[1:], repeated.band(x)[1:])
    assert_allclose(counted.fitted_.repeat(counts), repeated.fitted_)
    assert counted.df_ == pytest.approx(repeated.df_)


def test_a_frequency_table_by_name(table):
    values, counts = table
    data = {"age": values, "n": counts, "y": np.sin(values)}
    fit = ls.density("age", counts="n", data=data)
    assert_allclose(fit.pdf(values), ls.density(values.repeat(counts)).pdf(values))
    assert fit.bandwidth_ < 1.3
    assert fit.summary().rows["Rows"] == 10_000
    assert ls.smooth("age", "y", counts="n", data=data).summary().rows["Rows"] == 10_000


@pytest.mark.parametrize(
    "estimator", [ls.KDE(), ls.KDE("scott"), ls.Histogram(), *SMOOTHERS], ids=repr
)
def test_a_frequency_table_as_weights_names_counts(table, estimator):
    values, counts = table
    with pytest.warns(UserWarning, match="counts=") as caught:
        clone(estimator).fit(values, np.sin(values), sample_weight=counts)
    assert [warning.filename for warning in caught] == [__file__]


def test_a_table_with_responses_may_repeat_x():
    with pytest.warns(UserWarning, match="counts="):
        ls.smooth([1, 1, 2, 2, 3], [0, 1, 0, 1, 1], weights=[9, 2, 5, 5, 7])


def test_other_weights_get_no_warning(rng, table):
    values, counts = table
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ls.density(values, weights=counts, bandwidth=1)
        ls.density(values, weights=counts / counts.sum())
        ls.density(values, weights=counts, counts=counts)
        ls.density(values.repeat(2), weights=counts.repeat(2))
        ls.density(rng.normal(size=len(counts)), weights=counts)
    assert not caught


@pytest.mark.parametrize("estimator", [ls.KDE(), ls.Histogram(), ls.LocalPolynomial()], ids=repr)
@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([1, -1, 2], "counts has negative"),
        ([1, 0.5, 2], "counts has fractions"),
        ([0, 0, 0], "counts is zero"),
        ([1, 2], "one value per row"),
        ([1, np.nan, 2], "counts is missing"),
        ([1, 1, 10**9], "past the limit"),
    ],
)
def test_refusals(estimator, counts, message):
    with pytest.raises(ValueError, match=message):
        clone(estimator).fit([1, 2, 4], [1, 2, 3], counts=counts)
