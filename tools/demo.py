"""Smooth a real data set, print the summary and write demo.png."""

import matplotlib

import localsmooth as ls

matplotlib.use("agg")

fit = ls.smooth("year", "volume", data=ls.datasets.load_nile())
print(fit.summary())
fit.plot().figure.savefig("demo.png", dpi=150)
print("\nWrote demo.png")
