"""One environment: Gymnasium's contract, rewards, endings, saved states and bad input."""

import copy
import dataclasses
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import tilelab
from tests.envs.support import LEVELS, assert_same, env_id, episode, make, pick
from tilelab import Game, IllegalMoveError, Level, LevelError, TilelabError

families = pytest.mark.parametrize("name", LEVELS)


@families
@pytest.mark.parametrize("mixed", [False, True])
def test_check_env_passes_without_a_warning(name, mixed):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make(name) if mixed else gymnasium.make(env_id(name)))


@families
def test_score_rewards_sum_to_the_score(name):
    env = make(name)
    for seed in range(40):
        steps = list(episode(env, seed, carelessness=0.2))
        game = Game(env.to_game().record(), resume=True)
        assert sum(step[1] for step in steps) == (game.cleared if name == "Link" else game.score)
        assert steps[-1][4]["score"] == game.score
        assert steps[-1][4]["is_success"] == (game.outcome == "won")
        assert steps[-1][2] == (game.outcome != "playing")


def test_bonuses_and_penalties_are_in_the_last_reward():
    def rewards(name, level):
        return [step[1] for step in episode(make(name, level=level), 0)][1:]

    assert rewards("Tap", Level(["1 1 1"], rules="samegame")) == [1 + 1000]
    assert rewards("Tap", Level(["1 1 1 1 2"], rules="samegame")) == [4 - 1]
    level = Level(
        ["1 1 2 1"],
        rules="line",
        refill=["3", "4", "3"],
        move_limit=5,
        goals={"score": 10},
        options={"move_bonus": 100},
    )
    assert rewards("Swap", level) == [30 + 400]


def test_every_legal_swap_of_plain_tiles_pays():
    env = make("Swap", level=Level(rules="line", size=(7, 7), move_limit=50))
    assert min(step[1] for step in list(episode(env, 0))[1:]) >= 30


@families
def test_goal_and_win_rewards(name):
    by_goals, by_win, outcomes = make(name, reward="goals"), make(name, reward="win"), set()
    for seed in range(40):
        total = sum(step[1] for step in episode(by_goals, seed))
        game = by_goals.to_game()
        won = game.outcome == "won"
        outcomes.add(won)
        *before, last = [step[1] for step in episode(by_win, seed)]
        assert (any(before), last) == (False, won)
        start = Game(game.level, seed)
        if name == "Swap":
            pairs = zip(game.goals, start.goals, strict=True)
            left = np.mean([max(0, now.needed - now.done) / then.needed for now, then in pairs])
        else:
            left = 1 - game.cleared / sum(cell not in ".#" for row in start.board for cell in row)
        assert total == pytest.approx(1 - left)
    assert outcomes == {False, True}


@families
def test_an_illegal_action_is_flagged_and_changes_nothing(name):
    env = make(name)
    observation, info = env.reset(seed=3, options={"level": 0})
    legal = pick(np.random.default_rng(0), info["action_mask"])
    expected = copy.deepcopy(env).step(legal)
    for action in np.flatnonzero(info["action_mask"] == 0)[:900]:
        flagged = info | {"illegal_action": True}
        assert_same(env.step(action), (observation, 0.0, False, False, flagged))
    assert_same(env.step(legal), expected)
    assert not expected[4]["illegal_action"]


@families
def test_episodes_always_end(name):
    env = make(name, level=LEVELS[name][0])
    illegal = env.reset(seed=0)[1]["action_mask"].argmin()
    steps = next(count for count in range(1, 2000) if env.step(illegal)[3])
    assert steps == 1000 + {"Swap": 25, "Tap": 35, "Link": 8}[name]


def test_an_endless_level_is_truncated():
    level = Level(rules="line", size=(6, 6))
    for max_steps, length in ((None, 1000), (7, 7)):
        _, *steps = episode(make("Swap", level=level, max_steps=max_steps), 0)
        assert (len(steps), *steps[-1][2:4]) == (length, False, True)


@pytest.mark.parametrize("name", ["Tap", "Link"])
def test_a_game_that_is_over_as_dealt_ends_on_its_first_step(name):
    env = make(name)
    (*_, info), last = episode(env, 0, level=3)
    assert np.flatnonzero(info["action_mask"]).tolist() == [0]
    assert last[1:4] == (0.0, True, False)
    assert not last[4]["illegal_action"]
    assert not last[4]["action_mask"].any()
    assert env.to_game().turns == ()


@families
def test_what_was_returned_never_changes_and_is_never_read_again(name):
    env, kept, copies = make(name), [], []
    for seed in range(5):
        for step in episode(env, seed, carelessness=0.2):
            kept.append((step, env.action_masks()))
            copies.append(copy.deepcopy(kept[-1]))
    assert_same(kept, copies)

    observation, info = env.reset(seed=0, options={"level": 0})
    twin, action = copy.deepcopy(env), info["action_mask"].argmax()
    for array in (*observation.values(), info["action_mask"], env.action_masks()):
        array[:] = 0
    assert_same(env.step(action), twin.step(action))


@families
def test_seeding(name):
    def openings(seed):
        env = make(name)
        env.action_space.seed(seed)
        resets = [env.reset(seed=seed), *(env.reset() for _ in range(60))]
        actions = [env.action_space.sample() for _ in range(20)]
        assert all(action in env.action_space for action in actions)
        return resets, actions

    resets, actions = openings(5)
    assert_same((resets, actions), openings(5))
    assert len(set(actions)) > 5
    assert {info["level"] for _, info in resets} == set(range(len(LEVELS[name])))


def test_an_assigned_generator_decides_the_resets_until_a_seed_does():
    env = make("Swap")
    seeded = [env.reset(seed=1), env.reset()]
    env.np_random = np.random.default_rng(5)
    first, saved = env.reset(), copy.deepcopy(env.np_random)
    later = [env.reset() for _ in range(5)]
    assert len({observation["board"].tobytes() for observation, _ in (first, *later)}) == 6
    env.np_random = saved
    assert_same([env.reset() for _ in range(5)], later)
    assert_same([env.reset(seed=1), env.reset()], seeded)
    unused = make("Swap")
    unused.np_random = np.random.default_rng(5)
    assert_same(unused.reset(), first)


def test_each_reset_deals_anew_whatever_the_levels_seed():
    level = Level(rules="classic", size=(7, 7), seed=4)
    envs = [make("Swap", level=level) for _ in range(2)]
    boards = {env.reset()[0]["board"].tobytes() for env in envs for _ in range(20)}
    assert len(boards) == 40
    envs[0].reset(seed=11)
    assert envs[0].to_game().board == Game(level, 11).board


def test_training_deals_are_not_a_playtests():
    level = Level(rules="classic", size=(7, 7), move_limit=1)
    env, result = make("Swap", level=level), tilelab.playtest(level, bot="random", games=50)
    env.reset(seed=0)
    seeds = {env.reset() and env.to_game().seed for _ in range(50)}
    assert not seeds & {result.record(number).seed for number in range(50)}


def rest_of(env):
    """What follows from here, over two episodes."""
    rng = np.random.default_rng(1)
    steps = [env.step(pick(rng, env.action_masks())) for _ in range(12)]
    return steps, env.to_game().record(), env.reset()


@families
def test_saved_states_and_pickles_have_the_same_future(name):
    for level in range(len(LEVELS[name])):
        env = make(name, max_steps=9)
        _, info = env.reset(seed=level, options={"level": level})
        observation, *_, info = env.step(info["action_mask"].argmax())
        state, pickled = env.get_state(), pickle.dumps(env)
        twins = copy.copy(env), copy.deepcopy(env), pickle.loads(pickled)
        expected = rest_of(env)
        for twin in twins:
            assert_same(rest_of(twin), expected)
        for other in (env, make(name, max_steps=9)):
            restored = other.set_state(pickle.loads(pickle.dumps(state)))
            assert_same(restored, (observation, info | {"illegal_action": False}))
            assert_same(rest_of(other), expected)


def test_a_state_restored_with_a_seed_has_other_refills():
    env = make("Swap", level=Level(rules="line", size=(7, 7), refill=["1", "2", "3"] * 30))
    observation, info = env.reset(seed=0)
    state, boards = env.get_state(), []
    for seed in (None, 1, 2, 1):
        assert_same(env.set_state(state, seed=seed)[0], observation)
        boards.append(env.step(info["action_mask"].argmax())[0]["board"].tobytes())
    assert len(set(boards)) == 3
    assert boards[1] == boards[3]


def test_the_game_of_a_redrawn_state_copies_whole_and_has_no_record():
    env = make("Swap", level=Level(rules="line", size=(7, 7)))
    for steps in (0, 2):
        env.reset(seed=0)
        for _ in range(steps):
            env.step(env.action_masks().argmax())
        env.set_state(env.get_state(), seed=9)
        game, action = env.to_game(), env.action_masks().argmax()
        with pytest.raises(TilelabError, match="record"):
            game.record()
        env.step(action)
        for twin in (copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
            assert twin.board == game.board
            twin.play(env.action_to_move(action))
            assert twin.board == env.to_game().board


@families
def test_a_damaged_state_is_refused_and_changes_nothing(name):
    env = make(name)
    env.reset(seed=0, options={"level": 0})
    env.step(env.action_masks().argmax())
    state, twin = env.get_state(), copy.copy(env)
    data = state._data
    flipped = [data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :] for at in range(len(data))]
    for damaged in (*flipped[::7], data[:-4], data + data, b""):
        with pytest.raises(TilelabError, match="damaged"):
            env.set_state(dataclasses.replace(state, _data=damaged))
    with pytest.raises(TilelabError, match="damaged"):
        env.set_state(dataclasses.replace(state, _number=1, _level=env.levels[1]))
    with pytest.raises(TilelabError, match="damaged"):
        pickle.loads(pickle.dumps(env).replace(data, flipped[40]))
    assert_same(rest_of(env), rest_of(twin))


def test_a_state_of_other_levels_is_refused():
    env = make("Swap")
    for level in (0, 4):
        env.reset(seed=0, options={"level": level})
        for other in (make("Tap"), make("Swap", level="02-harvest")):
            with pytest.raises(TilelabError, match="other levels"):
                other.set_state(env.get_state())


@families
def test_rendering(name):
    text, picture = make(name, render_mode="ansi"), make(name, render_mode="rgb_array")
    frames = []
    for level in range(3):
        for env in (text, picture):
            env.reset(seed=1, options={"level": level})
        assert text.render() == f"{Game(text.levels[level], 1)}\n"
        frames.append(picture.render())
    assert len({(frame.shape, frame.dtype) for frame in frames}) == 1
    assert len({frame.tobytes() for frame in frames}) == 3


def test_a_policy_plays_in_a_playtest_as_in_its_environment():
    env = make("Swap", level="07-jelly-pond")

    def policy(game):
        return env.action_to_move(env.observe(game)[1].argmax())

    record = tilelab.playtest(env.levels[0], bot=policy, games=3).record(2)
    _, info = env.reset(seed=record.seed)
    while info["action_mask"].any():
        *_, info = env.step(info["action_mask"].argmax())
    assert env.to_game().record() == record


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"level": []}, LevelError, "no level"),
        ({"level": 7}, TypeError, "a level is"),
        ({"level": {"rules": "line"}}, TypeError, "a level is"),
        ({"level": "no-such-level"}, LevelError, "no-such-level"),
        ({"level": ["02-harvest", LEVELS["Tap"][0]]}, LevelError, r"level\[1\].*Tap-v0"),
        ({"pad_to": LEVELS["Link"][0]}, LevelError, "pad_to.*Link-v0"),
        ({"level": Level(["1 1 1"], rules="line", name="Row")}, LevelError, "Row.*a match"),
        ({"level": Level(["1"], rules="line")}, LevelError, "one cell"),
        ({"level": None, "reward": "win"}, LevelError, "no goals"),
        ({"reward": "goal"}, TilelabError, "reward.*goals"),
        ({"max_steps": 0}, TilelabError, "max_steps"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        make("Swap", **arguments)


def test_bad_calls():
    env = make("Tap")
    for call in (lambda: env.step(0), env.action_masks, env.get_state, env.to_game):
        with pytest.raises(gymnasium.error.ResetNeeded):
            call()
    for options, message in (({"level": 4}, "0 to 3"), ({"levle": 1}, "level")):
        with pytest.raises(TilelabError, match=message):
            env.reset(options=options)
    env.reset(seed=0)
    for action in (-1, env.action_space.n, 1.0, (0, 0), None, 2**70):
        with pytest.raises(IllegalMoveError, match="from 0 to 84"):
            env.step(action)
    with pytest.raises(LevelError, match="pad_to"):
        env.observe(Game(Level(rules="samegame", size=(6, 6), colors=3)))
    with pytest.raises(LevelError, match="a link game"):
        env.observe(Game(LEVELS["Link"][2]))
