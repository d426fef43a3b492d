"""Pictures as nasty as real ones, a test for each way in which those mislead."""

import numpy as np
import pytest

from tests.scan.scoring import score
from tests.scan.shots import shot
from tilelab import LevelError, scan
from tilelab._scan.canvas import corners_of
from tilelab._scan.kinds import Kinds

pytest.importorskip("cv2")

SEEDS = range(3)
CLEAN = {"wear": "none", "scale": 1, "layout": "window", "pitch": (48, 48), "gap": 0.04}
LINK = CLEAN | {"rules": "link", "art": "creatures", "plate": "card", "shape": (6, 10), "kinds": 15}
SWAP = CLEAN | {"rules": "line", "art": "candies", "plate": "none", "shape": (8, 8), "kinds": 5}
TAP = CLEAN | {"rules": "samegame", "art": "balls", "plate": "none", "shape": (5, 6), "kinds": 3}


def exactly_read(seed, style, *marks, **more):
    picture = shot(seed, marks=frozenset(marks), **style | more)
    level = scan(picture.image, rules=picture.rules)
    assert score(level, picture).verdict == "exact"
    return picture, level


@pytest.mark.parametrize("seed", SEEDS)
def test_specials_are_read_as_their_colour_and_flagged(seed):
    picture, level = exactly_read(seed, SWAP, "specials", "rainbow", "jelly")
    assert "*" in np.array(level.board)
    assert set(picture.specials) <= set(map(tuple, level.meta["specials"]))
    assert all(cell in level.meta["doubtful"] for cell in level.meta["specials"])


@pytest.mark.parametrize("seed", SEEDS)
def test_wallpaper_is_neither_a_tile_nor_a_kind(seed):
    exactly_read(seed, LINK, plate="none", panel="none", wallpaper="scenery", cleared=0.3)


@pytest.mark.parametrize("seed", SEEDS)
def test_tiles_of_an_odd_colour_are_no_walls(seed):
    exactly_read(seed, LINK, "odd")


@pytest.mark.parametrize("seed", SEEDS)
def test_unlike_tiles_are_not_merged_to_make_the_counts_even(seed):
    picture = shot(seed, marks=frozenset(), cleared=0, **LINK)
    (left, top), board = picture.corners[0].astype(int), np.array(picture.board)
    col = np.flatnonzero(board[0] != board[0, 0])[0]
    row = picture.image[top : top + 48, left:]
    row[:, 48 * col : 48 * col + 48] = row[:, :48]
    picture.board[0][col] = picture.board[0][0]
    level = scan(picture.image, rules="link")
    assert score(level, picture).verdict == "exact"
    assert len(level.meta["doubtful"]) >= 2


@pytest.mark.parametrize("seed", SEEDS)
def test_a_lit_group_keeps_its_colour_on_a_small_board(seed):
    exactly_read(seed, TAP, "group", "pointer", cleared=0)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("mark", ["siblings", "recolored"])
def test_kinds_that_differ_in_a_sign_or_a_colour_stay_apart(seed, mark):
    exactly_read(seed, LINK, mark, cleared=0)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_photograph_is_straightened(seed):
    picture, level = exactly_read(seed, LINK, wear="photo", cleared=0)
    assert np.abs(corners_of(level) - picture.corners).max() < 10


@pytest.mark.parametrize(("style", "more"), [(LINK, {}), (SWAP, {}), (TAP, {"shape": (9, 12)})])
def test_plain_rules_are_guessed(style, more):
    level = scan(shot(0, marks=frozenset(), cleared=0, **style | more).image)
    assert (level.rules, level.meta["rules_guessed"]) == (style["rules"], True)


@pytest.mark.parametrize("seed", range(8))
def test_true_hints_change_no_reading(seed):
    picture = shot(seed)
    level = scan(picture.image, rules=picture.rules)
    low, high = picture.corners.min(axis=0).clip(0), picture.corners.max(axis=0)
    crop = np.round([*low, *(high - low)]).astype(int).tolist()
    for hints in {"size": level.shape}, {"size": level.shape, "crop": crop}:
        assert scan(picture.image, rules=picture.rules, **hints).board == level.board


@pytest.mark.parametrize("size", [None, (4, 4)])
@pytest.mark.parametrize("crop", [None, (0, 0, 200, 200)])
def test_a_refusal_asks_only_for_hints_that_were_not_given(size, crop):
    with pytest.raises(LevelError) as refusal:
        scan(np.zeros((300, 300)), rules="link", size=size, crop=crop)
    assert ("--size" in str(refusal.value), "--crop" in str(refusal.value)) == (not size, not crop)


def test_one_false_pair_joins_no_kinds():
    pairs = np.array([(0, 1), (2, 3), (0, 2), (0, 3), (1, 2), (1, 3), (3, 4)])
    kinds = Kinds(np.ones(5), pairs, np.array([9.0, 9, 8, -9, -9, -9, 1]), 0)
    assert sorted(map(sorted, kinds.members.values())) == [[0, 1], [2, 3, 4]]
    assert (kinds.confidence < 3).tolist() == [False] * 4 + [True]
