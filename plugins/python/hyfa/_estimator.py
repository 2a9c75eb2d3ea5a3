"""The contract of an estimator."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ._arrays import Floats
from ._component import Capabilities, Component
from ._errors import Cancelled
from ._exposures import Exposures, Set
from ._history import History
from ._memory import Memory
from ._model import Model


@dataclass(frozen=True)
class Problem:
    """One fit to be done."""

    history: History
    memory: Memory = field(default_factory=Memory)
    set: Set | None = None
    """Which of the history's exposures to use. hyfa always says; in a test, None is all."""
    start: bytes | None = None
    """The state of this set's last fit or, for a new set, that of the last model chosen."""
    seed: int = 0
    recurring: bool = False
    """More fits on this history will follow."""
    threads: int = 1
    """How many this fit may use."""
    cancelled: Callable[[], bool] = lambda: False
    """Reports whether the host has stopped waiting."""

    def weighted(self) -> tuple[Floats, Floats]:
        """Return the rows that the model's memory reaches, and their weights, which sum to 1."""
        return self.history.weighted(self.memory)

    def moments(self) -> Floats:
        """Return S = Σ wₜ·yₜ·yₜᵀ under the model's memory. It is read-only."""
        return self.history.moments(self.memory)

    def exposures(self) -> Exposures:
        """Return the latest exposures to the set's candidates. There may be none."""
        known = self.history.exposures or Exposures((), np.empty((len(self.history.assets), 0)))
        return known.pick(range(len(known.candidates)) if self.set is None else self.set.candidates)

    def raise_if_cancelled(self) -> None:
        """End a long fit that is no longer wanted."""
        if self.cancelled():
            raise Cancelled


@dataclass(frozen=True)
class Fit:
    """A model, with what else an estimator may say."""

    model: Model
    state: bytes | None = None
    """Comes back as Problem.start. It may be saved, so it should begin with a version."""
    loglik: float | None = None
    """In sample, per period. Read only with the capability `loglik`."""
    iterations: int = 0
    converged: bool = True
    warnings: Sequence[str] = ()
    """For the user. Repeats are shown once."""


class Estimator(Component, ABC):
    """Fits a risk model."""

    capabilities: Capabilities = Capabilities()

    @abstractmethod
    def fit(self, problem: Problem) -> Model | Fit:
        """Return a model that depends on nothing but the options and the problem."""
