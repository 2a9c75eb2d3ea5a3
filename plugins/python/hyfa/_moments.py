"""The second moments S = Σ wₜ·yₜ·yₜᵀ / Σ wₜ, kept up to date as rows arrive."""

from dataclasses import dataclass, field

import numpy as np

from ._arrays import Floats
from ._memory import Memory


@dataclass(eq=False)
class RunningMoments:
    """Each S is a new array, so one that an estimator has kept or returned stays as it was."""

    memory: Memory
    periods: int = 0  # taken in so far
    weight: float = 0.0  # of the rows in S, with the newest at 1
    removed: int = 0  # rows subtracted since S was last formed afresh
    s: Floats = field(default_factory=lambda: np.empty((0, 0)))

    def of(self, returns: Floats) -> Floats:
        """Return S of the returns, whose first `periods` rows must be as they were."""
        if len(returns) > self.periods:
            self._catch_up(returns)
        return self.s

    def _catch_up(self, returns: Floats) -> None:
        memory, periods = self.memory, len(returns)
        reach, added = memory.reach(periods), periods - self.periods
        first = self.periods - memory.reach(self.periods)
        leaving = returns[first : periods - reach if memory.window else first]

        # Subtracting rows leaves their rounding errors behind, and cannot remove a NaN.
        afresh = added >= reach or self.removed + len(leaving) >= reach or np.isnan(self.s.trace())
        weights = memory.weights(periods if afresh else added)
        rows = returns[periods - len(weights) :]
        if afresh:
            self.weight, self.removed = float(weights.sum()), 0
            scaled = rows * np.sqrt(weights / self.weight)[:, None]
            self.s = scaled.T @ scaled
        else:
            rows, weights = np.vstack([rows, leaving]), np.append(weights, np.full(len(leaving), -1.0))
            kept = self.weight * memory.decay**added
            self.weight, self.removed = kept + float(weights.sum()), self.removed + len(leaving)
            scaled = rows * np.sqrt(np.abs(weights) / self.weight)[:, None]
            self.s = _blend(self.s, kept / self.weight, scaled, scaled * np.sign(weights)[:, None])
        self.periods = periods


def _blend(s: Floats, share: float, left: Floats, right: Floats) -> Floats:
    """Return share·S + leftᵀ·right, a few rows at a time, so that no temporary leaves the cache."""
    blended, step = np.empty(s.shape), max(8, (1 << 16) // max(len(s), 1))
    for first in range(0, len(s), step):
        rows = slice(first, first + step)
        np.dot(left.T[rows], right, out=blended[rows])
        blended[rows] += s[rows] * share
    return blended
