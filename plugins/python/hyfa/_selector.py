"""The contract of a selector."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ._arrays import Floats
from ._component import Component
from ._exposures import Candidate, Set


@dataclass(frozen=True, eq=False)
class Step:
    """What a selector knows at one refit."""

    candidates: tuple[Candidate, ...]
    in_sample: Callable[[Sequence[Set]], Floats]
    """Fits sets on the data so far, and returns the in-sample log-likelihood of each."""
    budget: int | None = None
    """The most factors that a set may have."""
    scores: Floats = field(default_factory=lambda: np.empty((0, 0)))
    """scores[t, p] is the forecast log-likelihood of the last step's proposal p, in the t-th period since."""
    state: bytes | None = None
    """From the last step."""
    seed: int = 0

    def affords(self, candidates: Iterable[int]) -> bool:
        """Report whether the given candidates fit the budget together."""
        return self.budget is None or sum(len(self.candidates[c].columns) for c in candidates) <= self.budget


@dataclass(frozen=True)
class Selection:
    """A selector's answer to a step."""

    proposals: Sequence[Set]
    """Each is fitted now, and scored until the next step."""
    choice: int = 0
    """The index of the proposal whose forecast is the model's."""
    state: bytes | None = None


class Selector(Component, ABC):
    """Decides which candidates an estimator uses."""

    @abstractmethod
    def select(self, step: Step) -> Selection:
        """Return a selection that depends on nothing but the options and the step."""
