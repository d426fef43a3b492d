"""What the help that games sell is worth, in win rate: extra moves, and a starting special."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tilelab._errors import TilelabError
from tilelab._lab.paired import Paired, PairedTally
from tilelab._lab.tally import wilson
from tilelab._lab.trial import Trial
from tilelab._lab.workers import Workers
from tilelab._level.cells import read_swap_cell
from tilelab._level.model import Level, resolved
from tilelab._level.specials import START_SPECIALS
from tilelab._search.playouts import sampled_among

EXTRA_MOVES = 5


def extra_moves_worth(
    curve: Sequence[Mapping[str, Any]], limit: int | None, games: int
) -> dict[str, Any] | None:
    """The share of games that ran out of moves and were then won in overtime, if there was any."""
    rates = {point["move_limit"]: point["win_rate"] for point in curve}
    if limit is None or limit + EXTRA_MOVES not in rates:
        return None
    rate, sample = rates[limit + EXTRA_MOVES], sampled_among(games)
    gain = rate - rates[limit]
    interval = [*wilson(gain, sample)]
    return {
        "moves": EXTRA_MOVES,
        "games": sample,
        "win_rate": rate,
        "gain": gain,
        "interval": interval,
    }


def with_each_special(level: Level) -> list[Level]:
    """The level as it is and then with each starting special, unless none could win it a game.

    A starting special makes a level version 2, in which bots weigh goals differently. So the first
    is version 2 as well, and that difference is not taken for a special's worth.
    """
    spec = resolved(level)
    if not (spec.traits.has_pieces and level.goals):
        return []
    for color in spec.palette:
        if read_swap_cell(color, spec.version) != read_swap_cell(color, 2):
            raise TilelabError(
                f"starting specials need version 2, where {color!r} spells a special: "
                "give that colour another name"
            )
    boosted = (level.replace(start_specials=[*level.start_specials, s]) for s in START_SPECIALS)
    return [level.replace(version=2), *boosted]


def specials_worth(
    workers: Workers, trial: Trial, levels: Sequence[Level], games: int
) -> list[dict[str, Any]] | None:
    """Play the trial's games on the `levels` of `with_each_special`. None if that is cancelled."""
    paired = Paired(tuple(replace(trial, level=level, overtime=False) for level in levels))
    workers.prepare(paired)
    tally = workers.extend(paired, PairedTally(), games, lambda _: None)
    if tally.games < games:
        return None
    worth = []
    for version, special in enumerate(START_SPECIALS, 1):
        (gain, interval), rate = tally.lead_of(version), tally.wins_of(version) / games
        worth.append(
            {
                "special": special,
                "games": games,
                "win_rate": rate,
                "gain": gain,
                "interval": [*interval],
            }
        )
    return worth
