"""The pictures that are drawn over a screenshot."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tilelab._cli.output import counted, tell

if TYPE_CHECKING:
    from PIL.Image import Image

    from tilelab._game.game import Game
    from tilelab._level.model import Cell, Level, Move


def check_picture_path(path: Path, files: Sequence[str]) -> None:
    """Refuse now a picture that could not be saved, or that would replace its own screenshot."""
    from tilelab._cli.saving import check_output
    from tilelab._scan.overlay import image_format

    image_format(path)
    check_output(path, files)


def draw_moves(
    path: Path,
    picture: "Image | None",
    level: "Level",
    moves: Sequence[Sequence["Cell"]],
    paths: Sequence[Sequence["Cell"]] = (),
) -> None:
    from tilelab._cli.saving import destination
    from tilelab._scan.overlay import numbered, save_picture

    assert picture is not None
    path = destination(path)
    save_picture(numbered(picture, level, moves, paths), path)
    tell(f"Drew {counted(len(moves), 'move')} in {path}.")


def starting_cells(game: "Game", line: Iterable["Move"]) -> list[list["Cell"]]:
    """Play `line`, and give where each move's tiles stood at the start, before any fell.

    With refills, the line is cut after one move: the screenshot does not show what will fall in.
    """
    from tilelab._level.model import resolved
    from tilelab._render.scene import cells_of

    origins: dict[Cell, Cell] = {}
    found = []
    for move in line:
        found.append([origins.get(cell, cell) for cell in cells_of(move)])
        if resolved(game.level).traits.refills:
            break
        for event in game.play(move).events:
            if event.to:
                moved = zip(event.cells, event.to, strict=True)
                origins.update({to: origins.get(cell, cell) for cell, to in moved})
    return found
