"""Levels, regions, bands and plots of densities, on new fits and on stored ones."""

import lzma
import pickle
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.base import clone

import localsmooth as ls
from bench.density_coverage import coverage
from bench.density_ratios import LAWS

ESTIMATORS = [ls.KDE(), ls.KDE("scott"), ls.KDE(0.3, "boxcar"), ls.KDE(period=20), ls.Histogram()]
SAMPLES = {
    "two peaks": lambda rng: rng.normal(rng.choice([3, 9], 300)),
    "lognormal": lambda rng: rng.lognormal(0, 2, 1000),
    "near zeros": lambda rng: np.append(np.abs(rng.normal(0, 1e-7, 800)), rng.gamma(3, 1, 200)),
    "zeros": lambda rng: np.append(np.zeros(800), rng.gamma(3, 1, 200)),
    "outlier": lambda rng: np.append(rng.normal(size=19), 1e9),
}


@pytest.fixture
def rng():
    yield np.random.default_rng(0)
    plt.close("all")


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("mass", [0.5, 0.9])
def test_region_is_where_the_density_is_above_the_level(rng, estimator, name, mass):
    fit = clone(estimator).fit(SAMPLES[name](rng))
    region, level = fit.region(mass), fit.level(mass)
    assert (np.diff(region.ravel()) > 0).all()
    assert np.diff(fit.cdf(region.ravel()))[::2].sum() == pytest.approx(mass, abs=1e-4)
    draws = fit.sample(500, random_state=0)
    inside, heights = np.searchsorted(region.ravel(), draws) % 2 == 1, fit.pdf(draws)
    assert heights[inside].min() >= level * (1 - 1e-3)
    assert heights[~inside].max() <= level * (1 + 1e-3)


def test_known_regions():
    assert_allclose(ls.KDE(2).fit([5]).region(0.8), [stats.norm(5, 2).interval(0.8)], atol=1e-4)
    assert_allclose(ls.KDE(1, bounds=(0, None)).fit([0]).region(0.95), [[0, 1.959964]], atol=1e-5)
    assert_allclose(ls.Histogram([0, 1, 3]).fit([0.5, 2]).region(0.75), [[0, 2]])
    assert ls.KDE(1, "boxcar").fit([0]).region(0.5).shape == (1, 2)


@pytest.mark.parametrize(
    "estimator", [ls.KDE(), ls.KDE(0.5, "biweight"), ls.Histogram(12)], ids=repr
)
@pytest.mark.parametrize("d", [2, 3])
def test_level_in_several_columns(rng, estimator, d):
    X = rng.gamma(2, size=(150, d)).cumsum(axis=1)
    fit = clone(estimator).fit(X)
    heights = fit.pdf(fit.sample(10_000, random_state=0))
    for mass in (0.5, 0.9):
        level = fit.level(mass)
        assert (heights > level * 1.000001).mean() - 0.015 < mass
        assert (heights > level / 1.000001).mean() + 0.015 > mass
    assert clone(estimator).fit(X[::-1]).level(0.9) == pytest.approx(level)


@pytest.mark.parametrize("mass", [0, 1, 95, -0.1, np.nan, "most", None])
def test_a_mass_must_be_a_probability(mass):
    fit = ls.KDE(1).fit([0, 1])
    for method in fit.level, fit.region:
        with pytest.raises(ValueError, match="mass must lie between 0 and 1"):
            method(mass)


def test_refusals(rng):
    plane = ls.KDE(1).fit(np.eye(2))
    for call in plane.region, lambda: plane.plot(band="pointwise"):
        with pytest.raises(ValueError, match="needs one column"):
            call()
    with pytest.raises(ValueError, match="is for regression"):
        plane.band(kind="prediction")
    with pytest.raises(ValueError, match="level must lie"):
        plane.band(level=95)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
@pytest.mark.parametrize("name", ["two peaks", "zeros"])
def test_bands_nest(rng, estimator, name):
    fit = clone(estimator).fit(SAMPLES[name](rng))
    narrow, usual, wide = fit.band(level=0.5), fit.band(), fit.band(kind="simultaneous")
    assert_allclose(usual.estimate, fit.pdf(usual.x))
    lines = [wide.lower, usual.lower, narrow.lower, usual.estimate, narrow.upper, usual.upper]
    assert (np.diff([0 * usual.x, *lines, wide.upper], axis=0) >= 0).all()
    assert (wide.upper - wide.lower).sum() > 1.1 * (usual.upper - usual.lower).sum()


@pytest.mark.parametrize(
    ("name", "bandwidth"), [("bimodal", "auto"), ("exponential", "auto"), ("normal", "sj")]
)
def test_bands_cover(name, bandwidth):
    mean, worst, simultaneous = coverage(LAWS[name], 500, samples=60, bandwidth=bandwidth)
    assert 0.93 < mean < 0.99
    assert worst > 0.8
    assert simultaneous > 0.88


def test_bands_cover_in_two_columns_and_for_bins(rng):
    at, plane, bins = rng.normal(size=(30, 2)), [], []
    truth, edges = stats.norm.pdf(at).prod(axis=1), np.linspace(-5, 5, 21)
    for _ in range(150):
        band = ls.density(X := rng.normal(size=(300, 2))).band(at)
        plane.append((band.lower <= truth) & (truth <= band.upper))
        band = ls.Histogram(edges).fit(X[:, 0]).band(edges[5:15] + 0.1)
        means = 2 * np.diff(stats.norm.cdf(edges[5:16]))
        bins.append((band.lower <= means) & (means <= band.upper))
    assert 0.92 < np.mean(plane) < 0.995
    assert 0.92 < np.mean(bins) < 0.98


@pytest.mark.parametrize("estimator", [*ESTIMATORS, ls.KDE(1e-5)], ids=repr)
@pytest.mark.parametrize("name", SAMPLES)
def test_the_drawn_area_is_one(rng, estimator, name):
    ax = clone(estimator).fit(SAMPLES[name](rng)).plot()
    assert np.trapezoid(*ax.lines[0].get_data()[::-1]) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("name", ["near zeros", "zeros"])
def test_a_plot_shows_the_rest_beside_a_pile(rng, name):
    ax = ls.density(SAMPLES[name](rng)).plot()
    assert 0.06 < ax.get_ylim()[1] < 0.25
    assert 7 < ax.get_xlim()[1] < 15
    assert "peak of" in ax.texts[0].get_text()


def test_plots_share_axes_and_leave_out_an_outlier(rng):
    ax = ls.density(SAMPLES["outlier"](rng)).plot()
    ls.density(rng.normal(20, 1, 100)).plot(ax, band="simultaneous", level=0.9)
    assert -10 < ax.get_xlim()[0] < -1
    assert 22 < ax.get_xlim()[1] < 30
    assert ax.get_legend().get_texts()[0].get_text() == "90% simultaneous band"


def test_contours_are_labelled_by_mass(rng):
    fit = ls.density(rng.normal(size=(300, 2)))
    ax = fit.plot()
    assert {text.get_text() for text in ax.texts} == {"25%", "50%", "75%", "95%"}
    assert_allclose(ax.collections[-1].levels, [fit.level(m) for m in (0.95, 0.75, 0.5, 0.25)])


@pytest.mark.parametrize("dates", [False, True])
@pytest.mark.parametrize("method", ["kernel density", "histogram"])
def test_the_explorer_draws_what_plot_draws(rng, method, dates):
    x = np.append(SAMPLES["zeros"](rng), 1e3)
    panel = ls.explore(np.datetime64("2020") + (1e6 * x).astype("m8[s]") if dates else x)
    assert_allclose(panel._view.main.get_xlim(), panel.fit.plot().get_xlim())
    panel.controls["method"].value = method
    assert_allclose(panel._view.main.lines[-1].get_xydata(), panel.fit.plot().lines[0].get_xydata())


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_stored_fits_have_the_new_members(rng, version):
    path = Path(__file__).parent / "stored" / f"{version}.pickle.xz"
    stored = [
        (f, at)
        for f, at, _ in pickle.loads(lzma.decompress(path.read_bytes()))
        if hasattr(f, "pdf")
    ]
    assert len(stored) == 9
    for fit, at in stored:
        band = fit.band(at)
        assert (band.lower < band.upper).all()
        assert fit.level(0.5) >= fit.level(0.99) > 0
        assert fit.plot().has_data()
        assert clone(fit).get_params() == fit.get_params()
        if isinstance(fit, ls.KDE):
            pairs = [fit.bounds] * at.shape[1]
            assert fit.bounds_ == (pairs if fit.bounds and len(pairs) > 1 else fit.bounds)
            assert_allclose(fit.bandwidth_at(at)[0], fit.bandwidth_)
            assert fit.bandwidth_matrix_.shape == (len(pairs),) * 2


@pytest.mark.parametrize("name", ["lognormal", "zeros"])
def test_automatic_fits_pickle(rng, name):
    for X in (x := SAMPLES[name](rng)), np.column_stack([x, x + rng.normal(size=len(x))]):
        fit = ls.density(X)
        before = fit.band(X[:9])
        assert_allclose(pickle.loads(pickle.dumps(fit)).band(X[:9])[1:], before[1:])
