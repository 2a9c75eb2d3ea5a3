"""Options, as read from the fields of a dataclass."""

import dataclasses
import types
import typing
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypeVar

from ._errors import ContractError

Value: TypeAlias = bool | int | float | str | Sequence[str]

SCALAR_TYPES: dict[object, str] = {bool: "bool", int: "int", float: "float", str: "string"}

_Default = TypeVar("_Default")


@dataclasses.dataclass(frozen=True)
class Option:
    """One option, as the host is told of it."""

    name: str
    type: str  # one of SCALAR_TYPES, or "strings"
    default: Value | None
    min: float | None = None
    max: float | None = None
    choices: tuple[str, ...] = ()
    help: str = ""
    reads: str = ""


def option(
    default: _Default,
    *,
    min: float | None = None,
    max: float | None = None,
    help: str = "",
    reads: Literal["", "series", "field"] = "",
) -> _Default:
    """Declare a dataclass field with inclusive bounds and a line of help. A `Literal` type gives it choices.

    With `reads`, its text names series or fields of the study, which the history then has under those names.
    """
    metadata = {Option: {"min": min, "max": max, "help": help, "reads": reads}}
    if isinstance(default, list):
        return typing.cast(_Default, dataclasses.field(default_factory=default.copy, metadata=metadata))
    return dataclasses.field(default=default, metadata=metadata)


def options_of(component: object) -> list[Option]:
    """Return an option for each public field of the constructor, with its present value as the default."""
    owner = type(component)
    if any(isinstance(value, dataclasses.Field) for base in owner.__mro__ for value in vars(base).values()):
        raise ContractError(f"{owner.__name__} has options, so it needs the decorator @dataclass")
    if not dataclasses.is_dataclass(component):
        return []
    hints = typing.get_type_hints(owner)
    options = []
    for field in dataclasses.fields(component):
        if not field.init or field.name.startswith("_") or field.name in ("name", "capabilities"):
            continue
        kind, choices = _read_hint(hints[field.name])
        if kind is None:
            raise ContractError(
                f"{owner.__name__}.{field.name} cannot be an option, which is a bool, int, float, str, Literal of "
                "text or list of text, or one of those | None; to keep it as a plain field, start its name with _"
            )
        default = getattr(component, field.name)
        options.append(Option(field.name, kind, default, choices=choices, **field.metadata.get(Option, {})))
    return options


def _read_hint(hint: Any) -> tuple[str | None, tuple[str, ...]]:
    """Return the type of option that an annotation means, if any, and its choices."""
    origin = typing.get_origin(hint)
    arguments = tuple(each for each in typing.get_args(hint) if each not in (types.NoneType, None, ...))
    if origin in (typing.Union, types.UnionType) and len(arguments) == 1:
        return _read_hint(arguments[0])
    if origin is Literal and all(isinstance(each, str) for each in arguments):
        return "string", arguments
    if origin in (list, tuple, Sequence) and len(arguments) == 1:
        item, choices = _read_hint(arguments[0])
        return "strings" if item == "string" else None, choices
    return SCALAR_TYPES.get(hint), ()
