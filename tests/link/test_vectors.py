import pytest

import tilelab
from tests.cases import cases
from tilelab._link.index import links_of


def as_moves(moves):
    return [tuple(map(tuple, move)) for move in moves]


@pytest.mark.parametrize("name", ["link_pairs", "link_variants"])
def test_legal_moves_and_turns(name):
    for label, case in cases(name):
        level = tilelab.Level(**case["level"])
        expected = sorted(zip(as_moves(case["legal"]), case["turns"], strict=True))
        assert [(link.move, link.turns) for link in links_of(level, 0)] == expected, label
        if max(level.shape) <= 62:
            assert tilelab.Game(level).legal_moves() == [move for move, _ in expected], label


@pytest.mark.parametrize("name", ["link_solvable", "link_8x18", "link_variants"])
def test_verdicts_are_right_and_lines_replay(name):
    for label, case in cases(name):
        level = tilelab.Level(**case["level"])
        solution = tilelab.solve(level, nodes=10**6, time=20)
        assert solution.status == ("solved" if case["solvable"] else "unsolvable"), label
        result = tilelab.replay(level.replace(moves=solution.moves or solution.furthest))
        assert result.valid, label
        assert result.game.outcome == ("won" if case["solvable"] else "stuck"), label


def test_records_replay_as_expected():
    for label, case in cases("link_variants"):
        found = tilelab.replay(tilelab.Level(**case["level"])).to_dict()
        for turn in found["turns"]:
            del turn["capped"]
        for fault in filter(None, (found["fault"], case["expect"]["fault"])):
            del fault["reason"]
        assert found == case["expect"], label
