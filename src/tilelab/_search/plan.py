"""Spending a budget on the searches for a position, and saying what they have proved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from math import ceil, inf, prod, sqrt
from typing import NamedTuple

from tilelab._core.kernel_table import PLAYING, WON
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._engine.results import Solution, Status
from tilelab._errors import TilelabError
from tilelab._level.model import resolved
from tilelab._messages import Message
from tilelab._search.beam import Beam, widest
from tilelab._search.exact import BreadthFirst, DepthFirst
from tilelab._search.problem import LOWEST, MEMORY, Line, Problem, Runner

#: With a budget of nodes, this many runs go side by side however many threads there are, so that
#: the threads cannot change the result.
_REPEATABLE_LANES = 4

#: The share of the budget for runs from the root, where a family has variants and where it has not.
_FIRST_SHARE, _LONE_FIRST_SHARE = 0.3, 0.6
#: The most of a line that a later run keeps.
_LONGEST_OPENING = 0.7
#: Multiples of this, less their whole parts, spread evenly from 0 to 1.
_GOLDEN = 0.618

#: A family's variants leave this bit, and all above, for the number that picks the noise.
_NOISE_SHIFT = 16


@dataclass
class _Lineage:
    """A variant, and the best line that it and its noisy runs have found."""

    variant: int
    line: Line | None = None

    @property
    def score(self) -> int:
        return LOWEST if self.line is None else self.line.score


class _Run(NamedTuple):
    lineage: _Lineage
    width: int
    noise: int = 0
    opening: tuple[int, ...] = ()


class Restarts:
    """Keeps the best line of all its runs."""

    def __init__(self, problem: Problem, runner: Runner) -> None:
        self._problem, self._runner = problem, runner
        self._lanes = runner.jobs if runner.budget.nodes is None else _REPEATABLE_LANES
        self._variants = problem.engine.variants(problem.root)
        self._first = _Lineage(self._variants[0])
        self._noises = count(1)
        self._width = 0  # the widest so far from the root
        self._nodes_a_width = 1.0  # of a run from the root
        self.best: Line | None = None
        #: Where the latest run had got to, if the budget ended it.
        self.lead: tuple[int, ...] = ()
        #: Whether a run had room for every position, so that more runs are of no use.
        self.saw_all = False

    @property
    def finished(self) -> bool:
        won = self._problem.to_win and self.best is not None
        return won or self.saw_all or self._runner.spent

    def offer(self, line: Line | None) -> None:
        """Keep a line if it is the best so far."""
        if line is not None and (self.best is None or line.score > self.best.score):
            self.best, self._runner.best_score = line, line.score

    def widen(self, nodes: float) -> None:
        """Make ever wider runs from the root, within about this many nodes. The first is free."""
        limit, cap = self._runner.nodes + nodes, widest(self._problem, MEMORY)
        while not self.finished and self._width < cap:
            width = min(cap, 4 * self._width or 1)
            if self._width and self._runner.nodes + width * self._nodes_a_width > limit:
                return
            self._run([_Run(self._first, width)])

    def use_the_rest(self) -> None:
        """Go on until the budget is spent, or a win is found where one is wanted."""
        self.widen(self._affordable() / 100)  # for a fair measure of the pace
        if self._problem.to_win:
            self._hunt()
        while not self.finished:
            # More nodes are best spent partly on wider runs, and partly on more of them.
            whole = self._affordable()
            runs = max(10.0, sqrt(sqrt(whole)) / 2.2)
            self._refine(self._try_variants(whole, runs), whole / runs)

    def _affordable(self) -> float:
        """Without a limit, plans are made for a billion nodes at a time."""
        return min(self._runner.affordable(), 1e9)

    def _width_for(self, nodes: float, part: float = 1) -> int:
        """The width of a run that takes this many nodes, for this last part of a game."""
        cost = self._nodes_a_width * part
        return max(1, min(int(nodes / cost), widest(self._problem, MEMORY // self._lanes)))

    def _hunt(self) -> None:
        """Look for a win with ever wider runs, and with noise once they can grow no more."""
        while not self.finished:
            width = min(4 * self._width, self._width_for(self._affordable() / 2 / self._lanes))
            runs = [_Run(self._first, width, next(self._noises)) for _ in range(self._lanes)]
            if width > self._width:
                runs[0] = _Run(self._first, width)
            self._run(runs)

    def _try_variants(self, whole: float, runs: float) -> list[_Lineage]:
        """Run each of the most promising variants from the root."""
        variants, has_variants = self._variants, self._problem.has("expand")
        entrants = ceil(runs * _FIRST_SHARE / self._lanes if has_variants else 1) * self._lanes
        share = _FIRST_SHARE if has_variants else _LONE_FIRST_SHARE
        width = self._width_for(whole * share / entrants)
        lineages = [self._first]
        lineages += (_Lineage(variants[n % len(variants)]) for n in range(1, entrants))
        noises = [next(self._noises) if n >= len(variants) else 0 for n in range(entrants)]
        self._run([_Run(each, width, noise) for each, noise in zip(lineages, noises, strict=True)])
        return lineages

    def _refine(self, lineages: list[_Lineage], nodes: float) -> None:
        """Rerun the ends of the best lines with noise. Later runs keep more, of fewer lines."""
        whole, began = self._affordable(), self._runner.nodes
        while not self.finished and self._runner.nodes - began < 1e9:
            left = min(1, self._affordable() / whole)
            lineages.sort(key=lambda lineage: -lineage.score)
            leaders = lineages[: max(1, ceil(len(lineages) / 2 * left * left))]
            runs = []
            for _ in range(self._lanes):
                noise = next(self._noises)
                lineage = leaders[noise % len(leaders)]
                moves = lineage.line.moves if lineage.line else ()
                part = _LONGEST_OPENING * (0.6 * (1 - left) + 0.4 * (noise * _GOLDEN % 1))
                width = self._width_for(min(nodes, left * whole / 2 / self._lanes), 1 - part)
                runs.append(_Run(lineage, width, noise, moves[: int(part * len(moves))]))
            self._run(runs)

    def _run(self, runs: Sequence[_Run]) -> None:
        for first in range(0, len(runs), self._lanes):
            if not self.finished:
                self._run_side_by_side(runs[first : first + self._lanes])

    def _run_side_by_side(self, runs: Sequence[_Run]) -> None:
        beams = [
            Beam(self._problem, width, lineage.variant | noise << _NOISE_SHIFT, opening)
            for lineage, width, noise, opening in runs
        ]
        self._runner.run(beams)
        for run, beam in zip(runs, beams, strict=True):
            line = beam.line()
            self.offer(line)
            if line is not None and line.score > run.lineage.score:
                run.lineage.line = line
            if not beam.done:
                self.lead = beam.lead()
            elif not run.opening and run.width >= self._width:
                self._width, self._nodes_a_width = run.width, beam.nodes / run.width
                self.saw_all |= not beam.overflowed and not run.noise


#: How far a level with refills is searched when it has no goals, no move limit and no depth.
OPEN_ENDED_DEPTH = 10
#: No line is longer.
MAX_DEPTH = 5000

Answer = tuple[Status, Line | None]


def search(
    engine: Engine, state: Struct, runner: Runner, depth: int | None, method: str, shortest: bool
) -> Solution:
    """`solve`, once its arguments have been checked."""
    if depth is not None and depth > MAX_DEPTH:
        raise TilelabError(Message("solve_too_deep", most=MAX_DEPTH, depth=depth))
    has_goals = bool(engine.goals(state))
    if shortest and not has_goals and resolved(engine.level).traits.refills:
        raise TilelabError(Message("solve_shortest_no_goals"))
    to_win = has_goals or shortest
    if state["outcome"] != PLAYING:
        ended: Status = "solved" if state["outcome"] == WON else "unsolvable"
        return Solution(ended if to_win else "optimal", [], int(state["score"]), 0, 0.0)

    problem = Problem(engine, state, to_win, _horizon(engine, state, depth, to_win))
    # Compile all that may be needed, before the clock starts.
    engine.kernel_table("legal")
    Beam(problem, 1, engine.variants(state)[0], ()).advance(0)
    if method != "beam":
        DepthFirst(problem, 0).advance(0)
    if shortest:
        BreadthFirst(problem, 0).advance(0)
    runner.budget.begin()
    if shortest:
        status, line = _fewest_moves(problem, runner, method)
    else:
        status, line = _best_line(problem, runner, method, depth)
    line = line or Line((), int(state["score"]))
    moves = [engine.decode(move) for move in line.moves]
    return Solution(status, moves, line.score, runner.nodes, runner.budget.elapsed)


def _horizon(engine: Engine, state: Struct, depth: int | None, to_win: bool) -> int:
    level = engine.level
    if not resolved(level).traits.refills:
        return prod(level.shape)  # every move takes a tile
    if level.move_limit is not None:
        return min(level.move_limit - int(state["moves_played"]), depth or MAX_DEPTH, MAX_DEPTH)
    return min(depth or (MAX_DEPTH if to_win else OPEN_ENDED_DEPTH), MAX_DEPTH)


def _walk(problem: Problem, opening: tuple[int, ...], most: int) -> tuple[Line, list[int]]:
    """Play on with arbitrary moves, at most `most`. Also returns how many each was one of."""
    engine, state, moves = problem.engine, problem.after(opening), list(opening)
    choices: list[int] = []
    while state["outcome"] == PLAYING and len(choices) < most:
        legal = engine.legal_codes(state)
        choices.append(len(legal))
        moves.append(legal[len(moves) * 7919 % len(legal)])
        engine.play(state, moves[-1])
    return Line(tuple(moves), int(state["score"])), choices


def _exact_nodes(problem: Problem) -> float:
    """A rough guess at what the exact search needs: the product of the choices along one line."""
    _, choices = _walk(problem, (), min(problem.horizon, 40))
    # Tap moves mostly commute, so the table and the bound leave far fewer positions than lines.
    return float(prod(choices)) ** (0.65 if problem.has("bound") else 1)


def _best_line(problem: Problem, runner: Runner, method: str, depth: int | None) -> Answer:
    """The best score, or any win."""
    beams = Restarts(problem, runner)

    def prove(part: float, most: float = inf) -> Status | None:
        """Give the exact search this part of what is left."""
        if runner.spent or (problem.to_win and beams.best):
            return None
        nodes = min(runner.nodes_left * part, most)
        to_beat = beams.best.score if beams.best else LOWEST
        exact = DepthFirst(problem, min(nodes, runner.affordable() * part), to_beat=to_beat)
        runner.run([exact], nodes=nodes, seconds=runner.seconds_left * part)
        beams.offer(exact.line())
        if not exact.done:
            return None
        if problem.to_win:
            return "solved" if beams.best else "unknown" if exact.cut_short else "unsolvable"
        return "best" if exact.cut_short and problem.horizon != depth else "optimal"

    beams.widen(0)  # a first line, which the exact search needs only to beat
    verdict = None
    if method != "beam":
        needed = _exact_nodes(problem)
        beams.widen(min(needed / 20, runner.affordable() / 50))
        if method == "exact" or beams.saw_all:
            verdict = prove(1)
        elif needed < 30 * runner.affordable():
            verdict = prove(0.7)
        else:
            verdict = prove(0.01, 2000)  # enough if the first line has met the bound
    if verdict is None and method != "exact":
        beams.use_the_rest()
        if beams.saw_all and method == "auto":
            verdict = prove(1)

    if verdict is not None:
        return verdict, beams.best
    if problem.to_win:
        return "solved" if beams.best else "unknown", beams.best
    # Even the first run may have been stopped. Without refills, only a finished line counts.
    refills = resolved(problem.engine.level).traits.refills
    rest = int(not beams.lead) if refills else problem.horizon
    return "best", beams.best or _walk(problem, beams.lead, rest)[0]


def _fewest_moves(problem: Problem, runner: Runner, method: str) -> Answer:
    """`best` is a win that has not been proved the shortest."""
    beams = Restarts(problem, runner)
    beams.widen(0)
    if method == "auto":
        beams.widen(min(_exact_nodes(problem) / 20, runner.affordable() / 10, 1e7))
    known = beams.best
    if known is not None:
        problem = replace(problem, horizon=len(known.moves) - 1)

    finished, cut_short, line = (True, False, None)
    if problem.horizon:
        finished, cut_short, line = _search_by_length(problem, runner)
    if line or known:
        return "solved" if finished else "best", line or known
    return "unsolvable" if finished and not cut_short else "unknown", None


def _search_by_length(problem: Problem, runner: Runner) -> tuple[bool, bool, Line | None]:
    """Whether the search finished, whether the horizon cut it short, and a shortest win.

    It goes breadth-first while memory lasts, then depth-first, one move deeper each time.
    """
    broad = BreadthFirst(problem, min(runner.nodes_left, 1e9))
    runner.run([broad])
    if not broad.full:
        return broad.done, broad.cut_short, broad.line()
    ruled_out = broad.ruled_out
    del broad
    for horizon in range(ruled_out + 1, problem.horizon + 1):
        deep = DepthFirst(replace(problem, horizon=horizon), runner.nodes_left)
        runner.run([deep])
        if (line := deep.line()) or not deep.done or not deep.cut_short:
            return deep.done, False, line
        del deep
    return True, True, None
