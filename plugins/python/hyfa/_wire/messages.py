"""The small messages that estimators and selectors share."""

from collections.abc import Iterable
from typing import Any

from google.protobuf.message import Message

from .._exposures import Candidate, Set
from . import plugin_pb2 as pb


def optional(message: Message, field: str) -> Any:
    """Return a field's value, or None if it is absent."""
    return getattr(message, field) if message.HasField(field) else None


def decode_candidates(messages: Iterable[pb.Candidate]) -> tuple[Candidate, ...]:
    return tuple(Candidate(message.name, tuple(message.columns)) for message in messages)


def decode_set(message: pb.Set) -> Set:
    return Set(message.candidates, optional(message, "statistical"))


def encode_set(chosen: Set) -> pb.Set:
    return pb.Set(candidates=chosen.candidates, statistical=chosen.statistical)
