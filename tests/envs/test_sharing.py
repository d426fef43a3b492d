"""Threads that share an environment, and calls that are cut short, never confuse a kernel."""

import copy
import pickle
import threading

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from tests.envs.support import LEVELS, assert_same, make, make_vec
from tilelab import Game
from tilelab.envs import _stepping as stepping


def together(work):
    """Daemon threads, so that one that spins fails the test and does not hold up the rest."""
    done = []
    threads = [
        threading.Thread(target=lambda at=at: done.append(work(at)), daemon=True) for at in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(300)
    assert len(done) == len(threads)


@pytest.mark.parametrize("name", LEVELS)
def test_threads_take_turns_at_one_environment(name):
    env = make(name)
    env.reset(seed=0)
    saved = env.get_state()

    def work(at):
        for number in range(1500):
            env.step(env.action_masks().argmax())
            if number % 9 == at:
                env.reset() if at % 2 else env.set_state(saved)
            if number % 300 == 0:
                game = pickle.loads(pickle.dumps(env)).to_game()
                assert Game(game.record(), resume=True).board == game.board

    together(work)


@pytest.mark.parametrize("name", LEVELS)
def test_threads_that_step_one_batch_lose_no_step(name):
    env = make_vec(name, 32, max_steps=12)
    env.reset(seed=0)
    twin, actions = copy.copy(env), env.action_masks().argmax(axis=1)
    together(lambda _: [env.step(actions) for _ in range(100)])
    for _ in range(400):
        twin.step(actions)
    assert_same(env.step(actions), twin.step(actions))


def interrupt(monkeypatch, call, kernel):
    def stopped(*arguments):
        kernel(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stepping, "advance", stopped)
        call()


def test_a_reset_that_is_cut_short_must_be_made_again(monkeypatch):
    single, batch = make("Swap"), make_vec("Swap", 3)
    for env, action in ((single, 0), (batch, [0, 0, 0])):
        expected = env.reset(seed=0)
        interrupt(monkeypatch, env.reset, lambda *_: None)
        with pytest.raises(ResetNeeded):
            env.step(action)
        with pytest.raises(ResetNeeded):
            env.action_masks()
        assert_same(env.reset(seed=0), expected)


def test_a_step_that_is_cut_short_leaves_the_right_game(monkeypatch):
    env = make("Swap", level=None)
    action = np.argmax(env.reset(seed=0)[1]["action_mask"])
    twin = copy.copy(env)
    twin.step(action)
    interrupt(monkeypatch, lambda: env.step(action), stepping.advance)
    assert env.to_game().board == twin.to_game().board
