"""Serial correlation, clusters, shared effects and skewed noise, in the choice and in the bands."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from sklearn.base import clone

import localsmooth as ls

X = np.linspace(0, 1, 500)
TUNED = [ls.LocalPolynomial(), ls.Loess(), ls.KNNRegressor(), ls.Regressogram()]
FILTERS = {
    "AR(1)": ([0.3], [1, -0.7]),
    "AR(2)": ([0.3], [1, -0.5, -0.2]),
    "moving average": ([0.2] * 4, [1]),
}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def series(rng, kind="AR(1)"):
    return np.sin(6 * X) + lfilter(*FILTERS[kind], rng.normal(size=500))


def covered(fit, x, truth):
    band = fit.band(x)
    return np.mean((band.lower <= truth) & (truth <= band.upper))


@pytest.mark.parametrize("smoother", TUNED, ids=repr)
def test_serial_errors_are_not_taken_for_the_curve(rng, smoother):
    y, order = series(rng), rng.permutation(500)
    fit, misled = clone(smoother).fit(X, y), clone(smoother).set_params(errors="independent")
    assert fit.errors_ == "serial"
    assert "correlated along x" in fit.summary()
    assert fit.df_ < 16
    assert misled.fit(X, y).df_ > 40
    assert_allclose(clone(smoother).fit(X[order], y[order]).predict(X), fit.fitted_, atol=1e-9)


@pytest.mark.parametrize("kind", FILTERS)
def test_bands_cover_under_serial_errors(rng, kind):
    fits = (ls.smooth(X, series(rng, kind)) for _ in range(60))
    assert np.mean([covered(fit, X[::20], np.sin(6 * X[::20])) for fit in fits]) >= 0.9


@pytest.mark.parametrize("curve", [np.sin(6 * X), 2.0 * (X > 0.3), np.sin(120 * X)])
def test_a_jump_or_a_cycle_is_not_taken_for_serial_errors(rng, curve):
    found = [ls.smooth(X, rng.normal(curve, 0.3)).errors_ for _ in range(40)]
    assert found.count("serial") <= 2


def test_errors_govern_the_band_however_the_bandwidth_was_set(rng):
    y = series(rng)
    blocked = ls.smooth(X, y, bandwidth=ls.BlockCV(0.03))
    given = {
        e: ls.smooth(X, y, bandwidth=blocked.bandwidth_, errors=e) for e in ("auto", "independent")
    }
    assert_allclose(blocked.band()[1:], given["auto"].band()[1:])
    ratio = np.median(given["auto"].standard_error(X) / given["independent"].standard_error(X))
    assert ratio == pytest.approx(np.sqrt(1.7 / 0.3), rel=0.25)


@pytest.mark.parametrize(
    "smoother", [ls.LocalPolynomial(), ls.Loess(), ls.LeastSquares()], ids=repr
)
def test_bands_cover_repeated_measures(rng, smoother):
    day, subject = np.tile(np.arange(10), 18), np.arange(18).repeat(10)
    shares = []
    for _ in range(100):
        y = 250 + 10 * day + rng.normal(0, 35, 18)[subject] + rng.normal(0, 25, 180)
        fit = clone(smoother).fit(day, y, clusters=subject)
        shares.append(covered(fit, day[:10], 250 + 10 * day[:10]))
    assert fit.errors_ == "clustered"
    assert "18 clusters" in fit.summary()
    assert np.mean(shares) >= 0.92


@pytest.mark.parametrize("d", [1, 2])
def test_near_copies_within_a_cluster_do_not_collapse_the_choice(rng, d):
    cluster = np.arange(60).repeat(8)
    x = rng.random((60, d))[cluster] + rng.normal(0, 0.002, (480, d))
    y = np.sin(4 * x[:, 0]) + rng.normal(0, 0.4, 60)[cluster] + rng.normal(0, 0.05, 480)
    fit = ls.smooth(x, y, clusters=cluster)
    assert fit.df_ < 15
    named = {"x": x[:, 0], "y": y, "site": [f"s{59 - label}" for label in cluster]}
    by_name = ls.smooth("x", "y", clusters="site", data=named)
    assert_allclose(by_name.band()[1:], ls.smooth(x[:, 0], y, clusters=cluster).band()[1:])


def test_an_effect_shared_at_one_x_is_noise(rng):
    x, shares = X[::10].repeat(12), []
    for _ in range(40):
        fit = ls.smooth(
            x, np.sin(6 * x) + rng.normal(0, 0.3, 50).repeat(12) + rng.normal(0, 0.3, 600)
        )
        shares.append(covered(fit, X[:490:10], np.sin(6 * X[:490:10])))
    assert fit.df_ < 10
    assert "share an effect" in fit.summary()
    assert np.mean(shares) >= 0.9


def test_a_prediction_band_follows_skewed_noise(rng):
    band = ls.smooth(rng.random(2000), rng.gamma(1.5, 2, 2000)).band(kind="prediction")
    assert np.median(band.lower) == pytest.approx(0.22, abs=0.2)
    assert np.median(band.upper) == pytest.approx(9.35, abs=0.6)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"clusters": [1, 2]}, "one .* per row"),
        ({"clusters": np.ones(500)}, "clusters has (only )?one"),
        ({"clusters": X > 0.5, "errors": "serial"}, "only one of the two"),
        ({"errors": "ar1"}, "errors must be one of"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(ValueError, match=message):
        ls.smooth(X, X, **settings)


@pytest.mark.parametrize("smoother", TUNED, ids=repr)
@pytest.mark.parametrize("dose", [0, 5])
def test_replicates_confirm_a_level_that_stands_alone(rng, smoother, dose):
    x = np.arange(10).repeat(50)
    assert clone(smoother).fit(x, rng.normal(5.0 * (x == dose))).predict([dose]) > 4
