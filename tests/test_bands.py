"""Standard errors and bands: definitions, invariances, hard data and coverage."""

import pickle
import tracemalloc

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats
from scipy.signal import lfilter
from sklearn.base import clone

import localsmooth as ls

KINDS = ["pointwise", "simultaneous", "prediction"]
GRID = np.linspace(0, 1, 51)
SMOOTHERS = [
    ls.LocalPolynomial(0.05),
    ls.LocalPolynomial(0.2, "epanechnikov", empty="mean", degree=3),
    ls.NadarayaWatson(0.03),
    ls.LocalAverage(0.05, empty="mean"),
    ls.Loess(0.2),
    ls.Loess(0.3, robust=2),
    ls.KNNRegressor(15),
    ls.Regressogram(12, empty="mean"),
    ls.LeastSquares(5),
    ls.CustomSmoother(lambda x, X: 1 / (1 + 1e5 * (x[:, None] - X) ** 4)),
]
every_smoother = pytest.mark.parametrize("smoother", SMOOTHERS, ids=lambda s: type(s).__name__)


def sine(x):
    return np.sin(4 * np.pi * x)


def draw(n=200, seed=0, truth=sine):
    rng = np.random.default_rng(seed)
    x = rng.random(n)
    return x, truth(x) + rng.normal(0, 0.1 + 0.4 * x)


def limits(fit, X):
    return np.array([fit.band(X, kind=kind)[1:] for kind in KINDS])


def inside(band, values):
    return (band.lower <= values) & (values <= band.upper)


def width(band):
    return band.upper - band.lower


@every_smoother
def test_bands_hold_the_fit_and_nest(smoother):
    fit = clone(smoother).fit(*draw())
    narrow, band = fit.band(GRID, level=0.5), fit.band(GRID)
    np.testing.assert_array_equal(band.x, GRID)
    np.testing.assert_allclose(band.estimate, fit.predict(GRID))
    assert inside(narrow, band.estimate).all()
    assert (width(narrow) < width(band)).all()
    for kind in KINDS[1:]:
        assert (width(fit.band(GRID, kind=kind)) > width(band)).all()
        np.testing.assert_allclose(
            fit.band(GRID[[7]], kind=kind).upper, fit.band(GRID, kind=kind).upper[7]
        )


@pytest.mark.parametrize("smoother", [s for s in SMOOTHERS if not getattr(s, "robust", 0)])
def test_standard_error_is_the_weights_on_the_variance_function(smoother):
    x, y = draw()
    fit, noise = clone(smoother).fit(x, y), ls.VarianceFunction(smoother).fit(x, y).predict(x)
    np.testing.assert_allclose(fit.standard_error(GRID) ** 2, fit.weights(GRID) ** 2 @ noise)


def test_the_mean_gets_students_interval():
    y = np.array([3.1, 5.2, 4.9, 7.3, 4.0, 6.6])
    band = ls.LeastSquares(0).fit(np.zeros(6), y).band([0], level=0.9)
    expected = stats.t.interval(0.9, 5, y.mean(), stats.sem(y))
    np.testing.assert_allclose([band.lower[0], band.upper[0]], expected, rtol=1e-6)


@pytest.mark.parametrize("smoother", [ls.LocalPolynomial(0.2, degree=2), ls.Loess(0.6, degree=2)])
@pytest.mark.parametrize("order", [1, 2])
def test_standard_error_of_a_derivative(smoother, order):
    x, y = draw(40)
    grid = np.linspace(x.min(), x.max(), 50)
    l = np.transpose([clone(smoother).fit(x, e).derivative(grid, order) for e in np.eye(40)])
    noise = ls.VarianceFunction(smoother).fit(x, y).predict(x)
    found = clone(smoother).fit(x, y).standard_error(grid, order=order)
    np.testing.assert_allclose(found**2, l**2 @ noise, rtol=1e-6)


def test_a_slope_that_the_data_do_not_determine_has_no_precision():
    x, y = draw()
    errors = ls.LocalPolynomial(0.1).fit(np.c_[x, 0 * x], y).standard_error([[0.5, 0]], order=1)
    assert 0 < errors[0, 0] < 1
    assert errors[0, 1] == np.inf


@pytest.mark.parametrize("smoother", [ls.LocalPolynomial(), ls.Loess(0.3), ls.KNNRegressor(9)])
@pytest.mark.parametrize("tied", [False, True])
def test_units_row_order_and_absent_rows_change_nothing(smoother, tied):
    x, y = draw(150)
    if tied:
        x, y = x.round(1), y.round()
    rng = np.random.default_rng(1)
    w, order, queries = rng.uniform(1, 2, 150), rng.permutation(155), np.linspace(-0.21, 1.2, 20)
    expected = limits(clone(smoother).fit(x, y, w), queries)
    x, y, w = (np.append(v, [extra] * 5)[order] for v, extra in [(x, 9), (y, 99), (w, 0)])
    moved = clone(smoother).fit(1e6 * (x + 3), 1e-5 * (y - 100), 7 * w)
    np.testing.assert_allclose(limits(moved, 1e6 * (queries + 3)) * 1e5 + 100, expected, atol=1e-6)


def test_periodic_bands_turn_with_the_data():
    x, y = draw()
    x = x.round(2) * 0.8
    turns = np.random.default_rng(1).integers(-3, 3, len(x))
    expected = limits(ls.smooth(x, y, bandwidth=0.04, period=1), GRID + 0.003)
    turned = ls.smooth(x + turns + 0.37, y, bandwidth=0.04, period=1)
    np.testing.assert_allclose(limits(turned, GRID + 5.373), expected, atol=1e-6)


def test_dates():
    x, y = draw()
    seconds = (x * 1e8).round()
    dates = np.datetime64("2020-01-01", "s") + seconds.astype("timedelta64[s]")
    band, plain = ls.smooth(dates, y).band(), ls.smooth(seconds, y).band()
    assert (band.x[0], band.x[-1], len(band.x)) == (dates.min(), dates.max(), 401)
    np.testing.assert_allclose(band[1:], plain[1:], atol=1e-6)


HARD = {
    "one row": ([1], [2]),
    "two rows": ([1, 2], [2, 5]),
    "three rows": ([1, 2, 4], [2, 5, 1]),
    "zero y": (np.arange(30), np.zeros(30)),
    "constant y": (np.arange(30), np.full(30, 1e9 + 0.1)),
    "exact line": (np.arange(30), 3 * np.arange(30) + 1),
    "constant x": (np.ones(30), np.arange(30) % 7),
    "0/1": (np.arange(60), np.arange(60) % 7 > 5 - np.arange(60) / 10),
    "one event": (np.arange(60), np.arange(60) == 20),
    "far outlier": (np.append(np.arange(40), 1e12), np.arange(41) % 3),
}


@pytest.mark.parametrize("case", HARD)
@pytest.mark.parametrize(
    "smoother", [ls.LocalPolynomial(), ls.Loess(), ls.KNNRegressor(1), ls.LeastSquares()]
)
def test_hard_data_give_finite_answers(smoother, case):
    fit, queries = clone(smoother).fit(*HARD[case]), [-50, 1, 2.5, 20, 1e4]
    estimate, lower, upper = limits(fit, queries).transpose(1, 0, 2)
    if case == "one row":  # It says nothing of the noise.
        assert np.isfinite(estimate).all()
        assert np.isnan([lower, upper]).all()
        assert np.isnan(fit.standard_error(queries)).all()
        return
    assert np.isfinite([lower, upper]).all()
    assert ((lower <= estimate) & (estimate <= upper)).all()
    assert np.isfinite(fit.standard_error(queries)).all()


def test_an_interpolant_still_knows_the_noise():
    rng = np.random.default_rng(0)
    fit = ls.KNNRegressor(1).fit(rng.random(2000), rng.normal(0, 2, 2000))
    assert np.median(fit.standard_error(GRID)) == pytest.approx(2, rel=0.1)


def test_empty_windows():
    x, y = [1, 1.1, 2, 2.1, 4, 4.1], [10, 12, 20, 23, 40, 41]
    for method in ("band", "standard_error"):
        with pytest.warns(UserWarning, match="1 of 2 points") as caught:
            found = np.atleast_2d(getattr(ls.LocalAverage(0.6).fit(x, y), method)([1, 3]))[-1]
        assert len(caught) == 1
        assert np.isnan(found).tolist() == [False, True]
    band = ls.LocalAverage(0.6, empty="mean").fit(x, y).band([3])
    assert band.lower < band.estimate == pytest.approx(np.mean(y))


@every_smoother
def test_bands_are_wide_where_there_are_no_data(smoother):
    x, y = draw(300)
    kept = np.abs(x - 0.5) > 0.15
    fit = clone(smoother).fit(x[kept], y[kept])
    unseen = np.array([-0.3, -0.1, 0.45, 0.5, 0.55, 1.1, 1.3])
    band = fit.band(unseen)
    assert (width(band) > 2 * np.median(width(fit.band(x[kept])))).all()
    assert inside(band, sine(unseen))[2:5].all()


def test_a_short_gap_in_a_regular_series_is_covered():
    x = np.arange(2000.0)
    truth, kept = x / 20 + 3 * np.sin(x / 8), np.abs(x % 200 - 100) > 8
    y = truth + np.random.default_rng(0).normal(0, 0.2, 2000)
    band = ls.smooth(x[kept], y[kept]).band(x[~kept])
    assert inside(band, truth[~kept]).mean() > 0.9
    assert width(band).max() < 15  # The long trend, of 100 in all, is no reason for doubt.


def test_rounded_x_is_no_gap():
    x, y = draw(3000)
    fit = ls.smooth(x.round(2), y, bandwidth=0.02)
    assert width(fit.band([0.505])) == pytest.approx(width(fit.band([0.5])), rel=0.05)


@pytest.mark.parametrize("power", [0, 1], ids=["survey weights", "inverse variances"])
def test_standard_errors_suit_either_kind_of_weight(power):
    rng = np.random.default_rng(0)
    x, w = rng.random(3000), rng.lognormal(size=3000)
    fit = ls.LeastSquares().fit(x, rng.normal(0, w ** (-power / 2)), w)
    exact = np.sqrt(fit.weights(GRID) ** 2 @ w**-power)
    np.testing.assert_allclose(fit.standard_error(GRID), exact, rtol=0.12)


def test_a_robust_fits_standard_error_is_its_real_spread():
    rng, x = np.random.default_rng(0), np.linspace(0, 1, 150)
    samples = rng.normal(size=(60, 150)) * np.where(rng.random((60, 150)) < 0.1, 20, 1)
    fits = [ls.Loess(0.3, robust=3).fit(x, y) for y in samples]
    actual = np.mean([fit.predict(GRID[5:-5]) ** 2 for fit in fits])
    claimed = np.mean([fit.standard_error(GRID[5:-5]) ** 2 for fit in fits])
    assert np.sqrt(claimed / actual) == pytest.approx(1, abs=0.15)


def test_block_cv_allows_for_correlated_errors():
    rng, x, hits = np.random.default_rng(0), np.linspace(0, 1, 1000), []
    for _ in range(25):
        y = sine(x) + lfilter([0.2], [1, -0.7], rng.normal(size=1000))
        hits.append(inside(ls.smooth(x, y, bandwidth=ls.BlockCV(0.01)).band(GRID), sine(GRID)))
    assert 0.91 < np.mean(hits) < 0.985


def test_several_predictors():
    rng = np.random.default_rng(0)
    X = rng.random((1500, 3)) * [1, 1000, 1]
    sd = 0.1 * np.exp(X[:, 0] + X[:, 1] / 1000)
    fit = ls.LeastSquares().fit(X, X[:, 0] + rng.normal(0, sd))
    exact = np.sqrt(fit.weights(X[:50]) ** 2 @ sd**2)
    np.testing.assert_allclose(fit.standard_error(X[:50]), exact, rtol=0.1)
    band = fit.band(kind="prediction")
    assert band.x.shape == X.shape
    covered = inside(band, X[:, 0] + rng.normal(0, sd))
    for part in (sd < np.median(sd), sd > np.median(sd)):
        assert covered[part].mean() == pytest.approx(0.95, abs=0.025)


@every_smoother
def test_copies_of_the_rows_add_no_precision(smoother):
    x, y = draw(600)
    tripled = clone(smoother).set_params(k=45) if hasattr(smoother, "k") else clone(smoother)
    once = clone(smoother).fit(x, y).standard_error(GRID)
    thrice = tripled.fit(np.tile(x, 3), np.tile(y, 3)).standard_error(GRID)
    assert np.median(thrice / once) == pytest.approx(1, abs=0.1)


def test_rounded_measurements_are_not_copies():
    rng = np.random.default_rng(0)
    x = rng.integers(20, size=4000)
    y = rng.normal(x, 0.3).round()
    error = ls.LocalAverage(0.5).fit(x, y).standard_error([10])
    assert error == pytest.approx(stats.sem(y[x == 10]), rel=0.25)


def test_a_run_without_events_does_not_prove_that_there_are_none():
    x = np.linspace(0, 1, 400)
    fit = ls.LocalAverage(0.05).fit(x, (x > 0.5) & (np.arange(400) % 2 == 0))
    # No event in 40 trials leaves a chance of 0.088 by the exact binomial rule.
    assert fit.band([0.2]).upper >= 1 - 0.025 ** (1 / 40)


@pytest.mark.parametrize("sign", [1, -1])
def test_bands_cover_under_skewed_noise(sign):
    rng, hits = np.random.default_rng(0), []
    for _ in range(100):
        x = rng.random(600)
        fit = ls.smooth(x, sine(x) + sign * (rng.lognormal(size=600) - np.exp(0.5)) / 7)
        hits.append(inside(fit.band(GRID, kind="simultaneous"), sine(GRID)).all())
    assert np.mean(hits) >= 0.92


def test_prediction_bands_follow_heavy_tails():
    rng = np.random.default_rng(0)
    fit = ls.LeastSquares().fit(rng.random(20_000), rng.standard_t(5, 20_000))
    band = fit.band([0.5], level=0.99, kind="prediction")
    assert band.upper == pytest.approx(stats.t.ppf(0.995, 5), rel=0.07)


@pytest.mark.parametrize(
    ("truth", "noise"),
    [
        (lambda x: x + 1.5 * np.exp(-0.5 * ((x - 0.5) / 0.04) ** 2), lambda x: stats.norm(0, 0.3)),
        (sine, lambda x: stats.t(5, 0, 0.1 + 0.4 * x)),
    ],
    ids=["bump", "growing t5"],
)
def test_coverage(truth, noise):
    rng, hits = np.random.default_rng(0), []
    for _ in range(60):
        x = rng.random(200)
        fit = ls.smooth(x, truth(x) + noise(x).rvs(200, rng))
        targets = truth(GRID), truth(GRID), truth(GRID) + noise(GRID).rvs(51, rng)
        hits.append([inside(fit.band(GRID, kind=k), t) for k, t in zip(KINDS, targets)])
    pointwise, simultaneous, prediction = np.transpose(hits, (1, 0, 2))
    assert 0.93 <= pointwise.mean() <= 0.985
    assert pointwise[:, 25].mean() >= 0.88
    assert simultaneous.all(axis=1).mean() >= 0.9
    assert 0.93 <= prediction.mean() <= 0.97


@pytest.mark.parametrize("smoother", [ls.KNNRegressor(20), ls.Regressogram(10), ls.LeastSquares(3)])
def test_simultaneous_coverage_of_the_average_fit(smoother):
    rng, x = np.random.default_rng(0), np.linspace(0, 1, 200)
    average = clone(smoother).fit(x, x).predict(x)
    fits = (clone(smoother).fit(x, x + rng.normal(size=200)) for _ in range(150))
    covered = [inside(fit.band(x, 0.8, "simultaneous"), average).all() for fit in fits]
    assert 0.75 <= np.mean(covered) <= 0.95


def test_no_matrix_of_weights_is_formed():
    x, y = draw(100_000)
    ls.smooth(x, y, bandwidth=0.01).band(kind="simultaneous")  # Compiling takes memory too.
    fit = ls.smooth(x, y, bandwidth=0.01)
    tracemalloc.start()
    fit.band(kind="simultaneous")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60 * x.nbytes


def test_refits_and_pickles_carry_no_stale_band():
    x, y = draw()
    fit = ls.LocalPolynomial(0.05).fit(x, y)
    size, before = len(pickle.dumps(fit)), limits(fit, GRID)
    assert len(pickle.dumps(fit)) == size
    np.testing.assert_allclose(limits(pickle.loads(pickle.dumps(fit)), GRID), before)
    np.testing.assert_allclose(limits(fit.fit(x, 2 * y), GRID), 2 * before)


@pytest.mark.parametrize(
    ("smoother", "settings", "words"),
    [
        (ls.LocalPolynomial(0.05), {}, "95% pointwise band for the true curve"),
        (ls.KNNRegressor(9), {"band": "simultaneous"}, "bias not included"),
        (ls.LeastSquares(), {"band": "prediction", "level": 0.8}, "80% prediction band for a new"),
    ],
)
def test_plot_says_what_the_band_covers(smoother, settings, words):
    fit = clone(smoother).fit(*draw())
    assert words in fit.plot(Figure().subplots(), **settings).get_legend().texts[0].get_text()
    assert fit.plot(Figure().subplots(), band=None).get_legend() is None


@pytest.mark.parametrize("d", [2, 3])
def test_plot_takes_several_predictors(d):
    X = np.random.default_rng(0).random((60, d))
    ax = ls.LeastSquares().fit(X, X.sum(axis=1) ** 2).plot(Figure().subplots())
    assert ax.get_xlabel() == "x1"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda fit: fit.band(level=95), "level must lie between 0 and 1"),
        (lambda fit: fit.band(level=np.nan), "level must lie between 0 and 1"),
        (lambda fit: fit.band(kind="wide"), "kind must be one of"),
        (lambda fit: fit.plot(band="wide"), "band must be one of"),
        (lambda fit: fit.standard_error([0.5], order=2), "degree 2 or more"),
        (lambda fit: clone(fit).band(), "not fitted"),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises(ValueError, match=words):
        call(ls.LocalPolynomial(0.1).fit(*draw(20)))


def test_the_band_of_a_fit_that_interpolates_leans_with_the_noise():
    x, y = np.arange(150) / 150, np.random.default_rng(0).lognormal(size=150)
    smoother = ls.LocalPolynomial(2 / 150, "triweight", degree=2)
    _, estimate, lower, upper = clone(smoother).fit(x, y).band(x)
    np.testing.assert_allclose(estimate, y)
    np.testing.assert_allclose(clone(smoother).fit(x + 100, y).band(x + 100).upper, upper, 1e-6)
    np.testing.assert_allclose(clone(smoother).fit(x, -y).band(x).upper, -lower, 1e-6)
    assert np.mean(upper - estimate) > np.mean(estimate - lower)
