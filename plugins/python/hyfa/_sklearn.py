"""scikit-learn's covariance estimators as hyfa's."""

import inspect
import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from ._component import first_paragraph, snake_case
from ._errors import ContractError
from ._estimator import Estimator, Fit, Problem
from ._model import CovarianceModel
from ._options import SCALAR_TYPES, Option, Value

# These read the rows through weighted sums alone, so scaling a row is weighting it.
_SOUND_ON_SCALED_ROWS = ("EmpiricalCovariance", "GraphicalLasso", "LedoitWolf", "ShrunkCovariance")


def from_sklearn(estimator: Any, name: str = "") -> Estimator:
    """Wrap an estimator whose `fit` sets `covariance_`, or that has `get_covariance`.

    Its parameters become options, with their present values as the defaults. Under a window it gets the rows as they
    are. Under a half-life each of the n rows is scaled by √(n·wₜ), so that their sample covariance is the weighted one.
    """
    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        raise TypeError(f"from_sklearn takes an instance of an estimator, such as LedoitWolf(), not {estimator!r}")
    return _Wrapped(estimator, name or snake_case(type(estimator).__name__))


class _Wrapped(Estimator):
    def __init__(self, prototype: Any, name: str) -> None:
        self._prototype = prototype
        self.name = name

    def fit(self, problem: Problem) -> Fit:
        estimator, assets = self._clone(), problem.history.universe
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

    def _clone(self) -> Any:
        from sklearn.base import clone

        return clone(self._prototype)

    def _help(self) -> str:
        return first_paragraph(type(self._prototype).__doc__)

    def _options(self) -> list[Option]:
        described = (_describe(self._prototype, *each) for each in self._prototype.get_params(deep=False).items())
        return [each for each in described if each]

    def _configured(self, options: Mapping[str, Value]) -> Estimator:
        return _Wrapped(self._clone().set_params(**options), self.name)


def _describe(estimator: Any, name: str, value: object) -> Option | None:
    """Return the option for a parameter, unless a study could not write its value."""
    if isinstance(value, np.generic):
        value = value.item()
    if not isinstance(value, bool | int | float | str | None) or isinstance(value, float) and not math.isfinite(value):
        return None

    # scikit-learn's own constraints are private, so they only refine what the value shows.
    constraints = getattr(estimator, "_parameter_constraints", {}).get(name, [])
    constraints = constraints if isinstance(constraints, list) else []
    if isinstance(value, str):
        choices = {choice for each in constraints for choice in getattr(each, "options", ()) if isinstance(choice, str)}
        return Option(name, "string", value, choices=tuple(sorted(choices)))
    intervals = [each for each in constraints if hasattr(each, "left")]
    if len(intervals) == 1 and intervals[0].type in (Integral, Real) and not isinstance(value, bool):
        interval = intervals[0]
        return Option(name, "int" if interval.type is Integral else "float", value, interval.left, interval.right)

    if value is None:
        return Option(name, "int", None) if name in ("random_state", "n_components") else None
    declared = inspect.signature(type(estimator)).parameters[name].default
    return Option(name, SCALAR_TYPES[float if type(value) is int and type(declared) is float else type(value)], value)
