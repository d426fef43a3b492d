"""One run of a beam search.

Positions wait in *buckets*, one for each stage of the game, and a bucket keeps only its best. The
buckets are expanded in order. An entry is just a move and its parent's entry, so the buckets are
also the history; states are kept for the latest few, and older ones are replayed when needed.

A family with an `expand` slot sets its children's stages and ranks. For any other, the stage is
the number of moves and the rank is `value`.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tilelab._core import kernel_table as slots
from tilelab._core.jit import entry, inline, noinline
from tilelab._core.kernel_table import EXPANSION, HEAD, LAST_STAGE, PLAYING, WON
from tilelab._core.rng import derive
from tilelab._core.structs import Layout, Ref, Struct, copy, local, row
from tilelab._search.problem import LOWEST, WORK_FIELDS, Line, Problem, Task, state_rows

_WORK = Layout(
    "BeamWork",
    {
        **WORK_FIELDS,
        "by_family": np.bool_,  # whether the family has `expand`
        "overflowed": np.bool_,  # whether any bucket has been full
        "width": np.int64,
        "kept_stages": np.int64,  # for how many the states are kept
        "best_parent": np.int64,
        "best_move": np.int64,  # the last of the best line
        "stage": np.int64,
        "current": np.int64,  # the entry being expanded
        "next_move": np.int64,
        "move_count": np.int64,
    },
)

#: Entry 0 is the root. A bucket starts at entry `stage * width`, and is a heap with its worst
#: first until its turn comes.
_ENTRY = Layout(
    "BeamEntry", {"rank": np.int64, "key": np.int64, "parent": np.int32, "move": np.int32}
)

#: Columns of `sizes`: how many entries a bucket holds, and may hold.
_HELD, _CAPACITY = range(2)

#: Rows of `states` before the kept ones.
_ROOT, _SPARE, _KEPT = range(3)

#: Without `expand`, a variant other than 0 gives variety by ignoring one position in so many.
_IGNORE_ONE_IN = 8


@inline
def _sift(entries: Any, first: int, size: int, new: Ref) -> None:
    """Put `new` in place of the top of the heap of `size` entries that starts at `first`."""
    at = 0
    while 2 * at + 1 < size:
        below = 2 * at + 1
        other = min(below + 1, size - 1)
        below += row(entries, first + other, _ENTRY).rank < row(entries, first + below, _ENTRY).rank
        if row(entries, first + below, _ENTRY).rank >= new.rank:
            break
        copy(row(entries, first + at, _ENTRY), row(entries, first + below, _ENTRY))
        at = below
    copy(row(entries, first + at, _ENTRY), new)


@inline
def _append(entries: Any, first: int, size: int, new: Ref) -> None:
    """Add `new` to the heap of `size` entries that starts at `first`."""
    at = size
    while at and row(entries, first + (at - 1) // 2, _ENTRY).rank > new.rank:
        copy(row(entries, first + at, _ENTRY), row(entries, first + (at - 1) // 2, _ENTRY))
        at = (at - 1) // 2
    copy(row(entries, first + at, _ENTRY), new)


@inline
def _is_new(seen: Any, key: int, detail: int) -> bool:
    """Whether this pair has not been met lately. It is noted in `seen`."""
    mark = derive(key, detail)
    at = np.int64(mark >> np.uint64(32)) & len(seen) - 1
    new = seen[at] != mark
    seen[at] = mark
    return bool(new)


@noinline
def _offer(work: Ref, expansion: Ref, entries: Any, sizes: Any, seen: Any, child: Ref) -> None:
    """Note a child of the current entry: as the best line's end, or in its bucket."""
    stage = child.stage
    if child.outcome != PLAYING or stage == len(sizes) - 1:
        if child.rank > work.best and (child.outcome == WON or not work.to_win):
            work.best, work.best_parent, work.best_move = child.rank, work.current, child.move
            work.done = work.to_win
        return
    first, full = stage * work.width, sizes[stage, _HELD] == sizes[stage, _CAPACITY]
    if full and child.rank <= row(entries, first, _ENTRY).rank:
        return
    if not _is_new(seen, child.key, child.rank):
        return
    new = local(_ENTRY)
    new.rank, new.key, new.parent, new.move = child.rank, child.key, work.current, child.move
    if full:
        _sift(entries, first, sizes[stage, _HELD], new)
    else:
        _append(entries, first, sizes[stage, _HELD], new)
        sizes[stage, _HELD] += 1
    if sizes[stage, _HELD] == sizes[stage, _CAPACITY]:
        work.overflowed = True
        expansion.cutoffs[min(stage, LAST_STAGE)] = row(entries, first, _ENTRY).rank


@inline
def _state_of(work: Ref, states: Any, at: int) -> Ref:
    return row(states, _KEPT + at % (work.kept_stages * work.width), HEAD)


@inline
def _rebuild(kernels: Ref, work: Ref, entries: Any, states: Any, path: Any) -> None:
    """Make the current entry's state, from its parent's or else from the root."""
    at, length = work.current, 0
    while at and (length == 0 or work.stage - at // work.width >= work.kept_stages):
        path[length] = row(entries, at, _ENTRY).move
        length += 1
        at = row(entries, at, _ENTRY).parent
    state = _state_of(work, states, work.current)
    known = _state_of(work, states, at) if at else row(states, _ROOT, HEAD)
    slots.copy_state(kernels, state, known)
    for step in range(length - 1, -1, -1):
        slots.play(kernels, state, path[step], 0)


@inline
def _next_entry(work: Ref, entries: Any, sizes: Any, seen: Any) -> bool:
    """Move on to the next entry that is not a worse way to a position already expanded."""
    while True:
        work.current += 1
        while work.current >= work.stage * work.width + sizes[work.stage, _HELD]:
            if work.stage == len(sizes) - 1:
                return False
            work.stage += 1
            work.current = work.stage * work.width
            # Sort it: expanding the best first raises the next buckets' cutoffs soonest.
            first, last = work.current, local(_ENTRY)
            for end in range(sizes[work.stage, _HELD] - 1, 0, -1):
                copy(last, row(entries, first + end, _ENTRY))
                copy(row(entries, first + end, _ENTRY), row(entries, first, _ENTRY))
                _sift(entries, first, end, last)
        if _is_new(seen, row(entries, work.current, _ENTRY).key, LOWEST + work.stage):
            return True


@inline
def _try_move(kernels: Ref, work: Ref, states: Any, move: int, last: int, child: Ref) -> None:
    """Describe the current entry's child, for a family without `expand`."""
    state = row(states, _SPARE, HEAD)
    slots.copy_state(kernels, state, _state_of(work, states, work.current))
    slots.play(kernels, state, move, 0)
    child.move, child.stage, child.outcome = move, work.stage + 1, state.outcome
    if state.outcome != PLAYING or child.stage == last:
        child.rank = state.score
    else:
        child.rank, child.key = slots.value(kernels, state), slots.key(kernels, state)


@inline
def _ignored(work: Ref, variant: int, child: Ref) -> bool:
    """Never a position's first move, so that some line always goes on."""
    if variant == 0 or child.outcome != PLAYING or work.next_move == 0:
        return False
    return bool(derive(child.key, variant) % np.uint64(_IGNORE_ONE_IN) == 0)


@entry
def _sweep(
    kernels: Ref,
    work: Ref,
    expansion: Ref,
    entries: Any,
    sizes: Any,
    seen: Any,
    states: Any,
    moves: Any,
    until: int,
) -> None:
    while work.nodes < until and not work.done:
        if work.next_move < work.move_count:
            child = expansion.children[0]
            _try_move(kernels, work, states, moves[work.next_move], len(sizes) - 1, child)
            if not _ignored(work, expansion.variant, child):
                _offer(work, expansion, entries, sizes, seen, child)
            work.next_move += 1
            work.nodes += 1
        elif not _next_entry(work, entries, sizes, seen):
            work.done = True
        else:
            _rebuild(kernels, work, entries, states, moves)
            state = _state_of(work, states, work.current)
            if work.by_family:
                for number in range(slots.expand(kernels, state, expansion)):
                    _offer(work, expansion, entries, sizes, seen, expansion.children[number])
                work.nodes = expansion.examined
            else:
                work.next_move, work.move_count = 0, slots.legal(kernels, state, moves)


def _kept_stages(problem: Problem) -> int:
    return 8 if problem.has("expand") else 2


def _capacities(width: int, stages: int) -> Any:
    """A narrow beam keeps most toward the end, where clearing is decided and a position has few
    moves. A wide one clears anyway, so it tends to an even share that takes as many nodes."""
    progress = np.minimum(np.arange(stages) / (0.75 * stages), 1)
    evenness = width / (width + 2000)
    return np.ceil(width * ((1 - evenness) * (1 + 8 * progress**2) / 9 + evenness * 0.4))


def widest(problem: Problem, memory: int) -> int:
    """The greatest width of a beam that takes no more than `memory` bytes, and a megabyte."""
    states = _kept_stages(problem) * (problem.engine.layout.size + 63)
    return max(1, memory // ((problem.horizon + 1) * _ENTRY.size + states + 32 * 8))


class Beam(Task):
    """A beam of `width` that starts after the moves of `opening`."""

    def __init__(self, problem: Problem, width: int, variant: int, opening: Sequence[int]) -> None:
        super().__init__(problem, _WORK)
        engine, work = problem.engine, self.work
        self._opening = tuple(opening)
        work["width"], work["current"] = width, -1
        work["by_family"] = by_family = problem.has("expand")
        work["kept_stages"] = kept = _kept_stages(problem)
        needed = ["expand"] if by_family else ["legal", "value", "key"]
        kernels = engine.kernel_table("play", *needed)
        expansion = Struct(EXPANSION)
        expansion["weights"], expansion["variant"] = engine.beam_weights(), variant
        expansion["cutoffs"] = LOWEST

        stages = 1 + problem.horizon - (0 if by_family else len(opening))
        self._entries = np.empty((stages * width, _ENTRY.size), np.uint8)
        self._entries[0] = 0
        sizes = np.zeros((stages, 2), np.int64)
        sizes[0, _HELD] = 1
        sizes[:, _CAPACITY] = width
        if by_family:
            expansion["capacities"][:stages] = sizes[:, _CAPACITY] = _capacities(width, stages)
        seen = np.zeros(16 << width.bit_length(), np.uint64)
        states = state_rows(_KEPT + kept * width, problem.after(opening))
        moves = np.empty(max(engine.max_moves, stages), np.int32)
        memory = expansion, self._entries, sizes, seen, states, moves
        self.advance = partial(_sweep, kernels, work, *memory)

    @property
    def overflowed(self) -> bool:
        """If not, a wider beam would find nothing more."""
        return bool(self.work["overflowed"])

    def _moves_to(self, at: int) -> tuple[int, ...]:
        entries, moves = self._entries.view(_ENTRY.dtype)[:, 0], []
        while at > 0:
            moves.append(int(entries[at]["move"]))
            at = entries[at]["parent"]
        return (*self._opening, *reversed(moves))

    def line(self) -> Line | None:
        """The best line that reached its end."""
        work = self.work
        moves = (*self._moves_to(work["best_parent"]), int(work["best_move"]))
        return None if work["best"] == LOWEST else Line(moves, int(work["best"]))

    def lead(self) -> tuple[int, ...]:
        """The moves to the best position at the stage where a paused run stands."""
        return self._moves_to(self.work["stage"] * self.work["width"])
