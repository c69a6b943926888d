"""R's mgcv as a peer for accuracy. Its answers are kept in .tools/, since they never change."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from joblib import Memory

SCRIPT = """
suppressMessages(library(mgcv))
input <- file("jobs", "rb"); output <- file("answers", "wb")
while (length(sizes <- readBin(input, "double", 2))) {
    x <- readBin(input, "double", sizes[1]); y <- readBin(input, "double", sizes[1])
    at <- data.frame(x = readBin(input, "double", sizes[2]))
    k <- max(min(%d, length(unique(x)) - 3), 3)
    basis <- if (%s) "ad" else if (length(x) > 1000) "cr" else "tp"
    curve <- tryCatch(
        predict(gam(y ~ s(x, k = k, bs = basis), method = "REML"), at, se.fit = TRUE),
        error = function(e) list(fit = NaN * at$x, se.fit = NaN * at$x)
    )
    writeBin(as.double(c(curve$fit, curve$se.fit)), output)
}
close(output)
"""


@Memory(Path(__file__).parents[1] / ".tools", verbose=0).cache
def mgcv(jobs, k=10, adaptive=False):
    """The fit and its standard error, as (2, queries), for each job (x, y, queries)."""
    with tempfile.TemporaryDirectory() as folder:
        parts = [part for x, y, at in jobs for part in ([len(x), len(at)], x, y, at)]
        np.concatenate(parts).tofile(Path(folder, "jobs"))
        Path(folder, "job.R").write_text(SCRIPT % (k, str(adaptive).upper()))
        subprocess.run(["Rscript", "job.R"], cwd=folder, check=True, capture_output=True)
        answers = np.fromfile(Path(folder, "answers"))
    ends = np.cumsum([2 * len(at) for *_, at in jobs])
    return [answer.reshape(2, -1) for answer in np.split(answers, ends[:-1])]
