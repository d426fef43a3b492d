"""Depth-first branch and bound, with a table of what the positions already searched can give.

A line's *worth* is its final score or, where a win is wanted, whether it wins. A position's
*ceiling* is a worth that no line through it exceeds. A position is passed over only when its
ceiling, from the family's bound or from the table, is no more than the best worth so far.
"""

from typing import Any

import numpy as np

from tilelab._core import kernel_table as slots
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import HEAD, PLAYING, WON
from tilelab._core.structs import Layout, Ref, aligned_rows, row
from tilelab._search.positions import IDENTITY, place, position_key, same_position, set_identity
from tilelab._search.problem import LOWEST, MEMORY, WORK_FIELDS, Line, Problem, Task

_HIGHEST = -LOWEST

_WORK = Layout(
    "ExactWork",
    {
        **WORK_FIELDS,
        "bounded": np.bool_,  # whether the family's bound applies
        "identity": IDENTITY,
        "ply": np.int64,
        "line_length": np.int64,  # 0 until a line beats the first `best`
    },
)

#: A position on the path. Its moves are `moves[next:end]`, and its children's come after them.
_FRAME = Layout(
    "ExactFrame",
    dict.fromkeys(("next", "end", "key", "ceiling", "nodes_before"), np.int64),
)

#: A position in the table. `gain` is its ceiling less its score; an `effort` of 0 marks no entry.
_SLOT = Layout("ExactSlot", dict.fromkeys(("key", "gain", "effort"), np.int64))


@inline
def _banked(work: Ref, state: Ref) -> int:
    """The part of a line's worth that is already made."""
    return int(state.outcome == WON) if work.to_win else int(state.score)


@inline
def _ceiling(kernels: Ref, work: Ref, state: Ref, key: int, table: Any, stored: Any) -> int:
    ceiling = slots.bound(kernels, state) if work.bounded else _HIGHEST
    if ceiling > work.best:
        pair = key & len(table) - 2
        for at in range(pair, pair + 2):
            slot = row(table, at, _SLOT)
            matches = slot.effort > 0 and slot.key == key
            if matches and same_position(kernels, work.identity, state, row(stored, at, HEAD)):
                ceiling = min(ceiling, _banked(work, state) + slot.gain)
    return int(ceiling)


@inline
def _store(kernels: Ref, work: Ref, state: Ref, frame: Ref, table: Any, stored: Any) -> None:
    """Of each pair of slots, the first keeps the costliest position and the second the latest."""
    effort = work.nodes - frame.nodes_before
    at = frame.key & len(table) - 2
    if row(table, at, _SLOT).effort > effort and row(table, at, _SLOT).key != frame.key:
        at += 1
    slot = row(table, at, _SLOT)
    slot.key, slot.gain, slot.effort = frame.key, frame.ceiling - _banked(work, state), effort
    slots.copy_state(kernels, row(stored, at, HEAD), state)


@inline
def _open(kernels: Ref, work: Ref, state: Ref, frame: Ref, moves: Any, first: int) -> None:
    frame.next, frame.end = first, first + slots.legal(kernels, state, moves[first:])
    frame.ceiling, frame.nodes_before = LOWEST, work.nodes


@entry
def _descend(
    kernels: Ref,
    work: Ref,
    states: Any,
    frames: Any,
    moves: Any,
    table: Any,
    stored: Any,
    line: Any,
    until: int,
) -> None:
    if work.nodes == 0:
        _open(kernels, work, row(states, 0, HEAD), row(frames, 0, _FRAME), moves, 0)
    while not work.done:
        state, frame = row(states, work.ply, HEAD), row(frames, work.ply, _FRAME)
        if frame.next == frame.end:
            if work.ply == 0:
                work.done = True
                return
            _store(kernels, work, state, frame, table, stored)
            work.ply -= 1
            parent = row(frames, work.ply, _FRAME)
            parent.ceiling = max(parent.ceiling, frame.ceiling)
            continue
        if work.nodes >= until:
            return

        child = row(states, work.ply + 1, HEAD)
        slots.copy_state(kernels, child, state)
        slots.play(kernels, child, moves[frame.next], 0)
        frame.next += 1
        work.nodes += 1
        if child.outcome != PLAYING or work.ply + 1 == work.horizon:
            work.cut_short |= child.outcome == PLAYING
            ceiling = _banked(work, child)
            if ceiling > work.best:
                work.best, work.line_length, work.done = ceiling, work.ply + 1, work.to_win
                for ply in range(work.line_length):
                    line[ply] = moves[row(frames, ply, _FRAME).next - 1]
        else:
            key = position_key(kernels, work.identity, child)
            ceiling = _ceiling(kernels, work, child, key, table, stored)
            if ceiling > work.best:
                work.ply += 1
                row(frames, work.ply, _FRAME).key = key
                _open(kernels, work, child, row(frames, work.ply, _FRAME), moves, frame.end)
                continue
        frame.ceiling = max(frame.ceiling, ceiling)


class DepthFirst(Task):
    """Looks for a win, or for a line that scores more than `to_beat`.

    `nodes` is about how many it will be given, which sizes the table.
    """

    def __init__(self, problem: Problem, nodes: float, *, to_beat: int = LOWEST) -> None:
        super().__init__(problem, _WORK)
        engine, work, plies = problem.engine, self.work, problem.horizon + 1
        work["best"] = 0 if problem.to_win else to_beat
        work["bounded"] = bounded = problem.has("bound") and not problem.to_win
        set_identity(work["identity"], problem, horizon_binds=problem.to_win)
        self._kernel_table = engine.kernel_table("legal", "play", "key", *["bound"] * bounded)

        room = min(max(nodes / 2, 2), MEMORY / (engine.state_size + 64 + _SLOT.size))
        entries = 1 << int(room).bit_length() - 1
        states = aligned_rows(plies, engine.layout.size)
        place(states, problem.root)
        self._line = np.empty(plies, np.int32)
        self._memory = (
            states,
            aligned_rows(plies, _FRAME.size),
            np.empty(plies * engine.max_moves, np.int32),
            np.zeros((entries, _SLOT.size), np.uint8),
            aligned_rows(entries, engine.state_size),
            self._line,
        )

    def advance(self, until: int) -> None:
        _descend(self._kernel_table, self.work, *self._memory, until)

    def line(self) -> Line | None:
        moves = tuple(self._line[: self.work["line_length"]].tolist())
        return self._line_of(moves) if moves else None
