import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import binned_statistic_dd

import localsmooth as ls


@pytest.mark.parametrize("n", [400, 60_000])
@pytest.mark.parametrize(
    ("d", "bins"),
    [(1, 37), (1, [[0, 0.01, 0.5, 0.9, 1]]), (2, [3, 5]), (2, [4, [0, 0.2, 1]]), (3, 2)],
)
def test_agrees_with_scipy(n, d, bins):
    rng = np.random.default_rng(0)
    X, y = rng.random((n, d)), rng.normal(size=n)
    means, edges, cells = binned_statistic_dd(X, y, bins=bins, expand_binnumbers=True)
    fit = ls.Regressogram(bins).fit(X, y)
    assert_allclose(fit.predict(X), means[tuple(np.atleast_2d(cells) - 1)], atol=1e-12)
    assert_allclose(np.hstack(fit.edges_), np.hstack(edges))
    assert fit.df_ == pytest.approx(np.isfinite(means).sum())
    assert_array_equal(fit.bins_, means.shape if d > 1 else len(means))
    assert "Bins" in fit.summary()


@pytest.mark.parametrize("copies", [1, 30_000])
def test_just_past_the_last_edge_is_in_no_bin(copies):
    fit = ls.Regressogram([0, 1, 2]).fit([0.5, 2 + 1e-9] * copies, [1, 9] * copies)
    with pytest.warns(UserWarning, match="1 of 2 points") as caught:
        assert_array_equal(fit.predict([0.5, 1.5]), [1, np.nan])
    assert len(caught) == 1


@pytest.mark.parametrize(
    "settings", [{"bins": [0, 0.15, 0.3]}, {"bins": 2, "bounds": (0, 0.3)}, {"bins": 2}]
)
def test_a_float32_maximum_on_the_last_edge_is_counted(settings):
    x = np.array([0, 0.2, 0.3], np.float32)
    assert_allclose(ls.Regressogram(**settings).fit(x, [1, 2, 6]).fitted_, [1, 4, 4])


@pytest.mark.parametrize("copies", [1, 5000])
@pytest.mark.parametrize(
    ("scale", "shift"), [(1, 0), (0.1, 0), (0.3, -7.7), (1e-7, 0), (0.1, 1.7e9)]
)
def test_a_point_on_an_edge_starts_its_bin_in_any_units(scale, shift, copies):
    steps = np.tile(np.arange(11), copies)
    x = steps * scale + shift
    assert_allclose(ls.Regressogram(10).fit(x, steps).predict(x[:11]), [*range(9), 9.5, 9.5])


def test_auto_does_not_give_each_noisy_straggler_a_bin():
    engel = ls.datasets.load_engel()
    auto, aicc = (
        ls.Regressogram(c).fit(engel["income"], engel["foodexp"]) for c in ("auto", "aicc")
    )
    assert auto.df_ < 20 < aicc.df_
    assert auto.loocv_ < 0.7 * aicc.loocv_


@pytest.mark.parametrize("d", [1, 2])
def test_a_far_outlier_does_not_flatten_the_automatic_fit(d):
    rng = np.random.default_rng(0)
    X = rng.random((400, d))
    truth = np.sin(6 * X[:, 0])
    X[0, 0] = 1e7
    y = rng.normal(truth, 0.2)
    fit = ls.Regressogram().fit(X, y)
    assert np.mean((fit.fitted_ - truth) ** 2) < 0.02
    assert_array_equal(ls.Regressogram(fit.bins_).fit(X, y).predict(X), fit.fitted_)
    with pytest.raises(ValueError, match="too many edges"):
        _ = fit.edges_


def test_unstored_edges_give_the_same_bins():
    steps = np.array([0, 1, 2, 3, 700_001, 700_002, 2_999_998, 2_999_999, 3_000_000])
    fit = ls.Regressogram(1_500_000).fit(steps / 10, np.arange(9))
    assert_allclose(fit.fitted_, [0.5, 0.5, 2.5, 2.5, 4, 5, 7, 7, 7])
    assert_allclose(fit.edges_[[1, -1]], [0.2, 300_000])


def test_rounding_does_not_set_the_bin_count():
    x = [-3, *[0.3] * 10, *[0.1 + 0.2] * 10, 4]
    fit = ls.Regressogram().fit(x, np.arange(22))
    assert fit.selection_.candidates.max() <= 5


@pytest.mark.parametrize("d", [12, 30])
def test_memory_follows_the_occupied_cells(d):
    rng = np.random.default_rng(0)
    X, y = rng.random((1000, d)), rng.normal(size=2000)
    fit = ls.Regressogram(10, empty="mean").fit(np.vstack([X, X]), y)
    assert_allclose(fit.predict(X), (y[:1000] + y[1000:]) / 2, atol=1e-12)
    assert_allclose(fit.predict(np.vstack([X[:1] / 2, X[:1] + 1])), y.mean())


def test_rows_outside_the_bounds():
    x, y, w = [0.1, 0.4, 0.7, 5], np.array([1.0, 3, 8, 20]), [1, 2, 1, 4]
    fit = ls.Regressogram(2, (0, 1), "mean").fit(x, y, w)
    L = fit.hat_matrix()
    assert_allclose(L[3], np.divide(w, 8))
    assert_allclose([fit.fitted_, fit.leverage_], [L @ y, np.diag(L)])
    assert fit.df_ == pytest.approx(np.trace(L))
    assert fit.loo_residuals_[3] == pytest.approx(20 - 15 / 4)


def test_a_search_within_bounds_scores_the_rows_outside():
    rng = np.random.default_rng(0)
    x = rng.random(80)
    y = np.sin(9 * x) + rng.normal(0, 0.2, 80)
    fit = ls.Regressogram("aicc", (0.1, 0.8)).fit(x, y)
    scores = [ls.Regressogram(m, (0.1, 0.8)).fit(x, y).aicc_ for m in range(1, 40)]
    assert fit.bins_ == 1 + np.argmin(scores)


def test_the_search_finds_exact_steps_and_ignores_a_useless_column():
    rng = np.random.default_rng(0)
    X = rng.random((3000, 3))
    assert ls.Regressogram(bounds=(0, 1)).fit(X[:, 0], np.floor(37 * X[:, 0]) % 2).bins_ == 37
    y = np.floor(2 * X[:, 0]) + np.floor(7 * X[:, 2]) + rng.normal(0, 0.1, 3000)
    fit, auto = (ls.Regressogram(rule, bounds=(0, 1)).fit(X, y) for rule in ("aicc", "auto"))
    assert fit.bins_.tolist() == auto.bins_.tolist() == [2, 1, 7]
    assert fit.aicc_ == pytest.approx(fit.selection_.scores.min())


@pytest.mark.parametrize(
    "cells",
    [
        np.floor,
        lambda X: np.floor(X[:, 0]).astype(int) * 10**15,
        lambda X: ["a" * (1 + int(x)) for x in X[:, 0]],
        lambda X: np.hstack([np.floor(X), X > -1]),
        lambda X: [(int(x), "cell") for x in X[:, 0]],
        lambda X: pd.cut(X[:, 0], [0, 1, 2, 3, 4], right=False),
        lambda X: np.where(X < 3, np.floor(X), np.nan),
    ],
)
def test_labels_of_any_kind(cells):
    fit = ls.Partition(cells).fit([0.1, 0.9, 2.5], [1, 3, 10])
    assert_allclose(fit.predict([0.5]), 2)
    with pytest.warns(UserWarning, match="2 of 4 points"):
        assert_allclose(fit.predict([2, 1.5, 0, 7]), [10, np.nan, 2, np.nan])


def test_cells_see_dates_and_cannot_change_the_data():
    days = np.arange("2021-01-30", "2021-02-03", dtype="datetime64[D]")
    fit = ls.Partition(lambda X: X.astype("datetime64[M]")).fit(days, [1, 3, 10, 20])
    assert_allclose(fit.fitted_, [2, 2, 15, 15])

    def halve(X):
        X //= 2
        return X

    assert_allclose(ls.Partition(halve).fit([0, 1, 2, 3], [1, 3, 10, 20]).predict([1, 2]), [2, 15])


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        *[
            (ls.Regressogram(bins), "bins")
            for bins in (0, -1, 2.5, True, None, "scott", 10**13, [])
        ],
        (ls.Regressogram([1, 2, 3]), "3 values for 2 columns"),
        (ls.Regressogram([[0, 1], [1, 1]]), "increasing"),
        (ls.Regressogram([[0, 1], [0, np.inf]]), "finite"),
        (ls.Regressogram([0.0, 9.0], (0, 5)), "bounds differ"),
        *[
            (ls.Regressogram(2, b), "bounds")
            for b in (3, (1, 1), (0, np.nan), [(0, 1)], (99, None), ("a", "b"))
        ],
        (ls.Regressogram(2, empty="zero"), "empty"),
        (ls.Partition(3), "cells must be a function"),
        (ls.Partition(lambda X: 0), "one label"),
        (ls.Partition(lambda X: X * np.nan), "every row"),
    ],
)
def test_bad_parameters(estimator, message):
    with pytest.raises((ValueError, TypeError), match=message):
        estimator.fit(np.arange(8).reshape(4, 2), np.arange(4))
