"""One model's session with a selector."""

import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from numbers import Integral

import grpc
import numpy as np

from .._arrays import Floats
from .._errors import Cancelled
from .._exposures import Set
from .._selector import Selection, Selector, Step
from . import plugin_pb2 as pb
from .library import Library
from .messages import decode_candidates, encode_set, optional
from .problems import encode_problems, expect


def select(library: Library, requests: Iterator[pb.SelectRequest], _: object) -> Iterator[pb.SelectResponse]:
    """A selector asks its questions from deep in its own code, where nothing can yield, so it gets a thread."""
    responses: queue.SimpleQueue[pb.SelectResponse | None] = queue.SimpleQueue()

    def converse() -> None:
        try:
            _Session(requests, responses.put).run(library)
        except Cancelled:
            pass
        except BaseException as error:
            responses.put(pb.SelectResponse(problems=encode_problems(error)))
        responses.put(None)

    threading.Thread(target=converse, name="hyfa selector", daemon=True).start()
    return iter(responses.get, None)


class _Session:
    def __init__(self, requests: Iterator[pb.SelectRequest], send: Callable[[pb.SelectResponse], None]) -> None:
        self._requests = requests
        self._send = send
        self._in_turn = threading.Lock()

    def run(self, library: Library) -> None:
        """Answer steps until the host ends the session, which raises Cancelled."""
        selector = library.configure(self._receive().open, Selector)  # type: ignore[type-abstract]
        response = pb.SelectResponse()
        while True:
            step = self._decode_step(self._exchange(response).step)
            try:
                response = pb.SelectResponse(selection=_encode_selection(selector.select(step)))
                library.check_imports()
            except Exception as error:
                response = pb.SelectResponse(problems=encode_problems(error))

    def _receive(self) -> pb.SelectRequest:
        try:
            return next(self._requests)
        except (StopIteration, grpc.RpcError):
            raise Cancelled from None

    def _exchange(self, response: pb.SelectResponse) -> pb.SelectRequest:
        with self._in_turn:
            self._send(response)
            return self._receive()

    def _in_sample(self, sets: Sequence[Set]) -> Floats:
        question = pb.Sets(items=_encode_sets("in_sample's sets", sets))
        return np.array(self._exchange(pb.SelectResponse(in_sample=question)).logliks.items, np.float64)

    def _decode_step(self, step: pb.Step) -> Step:
        scores = np.array([list(period.items) for period in step.scores]) if step.scores else np.empty((0, 0))
        budget, state = optional(step, "budget"), optional(step, "state")
        return Step(decode_candidates(step.candidates), self._in_sample, budget, scores, state, step.seed)


def _encode_selection(selection: Selection) -> pb.Selection:
    expect("what select returns", selection, Selection, "a hyfa.Selection")
    expect("Selection.choice", selection.choice, Integral, "the index of a proposal")
    expect("Selection.state", selection.state, bytes | None, "bytes")
    proposals = _encode_sets("Selection.proposals", selection.proposals)
    return pb.Selection(proposals=proposals, choice=int(selection.choice), state=selection.state)


def _encode_sets(what: str, sets: Sequence[Set]) -> list[pb.Set]:
    expect(what, sets, Sequence, "a list of hyfa.Set")
    for each in sets:
        expect(f"each of {what}", each, Set, "a hyfa.Set")
    return [encode_set(each) for each in sets]
