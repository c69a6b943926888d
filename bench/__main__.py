"""Time localsmooth beside its peers.

Times are medians of whole public calls, after one warm-up, on unsorted input. Memory is the peak of
the whole process. Errors are the largest gap from a brute-force definition at a few of the points,
as a share of the standard deviation of y or of the density's peak.
"""

import argparse
import importlib
import os
import platform
import sys
from pathlib import Path

from bench.designs import DESIGNS
from bench.harness import Run


def main():
    rows, optional = {}, {}
    for path in sorted(Path(__file__).parent.glob("rows_*.py")):
        module = importlib.import_module(f"bench.{path.stem}")
        rows |= getattr(module, "ROWS", {})
        optional |= getattr(module, "OPTIONAL_ROWS", {})
    usual, rows = sorted(rows), rows | optional
    names = sorted(rows)

    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument(
        "rows", nargs="*", help=f"any of {' '.join(names)}; by default all but methods*"
    )
    parser.add_argument("--design", choices=DESIGNS, default="uniform", help="how x is spread")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the numbers of rows")
    parser.add_argument("--ours-only", action="store_true", help="leave the peers out")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(rows):
        parser.error(f"there is no row {', '.join(sorted(unknown))}: choose from {' '.join(names)}")

    print(
        f"{options.design} x, {os.cpu_count()} cores ({platform.machine()}), "
        f"Python {platform.python_version()}",
        flush=True,
    )
    run = Run(options.design, options.scale, options.ours_only)
    for name in options.rows or usual:
        run.row = name
        rows[name](run)
    return int(run.failed)


if __name__ == "__main__":
    sys.exit(main())
