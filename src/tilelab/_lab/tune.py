"""`tune`: changing a level until a bot wins it as often as wanted."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, fields
from threading import Event
from typing import Any

from tilelab._errors import TilelabError
from tilelab._game.game import seed_for
from tilelab._lab import arguments
from tilelab._lab.intervals import Interval, wilson
from tilelab._lab.knobs import KNOBS, MoveRange, NoSuchKnob, default_move_range
from tilelab._lab.remarks import reasons_for_miss, shrinkage_warnings
from tilelab._lab.trial import Bot, name_of
from tilelab._lab.tuner import TOLERANCE, Tuner, changes_between
from tilelab._lab.workers import workers_for
from tilelab._level import Level
from tilelab._level.field_errors import suggestion
from tilelab._level.model import resolved

_GAMES, _SLOW_GAMES = 10_000, 500


@dataclass(frozen=True, repr=False)
class Tuning:
    """The nearest level that was found, and its win rate in games that the search never saw."""

    level: Level
    target: float
    bot: str
    games: int
    win_rate: float
    interval: Interval
    #: Whether `win_rate` is within three points of the target.
    reached: bool
    #: The old and the new value of each key that changed, such as `goals.score`.
    changes: dict[str, list[Any]]
    #: Why the target was not reached, if it was not.
    note: str | None
    #: One for each change that leaves little of the level.
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        data = {key.name: getattr(self, key.name) for key in fields(self)}
        return data | {"level": self.level.to_dict(), "interval": list(self.interval)}

    def __repr__(self) -> str:
        verdict = "reached" if self.reached else "not reached"
        return f"<Tuning: {self.target:.0%} {verdict}, {self.win_rate:.1%} with {self.changes}>"


def tune(
    level: Level,
    win_rate: float,
    *,
    bot: Bot = "greedy",
    vary: str | Sequence[str] | None = None,
    move_range: MoveRange | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[str], None] | None = None,
    cancel: Event | None = None,
) -> Tuning:
    """Change a level until a bot wins it at `win_rate`, or as near to that as can be.

    `vary` lists what may change, in the order to try: `moves`, `goals`, `score`, `colors` or
    `shuffles`. By default it is `moves` for swap, and `colors` for tap and link. The move limit
    stays within `move_range`: by default from 1 to 100, or to twice the level's own.

    Each close candidate gets `games` games (10,000; 500 for the expert or a function), and so does
    the result, on fresh seeds. `progress` is told what is being tried. Setting `cancel` raises
    `concurrent.futures.CancelledError`. The other arguments are as in `playtest`.
    """
    arguments.check_level("tune", level)
    target, bot = arguments.read_share("win_rate", win_rate), arguments.read_bot(bot)
    names = read_vary(vary) or ["moves" if resolved(level).traits.refills else "colors"]
    allowed = default_move_range(level) if move_range is None else _read_range(move_range)
    games = arguments.read_count("games", games, arguments.MAX_GAMES)
    games = games or (_GAMES if bot in ("random", "greedy") else _SLOW_GAMES)
    seed = seed_for(level, seed)

    with workers_for(arguments.read_jobs(jobs, executor, [bot]), executor, cancel) as workers:
        tuner = Tuner(workers, level, bot, seed, target, games, progress or (lambda _: None))
        tuned, choices, notes = level, [], []
        for name in names:
            adds_goal = name == "score" and tuned.goals and tuned.goals.score is None
            if adds_goal and tuner.rate(tuned, games) < target:
                notes.append("cannot vary score: one more goal would only make the level harder")
                continue
            try:
                choice = tuner.best_setting(name, KNOBS[name](tuned, allowed))
            except NoSuchKnob as reason:
                notes.append(f"cannot vary {name}: {reason}")
                continue
            tuned = choice.level
            choices.append(choice)
            if abs(tuner.rate(tuned, games) - target) <= TOLERANCE / 3:
                break
        confirmed = tuner.confirm(tuned)
    rate, changes = confirmed.win_rate, changes_between(level, tuned)
    reached = abs(rate - target) <= TOLERANCE + 1e-12
    if not reached:
        notes += reasons_for_miss(tuner, choices, tuned, confirmed)
    return Tuning(
        level=tuned.replace(moves=None) if changes else level,  # a record's moves no longer fit
        target=target,
        bot=name_of(bot),
        games=games,
        win_rate=rate,
        interval=wilson(rate, games),
        reached=reached,
        changes=changes,
        note=None if reached else "; ".join(notes),
        warnings=list(shrinkage_warnings(changes)),
    )


def read_vary(vary: str | Sequence[str] | None) -> list[str]:
    given = vary.replace(",", " ").split() if isinstance(vary, str) else list(vary or ())
    names = ["colors" if name == "colours" else name for name in given]
    for name in names:
        if name not in KNOBS:
            raise TilelabError(f"cannot vary {name!r}; {suggestion(name, KNOBS)}")
    return names


def _read_range(given: Any) -> MoveRange:
    if isinstance(given, tuple | list) and len(given) == 2:
        least, most = (arguments.read_count("a move limit", limit) for limit in given)
        if least and most and least <= most:
            return least, most
    raise TilelabError(f"a range of moves is the least and then the most, not {given!r}")
