"""Boards of a chosen difficulty, which is the share of random playouts that clear them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple, cast

import numpy as np

from tilelab._core.structs import Struct
from tilelab._errors import LevelError, TilelabError
from tilelab._level.model import Cell, Move
from tilelab._link.dealer import layouts
from tilelab._link.dealer.layouts import Layout, pick
from tilelab._link.rules.moves import play_randomly
from tilelab._link.rules.setup import Setup, decode_pairs, spot_of
from tilelab._link.rules.state import UNDEALT

PLAYOUTS = 200
_QUICK_PLAYOUTS = 25
#: Rounds of fresh layouts to start from, each of up to three.
_ROUNDS = 4


class _Band(NamedTuple):
    text: str
    #: The clear rates that qualify, both included.
    rates: tuple[float, float]
    #: Far enough inside them that other playouts will agree.
    aim: tuple[float, float]


_BANDS = {
    "easy": _Band("over 70%", (0.705, 1.0), (0.83, 1.0)),
    "medium": _Band("20 to 70%", (0.2, 0.7), (0.33, 0.57)),
    "hard": _Band("under 20%", (0.0, 0.195), (0.0, 0.09)),
}


class _Trial(NamedTuple):
    layout: Layout
    rate: float
    playouts: int
    #: It clears the board. None if no playout did and no other is known.
    line: list[Move] | None


def with_difficulty(
    setup: Setup,
    state: Struct,
    line: list[Move],
    difficulty: str,
    progress: Callable[[str], None],
) -> tuple[Struct, list[Move]]:
    """Rearrange the dealt tiles of a board that `line` clears. Returns the new board and line."""
    if difficulty not in _BANDS:
        raise TilelabError(f"difficulty must be easy, medium or hard, not {difficulty!r}")
    search = _Search(setup, state, _BANDS[difficulty], progress)
    best = search.run(line)
    low, high = search.band.rates
    if best.line is None or not low <= best.rate <= high:
        advice = "fewer kinds" if best.rate < low else "a larger board, with four tiles of a kind"
        raise LevelError(
            f"no {difficulty} board was found: random play must clear it {search.band.text} of "
            f"the time, and the nearest was {best.rate:.0%}; try {advice}"
        )
    return search.state_of(best.layout), best.line


class _Search:
    """Starts from the nearest of a few layouts, and swaps tiles while that brings it nearer."""

    def __init__(
        self, setup: Setup, state: Struct, band: _Band, progress: Callable[[str], None]
    ) -> None:
        self.setup, self.state, self.band, self.progress = setup, state, band, progress
        self.random = Random(int(state["rng"]))
        self.cells: list[Cell] = [
            (r, c) for r, c in np.argwhere(setup.tiles.grid == UNDEALT).tolist()
        ]
        self.gravity: str = setup.options.gravity
        self.moves = int(state["tiles"]) // 2
        self.steps = max(60, 30_000 // self.moves) if self.cells else 0
        self.tried, self.most_tries = 0, 2 + 3 * _ROUNDS + 2 * self.steps
        self.most_twins = max(self._natural_twins(), len(self._twins(self._layout_of(state))))

    def run(self, line: list[Move]) -> _Trial:
        best = self._measure(self._layout_of(self.state), line)
        if not self.cells:
            return self._confirm(best)
        for trial in self._starts(line, best.rate < self.band.aim[0]) if self._miss(best) else ():
            best = min(best, trial, key=self._rank)
            if (
                best.rate >= self.band.aim[0]
                and self._miss(best) < 0.1
                and not self._excess(best.layout)
            ):
                break
        best = self._confirm(self._climb(best))
        if best.rate < self.band.rates[0]:  # as a last resort, give up looking shuffled
            clumps = self._measure(layouts.clumped(self.cells, self._suits(), self.gravity), None)
            if clumps.line is not None:
                best = min(best, self._confirm(self._climb(clumps)), key=self._miss)
        return best

    def state_of(self, layout: Layout) -> Struct:
        state = self.state.copy()
        spots = list(map(spot_of, layout))
        state["board"]["cells"][spots] = list(layout.values())
        return state

    def _layout_of(self, state: Struct) -> Layout:
        grid = self.setup.grid(state).tolist()
        return {(row, col): grid[row][col] for row, col in self.cells}

    def _suits(self) -> list[list[int]]:
        by_suit = defaultdict(list)
        for kind in sorted(self.setup.tiles.bag, key=lambda _: self.random.random()):
            by_suit[self.setup.tiles.suit_of[kind]].append(kind)
        return list(by_suit.values())

    def _starts(self, line: list[Move], easier: bool) -> Iterator[_Trial]:
        dealt = set(self.cells)
        for _ in range(_ROUNDS):
            state, new_line = self.setup.as_given(pick(self.random, 2**53))
            if new_line is not None:
                line = new_line
                yield self._measure(self._layout_of(state), line)
            if easier:
                layout = layouts.peeled(self.cells, self._suits(), self.gravity, self.random)
                yield self._measure(layout, None)
            if easier and self.gravity == "none":  # each suit's tiles come free together
                pairs = cast(list[tuple[Cell, Cell]], line)
                cells = [cell for pair in pairs for cell in pair if cell in dealt]
                yield self._measure(layouts.laid_along(cells, self._suits()), None)

    def _climb(self, best: _Trial) -> _Trial:
        """Swaps come in batches that grow while the board stays very easy."""
        swaps = 1
        for _ in range(self.steps):
            miss, excess = self._faults(best)
            if not miss and not excess:
                break
            layout = dict(best.layout)
            movers = self.cells if miss else self._twins(layout)
            for _ in range(swaps if miss else 1):
                one, two = (cells[pick(self.random, len(cells))] for cells in (movers, self.cells))
                layout[one], layout[two] = layout[two], layout[one]
            if layout == best.layout or self._excess(layout) > excess:
                swaps = max(1, swaps // 2)
                continue
            trial = self._measure(layout, None, best)
            if trial.line is not None and self._faults(trial) <= (miss, excess):
                best = trial
            swaps = min(swaps + 1, 1 + len(self.cells) // 32) if trial.rate > 0.9 else 1
        return best

    def _twins(self, layout: Layout) -> list[Cell]:
        """A cell for each two neighbours that match."""
        suit_of = self.setup.tiles.suit_of
        return [
            (row, col)
            for (row, col), kind in layout.items()
            for beside in ((row + 1, col), (row, col + 1))
            if beside in layout and suit_of[layout[beside]] == suit_of[kind]
        ]

    def _excess(self, layout: Layout) -> int:
        return max(0, len(self._twins(layout)) - self.most_twins)

    def _natural_twins(self) -> int:
        """The most that still looks shuffled: half as many again as a random deal averages."""
        sizes = Counter(self.setup.tiles.suit_of[kind] for kind in self.setup.tiles.bag).values()
        count = len(self.cells)
        chance = sum(size * (size - 1) for size in sizes) / max(1, count * (count - 1))
        return int(1.5 * chance * len(self._twins(dict.fromkeys(self.cells, 0))))

    def _miss(self, trial: _Trial) -> float:
        return max(self.band.aim[0] - trial.rate, trial.rate - self.band.aim[1], 0.0)

    def _faults(self, trial: _Trial) -> tuple[float, int]:
        return self._miss(trial), self._excess(trial.layout)

    def _rank(self, trial: _Trial) -> tuple[bool, bool, float, int]:
        """Swaps make a board harder more readily than easier, so too easy is the better start."""
        return trial.line is None, trial.rate < self.band.aim[0] - 0.1, *self._faults(trial)

    def _confirm(self, trial: _Trial) -> _Trial:
        if trial.playouts == PLAYOUTS:
            return trial
        return self._measure(trial.layout, trial.line, may_stop_early=False)

    def _measure(
        self,
        layout: Layout,
        line: list[Move] | None,
        rival: _Trial | None = None,
        *,
        may_stop_early: bool = True,
    ) -> _Trial:
        """Play the layout out at random; only a few times, if that shows it to be no contender."""
        state, codes, wins = self.state_of(layout), np.empty(self.moves, np.int32), 0
        self.tried += may_stop_early  # else it is a layout that was tried before
        layouts_tried = f"layout {self.tried:,} of at most {self.most_tries:,}"
        for played in range(1, PLAYOUTS + 1):
            self.progress(f"{layouts_tried}, cleared in {wins} of {played - 1} games")
            seed = np.uint64(pick(self.random, 2**53))
            if play_randomly(self.setup.rules, state, seed, codes) == self.moves:
                wins += 1
                line = line or decode_pairs(codes)
            if played == _QUICK_PLAYOUTS and may_stop_early:
                trial = _Trial(layout, wins / played, played, line)
                miss = self._miss(trial)
                if miss > 0.15 and (
                    rival is None or wins in (0, played) or miss > self._miss(rival)
                ):
                    return trial
        return _Trial(layout, wins / PLAYOUTS, PLAYOUTS, line)
