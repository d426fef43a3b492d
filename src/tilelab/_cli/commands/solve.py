"""`tilelab solve`, and what it found, for people and as a record."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from tilelab._cli import interrupt, screenshots
from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import look_ahead
from tilelab._cli.interface import STEPS_A_PANEL
from tilelab._cli.options import Arguments
from tilelab._cli.output import Encoded, say, show
from tilelab._cli.saving import check_keeps_game, saving
from tilelab._cli.status import status_line
from tilelab._engine.budget import Budget
from tilelab._engine.results import Solution, solution_fields
from tilelab._errors import TilelabError
from tilelab._game.game import Game, seed_for
from tilelab._game.listing import never_shuffled
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.model import Level, Move, resolved
from tilelab._render.scene import scene_as_written, scene_of
from tilelab._scan.doubts import flagged, is_scanned, suspects
from tilelab._scan.following import for_player
from tilelab._scan.refills import Prospect, hides_refills, suggest
from tilelab._search.solve import budget_for, solve_within
from tilelab._text import counted

#: Nearly all link boards are decided within this many.
_QUICK_NODES = 5000
_PROSPECTS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Solved:
    """A solution, with the question that it answers."""

    level: Level
    args: Arguments
    solution: Solution
    #: For a match-3 picture: every move, the best first.
    prospects: Sequence[Prospect] = ()

    @property
    def line(self) -> list[Move]:
        """The solution's moves, or for a link board that was not cleared, the furthest line."""
        return self.solution.moves or self.solution.furthest

    @property
    def _earlier(self) -> tuple[Move, ...]:
        return self.level.moves or () if self.args.resume else ()

    @property
    def caveat(self) -> str:
        """What the verdict on a picture rests on, if any of that is in doubt."""
        level = self.level
        if self.solution.status == "unknown" or not is_scanned(level):
            return ""
        terms = (
            [f"the reading of {screenshots.doubts_of(level)} is right"] if flagged(level) else []
        )
        if resolved(level).traits.refills and not hides_refills(level):
            terms.append("the refills are the seed's")
        return f"only if {' and '.join(terms)}" if terms else ""

    def to_dict(self) -> dict[str, Any]:
        data = solution_fields(self.solution) | screenshots.doubt_keys(self.level)
        if is_scanned(self.level):
            more = {
                "caveat": self.caveat,
                "suspects": suspects(self.level),
                "expected": [prospect._asdict() for prospect in self.prospects],
            }
            data |= {key: value for key, value in more.items() if value}
        return data

    def record(self) -> Level:
        seed = seed_for(self.level, self.args.seed)
        return self.level.replace(seed=seed, moves=[*self._earlier, *self.line])

    def start(self) -> Game:
        return _start(self.level, self.args)


def _start(level: Level, args: Arguments) -> Game:
    """The position as it is searched."""
    shuffled_by_hand = "shuffle" in resolved(level).traits.move_forms
    as_given = not (args.shuffles or (args.resume and level.moves))
    if as_given and (shuffled_by_hand or hides_refills(level)):
        level = never_shuffled(level)
    return Game(level, args.seed, resume=args.resume)


def _gain(prospect: Prospect) -> str:
    return f"{prospect.score:,.0f} points and {prospect.cleared:.1f} tiles"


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
    elif found.status == "unknown" and found.reason and is_scanned(solved.level):
        verdict = f"unknown: {found.reason}"
    elif solved.prospects:
        best = solved.prospects[0]
        refills = counted(best.refills, "refill")
        verdict = f"suggested: a move for {_gain(best)}, on average over {refills}"
    elif hides_refills(solved.level):
        verdict = "no move is legal"
    if solved.caveat:
        verdict += f", but {solved.caveat}"
    return f"{where}: {verdict} ({counted(found.nodes, 'node')}, {found.seconds:.3f} s)"


def show_in_full(where: str, solved: Solved) -> None:
    from tilelab._cli.drawing import (
        heading,
        move_text,
        show_game,
        show_moves,
        show_scene,
    )  # slow to load

    show(heading(summary(where, solved)))
    level, spec = solved.level, resolved(solved.level)
    uncleared = spec.traits.decidable and solved.solution.status != "solved"
    # A link board that is all written out needs no game, whose kernels a first run must compile.
    as_given = spec.traits.decidable and not (solved.args.resume or solved.args.shuffles)
    written = as_given and RANDOM not in chain(*spec.cells)
    written |= hides_refills(level) and not solved.args.resume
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
    if solved.prospects:
        say("\nThe best moves, as row,column, with their average gains:")
        for prospect in solved.prospects[:_PROSPECTS_SHOWN]:
            say(f"{move_text(prospect.move):11} {_gain(prospect)}")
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


def _warnings(solved: Solved) -> list[str]:
    """What heads the drawing of a line."""
    found = []
    if resolved(solved.level).traits.decidable and solved.solution.status != "solved":
        found.append("These moves do not clear the board.")
    if solved.solution.odd:
        found.append("Some counts are odd, so the picture was probably misread.")
    if flagged(solved.level):
        found.append("The cells marked ? may be misread, and these moves rest on them.")
    return found


def run(args: Arguments) -> int:
    if args.shuffles and args.overlay is not None:
        raise TilelabError("--overlay cannot show --shuffles: a shuffle moves the picture's tiles")
    if args.steps is not None and args.overlay is None:
        raise TilelabError("--steps is for the panels of --overlay, which was not given")
    limits = budget_for(args.time, args.nodes)
    threads = args.jobs or 1
    shots = screenshots.Screenshots(args)
    # A program that writes to a pipe may wait for each answer before it sends the next level.
    reads_ahead = threads > 1 or all(map(os.path.isfile, args.files))
    items, several = look_ahead(
        shots.items(args.files, args.overlay), reads_ahead or args.out is not None or not args.json
    )

    def search(level: Level) -> Solved:
        def note(searched: int, best: int) -> None:
            if not (several and threads > 1):
                score = f", best score {best:,}" if resolved(level).traits.has_score else ""
                status_line.note(counted(searched, "node") + score)

        check_keeps_game(args.out, args.files, level, args.resume)
        budget = Budget(limits.seconds, limits.nodes, interrupt.requested, note)
        if hides_refills(level) and not (args.shortest or args.shuffles):
            solved = Solved(level, args, *suggest(_start(level, args), budget))
        else:
            solution = solve_within(
                level,
                budget,
                seed=args.seed,
                resume=args.resume,
                depth=args.depth,
                jobs=1 if several else threads,
                method=args.method,
                shortest=args.shortest,
                shuffles=args.shuffles,
            )
            if is_scanned(level) and resolved(level).traits.decidable:
                solution = for_player(solution, _start(level, args))
            solved = Solved(level, args, solution)
        if args.overlay is not None:
            steps = args.steps or STEPS_A_PANEL
            shots.draw_line(args.overlay, solved.start(), solved.line, steps, _warnings(solved))
        return solved

    def quick(levels: list[Level | None]) -> Callable[[], Iterable[Solved | None]]:
        from tilelab._link.solvers.batch import pairs_as_json, prepare_batch

        plain = [None if level is None or is_scanned(level) else level for level in levels]
        nodes = min(_QUICK_NODES, limits.nodes or _QUICK_NODES)
        spelling = {"spell": lambda codes: Encoded(pairs_as_json(codes))} if args.json else {}
        batch = prepare_batch(plain, nodes, **spelling)
        return lambda: (
            Solved(level, args, found) if level and found else None
            for level, found in zip(plain, batch(), strict=True)
        )

    # These ask more of a link board than its verdict, or are refused for one.
    is_plain = not (args.shuffles or args.resume or args.depth or args.overlay or args.out)
    is_plain &= args.method != "beam" and args.seed is None
    with saving(args.out, args.files, several) as keep:
        return run_batch(
            items,
            search,
            (lambda *answer: say(summary(*answer))) if several else show_in_full,
            args.json,
            keep=lambda solved, item: args.out and keep(solved.record(), item),
            jobs=threads if several else 1,
            quick=quick if is_plain and several and reads_ahead else None,
            interruptible=True,
        )
