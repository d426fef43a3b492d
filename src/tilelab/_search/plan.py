"""Choosing among the searches for a position, and saying what they have proved."""

from dataclasses import replace
from math import inf, prod

from tilelab._core.kernel_table import PLAYING, WON
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._engine.budget import Budget
from tilelab._engine.results import Solution, Status
from tilelab._errors import TilelabError
from tilelab._level.model import resolved
from tilelab._search.beam import Beam
from tilelab._search.exact import DepthFirst
from tilelab._search.problem import LOWEST, Line, Problem, Runner
from tilelab._search.restarts import Restarts
from tilelab._search.shortest import BreadthFirst

#: How far a level with refills is searched when it has no goals, no move limit and no depth.
OPEN_ENDED_DEPTH = 10
#: No line is longer.
MAX_DEPTH = 5000

Answer = tuple[Status, Line | None]


def search(
    engine: Engine,
    state: Struct,
    budget: Budget,
    *,
    depth: int | None,
    jobs: int,
    method: str,
    shortest: bool,
) -> Solution:
    """`solve`, once its arguments have been checked."""
    if depth is not None and depth > MAX_DEPTH:
        raise TilelabError(f"depth must be at most {MAX_DEPTH}, not {depth}")
    has_goals = bool(engine.goals(state))
    if shortest and not has_goals and resolved(engine.level).traits.refills:
        raise TilelabError("shortest finds the fewest moves to meet goals, and this level has none")
    to_win = has_goals or shortest
    if state["outcome"] != PLAYING:
        ended: Status = "solved" if state["outcome"] == WON else "unsolvable"
        return Solution(ended if to_win else "optimal", [], int(state["score"]), 0, 0.0)

    problem = Problem(engine, state, to_win, _horizon(engine, state, depth, to_win))
    _compile(problem, method, shortest)
    budget.begin()
    runner = Runner(budget, jobs)
    if shortest:
        status, line = _fewest_moves(problem, runner, method)
    else:
        status, line = _best_line(problem, runner, method, depth)
    line = line or Line((), int(state["score"]))
    moves = [engine.decode(move) for move in line.moves]
    return Solution(status, moves, line.score, runner.nodes, budget.elapsed)


def _horizon(engine: Engine, state: Struct, depth: int | None, to_win: bool) -> int:
    level = engine.level
    if not resolved(level).traits.refills:
        return prod(level.shape)  # every move takes a tile
    if level.move_limit is not None:
        return min(level.move_limit - int(state["moves_played"]), depth or MAX_DEPTH, MAX_DEPTH)
    return min(depth or (MAX_DEPTH if to_win else OPEN_ENDED_DEPTH), MAX_DEPTH)


def _compile(problem: Problem, method: str, shortest: bool) -> None:
    """Compile all that may be needed, before the clock starts."""
    problem.engine.kernel_table("legal")
    Beam(problem, 1, problem.engine.variants(problem.root)[0], ()).advance(0)
    if method != "beam":
        DepthFirst(problem, 0).advance(0)
    if shortest:
        BreadthFirst(problem, 0).advance(0)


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
