"""`tilelab solve`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tilelab._cli import interrupt, options, overlays, screenshots
from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import look_ahead
from tilelab._cli.output import counted, say

if TYPE_CHECKING:
    from tilelab._level import Level


#: Most link boards are decided within this many, sooner than a thread could take them over.
_QUICK_NODES = 40


class Method(StrEnum):
    auto = "auto"
    exact = "exact"
    beam = "beam"


def command(
    files: options.Files,
    time: Annotated[
        float | None,
        typer.Option(metavar="S", help="Seconds for each level.  [default: 10, without --nodes]"),
    ] = None,
    nodes: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Positions for each level: the result repeats."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="D", min=1, help="Swap: look this many moves ahead.")
    ] = None,
    jobs: options.Jobs = None,
    method: Annotated[Method, typer.Option(help="Swap and tap: the search to use.")] = Method.auto,
    shortest: Annotated[
        bool, typer.Option("--shortest", help="Find the fewest moves that meet the goals.")
    ] = False,
    resume: options.Resume = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Save the line as a record: .toml, .json or .jsonl."),
    ] = None,
    overlay: screenshots.Overlay = None,
    size: screenshots.Size = None,
    crop: screenshots.Crop = None,
    rules: options.Rules = None,
    settings: options.Settings = None,
    empty: options.Empty = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> int:
    """Clear a link board, meet a level's goals, or find the best score.

    A FILE may be a screenshot. Ctrl-C stops the search, and gives the best line so far.
    """
    from tilelab._cli.saving import check_keeps_game, saving
    from tilelab._cli.solutions import Solved, show_in_full, summary
    from tilelab._engine.budget import Budget
    from tilelab._engine.results import solution_fields
    from tilelab._search.solve import budget_for, solve_within

    limits = budget_for(time, nodes)
    threads = jobs or 1
    shots = screenshots.Screenshots(rules, settings, size, crop)
    items, several = shots.items(files, empty, overlay), False
    if threads > 1 or out is not None or not as_json:
        items, several = look_ahead(items)
    latest: tuple[int, int | None] | None = None

    def search(level: "Level", nodes: int | None = limits.nodes) -> Solved:
        def note(searched: int, best: int) -> None:
            nonlocal latest
            latest = searched, None if level.family == "link" else best

        check_keeps_game(out, files, level, resume)
        solution = solve_within(
            level,
            Budget(limits.seconds, nodes, interrupt.requested, note),
            seed=seed,
            resume=resume,
            depth=depth,
            jobs=1 if several else threads,
            method=method.value,
            shortest=shortest,
        )
        solved = Solved(level, seed, resume, depth, solution)
        if overlay is not None:
            cells = overlays.starting_cells(solved.start(), solved.line)
            overlays.draw_moves(overlay, shots.picture, level, cells)
        return solved

    def quick(level: "Level") -> Solved | None:
        if level.family != "link":
            return None
        solved = search(level, min(_QUICK_NODES, limits.nodes or _QUICK_NODES))
        return None if solved.solution.status == "unknown" else solved

    def detail() -> str:
        if latest is None or (several and threads > 1):
            return ""
        searched, best = latest
        return counted(searched, "node") + ("" if best is None else f", best score {best:,}")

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
            keep=lambda solved: out and keep(solved.record()),
            jobs=threads if several else 1,
            quick=quick,
            detail=detail,
            winds_up=True,
        )
