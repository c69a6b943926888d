"""What a band costs, beside the automatic fit that it belongs to."""

import copy
from functools import partial

import numpy as np

import localsmooth as ls
from bench.designs import grid
from bench.harness import measure, show_bytes, show_seconds, timed

MOST_FITS = 5


def first_band(fit, queries, kind):
    # A fit keeps what its bands share, and a copy does not: so each call pays in full.
    return copy.deepcopy(fit).band(queries, kind=kind)


def fit_then_band(x, y, kind):
    """Seconds for the automatic fit, and for the first band on it."""
    fit_seconds, fit = timed(partial(ls.smooth, x, y))
    band_seconds, band = timed(partial(first_band, fit, grid(x), kind))
    assert np.all(band.lower < band.upper)
    return band_seconds, fit_seconds


def bands(run):
    x, y = run.data(10**6)
    for kind in ["pointwise", "simultaneous", "prediction"]:
        outcome = measure(partial(fit_then_band, x, y, kind), timer=lambda call: call())
        run.failed |= bool(outcome.failure)
        fit_seconds = outcome.result or np.nan
        ratio = outcome.seconds / fit_seconds
        run.print(
            {
                "Job": f"First {kind} band, 401 points, n = {len(x):,}",
                "Time": outcome.failure or show_seconds(outcome.seconds),
                "Automatic fit": show_seconds(fit_seconds),
                "Cost in fits": f"{ratio:.1f}",
                "Goal": f"at most {MOST_FITS}" + ("" if ratio <= MOST_FITS else ", missed"),
                "Peak memory": show_bytes(outcome.peak),
            }
        )


ROWS = {"bands": bands}
