"""A playtest in words, for the terminal and the page alike."""

from collections.abc import Iterable, Iterator
from typing import Any

from tilelab._lab.playtest_result import LOSSES, NEAR_MOVES, NEAR_TILES
from tilelab._lab.trial import has_chance
from tilelab._level.model import Level, resolved
from tilelab._text import printable

Result = dict[str, Any]

CAVEAT = (
    "A bot's win rate is not a player's. Use it to rank levels and to see what a change does, "
    "or fit a model to your own players with tilelab calibrate."
)
MODEL_CAVEAT = (
    "The predicted win rate is the players', by the model. It holds for levels and players "
    "like those that the model was fitted to."
)
PREDICTED = "predicted"
HEADINGS = f"{'games':>10}{'win rate':>10}{'95% interval':>18}{'attempts':>10}"
SPECIALS_HINT = "Add --specials to see what each starting special is worth."


def by_bot(result: Result) -> list[Result]:
    return [result, *result.get("others", ())]


def rates(result: Result) -> list[Result]:
    """A table's rows: any predicted rate, which has no games, and then each bot's."""
    if (rate := result.get("predicted")) is None:
        return by_bot(result)
    predicted = {"bot": PREDICTED, "games": None, "mean_score": None, "win_rate": rate}
    predicted |= {"interval": result["predicted_interval"], "attempts_per_win": rate and 1 / rate}
    return [result | predicted, *by_bot(result)]


def warnings(result: Result) -> list[str]:
    return [*result.get("warnings", ()), *result.get("predicted_warnings", ())]


def remarks(warned: Iterable[str], approximations: Iterable[str], indent: str = "") -> list[str]:
    """A line for each warning, and for each way in which a level only approximates its game."""
    return [
        *(f"{indent}warning: {warning}" for warning in warned),
        *(f"{indent}approximation: {printable(sentence)}" for sentence in approximations),
    ]


def count_text(count: float | None) -> str:
    return "-" if count is None else f"{count:,.0f}"


def interval_text(interval: Any) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"


def attempts_text(result: Result) -> str:
    return f"{result['attempts_per_win']:,.2f}" if result["attempts_per_win"] else "-"


def bot_column(text: str, bots: Iterable[str]) -> str:
    return text.ljust(max(7, *map(len, bots)))


def bots_of(result: Result) -> list[str]:
    return [own["bot"] for own in rates(result)]


def figures(result: Result, bots: Iterable[str]) -> str:
    return (
        f"{bot_column(result['bot'], bots)}{count_text(result['games']):>10}"
        f"{result['win_rate']:>10.1%}{interval_text(result['interval']):>18}"
        f"{attempts_text(result):>10}"
    )


def rate_table(result: Result) -> list[str]:
    """Every bot's figures, in columns of text, and the gaps between them."""
    bots = bots_of(result)
    return [
        f"{bot_column('bot', bots)}{HEADINGS}{'mean score':>12}",
        *(f"{figures(own, bots)}{count_text(own['mean_score']):>12}" for own in rates(result)),
        *map(gap_text, result.get("gaps", ())),
    ]


def gap_text(gap: dict[str, Any]) -> str:
    low, high = (100 * end for end in gap["interval"])
    return (
        f"{gap['stronger']} leads {gap['weaker']} by {100 * gap['gap']:.1f} points "
        f"({low:.1f} to {high:.1f})"
    )


def gain_text(gain: float, interval: Any) -> str:
    return f"{100 * gain:+.1f} points ({100 * interval[0]:+.1f} to {100 * interval[1]:+.1f})"


def ignores_seed(level: Level, result: Result) -> bool:
    """Whether the level has a seed that decides its game, and other games were measured."""
    return level.seed is not None and has_chance(level) and not result["same_deal"]


def deal_note(level: Level, result: Result) -> str | None:
    """Which deals were measured, where a reader could take them for others."""
    if result["same_deal"]:
        note = f"Every game has the deal of seed {result['seed']}; only the bot's choices vary."
        if result["bot"] in ("greedy", "expert") and result["wins"] in (0, result["games"]):
            note += f" Those of {result['bot']} may hardly vary: try --bot player too."
        return note
    if ignores_seed(level, result):
        return (
            f"This measures other deals than the level's own (seed {level.seed}). "
            "For that one, add --same-deal."
        )
    return None


def _goal_name(goal: dict[str, Any]) -> str:
    name = goal["name"] if goal["color"] is None else f"colour {goal['color']}"
    return str(goal.get("piece", name))


def goals_text(level: Level, result: Result) -> str:
    if not resolved(level).traits.refills:
        return "clear the board"
    parts = []
    for goal in result["goals"]:
        wanted = getattr(level.goals, goal["name"])
        is_all = (wanted[goal["piece"]] if "piece" in goal else wanted) == "all"
        parts.append(f"{_goal_name(goal)}: {'all' if is_all else format(goal['needed'], ',')}")
    return ", ".join(parts) or "none"


def curve_note(result: Result) -> str:
    """How far the win rates at other move limits can be trusted."""
    if result["move_limit"] is None:
        return "The share of games that were won within so many moves."
    note = f"Past {result['move_limit']} moves it comes from lost games that were played on."
    if result["curve_exact"]:
        return note
    return f"{note} It is approximate: this bot may play otherwise when the limit is another."


def _percentiles(values: dict[str, int]) -> str:
    return (
        " / ".join(f"{values[f'p{n}']:,}" for n in (10, 25, 50, 75, 90)) + " (p10, 25, 50, 75, 90)"
    )


def _wins(result: Result) -> Iterator[str]:
    if left := result["moves_left"]:
        yield f"{left['mean']:.1f} moves left on average, median {left['p50']}"
    if result["best_moves"] is not None:
        yield f"the best 5% of games took at most {result['best_moves']} moves"


def _endings(result: Result) -> Iterator[str]:
    endings = {"wins": "won"} | {outcome: outcome.replace("_", " ") for outcome in LOSSES}
    endings["unfinished"] = f"cut off at {result['max_moves']} moves"
    return (f"{result[key]:,} {words}" for key, words in endings.items() if result.get(key))


def _missed(result: Result) -> Iterator[str]:
    for goal in sorted(result["goals"], key=lambda goal: -goal["failed"]):
        if goal["failed"]:
            share = goal["failed"] / (result["games"] - result["wins"])
            short = f"{goal['mean_short']:,.1f}"
            short += f" of {goal['needed']:,}" if goal["needed"] else ""  # all that enter or grow
            often = "under 1%" if share < 0.01 else f"{share:.0%}"
            yield f"{_goal_name(goal)} in {often} of losses, by {short} on average"


def _boosts(result: Result) -> Iterator[tuple[str, str]]:
    def worth(boost: dict[str, Any]) -> str:
        return f"{gain_text(boost['gain'], boost['interval'])}, from {boost['games']:,} games"

    if extra := result["extra_moves"]:
        yield "Extra moves", f"{extra['moves']} more are worth {worth(extra)}"
    for boost in result["start_specials"] or ():
        yield "At the start", f"a {boost['special']} is worth {worth(boost)}"


def facts(result: Result) -> list[tuple[str, str]]:
    """Labelled lines about one bot's games, without those that have nothing to say."""
    lines = [("Endings", ", ".join(_endings(result))), ("Wins", "; ".join(_wins(result)))]
    if result["near_miss_rate"] is not None:
        by_tiles = any(goal["name"] == "tiles" for goal in result["goals"])
        near = (
            f"at most {NEAR_TILES} tiles were left"
            if by_tiles
            else f"{NEAR_MOVES} more moves would win"
        )
        lines.append(("Near misses", f"{result['near_miss_rate']:.0%} of losses ({near})"))
    lines += [("Goal missed", text) for text in _missed(result)]
    lines += _boosts(result)
    if effort := result["effort"]:
        looks = (
            f"{effort['mean']:.1f} tiles looked at to find a pair, {effort['total']:,.0f} a game"
        )
        lines.append(("Effort", f"{looks}; {effort['pairs']:,.1f} pairs open on average"))
    if result["shuffled"]:
        lines.append(("Shuffles", f"{result['shuffles']:,}, in {result['shuffled']:,} games"))
    if result["capped"]:
        lines.append(("Wave cap", f"hit in {result['capped']:,} games"))
    for label, key in (("Scores", "scores"), ("Win scores", "win_scores")):
        if result[key] and any(result[key].values()):
            lines.append((label, _percentiles(result[key])))
    return [(label, text) for label, text in lines if text]


def uncleared_percents(result: Result) -> list[list[int]]:
    """For each cell, the percentage of losses that left it uncleared; at least 1 if any did."""
    losses = result["games"] - result["wins"]
    return [[n and max(1, round(100 * n / losses)) for n in row] for row in result["uncleared"]]
