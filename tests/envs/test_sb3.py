"""The adapter and the examples. All but the first test need Stable-Baselines3."""

import copy
import os
import subprocess
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from tests.envs.support import LEVELS, assert_same, env_id, make, pick
from tilelab import TilelabError
from tilelab.envs import make_sb3_vec

EXAMPLES = Path(__file__).parents[2] / "examples"
#: With CI set, a missing library fails its tests.
required = import_module if os.environ.get("CI") else pytest.importorskip


def test_a_missing_library_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "stable_baselines3", None)
    with pytest.raises(ImportError, match=r'pip install .*"stable-baselines3"') as raised:
        make_sb3_vec("tilelab/Swap-v0", 2)
    assert sys.executable in str(raised.value)


@pytest.mark.parametrize("name", LEVELS)
def test_it_equals_dummy_vec_env(name):
    library = required("stable_baselines3.common.vec_env")
    native = make_sb3_vec(env_id(name), 4, level=LEVELS[name], max_steps=7)
    dummy = library.DummyVecEnv([partial(make, name, max_steps=7)] * 4)
    assert isinstance(native, library.VecEnv)
    assert native.get_attr("action_space", 1) == dummy.get_attr("action_space", 1)
    rng = np.random.default_rng(0)
    for env in (native, dummy):
        env.seed(3)
        env.set_options([{"level": 1}, {}, {"level": 3}, {"level": 0}])
    for number in range(3):
        for env in (native, dummy)[: 2 * (number == 2)]:
            env.set_attr("np_random", np.random.default_rng(1), indices=[2])
        assert_same(dict(native.reset()), dict(dummy.reset()))
        for _ in range(40):
            assert_same(native.reset_infos, dummy.reset_infos)
            masks = native.env_method("action_masks")
            assert_same(masks, dummy.env_method("action_masks"))
            actions = np.array([pick(rng, mask, 0.1) for mask in masks])
            (first, *rest), (second, *other_rest) = native.step(actions), dummy.step(actions)
            assert_same((dict(first), rest), (dict(second), other_rest))
        games = [[game.record() for game in env.env_method("to_game")] for env in (native, dummy)]
        assert games[0] == games[1]


def test_attributes_and_methods_are_each_environments_own():
    library = required("stable_baselines3.common.vec_env")
    native = make_sb3_vec(env_id("Swap"), 3, level=LEVELS["Swap"], seed=7)
    dummy = library.DummyVecEnv([partial(make, "Swap")] * 3)
    dummy.seed(7)
    assert_same(native.reset(), dict(dummy.reset()))
    for name in ("np_random_seed", "observation_space", "levels", "metadata", "render_mode"):
        assert native.get_attr(name) == dummy.get_attr(name)
    assert native.get_attr("np_random_seed", [2, 0]) == [9, 7]
    assert native.get_attr("spec")[0].make().levels == native.env.levels
    assert not native.has_attr("num_envs")
    assert_same(native.get_attr("action_masks", 1)[0](), dummy.envs[1].action_masks())
    native.set_attr("note", "mine", indices=1)
    assert native.get_attr("note", 1) == ["mine"]
    with pytest.raises(AttributeError):
        native.get_attr("note", 0)

    twin, alone = copy.deepcopy(native), copy.copy(native.envs[0])
    for env in (native, dummy, twin):
        env.env_method("set_state", env.env_method("get_state", indices=0)[0], indices=2)
    actions = np.array(native.env_method("action_masks")).argmax(axis=1)
    expected = dict(dummy.step(actions)[0])
    for env in (native, twin):
        assert_same(env.step(actions)[0], expected)
    assert_same(alone.step(actions[0])[0]["board"], expected["board"][0])


def test_rendering_and_refusals():
    required("stable_baselines3")
    env = make_sb3_vec("tilelab/Swap-v0", 4, level=LEVELS["Swap"], render_mode="rgb_array")
    env.reset()
    height, width, _ = env.get_images()[0].shape
    assert env.render().shape == (2 * height, 2 * width, 3)
    with pytest.raises(TilelabError, match="seed"):
        make_sb3_vec("tilelab/Swap-v0", seed=-1)
    with pytest.raises(TilelabError, match="CartPole"):
        make_sb3_vec("CartPole-v1")


def test_the_examples_train_save_and_evaluate(tmp_path):
    required("sb3_contrib")

    def run(script, *arguments):
        command = [sys.executable, EXAMPLES / script, "--games", "20", *arguments]
        done = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
        return done.stdout.splitlines()[-4:]

    results = run("train.py", "--steps", "1")
    assert [line.split()[0] for line in results] == ["policy", "random", "greedy", "expert"]
    assert run("evaluate.py") == results
