"""`tilelab serve`."""

import threading
import webbrowser

from tilelab._cli.inputs import read_one
from tilelab._cli.options import Arguments
from tilelab._cli.output import say, tell
from tilelab._errors import TilelabError
from tilelab._extras import require_extra
from tilelab._formats import tiled
from tilelab._formats.file_names import file_of


def run(args: Arguments) -> None:
    require_extra("web", "fastapi", "uvicorn")

    from tilelab._formats.sources import from_disk
    from tilelab._web.guard import LOOPBACK_NAMES
    from tilelab._web.server import Server, shorten_pauses

    level = None if args.file is None else read_one(args.file, args.reading)[0]
    source = None
    is_own = args.file != "-" and args.reading.format is None  # the page edits no game's file
    is_map = str(args.file).lower().endswith(tiled.SUFFIXES)
    if level and is_own and (path := file_of(args.file)).is_file() and not is_map:
        how = {key: value for key, value in args.reading._asdict().items() if value}
        source = from_disk(path, level, how.pop("encoding", None), how)
    if args.seed is not None:
        if level is None:
            raise TilelabError("--seed is for the level that the page opens: give a FILE too")
        level = level.replace(seed=args.seed)
    server = Server(args.host, args.port, level, source)
    say(server.url)
    if args.host not in LOOPBACK_NAMES:
        tell("warning: there is no password; anyone who can reach this address can use it")
    tell("Press Ctrl-C to stop.")
    if not args.no_browser:
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    shorten_pauses()
    server.run()
