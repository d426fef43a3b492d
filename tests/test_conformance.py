"""What must hold in every family."""

import copy
import json
import pickle
import random
from collections import Counter

import numpy as np
import pytest

import tilelab
from tests import showcase
from tests.following import Follower
from tilelab import Game, IllegalMoveError, Level
from tilelab._game.game import position_of

LEVELS = {
    "line": Level(rules="line", size=(6, 7), move_limit=12),
    "region": Level(rules="region", size=(8, 8), goals={"score": 30_000}, move_limit=12),
    "shuffling": Level(rules="line", size=(4, 4), colors=list("ABCDEF"), move_limit=20),
    "everything": tilelab.load("30-crown").replace(move_limit=15),
    "wide": Level(rules="classic", size=(5, 20), move_limit=8),
    "pieces": showcase.PIECES,
    "flow": showcase.FLOW,
    "collapse": showcase.COLLAPSE,
    "cascading": showcase.CASCADING,
    "samegame": Level(rules="samegame", size=(6, 6), colors=3),
    "popstar": Level(rules="popstar", size=(7, 5), colors=["🍎", "🍐", "萬"]),
    "link": Level(rules="link", size=(4, 6)),
    "hurried": Level(rules="link", size=(4, 6), move_limit=5),
    "falling": Level(rules="link", size=(5, 6), options={"gravity": "rows-in", "max_turns": 3}),
    "reshuffled": Level(rules="link", size=(4, 6), options={"max_turns": 0, "shuffles": 3}),
}


@pytest.fixture(params=LEVELS)
def level(request):
    return LEVELS[request.param]


def view(game):
    facts = ("board", "jelly", "locks", "score", "cleared", "max_combo", "outcome", "goals")
    facts += ("covers", "floors", "carpet", "timers")
    return [getattr(game, fact) for fact in facts], game.legal_moves(), str(game)


def in_order(moves):
    """A tap comes before the swaps from its cell."""
    return sorted(moves, key=lambda move: move if isinstance(move[0], tuple) else (move,))


def steps(game, seed=0):
    """Play at random to the end, pausing before each move."""
    rng = random.Random(seed)
    while game.outcome == "playing":
        move = rng.choice(game.legal_moves())
        yield move
        game.play(move)


def after(game, move):
    twin = game.copy()
    twin.play(move)
    return twin


def finished(level, seed=3):
    game = Game(level, seed)
    assert list(steps(game))
    return game


def test_a_seed_decides_the_game(level):
    assert view(finished(level)) == view(finished(level))
    assert Game(level, 3).board == Game(level.replace(seed=3)).board != Game(level, 4).board


def test_legal_moves_are_sorted_and_exactly_the_playable_ones(level):
    cells = list(np.ndindex(level.shape))
    game = Game(level)
    for _ in zip(range(2), steps(game), strict=False):
        legal = game.legal_moves()
        assert legal == in_order(set(legal))
        tried = in_order([*cells, *((a, b) for a in cells for b in cells if a < b)])
        playable = []
        for move in tried:
            try:
                game.play(move)
            except IllegalMoveError:
                continue
            playable.append(move)
            game.undo()
        if level.family == "tap":  # any cell of a group plays it
            groups = (game.copy().play(move).events[0].cells for move in legal)
            assert playable == sorted(cell for group in groups for cell in group)
        elif level.rules == "collapse":  # the other cells of a group do what a listed one does
            boards = [{str(after(game, move)) for move in moves} for moves in (playable, legal)]
            assert set(playable) >= set(legal) and boards[0] == boards[1]
        else:
            assert playable == [m for m in legal if not isinstance(m[0], tuple) or m[0] < m[1]]


@pytest.mark.parametrize("move", [None, 7, "up", (), (99, 99), ((0, 0), (99, 0)), [[0], [1]]])
def test_a_malformed_move_changes_nothing(level, move):
    game = Game(level)
    with pytest.raises(IllegalMoveError):
        game.play(move)
    assert view(game) == view(Game(level))


def test_undo_goes_back_through_every_position_and_chance_repeats(level):
    game = Game(level, 3)
    before = [(view(game), move) for move in steps(game)]
    end = view(game)
    for position, move in reversed(before):
        assert game.undo().move == move
        assert view(game) == position
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        game.undo()
    for _, move in before:
        game.play(move)
    assert view(game) == end


@pytest.mark.parametrize(
    "clone", [Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_is_independent_and_has_the_same_future(level, clone):
    game = Game(level, 3)
    game.play(game.legal_moves()[0])
    twin, position = clone(game), view(game)
    moves = list(steps(twin))
    assert view(game) == position
    for move in moves:
        game.play(move)
    assert view(game) == view(twin)


@pytest.mark.parametrize("suffix", ["toml", "json", "jsonl"])
def test_a_saved_record_replays(level, suffix, tmp_path):
    game = finished(level)
    tilelab.save(game.record(), tmp_path / f"game.{suffix}")
    record = tilelab.load(tmp_path / f"game.{suffix}")
    result = tilelab.replay(record)
    assert result.valid
    assert view(result.game) == view(Game(record, resume=True)) == view(game)
    assert json.loads(json.dumps(result.to_dict()))["score"] == game.score


def test_a_move_after_the_end_is_a_fault(level):
    game = finished(level)
    record = game.record()
    result = tilelab.replay(record.replace(moves=[*record.moves, record.moves[0]]))
    assert (result.valid, result.fault.move) == (False, len(record.moves))
    assert view(result.game) == view(game)
    assert game.legal_moves() == []


def test_turns_add_up_and_their_events_rebuild_the_board(level):
    game = Game(level, 3)
    follower = Follower(game)
    for move in steps(game):
        ahead = game.copy()
        turn = ahead.play(move)
        for event in turn.events:
            follower.apply(event)
            json.dumps(event.to_dict())
        assert follower.sees(ahead)
        assert turn.cleared == sum(len(e.cells) for e in turn.events if e.kind == "clear")
        assert turn.waves == max(event.wave for event in turn.events)
    assert game.score == Game(level, 3).score + sum(turn.score for turn in game.turns)
    assert game.max_combo == max(turn.waves for turn in game.turns)


def test_the_kernels_list_and_pick_exactly_the_legal_moves(level):
    game = Game(level, 3)
    for _ in steps(game):
        (engine, state), legal = position_of(game), game.legal_moves()
        codes = np.empty(engine.max_moves, np.int32)
        listed = codes[: engine.kernels["legal"](engine.rules, state, codes)].tolist()
        assert in_order(map(engine.decode, listed)) == legal
        # Evenly spaced words must reach each move once, which is what makes the choice fair.
        # A collapse picks by rejection, so it is fair only over many words.
        each = 400 if level.rules == "collapse" else 1
        total = each * len(legal)
        words = [np.uint64((2 * n + 1) * 2**63 // total) for n in range(total)]
        picked = Counter(engine.kernels["random_move"](engine.rules, state, w) for w in words)
        assert in_order(map(engine.decode, picked)) == legal
        assert all(abs(times - each) < each / 4 for times in picked.values())


def test_a_hint_is_legal_and_belongs_to_its_position(level):
    game = Game(level, 3)
    for _ in zip(range(3), steps(game), strict=False):
        position = view(game)
        assert tilelab.hint(game) == tilelab.hint(game.copy()) in game.legal_moves()
        assert view(game) == position
    assert tilelab.hint(finished(level)) is None


@pytest.mark.parametrize("advise", [tilelab.hint, tilelab.last_winnable])
def test_advice_is_for_a_game_not_a_level(level, advise):
    with pytest.raises(TypeError, match="takes a Game"):
        advise(level)


@pytest.mark.parametrize("name", ["link", "falling", "samegame", "line"])
def test_a_budget_too_large_to_count_is_no_limit(name):
    level = LEVELS[name].replace(size=(4, 4), move_limit=2 if name == "line" else None)
    assert tilelab.solve(level, nodes=10**30).status in ("solved", "optimal")
