"""`tilelab replay`."""

from functools import partial

from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import look_ahead, read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import say, show, tell
from tilelab._cli.saving import check_output
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._files import write_atomically
from tilelab._game.replay import Replay, replay
from tilelab._level.model import Level, resolved


def _show(where: str, result: Replay, briefly: bool) -> None:
    from tilelab._cli.drawing import heading, show_game
    from tilelab._render.captions import verdict_of

    game, fault = result.game, result.fault
    verdict = f"{where}: {verdict_of(result)}"
    if briefly:
        say(verdict)
        return
    show(heading(verdict))
    if fault is not None:
        say("The position before it:")
    show_game(game)
    if resolved(game.level).traits.refills:
        say(f"tiles cleared {game.cleared:,}   highest combo {game.max_combo}")


def run(args: Arguments) -> int:
    items, several = look_ahead(
        read_items(args.files, args.reading), args.gif is not None or not args.json
    )
    if args.gif is not None:
        if several:
            raise TilelabError("--gif draws one record, and there are several")
        if args.gif.suffix.lower() != ".gif":
            raise TilelabError(f"{args.gif}: the name of a GIF ends in .gif")
        check_output(args.gif, args.files)

    def verify(level: Level) -> Replay:
        result = replay(level, args.seed)
        if args.gif is not None:
            from tilelab._render.gif import gif_of

            write_atomically(args.gif, gif_of(result.game, status_line.note))
            tell(f"Saved {args.gif}.")
        return result

    return run_batch(
        items,
        verify,
        partial(_show, briefly=several),
        args.json,
        faulty=lambda result: not result.valid,
    )
