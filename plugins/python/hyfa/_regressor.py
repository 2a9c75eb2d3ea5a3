"""Regressors in the style of scikit-learn as hyfa's predictors."""

import dataclasses
import math
import typing
import warnings
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from ._arrays import Floats
from ._component import first_paragraph
from ._options import Option, Value
from ._parameters import clone, describe_parameter, parts_of
from ._predictor import MOST_LAGS, Predictor, Query, Trained, Training
from ._target import Target, retarget


@dataclasses.dataclass(frozen=True)
class WrappedRegressor(Predictor):
    prototype: Any
    name: str = ""
    target: Target = "raw"
    lags: int = 0

    def train(self, training: Training) -> Trained:
        regressor = clone(self.prototype)
        _make_repeatable(regressor, training.seed % 2**31)
        _share_threads(regressor, training.threads)
        training, mean, scale = retarget(training, self.target)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            regressor.fit(*training.stack(self.lags), **_dates_as_groups(regressor, training))

        def forecast(query: Query) -> Floats:
            return mean + scale * np.asarray(regressor.predict(query.rows(self.lags)), np.float64)

        said = dict.fromkeys(first_paragraph(str(each.message)) for each in caught)
        return Trained(forecast, chosen=_chosen(regressor), warnings=list(said))

    def _help(self) -> str:
        return first_paragraph(type(self.prototype).__doc__)

    def _options(self) -> list[Option]:
        own = [
            Option("target", "string", self.target, choices=typing.get_args(Target), help="what is learnt of returns"),
            Option("lags", "int", self.lags, 0, MOST_LAGS, help="the earlier cross-sections that add their features"),
        ]
        for prefix, part in parts_of(self.prototype).items():
            for name, value in part.get_params(deep=False).items():
                if prefix + name not in ("target", "lags") and (option := describe_parameter(part, name, value)):
                    own.append(dataclasses.replace(option, name=prefix + name))
        return own

    def _configured(self, options: Mapping[str, Value]) -> Predictor:
        theirs: dict[str, Any] = dict(options)
        target, lags = theirs.pop("target", self.target), theirs.pop("lags", self.lags)
        return WrappedRegressor(clone(self.prototype).set_params(**theirs), self.name, target, lags)


def _library_of(part: Any) -> set[str]:
    return {base.__module__.partition(".")[0] for base in type(part).__mro__}


def _make_repeatable(regressor: Any, seed: int) -> None:
    np.random.seed(seed)  # for what has no parameters to set, such as a KFold that shuffles
    for part in parts_of(regressor).values():
        given = part.get_params(deep=False)
        if given.get("random_state", 0) is None:
            part.set_params(random_state=seed)
        if "lightgbm" in _library_of(part):
            # It would otherwise time two ways to sum, keep the quicker, and say so at every fit.
            wanted = {"deterministic": True, "force_col_wise": not given.get("force_row_wise"), "verbose": -1}
            part.set_params(**{name: value for name, value in wanted.items() if name not in given})


def _share_threads(regressor: Any, threads: int) -> None:
    """Cap each n_jobs, so that a part and the parts within it use no more than the threads together."""
    jobs: dict[str, int] = {}
    for prefix, part in parts_of(regressor).items():
        given = part.get_params(deep=False)
        if "n_jobs" not in given:
            continue
        share = max(threads // math.prod(n for outer, n in jobs.items() if prefix.startswith(outer)), 1)
        unset = share if _library_of(part) & {"lightgbm", "xgboost"} else 1  # to these, None means all the CPUs
        wanted = given["n_jobs"] or unset
        jobs[prefix] = share if wanted < 0 else min(wanted, share)
        part.set_params(n_jobs=jobs[prefix])


def _dates_as_groups(regressor: Any, training: Training) -> dict[str, Any]:
    """Return what a search needs of `fit` if its `cv` is one such as GroupKFold."""
    if not hasattr(regressor, "refit") or "Group" not in type(getattr(regressor, "cv", None)).__name__:
        return {}
    rows = [np.count_nonzero(~np.isnan(section.returns)) for section in training.window]
    return {"groups": np.repeat(np.arange(len(rows)), rows)}


def _chosen(regressor: Any) -> dict[str, float]:
    """Return the numbers that a search, or an estimator such as LassoCV, has settled on."""
    chosen = {}
    for prefix, part in parts_of(regressor).items():
        found = dict(getattr(part, "best_params_", {}))
        if type(part).__name__.endswith("CV"):
            found |= {name: getattr(part, f"{name}_") for name in ("alpha", "l1_ratio") if hasattr(part, f"{name}_")}
        for name, value in found.items():
            if isinstance(value, Real) and math.isfinite(value):
                chosen[prefix + name] = float(value)
    return chosen
