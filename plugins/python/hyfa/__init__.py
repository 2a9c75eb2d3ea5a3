"""Write estimators, selectors and predictors for hyfa, and load its results."""

from . import _handshake  # noqa: F401  (first, so that no later import prints in the handshake's way)
from ._arrays import Floats, Indexes
from ._component import Capabilities, Component, Shape
from ._errors import Cancelled, OptionError
from ._estimator import Estimator, Fit, Problem
from ._exposures import Candidate, Exposures, Set
from ._history import History, Span
from ._memory import Memory
from ._model import CovarianceModel, FactorModel, Model
from ._options import option
from ._predictor import CrossSection, Forecaster, Predictor, Query, Trained, Training
from ._results import Results, load
from ._selector import Selection, Selector, Step
from ._serve import serve
from ._sklearn import from_sklearn

__all__ = [
    "Cancelled",
    "Candidate",
    "Capabilities",
    "Component",
    "CovarianceModel",
    "CrossSection",
    "Estimator",
    "Exposures",
    "FactorModel",
    "Fit",
    "Floats",
    "Forecaster",
    "History",
    "Indexes",
    "Memory",
    "Model",
    "OptionError",
    "Predictor",
    "Problem",
    "Query",
    "Results",
    "Selection",
    "Selector",
    "Set",
    "Shape",
    "Span",
    "Step",
    "Trained",
    "Training",
    "from_sklearn",
    "load",
    "option",
    "serve",
]
