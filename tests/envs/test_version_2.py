"""Version 2 levels: taps, their planes, and sets that mix the versions."""

import pickle

import numpy as np
import pytest

from tests.envs.support import assert_same, episode, make, make_vec, pick
from tests.lab.test_version_2 import GIFT, RUN, TIMED, grid, level
from tilelab import Game, IllegalMoveError, Level, LevelError

OLD = Level(["? ? $ ?", "? 1b ? ?", "? ? ? x2"], rules="classic", move_limit=6, goals={"crates": 2})
BUSY = level(
    {(4, 0): "vase", (2, 2): "*p", (2, 3): "*h"},
    pieces={"vase": {"layers": 2}, "egg": {"kind": "shell"}},
    covers=grid({(0, 0): "egg"}, "."),
    carpet=grid({(1, 1): 1}, 0),
    goals={"pieces": {"vase": "all"}, "carpet": "all", "propellers": 3},
)
LEVELS = [OLD, BUSY, TIMED, GIFT, level(rules="collapse", goals={"colors": {"1": 30}})]


@pytest.mark.parametrize("number", range(len(LEVELS)))
def test_an_episode_is_the_game_with_its_legal_moves(number):
    env = make("Swap", level=LEVELS)
    for seed in range(5):
        total = 0
        for observation, reward, terminated, _, info in episode(env, seed, 0.1, number):
            game, total = env.to_game(), total + reward
            assert observation in env.observation_space
            assert_same(env.observe(game)[0], observation)
            if game.outcome == "playing" or terminated:
                moves = map(env.action_to_move, np.flatnonzero(info["action_mask"]))
                assert set(moves) == set(game.legal_moves())
        assert terminated
        assert (total, info["is_success"]) == (game.score, game.outcome == "won")


def test_taps_follow_the_swaps():
    env, swaps = make("Swap", level=BUSY), 2 * (5 * 5 + 4 * 6)
    assert env.action_space.n == swaps + 30
    assert env.move_to_action([2, 3]) == swaps + 15
    assert env.action_to_move(swaps + 15) == (2, 3)
    with pytest.raises(IllegalMoveError):
        make("Swap", level=OLD).move_to_action((1, 1))


def test_any_spelling_of_a_move_gives_its_action_in_the_mask():
    env = make("Swap", level=level(RUN, "collapse"))
    _, info = env.reset(seed=3)
    for cell in RUN:
        action, game = env.move_to_action(cell), env.to_game()
        assert info["action_mask"][action]
        tapped, listed = game.copy(), game.copy()
        tapped.play(cell), listed.play(env.action_to_move(action))
        assert tapped.board == listed.board


def test_an_explosion_ends_the_episode():
    env = make("Swap", level=TIMED.replace(timers=grid({(0, 0): 1, (4, 5): 1}, 0)))
    _, (_, _, terminated, _, info) = episode(env, 1)
    assert (terminated, info["is_success"], env.to_game().outcome) == (True, False, "exploded")


@pytest.mark.parametrize("reward", ["goals", "win"])
def test_a_start_that_is_won_ends_on_its_first_step(reward):
    steps = list(episode(make("Swap", level=GIFT, reward=reward), 0))
    assert [step[1:3] for step in steps] == [(0, False), (1, True)]


def test_a_version_1_level_shows_the_same_among_version_2_levels():
    alone, mixed = make("Swap", level=OLD), make("Swap", level=OLD, pad_to=BUSY)
    own, shared = alone.reset(seed=1)[0], mixed.reset(seed=1)[0]
    planes = dict(zip(alone.plane_names, own["board"], strict=True))
    planes["flow"] = planes["playable"]
    for name, plane in zip(mixed.plane_names, shared["board"], strict=True):
        expected = np.zeros_like(plane)
        expected[:3, :4] = planes.get(name, 0)
        np.testing.assert_array_equal(plane, expected, name)
    assert [*np.array(mixed.goal_names)[shared["goals"] > 0]] == ["crates"]
    with pytest.raises(LevelError, match=r"version 2 level .* pad_to"):
        alone.observe(Game(OLD.replace(version=2)))


def test_the_native_batch_steps_as_single_environments_do():
    batches = [
        make_vec("Swap", 6, level=LEVELS, vectorization_mode=mode)
        for mode in ("vector_entry_point", "sync")
    ]
    rng, results = np.random.default_rng(0), [batch.reset(seed=2) for batch in batches]
    for step in range(60):
        actions = np.array([pick(rng, mask) for mask in results[0][-1]["action_mask"]])
        if step == 30:
            batches[0] = pickle.loads(pickle.dumps(batches[0]))
        results = [batch.step(actions) for batch in batches]
        assert_same(results[0][:4], results[1][:4])
