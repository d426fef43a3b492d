"""`tilelab replay`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tilelab._cli import options
from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import look_ahead, read_items
from tilelab._cli.output import say, show, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError

if TYPE_CHECKING:
    from tilelab._game.replay import Replay
    from tilelab._level import Level


def _show(where: str, result: "Replay", briefly: bool) -> None:
    from tilelab._cli.drawing import ending_of, heading, show_game
    from tilelab._level.model import resolved

    game, fault = result.game, result.fault
    if fault is None:
        verdict = f"{where}: valid. {ending_of(game)}"
    else:
        verdict = f"{where}: not valid. Move {fault.move} (counting from 0): {fault.reason}"
    if briefly:
        say(verdict)
        return
    show(heading(verdict))
    if fault is not None:
        say("The position before it:")
    show_game(game)
    if resolved(game.level).traits.refills:
        say(f"tiles cleared {game.cleared:,}   highest combo {game.max_combo}")


@click.command(epilog=options.ABOUT_FILES)
@options.files
@options.path("--gif", "Draw the record as an animated GIF.")
@options.for_levels
@options.as_json
def command(
    files: Sequence[str],
    gif: Path | None,
    reading: options.Reading,
    seed: int | None,
    as_json: bool,
) -> int:
    """Verify a record, move by move. The status is 1 if a move is illegal."""
    from tilelab._cli.saving import check_output
    from tilelab._files import write_atomically
    from tilelab._game.replay import replay

    items, several = look_ahead(read_items(files, reading), gif is not None or not as_json)
    if gif is not None:
        if several:
            raise TilelabError("--gif draws one record, and there are several")
        if gif.suffix.lower() != ".gif":
            raise TilelabError(f"{gif}: the name of a GIF ends in .gif")
        check_output(gif, files)

    def note_frame(done: int, total: int) -> None:
        status_line.note(f"Drawing frame {done} of {total}")

    def verify(level: "Level") -> "Replay":
        result = replay(level, seed)
        if gif is not None:
            from tilelab._render.gif import gif_of

            write_atomically(gif, gif_of(result.game, note_frame))
            tell(f"Saved {gif}.")
        return result

    return run_batch(
        items,
        verify,
        as_json=as_json,
        data=lambda result: result.to_dict(),
        show=lambda where, result: _show(where, result, several),
        faulty=lambda result: not result.valid,
    )
