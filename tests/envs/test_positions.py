"""The batched calls for planners, against `Game`."""

import copy
import pickle

import numpy as np
import pytest

from tests.envs.support import LEVELS, assert_same, make, make_vec, pick
from tilelab import Game, IllegalMoveError, Level, TilelabError, hint
from tilelab.envs import Positions

NAMES = list(LEVELS)
CLASSIC = Level(rules="classic", size=(7, 7), move_limit=8)


def started(name, count=12, **arguments):
    envs = make_vec(name, count, **arguments)
    return envs, *envs.reset(seed=3)


@pytest.mark.parametrize("reward", ["score", "goals"])
@pytest.mark.parametrize("name", NAMES)
def test_positions_step_as_their_environments_do(name, reward):
    envs, observations, info = started(name, reward=reward)
    positions, rng, going = envs.positions(), np.random.default_rng(0), np.ones(12, bool)
    for _ in range(12):
        going &= ~positions.ended
        shown, masks = positions.observe()
        assert_same(*({key: part[going] for key, part in o.items()} for o in (shown, observations)))
        assert (masks[going] == info["action_mask"][going]).all()
        assert (masks == positions.action_masks()).all()
        actions = [pick(rng, mask, 0.2) for mask in info["action_mask"]]
        rewards = positions.step(actions)
        observations, paid, _, _, info = envs.step(actions)
        assert rewards.tolist() == (paid * going).tolist()
        for own, key in (positions.scores, "score"), (positions.won, "is_success"):
            assert (own == info[key])[going].all()
        assert (positions.illegal_action == info["illegal_action"] * going).all()


@pytest.mark.parametrize("name", NAMES)
def test_just_the_actions_of_the_mask_are_played(name):
    positions = started(name, 8)[0].positions()
    positions.rollout(moves=2, seed=0)
    for position in positions[~positions.ended]:
        (mask,) = position.action_masks()
        children = position[np.zeros(len(mask), int)]
        children.step(np.arange(len(mask)))
        assert (children.illegal_action == ~mask).all()


def test_indexing_saves_and_assigning_restores():
    positions = started("Swap", level=CLASSIC)[0].positions()
    saved, before = positions[2:5], positions.hashes()
    positions.rollout(seed=1)
    assert positions.ended.all()
    assert (positions.moves_played == 8).all()
    positions[[7, 0, 1]] = saved
    assert positions.hashes()[[7, 0, 1]].tolist() == before[2:5].tolist()
    assert len(positions[positions.ended]) == 9
    assert positions[[]].step([]).shape == (0,)
    for twin in copy.copy(saved), pickle.loads(pickle.dumps(saved)):
        twin.step(twin.bot_actions(seed=0))
        assert saved.hashes().tolist() == before[2:5].tolist() != twin.hashes().tolist()


def test_redrawing_changes_only_what_is_hidden():
    env = make("Swap", level=CLASSIC)
    env.reset(seed=1)
    saved, positions = env.get_state(), env.positions()[[0] * 20]
    positions.redraw(np.arange(20) // 2)
    assert len(set(positions.hashes().tolist())) == 1
    assert len(set(positions.hashes(chance=True).tolist())) == 10
    positions.step(actions := positions.action_masks().argmax(axis=1))
    assert len(set(positions.hashes().tolist())) > 5
    env.set_state(saved, seed=4)
    env.step(actions[9])
    assert positions.to_game(9).board == env.to_game().board


@pytest.mark.parametrize("bot", ["random", "greedy", "player:0.3"])
@pytest.mark.parametrize("name", NAMES)
def test_a_bots_actions_are_its_hints(name, bot):
    envs = started(name, jobs=2)[0]
    envs.step(envs.bot_actions(bot))
    positions, actions = envs.positions(), envs.bot_actions(bot, seed=range(12))
    assert actions.tolist() == positions.bot_actions(bot, seed=range(12)).tolist()
    for at, action in enumerate(actions):
        move = hint(positions.to_game(at), bot=bot, seed=at)
        assert action == (0 if move is None else envs.move_to_action(move))


def test_rollouts_repeat_and_pay_what_they_score():
    roots = started("Tap", level=LEVELS["Tap"][0])[0].positions()[[0] * 30]
    first, second = roots[:], roots[:]
    rewards = first.rollout(seed=5)
    assert rewards.tolist() == first.scores.tolist() == second.rollout(seed=5).tolist()
    assert len(set(rewards)) > 10
    assert not first.rollout().any()
    assert roots.rollout("greedy", seed=5).mean() > rewards.mean()


def test_a_rollout_of_an_endless_level_ends_with_the_episode():
    positions = started("Swap", level=CLASSIC.replace(move_limit=None), max_steps=40)[0].positions()
    positions.rollout(seed=0)
    assert positions.moves_played.tolist() == [40] * 12


def test_positions_of_games_pay_as_the_environment_would():
    env = make("Swap", level="07-jelly-pond", reward="goals")
    env.reset(seed=2)
    for _ in range(6):
        positions = env.positions(env.to_game(), Game(env.levels[0], 9))
        actions = positions.bot_actions(seed=0)
        assert positions.step(actions)[0] == pytest.approx(env.step(actions[0])[1])


def test_environments_go_on_from_positions():
    envs = started("Link")[0]
    positions = envs.positions()
    positions.rollout(moves=1, seed=0)
    assert_same(envs.set_positions(positions)[0], positions.observe()[0])
    env = make("Link")
    env.set_positions(positions[4])
    assert env.to_game().board == positions.to_game(4).board


def test_mistakes_are_named():
    envs = started("Swap", level=CLASSIC)[0]
    positions = envs.positions()
    for error, words, mistake in [
        (IllegalMoveError, "expected 12 whole", lambda: positions.step([0])),
        (IllegalMoveError, "from 0 to", lambda: positions.step([-1] * 12)),
        (TilelabError, "or 12 seeds", lambda: positions.redraw([1, 2])),
        (TilelabError, "seed: expected", lambda: positions.redraw(-1)),
        (TilelabError, "unknown bot", lambda: positions.rollout("gredy")),
        (TilelabError, "expected 12 positions", lambda: envs.set_positions(positions[0])),
        (TilelabError, "other levels", lambda: envs.set_positions(started("Swap")[0].positions())),
        (TypeError, "env.positions", lambda: Positions(envs, None)),
        (IndexError, "one axis", lambda: positions[0, 1]),
    ]:
        with pytest.raises(error, match=words):
            mistake()
