"""The second moments S = Σ wₜ·yₜ·yₜᵀ / Σ wₜ, kept up to date as rows arrive."""

import numpy as np

from ._arrays import Floats
from ._memory import Memory


class RunningMoments:
    """Each S is a new array, so one that an estimator has kept or returned stays as it was."""

    def __init__(self, memory: Memory) -> None:
        self.periods = 0  # taken in so far
        self._memory = memory
        self._s: Floats = np.empty((0, 0))
        self._weight = 0.0  # of the rows in S, with the newest at 1
        self._removed = 0  # rows subtracted since S was last formed afresh

    def of(self, returns: Floats) -> Floats:
        """Return S of the returns, whose first `periods` rows must be as they were."""
        if len(returns) > self.periods:
            self._catch_up(returns)
        return self._s

    def _catch_up(self, returns: Floats) -> None:
        memory, periods = self._memory, len(returns)
        reach, added = memory.reach(periods), periods - self.periods
        first = self.periods - memory.reach(self.periods)
        leaving = returns[first : periods - reach if memory.window else first]

        # Subtracting rows leaves their rounding errors behind, and cannot remove a NaN.
        afresh = added >= reach or self._removed + len(leaving) >= reach or np.isnan(self._s.trace())
        weights = memory.weights(periods if afresh else added)
        rows = returns[periods - len(weights) :]
        if afresh:
            self._weight, self._removed = float(weights.sum()), 0
            scaled = rows * np.sqrt(weights / self._weight)[:, None]
            self._s = scaled.T @ scaled
        else:
            rows, weights = np.vstack([rows, leaving]), np.append(weights, np.full(len(leaving), -1.0))
            kept = self._weight * memory.decay**added
            self._weight, self._removed = kept + float(weights.sum()), self._removed + len(leaving)
            scaled = rows * np.sqrt(np.abs(weights) / self._weight)[:, None]
            change = scaled.T @ (scaled * np.sign(weights)[:, None])
            change += self._s * (kept / self._weight)
            self._s = change
        self.periods = periods
