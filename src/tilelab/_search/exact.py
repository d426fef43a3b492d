"""The exact searches: depth-first branch and bound, and breadth-first for the shortest win.

A line's *worth* is its final score or, where a win is wanted, whether it wins. A position's
*ceiling* is a worth that no line through it exceeds. A position is passed over only when its
ceiling, from the family's bound or from the table, is no more than the best worth so far.
"""

from functools import partial
from typing import Any

import numpy as np

from tilelab._core import kernel_table as slots
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import HEAD, PLAYING, WON
from tilelab._core.rng import derive
from tilelab._core.structs import Layout, Ref, aligned_rows, row, view
from tilelab._level.model import resolved
from tilelab._search.problem import LOWEST, MEMORY, WORK_FIELDS, Line, Problem, Task, state_rows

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
    """Whether two states certainly have the same future. A hash only says where to look."""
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


_HIGHEST = -LOWEST

_DEPTH_WORK = Layout(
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
    "ExactFrame", dict.fromkeys(("next", "end", "key", "ceiling", "nodes_before"), np.int64)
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
        super().__init__(problem, _DEPTH_WORK)
        engine, work, plies = problem.engine, self.work, problem.horizon + 1
        work["best"] = 0 if problem.to_win else to_beat
        work["bounded"] = bounded = problem.has("bound") and not problem.to_win
        set_identity(work["identity"], problem, horizon_binds=problem.to_win)
        kernels = engine.kernel_table("legal", "play", "key", *["bound"] * bounded)

        room = min(max(nodes / 2, 2), MEMORY / (engine.state_size + 64 + _SLOT.size))
        entries = 1 << int(room).bit_length() - 1
        states, frames = state_rows(plies, problem.root), aligned_rows(plies, _FRAME.size)
        moves = np.empty(plies * engine.max_moves, np.int32)
        table = np.zeros((entries, _SLOT.size), np.uint8), aligned_rows(entries, engine.state_size)
        self._line = np.empty(plies, np.int32)
        self.advance = partial(_descend, kernels, work, states, frames, moves, *table, self._line)

    def line(self) -> Line | None:
        moves = tuple(self._line[: self.work["line_length"]].tolist())
        return self._line_of(moves) if moves else None


_BREADTH_WORK = Layout(
    "BreadthWork",
    {
        **WORK_FIELDS,
        "won": np.bool_,  # by the last move tried
        "full": np.bool_,
        "identity": IDENTITY,
        "queued": np.int64,
        "current": np.int64,  # the queued position whose moves are being tried
        "next_move": np.int64,
        "move_count": np.int64,
    },
)


@inline
def _place_of(kernels: Ref, work: Ref, state: Ref, queue: Any, index: Any) -> int:
    """Where `index` names this position, or else the free place for it, which holds 0."""
    at = position_key(kernels, work.identity, state) % len(index)
    while index[at] and not same_position(
        kernels, work.identity, state, row(queue, index[at], HEAD)
    ):
        at = (at + 1) % len(index)
    return at


@entry
def _spread(
    kernels: Ref, work: Ref, queue: Any, links: Any, index: Any, moves: Any, until: int
) -> None:
    """`links` holds each queued position's parent and move."""
    while not work.done:
        if work.next_move == work.move_count:
            work.current += 1
            if work.current == work.queued:
                work.done = True
                return
            work.next_move = 0
            work.move_count = slots.legal(kernels, row(queue, work.current, HEAD), moves)
        if work.nodes >= until:
            return

        child = row(queue, work.queued, HEAD)
        links[work.queued, 0], links[work.queued, 1] = work.current, moves[work.next_move]
        slots.copy_state(kernels, child, row(queue, work.current, HEAD))
        slots.play(kernels, child, moves[work.next_move], 0)
        work.next_move += 1
        work.nodes += 1
        if child.outcome != PLAYING:
            work.won = work.done = child.outcome == WON
        elif child.moves_played - row(queue, 0, HEAD).moves_played == work.horizon:
            work.cut_short = True
        else:
            at = _place_of(kernels, work, child, queue, index)
            if not index[at]:
                index[at] = work.queued
                work.queued += 1
                work.full = work.done = work.queued == len(queue)


class BreadthFirst(Task):
    """Ends at a shortest win, when there is none, or when its queue is `full`."""

    def __init__(self, problem: Problem, nodes: float) -> None:
        super().__init__(problem, _BREADTH_WORK)
        engine, work = problem.engine, self.work
        work["queued"], work["current"] = 1, -1
        set_identity(work["identity"], problem)
        kernels = engine.kernel_table("legal", "play", "key")
        room = 2 + int(min(nodes, MEMORY / (engine.layout.size + 80)))
        queue, self._links = state_rows(room, problem.root), np.empty((room, 2), np.int32)
        index, moves = np.zeros(2 * room, np.int32), np.empty(engine.max_moves, np.int32)
        self.advance = partial(_spread, kernels, work, queue, self._links, index, moves)

    @property
    def full(self) -> bool:
        return bool(self.work["full"])

    def _moves_to(self, at: int) -> tuple[int, ...]:
        moves = []
        while at:
            at, move = self._links[at].tolist()
            moves.append(move)
        return tuple(reversed(moves))

    @property
    def ruled_out(self) -> int:
        """Once the queue is full: no win has this many moves, or fewer."""
        return len(self._moves_to(self.work["current"]))

    def line(self) -> Line | None:
        return self._line_of(self._moves_to(self.work["queued"])) if self.work["won"] else None
