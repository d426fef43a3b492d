"""`tilelab new`."""

from pathlib import Path
from typing import Literal

import click

from tilelab._cli import options
from tilelab._cli.output import emit, say, show, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError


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
    from tilelab._game.deal import check_template, deal_pack
    from tilelab._render.scene import scene_as_written

    if template is None and reading.rules is None:
        raise TilelabError("say what to deal, as in: tilelab new --rules link --size 8x18")
    level, origin = starting_level(template, reading, size, colors)
    if template is not None and (warning := check_template(level, origin.where)):
        tell(f"warning: {warning}")
    files = [template] if template else []
    if out is not None:
        check_not_read(out, files)
    first = next(given for given in (seed, level.seed, options.fresh_seed()) if given is not None)
    origin = origin._replace(wrapper=None)  # its keys describe the template, not the new boards
    done = 0

    def progress() -> str:
        return "; ".join(filter(None, [f"Dealt {done:,} of {count:,}", status_line.detail]))

    with saving(out, files, count > 1) as keep, status_line.progress(progress):
        for dealt in deal_pack(level, first, count, difficulty, status_line.note):
            keep(dealt, origin)
            if as_json:
                emit(dealt.to_dict())
            elif out is None:
                if done:
                    say()
                show(heading(f"{title_of(dealt)}, seed {dealt.seed}"))
                show_scene(dealt, scene_as_written(dealt))
            done += 1
    if out is not None and seed is None:
        tell(f"The seed was {first}.")
