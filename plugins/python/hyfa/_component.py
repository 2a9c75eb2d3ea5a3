"""What estimators, selectors and predictors have in common."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ._exposures import Candidate
from ._options import Option, Value, options_of


@dataclasses.dataclass(frozen=True, kw_only=True)
class Capabilities:
    """What an estimator can use and do. The default is sound for one that reads complete returns."""

    exposures: bool = False
    """It uses exposures, so a selector can drive it."""
    past_exposures: bool = False
    """It reads the exposures of past dates, and not just the latest."""
    gaps: bool = False
    """It takes missing returns as NaN. Otherwise the host draws a value for each."""
    loglik: bool = False
    """It sets Fit.loglik. Otherwise the host computes that from the model."""
    fields: Sequence[str] = ()
    """The tables that it reads, by period and asset, such as market values."""
    series: Sequence[str] = ()
    """The series that it reads, by period, such as an index."""


@dataclasses.dataclass(frozen=True)
class Shape:
    """The size of a job at its first fit."""

    assets: int
    periods: int
    """Only those that the model's memory or a predictor's window reaches."""
    candidates: tuple[Candidate, ...] = ()
    """For a predictor: its features."""
    selected: bool = False
    """A selector chooses among the candidates. Otherwise each fit gets them all."""
    budget: int | None = None
    """For a selector: what the estimator's `plan` returned."""


class Component:
    """An Estimator, a Selector or a Predictor. A dataclass's fields are its options, and its docstring is its help."""

    name: str = ""
    """As a study names it. The default is the name of the class, in snake case."""

    def plan(self, shape: Shape) -> int | None:
        """Refuse a job before it runs, best with an OptionError.

        An estimator may return the most factors that a selector can hand it.
        """
        return None

    def _name(self) -> str:
        return self.name or snake_case(type(self).__name__)

    def _help(self) -> str:
        summary = first_paragraph(type(self).__doc__)
        return "" if summary.startswith(f"{type(self).__name__}(") else summary  # a dataclass's stand-in

    def _options(self) -> list[Option]:
        return options_of(self)

    def _configured(self, options: Mapping[str, Value]) -> "Component":
        """Return a copy with the given options, which the host has checked."""
        if not dataclasses.is_dataclass(self):
            return self
        changes: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) and isinstance(getattr(self, name), tuple) else value
            for name, value in options.items()
        }
        return dataclasses.replace(self, **changes)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def first_paragraph(docstring: str | None) -> str:
    return " ".join(re.split(r"\n\s*\n", (docstring or "").strip())[0].split())
