"""Exact, fast local averaging regression and density estimation."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_MODULES = {
    "datasets": "",
    "theory.nadaraya_watson": "Kernel KERNELS",
    "estimators.search": "Selection",
    "estimators.tuning": "BlockCV",
    "estimators.base": "LinearSmoother",
    "estimators.bands": "Band",
    "estimators.custom": "CustomSmoother",
    "estimators.kernel": "LocalAverage NadarayaWatson LocalPolynomial",
    "estimators.least_squares": "LeastSquares",
    "estimators.partition": "Partition Regressogram",
    "estimators.neighbours": "KNNRegressor",
    "estimators.loess": "Loess",
    "estimators.variance": "VarianceFunction",
    "estimators.histogram": "Histogram",
    "estimators.kde": "KDE",
    "laboratory": "Problem measure_risk exact_risk risk_curve",
    "shortcuts": "smooth density",
    "exploration": "explore",
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name == module:
            return import_module(f"localsmooth.{module}")
        if name in names.split():
            return getattr(import_module(f"localsmooth.{module}"), name)
    raise AttributeError(name)
