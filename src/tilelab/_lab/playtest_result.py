"""`Playtest`: what a playtest found, and the games that it can give as records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import pairwise
from typing import Any

from tilelab._displayed import Displayed
from tilelab._engine.results import OUTCOMES
from tilelab._errors import TilelabError
from tilelab._lab import arguments
from tilelab._lab.tally import Interval, difference
from tilelab._lab.trial import Trial
from tilelab._level import Level
from tilelab._level.values import as_integer
from tilelab._search.bot_names import weaker_and_stronger

EXAMPLES = (
    *("typical_loss", "nearest_loss", "typical_win", "fastest_win", "best_score"),
    *("stuck", "exploded"),
)
#: The outcomes of a game that was played to its end and not won.
LOSSES = tuple(outcome for outcome in OUTCOMES if outcome not in ("playing", "won"))
PERCENTILES = (5, 10, 25, 50, 75, 90, 95)
#: A swap loss is a near miss if so many more moves win it; a tap or link loss, with so few tiles.
NEAR_MOVES, NEAR_TILES = 3, 6


@dataclass(frozen=True, repr=False)
class Playtest(Displayed):
    """How a bot did on a level. docs/lab.md describes each field.

    A bot's win rate is not a player's: it ranks levels, and shows what a change does.
    """

    name: str | None
    bot: str
    seed: int
    games: int
    wins: int
    win_rate: float
    interval: Interval
    attempts_per_win: float | None
    moves_played: int
    tiles_cleared: int
    mean_score: float
    # One for each of `LOSSES`.
    out_of_moves: int
    stuck: int
    exploded: int = field(default=0, kw_only=True)
    unfinished: int
    shuffles: int
    shuffled: int
    capped: int
    move_limit: int | None
    max_moves: int | None
    curve: list[dict[str, Any]]
    curve_exact: bool
    moves_left: dict[str, float] | None
    best_moves: int | None
    near_miss_rate: float | None
    goals: list[dict[str, Any]]
    uncleared: list[list[int]] | None
    scores: dict[str, float] | None
    win_scores: dict[str, float] | None
    examples: dict[str, int]
    complete: bool
    seconds: float
    _trial: Trial = field(compare=False)
    #: The moves of a function's games. A built-in bot plays any of its games again alike.
    _lines: tuple[bytes, ...] = field(compare=False)
    #: The results of any further bots that were asked for.
    others: tuple["Playtest", ...] = ()
    same_deal: bool = False
    extra_moves: dict[str, Any] | None = None
    start_specials: list[dict[str, Any]] | None = None
    approximations: list[str] = field(default_factory=list)
    effort: dict[str, float] | None = None
    #: With a model, the players' win rate.
    predicted: float | None = None
    predicted_interval: Interval | None = None
    predicted_warnings: list[str] = field(default_factory=list)

    @cached_property
    def gaps(self) -> list[dict[str, Any]]:
        """How much more often each bot won than the next weaker one."""
        ranked = sorted((self, *self.others), key=lambda result: result.win_rate)
        return [
            {
                "stronger": high.bot,
                "weaker": low.bot,
                "gap": high.win_rate - low.win_rate,
                "interval": [*difference(high.win_rate, high.interval, low.win_rate, low.interval)],
            }
            for low, high in pairwise(ranked)
        ]

    @property
    def warnings(self) -> list[str]:
        """One for each weaker bot that leads a stronger one by more than sampling noise."""
        return upsets([vars(result) for result in (self, *self.others)])

    def record(self, game: int | str = "typical_loss") -> Level:
        """One game as a record, by its number from 0 or by its name in `examples`."""
        number = game_number(game, self.examples)
        return self._trial.record(number, *self._lines[number : number + 1])

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        data = {key.name: getattr(self, key.name) for key in fields(self)}
        del data["_trial"], data["_lines"], data["others"]
        data["interval"] = list(self.interval)
        if self.predicted_interval is None:
            del data["predicted"], data["predicted_interval"], data["predicted_warnings"]
        else:
            data["predicted_interval"] = list(self.predicted_interval)
        if self.others:
            data |= {"others": [other.to_dict() for other in self.others], "gaps": self.gaps}
            data["warnings"] = self.warnings
        return data

    def __repr__(self) -> str:
        parts = (
            f"{result.bot} won {result.win_rate:.1%} of {result.games:,} games "
            f"({result.interval[0]:.1%} to {result.interval[1]:.1%})"
            for result in (self, *self.others)
        )
        return f"<Playtest: {'; '.join(parts)}>"


def read_game(game: int | str) -> int | str:
    """A game's number, or the name of an example as `EXAMPLES` spells it."""
    number = as_integer(game)
    if number is not None and 0 <= number < arguments.MAX_GAMES:
        return number
    if (name := str(game).replace("-", "_")) in EXAMPLES:
        return name
    raise TilelabError(f"a game is a number from 0, or one of {', '.join(EXAMPLES)}; not {game!r}")


def game_number(game: int | str, examples: dict[str, int]) -> int:
    if isinstance(wanted := read_game(game), int):
        return wanted
    if wanted not in examples:
        there_are = ", ".join(examples) or "none"
        raise TilelabError(f"no game of this playtest is a {wanted}; its examples are {there_are}")
    return examples[wanted]


def upsets(results: Sequence[Mapping[str, Any]]) -> list[str]:
    """A warning for each built-in bot that leads a stronger one by more than sampling noise."""
    by_name = {result["bot"]: result for result in results}
    warnings = []
    for names in weaker_and_stronger(by_name):
        weak, strong = (by_name[name] for name in names)
        lead = difference(
            weak["win_rate"], weak["interval"], strong["win_rate"], strong["interval"]
        )
        if lead[0] > 0:
            warnings.append(
                f"{weak['bot']}, the weaker bot, wins more often than {strong['bot']} "
                f"({weak['win_rate']:.1%} against {strong['win_rate']:.1%}): {strong['bot']} "
                "misplays this level, so its win rate overstates the difficulty"
            )
    return warnings
