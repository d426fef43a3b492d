"""What `Game`, `replay` and `deal` do with version 2's rules."""

import pickle

import pytest

import tilelab
from tests.showcase import CASCADING, COLLAPSE, FLOW, PIECES, TIMED
from tilelab import Game, IllegalMoveError, Level


def test_the_grids_hold_only_declared_pieces_and_only_version_2_reports_them():
    jelly = ["1 0 0 0 0 0 0"] + ["0 0 0 0 0 0 0"] * 6
    game = Game(PIECES.replace(jelly=jelly, locks=jelly))
    assert game.covers[2] == ["chain:1", "honey:1", ".", ".", ".", "冰:2", "冰:1"]
    assert game.floors[4][:3] == ["jelly:1", "jelly:2", "."]
    assert (game.floors[0][0], game.covers[0][0]) == (".", ".")
    assert sum(map(sum, game.jelly)) == sum(map(sum, game.locks)) == 1
    data = tilelab.replay(FLOW).to_dict()
    assert (data["carpet"][5], data["timers"][2]) == ([1, 1, 1, 0, 0, 0], [0, 12, 0, 0, 9, 0])
    old = tilelab.replay(tilelab.load("09-crates")).to_dict()
    assert data.keys() - old.keys() == {"covers", "floors", "carpet", "timers"}


def test_a_printed_game_shows_everything():
    text = str(Game(PIECES)) + str(Game(FLOW))
    for part in "covers:", "floors:", "carpet:", "timers:", "flow:", "mailbox 0/30", "safe:6":
        assert part in text
    assert "portal from (5, 0) to (0, 1)" in text


def test_a_timer_ends_the_game_until_the_move_is_undone():
    game = Game(TIMED)
    assert game.play((0, 2)).move == (0, 2)
    assert (game.outcome, game.legal_moves()) == ("exploded", [])
    with pytest.raises(IllegalMoveError, match="timer ran out"):
        game.play((0, 0))
    game.undo()
    assert game.timers[0][0] == 1
    game.play((0, 0))
    assert game.outcome == "playing"


def test_the_starts_cascade_is_no_turn():
    game = Game(CASCADING, 3)
    score, cleared = game.score, game.cleared
    assert score >= 30 and cleared >= 3
    assert (game.turns, game.max_combo, game.moves_left) == ((), 0, 8)
    turn = game.play(game.legal_moves()[0])
    assert (turn.score, turn.cleared) == (game.score - score, game.cleared - cleared)
    game.undo()
    assert game.score == score
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        game.undo()


def test_a_game_can_be_won_before_any_move():
    game = Game(CASCADING.replace(goals={"colors": {"1": 3}}))
    for again in game, pickle.loads(pickle.dumps(game)), tilelab.replay(game.record()).game:
        assert (again.outcome, again.legal_moves(), again.score) == ("won", [], game.score)


@pytest.mark.parametrize("level", [PIECES, FLOW, COLLAPSE, CASCADING])
def test_a_deal_fills_only_the_random_cells(level):
    dealt = tilelab.deal(level, 5)
    start = Game(dealt)
    for written, row in zip(level.board or [["?"] * 6] * 6, dealt.board, strict=True):
        for old, new in zip(written, row, strict=True):
            assert new.isdigit() if old == "?" else new.split(":")[0] == old.split(":")[0]
    assert Level(**dealt.to_dict()) == dealt
    assert (start.score > 0) == (level is CASCADING)
    if level is COLLAPSE:
        assert sorted(name for row in start.board for name in row if "*" in name) == ["*b", "*p"]
