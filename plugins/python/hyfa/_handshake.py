"""go-plugin's handshake: one line on the standard output, which must carry nothing else.

Importing this module in a process that hyfa started sets that output aside, and sends prints to the standard error.
"""

import io
import os
import sys

_COOKIE, _COOKIE_VALUE = "HYFA_PLUGIN", "factor-models"
_GO_PLUGIN_VERSION = 1
_PROTOCOL_VERSION = 1


def _set_stdout_aside() -> int:
    original = os.dup(1)
    os.dup2(2, 1)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # This flushes earlier prints to their new place, and keeps a crash from losing later ones.
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    return original


_to_host = _set_stdout_aside() if os.environ.get(_COOKIE) == _COOKIE_VALUE else None


def started_by_host() -> bool:
    return _to_host is not None


def shake_hands(socket: str) -> None:
    assert _to_host is not None
    os.environ.pop(_COOKIE, None)  # programs that the plugin starts are not plugins
    os.write(_to_host, os.fsencode(f"{_GO_PLUGIN_VERSION}|{_PROTOCOL_VERSION}|unix|{socket}|grpc\n"))
