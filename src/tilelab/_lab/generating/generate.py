"""`generate`: new swap levels in the manner of given ones, at the win rates that are wanted."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor
from contextlib import suppress
from dataclasses import dataclass, fields
from math import sqrt
from random import Random
from threading import Event
from typing import Any

from tilelab._displayed import Displayed, DisplayedList
from tilelab._errors import LevelError, TilelabError
from tilelab._game.families import engine_for
from tilelab._game.game import seed_for
from tilelab._lab import arguments
from tilelab._lab.check import check
from tilelab._lab.generating.design import Design
from tilelab._lab.generating.likeness import Boards
from tilelab._lab.knobs import MoveRange
from tilelab._lab.layout import layers_by_piece
from tilelab._lab.tally import Interval, Tally, wilson
from tilelab._lab.trial import Bot, name_of
from tilelab._lab.tuner import TOLERANCE
from tilelab._lab.workers import Workers
from tilelab._level import Level
from tilelab._level.model import Cell, resolved
from tilelab._level.values import MAX_COUNT

MAX_LEVELS = 10_000
_GAMES, _SLOW_GAMES = 5000, 500
_USUAL_MOVES = 15, 40
#: How many designs a level gets: from its own example, and in all. Each is filled several times.
_OWN_DESIGNS, _DESIGNS, _FILLINGS = 12, 40, 4
#: Designs that are refused before any play cost little, so there may be this many for each.
_DRAFTS = 10
_LEAST_SCALE, _MOST_SCALE = 0.01, 100.0
#: The share of its cells in which a board differs from all others, halved when designs run short.
_DIFFERENCE = 0.08
_OUTLINE_TRIES = 3
_FIRST_GAMES = 150
#: The search ends this near the target, which leaves the rest of the tolerance to chance.
_NEAR = TOLERANCE / 2


@dataclass(frozen=True, repr=False)
class Generated(Displayed):
    """A new level, and its win rate in games that the search never saw."""

    level: Level
    #: The place, from 0, of the given level whose manner it has.
    example: int
    target: float
    bot: str
    games: int
    win_rate: float
    interval: Interval
    #: Whether `win_rate` is within three points of the target.
    reached: bool

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        data = {key.name: getattr(self, key.name) for key in fields(self)}
        return data | {"level": self.level.to_dict(), "interval": list(self.interval)}

    def __repr__(self) -> str:
        verdict = "reached" if self.reached else "not reached"
        return f"<Generated: {self.target:.0%} {verdict}, {self.win_rate:.1%}>"


def check_example(level: Level) -> None:
    arguments.check_level("generate", level)
    if not resolved(level).traits.has_pieces:
        raise TilelabError(
            f"generate makes swap levels, and this is a {level.family} level: "
            "deal such boards with `new`, and adjust them with `tune`"
        )
    if not level.goals:
        raise TilelabError("an example needs goals: without them no game is won or lost")


def generate(
    examples: Level | Iterable[Level],
    count: int,
    win_rate: float | Sequence[float],
    *,
    bot: Bot = "greedy",
    move_range: MoveRange | None = None,
    keep_outline: bool = False,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[str], None] | None = None,
    cancel: Event | None = None,
) -> list[Generated]:
    """Make `count` new swap levels, each with the rules, pieces and kinds of goal of an example.

    `win_rate` is one rate for all, or the points of a curve, which are spread evenly from the first
    level to the last. Move limits stay within `move_range`: by default from three quarters of the
    example's own to one and a half times it. With `keep_outline`, no holes are cut or filled.

    Each level is confirmed in `games` games (5,000; 500 for the expert or a function). `progress`
    is told what is being tried. Setting `cancel` ends the work, and the levels that are done are
    returned. So they are, with a warning, if no more can be found. The other arguments are as in
    `playtest`.
    """
    if arguments.read_count("count", count, MAX_LEVELS) is None:
        raise TilelabError("count must say how many levels to make")
    points = list(win_rate) if isinstance(win_rate, Iterable) else [win_rate]
    rates = [arguments.read_share("win_rate", rate) for rate in points]
    if not 0 < len(rates) <= count:
        raise TilelabError(f"win_rate has {len(rates)} rates, but count is {count}")
    given = [examples] if isinstance(examples, Level) else list(examples)
    series = Series(given, bot, move_range, keep_outline, games, seed, progress, cancel)
    made: list[Generated] = DisplayedList()
    try:
        for target in arguments.spread(rates, count):
            made.append(series.next(target, jobs=jobs, executor=executor))
    except CancelledError:
        pass
    except TilelabError as error:
        if not made:
            raise
        warnings.warn(f"only {len(made)} levels were made: {error}", stacklevel=2)
    return made


@dataclass(frozen=True)
class _Candidate:
    level: Level
    example: int
    #: How far from the target its rate may be, given how few games it had.
    doubt: float


class Series:
    """Makes levels one after another, each unlike the examples and those before it."""

    def __init__(
        self,
        examples: list[Level],
        bot: Bot,
        move_range: MoveRange | None,
        keep_outline: bool,
        games: int | None,
        seed: int | None,
        progress: Callable[[str], None] | None,
        cancel: Event | None,
    ) -> None:
        if not examples:
            raise TilelabError("generate needs at least one level as an example")
        self._boards = Boards()
        for example in examples:
            check_example(example)
            self._boards.add(example)
        self._examples, self._bot = examples, arguments.read_bot(bot)
        self._range = None if move_range is None else arguments.read_move_range(move_range)
        self._keeps_outline = keep_outline
        is_slow = callable(self._bot) or self._bot == "expert"
        games = arguments.read_count("games", games, arguments.MAX_GAMES)
        self._games = games or (_SLOW_GAMES if is_slow else _GAMES)
        self._near = max(_NEAR, 0.5 / sqrt(self._games))  # few games can tell no finer
        self._seed = seed_for(examples[0], seed)
        self._progress, self._cancel = progress or (lambda _: None), cancel or Event()
        self._order = Random(self._seed).sample(range(len(examples)), len(examples))
        self._outlines: set[frozenset[Cell]] = set()
        self._warnings: dict[int, set[str]] = {}
        #: The scale at which each example's next design starts.
        self._scales: dict[int, float] = {}
        self._made, self._difference = 0, _DIFFERENCE

    def next(
        self, target: float, *, jobs: int | None = None, executor: Executor | None = None
    ) -> Generated:
        """Raises `CancelledError` if it is cancelled."""
        rng = Random(f"{self._seed} {self._made}")
        with Workers(jobs, executor, [self._bot], self._cancel) as self._workers:
            best = self._best(target, rng)
            if best is None:
                raise TilelabError(
                    "found no new level that passes `check` and is unlike the others: "
                    "check the examples, or give more or larger ones"
                )
            self._progress("Confirming on fresh seeds")
            rate = self._workers.play(best.level, self._bot, self._seed, self._games).win_rate
        self._made += 1
        self._boards.add(best.level)
        self._outlines.add(frozenset(resolved(best.level).flow))
        kept = {k: v for k, v in self._examples[best.example].meta.items() if k == "approximations"}
        return Generated(
            level=best.level.replace(name=f"Level {self._made}", meta=kept),
            example=best.example,
            target=target,
            bot=name_of(self._bot),
            games=self._games,
            win_rate=rate,
            interval=wilson(rate, self._games),
            reached=abs(rate - target) <= TOLERANCE + 1e-12,
        )

    def _best(self, target: float, rng: Random) -> _Candidate | None:
        best, self._scales = None, {}
        for candidate in self._candidates(target, rng):
            if best is None or candidate.doubt < best.doubt:
                best = candidate
            if not best.doubt:
                break
        return best

    def _design(self, example: Level, rng: Random) -> Design:
        """A design, if possible with an outline that no earlier level has."""
        for _ in range(_OUTLINE_TRIES):
            design = Design(example, rng, self._keeps_outline)
            if design.playable not in self._outlines:
                break
        return design

    def _candidates(self, target: float, rng: Random) -> Iterator[_Candidate]:
        """The examples take turns. One that cannot meet the target gives way to others."""
        at, tried = self._order[self._made % len(self._order)], 0
        for draft in range(_DESIGNS * _DRAFTS):
            if self._cancel.is_set():
                raise CancelledError
            if tried == _DESIGNS:
                return
            if max(tried, draft // _DRAFTS) >= _OWN_DESIGNS:
                at = rng.choice(self._order)
            self._difference = _DIFFERENCE / (1 if 2 * draft < _DESIGNS * _DRAFTS else 2)
            design = self._design(self._examples[at], rng)
            if self._filled(design, at, 1):
                tried += 1
                self._progress(f"Trying design {tried}")
                with suppress(LevelError):  # it cannot be dealt
                    if candidate := self._fitted(design, at, target, rng):
                        yield candidate

    def _filled(self, design: Design, at: int, scale: float) -> Level | None:
        """The design's level, if it is one, has all the example's pieces, and is new."""
        try:
            level = design.level(scale)
            engine_for(level)
        except LevelError:
            return None
        is_whole = layers_by_piece(level).keys() == layers_by_piece(self._examples[at]).keys()
        return level if is_whole and not self._boards.has_like(level, self._difference) else None

    def _is_sound(self, level: Level, at: int) -> bool:
        """It has no error, and no kind of warning that its example lacks."""
        if at not in self._warnings:
            # Whether a level is ever won is for the search to say: it plays many more games.
            own = {found.kind for found in check(self._examples[at]).warnings}
            self._warnings[at] = own | {"never_won"}
        found = check(level)
        return not found.errors and all(each.kind in self._warnings[at] for each in found.warnings)

    def _fitted(self, design: Design, at: int, target: float, rng: Random) -> _Candidate | None:
        """Fill a design until the move limit that gives the target is in range, and measure it.

        The moves in which games were won tell the win rate at every limit below the one played.
        """
        own = self._examples[at].move_limit
        least, most = self._range or (
            (-(-own * 3 // 4), min(own * 3 // 2, MAX_COUNT)) if own else _USUAL_MOVES
        )
        aim = rng.uniform(least, most) / 2 + (least + most) / 4
        seed, scale = rng.getrandbits(63), self._scales.pop(at, 1) * rng.uniform(0.8, 1.3)
        percent, beyond = min(max(round(100 * target), 1), 99), min(most * 3 // 2 + 1, MAX_COUNT)
        level = None
        for _ in range(_FILLINGS):
            if not (filled := self._filled(design, at, scale)) or filled == level:
                break
            level = filled
            tally = self._workers.play(
                level.replace(move_limit=beyond), self._bot, seed, self._stages[0]
            )
            needed = tally.win_moves.percentile(percent, tally.games)
            needed = 2 * most if needed is None else needed
            if least <= needed <= most:
                break
            scale = min(max(scale * (aim / max(needed, 1)) ** 1.2, _LEAST_SCALE), _MOST_SCALE)
        else:  # the example is far too easy or too hard, so the next design goes on from here
            self._scales[at] = scale
        if level is None:
            return None

        def nearest(tally: Tally, most: int) -> tuple[float, int]:
            limits = {least, *(n for n in tally.win_moves.values.tolist() if least < n <= most)}
            return min((abs(tally.win_moves.at_most(n) / tally.games - target), n) for n in limits)

        def is_far(miss: float, games: int) -> bool:
            return miss > self._near + sqrt(max(target * (1 - target), 0.01) / games)

        miss, limit = nearest(tally, most)
        if not self._is_sound(level.replace(move_limit=limit), at):
            return None
        if not is_far(miss, tally.games // 4 + 1):
            longer = min(limit + 2 + limit // 10, most)
            tally = self._workers.play(
                level.replace(move_limit=longer), self._bot, seed, self._stages[1]
            )
            miss, limit = nearest(tally, longer)
        level = level.replace(move_limit=limit)
        if not is_far(miss, tally.games):
            tally = Tally()  # a bot plays its last move differently, so now at the very limit
            for games in self._stages[2:]:
                tally = self._workers.play(level, self._bot, seed + 1, games, tally)
                if is_far(miss := abs(tally.win_rate - target), games):
                    break
        if not self._is_sound(level, at):
            return None
        is_near = miss <= self._near and tally.games == self._games
        return _Candidate(level, at, 0 if is_near else miss + 0.5 / sqrt(tally.games))

    @property
    def _stages(self) -> list[int]:
        """The games of each look at a candidate, which is dropped as soon as it seems to miss."""
        first = min(_FIRST_GAMES, self._games)
        return [first, max(first, self._games // 5), max(first, self._games * 2 // 5), self._games]
