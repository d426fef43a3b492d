"""`tilelab new`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from tilelab._cli import options
from tilelab._cli.output import emit, say, show, tell
from tilelab._cli.status import compilations_announced, status_line
from tilelab._errors import TilelabError

if TYPE_CHECKING:
    from tilelab._level import Level


def _seeds(first: int, count: int) -> Iterator[int]:
    """`first`, then words of its stream, so that packs with neighbouring seeds share no board."""
    import numpy as np

    from tilelab._core.rng import derive

    yield first
    for index in range(count - 1):
        with np.errstate(over="ignore"):
            word = int(derive(first, index))
        yield word >> 11  # 53 bits are exact in every JSON reader


def _check_template(where: str, level: "Level") -> None:
    """A board without ? can only be copied, and one without tiles is not worth that."""
    cells = {cell for row in level.board or ["?"] for cell in row}
    problem = f"{where}: nothing to deal: write ? in each cell that is to get a tile"
    if cells <= {".", "#"}:
        raise TilelabError(f"{problem}; now every cell is empty or a wall")
    if "?" not in cells:
        tell(f"warning: {problem}; the board stays as it is written")


@click.command()
@click.argument("template", required=False)
@options.size
@options.colors
@options.count("--count", "How many boards.", default=1, show_default=True)
@click.option(
    "--difficulty",
    type=click.Choice(["easy", "medium", "hard"]),
    help="Link: random play clears over 70%, 20 to 70%, or under 20% of games.",
)
@options.path("--out", "Save as .toml, .json or .jsonl.")
@options.for_levels
@options.as_json
@compilations_announced()
def command(
    template: str | None,
    size: str | None,
    colors: str | None,
    count: int,
    difficulty: Literal["easy", "medium", "hard"] | None,
    out: Path | None,
    reading: options.Reading,
    seed: int | None,
    as_json: bool,
) -> None:
    """Deal new boards. Link boards can always be cleared.

    A TEMPLATE is a level or a grid, whose ? cells are dealt.
    """
    from tilelab._cli.drawing import heading, show_scene, title_of
    from tilelab._cli.saving import check_not_read, saving
    from tilelab._cli.starting import starting_level
    from tilelab._game.deal import deal_with_progress
    from tilelab._render.scene import scene_as_written

    if template is None and reading.rules is None:
        raise TilelabError("say what to deal, as in: tilelab new --rules link --size 8x18")
    level, origin = starting_level(template, reading, size, colors)
    if template is not None:
        _check_template(origin.where, level)
    files = [template] if template else []
    if out is not None:
        check_not_read(out, files)
    first = next(given for given in (seed, level.seed, options.fresh_seed()) if given is not None)
    origin = origin._replace(wrapper=None)  # its keys describe the template, not the new boards
    done = 0

    def progress() -> str:
        return "; ".join(filter(None, [f"Dealt {done:,} of {count:,}", status_line.detail]))

    with saving(out, files, count > 1) as keep, status_line.progress(progress):
        for own_seed in _seeds(first, count):
            dealt = deal_with_progress(level, own_seed, difficulty, status_line.note)
            keep(dealt, origin)
            if as_json:
                emit(dealt.to_dict())
            elif out is None:
                if done:
                    say()
                show(heading(f"{title_of(dealt)}, seed {own_seed}"))
                show_scene(dealt, scene_as_written(dealt))
            done += 1
    if out is not None and seed is None:
        tell(f"The seed was {first}.")
