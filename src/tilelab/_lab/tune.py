"""`tune`: changing a level until a bot wins it as often as wanted."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, fields
from functools import reduce
from threading import Event
from typing import Any

from tilelab._displayed import Displayed
from tilelab._errors import TilelabError
from tilelab._game.game import seed_for
from tilelab._lab import arguments
from tilelab._lab.calibration import features
from tilelab._lab.calibration.model import read_model
from tilelab._lab.knobs import KNOBS, MoveRange, NoSuchKnob, changes_between
from tilelab._lab.tally import Interval, Tally, wilson
from tilelab._lab.trial import Bot, name_of
from tilelab._lab.tuner import TOLERANCE, Choice, Predicted, Tuner, may_reach
from tilelab._lab.workers import Workers
from tilelab._level import Level
from tilelab._level.field_errors import suggestion
from tilelab._level.model import resolved
from tilelab._level.values import MAX_COUNT
from tilelab._messages import Message, message_of, term

_GAMES, _SLOW_GAMES = 10_000, 500
#: `tune` warns if the moves or a goal shrink by this factor, or if fewer moves are left.
_SHRINK_FACTOR, _FEWEST_MOVES = 3, 5


@dataclass(frozen=True, repr=False)
class Tuning(Displayed):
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
    #: With a model, the players' win rate. It is then the one that is tuned.
    predicted: float | None = None
    predicted_interval: Interval | None = None

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        data = {key.name: getattr(self, key.name) for key in fields(self)}
        if self.predicted_interval is None:
            del data["predicted"], data["predicted_interval"]
        else:
            data["predicted_interval"] = list(self.predicted_interval)
        return data | {"level": self.level.to_dict(), "interval": list(self.interval)}

    def __repr__(self) -> str:
        verdict = "reached" if self.reached else "not reached"
        rate = self.win_rate if self.predicted is None else self.predicted
        return f"<Tuning: {self.target:.0%} {verdict}, {rate:.1%} with {self.changes}>"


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
    model: object = None,
) -> Tuning:
    """Change a level until a bot wins it at `win_rate`, or as near to that as can be.

    `vary` lists what may change, in the order to try: `moves`, `goals`, `score`, `colors`,
    `blockers`, `layers` or `shuffles`. By default it is `moves` for swap, and `colors` for tap and
    link. The move limit stays within `move_range`: by default from 1 to 100, or to twice its own.

    With a `model`, from `calibrate` or the path of a saved one, the target is the players' win
    rate as it predicts that. The bot then only plays the result.

    Each close candidate gets `games` games (10,000; 500 for the expert or a function), and so does
    the result, on fresh seeds. `progress` is told what is being tried. Setting `cancel` raises
    `concurrent.futures.CancelledError`. The other arguments are as in `playtest`.
    """
    arguments.check_level("tune", level)
    target, bot = arguments.read_share("win_rate", win_rate), arguments.read_bot(bot)
    names = read_vary(vary) or ["moves" if resolved(level).traits.refills else "colors"]
    allowed = _read_range(move_range, level)
    games = arguments.read_count("games", games, arguments.MAX_GAMES)
    players = None if model is None else read_model(model)
    usual = _SLOW_GAMES if bot == "expert" or callable(bot) else _GAMES
    games = games or (features.GAMES if players else usual)
    seed = seed_for(level, seed)

    with Workers(jobs, executor, [bot], cancel) as workers:
        tuner = Tuner(
            workers, level, bot, seed, target, games, progress or (lambda _: None), players
        )
        tuned, choices, notes = level, [], list[str]()
        for name in names:
            adds_goal = name == "score" and tuned.goals and tuned.goals.score is None
            try:
                if adds_goal and tuner.rate(tuned, games) < target:
                    raise NoSuchKnob(Message("goal_would_harden"))
                choice = tuner.best_setting(name, KNOBS[name](tuned, allowed))
            except NoSuchKnob as reason:
                notes.append(Message("cannot_vary", knob=term(name), reason=message_of(reason)))
                continue
            tuned = choice.level
            choices.append(choice)
            if abs(tuner.rate(tuned, games) - target) <= TOLERANCE / 3:
                break
        confirmed = tuner.confirm(tuned)
        prediction = confirmed.prediction if isinstance(confirmed, Predicted) else None
        played = workers.play(tuned, bot, seed, games) if prediction else confirmed
    rate, changes = confirmed.win_rate, changes_between(level, tuned)
    reached = abs(rate - target) <= TOLERANCE + 1e-12
    if not reached:
        notes += _reasons_for_miss(tuner, choices, tuned, confirmed)
    note = reduce(lambda a, b: Message("both", first=a, second=b), notes) if notes else ""
    return Tuning(
        level=tuned.replace(moves=None) if changes else level,  # a record's moves no longer fit
        target=target,
        bot=name_of(bot),
        games=games,
        win_rate=played.win_rate,
        interval=wilson(played.win_rate, games),
        reached=reached,
        changes=changes,
        note=None if reached else note,
        warnings=[*_shrinkage_warnings(changes), *(prediction.warnings if prediction else ())],
        predicted=prediction.rate if prediction else None,
        predicted_interval=prediction.interval if prediction else None,
    )


def read_vary(vary: str | Sequence[str] | None) -> list[str]:
    given = vary.replace(",", " ").split() if isinstance(vary, str) else list(vary or ())
    names = ["colors" if name == "colours" else name for name in given]
    for name in names:
        if name not in KNOBS:
            raise TilelabError(
                Message("unknown_knob", knob=name, suggestion=suggestion(name, KNOBS))
            )
    return names


def _read_range(given: Any, level: Level) -> MoveRange:
    if given is None:
        return 1, min(max(100, 2 * (level.move_limit or 0)), MAX_COUNT)
    return arguments.read_move_range(given)


def _reasons_for_miss(
    tuner: Tuner, choices: list[Choice], tuned: Level, final: Tally | Predicted
) -> list[str]:
    """The level is blamed only if the games rule chance out. `tuned` has one rate: `final`."""
    choices = [choice for choice in choices if choice.level == tuned]  # the rest are outdated
    searched = tuner.tallies[tuned]
    games = searched.games + final.games
    samples = [(sum(each.win_rate * each.games for each in (searched, final)) / games, games)]
    for level in {level for choice in choices for level in choice.nearest.values()} - {tuned}:
        samples.append((tuner.tallies[level].win_rate, tuner.tallies[level].games))
    low, high = wilson(final.win_rate, final.games)
    if low <= tuner.target <= high or any(may_reach(tuner.target, *each) for each in samples):
        return [Message("sampling_noise")]

    reasons: list[str] = []
    for name, setting, _, nearest in choices:
        knob = term(name)
        if len(nearest) == 2:
            a, b = nearest
            low, high = (
                (final if x == tuned else tuner.tallies[x]).win_rate for x in nearest.values()
            )
            reasons.append(Message("nothing_between", knob=knob, a=a, low=low, b=b, high=high))
        else:
            reasons.append(Message("no_nearer", knob=knob, rate=final.win_rate, n=setting))
    return reasons


def _shrinkage_warnings(changes: dict[str, list[Any]]) -> Iterator[str]:
    for key, (old, new) in changes.items():
        if key == "move_limit":
            shrunk = old is None or new < old
            if (shrunk and new < _FEWEST_MOVES) or (old and new * _SHRINK_FACTOR <= old):
                yield Message("few_moves_remain", n=new)
        elif key.startswith("goals.") and old and new * _SHRINK_FACTOR <= old:
            yield Message("goal_shrank", key=key, old=old, new=new)
