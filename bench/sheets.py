"""Pages of small plots, each with a default curve and its band beside mgcv's curve."""

import numpy as np
from matplotlib.figure import Figure

from localsmooth.plots import COLORS

ROWS, COLUMNS = 5, 8


def contact_sheets(folder, panels):
    """Write a PNG per page. A panel is (title, x, y, band, the peer's curve at `band.x`)."""
    folder.mkdir(parents=True, exist_ok=True)
    for page, first in enumerate(range(0, len(panels), ROWS * COLUMNS), 1):
        figure = Figure((2.4 * COLUMNS, 2 * ROWS), layout="constrained")
        figure.suptitle("localsmooth with its 95% band; mgcv dashed")
        for place, (title, x, y, band, peer) in enumerate(panels[first:][: ROWS * COLUMNS], 1):
            ax = figure.add_subplot(ROWS, COLUMNS, place, xticks=[], yticks=[])
            opacity = float(np.clip(12 / np.sqrt(len(x)), 0.1, 0.8))
            ax.plot(x, y, ".", color=COLORS["data"], markersize=3, alpha=opacity)
            ax.set_ylim(y.min() - np.ptp(y) / 8, y.max() + np.ptp(y) / 8)
            ax.fill_between(band.x, band.lower, band.upper, color=COLORS["band"], alpha=0.4, lw=0)
            ax.plot(band.x, peer, "--", color=COLORS["bias"], linewidth=1)
            ax.plot(band.x, band.estimate, color=COLORS["fit"], linewidth=1.5)
            ax.set_title(title.replace(": ", "\n", 1)[:60], fontsize=8, parse_math=False)
        figure.savefig(folder / f"sheet_{page}.png", dpi=100)
