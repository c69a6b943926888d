"""How long `explore` takes from a slider's move to the new picture's bytes."""

import statistics
import time
from functools import partial

import localsmooth as ls
from bench.harness import measure, show_seconds


def median_redraw(x, y, band):
    panel = ls.explore(x, y)
    panel.controls["band"].value = band
    slider, seconds = panel.controls["value"], []
    # The first move is the warm-up.
    for index in sorted(range(len(slider.options)), key=lambda i: abs(i - slider.index))[1:9]:
        start = time.perf_counter()
        slider.index = index
        seconds.append(time.perf_counter() - start)
        assert not panel._screen.error.value, panel._screen.error.value
    return statistics.median(seconds[1:]), None


def redraw(run):
    for n, goal in [(1000, 0.15), (10**6, 0.5)]:
        x, y = run.data(n)
        for job, response, band in [
            ("fit", y, False),
            ("fit and band", y, True),
            ("density", None, False),
        ]:
            outcome = measure(partial(median_redraw, x, response, band), timer=lambda call: call())
            run.failed |= bool(outcome.failure)
            run.print(
                {
                    "Job": f"explore, {job}, n = {len(x):,}",
                    "Measured": outcome.failure or show_seconds(outcome.seconds),
                    "Goal": f"under {show_seconds(goal)}" + ", missed" * (outcome.seconds > goal),
                }
            )


ROWS = {"redraw": redraw}
