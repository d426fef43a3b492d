"""Swap: random legal moves a second on one thread, and what the bots' games cost."""

from statistics import median

from harness import cpu_seconds, parser, print_table, swap_limit
from peer import peer_rate

import tilelab
from tilelab._game.families import engine_for
from tilelab._search.playouts import play_games

ROUNDS = 5
BLOCKERS = "29-workshop"


def plain(rules, side, colors):
    return tilelab.Level(rules=rules, size=(side, side), colors=colors, move_limit=200)


# Twelve blocks, nine covers and eighteen floors. The endless blocks stay for the whole game.
PIECES = {
    "pieces": {
        "well": {"endless": True},
        "frost": {"kind": "ice", "layers": 3},
        "moss": {"kind": "floor", "layers": 3},
    },
    "board": [["well" if r in (3, 8) and c % 3 != 1 else "?" for c in range(9)] for r in range(9)],
    "covers": [["frost" if r == 5 else "."] * 9 for r in range(9)],
    "floors": [["moss" if r in (6, 7) else "."] * 9 for r in range(9)],
}
# The left third drains into the right third.
PORTALS = {
    "portals": [[[7, c], [0, 6 + c]] for c in range(3)],
    "carpet": [[int(r == 4 and 3 <= c <= 5) for c in range(9)] for r in range(9)],
    "spawns": [{"cell": "*b", "percent": 2, "max": 2}, {"cell": "*p", "percent": 2, "gap": 3}],
}
MODERN = plain("modern", 9, 5)

# name, level, the yardstick's colours, the target ratio, whether the peer can play it
WORKLOADS = [
    ("line 9×9×5", plain("line", 9, 5), 5, 0.9, True),
    ("line 9×9×6", plain("line", 9, 6), 6, None, False),
    ("line 8×8×5", plain("line", 8, 5), 5, None, False),
    ("line 16×16×5", plain("line", 16, 5), 5, None, False),
    ("line 32×32×6", plain("line", 32, 6), 6, None, False),
    ("region 8×8×5", plain("region", 8, 5), 5, 0.12, False),
    ("classic 9×9×6", plain("classic", 9, 6), 6, 0.4, True),
    (f"{BLOCKERS} 9×9×6", tilelab.load(BLOCKERS), 6, 0.10, False),
    ("modern 9×9×5", MODERN, 6, 0.25, False),
    ("collapse 9×9×4", plain("collapse", 9, 4), 6, 0.25, False),
    ("modern, three pieces", MODERN.replace(**PIECES), 6, 0.12, False),
    ("and portals, carpet, spawn rules", MODERN.replace(**PIECES, **PORTALS), 6, 0.04, False),
]


def timed(level, bot, seconds=0.3):
    """Processor time and totals of enough games to last about `seconds`, deals included."""
    engine, games = engine_for(level), 4
    play_games(engine, bot, 1, 0)
    while True:
        took, totals = cpu_seconds(lambda games=games: play_games(engine, bot, games, 1))
        if took >= seconds:
            return took, games, totals
        games *= 3


def speed(arguments, name, level, colors, target, has_peer):
    rates, limits = [], []
    for _ in range(ROUNDS):  # in turn, so that both meet the same disturbances
        took, _, totals = timed(level, "random")
        rates.append(totals["moves"] / took)
        limits.append(swap_limit(9, 9, colors, 2_000_000))
    limit = limits[0] and median(limits)
    peer = arguments.peer if has_peer else None
    return {
        "level": name,
        "moves/s": median(rates),
        "tiles a move": totals["cleared"] / totals["moves"],
        "C yardstick, 9×9": limit,
        "ratio": limit and median(rates) / limit,
        "target": limit and target,
        "tile-match-gym": peer_rate(peer, *level.shape, colors, level.rules == "classic"),
    }


def bots():
    level = tilelab.load(BLOCKERS)
    took, _, totals = timed(level, "random", 1)
    random_rate = totals["moves"] / took
    for bot, most in (("greedy", 1000), ("expert", 100_000)):
        took, games, totals = timed(level, bot, 1)
        yield {
            f"bot on {BLOCKERS}": bot,
            "games/s": games / took,
            "moves a game": totals["moves"] / games,
            "a game, in random moves": random_rate * took / games,
            "at most": most,
        }


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--peer", help="a Python that has tile-match-gym 1.0.6")
    arguments = options.parse_args()
    print_table([speed(arguments, *workload) for workload in WORKLOADS])
    print()
    print_table(list(bots()))
