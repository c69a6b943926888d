"""How time and memory grow with the rows, and what a first fit costs."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial

import numpy as np

import localsmooth as ls
from bench.designs import DESIGNS, draw
from bench.harness import measure, show_bytes, show_seconds, timed
from localsmooth.theory.nadaraya_watson import KERNELS


def verdict(run, outcome, goal, met):
    run.failed |= bool(outcome.failure)
    return outcome.failure or (goal if met else f"{goal}, missed")


def once(call):
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def fit_and_predict(x, y, kernel="gaussian"):
    ls.smooth(x, y, kernel=kernel).predict(x[:401])


def costs(design, sizes, d, kernel):
    """Seconds and allocated bytes at each size. The traced call doubles as the warm-up."""
    table = []
    for n in sizes:
        call = partial(fit_and_predict, *draw(design, n, d), kernel)
        if not table:
            call()  # Loading compiled code is no part of the fit's memory.
        tracemalloc.start()
        call()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        table.append((timed(call)[0] if n < max(sizes) else once(call)[0], peak))
    return np.array(table)


def growth(run):
    """Every design with the Gaussian kernel and, in two columns, a compact one; then the rest."""
    cases = [(design, d, "gaussian") for d in (1, 2) for design in DESIGNS]
    cases += [(run.design, 1, kernel) for kernel in KERNELS if kernel != "gaussian"]
    cases += [(design, 2, "epanechnikov") for design in DESIGNS]
    for design, d, kernel in [*cases, (run.design, 2, "boxcar"), (run.design, 2, "tricube")]:
        n = run.size(10**5 if d == 1 else 5000)
        outcome = measure(partial(costs, design, (n, 10 * n), d, kernel), once)
        small, large = np.full((2, 2), np.nan) if outcome.failure else outcome.result
        slower, larger = large / small
        run.print(
            {
                "Job": f"{design} x, d = {d}, {kernel}, n = {n:,} to {10 * n:,}",
                "Time": f"{show_seconds(small[0])} to {show_seconds(large[0])}",
                "Time ratio": f"{slower:.1f}×",
                "Allocated": f"{show_bytes(small[1])} to {show_bytes(large[1])}",
                "Memory ratio": f"{larger:.1f}×",
                "Goal": verdict(run, outcome, "13× and 11×", slower <= 13 and larger <= 11),
            }
        )


def memory(run):
    outcome = measure(lambda: fit_and_predict(*run.data(10**7)), once)
    run.print(
        {
            "Job": f"smooth, n = {run.size(10**7):,}, data included",
            "Measured": show_bytes(outcome.peak),
            "Goal": verdict(run, outcome, "under 1.5 GB", outcome.peak < 1.5e9),
        }
    )


FIRST_FIT = """
import sys, time
import numpy as np
start = time.perf_counter()
import localsmooth as ls
if n := int(sys.argv[1]):
    x, noise = np.random.default_rng(0).lognormal(size=(2, n))  # Its tail needs every routine.
    start = time.perf_counter()
    ls.smooth(x, np.sin(12 * x) + noise).predict(x[:401])
print(time.perf_counter() - start, *{"numba", "matplotlib", "ipywidgets"} & set(sys.modules))
"""


ALL_COMPILING = """
import numpy as np, localsmooth as ls
from numba.core import event
x, noise, w = np.random.default_rng(0).lognormal(size=(3, 10**5))
y, at = np.sin(12 * x) + noise, x[:401]
with event.install_timer("numba:compile", print):
    for weights in None, w:
        for settings in {}, {"bandwidth": 0.1}, {"bandwidth": "aicc"}, {"kernel": "biweight"}:
            ls.smooth(x, y, weights=weights, **settings).band(at)
        for method in ls.Loess(0.1, robust=1), ls.KNNRegressor(50), ls.Regressogram(50):
            method.fit(x, y, weights).band(at)
        ls.density(x, weights=weights).cdf(at), ls.density(x, weights=weights).pdf(at)
    ls.smooth(x, y > 2).band(at), ls.quantiles(x, y).predict(at)
"""


def new_process(script, n, cache):
    """The seconds that a script prints in a new interpreter, and the libraries that it names."""
    command = [sys.executable, "-c", script, str(n)]
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONDONTWRITEBYTECODE": ""}
    seconds, *loaded = subprocess.check_output(
        command, env=environment, text=True, cwd=cache
    ).split()
    return float(seconds), sorted(loaded)


def startup(run):
    light, quick = "loads no numba, matplotlib or ipywidgets", "under 10 s"
    first_jobs = [
        ("import localsmooth", FIRST_FIT, 0, light),
        ("First fit, n = 300", FIRST_FIT, 300, light),
        ("First fit after installing, n = 100,000", FIRST_FIT, 10**5, quick),
        ("First fit of a later process, n = 100,000", FIRST_FIT, 10**5, ""),
    ]
    for jobs in first_jobs, [("Compiling all one-predictor work", ALL_COMPILING, 0, quick)]:
        with tempfile.TemporaryDirectory() as cache:
            # A copy of the package as pip leaves it: with bytecode, but no compiled loops.
            source, fresh = ls.__path__[0], shutil.ignore_patterns("__pycache__")
            compileall.compile_dir(
                shutil.copytree(source, f"{cache}/localsmooth", ignore=fresh), quiet=1
            )
            for job, script, n, goal in jobs:
                outcome = measure(partial(new_process, script, n, cache), timer=lambda call: call())
                loaded = outcome.result or []
                met = not loaded if goal == light else outcome.seconds < 10
                measured = ", loads ".join([show_seconds(outcome.seconds), *loaded])
                run.print(
                    {"Job": job, "Measured": measured, "Goal": verdict(run, outcome, goal, met)}
                )


ROWS = {"growth": growth, "memory": memory, "startup": startup}
