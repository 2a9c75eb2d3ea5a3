"""When a plugin's process starts serving, and when it ends."""

import contextlib
import faulthandler
import os
import signal
import sys
import tempfile
import threading
from typing import NoReturn

from .. import _handshake
from . import service
from .library import Library

_HOST_PATIENCE = 30  # seconds, for a host that died between starting the plugin and attending to it
_EXIT_PATIENCE = 1  # seconds, for exit handlers, and for a fit that does not poll


def serve_host(library: Library) -> NoReturn:
    """Serve the host that started this process."""
    faulthandler.enable()  # a crash in native code then ends the plugin's output with the Python line to blame
    attended, over = threading.Event(), threading.Event()
    folder = os.environ.get("PLUGIN_UNIX_SOCKET_DIR") or tempfile.mkdtemp(prefix="hyfa")
    socket = _socket_in(folder)
    server = service.start(library, socket, attended.set, over.set)
    _handshake.shake_hands(socket)
    if attended.wait(_HOST_PATIENCE):
        over.wait()
    _clear_away(socket)
    deadline = threading.Timer(_EXIT_PATIENCE, os._exit, [0])
    deadline.daemon = True
    deadline.start()
    server.stop(None)
    sys.exit(0)


def serve_debugger(library: Library) -> NoReturn:
    """Serve any number of hosts, until Ctrl-C."""
    socket = _socket_in(tempfile.mkdtemp(prefix="hyfa"))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        server = service.start(library, socket, on_arrival=lambda: None, on_leaving=lambda: None)
        print(f"Serving. Attach with: hyfa run STUDY.hcl --attach PLUGIN={socket}", flush=True)
        server.wait_for_termination()
    _clear_away(socket)
    sys.stdout.flush()
    os._exit(0)  # a plain exit would wait for a fit that is stopped at a breakpoint


def _socket_in(folder: str) -> str:
    return os.path.join(folder, f"plugin{os.getpid()}")


def _clear_away(socket: str) -> None:
    """Do what a host that was killed cannot."""
    with contextlib.suppress(OSError):
        os.remove(socket)
        os.rmdir(os.path.dirname(socket))
