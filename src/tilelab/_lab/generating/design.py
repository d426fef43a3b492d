"""A new board with the rules, the pieces and the kinds of goal of an example."""

from collections.abc import Iterable
from itertools import chain, cycle, pairwise
from random import Random
from statistics import fmean
from typing import Any

from tilelab._lab.checks.reach import neighbours
from tilelab._lab.generating.patterns import SYMMETRIES, Field, Frame, bands, can_cut, spots
from tilelab._lab.layout import grid_of, layers_by_piece, piece_goals, with_pieces
from tilelab._level import Level
from tilelab._level.cells import HOLE, RANDOM
from tilelab._level.chains import DOWN
from tilelab._level.model import Cell, resolved
from tilelab._level.pieces import Piece
from tilelab._level.resolved import by_cell

_TRIES = 30
#: Up to this many pieces that lie apart are set down one by one, and not as a figure.
_FEW = 6
#: The shares of a board for blocks and covers, and for floors, unless the example's are larger.
_MOST_BLOCKED, _MOST_FLOORED = 0.4, 0.8
#: Pieces follow the scale only this far, and goals all the way.
_LEAST_FILLING, _MOST_FILLING = 0.5, 8
#: So many rows stay clear of what stops tiles from falling, if they do in the example.
_CLEAR_ROWS = 3
_SPECIAL_GOALS = "lasers", "bombs", "rainbows", "propellers"


def _clustering(cells: Iterable[Cell]) -> float:
    """The share of the cells that are next to another."""
    cells = set(cells)
    return fmean(not cells.isdisjoint(neighbours(cell)) for cell in cells)


def _rounded(amount: float) -> int:
    """As a designer would write it, to within about 2%."""
    digits = len(str(int(amount)))
    step = 1 if digits < 3 else 10 ** (digits - 3) * (5 if str(amount) < "3" else 10)
    return max(1, round(amount / step) * step)


class Design:
    """One outline and one choice of patterns, which can be filled more or less heavily."""

    def __init__(self, example: Level, rng: Random, keep_outline: bool = False) -> None:
        self._example, self._spec = example, resolved(example)
        arrows = set(self._spec.flow.values())
        #: Bends and portals were drawn for the example's outline, so that is kept.
        self._is_routed = len(arrows) > 1 or bool(example.portals)
        self._keeps_ways = self._is_routed or keep_outline
        self._arrow = DOWN if len(arrows) > 1 else arrows.pop()
        self._frame = Frame(example.shape, self._arrow)
        self._pieces = layers_by_piece(example)
        # A layout that has a top and a bottom can only be mirrored from side to side.
        whole = list(self._frame.points)
        if all(self._drift(whole, at) < 0.12 and not p.exits for p, at in self._pieces.items()):
            (symmetry,) = rng.choices(list(SYMMETRIES), list(SYMMETRIES.values()))
            self._frame = Frame(example.shape, self._arrow, symmetry)
        self.playable = frozenset(self._spec.flow if keep_outline else self._outline(rng))
        self._seed = rng.getrandbits(64)

    def _outline(self, rng: Random) -> set[Cell]:
        spec, frame = self._spec, self._frame
        whole, needed = set(frame.points), set[Cell]()
        if self._is_routed:
            steps = chain.from_iterable(map(pairwise, spec.chains))
            needed = {b for a, b in steps if spec.flow[a] != spec.flow[b]}
            needed |= {*spec.portals, *spec.portals.values()}
            needed |= spec.spawners if self._example.spawners else set()
            needed |= spec.exits if self._example.exits else set()
            whole = set(spec.flow)
        for _ in range(_TRIES):
            holes = frame.holes(rng)
            if holes.isdisjoint(needed) and can_cut(whole, holes):
                return whole - holes
        return whole

    def level(self, scale: float) -> Level:
        """A level with `scale` times the example's pieces and goals. It may raise `LevelError`."""
        example, spec = self._example, self._spec
        cleared = dict.fromkeys(["jelly", "locks", "covers", "floors", "seed", "moves", "meta"])
        filling = min(max(scale, _LEAST_FILLING), _MOST_FILLING)
        edits = self._laid(filling)
        bare = self.playable - {at for piece, at in edits if piece.slot != "floor"}
        specials = self._specials(bare, {at for piece, at in edits if piece.slot == "cover"})
        board = dict.fromkeys(self.playable, RANDOM) | specials
        bare -= specials.keys()
        timers = {}
        if spec.timers:
            cells = self._scattered("timers", list(spec.timers), bare)
            timers = dict.fromkeys(cells, max(spec.timers.values()))
        carpet = []
        if spec.carpet:  # the less there is at the start, the more is to do
            free = self.playable - {at for piece, at in edits if piece.slot == "block"}
            count = min(len(spec.carpet) / filling, len(free) / 3)
            carpet = self._figure("carpet", list(spec.carpet), free, count)[0]
        level = example.replace(
            **cleared,
            board=self._grid(board, HOLE),
            colors=example.colors or self._colors(),
            timers=self._grid(timers, 0),
            carpet=self._grid(dict.fromkeys(chain(*carpet), 1), 0),
            **({} if self._keeps_ways else self._ways()),
        )
        level = with_pieces(level, edits)
        return level.replace(goals=self._goals(level, scale))

    def _colors(self) -> tuple[str, ...] | None:
        """A board with no random cell has its own colours by default, which must now be named."""
        return None if RANDOM in chain(*self._spec.cells) else self._spec.drawn_colors

    def _grid(self, values: dict[Cell, Any], blank: Any) -> list[list[Any]] | None:
        rows, cols = map(range, self._example.shape)
        return [[values.get((r, c), blank) for c in cols] for r in rows] if values else None

    def _ways(self) -> dict[str, Any]:
        """Tiles fall the same way, and enter and leave in the same columns, or in every cell."""
        spec, points = self._spec, self._frame.points
        ways = {"flow": self._example.flow and self._grid(dict.fromkeys(points, self._arrow), 0)}
        for key, end in ("spawners", 0), ("exits", -1):
            marked = getattr(spec, key)
            lanes = {points[at][0] for at in marked}
            outward = sorted(self.playable, key=self._frame.depth, reverse=end == 0)
            ends = {points[at][0]: at for at in outward if points[at][0] in lanes}
            places = self.playable if marked >= spec.flow.keys() else ends.values()
            is_usual = marked == {cells[end] for cells in spec.chains}
            ways[key] = None if is_usual else self._grid(dict.fromkeys(places, 1), 0)
        return ways

    def _fields(self, name: str) -> list[Field]:
        """The same at every scale, so that a pattern grows and shrinks rather than changes."""
        rng = Random(f"{self._seed} {name}")
        return [self._frame.field(rng) for _ in range(_TRIES)]

    def _drift(self, model: list[Cell], cells: Iterable[Cell]) -> float:
        """How far above or below the example's cells these lie, as a share of the board."""
        depths = [fmean(map(self._frame.depth, each)) for each in (model, cells)]
        return abs(depths[0] - depths[1]) / (2 * self._frame.bottom + 1)

    def _spots(
        self, name: str, model: list[Cell], free: Iterable[Cell], count: int, size: tuple[int, int]
    ) -> list[list[Cell]]:
        free = self._frame.symmetrical(free)
        found: list[list[Cell]] = []
        for field in self._fields(name):
            found = spots(self._frame, field, free, count, size)
            if not found or self._drift(model, chain(*found)) < 0.2:
                break
        return found

    def _scattered(self, name: str, model: list[Cell], free: Iterable[Cell]) -> list[Cell]:
        return list(chain(*self._spots(name, model, free, len(model), (1, 1))))

    def _figure(
        self, name: str, model: list[Cell], free: Iterable[Cell], count: float, *shared: Field
    ) -> tuple[list[list[Cell]], Field]:
        """The first pattern with about `count` cells that lies and clusters as the model does."""
        free, clustering = self._frame.symmetrical(free), _clustering(model)
        chessboard = set(filter(self._frame.is_even, free))
        tried = []
        for number, field in enumerate([*shared, *self._fields(name)]):
            is_chequered = clustering < 0.5 and (number + self._seed) % 3 == 0
            found = bands(field, chessboard if is_chequered else free, count)
            if not (cells := list(chain(*found))):
                continue
            misfit = max(
                abs(len(cells) - count) / max(count, 8) / 0.25,
                self._drift(model, cells) / 0.25,
                (clustering - _clustering(cells)) / 0.35,
            )
            tried.append((misfit, found, field))
            if misfit <= 1:
                break
        _, found, field = min(tried, key=lambda each: each[0], default=(0, [], self._frame.depth))
        return found, field

    def _specials(self, bare: frozenset[Cell], covered: set[Cell]) -> dict[Cell, str]:
        """As many of each as the example has, and under covers if they are there."""
        spec, found = self._spec, dict[Cell, str]()
        for special in spec.specials:
            own = {
                at: n for at, n in by_cell(spec.cells).items() if spec.read(n).special == special
            }
            if own:
                free = covered if own.keys() <= spec.placed("cover").keys() else bare
                cells = self._scattered(special.name, list(own), free - found.keys())
                found |= zip(cells, cycle(own.values()))
        return found

    def _laid(self, scale: float) -> dict[tuple[Piece, Cell], int]:
        """What is hard to fit goes down first, and a floor last."""
        pieces, edits = self._pieces, dict[tuple[Piece, Cell], int]()
        blocked = sum(len(cells) for piece, cells in pieces.items() if piece.slot != "floor")
        share = len(self.playable) / len(self._spec.flow)
        most = max(share, _MOST_BLOCKED * len(self.playable) / max(blocked, 1))
        rng, shared = Random(self._seed), list[Field]()

        def order(piece: Piece) -> tuple[Any, ...]:
            return piece.slot, piece.size == (1, 1), not piece.exits, len(pieces[piece])

        for piece in sorted(pieces, key=order):
            model, layers = list(pieces[piece]), sorted(pieces[piece].values(), reverse=True)
            name, free = f"{grid_of(piece)} {piece.name}", self._room(piece, model, edits)
            is_lasting = piece.endless or not (piece.hurt_by or piece.exits)
            count = len(model) * (1 if is_lasting else min(scale, most))
            if piece.slot == "floor":
                floored = sum(len(cells) for each, cells in pieces.items() if each.slot == "floor")
                room = max(share, _MOST_FLOORED * len(self.playable) / floored)
                count = len(model) * min(scale, room)
            area = piece.size[0] * piece.size[1]
            concentric = rng.random() < 0.5  # around the last figure, or under it
            if area > 1 or piece.exits or (len(model) <= _FEW and _clustering(model) < 0.5):
                found = self._spots(name, model, free, max(1, round(count / area)), piece.size)
            else:
                found, field = self._figure(name, model, free, count, *shared[:concentric])
                shared = [field]
            done, total = 0, sum(map(len, found))
            # The example's mix of layers, with the thickest in the middle. Where room has run out,
            # more of them are thick.
            thickening = max(1, scale * len(model) / count) ** 2
            for band in found:
                thickness = layers[int((done + len(band) / 2) / total / thickening * len(layers))]
                edits |= {(piece, at): thickness for at in band}
                done += len(band)
        return edits

    def _room(
        self, piece: Piece, model: list[Cell], edits: Iterable[tuple[Piece, Cell]]
    ) -> set[Cell]:
        """Where a piece may go."""

        def is_in_way(other: Piece) -> bool:
            if piece.slot != "floor":
                return True
            is_lasting = not other.falls and (other.endless or not other.hurt_by)
            return other.slot == "floor" or is_lasting

        free = set(self.playable) - {at for other, at in edits if is_in_way(other)}
        if piece.exits:  # with about as far to go
            deepest = max(map(self._frame.depth, model)) + 1
            return {at for at in free - self._spec.exits if self._frame.depth(at) <= deepest}
        if piece.locks or (piece.slot == "block" and not piece.falls):
            clear = min(_CLEAR_ROWS, *map(self._frame.depth, model))
            return {at for at in free if self._frame.depth(at) >= clear}
        return free

    def _goals(self, level: Level, scale: float) -> dict[str, Any]:
        example, spec = self._example, self._spec
        goals = piece_goals(example, level, scale)
        for key in goals.keys() & {"score", *_SPECIAL_GOALS}:
            goals[key] = _rounded(goals[key] * scale)
        if isinstance(goals.get("carpet"), int):
            share = min(1, goals["carpet"] * scale / len(spec.flow))
            goals["carpet"] = max(1, round(share * len(self.playable)))
        if "colors" in goals:
            # Colours change places only if nothing tells them apart.
            names = list(spec.drawn_colors)
            if not (example.weights or any(piece.color for piece in spec.pieces)):
                Random(self._seed).shuffle(names)
            other = dict(zip(spec.drawn_colors, names, strict=True))
            amounts = {other.get(k, k): _rounded(n * scale) for k, n in goals["colors"].items()}
            goals["colors"] = {name: amounts[name] for name in spec.palette if name in amounts}
        return goals
