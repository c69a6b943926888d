from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors

import localsmooth as ls


@pytest.mark.parametrize(("n", "d"), [(200, 1), (3000, 1), (3000, 3), (300, 12)])
@pytest.mark.parametrize("k", [1, 20])
def test_agrees_with_scikit_learn(n, d, k):
    rng = np.random.default_rng(0)
    X, y, queries = rng.normal(size=(n, d)), rng.normal(size=n), 2 * rng.normal(size=(200, d))
    fit, peer = ls.KNNRegressor(k).fit(X, y), KNeighborsRegressor(k).fit(X, y)
    assert_allclose(fit.predict(queries), peer.predict(queries), atol=1e-12)
    assert_allclose(fit.fitted_, peer.predict(X), atol=1e-12)
    assert_allclose(fit.loo_residuals_, y - y[peer.kneighbors()[1]].mean(axis=1), atol=1e-12)
    assert fit.df_ == pytest.approx(n / k)


@pytest.mark.parametrize("d", [1, 3])
def test_the_chosen_k_is_the_best_of_all(d):
    rng = np.random.default_rng(1)
    X = rng.random((1500, d))
    y = np.sin(3 * X.sum(axis=1)) + rng.normal(size=1500)
    others = NearestNeighbors(n_neighbors=1499).fit(X).kneighbors()[1]
    errors = y[:, None] - np.cumsum(y[others], axis=1) / np.arange(1, 1500)
    assert ls.KNNRegressor("loocv").fit(X, y).k_ == 1 + np.argmin((errors**2).mean(axis=0))


def test_tied_neighbours_share_in_any_row_order():
    x, y = np.array([-1, 0, 1, 5, 6, 7]), np.array([0, 3, 12, 1, 1, 1])
    for order in map(list, list(permutations(range(6)))[::17]):
        assert ls.KNNRegressor(2).fit(x[order], y[order]).predict([0]) == pytest.approx(4.5)


@pytest.mark.parametrize("shift", [0, 0.2, 1.7e9 + 0.2])
def test_ties_up_to_rounding(shift):
    fit = ls.KNNRegressor(2).fit(np.array([-0.1, 0, 0.1, 0.5]) + shift, [0, 3, 12, 1])
    assert_allclose(fit.weights([shift]), [[0.25, 0.5, 0.25, 0]])


def test_a_real_difference_is_no_tie():
    assert ls.KNNRegressor(1).fit([-1, 1 + 1e-9], [0, 8]).predict([0]) == 0


def test_a_ring_of_ties_is_found_whole():
    angles = np.linspace(0, 2 * np.pi, 500, endpoint=False)
    X = np.vstack([np.column_stack([np.cos(angles), np.sin(angles)]), [[0.1, 0], [5, 5]]])
    y = np.append(angles, [100, -999])
    assert_allclose(ls.KNNRegressor(3).fit(X, y).predict([[0, 0]]), (100 + 2 * angles.mean()) / 3)


def test_weights_scale_the_neighbours_and_zero_is_absent():
    fit = ls.KNNRegressor(2).fit([0, 1, 2, 3], [10, 99, 40, 99], [1, 0, 2, 50])
    assert_allclose(fit.predict([0.9]), 30)


def test_a_very_far_query_is_finite():
    fit = ls.KNNRegressor(2).fit([[0, 0], [1, 0], [2, 1]], [1, 2, 6])
    assert_allclose(fit.predict([[1e6, 0], [1e300, 0]]), [4, 3])


@pytest.mark.parametrize("k", [0, -1, 2.5, True, None, "plugin", [2], 4])
def test_bad_k(k):
    with pytest.raises(ValueError, match=r"^k\b"):
        ls.KNNRegressor(k).fit([0, 1, 2, 3], [1, 2, 3, 4], [1, 1, 1, 0])
