"""What an estimator knows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Dates, Floats, Indexes, read_only
from ._exposures import Candidate, Exposures
from ._memory import Memory
from ._moments import RunningMoments
from ._table import Table


class Span(NamedTuple):
    """One return, which covers `periods` periods and ends with row `period`."""

    period: int
    asset: int
    value: float
    periods: int


@dataclass(frozen=True)
class Update:
    """What has become known since the last one. The History takes over its arrays."""

    assets: Sequence[str]
    dates: Dates
    returns: Floats
    fields: Mapping[str, Floats] = field(default_factory=dict)
    series: Mapping[str, Floats] = field(default_factory=dict)
    cells: Sequence[Span] = ()
    exposures: Sequence[Exposures] = ()
    universe: Indexes | None = None
    moments: Sequence[RunningMoments] = ()


class History:
    """Everything known at the close of one date, and nothing later.

    Its arrays are read-only, and are valid until the fit returns.
    """

    def __init__(self) -> None:
        self._assets: tuple[str, ...] = ()
        self._dates: Dates = np.empty(0, "datetime64[us]")
        self._returns = Table()
        self._spans: dict[tuple[int, int], Span] = {}
        self._fields: dict[str, Table] = {}
        self._series: dict[str, Floats] = {}
        self._exposures: list[Exposures] = []
        self._universe: Indexes | None = None
        self._moments: dict[Memory, RunningMoments] = {}

    @classmethod
    def of(cls, returns: ArrayLike, exposures: Mapping[str, ArrayLike] | None = None) -> "History":
        """Return a history for a test, with made-up names and dates. Each exposure has a value for every asset."""
        rows = np.array(returns, dtype=np.float64)
        if rows.ndim != 2:
            raise ValueError(f"returns must have shape (periods, assets), not {rows.shape}")
        known = []
        if exposures:
            values = np.array(list(exposures.values()), dtype=np.float64)
            if values.shape[1:] != rows.shape[1:]:
                raise ValueError(f"each exposure must have shape {rows.shape[1:]}, not {values.shape[1:]}")
            known.append(Exposures(tuple(Candidate(name, (name,)) for name in exposures), read_only(values.T)))
        assets = [f"asset_{i + 1}" for i in range(rows.shape[1])]
        history = cls()
        history._apply(Update(assets, np.arange(len(rows)).astype("datetime64[D]"), rows, exposures=known))
        return history

    @property
    def assets(self) -> tuple[str, ...]:
        """The names of the columns."""
        return self._assets

    @property
    def dates(self) -> Dates:
        """The dates of the rows, ascending."""
        return read_only(self._dates)

    @property
    def returns(self) -> Floats:
        """A row for each period and a column for each asset. NaN is missing, and needs the capability `gaps`."""
        return read_only(self._returns.cells)

    @property
    def spans(self) -> list[Span]:
        """The returns that cover several periods, by period and then by asset. They are missing from `returns`."""
        return sorted(self._spans.values())

    @property
    def universe(self) -> Indexes:
        """The columns that a model may be fitted on, ascending, with those of assets that have left the market."""
        return read_only(np.arange(len(self._assets), dtype=np.int64) if self._universe is None else self._universe)

    @property
    def exposures(self) -> Exposures | None:
        """The latest exposures to every candidate, if there are any."""
        return self._exposures[-1] if self._exposures else None

    @property
    def past_exposures(self) -> tuple[Exposures, ...]:
        """Those of every date, oldest first, with that capability. Older ones lack the assets that joined later."""
        return tuple(self._exposures)

    @property
    def fields(self) -> dict[str, Floats]:
        """The tables that the estimator declared, shaped as the returns."""
        return {name: read_only(table.cells) for name, table in self._fields.items()}

    @property
    def series(self) -> dict[str, Floats]:
        """The series that the estimator declared, with a value for each period."""
        return {name: read_only(values) for name, values in self._series.items()}

    def weighted(self, memory: Memory) -> tuple[Floats, Floats]:
        """Return the latest rows, as far back as the memory reaches, and their weights, which sum to 1."""
        weights = memory.weights(len(self._dates))
        return self.returns[len(self._dates) - len(weights) :], weights / weights.sum()

    def moments(self, memory: Memory) -> Floats:
        """Return S = Σ wₜ·yₜ·yₜᵀ. Later calls add just the new rows. A missing return makes its row and column NaN."""
        return read_only(self._moments.setdefault(memory, RunningMoments(memory)).of(self._returns.cells))

    def _apply(self, update: Update) -> None:
        self._assets += tuple(update.assets)
        self._dates = np.concatenate([self._dates, update.dates])
        shape = len(update.dates), len(self._assets)
        self._returns.grow(update.returns.reshape(shape))
        for name in self._fields.keys() | update.fields.keys():
            self._fields.setdefault(name, Table()).grow(update.fields.get(name, np.empty(0)).reshape(shape))
        for name, values in update.series.items():
            self._series[name] = np.append(self._series.get(name, ()), values)
        for cell in update.cells:
            self._amend(cell)
        self._exposures += update.exposures
        if update.universe is not None:
            self._universe = update.universe

        intact = 0 if update.assets else min((cell.period for cell in update.cells), default=len(self._dates))
        self._moments = {memory: moments for memory, moments in self._moments.items() if moments.periods <= intact}
        self._moments |= {moments.memory: moments for moments in update.moments}

    def _amend(self, cell: Span) -> None:
        place = cell.period, cell.asset
        if cell.periods > 1 and not math.isnan(cell.value):
            self._spans[place], self._returns.cells[place] = cell, math.nan
        else:
            self._spans.pop(place, None)
            self._returns.cells[place] = cell.value

    def _forget_past_exposures(self) -> None:
        del self._exposures[:-1]
