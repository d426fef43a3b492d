"""The generated pictures and the scoring, on which the reader's figures rest."""

from collections import Counter
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from tests.scan.scoring import Labelled, best_assignment, score
from tests.scan.shots import shot


def reading(rows, doubtful=(), x=0, family="link"):
    board = [list(row) for row in rows.split()]
    meta = {"doubtful": doubtful, "grid": {"x": x, "y": 0, "cell_width": 10, "cell_height": 10}}
    return SimpleNamespace(board=board, shape=np.shape(board), family=family, meta=meta)


def truth(rows, rules="link", **more):
    return Labelled(None, rules, [list(row) for row in rows.split()], **more)


@pytest.mark.parametrize("seed", range(12))
def test_a_shot_repeats_and_shows_a_playable_board(seed):
    first, second = shot(seed), shot(seed)
    assert np.array_equal(first.image, second.image)
    assert first.board == second.board
    counts = Counter(cell for row in first.board for cell in row if cell.isdigit())
    assert list(counts) == [str(kind + 1) for kind in range(len(counts))]
    assert first.rules != "link" or all(count % 2 == 0 for count in counts.values())


def test_the_assignment_is_the_best():
    for gains in np.random.default_rng(0).integers(0, 6, (40, 5, 5)):
        best = max(gains[range(5), order].sum() for order in permutations(range(5)))
        assert gains[range(5), best_assignment(gains)].sum() == best


@pytest.mark.parametrize(
    ("level", "verdict"),
    [
        (reading("21. 12#"), "exact"),
        (reading(".21. .12#", x=-10), "exact"),
        (reading("21. 12#", x=10), "wrong"),
        (reading("21. 13#"), "wrong"),
        (reading("21. 13#", [(1, 1)]), "flagged"),
        (reading("21. 13#", [(0, 0)]), "flagged"),
        (reading("11. 11#", [(0, 0)]), "wrong"),
        (reading("21. 12."), "wrong"),
        (reading("21 12", [(0, 0)]), "wrong"),
        (None, "refused"),
    ],
)
def test_verdicts(level, verdict):
    corners = [(0, 0), (30, 0), (30, 20), (0, 20)]
    assert score(level, truth("12. 21#", corners=corners)).verdict == verdict


def test_alike_cells_may_be_one_kind_or_apart():
    seasons = truth("1122 1122", alike=[[(0, 0), (0, 1), (1, 0), (1, 1)]])
    assert score(reading("1255 3455"), seasons).verdict == "exact"
    assert score(reading("1155 1555"), seasons).wrong == ((1, 1),)
    flowers = truth("123 123", alike=[[(0, 0), (0, 1)]])
    assert score(reading("112 112"), flowers).verdict == "exact"
    assert score(reading("122 122"), flowers).verdict == "wrong"


def test_a_rainbow_is_not_a_color():
    assert score(reading("12 3#", family="swap"), truth("12 *#", "line")).wrong == ((1, 0),)
