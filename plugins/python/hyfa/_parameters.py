"""The parameters of objects in the style of scikit-learn."""

import inspect
import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from ._options import SCALAR_TYPES, Option


def clone(estimator: Any) -> Any:
    """Return an unfitted copy."""
    from sklearn import base

    return base.clone(estimator)


def parts_of(estimator: Any) -> dict[str, Any]:
    """Return an estimator and all those within it, outermost first, by the prefix of their parameters."""
    inner = estimator.get_params(deep=True).items()
    parts = {f"{name}__": each for name, each in inner if hasattr(each, "get_params") and not isinstance(each, type)}
    return dict(sorted({"": estimator, **parts}.items()))


def describe_parameter(estimator: Any, name: str, value: object) -> Option | None:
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
        return Option(name, "string", value, choices=tuple(sorted(choices and choices | {value})))
    intervals = [each for each in constraints if hasattr(each, "left")]
    if len(intervals) == 1 and intervals[0].type in (Integral, Real) and not isinstance(value, bool):
        interval = intervals[0]
        return Option(name, "int" if interval.type is Integral else "float", value, interval.left, interval.right)

    if value is None:
        return Option(name, "int", None) if name in ("random_state", "n_components") else None
    declared = getattr(inspect.signature(type(estimator)).parameters.get(name), "default", None)
    return Option(name, SCALAR_TYPES[float if type(value) is int and type(declared) is float else type(value)], value)
