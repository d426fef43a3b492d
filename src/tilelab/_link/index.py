"""`LinkIndex`: pair queries on boards of up to 1,000 x 1,000. Pickles name its classes here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import index
from threading import RLock
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from tilelab._core.structs import Struct
from tilelab._displayed import Displayed
from tilelab._engine.base import read_cell
from tilelab._engine.budget import Budget
from tilelab._errors import IllegalMoveError, LevelError
from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import MAX_SEED, Cell, resolved
from tilelab._level.options import Gravity
from tilelab._link import routes
from tilelab._link.cache import PositionCache
from tilelab._link.rules.areas import EMPTY, WALL, label_areas
from tilelab._link.rules.board import ANY_TURNS, MAX_SIDE
from tilelab._link.rules.gravity import settle_array, upstream_table
from tilelab._link.rules.setup import Setup, Tiles, read_tiles, spelled, turn_limit
from tilelab._link.rules.state import SHUFFLE
from tilelab._link.solvers.solve import solve_link
from tilelab._messages import Message

#: So many links take over a gigabyte as a list. A largest board of one kind has a few less.
MAX_PAIRS = 4_200_000
_CACHED_CORNERS = 200_000
_HINT_SECONDS = 2.0

Pair = tuple[Cell, Cell]


class Link(NamedTuple):
    """Two tiles, and a path between them with the fewest turns."""

    move: Pair
    turns: int
    #: The corners, both ends included. On the ring they are -1, or one past the last row or column.
    path: tuple[Cell, ...]


def _link(corners: Iterable[Cell]) -> Link:
    path = tuple(corners)
    return Link((path[0], path[-1]), len(path) - 2, path)


class _Removal(NamedTuple):
    move: Pair | Literal["shuffle"]
    key: Any
    #: What `routes.return_tile` needs, for each tile; or, for the move that first settles a board
    #: under gravity, the kinds before it; or, for a shuffle, the tiles' kinds before it.
    taken: Any
    settled_the_board: bool


class LinkIndex(Displayed):
    """A link board that answers pair queries, and is kept up to date as pairs are removed.

    `board` is a link `Level`, or any grid that `Level` takes. `options` are the link options
    (`max_turns`, `ring`, `gravity`, `alike`), and override a level's. `seed` deals any `?` cells.
    Cells are `(row, col)`. An index may be shared by threads, and any copy is independent.
    """

    #: The key of the position of the last hint, and the line of play that the hint began.
    _line: tuple[Any, Sequence[Any]] = None, ()

    def __init__(self, board: Any, *, seed: int | None = None, **options: Any) -> None:
        if not isinstance(board, Level):
            level = Level(board, rules="link", options=options, seed=seed)
        elif options or seed is not None:
            chosen = board.seed if seed is None else seed
            level = board.replace(options={**board.options, **options}, seed=chosen)
        else:
            level = board
        self._load(level, _dealt(level, level.seed or 0))

    def _load(self, level: Level, tiles: Tiles) -> None:
        options = resolved(level).settings
        self._rows, self._cols = level.shape
        self._stride = self._cols + 2
        self._names, self._max_turns = tiles.names, turn_limit(level)
        self._suit_of = np.array([*tiles.suit_of, EMPTY, WALL], np.int32)
        kinds = np.full((self._rows + 2, self._stride), EMPTY if options.ring else WALL, np.int32)
        kinds[1:-1, 1:-1] = tiles.grid
        self._kinds = kinds.ravel()
        self._tiles = int(np.count_nonzero(tiles.grid >= 0))
        self._upstream = upstream_table(tiles.grid, options.gravity, self._stride)
        self._has_gravity = options.gravity != "none"
        self._shape = Struct(routes.SHAPE)
        self._shape["height"], self._shape["stride"] = kinds.shape
        self._shape["max_turns"] = self._max_turns
        self._marks = np.zeros((routes.MARK_ROWS, kinds.size), np.int32)
        self._out = np.empty(kinds.size + 4096, np.int32)
        self._history: list[_Removal] = []
        self._cache: PositionCache[tuple[Link, ...]] = PositionCache(_CACHED_CORNERS)
        self._lock = RLock()
        self._rebuild()

    def _rebuild(self) -> None:
        self._cells = self._suit_of[self._kinds]
        self._lines = routes.index_lines(self._cells.reshape(-1, self._stride) != EMPTY)
        label_areas(self._cells, self._stride, self._out[:0])

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, columns)."""
        return self._rows, self._cols

    @property
    def tiles(self) -> int:
        """How many tiles are left."""
        return self._tiles

    @property
    def board(self) -> list[list[str]]:
        """The cells, spelled as in a level file."""
        with self._lock:
            return spelled(self._names, self._grid())

    def connect(self, first: Cell, second: Cell) -> Link | None:
        """The link from `first` to `second`, or None if they are not a legal move."""
        start, end = self._spot(first), self._spot(second)
        with self._lock:
            if not self._are_twins(start, end):
                return None
            if self._max_turns <= 2:  # quicker to find than to remember
                return self._route(start, end)
            known = self._cached((start, end), lambda: filter(None, [self._route(start, end)]))
            return known[0] if known else None

    def linked(self, first: Cell, second: Cell) -> bool:
        """Whether two cells are a legal move. Under `max_turns="any"` it needs no search."""
        if self._max_turns < ANY_TURNS:
            return self.connect(first, second) is not None
        start, end = self._spot(first), self._spot(second)
        with self._lock:
            return self._are_twins(start, end) and self._touch_one_area(start, end)

    def why_not(self, first: Cell, second: Cell) -> str:
        """Why two cells are not a legal move; empty if they are one."""
        start, end = self._spot(first), self._spot(second)
        first, second = self._cell(start), self._cell(end)
        with self._lock:
            for cell, spot in ((first, start), (second, end)):
                if self._cells[spot] < 0:
                    code = "link_wall" if self._cells[spot] == WALL else "play_empty"
                    return Message(code, cell=cell)
            if start == end:
                return Message("link_same_cell", cell=first)
            if not self._are_twins(start, end):
                one, other = (self._names[self._kinds[spot]] for spot in (start, end))
                return Message("link_unlike", first=first, second=second, one=one, other=other)
            if not self._touch_one_area(start, end):
                return Message("link_walled_off", first=first, second=second)
            link = self._route(start, end, ANY_TURNS)
        if link is None or link.turns <= self._max_turns:
            return ""
        code = "link_needs_turn" if link.turns == 1 else "link_needs_turns"
        return Message(code, first=first, second=second, turns=link.turns, limit=self._max_turns)

    def pairs(self) -> list[Link]:
        """Every legal move, once, sorted by its first cell and then its second."""
        with self._lock:
            return list(self._cached((), self._all_links))

    def any_pair(self) -> Link | None:
        """A legal move, or None if there is none. The search stops at the first that it finds."""
        with self._lock:
            return self._first_link(self._cells)

    def hint(self) -> Link | None:
        """A move that keeps the board solvable, where one is found; None if no move is legal.

        If the board is lost, or is not decided in two seconds, it is the first move of a long line.
        On a board over 62 x 62, which is beyond the solver, it is `any_pair()`.
        """
        with self._lock:
            link = self.any_pair()
            if link is None or max(self.shape) > MAX_SIDE:
                return link
            if not (line := self._rest_of_line()):
                setup = self._as_game()
                found = solve_link(setup, setup.as_given(0)[0], Budget(_HINT_SECONDS))
                line = found.moves or found.furthest or [link.move]
                if found.status == "unknown":  # the next position may be decided
                    line = line[:1]
            self._line = self._shape["key"], line
            return self.connect(*line[0])

    def shuffle(self, seed: int | None = None) -> None:
        """Rearrange the tiles over the cells that they occupy, or raise `IllegalMoveError`.

        It is a game's shuffle, whose board can be cleared. On a board over 62 x 62 it is a random
        order with at least one legal move. `seed` defaults to the number of steps to undo.
        """
        with self._lock:
            seed = len(self._history) if seed is None else index(seed)
            if not 0 <= seed <= MAX_SEED:
                raise LevelError(Message("play_bad_seed", most=MAX_SEED, seed=seed))
            arrange = self._mixed if max(self.shape) > MAX_SIDE else self._redealt
            if not self._tiles or (kinds := arrange(seed)) is None:
                raise IllegalMoveError(Message("link_futile_shuffle"))
            before = self._kinds[self._kinds >= 0]
            self._history.append(_Removal("shuffle", self._shape["key"], before, False))
            self._lay(kinds)

    def remove(self, first: Cell, second: Cell) -> None:
        """Play a move, gravity included. If it is illegal, `IllegalMoveError` says why."""
        spots = [self._spot(first), self._spot(second)]
        first, second = map(self._cell, spots)
        spots.sort()
        with self._lock:
            if not self.linked(first, second):
                raise IllegalMoveError(self.why_not(first, second))
            move, key = (self._cell(spots[0]), self._cell(spots[1])), self._shape["key"]
            settles = self._has_gravity and all(step.move == "shuffle" for step in self._history)
            if settles:
                taken, suits_before = self._kinds.copy(), self._cells
                self._kinds[spots] = EMPTY
                settle_array(self._kinds, self._upstream, len(self._kinds))
                self._rebuild()
                routes.toggle_board(self._shape, suits_before)
                routes.toggle_board(self._shape, self._cells)
            else:
                if self._upstream[spots[0]] > spots[0]:  # the upper tile of a stack goes first
                    spots.reverse()
                taken = np.empty((2, 8), np.int32)
                for spot, notes in zip(spots, taken, strict=True):
                    routes.take_tile(*self._movable(), spot, notes)
            self._history.append(_Removal(move, key, taken, settles))
            self._tiles -= 2

    def undo(self) -> Pair | Literal["shuffle"]:
        """Take back the last removal or shuffle, and return the pair's cells or "shuffle"."""
        with self._lock:
            if not self._history:
                raise IllegalMoveError(Message("play_no_undo"))
            removal = self._history.pop()
            if removal.move == "shuffle":
                self._lay(removal.taken)
                return removal.move
            if removal.settled_the_board:
                self._kinds = removal.taken.copy()  # copies of the index share their history
                self._rebuild()
            else:
                for taken in removal.taken[::-1]:
                    routes.return_tile(*self._movable(), taken)
            self._shape["key"] = removal.key
            self._tiles += 2
            return removal.move

    def __repr__(self) -> str:
        return f"<LinkIndex {self._rows}x{self._cols}: {self._tiles} tiles>"

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return _unshared(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An unpickler may hand over arrays that are read-only, or that it hands out again.
        vars(self).update(_unshared(state), _lock=RLock(), _cache=PositionCache(_CACHED_CORNERS))

    def _grid(self) -> Any:
        return self._kinds.reshape(-1, self._stride)[1:-1, 1:-1]

    def _spot(self, given: Any) -> int:
        row, col = read_cell(given, self._rows, self._cols)
        return (row + 1) * self._stride + col + 1

    def _cell(self, spot: int) -> Cell:
        return spot // self._stride - 1, spot % self._stride - 1

    def _are_twins(self, start: int, end: int) -> bool:
        return start != end and bool(0 <= self._cells[start] == self._cells[end])

    def _touch_one_area(self, start: int, end: int) -> bool:
        return routes.touch_one_area(self._cells, start, end, self._stride)

    def _route(self, start: int, end: int, max_turns: int | None = None) -> Link | None:
        limit = self._max_turns if max_turns is None else max_turns
        board = self._shape, self._cells, self._lines, self._marks
        return self._written() if routes.route(*board, start, end, limit, self._out) else None

    def _written(self) -> Link:
        return _link(map(self._cell, self._out[1 : self._out[0] + 1].tolist()))

    def _first_link(self, cells: Any) -> Link | None:
        chains = np.zeros(len(cells), np.int32), np.zeros(len(self._suit_of), np.int32)
        board, start = (self._shape, cells, self._lines, self._marks, *chains), len(cells) - 1
        while start > 0:
            start = routes.find_pair(*board, start, self._out)
        return None if start else self._written()

    def _rest_of_line(self) -> Sequence[Any]:
        """A player who follows the hints needs no further search, which might run out of time."""
        key, line = self._line
        if key == self._shape["key"]:
            return line
        followed = self._history and line and self._history[-1][:2] == (line[0], key)
        return line[1:] if followed else ()

    def _as_game(self) -> Setup:
        """A game that begins at this position, with a shuffle in hand. Kind 0 is named 1.

        The options are read back from the tables, which are all that a stored pickle may hold.
        """
        grid = self._grid()
        suits = defaultdict(list)
        for kind in np.unique(grid[grid >= 0]).tolist():
            suits[self._suit_of[kind]].append(str(kind + 1))
        tables = ((mode, upstream_table(grid, mode, self._stride)) for mode in get_args(Gravity))
        options = {
            "max_turns": "any" if self._max_turns == ANY_TURNS else self._max_turns,
            "ring": bool(self._kinds[0] == EMPTY),
            "gravity": next(mode for mode, table in tables if (table == self._upstream).all()),
            "alike": [kinds for kinds in suits.values() if len(kinds) > 1],
            "shuffles": 1,
        }
        board = spelled([str(kind + 1) for kind in range(len(self._names))], grid)
        return Setup(Level(board, rules="link", options=options))

    def _redealt(self, seed: int) -> Any:
        """The tiles' kinds, in reading order, after a game's shuffle; None if it makes none."""
        setup = self._as_game()
        state, _ = setup.as_given(seed)
        if setup.play(setup.rules, state, SHUFFLE, 0):
            return None
        grid = setup.grid(state)
        return np.array([int(name) - 1 for name in setup.tiles.names])[grid[grid >= 0]]

    def _mixed(self, seed: int) -> Any:
        """The tiles' kinds in a random order that has a legal move; None if no order has one."""
        spots = np.flatnonzero(self._kinds >= 0)
        kinds = np.random.RandomState(divmod(seed, 2**32)).permutation(self._kinds[spots])
        suits = self._suit_of[kinds]
        has_twin = np.bincount(suits)[suits] > 1
        link = self._first_link(np.minimum(self._cells, 0))  # as if all tiles matched
        if link is None or not has_twin.any():
            return None
        twins = np.flatnonzero(suits == suits[has_twin.argmax()])[:2]
        ends = np.searchsorted(spots, [self._spot(cell) for cell in link.move]).tolist()
        return np.insert(np.delete(kinds, twins), [ends[0], ends[1] - 1], kinds[twins])

    def _lay(self, kinds: Any) -> None:
        """Put `kinds` in the occupied cells. Empty areas keep their labels, which `undo` needs."""
        occupied = self._kinds >= 0
        routes.toggle_board(self._shape, self._cells)
        self._kinds[occupied], self._cells[occupied] = kinds, self._suit_of[kinds]
        routes.toggle_board(self._shape, self._cells)

    def _cached(self, spots: tuple[int, ...], find: Callable[[], Iterable[Link]]) -> Sequence[Link]:
        key = int(self._shape["key"]), spots
        if (links := self._cache.get(key)) is None:
            links = tuple(find())
            weight = sum(len(link.path) for link in links[:_CACHED_CORNERS]) + 2
            if weight < _CACHED_CORNERS:
                self._cache.put(key, links, weight)
        return links

    def _next_twins(self) -> Any:
        """For each tile that could be in a link, the next such of its suit; else 0."""
        grid = self._cells.reshape(-1, self._stride)
        inner = grid[1:-1, 1:-1]
        exposed = np.zeros(grid.shape, np.bool_)
        for beside in (grid[:-2, 1:-1], grid[2:, 1:-1], grid[1:-1, :-2], grid[1:-1, 2:]):
            exposed[1:-1, 1:-1] |= (beside <= EMPTY) | (beside == inner)
        spots = np.flatnonzero(exposed & (grid >= 0))
        spots = spots[np.argsort(self._cells[spots], kind="stable")]
        followed = self._cells[spots[:-1]] == self._cells[spots[1:]]
        next_twin = np.zeros(grid.size, np.int32)
        next_twin[spots[:-1][followed]] = spots[1:][followed]
        return next_twin

    def _batches_of_paths(self) -> list[Any]:
        """As `routes.list_pairs` writes them, which is compact enough to count before refusing."""
        board = self._shape, self._cells, self._lines, self._marks, self._next_twins()
        batches, start, found = [], 0, 0
        while start < len(self._cells):
            stop = routes.list_pairs(*board, start, self._out)
            if stop == start:
                self._out = np.empty(2 * len(self._out), np.int32)
                continue
            start, found = stop, found + self._shape["paths"]
            if found > MAX_PAIRS:
                raise LevelError(Message("link_too_many_moves", most=MAX_PAIRS))
            batches.append(self._out[: self._shape["written"]].copy())
        return batches

    def _all_links(self) -> Iterator[Link]:
        cell_at = cache(self._cell)  # links share their cells, to save memory
        for batch in self._batches_of_paths():
            numbers, links, at = batch.tolist(), [], 0
            while at < len(numbers):
                links.append(_link(map(cell_at, numbers[at + 1 : at + 1 + numbers[at]])))
                at += 1 + numbers[at]
            yield from sorted(links)

    def _movable(self) -> tuple[Struct, Any, Any, Any, Any]:
        return self._shape, self._cells, self._kinds, self._lines, self._upstream


def _unshared(state: dict[str, Any]) -> dict[str, Any]:
    """An index's attributes, without its lock and cache, and with all that can change copied."""
    return {
        name: value.copy() if isinstance(value, np.ndarray | Struct | list) else value
        for name, value in state.items()
        if name not in ("_lock", "_cache")
    }


def _dealt(level: Level, seed: int) -> Tiles:
    if level.family != "link" or not any(RANDOM in row for row in resolved(level).cells):
        return read_tiles(level)
    setup = Setup(level)
    return setup.tiles._replace(grid=setup.grid(setup.as_given(seed)[0]))


def index_over(level: Level, tiles: Tiles) -> LinkIndex:
    """An index of `tiles`, under the level's options."""
    built = object.__new__(LinkIndex)
    built._load(level, tiles)
    return built


def corner_of(built: LinkIndex, side: int) -> list[list[str]]:
    """The first `side` rows and columns of an index's board."""
    with built._lock:
        return spelled(built._names, built._grid()[:side, :side])


def links_of(level: Level, seed: int) -> list[Link]:
    """The legal moves of the board as given, never shuffled."""
    return index_over(level, _dealt(level, seed)).pairs()
