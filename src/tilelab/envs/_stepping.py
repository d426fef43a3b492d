"""The kernels that step environments, of any family, through their levels' kernel tables.

An environment is one row of bytes, which ends with its game's state. It holds no address, so to
copy the row is to copy the environment.
"""

from typing import Any

import numpy as np

from tilelab._core import kernel_table as family
from tilelab._core.jit import call, entry, inline
from tilelab._core.kernel_table import HEAD, ILLEGAL, KERNEL_TABLE, PLAYING, STUCK, WON, copy_state
from tilelab._core.observation import MARGIN, MOST_COUNTS, OBS_BUFFER, OBS_LAYOUT
from tilelab._core.rng import derive, mix
from tilelab._core.structs import Layout, Ref, copy, local, row, view

#: The commands other than an action. START keeps the level and the seed that were chosen. LOOK
#: takes stock of a state that was changed some other way, and SHOW only writes the outputs.
RESET, START, LOOK, SHOW, SKIP = range(-1, -6, -1)
#: What `advance` returns, other than a level that could not be dealt.
DONE = -1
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
        "threshold": np.int64,  # an episode has the first level whose own is above a 32-bit draw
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
        "ready": np.bool_,  # its state is one of its level
        "score": np.int64,
        "level": np.int64,
        "move": np.int64,  # the code of the move that the last command played, or NO_MOVE
        "seed": np.uint64,  # of this episode's game
        "stream": np.uint64,  # the last seed given to `reset`, which decides all later episodes
        "episode": np.int64,
        "steps": np.int64,
        "earned": np.float64,  # the episode's rewards so far
        "asked": (np.int64, MOST_COUNTS),  # the counts at the episode's start
        "padding": (np.uint8, 48),  # up to a cache line
        "state": HEAD,
    },
)
STATE_AT = ENV.offsets["state"]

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
def _choose_episode(specs: Any, env: Ref) -> None:
    # Mixing first keeps these games apart from those that a playtest derives from the same seed.
    source = mix(~env.stream)
    drawn = np.int64(derive(source, 2 * env.episode) >> np.uint64(32))
    low, high = 0, len(specs) - 1
    while low < high:
        middle = (low + high) >> 1
        if drawn < row(specs, middle, LEVEL_SPEC).threshold:
            high = middle
        else:
            low = middle + 1
    env.level, env.seed = low, derive(source, 2 * env.episode + 1) >> np.uint64(11)
    env.episode += 1
    env.ready = False


@entry
def choose_episode(specs: Any, envs: Any, at: int) -> None:
    """Give one environment the level and the seed of its next episode."""
    _choose_episode(specs, row(envs, at, ENV))


@inline
def _table_of(specs: Any, env: Ref) -> Ref:
    return view(row(specs, env.level, LEVEL_SPEC).kernel_table, KERNEL_TABLE)


@inline
def _play(kernel_table: Ref, obs_layout: Ref, env: Ref, action: int) -> None:
    env.steps += 1
    if env.state.outcome != PLAYING:
        env.illegal_action = env.steps > 1 or action != PASS
        return
    move = family.move_of(kernel_table, env.state, obs_layout, action)
    if move == ILLEGAL or family.play(kernel_table, env.state, move, 0):
        env.illegal_action = True
    else:
        env.move = move


@inline
def _clear(array: Any, length: int) -> None:
    for at in range(length):
        array[at] = 0


@inline
def _blank_buffer(output: Any, at: int, scratch: Any, in_place: bool) -> Ref:
    """Room to paint a row of an output."""
    obs_buffer = row(output, at, OBS_BUFFER) if in_place else row(scratch, 0, OBS_BUFFER)
    _clear(obs_buffer.cells, output.shape[1])
    return obs_buffer


@inline
def _has_margin(output: Any, at: int, commands: Any) -> bool:
    """Whether painting may run on past this row, since the next is about to be written."""
    return bool(at + 1 < len(output) and commands[at + 1] != SKIP and output.shape[1] >= MARGIN)


@inline
def _write_mask(
    spec: Ref, env: Ref, spare: Ref, scratch: Any, codes: Any, masks: Any, at: int, in_place: bool
) -> None:
    kernel_table, state, mask = view(spec.kernel_table, KERNEL_TABLE), env.state, masks[at]
    if state.outcome != PLAYING:
        _clear(mask, len(mask))
        mask[PASS] = env.steps == 0  # over as dealt
    elif kernel_table.mask:
        obs_buffer = _blank_buffer(masks, at, scratch, in_place)
        family.mask(kernel_table, state, spec.obs_layout, obs_buffer)
        if not in_place:
            copy(row(masks, at, OBS_BUFFER), obs_buffer, len(mask))
    else:
        _clear(mask, len(mask))
        for index in range(family.legal(kernel_table, state, codes)):
            mask[family.action(kernel_table, state, spec.obs_layout, codes[index])] = 1
        if spec.unlisted_move >= 0:
            copy_state(kernel_table, spare, state)
            if family.play(kernel_table, spare, spec.unlisted_move, 0) == 0:
                mask[family.action(kernel_table, state, spec.obs_layout, spec.unlisted_move)] = 1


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
    spare: Ref,
    scratch: Any,
    codes: Any,
    commands: Any,
    boards: Any,
    figures: Any,
    masks: Any,
) -> int:
    """Carry out each environment's command, and write its row of each output that has rows.

    `spare` is a state to try moves on, the one row of `scratch` is an OBS_BUFFER, and `codes` is
    room for legal moves. Returns DONE, or a level that could not be dealt.
    """
    obs_layout, undealt, level = local(OBS_LAYOUT), DONE, -1
    for at in range(len(envs)):
        command, env = commands[at], row(envs, at, ENV)
        if command == SKIP:
            continue
        if command == RESET:
            _choose_episode(specs, env)
        spec, kernel_table = row(specs, env.level, LEVEL_SPEC), _table_of(specs, env)
        if env.level != level:  # threads share the specs, and `observe` writes counts
            copy(obs_layout, spec.obs_layout)
        state, level, is_new = env.state, env.level, (command == RESET) | (command == START)

        if command != SHOW:
            env.illegal_action, env.move, env.ready = False, NO_MOVE, True
        if is_new:
            env.steps = env.earned = 0
            if family.start(kernel_table, state, env.seed):
                undealt, state.outcome = level, STUCK
        elif command >= 0:
            _play(kernel_table, obs_layout, env, command)

        if len(masks):
            _write_mask(
                spec, env, spare, scratch, codes, masks, at, _has_margin(masks, at, commands)
            )
        in_place = not spec.rearranged and _has_margin(boards, at, commands)
        if len(boards) or task.reward == GOALS:
            obs_buffer = _blank_buffer(boards, at, scratch, in_place)
            family.observe(kernel_table, state, obs_layout, obs_buffer)
            if is_new:
                env.asked = obs_layout.counts
        if len(boards):
            if spec.rearranged:
                _rearrange(spec, scratch[0], boards[at])
            elif not in_place:
                copy(row(boards, at, OBS_BUFFER), row(scratch, 0, OBS_BUFFER), boards.shape[1])
            _write_figures(task, state, obs_layout, figures[at])

        if command != SHOW:
            earned = _earned(task, state, obs_layout, env) if env.steps else 0.0
            env.reward, env.earned = earned - env.earned, earned
            # A game that is over as dealt ends on its first step, since a reset cannot say so.
            env.terminated = env.steps > 0 and state.outcome != PLAYING
            env.truncated = env.steps >= spec.max_steps
            env.is_success, env.score = state.outcome == WON, state.score
    return undealt


@entry
def redraw(specs: Any, envs: Any, seeds: Any) -> None:
    for at in range(len(envs)):
        env = row(envs, at, ENV)
        family.resample_hidden(_table_of(specs, env), env.state, seeds[at])


@entry
def write_hashes(specs: Any, envs: Any, spare: Ref, with_chance: bool, hashes: Any) -> None:
    for at in range(len(envs)):
        env = row(envs, at, ENV)
        kernel_table, state = _table_of(specs, env), env.state
        if not with_chance:
            copy_state(kernel_table, spare, state)
            family.resample_hidden(kernel_table, spare, 0)
            state = spare
        hashes[at] = derive(family.key(kernel_table, state), env.level)


@entry
def choose(
    specs: Any, envs: Any, seeded_move: int, bot: Ref, codes: Any, seeds: Any, actions: Any
) -> None:
    """`seeded_move` is the address of that entry of the bots'."""
    for at in range(len(envs)):
        env = row(envs, at, ENV)
        kernel_table, actions[at] = _table_of(specs, env), PASS
        if env.state.outcome == PLAYING:
            move = call(seeded_move, kernel_table, bot, env.state, codes, seeds[at])
            obs_layout = row(specs, env.level, LEVEL_SPEC).obs_layout
            actions[at] = family.action(kernel_table, env.state, obs_layout, move)


@entry
def roll_out(
    specs: Any, envs: Any, play_out: int, bot: Ref, codes: Any, seeds: Any, moves: int
) -> None:
    """`play_out` is the address of that entry of the bots'. LOOK must follow.

    With `moves` below 0, each plays on until its episode would be truncated.
    """
    for at in range(len(envs)):
        env = row(envs, at, ENV)
        most = moves if moves >= 0 else row(specs, env.level, LEVEL_SPEC).max_steps - env.steps
        env.steps += call(play_out, _table_of(specs, env), bot, env.state, codes, seeds[at], most)


@entry
def write_counts(kernel_table: Ref, state: Ref, obs_layout: Ref, scratch: Any) -> None:
    """Fill in `obs_layout.counts`."""
    family.observe(kernel_table, state, obs_layout, row(scratch, 0, OBS_BUFFER))
