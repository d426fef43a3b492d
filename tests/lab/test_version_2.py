"""The lab on levels with declared pieces, taps, timers and spawn rules."""

import csv
import json
import random
from pathlib import Path

import pytest

from tests.cases import cases
from tests.lab.levels import untimed
from tilelab import Game, Level, check, playtest, replay, save, tune
from tilelab._lab.checks.goals import goal_findings
from tilelab._lab.checks.reach import Reach
from tilelab._lab.checks.spelling import stray_colors
from tilelab._lab.reports.journal import line_of
from tilelab._level.model import resolved

VECTORS = [f"swap2_{name}" for name in ("board", "collapse", "mixed", "pieces", "specials")]


def grid(cells, blank="?"):
    return [[cells.get((row, col), blank) for col in range(6)] for row in range(5)]


def level(cells=(), rules="modern", **keys):
    usual = {"version": 2, "rules": rules, "colors": 4, "move_limit": 20}
    return Level(grid(dict(cells)), **usual | keys)


def vases(goal, cells=((4, 2),), rules="modern", more=(), **vase):
    keys = {"pieces": {"vase": vase}, "goals": {"pieces": {"vase": goal}}}
    return level(dict.fromkeys(cells, "vase"), rules, **keys | dict(more))


SQUARE = (3, 2), (3, 3), (4, 2), (4, 3)
LEAVES = {"falls": True, "exits": True, "hurt_by": []}
RUN = {(4, 0): "1", (4, 1): "1", (4, 2): "1"}
GIFT = level(RUN, options={"start": "cascade"}, goals={"colors": {"1": 3}})
TIMED = level(timers=grid({(0, 0): 3, (4, 5): 5}, 0), goals={"score": 1500}, move_limit=8)
RAIN = {"cell": "vase", "percent": 30, "total": 3}

# level, kind, whether it is an error, words that it must hold
FAULTS = [
    (vases("all", hurt_by=[]), "impossible_goal", True, "nothing hurts them: (4, 2)"),
    (vases("all", endless=True), "impossible_goal", True, "endless"),
    (vases(2, layers=3), "impossible_goal", True, "2 'vase' pieces, and the board has 1"),
    (vases(2, SQUARE, size=[2, 2]), "impossible_goal", True, "the board has 1"),
    (vases(1, ()), "impossible_goal", True, "the board has none"),
    (vases(5, more={"spawns": [RAIN]}, falls=True), "impossible_goal", True, "at most 4"),
    (vases(5, [(0, 0)], more={"spawns": [RAIN]}, **LEAVES), "impossible_goal", True, "at most 4"),
    (vases(21, spreads=True), "impossible_goal", True, "at most 20"),
    (vases("all", (), more={"spawns": [RAIN]}, falls=True), "empty_goal", False, "from the start"),
    (vases(1, rules="line", hurt_by=["hit"]), "unreachable", True, "(4, 2)"),
    (vases(1, [(0, 0)], more={"exits": grid({}, 0)}, **LEAVES), "no_exit", True, "(0, 0)"),
    (
        vases(1, [(0, 0)], "collapse", {"exits": grid({(4, 1): 1}, 0)}, **LEAVES),
        *("no_exit", True, "(0, 0)"),
    ),
    (
        vases(1, more={"covers": grid({(4, 2): "cage"}, ".")} | {
            "pieces": {"vase": {}, "cage": {"kind": "lock", "hurt_by": []}}
        }),
        *("unreachable", True, "(4, 2)"),
    ),
    (level(goals={"carpet": "all"}), "impossible_goal", True, "spread from"),
    (level(goals={"carpet": 31}, carpet=grid({(2, 2): 1}, 0)), "impossible_goal", True, "most 30"),
    (level(rules="classic", goals={"propellers": 1}), "impossible_goal", True, "option square"),
    (
        level(rules="collapse", options={"bomb_at": 0}, goals={"bombs": 1}),
        *("impossible_goal", True, "bomb_at"),
    ),
    (level(options={"tile_points": 0}, goals={"score": 1}), "impossible_goal", True, "scores"),
    (level(spawns=[{"cell": "*b"}]), "unused_rule", False, "spawns[0]"),
    (level(RUN), "match", True, "cascade"),
    (GIFT, "won_at_start", False, "200 of 200"),
    (level(timers=grid({(0, 0): 1, (4, 5): 1}, 0), goals={"score": 9000}), "exploded", False, ""),
]  # fmt: skip


@pytest.mark.parametrize(("faulty", "kind", "is_error", "words"), FAULTS)
def test_each_fault_is_found(faulty, kind, is_error, words):
    result = check(faulty)
    found = result.errors if is_error else result.warnings
    assert any(f.kind == kind and words in f"{f.message} {f.remedy}" for f in found), result
    assert is_error or not result.errors


SOUND = [
    level(RUN, "collapse", goals={"colors": {"1": 20}}),
    level(RUN, options={"start": "cascade"}, goals={"score": 2000}),
    vases(6, endless=True),
    vases("all", SQUARE, size=[2, 2], layers=3),
    vases("all", hurt_by=["hit"]),
    vases("all", hurt_by=["cleared"], color="2"),
    vases(3, spreads=True),
    vases(3, becomes="vase"),
    vases(3, (), more={"spawns": [RAIN]}, falls=True),
    vases(2, (), more={"queues": [["vase"], [], [], ["vase"], [], []]}, **LEAVES),
    vases(1, [(4, 0)], more={"flow": grid({}, ">")}, **LEAVES),
    vases(1, (), more={"pieces": {"vase": {}, "box": {"becomes": "vase"}}}).replace(
        board=grid({(4, 2): "box"})
    ),
    level({(4, 2): "tap"}, pieces={"tap": {"source_of": "~"}}, goals={"chocolate": 1}),
    level({(4, 2): "box"}, pieces={"box": {"becomes": "x2"}}, goals={"crates": 2}),
    level(rules="line", spawns=[{"cell": "$", "min": 1, "total": 2}], goals={"ingredients": 1}),
    level(rules="collapse", start_specials=["propeller"], goals={"propellers": 1}),
    level(rules="collapse", spawns=[{"cell": "*p", "min": 1}], goals={"propellers": 4}),
    level(goals={"carpet": "all"}, carpet=grid({(2, 2): 1}, 0)),
    level({(4, 2): "jelly"}, pieces={"jelly": {}}, goals={"pieces": {"jelly": 1}}),
]


@pytest.mark.parametrize("sound", SOUND)
def test_a_sound_level_has_no_finding(sound):
    assert check(sound).to_dict() == {"errors": [], "warnings": []}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("vsae", "vase"), ("Vase", "vase"), ("vase2", "vase:2"), ("vse-3", "vase:3"), ("*B", "*b")],
)
def test_a_mistyped_piece_is_named(typed, meant):
    written = level({(0, col): typed for col in (0, 2, 4)}, pieces={"vase": {"falls": True}})
    queued = level(queues=[[typed], [], [], [], [], []], pieces={"vase": {"falls": True}})
    for mistyped in written, queued:
        (found,) = stray_colors(mistyped)
        assert f"write {meant!r}" in found.remedy
    assert found.message.startswith("queues")


def goals_done(game, start):
    """Goals that this game has met, as a level spells them."""
    goals = {}
    for goal in game.goals:
        part = goal.color or goal.piece
        asked = start.to_dict()["goals"][goal.name]
        is_all = (asked[part] if part else asked) == "all"
        if amount := ("all" if goal.met and goal.needed else 0) if is_all else goal.done:
            goals[goal.name] = goals.get(goal.name, {}) | {part: amount} if part else amount
    return goals


def asking_for_everything(given, all_pieces):
    spec, huge = resolved(given), 10**5
    goals = {row.goal: huge for row in (*spec.specials, *spec.pieces)}
    goals |= {"colors": dict.fromkeys(spec.palette, huge), "carpet": huge, "score": 10**12}
    goals["pieces"] = dict.fromkeys(spec.declared, "all" if all_pieces else huge) or None
    return given.replace(goals=goals, moves=None)


@pytest.mark.parametrize("name", VECTORS)
def test_what_a_game_achieves_is_never_called_impossible(name):
    for number, case in enumerate([case for _, case in cases(name)][::4]):
        start, chance = asking_for_everything(Level(**case["level"]), number % 2), random.Random(0)
        game = Game(start, 1)
        while game.outcome == "playing" and len(game.turns) < 30:
            game.play(chance.choice(game.legal_moves()))
        if goals := goals_done(game, start):
            won = start.replace(goals=goals)
            found = goal_findings(Reach(won), Game(won, 1)._engine.targets())
            assert not [fault for fault in found if fault._is_error], won.to_dict()


def test_exploded_games_are_in_every_report(cli):
    save(TIMED, "timed.toml")
    arguments = "playtest timed.toml --games 200 --bot random"
    shown = cli(f"{arguments} --csv t.csv --html t.html --save lost.json --game exploded").out
    result = playtest(TIMED, bot="random", games=200)
    assert 0 < result.exploded == 200 - result.wins - result.out_of_moves - result.stuck
    assert f"{result.exploded} exploded" in shown
    assert f"{result.exploded} exploded" in Path("t.html").read_text("utf-8")
    header, row = csv.reader(Path("t.csv").read_text("utf-8").splitlines())
    at = header.index("error") + 1  # a new column goes after the released ones
    assert (header[at], row[at]) == ("exploded", str(result.exploded))
    assert replay(Level(**json.loads(Path("lost.json").read_text()))).game.outcome == "exploded"


def test_goal_figures_and_the_map_match_the_games():
    goals = {"pieces": {"vase": "all", "owl": 9}, "carpet": "all", "propellers": 2}
    pieces = {"vase": {"layers": 2}, "owl": {"endless": True}}
    keys = {"pieces": pieces, "goals": goals, "carpet": grid({(2, 2): 1}, 0), "move_limit": 3}
    result = playtest(level({(4, 0): "vase", (4, 5): "owl"}, **keys), games=30)
    games = [replay(result.record(number)).game for number in range(30)]
    assert {goal.get("piece") for goal in result.goals} == {"vase", "owl", None}
    for at, figures in enumerate(result.goals):
        short = [g.goals[at].needed - g.goals[at].done for g in games if not g.goals[at].met]
        assert figures["failed"] == len(short) > 0
        assert figures["mean_short"] == pytest.approx(sum(short) / len(short))
    events = [event for game in games for turn in game.turns for event in turn.events]
    laid = sum(event.kind == "carpet" and (1, 2) in event.cells for event in events)
    assert 0 < result.uncleared[1][2] == 30 - laid


def first_move(game):
    return game.legal_moves()[0]


@pytest.mark.parametrize("bot", ["random", "expert", first_move])
def test_a_game_won_at_the_start_is_a_win_in_no_moves(bot):
    result = playtest(GIFT, bot=bot, games=20)
    assert (result.wins, result.moves_played, result.best_moves) == (20, 0, 0)
    assert result.moves_left["mean"] == 20
    assert replay(result.record("fastest_win")).game.outcome == "won"


def test_a_function_cannot_see_the_queues():
    def looking_ahead(game):
        assert not game.level.queues
        assert game.level.refill == ("*b", "9", "vase")
        seen.append(game.copy().play(first_move(game)).events)
        return first_move(game)

    views = []
    for queue in ["1", "vase", "*b", "9", "9"], ["9", "*b", "2", "vase"]:
        seen, queued = [], vases(9, more={"queues": [queue] * 6}, falls=True)
        result = playtest(queued, bot=looking_ahead, games=3)
        assert untimed(result) == untimed(playtest(queued, bot=looking_ahead, games=3))
        assert replay(result.record(0)).valid
        views.append(seen[0])
    assert views[0] == views[1]


def test_tune_scales_the_new_goals_together():
    goals = {"pieces": {"owl": 40, "vase": "all"}, "carpet": 30, "propellers": 10}
    keys = {"pieces": {"vase": {}, "owl": {"endless": True}}, "carpet": grid({(2, 2): 1}, 0)}
    hard = level({(4, 0): "vase", (4, 3): "owl"}, goals=goals, move_limit=8, **keys)
    tuned = tune(hard, 0.5, vary="goals", games=200)
    assert tuned.changes.keys() == {"goals.pieces.owl", "goals.carpet", "goals.propellers"}
    assert 0.35 < tuned.win_rate < 0.65


def test_tune_follows_the_points_and_the_colors_of_the_rules():
    rich = level(options={"tile_points": 10**6, "wave_bonus": 1000}, move_limit=5)
    assert tune(rich, 0.5, vary="score", games=200).level.goals.score > 10**9
    assert "nothing" in tune(level(options={"tile_points": 0}), 0.5, vary="score", games=9).note
    tapped = level(rules="collapse", move_limit=4, goals={"colors": {"1": 30}})
    assert tune(tapped, 0.99, vary="colors", games=200).changes["colors"][1] < 4


def test_a_journal_with_no_count_of_explosions_resumes(cli):
    line, out = (
        "playtest 09-crates --json --games 9 --bot random,greedy --out r.jsonl",
        Path("r.jsonl"),
    )
    (fresh,), stored = cli(line).objects, json.loads(out.read_bytes())
    key = stored.pop("key").partition("-")[0]
    for own in stored, *stored["others"]:
        del own["exploded"]
    out.write_bytes(line_of(key, stored))
    assert cli(line).objects == [fresh]  # with its timings, so it was not played again
