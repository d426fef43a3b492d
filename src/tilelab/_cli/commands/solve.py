"""`tilelab solve`, and what it found, for people and as a record."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

from tilelab._cli import interrupt, screenshots
from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import look_ahead
from tilelab._cli.options import Arguments
from tilelab._cli.output import counted, say, show
from tilelab._cli.saving import check_keeps_game, saving
from tilelab._cli.status import status_line
from tilelab._engine.budget import Budget
from tilelab._engine.results import Solution, solution_fields
from tilelab._errors import TilelabError
from tilelab._game.game import Game, seed_for
from tilelab._game.listing import never_shuffled
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.model import Cell, Level, Move, resolved
from tilelab._render.scene import cells_of, scene_as_written, scene_of
from tilelab._search.solve import budget_for, solve_within

#: Most link boards are decided within this many, sooner than a thread could take them over.
_QUICK_NODES = 40


@dataclass(frozen=True, slots=True)
class Solved:
    """A solution, with the question that it answers."""

    level: Level
    args: Arguments
    solution: Solution

    @property
    def line(self) -> list[Move]:
        """The solution's moves, or for a link board that was not cleared, the furthest line."""
        return self.solution.moves or self.solution.furthest

    @property
    def _earlier(self) -> tuple[Move, ...]:
        return self.level.moves or () if self.args.resume else ()

    def to_dict(self) -> dict[str, Any]:
        return solution_fields(self.solution) | screenshots.doubt_keys(self.level)

    def record(self) -> Level:
        seed = seed_for(self.level, self.args.seed)
        return self.level.replace(seed=seed, moves=[*self._earlier, *self.line])

    def start(self) -> Game:
        level, args = self.level, self.args
        if "shuffle" in resolved(level).traits.move_forms and not (self._earlier or args.shuffles):
            level = never_shuffled(level)  # as it was searched
        return Game(level, args.seed, resume=args.resume)


def summary(where: str, solved: Solved) -> str:
    found, traits = solved.solution, resolved(solved.level).traits
    moves = counted(len(found.moves), "move")
    within = f" within {counted(solved.args.depth, 'move')}" if solved.args.depth else ""
    aim = "meets the goals" if traits.refills else "clears the board"
    why = found.reason or f"no line {aim}"
    verdict = {
        "solved": f"solved in {moves}" + (f", score {found.score:,}" if traits.has_score else ""),
        "unsolvable": f"unsolvable: {why}",
        "optimal": f"optimal{within}: score {found.score:,} in {moves}",
        "best": f"best found: score {found.score:,} in {moves}",
        "unknown": f"unknown: no answer was found{within or ' in the budget'}",
    }[found.status]
    if found.needs_shuffle and found.status == "solved":
        verdict += ", with a shuffle"
    elif found.needs_shuffle:
        verdict = f"unsolvable as it stands: {why}; --shuffles finds the line"
    return f"{where}: {verdict} ({counted(found.nodes, 'node')}, {found.seconds:.3f} s)"


def show_in_full(where: str, solved: Solved) -> None:
    from tilelab._cli.drawing import heading, show_game, show_moves, show_scene  # slow to load

    show(heading(summary(where, solved)))
    level, spec = solved.level, resolved(solved.level)
    uncleared = spec.traits.decidable and solved.solution.status != "solved"
    # A link board that is all written out needs no game, whose kernels a first run must compile.
    as_given = spec.traits.decidable and not (solved.args.resume or solved.args.shuffles)
    written = as_given and RANDOM not in chain(*spec.cells)
    scene = scene_as_written(level) if written else scene_of(solved.start())
    show_scene(level, scene)
    if uncleared:
        tiles = sum(name not in (EMPTY, HOLE) for name in chain(*scene.board))
        removed = f"{len(solved.line)} of {counted(tiles // 2, 'pair')}"
        if solved.solution.odd:
            removed = f"{2 * len(solved.line)} of {counted(tiles, 'tile')}"
        say(f"\nThe longest line found removes {removed}.")
    if not solved.line:
        return
    say("\nMoves, as row,column:")
    show_moves(solved.line)
    # Where a line runs out with a shuffle in hand, the game would show the shuffled board.
    if (uncleared and not solved.solution.needs_shuffle) or not spec.traits.decidable:
        game = solved.start()
        for move in solved.line:
            game.play(move)
        if game.outcome == "won" and not spec.traits.refills:
            say("\nThey clear the board.")
            return
        say("\nWhat remains:" if uncleared else "\nAfter them:")
        show_game(game)


def starting_cells(game: Game, line: Iterable[Move]) -> list[list[Cell]]:
    """Play `line`, and give where each move's tiles stood at the start, before any fell.

    With refills, the line is cut after one move: the screenshot does not show what will fall in.
    """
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


def run(args: Arguments) -> int:
    if args.shuffles and args.overlay is not None:
        raise TilelabError("--overlay cannot show --shuffles: a shuffle moves the picture's tiles")
    limits = budget_for(args.time, args.nodes)
    threads = args.jobs or 1
    shots = screenshots.Screenshots(args)
    items, several = look_ahead(
        shots.items(args.files, args.overlay), threads > 1 or args.out is not None or not args.json
    )

    def search(level: Level, nodes: int | None = limits.nodes) -> Solved:
        def note(searched: int, best: int) -> None:
            if not (several and threads > 1):
                score = f", best score {best:,}" if resolved(level).traits.has_score else ""
                status_line.note(counted(searched, "node") + score)

        check_keeps_game(args.out, args.files, level, args.resume)
        solution = solve_within(
            level,
            Budget(limits.seconds, nodes, interrupt.requested, note),
            seed=args.seed,
            resume=args.resume,
            depth=args.depth,
            jobs=1 if several else threads,
            method=args.method,
            shortest=args.shortest,
            shuffles=args.shuffles,
        )
        solved = Solved(level, args, solution)
        if args.overlay is not None:
            cells = starting_cells(solved.start(), solved.line)
            shots.draw_moves(args.overlay, level, cells)
        return solved

    def quick(level: Level) -> Solved | None:
        # A search that is cut short would spend a shuffle.
        if args.shuffles or not resolved(level).traits.decidable:
            return None
        solved = search(level, min(_QUICK_NODES, limits.nodes or _QUICK_NODES))
        return None if solved.solution.status == "unknown" else solved

    with saving(args.out, args.files, several) as keep:
        return run_batch(
            items,
            search,
            (lambda *answer: say(summary(*answer))) if several else show_in_full,
            args.json,
            keep=lambda solved, item: args.out and keep(solved.record(), item),
            jobs=threads if several else 1,
            quick=quick,
            interruptible=True,
        )
