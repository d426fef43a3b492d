"""`solve`: checks its arguments, and hands the position to the search that suits it."""

from math import isfinite
from numbers import Integral, Real
from typing import Literal, get_args

from tilelab._engine.base import SolvingEngine
from tilelab._engine.budget import MAX_JOBS, Budget
from tilelab._engine.results import Solution
from tilelab._errors import TilelabError
from tilelab._game.families import engine_class
from tilelab._game.game import Game, position_of, seed_for
from tilelab._level.model import Level, resolved
from tilelab._messages import Message

Method = Literal["auto", "exact", "beam"]
METHODS: tuple[Method, ...] = get_args(Method)

DEFAULT_SECONDS = 10.0
#: More than any search reaches, and small enough for the kernels to count.
_ENDLESS_NODES = 2**60


def solve(
    level: Level | Game,
    *,
    time: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    jobs: int = 1,
    method: Method = "auto",
    shortest: bool = False,
    shuffles: bool = False,
    seed: int | None = None,
    resume: bool = False,
) -> Solution:
    """Clear a link board, meet a level's goals, or find the best score.

    A `Game` is solved from where it stands, and is left as it is. A level is solved from its
    start, or with `resume` from the end of its recorded moves. The search knows the seed, and so
    the refills. The solution's `moves` lead on from that position; its `score` is the game's
    score after them.

    The search stops after `time` seconds (compilation aside) or about `nodes` positions, and
    after 10 seconds if neither is given. With `nodes` alone, the result repeats exactly, whatever
    the number of threads in `jobs`. `depth` limits a swap search to that many moves. `shortest`
    asks for the fewest moves that meet the goals, or that clear a tap board. With `shuffles`,
    a link line may spend a shuffle in hand.
    """
    return solve_within(
        level,
        budget_for(time, nodes),
        seed=seed,
        resume=resume,
        depth=depth,
        jobs=jobs,
        method=method,
        shortest=shortest,
        shuffles=shuffles,
    )


def budget_for(time: float | None, nodes: int | None) -> Budget:
    """The budget that a user's `time` and `nodes` stand for."""
    if time is not None and not (isinstance(time, Real) and isfinite(time) and time > 0):
        raise TilelabError(f"time must be a number of seconds above 0, not {time!r}")
    if nodes is not None:
        nodes = min(_count("nodes", nodes), _ENDLESS_NODES)
    return Budget(DEFAULT_SECONDS if time is None and nodes is None else time, nodes)


def solve_within(
    given: Level | Game,
    budget: Budget,
    *,
    seed: int | None = None,
    resume: bool = False,
    depth: int | None = None,
    jobs: int = 1,
    method: str = "auto",
    shortest: bool = False,
    shuffles: bool = False,
) -> Solution:
    """`solve`, for a caller with its own budget. Cancelling it gives the best line so far."""
    if not isinstance(given, Level | Game):
        raise TypeError("solve takes a Level or a Game: make one with tilelab.load")
    if isinstance(given, Game) and (seed is not None or resume):
        raise TilelabError("seed and resume are for a level: a game already has its position")
    level = given.level if isinstance(given, Game) else given
    if method not in METHODS:
        raise TilelabError(f"unknown method {method!r}: choose from {', '.join(METHODS)}")
    if jobs != 1 and _count("jobs", jobs) > MAX_JOBS:
        raise TilelabError(f"jobs must be at most {MAX_JOBS}, not {jobs}")
    if depth is not None and _count("depth", depth) and not resolved(level).traits.refills:
        raise TilelabError(Message("solve_depth_unused", family=level.family))

    family = engine_class(level.family)
    if issubclass(family, SolvingEngine):
        if method == "beam":
            raise TilelabError(Message("solve_link_beam"))
        if isinstance(given, Level) and not (resume and level.moves):
            return family.solve_as_given(level, seed_for(level, seed), budget, shuffles)
    elif method == "beam" and shortest:
        raise TilelabError(Message("solve_shortest_beam"))
    elif shuffles:
        raise TilelabError(Message("solve_shuffles_unused", family=level.family))

    game = given if isinstance(given, Game) else Game(given, seed, resume=resume)
    engine, state = position_of(game)
    if isinstance(engine, SolvingEngine):
        return engine.solve(state, budget, shuffles)
    from tilelab._search.plan import search
    from tilelab._search.problem import Runner

    return search(engine, state, Runner(budget, jobs), depth, method, shortest)


def _count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or int(value) < 1:
        raise TilelabError(f"{name} must be a whole number from 1, not {value!r}")
    return int(value)
