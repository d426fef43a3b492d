"""What `solve` found, for people and as a record."""

from dataclasses import dataclass
from itertools import chain

from tilelab._cli.output import counted, say, show
from tilelab._engine.results import Solution
from tilelab._game.game import Game, seed_for
from tilelab._game.listing import never_shuffled
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.model import Level, Move, resolved


@dataclass(frozen=True, slots=True)
class Solved:
    """A solution, with the question that it answers."""

    level: Level
    seed: int | None
    resume: bool
    depth: int | None
    shuffles: bool
    solution: Solution

    @property
    def line(self) -> list[Move]:
        """The solution's moves, or for a link board that was not cleared, the furthest line."""
        return self.solution.moves or self.solution.furthest

    @property
    def _earlier(self) -> tuple[Move, ...]:
        return self.level.moves or () if self.resume else ()

    def record(self) -> Level:
        seed = seed_for(self.level, self.seed)
        return self.level.replace(seed=seed, moves=[*self._earlier, *self.line])

    def start(self) -> Game:
        level = self.level
        if "shuffle" in resolved(level).traits.move_forms and not (self._earlier or self.shuffles):
            level = never_shuffled(level)  # as it was searched
        return Game(level, self.seed, resume=self.resume)


def summary(where: str, solved: Solved) -> str:
    found, traits = solved.solution, resolved(solved.level).traits
    moves = counted(len(found.moves), "move")
    within = f" within {counted(solved.depth, 'move')}" if solved.depth else ""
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
    from tilelab._render.scene import scene_as_written, scene_of

    show(heading(summary(where, solved)))
    level, spec = solved.level, resolved(solved.level)
    uncleared = spec.traits.decidable and solved.solution.status != "solved"
    # A link board that is all written out needs no game, whose kernels a first run must compile.
    as_given = spec.traits.decidable and not (solved.resume or solved.shuffles)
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
