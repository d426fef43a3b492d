"""`tune --vary blockers` and `--vary layers`."""

import pytest

import tilelab
from tests.lab.levels import LINK, SCORE
from tilelab import Level, check, tune
from tilelab._lab.knobs import KNOBS
from tilelab._lab.layout import layers_by_piece

OPEN = "? ? ? ? ? ? ?"
YARD = Level(
    [*[OPEN] * 4, "? x2 ? x2 ? x2 ?", "? x2 x2 x2 x2 x2 ?", OPEN],
    rules="classic",
    colors=5,
    move_limit=11,
    goals={"crates": "all"},
)
SIZES = {"blockers": len, "layers": lambda cells: sum(cells.values())}


def every_setting(name, level):
    knob = KNOBS[name](level, (1, 100))
    assert knob.level_at(knob.settings[knob.start]) == level
    return {setting: knob.level_at(setting) for setting in knob.settings}


@pytest.mark.parametrize("name", SIZES)
def test_settings_run_from_hard_to_easy_and_keep_the_symmetry(name):
    levels = every_setting(name, YARD)
    assert list(levels) == sorted(levels, reverse=True) and len(levels) > 6
    for setting, level in levels.items():
        [crates] = layers_by_piece(level).values()
        assert SIZES[name](crates) == setting
        assert all(row == row[::-1] for row in level.board)
        assert level.replace(board=YARD.board) == YARD


@pytest.mark.parametrize("name", SIZES)
def test_a_counted_goal_keeps_its_share(name):
    for level in every_setting(name, YARD.replace(goals={"crates": 8})).values():
        [crates] = layers_by_piece(level).values()
        assert level.goals.crates == round(sum(crates.values()) / 2)


@pytest.mark.parametrize("name", SIZES)
@pytest.mark.parametrize("file", ["29-workshop", "34-first-frost", "48-salt-mine"])
def test_the_extremes_pass_check_and_keep_every_kind_of_piece(name, file):
    level = tilelab.load(file)
    hardest, *_, easiest = every_setting(name, level).values()
    for changed in hardest, easiest:
        assert not check(changed).errors
        assert layers_by_piece(changed).keys() == layers_by_piece(level).keys()


@pytest.mark.parametrize(("name", "key"), [("blockers", "cells"), ("layers", "layers")])
@pytest.mark.parametrize("step", [-0.2, 0.2])
def test_tuning_moves_toward_the_target(name, key, step):
    own = tilelab.playtest(YARD, games=500).win_rate
    result = tune(YARD, own + step, vary=name, games=500)
    [(old, new)] = [change for what, change in result.changes.items() if what.endswith(key)]
    assert (new < old) == (step > 0) and result.level.move_limit == YARD.move_limit
    assert abs(result.win_rate - result.target) < abs(step) / 2


@pytest.mark.parametrize("name", SIZES)
@pytest.mark.parametrize("level", [SCORE, LINK], ids=["swap", "link"])
def test_a_level_without_pieces_says_so(name, level):
    result = tune(level, 0.01, vary=name, games=50)
    assert result.level == level and f"cannot vary {name}: " in result.note
