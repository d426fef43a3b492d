"""Observations, masks and action numbers, against what `Game` shows."""

import pickle
import random
from itertools import combinations, product

import numpy as np
import pytest

from tests.envs.support import LEVELS, assert_same, episode, make
from tests.swap.levels import random_level
from tilelab import Game, IllegalMoveError, Level, LevelError

families = pytest.mark.parametrize("name", LEVELS)

SIGNS = {"h": "row_laser", "v": "column_laser", "b": "bomb"}
OCCUPANTS = {"*": "rainbow", "$": "ingredient", "~": "chocolate"}


def swap_planes(game, cell, row, col):
    level = game.level
    column = [line[col] != "#" for line in game.board]
    reach = 1 if level.options.get("holes") == "solid" else len(column)
    shown = {
        "playable": cell != "#",
        "jelly": game.jelly[row][col],
        "lock": game.locks[row][col],
        "spawner": column[row] and not any(column[max(0, row - reach) : row]),
        "exit": column[row] and not any(column[row + 1 : row + 1 + reach]),
    }
    for name, grid in (("spawner", level.spawners), ("exit", level.exits)):
        if grid:
            shown[name] = grid[row][col] > 0
    if cell[0].isdigit():
        shown[f"color_{cell[0]}"] = 1
        shown |= {SIGNS[sign]: 1 for sign in cell[1:]}
    elif cell[0] == "x":
        shown["crate"] = int(cell[1])
    elif cell in OCCUPANTS:
        shown[OCCUPANTS[cell]] = 1
    return shown


def other_planes(game, cell, row, col):
    if game.level.family == "tap":
        return {} if cell == "." else {f"color_{cell}": 1, "tile": 1}
    if cell in ".#":
        return {"playable" if cell == "." else "wall": 1}
    kind = {"a": 1, "b": 2, "c": 3, "d": 3}.get(cell, cell)
    return {f"kind_{kind}": 1, "tile": 1, "playable": 1}


def expected_board(env, game):
    board = np.zeros(env.observation_space["board"].shape, np.uint8)
    planes = swap_planes if game.level.family == "swap" else other_planes
    for row, line in enumerate(game.board):
        for col, cell in enumerate(line):
            for name, value in planes(game, cell, row, col).items():
                board[env.plane_names.index(name), row, col] = value
    return board


def can_shuffle(game):
    try:
        return bool(game.copy().play("shuffle"))
    except IllegalMoveError:
        return False


def check_episode(env, seed, level=None):
    for observation, _, ended, _, info in episode(env, seed, level=level):
        game = env.to_game()
        if game.outcome != "playing" and not ended:  # over as dealt: the mask offers a pass
            continue
        assert observation in env.observation_space
        np.testing.assert_array_equal(observation["board"], expected_board(env, game))
        mask = info["action_mask"]
        legal = game.legal_moves() + ["shuffle"] * can_shuffle(game)
        assert set(map(env.action_to_move, np.flatnonzero(mask))) == set(legal)
        assert sorted(map(env.move_to_action, legal)) == np.flatnonzero(mask).tolist()
        assert mask.dtype == np.int8
        assert_same(env.action_masks(), mask == 1)
        assert_same(env.observe(game), (observation, mask == 1))


@families
def test_planes_and_masks_of_mixed_levels(name):
    env = make(name, max_steps=12)
    for level, seed in product(range(len(env.levels)), range(2)):
        check_episode(env, seed, level)


def test_planes_and_masks_of_random_swap_levels():
    rng, played = random.Random(9), 0
    for seed in range(40):
        rows, cols = rng.choice([(5, 6), (7, 3), (16, 16), (2, 19), (32, 4)])
        try:
            env = make("Swap", level=Level(**random_level(rng, rows, cols)), max_steps=3)
        except LevelError:
            continue
        check_episode(env, seed)
        played += 1
    assert played > 30


@pytest.mark.parametrize("name", LEVELS)
def test_a_compact_observation_numbers_the_colours(name):
    levels = LEVELS[name] + [Level(rules="modern", size=(5, 5), move_limit=5)] * (name == "Swap")
    env, compact = (make(name, level=levels, compact=flag).unwrapped for flag in (False, True))
    compact = pickle.loads(pickle.dumps(compact))
    colors = len(env.plane_names) - len(compact.plane_names) + 1
    assert compact.plane_names == (env.plane_names[0][:-2], *env.plane_names[colors:])
    for level in range(len(levels)):
        steps = (episode(each, 1, level=level) for each in (env, compact))
        for full, short in zip(*steps, strict=True):
            assert short[0] in compact.observation_space
            planes = full[0]["board"]
            numbers = np.tensordot(np.arange(1, colors + 1, dtype=np.uint8), planes[:colors], 1)
            full[0]["board"] = np.stack([numbers, *planes[colors:]])
            assert_same(short, full)


def test_more_kinds_than_a_byte_holds_are_not_compact():
    board = np.arange(512).reshape(16, 32) // 2 + 1
    with pytest.raises(LevelError, match="a byte holds 255 kinds, not 256"):
        make("Link", level=Level(board, rules="link"), compact=True)


def test_goals_and_moves_left_are_shares_of_the_most_that_a_level_has():
    env = make("Swap")
    most = dict.fromkeys(env.goal_names, 1)

    def needs(game):
        return {
            f"color_{goal.color}" if goal.color else goal.name: max(0, goal.needed - goal.done)
            for goal in game.goals
        }

    for level in env.levels:
        most |= {name: max(most[name], count) for name, count in needs(Game(level)).items()}
    longest = max(level.move_limit or 0 for level in env.levels)
    for level in range(len(env.levels)):
        for observation, *_ in episode(env, 0, level=level):
            game = env.to_game()
            shares = [min(1, needs(game).get(name, 0) / most[name]) for name in env.goal_names]
            assert observation["goals"] == pytest.approx(shares)
            left = longest if game.moves_left is None else game.moves_left
            assert observation["moves_left"] == pytest.approx([left / longest])


def test_link_shows_its_tiles_and_shuffles_left():
    env = make("Link")
    observation, _ = env.reset(seed=0, options={"level": 1})
    assert (observation["goals"], observation["shuffles_left"]) == (1, 1)
    observation, reward, *_, info = env.step(env.move_to_action("shuffle"))
    assert (observation["shuffles_left"], reward, info["illegal_action"]) == (0.5, 0, False)
    observation, reward, *_ = env.step(info["action_mask"].argmax())
    assert (observation["goals"][0], reward) == (pytest.approx(16 / 18), 2)


def test_observations_never_reveal_refills():
    board = Game(Level(rules="classic", size=(6, 6)), 1).board
    levels = [
        Level(board, rules="classic", colors=6, refill=refill)
        for refill in ([], ["1", "2"] * 9, ["6", "5b", "*"])
    ]
    env, before, after = make("Swap", level=levels), [], set()
    for level, seed in product(range(3), range(4)):
        observation, info = env.reset(seed=seed, options={"level": level})
        before.append((observation, info | {"level": None}))
        after.add(env.step(info["action_mask"].argmax())[0]["board"].tobytes())
    assert_same(before, before[:1] * 12)
    assert len(after) > 4  # the futures did differ


def test_pad_to_gives_held_out_levels_the_same_spaces_and_scales():
    levels = LEVELS["Swap"]
    whole, part = make("Swap"), make("Swap", level=levels[1], pad_to=levels)
    assert (part.observation_space, part.action_space) == (
        whole.observation_space,
        whole.action_space,
    )
    assert_same(part.reset(seed=2)[0], whole.reset(seed=2, options={"level": 1})[0])
    assert {part.reset()[1]["level"] for _ in range(20)} == {0}


@pytest.mark.parametrize(("rows", "cols"), [(1, 2), (3, 4), (5, 2)])
def test_the_documented_numbering(rows, cols):
    cells = list(product(range(rows), range(cols)))
    steps = ((0, 1), (1, 0), (0, -1), (-1, 0))
    swaps = [((r, c), (r + down, c + right)) for down, right in steps for r, c in cells]
    for name, rules, moves in (
        ("Swap", "line", [swap for swap in swaps if swap[1] in cells]),
        ("Tap", "samegame", cells),
        ("Link", "link", [*combinations(cells, 2), "shuffle"]),
    ):
        env = make(name, level=Level(rules=rules, size=(rows, cols)))
        assert list(map(env.action_to_move, range(env.action_space.n))) == moves
        assert list(map(env.move_to_action, moves)) == list(range(env.action_space.n))


def test_two_lasers_swap_either_way_to_different_effect():
    board = ["1 2 3 4", "2 1h 4v 3", "3 4 1 2"]
    env, boards = make("Swap", level=Level(board, rules="classic", colors=6)), set()
    for move in (((1, 1), (1, 2)), ((1, 2), (1, 1))):
        env.reset(seed=0)
        boards.add(env.step(env.move_to_action(move))[0]["board"].tobytes())
        assert env.to_game().record().moves == (move,)
    assert len(boards) == 2


@pytest.mark.parametrize(
    ("name", "level", "given", "listed"),
    [
        ("Swap", Level(["1 1 2 1"], rules="line"), [[0, 3], [0, 2]], ((0, 2), (0, 3))),
        ("Tap", Level(["2 1", "1 1"], rules="samegame"), (1, 0), (0, 1)),
        ("Link", Level(["1 1"], rules="link"), ((0, 1), (0, 0)), ((0, 0), (0, 1))),
    ],
)
def test_any_spelling_of_a_legal_move_gives_the_action_in_the_mask(name, level, given, listed):
    env = make(name, level=level)
    _, info = env.reset(seed=0)
    assert np.flatnonzero(info["action_mask"]).tolist() == [env.move_to_action(given)]
    assert env.action_to_move(env.move_to_action(given)) == listed


@families
@pytest.mark.parametrize("move", [((0, 0), (0, 0)), ((0, 0), (40, 0)), (0, -1), "left", 3])
def test_a_move_with_no_action_is_refused(name, move):
    with pytest.raises(IllegalMoveError):
        make(name).move_to_action(move)
