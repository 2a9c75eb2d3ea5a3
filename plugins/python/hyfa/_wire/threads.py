"""The host's share of the CPUs, applied to BLAS and OpenMP."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any

# Under --debug, sessions share the process, and so its terminal and its limit on threads.
one_at_a_time = threading.Lock()


def limit_threads(threads: int) -> None:
    """Do nothing unless threadpoolctl is installed."""
    _limiter()(limits=threads)


@cache
def _limiter() -> Callable[..., Any]:
    try:
        from threadpoolctl import ThreadpoolController
    except ImportError:
        return lambda limits: None
    limit: Callable[..., Any] = ThreadpoolController().limit  # finding the libraries is the slow part
    return limit
