"""Regression on a column with a period: only a row's place in the cycle may matter."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import localsmooth as ls
from localsmooth.widgets import blank_figure

COSINE = ls.Kernel(lambda u: np.cos(np.pi * u / 2), radius=1)


def draw(n, d):
    """Rows within one cycle of the first column, the same rows spread over many, y, and periods."""
    rng = np.random.default_rng([n, d])
    X = rng.random((n, d))
    y = np.cos(6 * np.pi * X[:, 0]) + X[:, 1:].sum(axis=1) + rng.normal(0, 0.05 + 0.3 * X[:, 0])
    spread = X + np.outer(rng.integers(-2000, 2000, n), np.arange(d) == 0)
    return X, spread, y, [1] + [None] * (d - 1)


@pytest.mark.parametrize(("n", "d"), [(120, 1), (1500, 1), (120, 2), (1500, 2), (120, 3)])
@pytest.mark.parametrize("bandwidth", ["auto", "loocv", ls.BlockCV(0.003)])
def test_whole_periods_change_no_choice(n, d, bandwidth):
    X, spread, y, period = draw(n, d)
    one, many = (ls.smooth(x, y, bandwidth=bandwidth, period=period) for x in (X, spread))
    assert np.ravel(many.bandwidth_)[0] < 0.1
    assert_allclose(many.bandwidth_, one.bandwidth_, rtol=1e-9)
    assert_allclose(many.fitted_, one.fitted_, atol=1e-9)


@pytest.mark.parametrize("d", [1, 2])
def test_whole_periods_change_no_band(d):
    X, spread, y, period = draw(700, d)
    one, many = (ls.smooth(x, y, period=period) for x in (X, spread))
    for kind in ("pointwise", "simultaneous", "prediction"):
        assert_allclose(many.band(spread, kind=kind)[1:], one.band(X, kind=kind)[1:], atol=1e-7)


@pytest.mark.parametrize("kernel", ["gaussian", COSINE])
def test_where_the_cycle_starts_changes_no_choice(kernel):
    X, spread, y, _ = draw(80, 1)
    one, turned = (ls.smooth(x, y, kernel=kernel, period=1) for x in (X, spread + 0.37))
    assert_allclose(turned.bandwidth_, one.bandwidth_, rtol=1e-9)


def test_repeats_of_a_phase_are_one_point_to_a_search():
    k, rng = np.arange(300), np.random.default_rng(0)
    y = np.sin(2 * np.pi * k / 10) + rng.normal(0, 0.3, 300)
    one, many = (ls.smooth(x / 10, y, period=1).selection_ for x in (k % 10, k))
    assert_allclose(many.candidates, one.candidates, rtol=1e-9)


def test_a_peak_in_the_cycle_is_not_taken_for_wild_responses():
    X, spread, y, _ = draw(300, 1)
    y[np.argsort(X[:, 0])[100:104]] += 50
    assert ls.smooth(spread, y, period=1).fitted_.max() > 40


def test_rare_dates_show_a_daily_cycle():
    rng = np.random.default_rng(0)
    when = pd.Timestamp("2015-01-01") + pd.to_timedelta(rng.integers(5_000_000, size=200), "min")
    truth = np.sin(2 * np.pi * (when.hour + when.minute / 60) / 24)
    fit = ls.smooth(when, rng.normal(truth, 0.2), period=pd.Timedelta(days=1))
    assert np.abs(fit.fitted_ - truth).max() < 0.2


def test_phases_closer_than_their_rounding_do_not_run_together():
    rng, period = np.random.default_rng(0), 0.02
    seconds = 1.7e9 + 600 * rng.random(100_000)
    truth = np.sin(2 * np.pi * (seconds % period) / period)
    fit = ls.smooth(seconds, rng.normal(truth, 0.3), period=period)
    assert np.abs(fit.fitted_ - truth).max() < 0.03


def test_x_too_large_to_have_a_phase_is_refused():
    with pytest.raises(ValueError, match=r"hour reaches 1e\+36.*period"):
        ls.smooth("hour", "y", data={"hour": [1, 5, 9, 1e36], "y": [1, 2, 3, 4]}, period=24)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_a_plot_shows_one_cycle(d):
    X, spread, y, period = draw(200, d)
    one, many = (
        ls.smooth(x, y, bandwidth=0.1, period=period).plot(blank_figure()[1]) for x in (X, spread)
    )
    assert_allclose(many.get_xlim(), one.get_xlim(), atol=1e-9)
    assert many.get_xlabel() == f"{one.get_xlabel()} (folded onto one period)"
