"""Breadth-first search for the win with the fewest moves."""

from typing import Any

import numpy as np

from tilelab._core import kernel_table as slots
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import HEAD, PLAYING, WON
from tilelab._core.structs import Layout, Ref, aligned_rows, row
from tilelab._search.positions import IDENTITY, place, position_key, same_position, set_identity
from tilelab._search.problem import MEMORY, WORK_FIELDS, Line, Problem, Task

_WORK = Layout(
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
        super().__init__(problem, _WORK)
        engine, work = problem.engine, self.work
        work["queued"], work["current"] = 1, -1
        set_identity(work["identity"], problem)
        self._kernel_table = engine.kernel_table("legal", "play", "key")
        room = 2 + int(min(nodes, MEMORY / (engine.layout.size + 80)))
        self._queue = aligned_rows(room, engine.layout.size)
        place(self._queue, problem.root)
        self._links = np.empty((room, 2), np.int32)
        self._index = np.zeros(2 * room, np.int32)
        self._moves = np.empty(engine.max_moves, np.int32)

    def advance(self, until: int) -> None:
        _spread(
            self._kernel_table, self.work, self._queue, self._links, self._index, self._moves, until
        )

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
