"""scikit-learn's covariance estimators as hyfa's estimators, and its regressors as predictors."""

from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

from ._component import first_paragraph, snake_case
from ._errors import ContractError
from ._estimator import Estimator, Fit, Problem
from ._model import CovarianceModel
from ._options import Option, Value
from ._parameters import clone, describe_parameter
from ._predictor import Predictor
from ._regressor import WrappedRegressor
from ._target import Target

# These read the rows through weighted sums alone, so scaling a row is weighting it.
_SOUND_ON_SCALED_ROWS = ("EmpiricalCovariance", "GraphicalLasso", "LedoitWolf", "ShrunkCovariance")


def from_sklearn(estimator: Any, name: str = "", *, target: Target = "raw", lags: int = 0) -> Estimator | Predictor:
    """Wrap a regressor as a predictor, or a covariance estimator as an estimator.

    Its parameters become options, with their present values as the defaults.

    A regressor is anything with `fit` and `predict`, such as a pipeline, a search, or one of LightGBM's. It learns the
    `target`, from a row for each date and asset, which also has the features of `lags` earlier cross-sections.

    A covariance estimator sets `covariance_`, or has `get_covariance`. Under a window it gets the rows as they are.
    Under a half-life each of the n rows is scaled by √(n·wₜ), so that their sample covariance is the weighted one.
    """
    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        raise TypeError(f"from_sklearn takes an instance of an estimator, such as LedoitWolf(), not {estimator!r}")
    kind = type(estimator).__name__
    # A StackingRegressor hides its predict until it is fitted, and an EllipticEnvelope has one.
    if hasattr(type(estimator), "predict") and not hasattr(estimator, "mahalanobis"):
        if hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function"):
            raise TypeError(f"this {kind} tells classes apart, but a forecast of returns needs a regressor")
        if target not in get_args(Target):
            raise ValueError(f"the target is one of {get_args(Target)}, not {target!r}")
        return WrappedRegressor(estimator, name or snake_case(kind), target, lags)
    if target != "raw" or lags:
        raise TypeError(f"target and lags are for a regressor, and {kind} has no predict")
    return _Wrapped(estimator, name or snake_case(kind))


class _Wrapped(Estimator):
    def __init__(self, prototype: Any, name: str) -> None:
        self._prototype = prototype
        self.name = name

    def fit(self, problem: Problem) -> Fit:
        estimator, assets = clone(self._prototype), problem.history.universe
        parameters, kind = estimator.get_params(), type(estimator).__name__
        if parameters.get("random_state", 0) is None:
            estimator.set_params(random_state=problem.seed % 2**32)

        rows, weights = problem.weighted()
        rows, warnings = rows.take(assets, axis=1), []
        if problem.memory.window is None:
            if not parameters.get("assume_centered", True):  # it would subtract the mean of the scaled rows
                rows -= weights @ rows
                estimator.set_params(assume_centered=True)
            rows *= np.sqrt(len(rows) * weights)[:, None]
            if kind not in _SOUND_ON_SCALED_ROWS:
                warnings.append(f"{kind} takes no weights, and scaled rows may mislead it; give the model a window")

        estimator.fit(rows)
        if hasattr(estimator, "covariance_"):
            covariance = estimator.covariance_
        elif hasattr(estimator, "get_covariance"):
            covariance = estimator.get_covariance()
        else:
            raise ContractError(f"{kind} has neither covariance_ nor get_covariance, so it is no covariance estimator")
        return Fit(CovarianceModel(covariance, assets), iterations=getattr(estimator, "n_iter_", 0), warnings=warnings)

    def _help(self) -> str:
        return first_paragraph(type(self._prototype).__doc__)

    def _options(self) -> list[Option]:
        parameters = self._prototype.get_params(deep=False).items()
        described = (describe_parameter(self._prototype, *each) for each in parameters)
        return [each for each in described if each]

    def _configured(self, options: Mapping[str, Value]) -> Estimator:
        return _Wrapped(clone(self._prototype).set_params(**options), self.name)
