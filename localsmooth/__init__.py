"""Exact, fast local averaging regression and density estimation."""

from . import datasets
from .inference.bands import Band
from .estimators.additive import Additive, Term
from .estimators.groups import Comparison, Difference, Groups
from .estimators.likelihood import LocalLikelihood
from .estimators.pooled import PooledKDE, PooledPolynomial
from .estimators.quantile import LocalQuantile
from .estimators.base import LinearSmoother
from .estimators.custom import CustomSmoother
from .estimators.histogram import Histogram
from .estimators.kde import KDE
from .estimators.kernel import LocalAverage, LocalPolynomial, NadarayaWatson
from .estimators.least_squares import LeastSquares
from .estimators.loess import Loess
from .estimators.neighbours import KNNRegressor
from .estimators.old_pickles import install_old_names as _install_old_names
from .estimators.partition import Partition, Regressogram
from .selection.search import Selection
from .selection.criteria import BlockCV
from .estimators.variance import VarianceFunction
from .exploration import explore
from .laboratory import Estimate, Problem, Risk, RiskCurve, exact_risk, measure_risk, risk_curve
from .shortcuts import additive, density, quantiles, smooth
from .theory.nadaraya_watson import KERNELS, Kernel
from .viz.report import Summary

__version__ = "0.5.0"

__all__ = [
    "Additive",
    "Band",
    "BlockCV",
    "Comparison",
    "CustomSmoother",
    "Difference",
    "Estimate",
    "Groups",
    "Histogram",
    "KDE",
    "KERNELS",
    "KNNRegressor",
    "Kernel",
    "LeastSquares",
    "LinearSmoother",
    "LocalAverage",
    "LocalLikelihood",
    "LocalPolynomial",
    "LocalQuantile",
    "Loess",
    "NadarayaWatson",
    "Partition",
    "PooledKDE",
    "PooledPolynomial",
    "Problem",
    "Regressogram",
    "Risk",
    "RiskCurve",
    "Selection",
    "Summary",
    "Term",
    "VarianceFunction",
    "additive",
    "datasets",
    "density",
    "exact_risk",
    "explore",
    "measure_risk",
    "quantiles",
    "risk_curve",
    "smooth",
]

# A pickle names each class by its module, and only this one is promised to stay.
for _name in __all__:
    if isinstance(_public := globals()[_name], type):
        _public.__module__ = __name__
_install_old_names()
