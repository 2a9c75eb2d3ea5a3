"""The gRPC server.

go-plugin's client also opens its broker and stdio streams, and carries on when they are not served.
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import grpc

from . import plugin_pb2 as pb
from .estimate import estimate
from .library import Library
from .predict import predict
from .select import select

_MOST_CALLS = 1024  # each open stream holds a thread, which is made only when needed


def start(library: Library, socket: str, on_arrival: Callable[[], None], on_leaving: Callable[[], None]) -> Any:
    """Return a server that is listening on a Unix socket, and calls back as a host comes and goes."""

    def attend(_: pb.AttendRequest, context: Any) -> Iterator[pb.AttendResponse]:
        broken = threading.Event()
        on_arrival()
        try:
            if context.add_callback(broken.set):
                yield pb.AttendResponse()
                broken.wait()
        finally:
            on_leaving()

    def shut_down(_: bytes, context: Any) -> bytes:
        context.add_callback(on_leaving)  # once the answer has gone
        return b""

    def method(kind: Any, behaviour: Any, request: Any) -> Any:
        return kind(behaviour, request.FromString, lambda response: response.SerializeToString())

    unary, session = grpc.unary_unary_rpc_method_handler, grpc.stream_stream_rpc_method_handler
    services = {
        pb.DESCRIPTOR.services_by_name["PluginService"].full_name: {
            "Attend": method(grpc.unary_stream_rpc_method_handler, attend, pb.AttendRequest),
            "Describe": method(unary, lambda request, _: library.describe(request), pb.DescribeRequest),
            "Plan": method(unary, lambda request, _: library.plan(request), pb.PlanRequest),
            "Estimate": method(session, partial(estimate, library), pb.EstimateRequest),
            "Select": method(session, partial(select, library), pb.SelectRequest),
            "Predict": method(session, partial(predict, library), pb.PredictRequest),
        },
        "plugin.GRPCController": {"Shutdown": unary(shut_down)},
    }
    server = grpc.server(
        ThreadPoolExecutor(_MOST_CALLS, "hyfa"),
        [grpc.method_handlers_generic_handler(name, methods) for name, methods in services.items()],
        options=[("grpc.max_receive_message_length", -1)],
    )
    server.add_insecure_port(f"unix:{socket}")
    os.chmod(socket, 0o600)
    server.start()
    return server
