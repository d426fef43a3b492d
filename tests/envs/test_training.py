"""Curricula, threads, reused buffers, and policies as bots."""

import pickle
import threading

import numpy as np
import pytest

from tests.envs.support import LEVELS, assert_same, make, make_vec
from tilelab import Game, IllegalMoveError, Level, LevelError, TilelabError, load, playtest, replay
from tilelab._game.game import position_of

SMALL, LARGE = (Level(rules="classic", size=(n, n), move_limit=3) for n in (5, 8))
HARD = load("07-jelly-pond").replace(move_limit=14)


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def last_legal(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


@pytest.mark.parametrize("options", [{"jobs": 3}, {"copy": False}])
@pytest.mark.parametrize("name", list(LEVELS))
def test_threads_and_reused_buffers_change_no_result(name, options):
    plain, other = (make_vec(name, 7, autoreset_mode="same-step", **each) for each in ({}, options))
    assert_same(plain.reset(seed=0), first := other.reset(seed=0))
    for _ in range(20):
        actions = plain.bot_actions("random")
        assert_same(plain.step(actions), last := other.step(actions))
    assert np.shares_memory(first[0]["board"], last[0]["board"]) == ("copy" in options)


def test_levels_are_drawn_by_their_weights():
    envs = make_vec("Swap", 2000, level=[SMALL, LARGE, SMALL], level_weights=[1, 0, 3])
    counts = np.bincount(envs.reset(seed=0)[1]["level"])
    assert (counts[1], counts[0]) == (0, pytest.approx(500, abs=70))
    envs.set_levels(level_weights=[0, 1, 0])
    assert set(pickle.loads(pickle.dumps(envs)).reset()[1]["level"]) == {1}


@pytest.mark.parametrize("weights", [[1], [0, 0], [1, -1], [1, float("nan")], "ab"])
def test_bad_weights_are_refused(weights):
    with pytest.raises(TilelabError, match="level_weights"):
        make("Swap", level=[SMALL, LARGE], level_weights=weights)


def test_running_episodes_outlast_a_change_of_levels():
    envs, twin = (make_vec("Swap", 4, level=SMALL, pad_to=HARD) for _ in range(2))
    envs.reset(seed=0), twin.reset(seed=0)
    envs.set_levels([LARGE.replace(size=(6, 6)), HARD])
    assert (envs.levels[2], envs.level_weights) == (SMALL, (1, 1, 0))
    for _ in range(3):
        actions = twin.bot_actions()
        assert_same(envs.step(actions)[:4], twin.step(actions)[:4])
    assert set(envs.step(actions)[4]["level"]) <= {0, 1}
    envs.step(envs.bot_actions())
    envs.set_levels(envs.levels[:2])
    assert len(envs.levels) == 2


def test_a_level_that_does_not_fit_changes_nothing():
    env = make("Swap", level=SMALL)
    with pytest.raises(LevelError, match=r"level\[1\].*pad_to"):
        env.set_levels([SMALL, LARGE])
    assert env.levels == (SMALL,)


def comparable(result):
    data = result.to_dict()
    return {key: value for key, value in data.items() if "second" not in key and key != "bot"}


@pytest.mark.parametrize(
    ("name", "level", "more"),
    [
        ("Swap", HARD, {}),
        ("Swap", HARD, {"same_deal": True, "max_moves": 17}),
        ("Swap", HARD, {"overtime": False}),
        ("Swap", SMALL.replace(move_limit=None), {"max_moves": 5}),
        ("Tap", LEVELS["Tap"][0], {}),
        ("Link", LEVELS["Link"][1], {}),
    ],
)
def test_a_policy_over_batches_plays_as_it_does_one_game_at_a_time(name, level, more):
    bot = make(name, level=level).as_bot(last_legal, batch_size=16)
    together = playtest(level, bot=bot, games=40, seed=1, **more)
    alone = playtest(level, bot=lambda game: bot(game), games=40, seed=1, **more)
    assert comparable(together) == comparable(alone)
    assert together.bot == "last_legal"
    assert together.record(33) == alone.record(33)
    assert replay(together.record(33)).valid


def test_a_policy_gets_whole_batches_and_no_overtime_unless_asked():
    sizes = []

    def policy(observations, masks):
        sizes.append(len(masks))
        return first_legal(observations, masks)

    bot = make("Swap", level=HARD).as_bot(policy, batch_size=50)
    playtest(HARD, bot=bot, games=100, overtime=False)
    assert (len(sizes), sizes[0]) == (28, 50)


def test_a_policys_illegal_action_is_named():
    bot = make("Swap", level=SMALL).as_bot(lambda _, masks: masks.argmin(axis=1))
    with pytest.raises(IllegalMoveError, match="game 0, move 0: the policy chose action"):
        playtest(SMALL, bot=bot, games=5)


def test_a_playtest_with_a_policy_can_be_cancelled():
    cancel = threading.Event()
    bot = make("Swap", level=SMALL).as_bot(lambda *given: cancel.set() or first_legal(*given))
    assert not playtest(SMALL, bot=bot, games=10**6, cancel=cancel).complete


def test_games_of_one_level_share_its_engine():
    assert position_of(Game(HARD, 1))[0] is position_of(Game(HARD, 2))[0]
    twin = HARD.replace()
    assert Game(twin).level is twin


def test_levels_that_number_their_pieces_differently_are_not_taken_for_one():
    pieces = {"jar": {"layers": 2}, "moss": {"kind": "floor"}}
    level = SMALL.replace(pieces=pieces)
    other = level.replace(pieces=dict(reversed(pieces.items())))
    env, twin = make("Swap", level=level), make("Swap", level=other)
    env.reset(seed=0)
    with pytest.raises(TilelabError, match="other levels"):
        twin.set_positions(env.positions())
    env.set_levels(other)
    assert env.level_weights == (1, 0)
