"""Groups and many responses; their differences and tests; tables and plots."""

from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import seaborn.objects as so
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import localsmooth as ls
from bench.comparisons import GAPS, fitted, two_groups
from localsmooth.seaborn import Density, Smooth
from localsmooth.theory.groups import sign_flip_p

GRID = np.linspace(0.1, 0.9, 9)


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    x, label = rng.random(240), rng.choice(["$a$", "<b>", "_c"], 240)
    y = np.sin(5 * x) + (label == "_c") + rng.normal(0, 0.3, 240)
    columns = {"x": x, "y": y, "z": y * x, "g": label, "k": np.arange(240) % 2}
    return pd.DataFrame(columns | {"w": rng.uniform(1, 2, 240), "id": np.arange(240) % 20})


@pytest.mark.parametrize(
    "wrap", [pd.DataFrame, pl.from_pandas, pa.table, lambda t: t.to_dict("list")]
)
def test_each_member_is_its_own_fit(rows, wrap):
    options = {"weights": "w", "clusters": "id"}
    groups = ls.smooth("x", ["y", "z"], by=["g", "k"], data=wrap(rows), **options)
    assert len(groups) == 12
    for (g, k, y), fit in groups.items():
        alone = ls.smooth("x", y, data=rows[(rows.g == g) & (rows.k == k)], **options)
        assert_allclose(fit.band(GRID), alone.band(GRID), atol=1e-9)
    assert list(groups.to_frame(GRID)) == ["g", "k", "response", "x", "estimate", "lower", "upper"]
    density = ls.density("y", by="g", data=wrap(rows))["_c"]
    assert_allclose(density.pdf(GRID), ls.density(rows.y[rows.g == "_c"]).pdf(GRID))


def test_labels_of_any_kind_and_their_order(rows):
    levels = ["_c", "$a$", "unused", "<b>"]
    assert list(ls.smooth(rows.x, rows.y, by=pd.Categorical(rows.g, levels))) == [
        "_c",
        "$a$",
        "<b>",
    ]
    assert list(ls.smooth("x", "y", by=list(rows.g), data=rows)) == ["$a$", "<b>", "_c"]
    assert list(ls.smooth(rows.x, rows[["y", "z"]].to_numpy())) == [0, 1]
    assert list(ls.smooth(rows.x, rows[["y", "z"]])) == ["y", "z"]
    days = np.datetime64("2020-01-01") + rows.k.to_numpy()
    assert list(ls.smooth(rows.x, rows.y, by=days)) == list(np.unique(days))
    with pytest.raises(ValueError, match="same labels in different orders"):
        ls.smooth(rows.x, rows.y, by=rows.g[::-1])


def test_missing_rows_and_small_groups(rows):
    rows.loc[[3, 4], "g"], rows.loc[5, "y"], rows.loc[6, "g"] = None, np.nan, "lone"
    with pytest.warns(UserWarning, match="Dropped 3 of 240|Skipped 1 group.*lone") as caught:
        groups = ls.smooth("x", "y", by="g", data=rows)
    assert len(caught) == 2
    assert list(groups.skipped_) == ["lone"]
    assert "lone" in groups.summary()
    assert "lone" not in groups
    whole = rows.assign(**groups.augment())
    assert np.flatnonzero(whole.residual.isna()).tolist() == [3, 4, 5, 6]
    assert_allclose((whole.fitted + whole.residual)[7:], rows.y[7:])
    with pytest.warns(UserWarning, match="Dropped 1 of"):
        both = ls.smooth("x", ["y", "z"], data=rows).augment()
    assert [np.isnan(both[f"{y}_residual"]).sum() for y in "yz"] == [1, 0]
    with pytest.raises(ValueError, match="bandwidth must be a positive"):
        ls.smooth("x", "z", by="k", data=rows, bandwidth=-1)


def test_the_sign_flip_approximation():
    U = np.random.default_rng(0).normal(0.35, 1, (14, 4))
    common = np.vstack([np.eye(2), np.eye(2)])
    sums = np.array([*product([1, -1], repeat=14)]) @ U
    squares = ((sums[:, :2] - sums[:, 2:]) ** 2).sum(axis=1)
    top = np.argsort(squares)[int(0.95 * len(squares))]
    flipped = U * np.array([*product([1, -1], repeat=14)])[top, :, None]
    assert abs(sign_flip_p(flipped, common) - 0.05) < 0.01


@pytest.mark.parametrize("case", ["unequal designs", "clusters that span groups", "serial errors"])
def test_size_and_power(case):
    rng = np.random.default_rng(0)
    null = [fitted(*two_groups(case, rng, np.zeros_like, 200)).test().p_value for _ in range(40)]
    assert np.sum(np.less(null, 0.05)) <= 5
    assert np.median(null) < 0.99
    groups = fitted(*two_groups(case, rng, lambda x: 5 * GAPS["tilt"](x)))
    assert groups.test().p_value == groups.difference(0, 1).p_value < 0.05


def test_shared_rows_narrow_a_difference(rows):
    rng = np.random.default_rng(1)
    Y = rows.y.to_numpy()[:, None] + rng.normal([0, 0.05], 0.05, (240, 2))
    paired = ls.smooth(rows.x, Y)
    apart = ls.smooth(np.tile(rows.x, 2), Y.T.ravel(), by=np.repeat([0, 1], 240))
    near, far = (np.ptp(g.difference(1, 0).band(GRID)[2:], axis=0).mean() for g in (paired, apart))
    assert near < far / 3
    assert paired.test().p_value < 1e-4 < 0.05 < apart.test().p_value


def test_densities_and_many_groups(rows):
    assert ls.density("y", by="g", data=rows).test().p_value < 1e-3
    assert ls.density("y", by="k", data=rows).test().p_value > 0.05
    x, noise = np.random.default_rng(0).random((2, 2000))
    label = np.arange(2000) % 100
    groups = ls.smooth(x, noise + (label < 10) / 2, by=label, bandwidth=0.3)
    assert groups.test().p_value < 1e-3
    assert len(groups.plot().lines) == 100


def test_what_cannot_be_compared(rows):
    halves = ls.smooth(rows.x, rows.y, by=rows.x > 0.5)
    with pytest.raises(ValueError, match="no range of x in common"):
        halves.difference(True, False)
    with pytest.raises(KeyError, match="no group 'other'"):
        halves.difference(True, "other")
    with pytest.raises(TypeError, match="Quantile curves"):
        ls.quantiles("x", "y", by="k", data=rows).test()


def test_one_clean_legend_and_text_that_stays_text(rows):
    groups = ls.smooth("x", "y", by="g", data=rows)
    ax = groups.plot()
    texts = ax.get_legend().get_texts()
    assert [text.get_text() for text in texts] == list(groups)
    assert not any(text.get_parse_math() for text in texts)
    assert len({line.get_color() for line in ax.lines}) == 3
    assert "<b>" not in groups.summary()._repr_html_()
    assert len(ls.smooth("x", "y", by=rows.id % 8, data=rows).plot().figure.axes) == 8


def test_two_fits_on_one_axes(rows):
    ax = ls.smooth("x", "y", data=rows).plot(label="first")
    ls.smooth(rows.x, rows.y + 50).plot(ax, points=False, label="second", lw=4)
    assert ax.lines[0].get_color() != ax.lines[1].get_color()
    assert ax.lines[1].get_linewidth() == 4
    assert len(ax.collections) == 3
    assert ax.get_ylim()[0] < rows.y.min() < 51 < ax.get_ylim()[1]
    assert len(ax.get_legend().get_texts()) == 3


def test_to_frame(rows):
    fit = ls.smooth(["x", "w"], "y", data=rows, bandwidth=0.3)
    frame = fit.to_frame(rows[:4], kind="prediction")
    assert list(frame) == ["x", "w", "estimate", "lower", "upper"]
    assert_allclose(frame.lower, fit.band(rows[:4], kind="prediction").lower)
    days = pd.Series(pd.date_range("2020", periods=240, tz="UTC"), name="lower")
    assert ls.smooth(days, rows.y).band().to_frame()["lower_"].iloc[0] == days[0]


def test_seaborn(rows):
    figure, rows = Figure(), rows.assign(g=rows.k.map({0: "even", 1: "odd"}))
    plot = (
        so.Plot(rows, "x", "y", color="g").add(so.Line(), Smooth(adjust=2)).add(so.Band(), Smooth())
    )
    plot.on(figure).plot()
    x, y = figure.axes[0].lines[1].get_data()
    assert_allclose(y, ls.smooth("x", "y", by="g", data=rows, adjust=2)["odd"].predict(x))
    so.Plot(rows, y="y").add(so.Path(), Density(), orient="y").on(figure := Figure()).plot()
    heights, y = figure.axes[0].lines[0].get_data()
    assert_allclose(heights, ls.density(rows.y).pdf(y), atol=1e-9)


@pytest.mark.parametrize("n", [150, 3000])
def test_responses_that_share_their_candidates_get_their_own_fits(n):
    rng = np.random.default_rng(0)
    x = rng.lognormal(size=n)
    # The fast curve keeps finer blocks than its neighbours, and so cannot use their candidates.
    Y = np.sin(np.outer(np.log(x), [1, 2, 40, 1])) + rng.normal(0, 0.05, (n, 4))
    for fit, y in zip(ls.smooth(x, Y).values(), Y.T):
        assert_allclose(fit.bandwidth_at(x), ls.smooth(x, y).bandwidth_at(x), rtol=1e-12)
