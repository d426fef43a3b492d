"""`tilelab serve`."""

import threading
from typing import Annotated

import typer

from tilelab._cli import options
from tilelab._cli.inputs import read_one
from tilelab._cli.output import say, tell
from tilelab._errors import TilelabError
from tilelab._extras import require_extra


def command(
    file: options.OptionalFile = None,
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
    rules: options.Rules = None,
    settings: options.Settings = None,
    empty: options.Empty = None,
    seed: options.Seed = None,
) -> None:
    """Open the page: play, watch the solver and design levels in a browser."""
    require_extra("web", "fastapi", "uvicorn")
    import webbrowser

    from tilelab._web.guard import LOOPBACK_NAMES
    from tilelab._web.pauses import shorten_pauses
    from tilelab._web.server import Server

    level = None if file is None else read_one(file, rules, settings, empty)
    if seed is not None:
        if level is None:
            raise TilelabError("--seed is for the level that the page opens: give a FILE too")
        level = level.replace(seed=seed)
    server = Server(host, port, level)
    say(server.url)
    if host not in LOOPBACK_NAMES:
        tell("warning: there is no password; anyone who can reach this address can use it")
    tell("Press Ctrl-C to stop.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    shorten_pauses()
    server.run()
