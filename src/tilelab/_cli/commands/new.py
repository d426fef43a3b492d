"""`tilelab new`."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tilelab._cli import options
from tilelab._cli.output import emit, say, show, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError


class Difficulty(StrEnum):
    easy = "easy"
    medium = "medium"
    hard = "hard"


def _seeds(first: int, count: int) -> Iterator[int]:
    """`first`, then words of its stream, so that packs with neighbouring seeds share no board."""
    import numpy as np

    from tilelab._core.rng import derive

    yield first
    for index in range(count - 1):
        with np.errstate(over="ignore"):
            word = int(derive(first, index))
        yield word >> 11  # 53 bits are exact in every JSON reader


def command(
    template: Annotated[
        str | None,
        typer.Argument(metavar="TEMPLATE", help="A level or a grid whose ? cells are dealt."),
    ] = None,
    rules: options.Rules = None,
    size: options.Size = None,
    colors: options.Colors = None,
    count: Annotated[int, typer.Option(metavar="N", min=1, help="How many boards.")] = 1,
    seed: options.Seed = None,
    difficulty: Annotated[
        Difficulty | None,
        typer.Option(help="Link: random play clears over 70%, 20 to 70%, or under 20% of games."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Save as .toml, .json or .jsonl.")
    ] = None,
    settings: options.Settings = None,
    empty: options.Empty = None,
    as_json: options.Json = False,
) -> None:
    """Deal new boards. Link boards can always be cleared."""
    from tilelab._cli.drawing import heading, show_scene, title_of
    from tilelab._cli.saving import check_not_read, saving
    from tilelab._cli.starting import starting_level
    from tilelab._game.deal import deal
    from tilelab._render.scene import scene_as_written

    if template is None and rules is None:
        raise TilelabError("say what to deal, as in: tilelab new --rules link --size 8x18")
    level = starting_level(template, rules, settings, empty, size, colors)
    files = [template] if template else []
    if out is not None:
        check_not_read(out, files)
    first = next(given for given in (seed, level.seed, options.fresh_seed()) if given is not None)
    done = 0
    with (
        saving(out, files, count > 1) as keep,
        status_line.progress(lambda: f"Dealt {done:,} of {count:,}"),
    ):
        for own_seed in _seeds(first, count):
            dealt = deal(level, own_seed, difficulty=difficulty.value if difficulty else None)
            keep(dealt)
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
