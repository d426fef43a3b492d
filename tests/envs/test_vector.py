"""The native vector environment, against Gymnasium's own."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from tests.envs.support import LEVELS, assert_same, make_vec, pick
from tilelab import IllegalMoveError, Level, LevelError, TilelabError

COUNT = 5


def picks(rng, env):
    return np.array([pick(rng, mask, carelessness=0.15) for mask in env.action_masks()])


def never_empty(masks):
    masks[~masks.any(axis=1), 0] = 1
    return masks


@pytest.mark.parametrize("name", LEVELS)
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "arguments", [{}, {"max_episode_steps": 4, "reward": "goals"}, {"max_steps": 3}]
)
def test_it_equals_sync_vector_env(name, mode, arguments):
    native = make_vec(name, COUNT, autoreset_mode=mode, **arguments)
    sync = make_vec(
        name, COUNT, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **arguments
    )
    assert isinstance(sync, SyncVectorEnv)
    assert not isinstance(native, SyncVectorEnv)
    for space in ("observation_space", "action_space"):
        assert getattr(native, space) == getattr(sync, space)
        assert getattr(native, f"single_{space}") == getattr(sync, f"single_{space}")
    assert native.metadata == sync.metadata

    rng, endings = np.random.default_rng(0), 0
    for seed, options in ((7, None), (None, None), ([3, None, 3, 2**64, 0], {"level": 1})):
        assert_same(*(env.reset(seed=seed, options=options) for env in (native, sync)))
        for _ in range(30):
            actions = picks(rng, native)
            step = native.step(actions)
            expected = sync.step(actions)
            never_empty(expected[4]["action_mask"])
            assert_same(step, expected)
            assert step[0] in native.observation_space
            assert_same(native.action_masks(), never_empty(np.array(sync.call("action_masks"))))
            ended = step[2] | step[3]
            endings += ended.sum()
            if mode is AutoresetMode.DISABLED and ended.any():
                expected = sync.reset(options={"reset_mask": ended})
                expected[1]["action_mask"] = np.array(sync.call("action_masks"), np.int8)
                assert_same(native.reset(options={"reset_mask": ended}), expected)
    assert endings >= 2 * COUNT


@pytest.mark.parametrize("name", LEVELS)
@pytest.mark.parametrize("mode", ["next-step", "same-step", "disabled"])
def test_a_masked_policy_always_has_an_action_and_it_is_never_refused(name, mode):
    env, endings = make_vec(name, COUNT, autoreset_mode=mode), 0
    _, info = env.reset(seed=0)
    for _ in range(60):
        assert info["action_mask"].any(axis=1).all()
        assert_same(env.action_masks(), info["action_mask"] == 1)
        _, _, ended, _, info = env.step(info["action_mask"].argmax(axis=1))
        assert not info.get("final_info", info)["illegal_action"].any()
        endings += ended.sum()
        if mode == "disabled" and ended.any():
            _, info = env.reset(options={"reset_mask": ended})
    assert endings > COUNT


def test_the_spellings_of_an_autoreset_mode():
    for spelling in ("same-step", "same_step", "SAME_STEP", "SameStep", AutoresetMode.SAME_STEP):
        env = make_vec("Tap", 1, autoreset_mode=spelling)
        assert env.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    with pytest.raises(TilelabError, match=r"autoreset_mode.*same-step"):
        make_vec("Tap", 1, autoreset_mode="same-steps")


@pytest.mark.parametrize("mode", ["next-step", "same-step"])
@pytest.mark.parametrize("resets", [False, True])
def test_an_assigned_generator_decides_the_later_episodes(mode, resets):
    def boards(seed, generator_seed):
        env = make_vec("Swap", COUNT, level=None, max_steps=1, autoreset_mode=mode)
        env.reset(seed=seed)
        env.np_random = np.random.default_rng(generator_seed)
        shown = [env.reset()[0]] if resets else []
        shown += [env.step([0] * COUNT)[0] for _ in range(4)][1:]
        return {board.tobytes() for observation in shown for board in observation["board"]}

    assert boards(1, 5) == boards(2, 5)
    assert not boards(1, 5) & boards(1, 6)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_what_was_returned_never_changes(mode):
    env, rng = make_vec("Swap", COUNT, max_steps=3, autoreset_mode=mode), np.random.default_rng(0)
    kept = [env.reset(seed=0)]
    copies = copy.deepcopy(kept)
    for _ in range(12):
        kept.append(env.step(picks(rng, env)))
        copies.append(copy.deepcopy(kept[-1]))
    assert_same(kept, copies)


@pytest.mark.parametrize("name", LEVELS)
@pytest.mark.parametrize("clone", [copy.copy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_has_the_same_future(name, clone):
    env, rng = make_vec(name, COUNT, max_steps=4, render_mode="ansi"), np.random.default_rng(0)
    env.reset()
    for _ in range(4):
        env.step(picks(rng, env))
    twin = clone(env)
    for _ in range(12):
        actions = picks(rng, env)
        assert_same(env.step(actions), twin.step(actions))
    assert len(env.render()) == COUNT
    assert env.render() == twin.render()


def test_unseeded_environments_differ():
    observation, _ = make_vec("Swap", 50, level=None).reset()
    assert len({board.tobytes() for board in observation["board"]}) == 50


def test_gymnasiums_episode_statistics_are_the_scores():
    env = make_vec("Tap", COUNT, level=LEVELS["Tap"][0])
    recording, rng = (
        gymnasium.wrappers.vector.RecordEpisodeStatistics(env),
        np.random.default_rng(0),
    )
    recording.reset(seed=0)
    scores = []
    for _ in range(40):
        _, _, ended, _, info = recording.step(picks(rng, env))
        scores += info["score"][ended].tolist()
    assert len(scores) > COUNT
    assert list(recording.return_queue) == scores


def test_bad_calls_change_nothing():
    env = make_vec("Tap", 2, level=LEVELS["Tap"][0], max_steps=1, autoreset_mode="Disabled")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0])
    env.reset(seed=0)
    twin = copy.deepcopy(env)
    for actions in ([0], [0, 35], [-1, 0], [0.0, 1.0], [[0, 0]], np.array([0, 2**64 - 1], "u8")):
        with pytest.raises(IllegalMoveError):
            env.step(actions)
    for arguments in ({"seed": [1]}, {"seed": [1, -1]}, {"options": {"reset_mask": [1, 0]}}):
        with pytest.raises(TilelabError):
            env.reset(**arguments)
    actions = env.action_masks().argmax(axis=1)
    assert_same(env.step(actions), twin.step(actions))
    with pytest.raises(gymnasium.error.ResetNeeded, match="environment 0 has ended"):
        env.step(actions)
    with pytest.raises(TilelabError, match="num_envs"):
        make_vec("Tap", 0)


def test_a_deal_that_fails_in_a_later_episode_names_its_level():
    env = make_vec("Swap", 3, level="02-harvest", max_steps=1)
    env.reset(seed=0)
    env.step([0, 0, 0])
    # Few levels can be dealt from one seed and not from another, so this one is spoiled here.
    env._task.engines[0].rules["weights"][2:] = 0
    with pytest.raises(LevelError, match=r"Harvest.*cannot always be dealt"):
        env.step([0, 0, 0])


def test_resetting_one_environment_of_a_tiny_level_leaves_the_others_as_they_ended():
    level = Level(["1 1 2", "1 2 2"], rules="samegame")
    native, sync = (
        make_vec("Tap", 3, level=level, **mode)
        for mode in (
            {"autoreset_mode": AutoresetMode.SAME_STEP},
            {
                "vectorization_mode": "sync",
                "vector_kwargs": {"autoreset_mode": AutoresetMode.SAME_STEP},
            },
        )
    )
    assert_same(native.reset(seed=0), sync.reset(seed=0))
    rng = np.random.default_rng(0)
    for _ in range(30):
        actions = np.where(rng.random(3) < 0.7, picks(rng, native), 5)
        assert_same(native.step(actions)[0], sync.step(actions)[0])
