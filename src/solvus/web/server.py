"""Serving the page to this computer alone."""

import os
import socket
import webbrowser
from contextlib import suppress
from threading import Thread

from solvus.errors import SolvusError, require_extra
from solvus.models.saving import ModelSource

LOOPBACK = "127.0.0.1"
# Fixed, since a browser keeps the page's work for each port apart.
USUAL_PORT = 8765


def serve(*, port: int | None = None, model: ModelSource = "default", browser: bool = True) -> None:
    """Serve the page and its JSON API on the loopback address, until interrupted.

    Args:
        port: By default 8765; 0 takes any free one.
        model: A shipped model's name, a model file, or a model.
        browser: Whether to open the page.
    """
    uvicorn = require_extra("uvicorn", "web")
    require_extra("fastapi", "web")
    from solvus.web.app import create_app

    with _listener(USUAL_PORT if port is None else port) as listener, suppress(KeyboardInterrupt):
        server = uvicorn.Server(uvicorn.Config(create_app(model), log_level="error", ws="none"))
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        print(f"solvus is at {address} (Ctrl+C stops it)", flush=True)
        if browser:
            # A browser in the terminal would otherwise wait for a server that waits for it.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])


def _listener(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise SolvusError(f"there is no port {port}; try {USUAL_PORT}")
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise SolvusError(f"cannot use port {port} ({reason}); choose one with --port") from error
    # Without this, the body of each answer waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
