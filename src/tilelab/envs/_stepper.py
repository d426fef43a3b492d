"""`Stepper`: runs the kernels on rows of environments, which play some levels of a task."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import accumulate, pairwise
from time import perf_counter
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from tilelab._core.jit import address_of
from tilelab._core.kernel_table import HEAD
from tilelab._core.observation import MARGIN
from tilelab._core.structs import Layout, Struct, aligned_rows
from tilelab._engine.base import Engine
from tilelab._engine.budget import MAX_JOBS
from tilelab._errors import TilelabError
from tilelab._game.game import Game, game_at
from tilelab._search import bots
from tilelab._search.bot_names import bot_name
from tilelab.envs import _stepping as stepping
from tilelab.envs._state import fingerprint
from tilelab.envs._stepping import ENV, STATE_AT
from tilelab.envs._task import SPARE_STEPS, Outputs, Task

Rows = NDArray[np.uint8]

_SLOTS = "start", "legal", "play", "observe", "action", "move_of", "mask"
#: Bots return to Python about this often, so that Ctrl-C is heard.
_SECONDS_A_CALL = 0.01


def records(rows: Rows, layout: Layout = ENV) -> NDArray[np.void]:
    """The rows as NumPy sees their fields."""
    return rows[:, : layout.size].view(layout.dtype)[:, 0]


def read_weights(given: Any, levels: int) -> tuple[float, ...]:
    try:
        weights = np.ones(levels) if given is None else np.array(given, float)
    except (TypeError, ValueError):
        weights = np.zeros(0)
    if weights.shape != (levels,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise TilelabError(f"level_weights: expected {levels} numbers from 0, one for each level")
    if not weights.any():
        raise TilelabError("level_weights: at least one must be above 0")
    return tuple(weights.tolist())


def read_seeds(given: Any, count: int) -> NDArray[np.uint64]:
    """A seed for each row: as given, or drawn from a generator or from one seed."""
    try:
        if not isinstance(given, Sequence | np.ndarray):
            return np.random.default_rng(given).integers(2**63, size=count, dtype=np.uint64)
        seeds = np.asarray(given)
        if seeds.shape == (count,) and seeds.dtype.kind in "iu" and (seeds >= 0).all():
            return seeds.astype(np.uint64)
    except (TypeError, ValueError):
        pass
    raise TilelabError(f"seed: expected a whole number from 0, a Generator, or {count} seeds")


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a fork has none of its parent's threads."""
    return ThreadPoolExecutor(MAX_JOBS, "tilelab")


def _shared_out(run: Callable[[slice], Any], count: int, jobs: int) -> list[Any]:
    """Run on equal parts of `count` rows, the first on this thread."""
    first, *others = (slice(*ends) for ends in pairwise(count * n // jobs for n in range(jobs + 1)))
    futures = [_pool(os.getpid()).submit(run, part) for part in others]
    try:
        return [run(first), *(future.result() for future in futures)]
    finally:
        wait(futures)


def _paced(whole: slice) -> Iterator[slice]:
    start, size = whole.start, 4
    while start < whole.stop:
        began = perf_counter()
        yield slice(start, min(start + size, whole.stop))
        start += size
        size *= 8 if perf_counter() - began < _SECONDS_A_CALL else 1


class Stepper:
    """It never changes, and threads may share it. Kernels trust that each row is `ready`."""

    def __init__(self, task: Task, engines: tuple[Engine, ...], weights: Any = None) -> None:
        self.task, self.engines, self.weights = task, engines, read_weights(weights, len(engines))
        self._specs = aligned_rows(len(engines), stepping.LEVEL_SPEC.size)
        family, totals = task.family, list(accumulate(map(Fraction, self.weights)))
        specs = records(self._specs, stepping.LEVEL_SPEC)
        for spec, engine, total in zip(specs, engines, totals, strict=True):
            spec["kernel_table"] = engine.kernel_table(*engine.kernels.keys() & _SLOTS).address
            spec["threshold"] = -(-total * 2**32 // totals[-1])
            spec["max_steps"] = task.max_steps or family.most_moves(engine.level) + SPARE_STEPS
            spec["unlisted_move"] = engine.unlisted_move
            colors = len(task.color_planes), task.compact
            spec["obs_layout"] = (family.rows, family.cols, *colors, *engine.level.shape, 0)
            sources = task.plane_sources(engine)
            spec["rearranged"], spec["sources"][: len(sources)] = len(sources), sources
        self._largest = max(engines, key=lambda engine: engine.layout.size)
        self._connected: set[str] = set()
        self._this_thread = threading.local()
        self.no_outputs = task.new_outputs(0, 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Stepper, (self.task, self.engines, self.weights)

    @cached_property
    def fingerprints(self) -> list[int]:
        return [fingerprint(engine, at) for at, engine in enumerate(self.engines)]

    def new_rows(self, count: int) -> Rows:
        return aligned_rows(count, STATE_AT + max(engine.state_size for engine in self.engines))

    def game(self, row: Rows) -> Game:
        """A row's game, without its past."""
        env = records(row[None])[0]
        engine: Engine = self.engines[env["level"]]
        state = Struct(engine.layout)
        state.bytes[: engine.state_size] = row[STATE_AT : STATE_AT + engine.state_size]
        return game_at(engine, state, int(env["seed"]))

    def _connect(self, *slots: str) -> None:
        if not self._connected.issuperset(slots):
            for engine in self.engines:
                engine.kernel_table(*slots)
            self._connected.update(slots)

    def _workspace(self) -> tuple[Struct, Rows, NDArray[np.int32]]:
        """A spare state, an OBS_BUFFER and room for legal moves."""
        kept = vars(self._this_thread)
        if "workspace" not in kept:
            largest = max(self.no_outputs[0].shape[1], self.task.family.actions)
            kept["workspace"] = (
                Struct(HEAD, Struct(self._largest.layout).bytes),
                aligned_rows(1, largest + MARGIN),
                np.empty(max(engine.max_moves for engine in self.engines), np.int32),
            )
        return kept["workspace"]  # type: ignore[no-any-return]

    def choose_episode(self, rows: Rows, at: int) -> None:
        stepping.choose_episode(self._specs, rows, at)

    def advance(self, rows: Rows, commands: Any, outputs: Outputs, jobs: int = 1) -> None:
        """Give each row an action or another command, and write the outputs that have rows."""
        task, specs = self.task.record, self._specs
        if jobs == 1:
            undealt = stepping.advance(task, specs, rows, *self._workspace(), commands, *outputs)
        else:

            def run(part: slice) -> int:
                own = (each[part] for each in (commands, *outputs))
                return stepping.advance(task, specs, rows[part], *self._workspace(), *own)

            undealt = max(_shared_out(run, len(rows), jobs))
        if undealt != stepping.DONE:
            self.task.undealt(self.engines, undealt)

    def tell_all(self, rows: Rows, command: int, outputs: Outputs | None = None) -> None:
        self.advance(rows, np.full(len(rows), command, np.int64), outputs or self.no_outputs)

    def redraw(self, rows: Rows, seeds: NDArray[np.uint64]) -> None:
        self._connect("resample_hidden")
        stepping.redraw(self._specs, rows, seeds)

    def hashes(self, rows: Rows, with_chance: bool) -> NDArray[np.uint64]:
        self._connect("resample_hidden", "key")
        hashes = np.empty(len(rows), np.uint64)
        stepping.write_hashes(self._specs, rows, self._workspace()[0], with_chance, hashes)
        return hashes

    def _player(self, bot: str) -> bots.Player:
        """This thread's. A family's levels differ only in the room that it needs."""
        self._connect(*bots.slots_for(self._largest, bot))
        kept: dict[str, bots.Player] = vars(self._this_thread)
        return kept.get(bot) or kept.setdefault(bot, bots.Player(self._largest, bot))

    def bot_actions(self, rows: Rows, bot: str, seed: Any, jobs: int = 1) -> NDArray[np.int64]:
        bot, seeds = bot_name(bot), read_seeds(seed, len(rows))
        entry = address_of(bots.seeded_move, (*bots.SIGNATURE, types.uint64))
        actions = np.empty(len(rows), np.int64)

        def run(whole: slice) -> None:
            memory = self._player(bot).bot, self._workspace()[2]
            for part in _paced(whole):
                stepping.choose(self._specs, rows[part], entry, *memory, seeds[part], actions[part])

        _shared_out(run, len(rows), jobs)
        return actions

    def roll_out(self, rows: Rows, bot: str, moves: int | None, seed: Any) -> None:
        seeds, most = read_seeds(seed, len(rows)), -1 if moves is None else moves
        entry = address_of(bots.play_out, (*bots.SIGNATURE, types.uint64, types.int64))
        memory = self._player(bot_name(bot)).bot, self._workspace()[2]
        try:
            for part in _paced(slice(0, len(rows))):
                stepping.roll_out(self._specs, rows[part], entry, *memory, seeds[part], most)
        finally:
            self.tell_all(rows, stepping.LOOK)


@lru_cache(16)
def stepper_for(task: Task, engines: tuple[Engine, ...]) -> Stepper:
    """For games of levels other than the task's own. Raises `LevelError` unless they fit."""
    for engine in engines:
        task.check_fits(engine)
    return Stepper(task, engines)
