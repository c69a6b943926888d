"""Histogram against NumPy and brute force, and its automatic bins."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import localsmooth as ls

RULES = ["auto", "lscv"]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(("bins", "bounds"), [(7, None), (7, (-1, 2)), ([-1, 0, 0.1, 3], None)])
def test_equals_numpy_and_scipy(rng, bins, bounds):
    x, w, at = rng.normal(size=300), rng.random(300), np.linspace(-4, 4, 100)
    fit = ls.Histogram(bins, bounds).fit(x, sample_weight=w)
    heights, edges = np.histogram(x, bins, bounds, density=True, weights=w)
    theirs = stats.rv_histogram((heights, edges), density=True)
    assert_allclose(fit.edges_, edges)
    assert_allclose(fit.pdf(at), theirs.pdf(at))
    assert_allclose(fit.cdf(at), theirs.cdf(at), atol=1e-14)
    assert_allclose(fit.quantile([0, 0.01, 0.5, 1]), theirs.ppf([0, 0.01, 0.5, 1]))
    assert stats.kstest(fit.sample(2000, random_state=0), theirs.cdf).pvalue > 1e-3
    assert fit.selection_ is None


def test_equals_histogramdd(rng):
    X = rng.normal(size=(400, 3))
    heights, edges = np.histogramdd(X, (3, 4, 5), density=True)
    centres = np.stack(np.meshgrid(*((e[1:] + e[:-1]) / 2 for e in edges), indexing="ij"), -1)
    assert_allclose(ls.Histogram([3, 4, 5]).fit(X).pdf(centres.reshape(-1, 3)), heights.ravel())


def test_memory_follows_occupied_cells(rng):
    X = rng.random((500, 30))
    fit = ls.Histogram(10, (0, 1)).fit(X)
    assert_allclose(fit.logpdf(X), 30 * np.log(10) - np.log(500))
    assert np.isfinite(fit.logpdf(fit.sample(20, random_state=0))).all()


def test_edges():
    fit = ls.Histogram([0, 1, 2]).fit([0.5, 2 + 1e-9])
    assert fit.pdf([0.5, 1.5]).tolist() == [1, 0]
    assert fit.summary().rows["Outside the bins"] == 1
    single = np.array([0.1, 0.3], np.float32)
    assert_allclose(ls.Histogram([0.1, 0.2, 0.3]).fit(single).pdf([0.15, 0.25]), 5)


def test_lscv_is_the_best_count_by_refits(rng):
    x = rng.gamma(3, size=150)

    def criterion(m):
        counts, edges = np.histogram(x, m)
        h = edges[1] - edges[0]
        return (counts**2).sum() / (150**2 * h) - 2 / 150 * (counts @ (counts - 1)) / (149 * h)

    fit, scores = ls.Histogram("lscv").fit(x), [criterion(m) for m in range(1, 101)]
    assert fit.bins_ == fit.selection_.best == 1 + np.argmin(scores)
    assert_allclose(fit.selection_.scores[:100], scores)


@pytest.mark.parametrize("n", [500, 50_000])
def test_auto_finds_the_normal_width(rng, n):
    widths = np.diff(ls.Histogram().fit(rng.normal(size=n)).edges_)
    assert_allclose(widths, 3.49 * n ** (-1 / 3), rtol=0.15)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("decimals", [1, 15])
def test_invariance(rng, rule, d, decimals):
    X, w = rng.gamma(3, size=(300, d)).round(decimals), rng.uniform(0.5, 2, 300)
    fit = ls.Histogram(rule).fit(X, sample_weight=w)
    moved = np.vstack([(X[::-1] + 50) * 1e-7, np.ones((9, d))])
    other = ls.Histogram(rule).fit(moved, sample_weight=np.append(w[::-1], np.zeros(9)))
    assert_allclose(other.pdf((X + 50) * 1e-7) * 1e-7**d, fit.pdf(X))


@pytest.mark.parametrize("rule", RULES)
def test_no_runaway_count(rng, rule):
    assert ls.Histogram(rule).fit([-3, *[0.3] * 10, *[0.1 + 0.2] * 10, 4]).bins_ <= 8
    x = rng.normal(size=400)
    for outlier in (1e5, -1e20):
        fit = ls.Histogram(rule).fit(np.append(x, outlier))
        assert fit.bins_ < 60
        assert fit.pdf([0]) == pytest.approx([0.4], abs=0.1)
        assert np.isfinite(fit.logpdf([outlier])).all()
    assert ls.Histogram(rule).fit(x.repeat(5)).bins_ == ls.Histogram(rule).fit(x).bins_


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("bounds", [None, (0, None)])
@pytest.mark.parametrize("n", [300, 30_000])
def test_bins_hold_equally_many_rounded_values(rng, rule, bounds, n):
    fit = ls.Histogram(rule, bounds).fit(rng.poisson(40, n) / 10)
    held = np.diff(np.searchsorted(np.arange(200) / 10 + 1e-9, fit.edges_))
    assert len(set(held)) == 1
    assert "Outside the bins" not in fit.summary()


def test_refusals():
    with pytest.raises(ValueError, match="constant, so its bins have no width"):
        ls.Histogram(3).fit([2, 2, 2])
    with pytest.raises(ValueError, match="leave out every row"):
        ls.Histogram([5, 6]).fit([1, 2])
    with pytest.raises(ValueError, match="one of"):
        ls.Histogram("fd").fit([1, 2])


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("digits", [5, 15])
def test_a_row_on_an_edge_keeps_its_own_bin_among_very_many(seed, digits):
    rng = np.random.default_rng(seed)
    x = np.append(rng.normal(0.5, 0.003, 100), rng.uniform(-9, 9, 6)).round(digits)
    fit = ls.Histogram().fit(x)
    width = np.diff(fit.edges_).min()
    assert np.ptp(x) / width > 200
    assert fit.pdf(x).min() == pytest.approx(1 / len(x) / width, rel=1e-8)
    for shift in (-7.3, 100):
        assert ls.Histogram().fit(x + shift).pdf(x + shift) == pytest.approx(fit.pdf(x), rel=1e-8)


def test_a_named_rule_centres_its_bins_on_whole_numbers():
    x = np.random.default_rng(0).poisson(12, 300) + np.arange(300) % 40
    edges = ls.Histogram("lscv").fit(x).edges_
    assert edges[1] - edges[0] > 2
    assert abs((x.min() - edges[0]) - (edges[-1] - x.max())) <= 1
