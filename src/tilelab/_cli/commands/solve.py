"""`tilelab solve`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tilelab._cli import interrupt, options, overlays, screenshots
from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import look_ahead
from tilelab._cli.output import counted, say
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError

if TYPE_CHECKING:
    from tilelab._level import Level


#: Most link boards are decided within this many, sooner than a thread could take them over.
_QUICK_NODES = 40


@click.command(epilog=options.ABOUT_FILES)
@options.files
@click.option(
    "--time",
    type=float,
    metavar="S",
    help="Seconds for each level.  [default: 10, without --nodes]",
)
@options.count("--nodes", "Positions for each level: the result repeats.")
@options.count("--depth", "Swap: look this many moves ahead.", metavar="D")
@options.jobs
@click.option(
    "--method",
    type=click.Choice(["auto", "exact", "beam"]),
    default="auto",
    help="Swap and tap: the search to use.",
)
@click.option("--shortest", is_flag=True, help="Find the fewest moves that meet the goals.")
@click.option("--shuffles", is_flag=True, help="Link: the line may spend the shuffles in hand.")
@options.resume
@options.path("--out", "Save the line as a record: .toml, .json or .jsonl.")
@screenshots.overlay
@screenshots.size
@screenshots.crop
@options.for_levels
@options.as_json
def command(
    files: Sequence[str],
    time: float | None,
    nodes: int | None,
    depth: int | None,
    jobs: int | None,
    method: str,
    shortest: bool,
    shuffles: bool,
    resume: bool,
    out: Path | None,
    overlay: Path | None,
    size: str | None,
    crop: str | None,
    reading: options.Reading,
    seed: int | None,
    as_json: bool,
) -> int:
    """Clear a link board, meet a level's goals, or find the best score.

    A FILE may be a screenshot. Ctrl-C stops the search, and gives the best line so far.
    """
    from tilelab._cli.saving import check_keeps_game, saving
    from tilelab._cli.solutions import Solved, show_in_full, summary
    from tilelab._engine.budget import Budget
    from tilelab._engine.results import solution_fields
    from tilelab._level.model import resolved
    from tilelab._search.solve import budget_for, solve_within

    if shuffles and overlay is not None:
        raise TilelabError("--overlay cannot show --shuffles: a shuffle moves the picture's tiles")
    limits = budget_for(time, nodes)
    threads = jobs or 1
    shots = screenshots.Screenshots(reading, size, crop)
    items, several = look_ahead(
        shots.items(files, overlay), threads > 1 or out is not None or not as_json
    )

    def search(level: "Level", nodes: int | None = limits.nodes) -> Solved:
        def note(searched: int, best: int) -> None:
            if not (several and threads > 1):
                score = f", best score {best:,}" if resolved(level).traits.has_score else ""
                status_line.note(counted(searched, "node") + score)

        check_keeps_game(out, files, level, resume)
        solution = solve_within(
            level,
            Budget(limits.seconds, nodes, interrupt.requested, note),
            seed=seed,
            resume=resume,
            depth=depth,
            jobs=1 if several else threads,
            method=method,
            shortest=shortest,
            shuffles=shuffles,
        )
        solved = Solved(level, seed, resume, depth, shuffles, solution)
        if overlay is not None:
            cells = overlays.starting_cells(solved.start(), solved.line)
            overlays.draw_moves(overlay, shots.picture, level, cells)
        return solved

    def quick(level: "Level") -> Solved | None:
        # A search that is cut short would spend a shuffle.
        if shuffles or not resolved(level).traits.decidable:
            return None
        solved = search(level, min(_QUICK_NODES, limits.nodes or _QUICK_NODES))
        return None if solved.solution.status == "unknown" else solved

    def data(solved: Solved) -> dict[str, Any]:
        return solution_fields(solved.solution) | screenshots.doubt_keys(solved.level)

    def show(where: str, solved: Solved) -> None:
        if several:
            say(summary(where, solved))
        else:
            show_in_full(where, solved)

    with saving(out, files, several) as keep:
        return run_batch(
            items,
            search,
            as_json=as_json,
            data=data,
            show=show,
            keep=lambda solved, item: out and keep(solved.record(), item),
            jobs=threads if several else 1,
            quick=quick,
            interruptible=True,
        )
