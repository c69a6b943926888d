import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.dates import date2num

from localsmooth.plots import draw_data, draw_fit, draw_selection, label_axes
from localsmooth.widgets import blank_figure, render

X = np.linspace(0, 1, 50)
Y = np.sin(6 * X)
LABELS = ("x", "y")


@pytest.fixture
def ax():
    return blank_figure()[1]


def test_drawing_leaves_the_users_settings_alone():
    import matplotlib.pyplot as plt

    # pyplot settles on a backend at its first figure.
    plt.close(plt.figure())
    before = dict(mpl.rcParams)
    plt.close(draw_fit(None, X, Y, X, Y, labels=LABELS).figure)
    plt.close(draw_selection(None, X + 1, Y, 1.5, labels=LABELS).figure)
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize("text", [r"$\nonsense{$", "$a_b$", "_x", "<b>"])
def test_labels_stay_text(ax, text):
    label_axes(ax, text, text)
    render(ax.figure)
    assert ax.get_xlabel() == ax.get_ylabel() == text
    assert not ax.xaxis.label.get_parse_math()


@pytest.mark.parametrize("width", [1e9, np.inf])
def test_an_enormous_band_leaves_the_frame(ax, width):
    half = np.where(abs(X - 0.5) < 0.1, width, 0.1)
    draw_fit(ax, X, Y, X, Y, labels=LABELS, band=(Y - half, Y + half))
    bottom, top = ax.get_ylim()
    assert -2 < bottom < -1.1
    assert 1.1 < top < 2
    assert ax.collections[-1].get_paths()[0].contains_point((0.5, top))


def test_many_rows_become_an_image_in_which_a_lone_point_shows(ax):
    x, y = np.random.default_rng(0).normal(size=(2, 20_000))
    x[0], y[0] = 50, 50
    draw_data(ax, x, y)
    assert not ax.collections
    shades = ax.images[0].get_array()
    assert (shades**2).sum() == pytest.approx(20_000)
    assert shades[-1, -1] == 1


@pytest.mark.parametrize("n", [50, 6000])
def test_dates_get_a_date_axis(ax, n):
    days = np.datetime64("2001-01-01") + np.arange(n)
    draw_fit(ax, days, np.ones(n), days.astype("datetime64[ns]"), np.ones(n), labels=LABELS)
    render(ax.figure)
    assert ax.lines[0].get_xdata()[0] == date2num(days[0]) > ax.get_xlim()[0]
    assert isinstance(ax.xaxis.get_major_formatter(), mpl.dates.ConciseDateFormatter)


def test_durations_share_one_unit(ax):
    waits = np.arange(50) * np.timedelta64(1, "D")
    draw_fit(ax, waits, Y, waits[:2].astype("timedelta64[ns]"), Y[:2], labels=("wait", "y"))
    assert ax.get_xlabel() == "wait (days)"
    assert list(ax.lines[0].get_xdata()) == [0, 1]


def test_a_valley_stays_readable_beside_huge_and_infinite_scores(ax):
    h = np.geomspace(0.01, 100, 41)
    scores = np.where(h < 0.02, np.inf, h**4 + 0.01 / h)
    draw_selection(ax, h, scores, h[scores.argmin()], labels=LABELS)
    bottom, top = ax.get_ylim()
    assert bottom < scores.min() < top < 100 * scores.min()


@pytest.mark.parametrize("scores", [[3, 1, 2], [1, 1, 1], [np.inf] * 3, [np.inf, 1, np.inf]])
def test_selection_of_a_duration(ax, scores):
    widths = np.array([1, 10, 100], dtype="timedelta64[h]")
    draw_selection(ax, widths, scores, widths[1], labels=("bandwidth", "AICc"))
    render(ax.figure)
    assert ax.get_xlabel() == "bandwidth (days)"
    assert ax.lines[-1].get_xdata()[0] == pytest.approx(10 / 24)
