"""`Task`: the spaces and the reward of an environment, which its levels decide and share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from operator import index
from os import PathLike
from typing import Any, Literal, get_args

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tilelab._core.kernel_table import HEAD
from tilelab._core.observation import MARGIN, MOST_COUNTS, OBS_LAYOUT
from tilelab._core.structs import Struct, aligned_rows
from tilelab._engine.base import Engine
from tilelab._errors import IllegalMoveError, LevelError, TilelabError
from tilelab._formats.reading import load_all
from tilelab._game.families import engine_for
from tilelab._game.game import Game
from tilelab._level import Level
from tilelab._level.families import TRAITS
from tilelab._level.field_errors import short_repr
from tilelab._level.model import resolved
from tilelab._level.values import as_choice, as_whole
from tilelab.envs import _stepping as stepping
from tilelab.envs._families import Family

Source = Level | str | PathLike[str]
Levels = Source | Iterable[Source]
Reward = Literal["score", "goals", "win"]
Observation = dict[str, NDArray[Any]]
Info = dict[str, Any]
#: The boards, the figures and the masks of some environments.
Outputs = tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.int8]]

#: By default, an episode may take this many steps more than its level's longest game.
SPARE_STEPS = 1000
MOST_STEPS = 2**31 - 1
_MOST_COMPACT = 255


def checked(name: str, read: Callable[..., Any], value: Any, *context: Any) -> Any:
    """An argument as `read` takes it, or an error that names it."""
    try:
        return read(value, *context)
    except ValueError as error:
        raise TilelabError(f"{name}: {error}") from None


def _read_levels(given: Any) -> list[Level]:
    if isinstance(given, Level):
        return [given]
    if isinstance(given, str | PathLike):
        return list(load_all(given))
    if not isinstance(given, Iterable) or isinstance(given, dict | bytes | np.ndarray):
        raise TypeError(
            f"a level is a tilelab.Level, a path or a bundled level's name, not {short_repr(given)}"
        )
    return [level for item in given for level in _read_levels(item)]


def _refuse_none(levels: list[Level]) -> None:
    if not levels:
        raise LevelError("level: there is no level to play")


@contextmanager
def _naming(argument: str, levels: list[Level], number: int) -> Iterator[None]:
    try:
        yield
    except LevelError as error:
        place = f"{argument}[{number}]" if len(levels) > 1 else argument
        name = f" ({short_repr(levels[number].name)})" if levels[number].name else ""
        raise LevelError(f"{place}{name}: {error}") from None


class Task:
    """Everything about an environment that play does not change."""

    def __init__(
        self,
        family: type[Family],
        level: Levels | None,
        reward: Reward,
        max_steps: int | None,
        pad_to: Levels | None,
        compact: bool = False,
    ) -> None:
        reward = checked("reward", as_choice, reward, get_args(Reward))
        if max_steps is not None:
            max_steps = checked("max_steps", as_whole, max_steps, 1, MOST_STEPS)
        levels = [Level(**family.default_level)] if level is None else _read_levels(level)
        others = [] if pad_to is None else _read_levels(pad_to)
        _refuse_none(levels)
        self._arguments = family, levels, reward, max_steps, others, compact
        self.max_steps, self._reward = max_steps, reward

        measured = [
            self._measure(family, argument, group, number, needed)
            for argument, group, needed in (("level", levels, reward), ("pad_to", others, "score"))
            for number in range(len(group))
        ]
        engines = [engine for engine, _ in measured]
        #: Of the levels that it was made with.
        self.engines = tuple(engines[: len(levels)])
        rows, cols = map(max, zip(*(engine.level.shape for engine in engines), strict=True))
        newest = max(engines, key=lambda engine: resolved(engine.level).version)
        self.family = family(rows, cols, resolved(newest.level).version)
        if not self.family.actions:
            raise LevelError("level: a board of one cell has no moves")
        self.colors = max(map(family.colors, engines))
        self.compact, noun = bool(compact), family.tile_noun
        if compact and self.colors > _MOST_COMPACT:
            raise LevelError(f"compact: a byte holds {_MOST_COMPACT} {noun}s, not {self.colors}")
        #: The planes at the front, with their highest values.
        self.color_planes = (
            {noun: self.colors} if compact else {f"{noun}_{n + 1}": 1 for n in range(self.colors)}
        )
        self.planes, self.goals = family.planes(newest), family.goals(newest)
        self.shape = len(self.color_planes) + len(self.planes), rows, cols

        self.record = record = Struct(stepping.TASK)
        score = stepping.POINTS if TRAITS[family.name].has_score else stepping.TILES
        record["reward"] = {"score": score, "goals": stepping.GOALS, "win": stepping.WIN}[reward]
        record["goals"] = len(self.goals)
        record["most_left"] = max(engine.level.move_limit or 1 for engine in engines)
        record["most_counts"] = np.max([np.ones(MOST_COUNTS), *(n for _, n in measured)], axis=0)

        goals_end = 1 + len(self.goals)
        #: Where each key of an observation, other than the board, lies in the kernel's figures.
        self.figures = {"goals": slice(1, goals_end), "moves_left": slice(0, 1)}
        for at, name in enumerate(family.supplies, goals_end):
            self.figures[name] = slice(at, at + 1)
        self.figure_count = goals_end + len(family.supplies)

    def __reduce__(self) -> tuple[Any, ...]:
        return Task, self._arguments

    @staticmethod
    def _measure(
        family: type[Family], argument: str, levels: list[Level], number: int, reward: str
    ) -> tuple[Engine, NDArray[np.int64]]:
        """A level's engine, and its counts at the start."""
        level = levels[number]
        with _naming(argument, levels, number):
            if level.family != family.name:
                raise LevelError(
                    f"this is a {level.family} level: use tilelab/{level.family.title()}-v0"
                )
            if reward != "score" and TRAITS[family.name].refills and level.goals is None:
                raise LevelError(f"it has no goals, so the reward {reward!r} would always be 0")
            engine = engine_for(level)
            state = Struct(HEAD, family.at_outset(engine, engine.start(0)).bytes)
        obs_layout, (rows, cols) = Struct(OBS_LAYOUT), level.shape
        obs_layout["rows"] = obs_layout["board_rows"] = rows
        obs_layout["cols"] = obs_layout["board_cols"] = cols
        obs_layout["colors"] = colors = family.colors(engine)
        scratch = aligned_rows(1, (colors + len(family.planes(engine))) * rows * cols + MARGIN)
        stepping.write_counts(engine.kernel_table("observe"), state, obs_layout, scratch)
        return engine, obs_layout["counts"].copy()

    def engines_for(self, given: Levels) -> tuple[Engine, ...]:
        """Those of other levels, which must fit."""
        levels, engines = _read_levels(given), []
        _refuse_none(levels)
        for number in range(len(levels)):
            engines.append(
                self._measure(type(self.family), "level", levels, number, self._reward)[0]
            )
            with _naming("level", levels, number):
                self.check_fits(engines[-1])
        return tuple(engines)

    def new_outputs(self, boards: int, masks: int) -> Outputs:
        """Memory for so many boards, with their figures, and so many masks."""
        planes, rows, cols = self.shape
        return (
            np.empty((boards, planes * rows * cols), np.uint8),
            np.empty((boards, self.figure_count), np.float32),
            np.empty((masks, self.family.actions), np.int8),
        )

    def observation(self, outputs: Outputs, envs: Any = slice(None)) -> Observation:
        """The observation of one environment, or of a slice of them."""
        boards, figures, _ = outputs
        observation = {"board": boards.reshape(-1, *self.shape)[envs]}
        for name, part in self.figures.items():
            observation[name] = figures[envs, part]
        return observation

    def plane_sources(self, engine: Engine) -> list[int]:
        """For each plane of an observation, which of those that an engine draws it shows.

        It is empty if they are the same. A level of an older version lacks some planes.
        """
        drawn = list(self.family.planes(engine))
        if drawn == list(self.planes):
            return []
        front = len(self.color_planes)
        places = {name: front + at for at, name in enumerate(drawn)}
        places["flow"] = places["playable"]  # everything falls down, which is 1
        return [*range(front), *(places.get(name, stepping.BLANK) for name in self.planes)]

    def observation_space(self) -> spaces.Space[Any]:
        highest = np.array([*self.color_planes.values(), *self.planes.values()], np.uint8)
        board = spaces.Box(0, np.full(self.shape, highest[:, None, None]), dtype=np.uint8)
        figures = {
            name: spaces.Box(0, 1, (part.stop - part.start,), np.float32)
            for name, part in self.figures.items()
        }
        return spaces.Dict({"board": board, **figures})

    def read_action(self, given: Any) -> int:
        try:
            action = index(given)
        except TypeError:
            action = -1
        if not 0 <= action < self.family.actions:
            raise IllegalMoveError(
                f"an action is a whole number from 0 to {self.family.actions - 1}, "
                f"not {short_repr(given)}"
            )
        return action

    def read_actions(self, given: Any, ignored: NDArray[np.bool_]) -> NDArray[np.int64]:
        """One for each row. Those that are to be ignored may be out of range."""
        actions = np.asarray(given)
        if actions.shape != ignored.shape or (actions.dtype.kind not in "iu" and len(actions)):
            raise IllegalMoveError(
                f"expected {len(ignored)} whole numbers as actions, "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        numbers = actions.astype(np.int64)
        outside = (numbers.view(np.uint64) >= self.family.actions) & ~ignored
        if outside.any():
            self.read_action(actions[outside.argmax()].item())
        return numbers

    @cached_property
    def _reader(self) -> Engine:
        return engine_for(Level(rules=self.engines[0].level.rules, size=self.shape[1:]))

    def action_of(self, move: Any, game: Game | None) -> int:
        """The action of a user's move: the one in the mask, if the move is legal in `game`."""
        if game is not None:
            with suppress(IllegalMoveError):
                move = self.family.as_listed(game, game.copy().play(move))
        return self.family.action(self._reader, move)

    def check_fits(self, engine: Engine) -> None:
        """Refuse a level that the spaces cannot show."""
        family, level = self.family, engine.level
        if level.family != family.name:
            raise LevelError(f"this is a {level.family} game, in a {family.name} environment")
        if (version := resolved(level).version) > family.version:
            raise LevelError(
                f"a version {version} level does not fit an environment for version "
                f"{family.version}: give the level as pad_to"
            )
        (rows, cols), colors = level.shape, family.colors(engine)
        if rows > family.rows or cols > family.cols or colors > self.colors:
            raise LevelError(
                f"a {rows}x{cols} board with {colors} {family.tile_noun}s "
                f"does not fit an environment for {family.rows}x{family.cols} "
                f"with {self.colors}: give the level as pad_to"
            )

    @staticmethod
    def undealt(engines: Sequence[Engine], number: int) -> None:
        """Raise the error for a level that a seed failed to deal."""
        with _naming("level", [engine.level for engine in engines], number):
            raise LevelError(
                "the random cells cannot always be dealt without making a match; "
                "allow more colours, or change the tiles around them"
            )
