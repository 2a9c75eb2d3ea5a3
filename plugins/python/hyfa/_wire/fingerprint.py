"""The hash of all that shapes a plugin's results, wherever it lies."""

import hashlib
import logging
import os
import types
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .._component import Component
from .sources import Sources, file_of, is_own, portable


class Fingerprints:
    """One for each component: of the plugin's code, and of what the component was made with."""

    def __init__(self, components: Sequence[Component], loaded: Iterable[str]) -> None:
        self._modules = {"numpy", *(name for name in loaded if (path := file_of(name)) and is_own(path))}
        states = [self._mark(component, ()) for component in components]
        self.sources = Sources(sorted(self._modules))
        self.digests = [_digest(state, *sorted(self.sources.marks)) for state in states]

    def _mark(self, value: Any, way: tuple[int, ...]) -> str:
        """Return text that tells a value from others. A pickle would not do: it varies with the process."""
        if isinstance(value, str | os.PathLike):
            return repr(portable(os.fsdecode(value)))
        if isinstance(value, bytes | bytearray):
            return hashlib.sha256(value).hexdigest()
        if isinstance(value, int | float | complex | None):
            return repr(value)
        if id(value) in way or isinstance(value, logging.Logger):
            return ""
        marks = [self._mark(part, (*way, id(value))) for part in self._parts(value)]
        return _digest(type(value).__qualname__, *(sorted(marks) if isinstance(value, set | frozenset) else marks))

    def _parts(self, value: Any) -> Iterable[Any]:
        if isinstance(value, np.ndarray):
            return str(value.dtype), value.shape, value.tolist() if value.dtype.hasobject else value.tobytes()
        if type(value) in (list, tuple, set, frozenset):
            return list(value)
        if isinstance(value, Mapping):
            return list(value.items())
        if isinstance(value, types.ModuleType):
            self._modules.add(value.__name__)
            return [value.__name__]
        if isinstance(value, type | types.FunctionType):
            self._modules.add(value.__module__ or "builtins")
            captured = [cell.cell_contents for cell in getattr(value, "__closure__", None) or ()]
            return value.__module__, value.__qualname__, getattr(value, "__defaults__", None), captured
        try:
            reduced = value.__reduce_ex__(4)
        except Exception:  # a lock, a file or the like, or an object that only refuses to be pickled
            return type(value), getattr(value, "__dict__", None)
        if isinstance(reduced, str):
            return [reduced]
        return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]


def _digest(*marks: str) -> str:
    return hashlib.sha256(repr(marks).encode(errors="backslashreplace")).hexdigest()
