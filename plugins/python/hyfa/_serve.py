"""The entry point of a plugin."""

import logging
import os
import sys
from typing import NoReturn

from . import _handshake
from ._component import Component
from ._errors import ContractError

_NOT_FOR_HAND = """\
This program is a plugin, which hyfa starts by itself. Name it in a study:

    plugin "{plugin}" {{ command = ["{python}", "{program}"] }}

To run it under a debugger, start it with the single argument --debug."""


def serve(*components: Component) -> NoReturn:
    """Serve components, with their present options as the defaults, until the host is done or gone.

    Started by hand with the single argument --debug, it serves until Ctrl-C. Either way it then exits the program.
    """
    if sys.platform == "win32":
        sys.exit("hyfa's Python plugins need Unix sockets, so they do not run on Windows; use WSL")

    # Loading results needs no gRPC.
    from ._wire import lifetime
    from ._wire.library import Library

    try:
        library = Library(components)
    except ContractError as error:
        sys.exit(f"hyfa.serve: {error}")
    logging.basicConfig(level=logging.INFO, format="%(levelname)s: %(message)s")
    if _handshake.started_by_host():
        lifetime.serve_host(library)
    plugin = os.path.splitext(os.path.basename(sys.argv[0]))[0]
    if sys.argv[1:] == ["--debug"]:
        lifetime.serve_debugger(library)
    sys.exit(_NOT_FOR_HAND.format(plugin=plugin, python=sys.executable, program=sys.argv[0]))
