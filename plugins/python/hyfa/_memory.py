"""How much each past period weighs."""

import math
from dataclasses import dataclass

import numpy as np

from ._arrays import Floats

_DEFAULT_HALF_LIFE = 200
_HALF_LIVES_KEPT = 53  # by then a weight is below the precision of a float64


@dataclass(frozen=True)
class Memory:
    """A period weighs 0.5^(age/half_life), or the last `window` weigh the same. With neither, the half-life is 200."""

    half_life: float | None = None
    window: int | None = None

    def __post_init__(self) -> None:
        if self.half_life is not None and self.window is not None:
            raise ValueError("set either half_life or window, not both")
        if any(periods is not None and not 0 < periods < math.inf for periods in (self.half_life, self.window)):
            raise ValueError(f"{self} must be a positive number of periods")

    @property
    def decay(self) -> float:
        """The ratio of a period's weight to that of the next."""
        return 1.0 if self.window else math.pow(2, -1 / (self.half_life or _DEFAULT_HALF_LIFE))

    def reach(self, periods: int) -> int:
        """Return how many of the latest periods have any weight, out of the given number."""
        return math.ceil(min(periods, self.window or _HALF_LIVES_KEPT * (self.half_life or _DEFAULT_HALF_LIFE)))

    def weights(self, periods: int) -> Floats:
        """Return the weights of the latest reach(periods) periods, oldest first. The newest is 1."""
        return self.decay ** np.arange(self.reach(periods) - 1, -1, -1, dtype=np.float64)
