"""`tilelab play`."""

from contextlib import suppress
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tilelab._cli import interrupt, options
from tilelab._cli.output import failures_postponed, say, show, tell
from tilelab._errors import TilelabError
from tilelab._files import is_replaceable, write_atomically
from tilelab._search.bot_names import BOTS

if TYPE_CHECKING:
    from tilelab._level import Level

#: How long a bot plays a swap level that has no move limit, and so may never end.
_MOVES_WITHOUT_GOALS, _MOVES_WITH_GOALS = 20, 200
#: More than any link or tap game has.
_MOST_MOVES = 10_000


def _bot_moves(level: "Level") -> int:
    from tilelab._level.model import resolved

    if resolved(level).traits.refills and level.move_limit is None:
        return _MOVES_WITH_GOALS if level.goals else _MOVES_WITHOUT_GOALS
    return _MOST_MOVES


@click.command(epilog=options.ABOUT_FILES)
@options.optional_file
@click.option("--bot", metavar="NAME", help=f"Watch a bot play: {options.BOT_NAMES}.")
@options.count(
    "--max-moves",
    "Stop a bot after this many moves. Without a move limit, a swap level gets "
    f"{_MOVES_WITHOUT_GOALS}, or {_MOVES_WITH_GOALS} if it has goals.",
)
@click.option(
    "--delay",
    type=click.FloatRange(0, 10),
    default=0.08,
    show_default=True,
    metavar="S",
    help="Seconds a step of animation; 0 for none.",
)
@options.path("--out", "Save the game as a record.")
@options.resume
@options.size
@options.colors
@options.for_levels
def command(
    file: str | None,
    bot: str | None,
    max_moves: int | None,
    delay: float,
    out: Path | None,
    resume: bool,
    size: str | None,
    colors: str | None,
    reading: options.Reading,
    seed: int | None,
) -> None:
    """Play in the terminal, or watch a bot play.

    Without a FILE, a board is dealt from --rules (classic unless given), --size and --colors.
    """
    from tilelab._cli import saving
    from tilelab._cli.drawing import heading, title_of
    from tilelab._cli.playing.display import Display
    from tilelab._cli.playing.session import Session, watch_bot
    from tilelab._cli.starting import starting_level
    from tilelab._game.game import Game

    if bot is not None and bot not in BOTS:
        raise TilelabError(f"unknown bot {bot!r}: choose from {', '.join(BOTS)}")
    if bot is None and max_moves is not None:
        raise TilelabError("--max-moves stops a bot: give --bot too")
    if isnan(delay):
        raise TilelabError("--delay takes a number of seconds")
    level, origin = starting_level(file, reading, size, colors)
    if seed is None and level.seed is None and not level.moves:
        seed = options.fresh_seed()
    files = [file] if file else []
    if out is not None:
        saving.check_writable(out)
        saving.check_keeps_game(out, files, level, resume)
        encode = saving.encoder_for(out, origin, files)
    game = Game(level, seed, resume=resume)

    def save() -> None:
        if out is not None:
            write_atomically(out, encode(game.record()))

    def save_meanwhile() -> None:
        """A closed terminal then costs no move. A failure shows when the game stops."""
        if out is not None and is_replaceable(out):
            with suppress(OSError):
                save()

    def save_as(path: Path) -> None:
        saving.check_writable(path)
        saving.check_keeps_game(path, files, level, resume)
        write_atomically(path, saving.encoder_for(path, origin, files)(game.record()))

    with failures_postponed(bot is not None and out is not None):
        show(heading(f"{title_of(level)}, seed {game.seed}" + (f", {bot} bot" if bot else "")))
        if level.moves and not resume:
            say("This is the record's start. With --resume, play goes on after its moves.")
        display = Display(game, delay)
        try:
            if bot is None:
                Session(display, save_as, save_meanwhile).run()
            else:
                watch_bot(display, bot, max_moves or _bot_moves(level))
        finally:
            if out is not None:
                with interrupt.deferred():
                    save()
                tell(f"Saved {out}.")
