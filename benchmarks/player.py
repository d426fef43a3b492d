"""The `player` bot: how its results rise with its skill, and its speed beside `greedy`'s."""

import argparse

from harness import cpu_seconds, print_table

import tilelab
from tilelab import Level
from tilelab._lab.trial import Trial

SKILLS = (0, 0.25, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
BOTS = ("random", *(f"player:{skill}" for skill in SKILLS), "greedy")
_ROUNDS = 5


def cases():
    """A name, a level, and the figure that shows skill on it."""
    for name in ("09-crates", "29-workshop", "50-harvest-fair"):
        yield f"`{name}`", tilelab.load(name), "win_rate"
    yield "SameGame 15×15, score", Level(rules="samegame", size=(15, 15)), "mean_score"
    yield "SameGame 8×8, 3 colours", Level(rules="samegame", size=(8, 8), colors=3), "win_rate"
    yield "`link-8x18`", tilelab.load("link-8x18"), "win_rate"
    link = Level(rules="link", size=(8, 18), colors=36)
    yield "link 8×18", link, "win_rate"
    yield "link 8×18, gravity", link.replace(options={"gravity": "down"}), "win_rate"


def strength(games):
    for name, level, figure in cases():
        style = ".0%" if figure == "win_rate" else ",.0f"
        row = {"level": name}
        for bot in BOTS:
            result = tilelab.playtest(level, bot=bot, games=games, jobs=1)
            row[bot.removeprefix("player:")] = format(getattr(result, figure), style)
        yield row


def games_a_second(level, bot, games):
    trial = Trial(level, bot, 0)
    return games / cpu_seconds(lambda: trial.play(0, games))[0]


def speed(games):
    for name, level, _ in cases():
        rounds = [
            [games_a_second(level, bot, games) for bot in ("greedy", "player:0.5")]
            for _ in range(_ROUNDS)
        ]
        greedy, player = map(max, zip(*rounds, strict=True))
        yield {
            "level": name,
            "greedy, games a second": greedy,
            "player:0.5": player,
            "ratio": player / greedy,
            "at least": 0.5,
        }


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--games", type=int, default=500, help="for each level and bot")
    games = options.parse_args().games
    print_table(list(strength(games)))
    print()
    print_table(list(speed(games)))
