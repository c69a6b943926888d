from dataclasses import astuple

import numpy as np
import pytest
from joblib import parallel_config
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor

import localsmooth as ls

PROBLEM = ls.Problem(lambda x: np.sin(6 * x), lambda x: 0.2 + x)
FIXED = PROBLEM.fixed(40)


def figures(risk):
    return np.array(astuple(risk)[1:])


def test_estimates_are_unbiased_and_their_errors_honest():
    # The sample mean, for r(x) = x and noise sd x: every part is known.
    problem, bayes, bias2 = ls.Problem(lambda x: x, lambda x: x), 1 / 3, 1 / 12
    variance = (bayes + bias2) / 10
    truth = np.array([bayes, bias2, variance, bias2 + variance, bayes + bias2 + variance])
    runs = [ls.measure_risk(DummyRegressor(), problem, 10, 40, 5, seed=seed) for seed in range(60)]
    values, errors = np.transpose([figures(run) for run in runs], (2, 0, 1))
    assert np.all(np.abs(values.mean(axis=0) - truth) < 3.5 * values.std(axis=0) / np.sqrt(60))
    assert_allclose(np.sqrt((errors**2).mean(axis=0)), values.std(axis=0), rtol=0.3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("at", [None, [0.3, 0.5, 2]])
@pytest.mark.parametrize(
    "estimator",
    [ls.KNNRegressor(5), ls.Regressogram(4, empty="mean"), ls.LocalPolynomial(0.1)],
    ids=repr,
)
def test_exact_risk_is_the_formula_and_the_simulation(estimator, at):
    x = FIXED.design[:, 0]
    points = x if at is None else np.array(at)
    l = estimator.fit(x, x).weights(points)
    bias2, variance = (l @ np.sin(6 * x) - np.sin(6 * points)) ** 2, l**2 @ (0.2 + x) ** 2
    exact, errors = figures(ls.exact_risk(estimator, FIXED, at=at)).T
    assert_allclose(exact[:3], np.mean([(0.2 + points) ** 2, bias2, variance], axis=1))
    assert not errors.any()
    values, errors = figures(ls.measure_risk(estimator, FIXED, at=at)).T
    assert np.all(np.abs(values - exact) <= 4 * errors + 1e-12)


def test_exact_risk_of_another_library():
    for ours, theirs in (
        (ls.KNNRegressor(5), KNeighborsRegressor(5)),
        (ls.LeastSquares(), LinearRegression()),
    ):
        assert_allclose(figures(ls.exact_risk(theirs, FIXED)), figures(ls.exact_risk(ours, FIXED)))


@pytest.mark.parametrize(
    "estimator",
    [ls.KNNRegressor(), ls.Loess(0.5, robust=2), DecisionTreeRegressor(max_depth=2)],
    ids=repr,
)
def test_exact_risk_refuses_a_nonlinear_method(estimator):
    with pytest.raises(ValueError, match="not linear"):
        ls.exact_risk(estimator, FIXED)


def test_designs_and_noise_of_your_own():
    problem = ls.Problem(
        lambda X: X[:, 1],
        2,
        lambda rng, n: rng.normal(size=(n, 3)),
        noise=lambda rng, n: rng.choice([-1, 1], n),
    )
    X, y = problem.sample(50, seed=0)
    assert_allclose(np.abs(y - X[:, 1]), 2)
    assert ls.measure_risk(LinearRegression(), problem, 50, 4).bayes == (4, 0)


def study(**keywords):
    random_trees = make_pipeline(ExtraTreeRegressor(max_depth=3))
    return figures(ls.measure_risk(random_trees, PROBLEM, 50, 12, **keywords))


def test_only_the_seed_matters():
    assert (study(n_jobs=2) == study()).all()
    assert (study(seed=1) != study()).all()


def test_a_dask_cluster_gives_the_same_figures():
    from distributed import Client, LocalCluster

    quiet = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
    }
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **quiet
        ) as cluster,
        Client(cluster) as client,
    ):
        with parallel_config(backend="dask"):
            remote = study()
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert (remote == study()).all()


def test_risk_curve():
    curve = ls.risk_curve(LinearRegression(), ls.Problem(lambda x: x), [1000, 40, 200], 100, 50)
    assert curve.columns["n"].tolist() == [40, 200, 1000]
    assert abs(curve.exponent.value + 1) < 3 * curve.exponent.error < 0.2
    assert "1,000" in repr(curve)
    assert curve._repr_html_().count("<tr>") == 4
    ax = curve.plot(Figure().subplots(), label="$a^$")
    ax.figure.draw_without_rendering()
    assert ax.get_xscale() == ax.get_yscale() == "log"
    assert ax.get_legend().get_texts()[0].get_text().startswith("$a^$, slope")


def test_a_perfect_method_has_no_exponent():
    curve = ls.risk_curve(DummyRegressor(), ls.Problem(np.zeros_like, 0), [5, 10], 4)
    assert np.isnan(curve.exponent.value)


@pytest.mark.filterwarnings("ignore:.*no data in their window")
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ls.Problem(3), "truth"),
        (lambda: ls.Problem(np.sin, noise=0.3), "noise_sd"),
        (lambda: ls.Problem(np.sin, -1).sample(5), "negative"),
        (lambda: ls.Problem(np.sin, d=2).sample(5), "truth gave shape"),
        (lambda: ls.Problem(np.sin, design=lambda rng, n: [1, 2]).sample(5), "design"),
        (lambda: ls.measure_risk(LinearRegression(), PROBLEM), "n must"),
        (lambda: ls.measure_risk(LinearRegression(), FIXED, 41), "fixed design"),
        (lambda: ls.measure_risk(LinearRegression(), PROBLEM, 9, 1), "replications"),
        (lambda: ls.measure_risk(ls.Regressogram(50), PROBLEM, 20), 'empty="mean"'),
        (lambda: ls.exact_risk(LinearRegression(), PROBLEM), "random design"),
        (lambda: ls.risk_curve(LinearRegression(), PROBLEM, [9, 9]), "two or more"),
        (lambda: ls.risk_curve(LinearRegression(), FIXED, [9, 19]), "one size"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
