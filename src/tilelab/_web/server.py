"""Listening, and running the application."""

import errno
import gc
import socket
import sys
import time

import uvicorn

from tilelab._errors import TilelabError
from tilelab._level import Level
from tilelab._web.app import create_app

USUAL_PORT = 8765
_LONG_COLLECTION_SECONDS = 0.01


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    # Connections inherit this. Without it, an answer's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server:
    """It listens from the start, so its `url` may be opened before `run` is called.

    With no `port` it takes the usual one, under which browsers keep the page's saved work, or
    any free one if that is taken.
    """

    def __init__(self, host: str, port: int | None, opened: Level | None = None) -> None:
        try:
            self._socket = _listen(host, USUAL_PORT if port is None else port)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise TilelabError(f"cannot listen at {host}: {error.strerror or error}") from None
            if port is not None:
                raise TilelabError(f"port {port} is in use; choose another with --port") from None
            self._socket = _listen(host, 0)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        name = f"[{name}]" if ":" in name else name
        self.url = f"http://{name}:{self._socket.getsockname()[1]}/"
        config = uvicorn.Config(
            create_app(host=host, opened=opened),
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl-C, or until another thread calls `stop`."""
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def shorten_pauses() -> None:
    """Change settings of the whole process, so that the interpreter does not hold up a move."""
    # A move should not wait long for a job that is in Python between two kernels.
    sys.setswitchinterval(0.001)
    began = 0.0

    # Numba keeps so many objects that looking through them for garbage takes a fifth of a second.
    # What outlives a long collection is mostly those, so it is left out of later ones.
    def freeze_after_long_collection(phase: str, facts: dict[str, int]) -> None:
        nonlocal began
        if phase == "start":
            began = time.thread_time()
        elif facts["generation"] == 2 and time.thread_time() - began > _LONG_COLLECTION_SECONDS:
            gc.freeze()

    gc.freeze()
    gc.callbacks.append(freeze_after_long_collection)
