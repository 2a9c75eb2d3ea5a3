"""Exposures, the candidates that they are grouped in, and sets of those."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ._arrays import Floats


@dataclass(frozen=True)
class Candidate:
    """What a selector takes or leaves as a whole: one style, or all the labels of an industries block."""

    name: str
    columns: tuple[str, ...]


@dataclass(frozen=True, init=False)
class Set:
    """The factors of one fit. Equal sets hash alike."""

    candidates: tuple[int, ...]
    """Indexes into the candidates, ascending."""
    statistical: int | None
    """The number of statistical factors; None leaves it to the estimator's options."""

    def __init__(self, candidates: Iterable[int] = (), statistical: int | None = None) -> None:
        object.__setattr__(self, "candidates", tuple(sorted(map(operator.index, candidates))))
        object.__setattr__(self, "statistical", None if statistical is None else operator.index(statistical))


@dataclass(frozen=True, eq=False)
class Exposures:
    """The assets' exposures as known on one date. An industries block gains a column when a label first appears."""

    candidates: tuple[Candidate, ...]
    values: Floats
    """A row for each asset, and a column for each of `factors`."""
    date: np.datetime64 | None = None

    @property
    def factors(self) -> list[str]:
        """The names of the columns."""
        return [column for candidate in self.candidates for column in candidate.columns]

    def pick(self, candidates: Sequence[int]) -> "Exposures":
        """Return a copy of the given candidates' exposures."""
        starts = np.cumsum([0] + [len(candidate.columns) for candidate in self.candidates])
        columns = [column for c in candidates for column in range(starts[c], starts[c + 1])]
        return Exposures(tuple(self.candidates[c] for c in candidates), self.values[:, columns], self.date)
