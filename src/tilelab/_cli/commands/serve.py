"""`tilelab serve`."""

import threading

import click

from tilelab._cli import options
from tilelab._cli.inputs import read_one
from tilelab._cli.output import say, tell
from tilelab._errors import TilelabError
from tilelab._extras import require_extra


@click.command(epilog=options.ABOUT_FILES)
@options.optional_file
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="P",
    help="By default 8765, or else any free one.",
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.for_levels
def command(
    file: str | None,
    port: int | None,
    host: str,
    no_browser: bool,
    reading: options.Reading,
    seed: int | None,
) -> None:
    """Open the page: play, watch the solver and design levels in a browser."""
    require_extra("web", "fastapi", "uvicorn")
    import webbrowser

    from tilelab._web.guard import LOOPBACK_NAMES
    from tilelab._web.server import Server, shorten_pauses

    level = None if file is None else read_one(file, reading)[0]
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
