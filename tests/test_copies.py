"""Copies and pickles have the original's position and future, and share nothing that changes."""

import copy
import gc
import pickle
import pkgutil

import numpy as np
import pytest

import tilelab
from tilelab import Game, Level, LinkIndex, TilelabError, envs


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


def pickled_out_of_band(thing):
    """As Dask and Ray do it: the arrays arrive read-only."""
    buffers = []
    data = pickle.dumps(thing, 5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer.raw()) for buffer in buffers])


CLONES = copy.copy, copy.deepcopy, pickled, pickled_out_of_band
LEVELS = {
    "Swap": Level(rules="line", size=(6, 6), move_limit=4, refill="1 2 3 4 5 " * 9),
    "Tap": Level(rules="samegame", size=(5, 5), colors=3),
    "Link": Level(rules="link", size=(4, 4), options={"shuffles": 1}),
}


def future(game):
    boards = [game.board]
    while game.outcome == "playing":
        game.play(game.legal_moves()[0])
        boards.append(game.board)
    return boards, game.score, game.moves_left, len(game.turns)


def check_position(game):
    expected = future(game.copy())
    for clone in CLONES:
        twin = clone(game)
        assert future(twin) == expected
        later = clone(twin)
        while len(later.turns) > len(game.turns):
            later.undo()
        assert future(later) == expected
        with pytest.raises(TilelabError, match="has no record"):
            twin.record()


@pytest.mark.parametrize("family", LEVELS)
def test_the_game_that_a_bot_is_handed(family):
    seen = []

    def bot(game):
        seen.append(game)
        return game.legal_moves()[0]

    tilelab.playtest(LEVELS[family], bot=bot, games=1, jobs=1)
    check_position(seen[0])
    check_position(seen[2])


@pytest.mark.parametrize("family", LEVELS)
def test_an_environments_game(family):
    env = getattr(envs, f"{family}Env")(LEVELS[family])
    env.reset(seed=5)
    env.step(env.action_masks().argmax())
    for clone in CLONES:
        game = clone(env.to_game())
        assert tilelab.replay(game.record()).game.board == env.to_game().board
    env.set_state(env.get_state(), seed=9)
    check_position(env.to_game())


def test_a_position_is_not_loaded_into_a_state_of_other_fields():
    env = envs.TapEnv(LEVELS["Tap"])
    env.reset(seed=5)
    env.step(env.action_masks().argmax())
    env.set_state(env.get_state(), seed=9)
    load, (*past, (_, content)) = env.to_game().__reduce__()
    with pytest.raises(TilelabError, match="only in the tilelab that pickled it"):
        load(*past, (np.dtype([("rng", "u8")]), content))


@pytest.mark.parametrize("clone", [copy.deepcopy, pickled])
def test_a_turn_outlives_its_game(clone):
    def first_turn():
        game = Game(LEVELS["Swap"])
        return game.play(game.legal_moves()[0])

    turn = clone(first_turn())
    gc.collect()
    assert turn._engine.rules["script"] == turn._engine._setup.script.ctypes.data
    assert turn.events == first_turn().events


@pytest.mark.parametrize("clone", CLONES)
@pytest.mark.parametrize("options", [{}, {"gravity": "down"}, {"max_turns": "any"}])
def test_a_link_index(clone, options):
    index = LinkIndex(Level(rules="link", size=(4, 6), options=options))
    positions = []
    for _ in range(3):
        positions.append((index.board, index.pairs()))
        index.remove(*index.pairs()[0].move)
    for each in clone(index), clone(index), index:
        for position in positions[::-1]:
            each.undo()
            assert (each.board, each.pairs()) == position
        each.remove(*each.pairs()[-1].move)
        each.remove(*each.pairs()[-1].move)


@pytest.mark.parametrize(
    "name",
    [
        "_core.records:Layout",
        "_core.records:_filled",
        "_engine.results:Solution",
        "_game.game:_resumed",
        "_link.index:Link",
        "_link.index:LinkIndex",
        "_link.index:_Removal",
    ],
)
def test_the_names_in_the_first_releases_pickles_still_exist(name):
    assert callable(pkgutil.resolve_name(f"tilelab.{name}"))
