"""Checking the shapes of an author's model, and encoding it. The host checks the numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arrays import Floats
from .._errors import ContractError
from .._model import CovarianceModel, Model
from . import plugin_pb2 as pb
from .payload import Outgoing
from .problems import expect_texts


@dataclass(frozen=True)
class CheckedModel:
    assets: pb.Indexes | None
    factors: list[str]
    matrices: dict[str, Floats]  # by field of the message

    def copy(self) -> "CheckedModel":
        return CheckedModel(self.assets, self.factors, {name: each.copy() for name, each in self.matrices.items()})

    def encode(self, payload: Outgoing) -> pb.Model:
        matrices = {name: payload.matrix(values) for name, values in self.matrices.items()}
        return pb.Model(assets=self.assets, factors=self.factors, **matrices)


def check_model(model: Model, columns: int) -> CheckedModel:
    """Check a model against a history with the given number of assets."""
    assets = _check_assets(model.assets, columns)
    m = columns if assets is None else len(assets.items)
    if isinstance(model, CovarianceModel):
        return CheckedModel(assets, [], {"covariance": _symmetric("covariance", model.covariance, m, "assets")})

    matrices = {"specific": _array("specific", model.specific, (m,), "(assets,)")[None, :]}
    exposures = np.empty((m, 0)) if model.exposures is None else model.exposures
    exposures = _array("exposures", exposures, (m, None), "(assets, factors)")
    k = exposures.shape[1]
    covariance = np.eye(k) if model.factor_covariance is None else model.factor_covariance
    covariance = _symmetric("factor_covariance", covariance, k, "factors")
    if k > 0:
        matrices |= {"exposures": exposures, "factor_covariance": covariance}
    expect_texts("the model's factors", model.factors)
    if len(model.factors) > k:
        raise ContractError(f"the model names {len(model.factors)} factors, but its exposures have {k} columns")
    return CheckedModel(assets, [*model.factors, *(f"stat_{i + 1}" for i in range(k - len(model.factors)))], matrices)


def _check_assets(assets: Any, columns: int) -> pb.Indexes | None:
    if assets is None:
        return None
    indexes = np.asarray(assets)
    if indexes.size == 0:
        raise ContractError("the model covers no assets")
    if indexes.ndim != 1 or indexes.dtype.kind not in "iu":
        raise ContractError(
            f"the model's assets must be a list of column numbers, but are {indexes.dtype} of shape {indexes.shape}; "
            "np.flatnonzero turns a mask into one"
        )
    if indexes[0] < 0 or indexes[-1] >= columns or (indexes[1:] <= indexes[:-1]).any():
        raise ContractError(f"the model's assets must be ascending column numbers below {columns}, but are {indexes}")
    return None if len(indexes) == columns else pb.Indexes(items=indexes.tolist())


def _array(name: str, values: Any, shape: tuple[int | None, ...], meaning: str) -> Floats:
    """Return values as float64, without a copy if they are. None in the shape is any length."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ContractError(f"the model's {name} is not an array: {error}") from None
    if array.dtype.kind not in "fiub":
        raise ContractError(f"the model's {name} must hold real numbers, but holds {array.dtype}")
    if array.ndim != len(shape) or any(want not in (None, have) for want, have in zip(shape, array.shape, strict=True)):
        wanted = str(shape).replace("None", "k")
        raise ContractError(f"the model's {name} must have shape {meaning} = {wanted}, but has {array.shape}")
    return array.astype(np.float64, copy=False)


def _symmetric(name: str, values: Any, size: int, axis: str) -> Floats:
    """The host reads one triangle, so it would take any other matrix for a symmetric one."""
    matrix = _array(name, values, (size, size), f"({axis}, {axis})")
    probe = np.cos(np.arange(size))  # two products cost far less than a transpose
    with np.errstate(all="ignore"):
        right, left = matrix @ probe, probe @ matrix
        if not np.isfinite(right).all():
            raise ContractError(f"the model's {name} is not finite")
        if np.linalg.norm(right - left) > 1e-5 * np.linalg.norm(right):
            raise ContractError(f"the model's {name} is not symmetric")
    return matrix.T if matrix.flags.f_contiguous else matrix
