import csv
import hashlib
import json
from importlib.metadata import version
from pathlib import Path
from statistics import mean
from threading import Event

import pytest

import tilelab
from tests.lab.test_same_deal import SCORE
from tests.naive import link as naive
from tilelab import Game, Level, playtest
from tilelab._lab.effort import link_effort
from tilelab._lab.reports.journal import line_of

SMALL = tilelab.load("link-small")


def effort(*board, **keys):
    return link_effort(Level(board, rules="link", **keys), "player:0.5", 0)


def test_effort_counts_the_tiles_looked_at():
    """Only the inner pair links at first: (4 + 1) / (2 + 1) looks, and then one."""
    found = effort("1 2 2 1", options={"max_turns": 0})
    assert found == pytest.approx({"mean": 4 / 3, "total": 8 / 3, "pairs": 1, "games": 30})
    assert effort("1 2 2 1", options={"max_turns": 0}, move_limit=1) == found


def test_a_dead_end_costs_a_look_at_every_tile_and_play_goes_on():
    assert effort("1 2", "2 1")["total"] == 4 + 1 + 1


@pytest.mark.parametrize("options", [{}, {"gravity": "down"}, {"max_turns": 1, "ring": False}])
@pytest.mark.parametrize("same_deal", [False, True])
def test_effort_is_that_of_the_playtests_own_games(options, same_deal):
    level = Level(rules="link", size=(4, 6), colors=8, options=options | {"shuffles": 24})
    result = playtest(level, bot="player:0.3", games=4, seed=5, same_deal=same_deal)
    looks, pairs = [], []
    for record in map(result.record, range(4)):
        game = Game(record.replace(moves=None))
        shuffled = False
        for move in record.moves:
            board = naive.freeze(game.board)
            links, tiles = naive.links(board, options), len(naive.tiles(board))
            linked = len({cell for link in links for cell in link})
            looks.append((tiles + 1) / (linked + 1) + tiles * shuffled)
            pairs.append(len(links))
            shuffled = any(event.kind == "shuffle" for event in game.play(move).events)
    wanted = {"mean": mean(looks), "total": sum(looks) / 4, "pairs": mean(pairs), "games": 4}
    assert result.effort == pytest.approx(wanted)


def test_more_kinds_take_more_effort():
    levels = (Level(rules="link", size=(6, 12), colors=kinds) for kinds in (4, 9, 18, 36))
    means = [link_effort(level, "player:0.5", 0)["mean"] for level in levels]
    assert means == sorted(set(means))


def test_where_there_is_no_effort():
    assert effort("1 # 1", options={"max_turns": 0}) is None
    assert playtest(SCORE, games=2).effort is None
    result = playtest(SMALL, bot=lambda game: game.legal_moves()[0], games=2)
    assert result.complete and result.effort is None


def test_a_playtest_that_is_stopped_before_its_effort_is_incomplete():
    cancel = Event()
    result = playtest(SMALL, games=1, cancel=cancel, progress=lambda _: cancel.set())
    assert (result.games, result.complete, result.effort) == (1, False, None)


def test_every_report_has_the_effort(cli):
    pytest.importorskip("matplotlib")
    pytest.importorskip("jinja2")
    found = link_effort(SMALL, "player:0.5", 0)
    line = "playtest link-small --games 40 --seed 0 --bot player"
    shown = cli(f"{line} --csv r.csv --html r.html").out
    for text in shown, Path("r.html").read_text(encoding="utf-8"):
        assert f"{found['mean']:.1f} tiles looked at to find a pair" in text
    (row,) = csv.DictReader(Path("r.csv").read_text(encoding="utf-8").splitlines())
    for key in "mean", "total", "pairs":
        assert float(row[f"effort_{key}"]) == found[key]
    assert cli(f"{line} --json").objects[0]["effort"] == found
    assert f"effort {found['mean']:.1f}" in cli(line.replace("small", "small link-walls")).out


def test_a_journal_from_before_effort_resumes_with_it(cli):
    result = playtest(SMALL, games=40).to_dict()
    request = {"bot": ["greedy"], "games": 40, "precision": None, "max_moves": None, "seed": None}
    described = json.dumps([SMALL.to_dict(), [version("tilelab"), request]])
    key = hashlib.sha256(described.encode()).hexdigest()[:32]
    Path("r.jsonl").write_bytes(line_of(key, {k: v for k, v in result.items() if k != "effort"}))
    assert cli("playtest link-small --games 40 --json --out r.jsonl").objects == [result]
