"""The numbers of a message's matrices."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from .._arrays import Floats
from . import plugin_pb2 as pb

_NUMBER = np.dtype("<f8")
_CHUNK = 1 << 20  # bytes

_Response = TypeVar("_Response", pb.EstimateResponse, pb.PredictResponse)


class Incoming:
    """Gathers one payload, and then serves its matrices as views."""

    def __init__(self) -> None:
        self._numbers: Floats = np.empty(0, _NUMBER)
        self._filled = 0  # bytes

    def add(self, payload: pb.Payload) -> None:
        if self._filled == 0:
            self._numbers = np.empty(payload.size // _NUMBER.itemsize, _NUMBER)
        rest = self._numbers.data.cast("B")[self._filled :]
        if payload.file:
            with open(payload.file, "rb") as file:  # buffered, so that a pipe is read to the end
                self._filled += file.readinto(rest)
        else:
            chunk = payload.chunk
            rest[: len(chunk)] = chunk
            self._filled += len(chunk)

    def matrix(self, matrix: pb.Matrix) -> Floats:
        if self._filled != self._numbers.nbytes:
            raise EOFError(f"the host sent {self._filled} bytes of a payload of {self._numbers.nbytes}")
        padded = self._numbers[matrix.offset : matrix.offset + matrix.rows * matrix.stride]
        return padded.reshape(matrix.rows, matrix.stride)[:, : matrix.cols]


class Outgoing:
    """Gathers matrices without copying them, and cuts them into chunks."""

    def __init__(self) -> None:
        self._pieces: list[memoryview] = []
        self._size = 0  # bytes

    def matrix(self, values: Floats) -> pb.Matrix:
        rows, cols = values.shape
        message = pb.Matrix(rows=rows, cols=cols, stride=cols, offset=self._size // _NUMBER.itemsize)
        self._pieces.append(np.ascontiguousarray(values, _NUMBER).reshape(-1).data.cast("B"))
        self._size += values.size * _NUMBER.itemsize
        return message

    def responses(self, last: _Response) -> Iterator[_Response]:
        """Yield at least one message. The last is the given one, which has the body."""
        parts: list[memoryview] = []
        room = _CHUNK
        for piece in self._pieces:
            while len(piece) > room:
                yield self._filled(type(last)(), [*parts, piece[:room]])
                parts, piece, room = [], piece[room:], _CHUNK
            parts.append(piece)
            room -= len(piece)
        yield self._filled(last, parts)

    def _filled(self, response: _Response, parts: list[memoryview]) -> _Response:
        response.payload.size = self._size
        response.payload.chunk = b"".join(parts)  # set in place, since a constructor would copy it once more
        return response
