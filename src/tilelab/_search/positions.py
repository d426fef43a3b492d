"""Telling for certain whether two states have the same future. A hash only says where to look."""

from typing import Any

import numpy as np

from tilelab._core import kernel_table as slots
from tilelab._core.jit import inline
from tilelab._core.kernel_table import HEAD
from tilelab._core.rng import derive
from tilelab._core.structs import Layout, Ref, Struct, view
from tilelab._level.model import resolved
from tilelab._search.problem import Problem

#: Which of a state's running totals can change what follows.
IDENTITY = Layout("Identity", {"moves_matter": np.bool_, "score_matters": np.bool_})

_WORDS = Layout("StateWords", {"of": (np.int32, 1 << 20)})
_HEAD_WORDS = max(HEAD.offsets[name] + HEAD.dtype[name].itemsize for name in HEAD.fields) // 4


def set_identity(identity: Any, problem: Problem, *, horizon_binds: bool = False) -> None:
    """Fill in an `IDENTITY` field of a `Struct`."""
    level = problem.engine.level
    # Refills let a game outlast the horizon, which then acts as a move limit does.
    limited = level.move_limit is not None or resolved(level).traits.refills
    identity["moves_matter"] = horizon_binds or limited
    identity["score_matters"] = level.goals is not None and level.goals.score is not None


@inline
def position_key(kernels: Ref, identity: Ref, state: Ref) -> int:
    """A hash that is not negative."""
    key = derive(slots.key(kernels, state), state.moves_played if identity.moves_matter else 0)
    return int(np.int64(key >> np.uint64(1)))


@inline
def same_position(kernels: Ref, identity: Ref, first: Ref, second: Ref) -> bool:
    if first.rng != second.rng:
        return False
    if identity.moves_matter and first.moves_played != second.moves_played:
        return False
    if identity.score_matters and first.score != second.score:
        return False
    difference = 0
    for at in range(_HEAD_WORDS, (kernels.state_size + 3) // 4):
        difference |= view(first, _WORDS).of[at] ^ view(second, _WORDS).of[at]
    return difference == 0


def place(rows: Any, state: Struct) -> None:
    """Copy a state into the first of `aligned_rows`, as far as it fits."""
    size = min(rows.shape[1], len(state.bytes))
    rows[0, :size] = state.bytes[:size]
