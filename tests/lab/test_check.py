import random
from pathlib import Path

import pytest

from tests.lab.levels import ALL
from tilelab import Game, Level, LevelError, check, load
from tilelab._formats import bundled
from tilelab._lab.checks.reach import Reach
from tilelab._lab.checks.spelling import stray_colors
from tilelab._level.pieces import PIECES

OPEN = ["? ? ? ? ? ?"] * 5
#: (4, 5) is cut off by holes.
ISLAND = [*OPEN[:3], "? ? ? ? # #", "? ? ? ? # ?"]
ROOFED = ["? ? ? ? ? ?"] * 3 + ["# # # # # #", "? ? ? ? ? ?"]


def marks(*cells, layers=1):
    return [[layers * ((row, col) in cells) for col in range(6)] for row in range(5)]


def swap(board=OPEN, **keys):
    return Level(board, **{"rules": "line", "colors": 4, "move_limit": 20} | keys)


def with_cell(board, row, col, name):
    grid = [line.split() for line in board]
    grid[row][col] = name
    return grid


ALL_JELLY = {"jelly": "all"}
POCKET = [*OPEN[:2], "? ? ? ? # #", "? ? ? # # #", "? ? ? # # x1"]

# level, kind, whether it is an error, a cell that it must name
FAULTS = [
    (swap(goals={"jelly": 3}), "impossible_goal", True, None),
    (swap(goals={"jelly": 3}, jelly=marks((1, 1), layers=2)), "impossible_goal", True, (1, 1)),
    (swap(goals={"crates": 1}), "impossible_goal", True, None),
    (swap(goals={"chocolate": 1}), "impossible_goal", True, None),
    (swap(goals={"locks": "all"}), "empty_goal", True, None),
    (swap(goals={"locks": "all", "score": 100}), "empty_goal", False, None),
    (swap(with_cell(OPEN, 4, 0, "~"), goals={"chocolate": 21}), "impossible_goal", True, (4, 0)),
    (swap(with_cell(OPEN, 0, 1, "9"), goals={"colors": {9: 1}}), "impossible_goal", True, (0, 1)),
    (swap(with_cell(OPEN, 2, 1, "X2")), "stray_color", False, (2, 1)),
    (swap(with_cell(OPEN, 2, 1, "W")), "stray_color", False, (2, 1)),
    (swap(["X2 ? ? X2 ? X2", *OPEN]), "stray_color", False, (0, 3)),
    (swap(refill=["1", "W"]), "stray_color", False, None),
    (Level(["? ? W", "? ? ?"], rules="samegame", colors=2), "lone_tile", False, (0, 2)),
    (swap(goals={"lasers": 1}), "impossible_goal", True, None),
    (swap(with_cell(OPEN, 2, 2, "1b"), goals={"bombs": 2}), "impossible_goal", True, (2, 2)),
    (swap(["? ? ? ?"] * 4, rules="classic", goals={"rainbows": 1}), "impossible_goal", True, None),
    (swap(with_cell(OPEN, 0, 1, "9"), goals={"colors": {9: 3}}), "impossible_goal", True, (0, 1)),
    (swap(weights=[1, 1, 1, 0], goals={"colors": {4: 3}}), "impossible_goal", True, None),
    (swap(spawners=marks(), goals={"colors": {1: 31}}), "impossible_goal", True, None),
    (swap(goals={"ingredients": 1}), "impossible_goal", True, None),
    (
        swap(goals={"ingredients": 4}, ingredients={"total": 9, "min_gap": 10}),
        *("impossible_goal", True, None),
    ),
    (swap(ISLAND, jelly=marks((4, 5)), goals=ALL_JELLY), "unreachable", True, (4, 5)),
    (swap(ISLAND, jelly=marks((4, 5), (1, 1)), goals={"jelly": 1}), "unreachable", False, (4, 5)),
    (swap(ISLAND, locks=marks((4, 5)), goals={"locks": 1}), "unreachable", True, (4, 5)),
    (swap(POCKET, goals={"crates": "all"}), "unreachable", True, (4, 5)),
    (swap(POCKET, rules="classic", goals={"crates": "all"}), "blast_only", False, (4, 5)),
    (swap(ROOFED, options={"holes": "solid"}, spawners=marks((0, 0))), "starved", False, (4, 0)),
    (
        swap(with_cell(ROOFED, 0, 2, "$"), options={"holes": "solid"}, exits=marks((4, 2))).replace(
            goals={"ingredients": 1}
        ),
        *("no_exit", True, (0, 2)),
    ),
    (
        swap(ingredients={"total": 2}, exits=marks(), goals={"ingredients": 1}),
        *("no_exit", True, (0, 0)),
    ),
    (swap(["? ? ? ?"] * 4, colors=7), "shuffles", False, None),
    (swap(colors=8, options={"shuffle": False}), "stuck", False, None),
    (swap(rules="region", colors=3, options={"max_waves": 20}), "wave_cap", False, None),
    (swap(goals={"score": 10**7}), "never_won", False, None),
    (swap(["1 1 1", "? ? ?"]), "match", True, (0, 2)),
    (swap(colors=1), "undealable", True, (0, 0)),
    (swap(["? ?", "? ?"]), "dead_start", True, None),
    (Level(["1 2", "2 1"], rules="samegame"), "dead_start", True, (0, 0)),
    (Level(["1 1", "2 1"], rules="samegame"), "lone_tile", False, (1, 0)),
    (Level(["2 1 2 1 1"], rules="samegame"), "unclearable", False, None),
    (Level(["1 1 2", "1 2 ."], rules="link"), "odd_count", True, (1, 0)),
    (Level(rules="link", size=(3, 3)), "odd_count", True, (0, 0)),
    (Level(["3 3", "1 2", "2 1"], rules="link"), "unsolvable", True, (2, 1)),
    (Level(["1 2", "2 1"], rules="link", options={"shuffles": 1}), "unsolvable", False, (0, 0)),
]


@pytest.mark.parametrize(("level", "kind", "is_error", "cell"), FAULTS, ids=[f[1] for f in FAULTS])
def test_each_fault_is_found_with_its_cell_and_a_remedy(level, kind, is_error, cell):
    result = check(level)
    assert bool(result.errors) == is_error
    [found] = [f for f in (result.errors if is_error else result.warnings) if f.kind == kind]
    assert found.remedy
    if cell is not None:
        assert cell in found.cells and str(found.cells[0]) in found.message
        assert found.to_dict()["cell"] == list(found.cells[0])


@pytest.mark.parametrize(
    "level",
    [
        *ALL.values(),
        swap([*OPEN[:3], "x2 x2 x2 x2 x2 x2", ". . . . . ."], jelly=marks((4, 2)), goals=ALL_JELLY),
        swap(with_cell(OPEN, 4, 0, "~"), goals={"chocolate": 2}),
        swap(refill=["$", "9", "9", "9"], goals={"ingredients": 1}),
        Level(["a b", "c c"], rules="link", options={"alike": [["a", "b"]]}),
        Level(["1 ?", "2 2"], rules="link"),
    ],
)
def test_a_sound_level_has_no_finding(level):
    assert check(level).to_dict() == {"errors": [], "warnings": []}


@pytest.mark.parametrize("goals", ["{}", "{ colors = {} }"])
def test_goals_that_ask_for_nothing_are_an_error_but_a_level_may_have_none(cli, goals):
    text = 'rules = "classic"\nsize = [7, 7]\nmove_limit = 20\n'
    Path("none.toml").write_text(text)
    Path("empty.toml").write_text(f"{text}goals = {goals}\n")
    assert cli("check none.toml").status == 0
    for flags in "", "--set slide=false":
        result = cli(f"check empty.toml --json {flags}")
        assert result.status == 1
        assert [error["kind"] for error in result.objects[0]["errors"]] == ["empty_goal"]


NAMES = ["red", "green", "R", "Y"]
WRITTEN = ["1 2 1 2 3", "2 1 3 1 2", "3 3 2 3 1", "1 2 1 1 3"]


@pytest.mark.parametrize(
    ("level", "typed", "meant"),
    [
        *((swap(), typed, "x2") for typed in ("X2", "2x", "×2")),
        *((swap(), typed, "3h") for typed in ("3H", "h3")),
        *((swap(), *pair) for pair in [("x", "x1"), ("??", "?"), ("O", "."), ("l", "1")]),
        *((swap(colors=NAMES), *pair) for pair in [("gren", "green"), ("r", "R"), ("RB", "Rb")]),
        (swap(), "5", None),
        (swap(WRITTEN, colors=None), "X2", "x2"),
        (swap(WRITTEN, colors=None), "W", None),
    ],
)
def test_a_mistyped_cell_is_named_with_its_likely_spelling(level, typed, meant):
    level = level.replace(board=with_cell(map(" ".join, level.board), 3, 0, typed))
    [found] = stray_colors(level)
    assert found.cells == ((3, 0),) and repr(typed) in found.message
    assert found.remedy.startswith(f"write {meant!r}" if meant else "correct the name")


def test_colors_that_are_meant_are_not_strays():
    meant = [
        swap(with_cell(OPEN, 0, 0, "X2"), colors=["X2", "x", "o", "O"]),
        swap([row.replace("1", "x").replace("2", "o") for row in WRITTEN], colors=None),
        swap(with_cell(WRITTEN, 0, 0, "4"), colors=None),
        swap(["9 ? 9h ? ? 9", *OPEN]),
        *(level for level in map(load, bundled.names()) if level.family == "swap"),
    ]
    assert [found for level in meant for found in stray_colors(level)] == []


def random_level(rng):
    pieces = (
        ["?"] * 14 + ["#"] * 7 + ["x1", "x2", ".", ".", "$", rng.choice(["?", "1h", "2b", "*"])]
    )
    board = [[rng.choice(pieces) for _ in range(6)] for _ in range(5)]

    def layer(chance, allowed):
        return [[int(allowed(cell) and rng.random() < chance) for cell in row] for row in board]

    return swap(
        board,
        rules=rng.choice(["line", "line", "region", "classic"]),
        move_limit=15,
        options={"holes": rng.choice(["open", "solid"]), "slide": rng.random() < 0.5},
        jelly=layer(1, lambda cell: cell != "#"),
        locks=layer(0.15, lambda cell: cell == "?"),
        spawners=rng.choice([None, layer(0.15, lambda cell: cell != "#")]),
    )


def test_play_never_touches_what_is_proved_out_of_reach():
    proved = 0
    for seed in range(100):
        rng = random.Random(seed)
        try:
            game = Game(random_level(rng))
        except LevelError:
            continue
        reach = Reach(game.level)
        proved += len(reach.playable - reach.hit)
        routes = reach.travel(reach.holding("ingredient"))
        while game.outcome == "playing":
            for event in game.play(rng.choice(game.legal_moves())).events:
                allowed = {"spawn": reach.fed, "collect": routes, "match": reach.matched}
                allowed |= {piece.event: reach.damaged(piece) for piece in PIECES if piece.hurt_by}
                allowed["clear"] = reach.hit
                assert set(event.cells) <= allowed.get(event.kind, set(event.cells)), (seed, event)
    assert proved > 100


def test_a_board_that_always_shuffles_gets_few_games():
    level = Level(rules="line", size=(3, 3), colors=9, goals={"score": 10**9})
    shuffles, never_won = check(level).warnings
    assert shuffles.kind == "shuffles"
    assert "none of 16 games" in never_won.message


def test_a_link_board_with_more_pairs_than_moves():
    (error,) = check(Level(rules="link", size=(4, 6), move_limit=11)).errors
    assert (error.kind, error.remedy) == ("impossible_goal", "raise move_limit to 12")
    assert not check(Level(rules="link", size=(4, 6), move_limit=12)).errors


def test_a_special_adds_to_the_tiles_of_a_color_that_is_never_drawn():
    board = ["1 2 3 4 1", "2 3 9 1 2", "9 9 1 9 3"]
    level = Level(board, rules="classic", colors=4, move_limit=9, goals={"colors": {"9": 5}})
    game = Game(level)
    placed = [e.tiles for e in game.play(((1, 2), (2, 2))).events if e.kind == "place"]
    assert placed[0] == ("9v",)
    assert "impossible_goal" not in [finding.kind for finding in check(level).errors]
    without = level.replace(options={"specials": False})
    assert "impossible_goal" in [finding.kind for finding in check(without).errors]
