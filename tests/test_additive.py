"""The additive model: its equations, its coefficients and its bands."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.special import expit
from statsmodels.genmod.families import Binomial, Poisson

import localsmooth as ls

NAMES = ["a", "b", "c", "kind"]


def table(n=400, rho=0.5, seed=0):
    rng = np.random.default_rng(seed)
    a, b, c = rng.multivariate_normal(np.zeros(3), rho + (1 - rho) * np.eye(3), n).T
    rows = pd.DataFrame({"a": a, "b": b, "c": c, "kind": rng.choice(list("uvw"), n)})
    rows["mean"] = np.sin(2 * a) + b**2 / 2 + 0.7 * c + 1.5 * (rows.kind == "w")
    return rows.assign(y=rows["mean"] + rng.normal(0, 0.5, n))


def test_the_fit_solves_the_backfitting_equations(each_backend):
    rows, h = table(200, 0.9), {"a": 0.4, "b": 0.7}
    fit = ls.additive(NAMES, "y", rows, "c", bandwidth=h)
    Z = np.column_stack([np.ones(200), rows[["a", "b", "c"]], rows.kind == "v", rows.kind == "w"])
    bends = []
    for name in h:
        line = np.vander(rows[name], 2)
        S = ls.LocalPolynomial(h[name]).fit(rows[name], rows.y).hat_matrix()
        bends.append(S - line @ np.linalg.pinv(line) @ S)
    parts = [Z @ np.linalg.pinv(Z), *bends]
    system = np.block([[np.eye(200) if other is P else P for other in parts] for P in parts])
    exact = np.linalg.solve(system, np.vstack(parts) @ rows.y).reshape(3, -1).sum(axis=0)
    assert_allclose(fit.fitted_, exact, rtol=0, atol=1e-7)


@pytest.mark.parametrize("rho", [0, 0.9, 0.99])
def test_terms_and_coefficients_are_recovered(rho):
    rows = table(2000, rho)
    fit = ls.additive(NAMES, "y", rows, linear=["c"])
    assert np.mean((fit.fitted_ - rows["mean"]) ** 2) < 0.012
    assert list(fit.coef_) == ["c", "kind[v]", "kind[w]"]
    errors = np.subtract([*fit.coef_.values()], [0.7, 0, 1.5]) / [*fit.standard_errors_.values()]
    assert abs(errors).max() < 3.5
    curves = sum(fit.term(name).predict(rows[name]) for name in "ab")
    levels = rows.kind.map({"u": 0} | {k: fit.coef_[f"kind[{k}]"] for k in "vw"})
    assert_allclose(
        fit.intercept_ + curves + fit.coef_["c"] * rows.c + levels, fit.fitted_, atol=1e-8
    )
    assert abs(fit.term("kind").predict(rows.kind).mean()) < 1e-9


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
def test_with_no_curve_it_is_a_linear_model(family):
    rows, rng = table(3000), np.random.default_rng(1)
    eta = 0.7 * rows.c + (rows.kind == "w")
    draws = {"binomial": rng.binomial(1, expit(eta)), "poisson": rng.poisson(np.exp(eta))}
    rows["y"] = draws.get(family, eta + rng.normal(size=3000))
    law = {"binomial": Binomial(), "poisson": Poisson()}.get(family)
    peer = smf.glm("y ~ c + kind", rows, family=law).fit()
    fit = ls.additive(["kind", "c"], "y", rows, "c", family=family)
    # With a family, half an event is spread over the rows.
    assert_allclose([fit.intercept_, *fit.coef_.values()], peer.params, atol=3e-3 if law else 1e-9)
    assert_allclose([*fit.standard_errors_.values()], peer.bse[1:], rtol=0.1)


def test_bands_cover():
    at, covered = np.linspace(-1.5, 1.5, 15), []
    for seed in range(30):
        rows = table(300, seed=seed)
        fit, new = ls.additive(NAMES, "y", rows), table(100, seed=100 + seed)
        bands = fit.term("a").band(at), fit.band(new), fit.band(new, kind="prediction")
        truths = np.sin(2 * at) - np.sin(2 * rows.a).mean(), new["mean"], new.y
        covered.append([np.mean((b.lower <= t) & (t <= b.upper)) for b, t in zip(bands, truths)])
    assert_allclose(np.mean(covered, axis=0), 0.955, atol=0.03)


def test_clusters_widen_what_they_should():
    rows, subject = table(600), np.arange(600) // 20
    rows["y"] += np.random.default_rng(1).normal(size=30)[subject]
    rows["treated"] = subject % 2 == 0
    plain, clustered = (
        ls.additive([*NAMES, "treated"], "y", rows, clusters=c) for c in (None, subject)
    )
    assert clustered.standard_errors_["treated"] > 3 * plain.standard_errors_["treated"]


@pytest.mark.filterwarnings("ignore:Backfitting did not settle")
def test_a_curve_on_the_logit_scale():
    rows = table(4000)
    event = np.random.default_rng(1).random(4000) < expit(rows["mean"] - 1)
    fit = ls.additive(rows[NAMES], np.where(event, "yes", "no"))
    assert abs(fit.predict_proba(rows)[:, 1] - expit(rows["mean"] - 1)).mean() < 0.03
    _, estimate, lower, upper = ls.additive(rows[NAMES], rows.a > 0).band(rows[:50])  # Separated.
    assert ((lower >= 0) & (upper <= 1) & ((estimate > 0.5) == (rows.a[:50] > 0))).mean() > 0.95


@pytest.mark.parametrize("copy", [lambda a: 3 - 2 * a, np.exp, np.abs])
def test_a_pair_that_cannot_be_told_apart_is_named(copy):
    rows = table().assign(twin=lambda rows: copy(rows.a))
    with pytest.warns(UserWarning, match="twin cannot be told apart from a"):
        fit = ls.additive([*NAMES, "twin"], "y", rows)
    assert np.mean((fit.fitted_ - rows["mean"]) ** 2) < 0.05
    assert np.isfinite(fit.band().upper).all()
    assert "twin cannot" in fit.summary()


def test_units_order_and_containers_do_not_matter():
    rows = table()
    fit = ls.additive(NAMES, "y", rows)
    moved = rows.assign(a=1e6 - 50 * rows.a, y=1e3 + 7 * rows.y).sample(frac=1, random_state=0)
    other = ls.additive(NAMES, "y", pl.from_pandas(moved))
    assert_allclose((other.fitted_ - 1e3) / 7, fit.fitted_[moved.index], atol=1e-6)
    days = rows.assign(a=pd.Timestamp("2020") + pd.to_timedelta(rows.a, "D"))
    dated = ls.additive(NAMES, "y", days)
    assert_allclose(dated.fitted_, fit.fitted_, atol=1e-6)
    assert [ax.get_xlabel()[:1] for ax in dated.plot().figure.axes] == list("abck")


def test_bad_input():
    rows = table(50)
    for options, message in [
        ({"linear": ["z"]}, "linear: there is no column 'z'"),
        ({"bandwidth": 0.3}, "a dict"),
        ({"exposure": "a", "family": "gaussian"}, "exposure needs"),
    ]:
        with pytest.raises(ValueError, match=message):
            ls.additive(NAMES, "y", rows, **options)
    with pytest.raises(ValueError, match="kind has the level 'new'"):
        ls.additive(NAMES, "y", rows).predict(rows.assign(kind="new"))
    assert "additive()" in ls.smooth(np.eye(4), range(4), bandwidth=1).summary()


@pytest.mark.parametrize("far", [10, 1e3, 1e5, 1e9])
def test_a_row_far_out_in_two_columns_leaves_the_others_their_curves(far):
    rows = table(1000)
    rows.loc[0, ["a", "b"]] = 6 * far
    fit = ls.additive(NAMES, "y", rows)
    assert np.mean((fit.fitted_ - rows["mean"])[1:] ** 2) < 0.03
    assert abs(fit.residuals_[0]) < 1.5
    _, _, lower, upper = fit.term("a").band([-1, 0, 1])
    assert (upper - lower).max() < 0.5


@pytest.mark.parametrize("family", ["binomial", "poisson"])
@pytest.mark.parametrize("far", [4, 10, 100, 1e3, 1e9])
def test_a_far_row_does_little_harm_to_a_family(family, far):
    rng = np.random.default_rng(0)
    X = rng.random((600, 3))
    eta = (np.sin(6 * X) + X).sum(axis=1) - 1.5
    mean = expit(eta) if family == "binomial" else np.exp(eta / 2)
    y = rng.random(600) < mean if family == "binomial" else rng.poisson(mean)
    clean = ls.additive(X, y, family=family)
    X[0] = far
    fit = ls.additive(X, y, family=family)
    before, after = (np.mean((each.fitted_ - mean)[1:] ** 2) for each in (clean, fit))
    assert after < 2 * before
    assert np.isfinite(fit.fitted_[0])


def test_lines_stay_exact_in_heavy_tails():
    X = np.random.default_rng(0).lognormal(0, 2, (300, 2))
    fit = ls.additive(X, y := X @ [2, -3])
    assert_allclose(fit.fitted_, y, rtol=0, atol=1e-7 * np.ptp(y))


def test_blocks_choose_what_the_rows_would(monkeypatch):
    rows = table(6000)
    rows["b"] = np.exp(rows.b)
    pooled = ls.additive(NAMES, "y", rows)
    monkeypatch.setattr("localsmooth.smoothers.additive.ROUGH_BLOCKS", 6000)
    assert np.std(ls.additive(NAMES, "y", rows).fitted_ - pooled.fitted_) < 0.002
