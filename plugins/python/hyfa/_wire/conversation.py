"""The stream that estimators and predictors share: an opening, and then one answer to each request."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from . import plugin_pb2 as pb
from .library import Library
from .payload import Incoming, Outgoing, _Response
from .problems import encode_problems
from .threads import one_at_a_time

_Body = TypeVar("_Body", pb.Answers, pb.Prediction)


def converse(
    library: Library,
    requests: Iterator[Any],
    field: str,
    start: Callable[[pb.Choice], Callable[[Any, Incoming, Outgoing], _Body]],
    body: type[_Body],
    respond: Callable[[_Body], _Response],
) -> Iterator[_Response]:
    """Answer each request that has the field, by the function that start makes of the opening choice."""
    opening = next(requests, None)
    try:
        answer = start(pb.Choice() if opening is None else opening.open)
    except BaseException as error:
        yield respond(body(problems=encode_problems(error)))
        return
    yield respond(body())

    incoming = Incoming()
    for request in requests:
        incoming.add(request.payload)
        if not request.HasField(field):
            continue
        outgoing = Outgoing()
        try:
            with one_at_a_time:
                result = answer(getattr(request, field), incoming, outgoing)
            library.check_imports()
        except BaseException as error:  # sys.exit too, which would end only this thread
            result, outgoing = body(problems=encode_problems(error)), Outgoing()
        yield from outgoing.responses(respond(result))
        incoming = Incoming()
