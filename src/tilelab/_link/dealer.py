"""Making link levels that can be cleared, of a chosen difficulty.

The difficulty is the share of random playouts that clear a board. To make one easier, `suits`,
lists of kinds that match, are laid along the cells in an order that careless play tends to follow.
No such order is certain under every option, so each is measured.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple, cast

import numpy as np

from tilelab._core.structs import Struct
from tilelab._engine.budget import Budget
from tilelab._engine.results import plain
from tilelab._errors import LevelError, TilelabError
from tilelab._level import Level
from tilelab._level.model import Cell, Move, resolved
from tilelab._link.rules.areas import EMPTY, WALL, label_areas
from tilelab._link.rules.moves import play_randomly
from tilelab._link.rules.setup import Setup, decode_pairs, spelled, spot_of
from tilelab._link.rules.state import UNDEALT
from tilelab._link.solvers.solve import solve_link

Layout = dict[Cell, int]
_STEPS = (-1, 0), (1, 0), (0, -1), (0, 1)


def pick(random: Random, count: int) -> int:
    """0 to count - 1. Only `Random.random` is promised to be alike in every Python."""
    return int(random.random() * count)


def laid_along(cells: list[Cell], suits: list[list[int]]) -> Layout:
    return dict(zip(cells, (kind for suit in suits for kind in suit), strict=True))


def peeled(cells: list[Cell], suits: list[list[int]], gravity: str, random: Random) -> Layout:
    """Each suit in turn takes cells that face one side of what is left.

    Whatever has been played, the earliest suit that remains then faces that side, where any two of
    its tiles link round the ring. Under gravity that holds for the two ends of the lines that fall.
    """
    axes = (0, 1) if gravity == "none" else (_axis_of(gravity),)
    lines: list[dict[int, list[Cell]]] = [{}, {}]
    for cell in sorted(cells):
        for axis in (0, 1):
            lines[axis].setdefault(cell[axis], []).append(cell)
    layout: Layout = {}
    for suit in suits:
        sides = [(axis, end) for axis in axes for end in (0, -1)]
        roomy = [side for side in sides if len(lines[side[0]]) >= 2 * len(suit)]
        sides = roomy or [side for side in sides if len(lines[side[0]]) >= len(suit)] or sides
        axis, end = sides[pick(random, len(sides))]
        taken: list[Cell] = []
        for kind in suit:
            used = {cell[axis] for cell in taken}
            beside = {(row + dr, col + dc) for row, col in taken for dr, dc in _STEPS}
            # Long lines go first, so that the last suits still find enough different ones.
            cell = max(
                lines[axis].items(),
                key=lambda item: (
                    item[0] not in used,
                    item[1][end] not in beside,
                    len(item[1]) + 2 * random.random(),
                ),
            )[1][end]
            for each in (0, 1):
                lines[each][cell[each]].remove(cell)
                if not lines[each][cell[each]]:
                    del lines[each][cell[each]]
            taken.append(cell)
            layout[cell] = kind
    return layout


def clumped(cells: list[Cell], suits: list[list[int]], gravity: str) -> Layout:
    """Each suit in one stretch of a path that snakes along the lines that fall."""
    axis = 0 if gravity == "none" else _axis_of(gravity)
    path = sorted(cells, key=lambda cell: (cell[axis], cell[1 - axis] * (-1) ** cell[axis]))
    return laid_along(path, suits)


def _axis_of(gravity: str) -> int:
    """Which coordinate of a tile stays the same as it falls."""
    return int(gravity in ("down", "up", "cols-in", "cols-out"))


Progress = Callable[[str], None]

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


class _Search:
    """Starts from the nearest of a few layouts, and swaps tiles while that brings it nearer."""

    def __init__(self, setup: Setup, state: Struct, band: _Band, progress: Progress) -> None:
        self.setup, self.state, self.band, self.progress = setup, state, band, progress
        self.random = Random(int(state["rng"]))
        undealt = np.argwhere(setup.tiles.grid == UNDEALT)
        self.cells: list[Cell] = [(row, col) for row, col in undealt.tolist()]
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
            near = best.rate >= self.band.aim[0] and self._miss(best) < 0.1
            if near and not self._excess(best.layout):
                break
        best = self._confirm(self._climb(best))
        if best.rate < self.band.rates[0]:  # as a last resort, give up looking shuffled
            clumps = self._measure(clumped(self.cells, self._suits(), self.gravity), None)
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
                layout = peeled(self.cells, self._suits(), self.gravity, self.random)
                yield self._measure(layout, None)
            if easier and self.gravity == "none":  # each suit's tiles come free together
                pairs = cast(list[tuple[Cell, Cell]], line)
                cells = [cell for pair in pairs for cell in pair if cell in dealt]
                yield self._measure(laid_along(cells, self._suits()), None)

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
        return self._measure(trial.layout, trial.line, final=True)

    def _measure(
        self,
        layout: Layout,
        line: list[Move] | None,
        rival: _Trial | None = None,
        final: bool = False,
    ) -> _Trial:
        """Play the layout out at random; only a few times, if that shows it to be no contender."""
        state, codes, wins = self.state_of(layout), np.empty(self.moves, np.int32), 0
        self.tried += not final  # a final measure is of a layout that was tried before
        layouts_tried = f"layout {self.tried:,} of at most {self.most_tries:,}"
        for played in range(1, PLAYOUTS + 1):
            self.progress(f"{layouts_tried}, cleared in {wins} of {played - 1} games")
            seed = np.uint64(pick(self.random, 2**53))
            if play_randomly(self.setup.rules, state, seed, codes) == self.moves:
                wins += 1
                line = line or decode_pairs(codes)
            if played == _QUICK_PLAYOUTS and not final:
                trial = _Trial(layout, wins / played, played, line)
                miss = self._miss(trial)
                beaten = rival is None or wins in (0, played) or miss > self._miss(rival)
                if miss > 0.15 and beaten:
                    return trial
        return _Trial(layout, wins / PLAYOUTS, PLAYOUTS, line)


_NODES = 1_000_000


def generate(level: Level, seed: int, difficulty: str | None, progress: Progress) -> Level:
    """The level with its `?` cells dealt, and a line that clears it in `meta["solution"]`."""
    setup = Setup(level)
    _check_counts(setup)
    state, line = setup.as_given(seed)
    if line is None:
        line = solve_link(setup, state, Budget(nodes=_NODES)).moves
        if state["tiles"] and not line:
            raise LevelError(_why_undealable(setup))
    if difficulty is not None:
        if (band := _BANDS.get(difficulty)) is None:
            raise TilelabError(f"difficulty must be easy, medium or hard, not {difficulty!r}")
        search = _Search(setup, state, band, progress)
        best, (low, high) = search.run(line), band.rates
        if best.line is None or not low <= best.rate <= high:
            larger = "a larger board, with four tiles of a kind"
            raise LevelError(
                f"no {difficulty} board was found: random play must clear it {band.text} of "
                f"the time, and the nearest was {best.rate:.0%}; "
                f"try {'fewer kinds' if best.rate < low else larger}"
            )
        state, line = search.state_of(best.layout), best.line
    return level.replace(
        board=spelled(setup.tiles.names, setup.grid(state)),
        size=None,
        colors=None,
        weights=None,
        seed=seed,
        moves=None,
        meta={**level.meta, "solution": plain(line)},
    )


def _check_counts(setup: Setup) -> None:
    level, tiles = setup.level, setup.tiles
    count = int(np.count_nonzero(tiles.grid >= 0))
    if count % 2:
        raise LevelError(
            f"{count} tiles cannot be cleared in pairs: change the size, or make one cell . or #"
        )
    if level.move_limit is not None and 2 * level.move_limit < count:
        raise LevelError(f"{count} tiles need {count // 2} moves, more than the move_limit")
    totals = tiles.suit_sizes()
    if odd := [kind for kind in tiles.kinds() if totals[tiles.suit_of[kind]] % 2]:
        raise LevelError(
            f"kind {tiles.names[odd[0]]!r} has an odd number of tiles, "
            "and no ? cell is left for its twin"
        )
    asked = resolved(level).drawn_colors if level.colors and not level.weights else ()
    if tiles.bag and not set(asked) <= set(tiles.names):
        raise LevelError(
            f"{len(asked)} kinds do not fit: each needs two tiles, "
            f"and the board has {len(tiles.bag)} cells to deal"
        )


def _why_undealable(setup: Setup) -> str:
    grid, options = setup.tiles.grid, setup.options
    walls = np.where(grid == WALL, WALL, EMPTY).astype(np.int32)
    padded = np.pad(walls, 1, constant_values=EMPTY if options.ring else WALL)
    label_areas(padded.ravel(), padded.shape[1], labels := np.empty(padded.size, np.int32))
    area_of = labels.reshape(padded.shape)[1:-1, 1:-1][grid >= 0]
    for cell, count in zip(np.argwhere(grid >= 0), np.bincount(area_of)[area_of], strict=True):
        if count % 2:
            return (
                f"walls shut an odd number of tiles ({count}) into the part of the board "
                f"at {tuple(cell.tolist())}, so one of them can never be paired"
            )
    if not setup.tiles.bag:
        return "the board has no ? cell to deal, and no solution was found for it as written"
    limits = f"max_turns = {options.max_turns}" + ("" if options.ring else " and no ring")
    return f"no deal of this board was found that can be cleared with {limits}"
