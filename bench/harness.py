"""Time calls beside their peers, each in a process of its own, and print Markdown tables.

A file `bench/rows_*.py` has a dict `ROWS`, from a row's name to a function that takes a `Run`.
"""

import contextlib
import multiprocessing
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from bench.designs import draw

SECONDS_CAP, BYTES_CAP = 60, 6e9
# After the warm-up a call is repeated this often, or until this many seconds have passed.
REPEATS, PATIENCE = 7, 1.5


@dataclass
class Outcome:
    """A call's median time, its process's peak memory and its result, or why there are none."""

    seconds: float = np.nan
    peak: float = np.nan
    result: Any = None
    failure: str = ""


class R:
    """R code to time. It sees `arrays` by name, and its result is a numeric vector."""

    def __init__(self, code, **arrays):
        self.code, self.arrays = code, arrays

    def timed(self):
        with tempfile.TemporaryDirectory() as folder:
            script = ""
            for name, values in self.arrays.items():
                values = np.asarray(values, float)
                values.T.tofile(Path(folder, name))
                script += f'{name} <- readBin("{name}", "double", {values.size})\n'
                if values.ndim == 2:
                    script += f"dim({name}) <- c{values.shape}\n"
            script += f"""
                job <- function() {{ {self.code} }}
                result <- job()
                times <- c()
                while (length(times) < {REPEATS} && sum(times) < {PATIENCE}) {{
                    start <- Sys.time()
                    job()
                    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
                }}
                writeBin(as.double(c(median(times), result)), "result")
            """
            Path(folder, "job.R").write_text(script)
            done = subprocess.run(["Rscript", "job.R"], cwd=folder, capture_output=True, text=True)
            if done.returncode:
                raise RuntimeError(done.stderr)
            output = np.fromfile(Path(folder, "result"))
        return output[0], output[1:]


def timed(call):
    """The median time of `call()` after one warm-up, and its result."""
    result, times = call(), []
    while len(times) < REPEATS and sum(times) < PATIENCE:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def _work(call, timer, pipe):
    try:
        with contextlib.redirect_stdout(None):  # Some peers print a banner.
            seconds, result = call.timed() if isinstance(call, R) else timer(call)
        usage = resource.getrusage(
            resource.RUSAGE_CHILDREN if isinstance(call, R) else resource.RUSAGE_SELF
        )
        pipe.send(Outcome(seconds, usage.ru_maxrss * (1 if psutil.MACOS else 1024), result))
    except Exception as error:
        pipe.send(Outcome(failure=" ".join(f"{type(error).__name__}: {error}".split())[:90]))


def measure(call, timer=timed, seconds=SECONDS_CAP):
    """`timer(call)` in a child process, which is stopped at the time or memory cap."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=_work, args=(call, timer, sender))
    child.start()
    sender.close()
    process, deadline = psutil.Process(child.pid), time.monotonic() + seconds
    try:
        while not receiver.poll(0.2):
            if time.monotonic() > deadline:
                return Outcome(failure=f"over {seconds} s")
            with contextlib.suppress(psutil.NoSuchProcess):
                if sum(p.memory_info().rss for p in [process, *process.children(True)]) > BYTES_CAP:
                    return Outcome(failure=f"over {show_bytes(BYTES_CAP)}")
        return receiver.recv()
    except EOFError:
        return Outcome(failure="crashed")
    finally:
        for member in [*process.children(True), process]:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.kill()
        child.join()


def show_seconds(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def show_bytes(count):
    return f"{count / 1e9:.2f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def relative_error(values, exact, scale):
    """The largest gap from the definition, as a share of `scale`. NaN must meet NaN."""
    values = np.ravel(values)
    return np.where(np.isnan(values) & np.isnan(exact), 0, np.abs(values - exact)).max() / scale


@dataclass
class Peer:
    """Another library's call. `goal` is the ratio to reach; `error` replaces the row's own."""

    name: str
    call: Callable[[], Any] | R
    goal: float | None = None
    error: Callable[[Any], float] | None = None


@dataclass
class Run:
    """The command line's settings, and the tables printed so far."""

    design: str = "uniform"
    scale: float = 1.0
    ours_only: bool = False
    row: str = ""
    failed: bool = False
    _header: tuple[str, ...] = ()

    def size(self, n):
        """The number of rows to use in place of n."""
        return max(round(n * self.scale), min(n, 200))

    def data(self, n, d=1):
        """x and y from the chosen design, with `size(n)` rows."""
        return draw(self.design, self.size(n), d)

    def print(self, cells):
        """One table row, from a dict of heading to text. New headings start a new table."""
        cells = {"Row": self.row} | cells
        lines = [cells.values()]
        if tuple(cells) != self._header:
            self._header = tuple(cells)
            lines = [cells, ["---"] * len(cells), *lines]
            print()
        for line in lines:
            print("|", " | ".join(map(str, line)), "|")
        sys.stdout.flush()

    def compare(self, job, ours, peers, error):
        """Time `ours()` and each peer. `error(result)` is a result's gap from the definition."""

        def describe(outcome, error):
            if outcome.failure:
                return outcome.failure, "", ""
            gap = error(outcome.result)
            return show_seconds(outcome.seconds), show_bytes(outcome.peak), f"{gap:.0e}"

        mine = measure(ours)
        self.failed |= bool(mine.failure)
        seconds, peak, gap = describe(mine, error)
        for peer in [None] if self.ours_only or not peers else peers:
            theirs = measure(peer.call) if peer else Outcome(failure=" ")
            their_seconds, their_peak, their_gap = describe(theirs, peer and peer.error or error)
            ratio, goal = theirs.seconds / mine.seconds, peer and peer.goal
            self.print(
                {
                    "Job": job,
                    "Time": seconds,
                    "Peer": peer.name if peer else "",
                    "Peer's time": their_seconds,
                    "Ratio": "" if np.isnan(ratio) else f"{ratio:,.1f}×",
                    "Goal": f"{goal:,}×" + (", missed" if ratio < goal else "") if goal else "",
                    "Peak memory": peak,
                    "Peer's memory": their_peak,
                    "Error": gap,
                    "Peer's error": their_gap,
                }
            )
