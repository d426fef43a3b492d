"""What `tune` says of its result: why it missed the target, and what it cost the level."""

from collections.abc import Iterator
from typing import Any

from tilelab._lab.intervals import wilson
from tilelab._lab.tally import Tally
from tilelab._lab.tuner import Choice, Tuner, may_reach
from tilelab._level import Level

#: `tune` warns if the moves or a goal shrink by this factor, or if fewer moves are left.
_SHRINK_FACTOR, _FEWEST_MOVES = 3, 5


def reasons_for_miss(
    tuner: Tuner, choices: list[Choice], tuned: Level, confirmed: Tally
) -> list[str]:
    """The level is blamed only if the games rule chance out. `tuned` has one rate: `confirmed`."""
    choices = [choice for choice in choices if choice.level == tuned]  # the rest are outdated
    searched = tuner.tally(tuned)
    games = searched.games + confirmed.games
    samples = [((searched.wins + confirmed.wins) / games, games)]
    for level in {level for choice in choices for level in choice.nearest.values()} - {tuned}:
        samples.append((tuner.tally(level).win_rate, tuner.tally(level).games))
    low, high = wilson(confirmed.win_rate, confirmed.games)
    if low <= tuner.target <= high or any(may_reach(tuner.target, *each) for each in samples):
        return ["the miss may be sampling noise; measure again with more --games"]

    def rate(level: Level) -> str:
        return f"{(confirmed if level == tuned else tuner.tally(level)).win_rate:.1%}"

    reasons = []
    for name, setting, _, nearest in choices:
        if len(nearest) == 2:
            (one, hard), (other, easy) = nearest.items()
            reasons.append(
                f"{name} {one} gives {rate(hard)} and {other} gives {rate(easy)}, "
                "with nothing between"
            )
        else:
            reasons.append(f"varying {name} comes no nearer than {rate(tuned)}, at {setting}")
    return reasons


def shrinkage_warnings(changes: dict[str, list[Any]]) -> Iterator[str]:
    for key, (old, new) in changes.items():
        if key == "move_limit":
            shrunk = old is None or new < old
            if (shrunk and new < _FEWEST_MOVES) or (old and new * _SHRINK_FACTOR <= old):
                yield (
                    f"a move limit of {new} leaves little of the level; raise its goals instead "
                    "with --vary goals,score, or set the fewest moves with --move-range"
                )
        elif key.startswith("goals.") and old and new * _SHRINK_FACTOR <= old:
            yield (
                f"{key} fell from {old} to {new}, which leaves little of that goal; "
                "allow more moves instead with --vary moves"
            )
