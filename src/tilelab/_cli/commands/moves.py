"""`tilelab moves`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tilelab._cli import options, overlays, screenshots
from tilelab._cli.batch import run_batch
from tilelab._cli.output import counted, say, show

if TYPE_CHECKING:
    from tilelab._game.listing import Listing
    from tilelab._level import Level

_LARGEST_DRAWN_SIDE = 62


def _show(where: str, listing: "Listing", seed: int | None) -> None:
    from rich.text import Text

    from tilelab._cli.drawing import flowed, heading, lines, move_text, show_scene
    from tilelab._game.game import Game
    from tilelab._game.listing import never_shuffled
    from tilelab._render.scene import scene_of

    level, game, data = listing
    show(heading(f"{where}: {counted(len(data['moves']), 'legal move')}"))
    if max(level.shape) <= _LARGEST_DRAWN_SIDE:
        show_scene(level, scene_of(game or Game(never_shuffled(level), seed)))
    texts = [move_text(move) for move in data["moves"]]
    width = max(map(len, texts), default=0)
    if "paths" in data:
        for text, turns, path in zip(texts, data["turns"], data["paths"], strict=True):
            corners = f", at {' and '.join(map(move_text, path[1:-1]))}" if turns else ""
            say(f"{text:{width}}   {counted(turns, 'turn')}{corners}")
    elif texts:
        show(lines(*flowed(Text(text.ljust(width + 1)) for text in texts)))


@click.command(epilog=options.ABOUT_FILES)
@options.files
@options.resume
@screenshots.overlay
@screenshots.size
@screenshots.crop
@options.for_levels
@options.as_json
def command(
    files: Sequence[str],
    resume: bool,
    overlay: Path | None,
    size: str | None,
    crop: str | None,
    reading: options.Reading,
    seed: int | None,
    as_json: bool,
) -> int:
    """List the legal moves of a board as given, never shuffled.

    A FILE may be a screenshot.
    """
    from tilelab._game.listing import moves_as_given
    from tilelab._render.scene import cells_of

    shots = screenshots.Screenshots(reading, size, crop)

    def work(level: "Level") -> "Listing":
        listing = moves_as_given(level, seed, resume)
        if overlay is not None:
            cells = [cells_of(move) for move in listing.data["moves"]]
            overlays.draw_moves(
                overlay, shots.picture, level, cells, listing.data.get("paths", cells)
            )
        return listing

    return run_batch(
        shots.items(files, overlay),
        work,
        as_json=as_json,
        data=lambda listing: listing.data | screenshots.doubt_keys(listing.level),
        show=lambda where, listing: _show(where, listing, seed),
    )
