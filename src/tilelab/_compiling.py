"""`compile`: filling the cache of kernels, by doing a little of everything that needs one."""

import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from subprocess import Popen

from tilelab._core import ahead
from tilelab._engine.budget import MAX_JOBS, Budget
from tilelab._errors import TilelabError
from tilelab._game.deal import deal
from tilelab._game.families import engine_for
from tilelab._game.game import Game
from tilelab._lab.arguments import check_level, read_count
from tilelab._lab.check import check
from tilelab._lab.playtest import playtest
from tilelab._lab.trial import has_chance
from tilelab._level.model import Level, resolved
from tilelab._search.bot_names import BOTS
from tilelab._search.hints import hint
from tilelab._search.solve import solve
from tilelab._verify.verifier import verify

_POLL_SECONDS = 0.05


def _usual_levels() -> list[Level]:
    """Between them, they need the kernels of every level of up to 16 x 16. The slowest is first."""
    swap = {"size": (6, 6), "move_limit": 2, "goals": {"score": 10**6}}
    return [
        Level(rules="modern", **swap),
        Level(rules="classic", **swap),
        Level(rules="link", size=(4, 4), options={"shuffles": 1, "gravity": "down"}),
        Level(rules="samegame", size=(5, 5), colors=3),
        Level(["1 2 3 3", "2 4 4 1"], rules="link"),
    ]


def _use_environment(level: Level) -> None:
    import gymnasium

    envs = gymnasium.make_vec(f"tilelab.envs:tilelab/{level.family.title()}-v0", level=level)
    envs.reset(seed=0)
    positions = envs.positions()  # type: ignore[attr-defined]
    positions.redraw()
    positions.hashes()
    positions.bot_actions("random")
    positions.rollout(moves=1)


def _use_link(level: Level) -> None:
    from tilelab._link.index import LinkIndex
    from tilelab._link.rules.setup import Setup
    from tilelab._link.solvers.batch import prepare_batch
    from tilelab._link.solvers.lockstep import compile_kernels
    from tilelab._link.solvers.solve import solve_link

    setup = Setup(level)
    solve_link(setup, setup.as_given(0)[0], Budget(nodes=1))  # `solve` never searches a deal
    prepare_batch([level], 1)()
    if setup.options.gravity != "none":
        compile_kernels()
    if pairs := (index := LinkIndex(level)).pairs():
        index.any_pair()
        index.remove(*pairs[0].move)
        index.undo()
    with suppress(TilelabError):  # it has nothing to deal, or cannot be made so easy
        deal(level, difficulty="easy")


def _use(level: Level) -> None:
    game, traits, engine = Game(level), resolved(level).traits, engine_for(level)
    engine.kernel_table(*engine.kernels)
    if moves := game.legal_moves():
        _ = game.copy().play(moves[0]).events
    for bot in BOTS:
        hint(game, bot=bot)
    playtest(level, bot="random", games=1, max_moves=1, jobs=1)
    list(verify(level, [{"seed": 0, "moves": []}]))
    check(level)
    solve(level, nodes=1, shortest=not traits.refills or level.goals is not None)
    if traits.has_kinds:
        _use_link(level)
    if find_spec("gymnasium"):
        with suppress(TilelabError):  # a board of one cell has no actions
            _use_environment(level)


def _kernels_needed(level: Level) -> object:
    """Levels for which this is equal need the same kernels."""
    traits, settings = resolved(level).traits, resolved(level).settings
    if traits.has_kinds:
        return settings.gravity != "none", bool(settings.shuffles), has_chance(level)
    return engine_for(level).rules.layout, level.goals is None


def _on_processes(levels: list[Level], jobs: int) -> None:
    running: list[Popen[bytes]] = []
    try:
        while levels or running:
            while levels and len(running) < jobs:
                running.append(ahead.start(partial(_use, levels.pop(0))))
            time.sleep(_POLL_SECONDS)
            running = [process for process in running if process.poll() is None]
    finally:
        ahead.stop(running)


def compile(
    levels: Level | Iterable[Level] | None = None,
    *,
    jobs: int | None = None,
) -> None:
    """Compile the kernels that these levels need, and cache them, so that no later run waits.

    By default that is for all levels of up to 16 x 16, and for all link levels. It works on `jobs`
    processes, by default one a processor.
    """
    given = _usual_levels() if levels is None else [levels] if isinstance(levels, Level) else levels
    jobs, distinct = read_count("jobs", jobs, MAX_JOBS) or ahead.processors(), {}
    for level in given:
        check_level("compile", level)
        distinct[level if levels is None else _kernels_needed(level)] = level
    if jobs > 1 and len(distinct) > 1:
        _on_processes(list(distinct.values()), jobs)
    # This finds what is cached, and raises whatever stopped another process.
    for level in distinct.values():
        _use(level)
