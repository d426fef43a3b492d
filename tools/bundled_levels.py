"""Renew the bundled levels' winning records, and measure their baselines.

Run it after changing a bundled level or a bot. It writes tests/records/bundled.jsonl, prints the
baselines, and puts them in docs/bundled-levels.md.
"""

import argparse
from pathlib import Path
from statistics import mean

import tilelab
from tilelab._formats import bundled
from tilelab._formats.writing import dumps

ROOT = Path(__file__).parent.parent
RECORDS = ROOT / "tests" / "records" / "bundled.jsonl"
PAGE = ROOT / "docs" / "bundled-levels.md"
#: By the version of the levels. Each version has a table.
GAMES = {
    1: {"random": 10_000, "greedy": 10_000, "expert": 200},
    2: {"random": 1_000, "greedy": 1_000, "expert": 40},
}


def winning_record(name):
    level = tilelab.load(name)
    game = tilelab.Game(level)
    for move in tilelab.solve(game, nodes=2_000_000).moves:
        game.play(move)
    if game.outcome != "won":
        raise SystemExit(f"{name}: no win was found")
    return game.record()


def goals_text(level):
    goals = level.to_dict()["goals"]
    colors = [f"colour {color} ×{n}" for color, n in goals.pop("colors", {}).items()]
    pieces = goals.pop("pieces", {})
    others = [f"{key} {n}" for key, n in (*pieces.items(), *goals.items())]
    return ", ".join(colors + others)


def baselines(version):
    """The lines of a Markdown table of one version's swap levels."""
    games = GAMES[version]
    bots = [f"{bot}, {n:,} games" for bot, n in games.items()]
    yield ["level", "rules", "colours", "moves", "goals", *bots]
    yield ["---", "---", "--:", "--:", "---", *["--:"] * len(bots)]
    rates = []
    for name in bundled.names():
        level = tilelab.load(name)
        if level.family != "swap" or level.version != version:
            continue
        results = [tilelab.playtest(level, bot=bot, games=n) for bot, n in games.items()]
        rates.append([100 * result.win_rate for result in results])
        cells = [
            f"{100 * r.win_rate:.1f} ({100 * r.interval[0]:.1f}–{100 * r.interval[1]:.1f})"
            for r in results
        ]
        yield [f"`{name}`", level.rules, level.colors, level.move_limit, goals_text(level), *cells]
    means = (f"**{mean(column):.1f}**" for column in zip(*rates, strict=True))
    yield ["**mean**", "", "", "", "", *means]


def publish_baselines():
    lines = []
    for version in GAMES:
        for cells in baselines(version):
            lines.append(f"| {' | '.join(map(str, cells))} |")
            print(lines[-1], flush=True)
        lines.append("")
    before, heading, section = PAGE.read_text(encoding="utf-8").partition("## Baselines")
    prose = section.partition("\n|")[0]  # the tables end the page
    PAGE.write_text(before + heading + "\n".join([prose, *lines]), encoding="utf-8")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--records-only", action="store_true", help="leave the baselines alone")
    records_only = options.parse_args().records_only
    lines = [dumps(winning_record(name), "jsonl") for name in bundled.names()]
    RECORDS.write_text("".join(lines), encoding="utf-8")
    print(f"Wrote {len(lines)} records to {RECORDS.relative_to(ROOT)}")
    if not records_only:
        publish_baselines()
