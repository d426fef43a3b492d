"""`tilelab serve`."""

import threading
from typing import Annotated

import typer

from tilelab._cli.batch import read_one
from tilelab._cli.options import Empty, OptionalFile, Rules, Settings
from tilelab._cli.output import say, tell
from tilelab._errors import require_extra


def command(
    file: OptionalFile = None,
    port: Annotated[
        int | None,
        typer.Option(
            "--port", metavar="P", min=0, max=65535, help="By default 8765, or else any free one."
        ),
    ] = None,
    host: Annotated[
        str, typer.Option("--host", metavar="ADDRESS", help="Where to listen.")
    ] = "127.0.0.1",
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    rules: Rules = None,
    settings: Settings = None,
    empty: Empty = None,
) -> None:
    """Open the page: play, watch the solver and design levels in a browser."""
    require_extra("web", "fastapi", "uvicorn")
    import webbrowser

    from tilelab._web.guard import LOOPBACK_NAMES
    from tilelab._web.pauses import shorten_pauses
    from tilelab._web.server import Server

    level = None if file is None else read_one(file, rules, settings, empty)
    server = Server(host, port, level)
    say(server.url)
    if host not in LOOPBACK_NAMES:
        tell("warning: there is no password; anyone who can reach this address can use it")
    tell("Press Ctrl-C to stop.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    shorten_pauses()
    server.run()
