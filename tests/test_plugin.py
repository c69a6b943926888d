import json
from pathlib import Path

import numpy as np
import pytest

import localsmooth as ls

DPILL = json.loads((Path(__file__).parent / "reference/dpill.json").read_text())
DESIGNS = {
    "uniform": lambda rng, n: rng.random(n),
    "even": lambda rng, n: np.linspace(0, 1, n),
    "lognormal": lambda rng, n: rng.lognormal(size=n) / 4,
    "gap": lambda rng, n: 0.3 * rng.random(n) + 0.7 * rng.integers(2, size=n),
    "far apart": lambda rng, n: 0.5 * rng.random(n) + 100 * rng.integers(2, size=n),
    "outlier": lambda rng, n: np.append(rng.random(n - 1), 1e6),
    "tied": lambda rng, n: rng.random(n).round(1),
}


def plugin(x, y, w=None, **settings):
    return ls.LocalPolynomial("plugin", **settings).fit(x, y, w).bandwidth_


def draw(design, n=80, seed=0):
    rng = np.random.default_rng(seed)
    x = DESIGNS[design](rng, n)
    return x, np.sin(10 * x) + rng.normal(0, 0.3, n)


def test_close_to_dpill():
    # dpill gives its last block the spare rows, and one row can move a quartic's r⁗ by much.
    gaps = [abs(plugin(c["x"], c["y"]) / c["bandwidth"] - 1) for c in DPILL.values()]
    assert np.median(gaps) < 0.03
    assert max(gaps) < 0.1


@pytest.mark.parametrize("design", DESIGNS)
def test_error_is_near_that_of_the_best_bandwidth(design):
    ratios = []
    for seed in range(5):
        x, y = draw(design, seed=seed)
        errors = [
            np.mean((ls.LocalPolynomial(h).fit(x, y).fitted_ - np.sin(10 * x)) ** 2)
            for h in ["plugin", *np.geomspace(0.02, 0.15, 6)]
        ]
        ratios.append(errors[0] / min(errors[1:]))
    assert np.median(ratios) < 1.5


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("n", [20, 100])
def test_units_and_row_order(design, n):
    x, y = draw(design, n)
    h, order = plugin(x, y), np.random.default_rng(1).permutation(n)
    assert plugin(x[order], y[order]) == pytest.approx(h, rel=1e-9)
    assert plugin(1e-9 * x, 1e4 - 3 * y) * 1e9 == pytest.approx(h, rel=1e-6)
    assert plugin(1e9 + 1e6 * x, 1e-30 * y) / 1e6 == pytest.approx(h, rel=1e-6)
    assert plugin(-x, y) == pytest.approx(h, rel=1e-6)


def test_weights():
    x, y = draw("uniform", 150)
    w = np.random.default_rng(1).uniform(0.5, 2, 150)
    assert plugin(x, y, 1e6 * w) == pytest.approx(plugin(x, y, w))
    more_x, more_y = np.append(x, x[:50] ** 2), np.append(y, 30 * y[:50])
    assert plugin(more_x, more_y, np.append(w, np.zeros(50))) == pytest.approx(plugin(x, y, w))
    faint = np.append(np.ones(150), np.full(50, 1e-12))
    assert plugin(more_x, more_y, faint) == pytest.approx(plugin(x, y), rel=0.1)


def test_other_kernels_get_the_equivalent_bandwidth():
    x, y = draw("uniform")
    ratio = plugin(x, y, kernel="epanechnikov") / plugin(x, y)
    assert ratio == pytest.approx((30 * np.sqrt(np.pi)) ** 0.2)


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 6, 7, 12, 50])
def test_tiny_and_noiseless_samples(n):
    x = np.random.default_rng(n).random(n)
    for design in (x, x.round(), (2 * x).round(), 0 * x):
        for y in (0 * x, 3 * design + 1, design**2, x):
            fit = ls.LocalPolynomial("plugin").fit(design, y)
            assert 0 < fit.bandwidth_ < np.inf
            assert np.isfinite(fit.predict([0, 0.5, 1])).all()


@pytest.mark.parametrize("curve", [np.square, np.sin, np.abs])
def test_a_noiseless_curve_is_followed(curve):
    x = np.linspace(-3, 3, 100)
    fit = ls.LocalPolynomial("plugin").fit(x, curve(x))
    assert np.abs(fit.residuals_).max() < 0.02 * np.ptp(curve(x))
