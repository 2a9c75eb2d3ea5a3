"""How an author's mistakes are put to the user."""

import os
import reprlib
import traceback
from collections.abc import Sequence
from typing import Any

from .._errors import ContractError, OptionError
from . import plugin_pb2 as pb

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def expect(what: str, value: object, kind: Any, wanted: str) -> None:
    """Refuse a value that is not an instance of kind."""
    if not isinstance(value, kind):
        plain = isinstance(value, str | int | float | None)
        found = reprlib.repr(value) if plain else f"of type {type(value).__name__}"
        raise ContractError(f"{what} must be {wanted}, but is {found}")


def expect_texts(what: str, values: Sequence[str]) -> None:
    expect(what, values, list | tuple, "a list of str")
    for value in values:
        expect(f"each of {what}", value, str, "a str")


def valid_text(text: str) -> str:
    """Keep a stray surrogate from making a whole answer unsendable."""
    return text.encode(errors="backslashreplace").decode()


def encode_problems(error: BaseException) -> list[pb.Problem]:
    if isinstance(error, OptionError):
        return [pb.Problem(message=valid_text(str(error.reason)), path=[str(error.option)])]
    return [pb.Problem(message=valid_text(str(error) if isinstance(error, ContractError) else _explain(error)))]


def _explain(error: BaseException) -> str:
    """Return the exception's last line, and then its traceback without this package's frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_PACKAGE)]
    headline = next(report.format_exception_only()).strip().partition("\n")[0]
    return f"{headline}\n{''.join(report.format()).rstrip()}" if report.stack else "".join(report.format()).rstrip()
