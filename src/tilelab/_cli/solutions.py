"""What `solve` found, for people and as a record."""

from dataclasses import dataclass
from itertools import chain

from tilelab._cli.output import counted, say, show
from tilelab._cli.starting import never_shuffled
from tilelab._engine.results import Solution
from tilelab._game.game import Game, seed_for
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.model import Level, Move


@dataclass(frozen=True, slots=True)
class Solved:
    """A solution, with the question that it answers."""

    level: Level
    seed: int | None
    resume: bool
    depth: int | None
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
        if level.family == "link" and not self._earlier:  # the search ignores shuffles
            level = never_shuffled(level)
        return Game(level, self.seed, resume=self.resume)


def summary(where: str, solved: Solved) -> str:
    found, link = solved.solution, solved.level.family == "link"
    moves = counted(len(found.moves), "move")
    within = f" within {counted(solved.depth, 'move')}" if solved.depth else ""
    aim = "clears the board" if solved.level.family != "swap" else "meets the goals"
    verdict = {
        "solved": f"solved in {moves}" + ("" if link else f", score {found.score:,}"),
        "unsolvable": f"unsolvable: no line {aim}",
        "optimal": f"optimal{within}: score {found.score:,} in {moves}",
        "best": f"best found: score {found.score:,} in {moves}",
        "unknown": f"unknown: no answer was found{within or ' in the budget'}",
    }[found.status]
    return f"{where}: {verdict} ({counted(found.nodes, 'node')}, {found.seconds:.3f} s)"


def show_in_full(where: str, solved: Solved) -> None:
    from tilelab._cli.drawing import heading, show_game, show_moves, show_scene  # slow to load
    from tilelab._render.scene import scene_as_written, scene_of

    show(heading(summary(where, solved)))
    level = solved.level
    uncleared = level.family == "link" and solved.solution.status != "solved"
    # A link board that is all written out needs no game, whose kernels a first run must compile.
    written = level.family == "link" and not solved.resume and RANDOM not in chain(*level._cells)
    scene = scene_as_written(level) if written else scene_of(solved.start())
    show_scene(level, scene)
    if uncleared:
        tiles = sum(name not in (EMPTY, HOLE) for name in chain(*scene.board))
        say(
            f"\nThe longest line found removes {len(solved.line)} of {counted(tiles // 2, 'pair')}."
        )
    if not solved.line:
        return
    say("\nMoves, as row,column:")
    show_moves(solved.line)
    if uncleared or level.family != "link":
        game = solved.start()
        for move in solved.line:
            game.play(move)
        if level.family == "tap" and game.outcome == "won":
            say("\nThey clear the board.")
            return
        say("\nWhat remains:" if uncleared else "\nAfter them:")
        show_game(game)
