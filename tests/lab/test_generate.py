import json
import threading
from itertools import chain
from pathlib import Path
from random import Random

import pytest

import tilelab
from tests.lab.levels import LINK, SCORE
from tests.lab.test_scale import LOOPBACK
from tilelab import Level, LevelError, TilelabError, check, generate, playtest
from tilelab._cli import interrupt
from tilelab._formats import bundled
from tilelab._lab.generating.design import Design
from tilelab._lab.generating.generate import Series
from tilelab._lab.generating.likeness import Boards
from tilelab._lab.layout import layers_by_piece
from tilelab._level.model import resolved

POND = Level(
    [*["? ? ? ? ? ? ?"] * 6, "? ? x1 x2 x1 ? ?"],
    rules="classic",
    colors=4,
    move_limit=16,
    jelly=["0 0 0 0 0 0 0"] * 3 + ["0 1 1 1 1 1 0"] * 2 + ["0 0 0 0 0 0 0"] * 2,
    goals={"jelly": "all", "crates": "all"},
    meta={"approximations": ["Crates differ."], "author": "Ann"},
)
QUICK = "--win-rate 0.7:0.4 --bot random --games 100 --jobs 1"


def quickly(examples, count=1, win_rate=0.5, **keys):
    return generate(examples, count, win_rate, **{"bot": "random", "games": 100, "jobs": 1} | keys)


def lines(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def test_levels_follow_the_curve_on_fresh_seeds():
    made = quickly([POND, SCORE], 3, [0.8, 0.4], move_range=(12, 30), games=2000)
    assert [each.target for each in made] == [0.8, 0.6, 0.4]
    assert {each.example for each in made} == {0, 1}
    for each in made:
        level = each.level
        assert 12 <= level.move_limit <= 30 and not check(level).errors
        assert each.win_rate == playtest(level, bot="random", games=2000).win_rate
        assert each.reached == (abs(each.win_rate - each.target) <= 0.03)
        assert abs(playtest(level, bot="random", games=2000, seed=9).win_rate - each.target) < 0.05
    assert len({each.level.board for each in made}) == 3


@pytest.mark.parametrize("name", ["09-crates", "36-paper-boats", "44-egg-timers", "47-millrace"])
def test_a_level_has_its_examples_rules_pieces_and_kinds_of_goal(name):
    example = tilelab.load(name)
    [made] = quickly(example, bot="greedy", games=20)
    for key in "version", "rules", "options", "shape", "colors", "pieces", "spawns":
        assert getattr(made.level, key) == getattr(example, key)
    assert layers_by_piece(made.level).keys() == layers_by_piece(example).keys()
    assert made.level.to_dict()["goals"].keys() == example.to_dict()["goals"].keys()
    assert made.level.board != example.board and not check(made.level).errors


def test_every_bundled_swap_level_gives_designs_that_are_mostly_symmetrical():
    mirrored = []
    for example in map(tilelab.load, bundled.names()):
        if example.family == "swap":
            levels = []
            for seed in range(3):
                try:
                    levels.append(Design(example, Random(seed)).level(1.2))
                except LevelError:
                    continue
            assert levels, example.name
            for level in levels:
                shapes = [resolved(level).flow, *layers_by_piece(level).values()]
                right = level.shape[1] - 1
                mirrored.append(all((r, right - c) in each for each in shapes for r, c in each))
    assert sum(mirrored) > 0.8 * len(mirrored)


@pytest.mark.parametrize("score", [50, 100_000])
def test_an_example_may_be_far_too_easy_or_too_hard(score):
    [made] = quickly(SCORE.replace(goals={"score": score}), games=400)
    assert abs(made.win_rate - 0.5) < 0.1


def test_a_board_that_portals_hold_in_shape_still_gives_a_level():
    example = tilelab.load("43-two-towers")
    [made] = quickly(example, bot="greedy", games=10)
    assert made.level.portals == example.portals and made.level.board != example.board


def test_tiles_that_refill_in_place_still_do():
    spec = resolved(Design(POND.replace(spawners=[[1] * 7] * 7), Random(1)).level(1))
    assert spec.spawners == spec.flow.keys() and len(spec.flow) < 49


def test_the_outline_can_be_kept_and_approximations_are():
    for made in quickly(POND, 2, keep_outline=True):
        assert "#" not in chain(*made.level.board)
        assert list(made.level.meta) == ["approximations"]
    with pytest.raises(TilelabError, match="no new level"):
        quickly(SCORE, keep_outline=True)


def test_a_mirror_image_or_other_layers_make_no_new_board():
    boards = Boards()
    boards.add(POND)
    assert boards.has_like(POND.replace(board=POND.board[::-1], jelly=POND.jelly[::-1]), 0.01)
    assert boards.has_like(POND.replace(jelly=[[2 * n for n in row] for row in POND.jelly]), 0.01)
    assert not boards.has_like(POND.replace(jelly=POND.jelly[::-1]), 0.08)


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"examples": []}, "at least one"),
        ({"examples": LINK}, "link level"),
        ({"examples": SCORE.replace(goals=None)}, "needs goals"),
        ({"count": 0}, "count"),
        ({"count": None}, "count"),
        ({"count": 10_001}, "count"),
        ({"win_rate": []}, "win_rate"),
        ({"win_rate": 50}, "win_rate"),
        ({"win_rate": [0.9, 0.5, 0.3], "count": 2}, "3 rates"),
        ({"move_range": (9, 3)}, "range of moves"),
        ({"bot": "gredy"}, "gredy"),
    ],
)
def test_bad_requests_are_refused(request_, words):
    with pytest.raises(TilelabError, match=words):
        quickly(**{"examples": POND} | request_)


def test_a_cancelled_run_returns_what_is_done():
    cancel, confirmed = threading.Event(), []

    def progress(text):
        if confirmed:
            cancel.set()
        confirmed.extend([text] * text.startswith("Confirming"))

    assert quickly(POND, 3, progress=progress, cancel=cancel) == quickly(POND)


def test_threads_and_a_cluster_make_the_same_levels(cli):
    distributed = pytest.importorskip("distributed")
    line = "generate - --count 2 --win-rate 0.5 --bot random --games 30 --json"
    with distributed.LocalCluster(n_workers=1, processes=False, **LOOPBACK) as cluster:
        places = "--jobs 1", "--jobs 2", f"--scheduler {cluster.scheduler_address}", "--seed 1"
        one, two, dask, other = (cli(f"{line} {p}", [POND.to_dict()]).objects for p in places)
    assert one == two == dask == [each.to_dict() for each in quickly(POND, 2, games=30)] != other


def test_saving_in_a_folder_replaces_nothing(cli):
    line = f"generate - --count 2 {QUICK} --out new --json"
    run = cli(line, [LINK.to_dict(), POND.to_dict()])
    assert run.status == 0 and "passing over" in run.err
    saved = [tilelab.load(f"new/level-0{n}.toml").to_dict() for n in (1, 2)]
    assert saved == [each["level"] for each in run.objects]
    again = cli(line, [POND.to_dict()])
    assert again.status == 2 and "level-01.toml would be replaced" in again.err


@pytest.mark.parametrize("out", ["pond.toml", "two.toml", "absent/two.jsonl", "two.xyz"])
def test_an_unusable_out_is_refused_before_the_work(cli, monkeypatch, out):
    tilelab.save(POND, "pond.toml")
    monkeypatch.delattr(Series, "next")
    assert cli(f"generate pond.toml --count 2 {QUICK} --out {out}").status == 2
    assert tilelab.load("pond.toml") == POND


def test_each_level_is_on_disk_before_the_next_and_only_a_whole_run_replaces(cli, monkeypatch):
    Path("new.jsonl").write_text("{}\n")
    make, seen = Series.next, []

    def watched(series, target, **where):
        seen.append(len(lines("new-2.jsonl")) if Path("new-2.jsonl").exists() else 0)
        if len(seen) == 3:
            interrupt.requested.set()
        return make(series, target, **where)

    line = f"generate - --count 3 {QUICK} --out new.jsonl"
    with monkeypatch.context() as patch:
        patch.setattr(interrupt, "requested", threading.Event())
        patch.setattr(Series, "next", watched)
        assert "Saved 2 levels to new-2.jsonl" in cli(line, [POND.to_dict()]).err
    assert seen == [0, 1, 2] and lines("new.jsonl") == [{}]
    assert cli(line, [POND.to_dict()]).status == 0
    assert len(lines("new.jsonl")) == 3 and lines("new.jsonl")[:2] == lines("new-2.jsonl")
    assert not Path("new-3.jsonl").exists()
