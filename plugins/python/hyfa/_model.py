"""Forecasts of the covariance of one period's returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ._arrays import Floats, Indexes


@dataclass(frozen=True, eq=False, kw_only=True)
class FactorModel:
    """B·X·Bᵀ + diag(specific), for m assets and k factors."""

    specific: Floats
    """m positive variances."""
    exposures: Floats | None = None
    """B, m×k. None is no factors."""
    factor_covariance: Floats | None = None
    """X, k×k, positive semidefinite. None is the identity."""
    factors: Sequence[str] = ()
    """The names of the first columns of B. The rest are stat_1, stat_2…"""
    assets: Sequence[int] | Indexes | None = None
    """The History's columns that the model covers, ascending; the host fills in the rest. None is all."""


@dataclass(frozen=True, eq=False)
class CovarianceModel:
    """A model with no factor form."""

    covariance: Floats
    """m×m, positive definite."""
    assets: Sequence[int] | Indexes | None = None
    """As in FactorModel."""


Model: TypeAlias = FactorModel | CovarianceModel
