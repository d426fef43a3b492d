"""The kernel that steps every environment, of any family, through its level's kernel table.

Each environment of a batch has a row in each array, and keeps its position's legal moves there:
as the family's codes, and as actions.
"""

from typing import Any

import numpy as np

from tilelab._core import kernel_table as family
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import HEAD, KERNEL_TABLE, PLAYING, STUCK, WON, copy_state
from tilelab._core.observation import MOST_COUNTS, OBS_BUFFER, OBS_LAYOUT
from tilelab._core.rng import derive, mix, scale
from tilelab._core.structs import Layout, Ref, copy, row, view

#: The commands other than an action. START keeps the level and the seed that were chosen.
RESET, START, LOOK, SKIP = range(-1, -5, -1)
#: What `advance` returns, other than a level that could not be dealt.
DONE, NOT_READY = -1, -2
NO_MOVE = -1
#: The one action in a mask that must be acted on, though the game has no move.
PASS = 0
#: The source of a plane that a level does not draw.
BLANK = -1
_MOST_REARRANGED = 64
#: What is rewarded.
POINTS, TILES, GOALS, WIN = range(4)

LEVEL_SPEC = Layout(
    "EnvLevelSpec",
    {
        "kernel_table": np.int64,  # the address of the level's KERNEL_TABLE
        "max_steps": np.int64,
        "unlisted_move": np.int64,
        "obs_layout": OBS_LAYOUT,
        # For a level that draws other planes than its batch shows: how many, and each one's source.
        "rearranged": np.int64,
        "sources": (np.int8, _MOST_REARRANGED),
    },
)

ENV = Layout(
    "EnvRow",
    {
        "reward": np.float64,
        "terminated": np.bool_,
        "truncated": np.bool_,
        "illegal_action": np.bool_,
        "is_success": np.bool_,
        "ready": np.bool_,  # its state and its legal moves are those of its level
        "score": np.int64,
        "level": np.int64,
        "move": np.int64,  # the code of the move that the last command played, or NO_MOVE
        "seed": np.uint64,  # of this episode's game
        "stream": np.uint64,  # the last seed given to `reset`, which decides all later episodes
        "episode": np.int64,
        "steps": np.int64,
        "earned": np.float64,  # the episode's rewards so far
        "listed": np.int64,  # how many legal moves there are
        "asked": (np.int64, MOST_COUNTS),  # the counts at the episode's start
    },
)

#: What is the same for a whole batch.
TASK = Layout(
    "EnvTask",
    {
        "reward": np.int64,
        "goals": np.int64,  # how many of the counts are goals
        "most_left": np.float64,
        "most_counts": (np.float64, MOST_COUNTS),
    },
)


@inline
def _choose_episode(env: Ref, levels: int) -> None:
    # Mixing first keeps these games apart from those that a playtest derives from the same seed.
    source = mix(~env.stream)
    env.level = scale(derive(source, 2 * env.episode), levels)
    env.seed = derive(source, 2 * env.episode + 1) >> np.uint64(11)
    env.episode += 1
    env.ready = False


@entry
def choose_episode(envs: Any, at: int, levels: int) -> None:
    """Give one environment the level and the seed of its next episode."""
    _choose_episode(row(envs, at, ENV), levels)


@inline
def _play(kernel_table: Ref, state: Ref, env: Ref, action: int, codes: Any, actions: Any) -> None:
    env.steps += 1
    for index in range(env.listed):
        if actions[index] == action:
            env.move = codes[index]
            family.play(kernel_table, state, env.move, 0)
            return
    env.illegal_action = env.listed > 0 or env.steps > 1 or action != PASS


@inline
def _list_moves(spec: Ref, state: Ref, spare: Ref, codes: Any, actions: Any) -> int:
    if state.outcome != PLAYING:
        return 0
    kernel_table = view(spec.kernel_table, KERNEL_TABLE)
    listed = family.legal(kernel_table, state, codes)
    if spec.unlisted_move >= 0:
        copy_state(kernel_table, spare, state)
        if family.play(kernel_table, spare, spec.unlisted_move, 0) == 0:
            codes[listed] = spec.unlisted_move
            listed += 1
    for index in range(listed):
        actions[index] = family.action(kernel_table, state, spec.obs_layout, codes[index])
    return int(listed)


@inline
def _clear(array: Any) -> None:
    for at in range(len(array)):
        array[at] = 0


@inline
def _write_mask(env: Ref, actions: Any, mask: Any) -> None:
    _clear(mask)
    for index in range(env.listed):
        mask[actions[index]] = 1
    if env.listed == 0 and env.steps == 0:  # over as dealt
        mask[PASS] = 1


@inline
def _rearrange(spec: Ref, drawn: Any, board: Any) -> None:
    cells = spec.obs_layout.rows * spec.obs_layout.cols
    for plane in range(spec.rearranged):
        source = spec.sources[plane]
        for cell in range(cells):
            board[plane * cells + cell] = 0 if source == BLANK else drawn[source * cells + cell]


@inline
def _write_figures(task: Ref, state: Ref, obs_layout: Ref, figures: Any) -> None:
    """The moves left, and then the counts, each as a share of the most that any level has."""
    moves_left = state.move_limit - state.moves_played
    figures[0] = min(moves_left / task.most_left, 1.0) if state.move_limit else 1.0
    for index in range(len(figures) - 1):
        figures[index + 1] = min(obs_layout.counts[index] / task.most_counts[index], 1.0)


@inline
def _earned(task: Ref, state: Ref, obs_layout: Ref, env: Ref) -> float:
    """What all of the episode's rewards add up to."""
    if task.reward == POINTS:
        return float(state.score)
    if task.reward == TILES:
        return float(state.cleared)
    if state.outcome == WON:
        return 1.0
    progress, goals = 0.0, 0
    for index in range(task.goals if task.reward == GOALS else 0):
        if env.asked[index]:
            progress += 1 - obs_layout.counts[index] / env.asked[index]
            goals += 1
    return progress / max(goals, 1)


@entry
def advance(
    task: Ref,
    specs: Any,
    envs: Any,
    states: Any,
    moves: Any,
    spares: Any,
    scratch: Any,
    commands: Any,
    boards: Any,
    figures: Any,
    masks: Any,
) -> int:
    """Carry out each environment's command, and write its row of `boards`, `figures` and `masks`.

    The one row of `spares` is a state to try moves on, and that of `scratch` an OBS_BUFFER.
    Returns DONE, a level that could not be dealt, or NOT_READY, in which case nothing has changed.
    """
    for at in range(len(envs)):
        if commands[at] >= 0 and not row(envs, at, ENV).ready:
            return NOT_READY
    obs_buffer = row(scratch, 0, OBS_BUFFER)
    undealt, spare = DONE, row(spares, 0, HEAD)
    for at in range(len(envs)):
        command, env, state = commands[at], row(envs, at, ENV), row(states, at, HEAD)
        if command == SKIP:
            continue
        if command == RESET:
            _choose_episode(env, len(specs))
        spec = row(specs, env.level, LEVEL_SPEC)
        kernel_table, obs_layout = view(spec.kernel_table, KERNEL_TABLE), spec.obs_layout
        codes, actions = moves[at, 0], moves[at, 1]
        is_new = command in (RESET, START)

        env.illegal_action, env.move, env.ready = False, NO_MOVE, True
        if is_new:
            env.steps = env.earned = 0
            if family.start(kernel_table, state, env.seed):
                undealt, state.outcome = env.level, STUCK
        elif command >= 0:
            _play(kernel_table, state, env, command, codes, actions)
        if not env.illegal_action:
            env.listed = _list_moves(spec, state, spare, codes, actions)

        _clear(scratch[0])
        family.observe(kernel_table, state, obs_layout, obs_buffer)
        if spec.rearranged:
            _rearrange(spec, scratch[0], boards[at])
        else:
            copy(row(boards, at, OBS_BUFFER), obs_buffer, boards.shape[1])
        _write_figures(task, state, obs_layout, figures[at])
        _write_mask(env, actions, masks[at])

        if is_new:
            env.asked = obs_layout.counts
        earned = _earned(task, state, obs_layout, env) if env.steps else 0.0
        env.reward, env.earned = earned - env.earned, earned
        # A game that is over as dealt ends on its first step, since a reset cannot say so.
        env.terminated = env.steps > 0 and state.outcome != PLAYING
        env.truncated = env.steps >= spec.max_steps
        env.is_success, env.score = state.outcome == WON, state.score
    return undealt


@entry
def write_masks(envs: Any, moves: Any, masks: Any) -> int:
    """Returns DONE or NOT_READY."""
    for at in range(len(envs)):
        env = row(envs, at, ENV)
        if not env.ready:
            return NOT_READY
        _write_mask(env, moves[at, 1], masks[at])
    return DONE


@entry
def write_counts(kernel_table: Ref, state: Ref, obs_layout: Ref, scratch: Any) -> None:
    """Fill in `obs_layout.counts`."""
    family.observe(kernel_table, state, obs_layout, row(scratch, 0, OBS_BUFFER))
