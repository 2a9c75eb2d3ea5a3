"""The contract of a predictor."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, Indexes
from ._component import Component
from ._errors import Cancelled

MOST_LAGS = 36


@dataclass(frozen=True, eq=False)
class CrossSection:
    """The characteristics of the assets at one close, and what those assets earned next."""

    date: np.datetime64
    assets: Indexes
    """Ascending. An asset has the same number in every cross-section."""
    values: Floats
    """By asset and feature, all finite. A missing one is 0."""
    returns: Floats = field(default_factory=lambda: np.empty(0))
    """Simple, until the next cross-section. NaN where there is none, and empty until they are known."""


@dataclass(frozen=True, eq=False)
class Training:
    """What a predictor may learn from."""

    features: Sequence[str]
    window: Sequence[CrossSection]
    """Oldest first, with their returns."""
    earlier: Sequence[CrossSection] = ()
    """Those of the predictor's lags before the window that exist."""
    state: bytes | None = None
    """From the last training on these features."""
    seed: int = 0
    threads: int = 1
    """How many this training may use."""
    cancelled: Callable[[], bool] = lambda: False
    """Reports whether the host has stopped waiting."""

    def stack(self, lags: int = 0) -> tuple[Floats, Floats]:
        """Return new arrays x and y, with a row for each date and asset that has a return. See Query.rows."""
        sections, rows, returns = [*self.earlier, *self.window], [], []
        for place, section in enumerate(self.window, len(self.earlier)):
            known = np.flatnonzero(~np.isnan(section.returns))
            rows.append(_with_lags(section, sections[:place], lags)[known])
            returns.append(section.returns[known])
        return np.concatenate(rows), np.concatenate(returns)

    def raise_if_cancelled(self) -> None:
        """End a long training that is no longer wanted."""
        if self.cancelled():
            raise Cancelled


@dataclass(frozen=True, eq=False)
class Query:
    """Asks for the returns that will follow one close."""

    present: CrossSection
    earlier: Sequence[CrossSection] = ()
    """Those of the predictor's lags that exist, oldest first."""
    threads: int = 1

    def rows(self, lags: int = 0) -> Floats:
        """Return a new array with a row for each present asset: its features, then those of one lag back, and so on.

        They are 0 where an earlier cross-section lacks the asset.
        """
        return _with_lags(self.present, self.earlier, lags)


def _with_lags(section: CrossSection, earlier: Sequence[CrossSection], lags: int) -> Floats:
    assets, features = section.values.shape
    rows = np.zeros((assets, 1 + lags, features))
    rows[:, 0] = section.values
    for lag, past in enumerate(earlier[::-1][:lags], 1):
        _, now, then = np.intersect1d(section.assets, past.assets, assume_unique=True, return_indices=True)
        rows[now, lag] = past.values[then]
    return rows.reshape(assets, (1 + lags) * features)


Forecaster: TypeAlias = Callable[[Query], ArrayLike]
"""What a predictor has learnt. It returns the return to expect of each present asset, and changes nothing."""


@dataclass(frozen=True)
class Trained:
    """A forecaster, with what else a predictor may say."""

    forecaster: Forecaster
    state: bytes | None = None
    """Comes back as Training.state."""
    chosen: Mapping[str, float] = field(default_factory=dict)
    """The hyper-parameters that it settled on, for the report."""
    warnings: Sequence[str] = ()
    """For the user. Repeats are shown once."""


class Predictor(Component, ABC):
    """Learns to forecast returns from characteristics."""

    lags: int = 0
    """How many earlier cross-sections it reads beside each one, at most 36. It may be an option."""

    @abstractmethod
    def train(self, training: Training) -> Forecaster | Trained:
        """Return a forecaster that depends on nothing but the options and the training."""
