"""A level's data, read into cells spelled as in a level file. Colours are single digits."""

from collections import Counter
from dataclasses import dataclass

PRESETS = {
    "region": {"match": "region"},
    "region-specials": {"match": "region", "specials": True, "colors": 7},
    "line": {},
    "classic": {"specials": True, "bomb_blasts": 2, "colors": 6},
    "modern": {
        **{"specials": True, "square": True, "boosters": True},
        **{"bomb_radius": 2, "combo_radius": 4},
    },
    "collapse": {
        **{"match": "region", "min_match": 2, "specials": True, "slide": False, "move": "tap"},
        **{"boosters": True, "combo_radius": 3, "colors": 4},
        **{"laser_at": 5, "bomb_at": 7, "rainbow_at": 9},
    },
}
DEFAULTS = {
    **{"match": "line", "min_match": 3, "square": False, "move": "swap", "colors": 5},
    **{"specials": False, "boosters": False, "laser_at": 4, "bomb_at": 5, "rainbow_at": 7},
    **{"bomb_blasts": 1, "bomb_radius": 1, "combo_radius": 2, "chain": "breadth"},
    **{"holes": "open", "slide": True, "shuffle": True, "max_waves": 1000, "start": "refuse"},
    **{"tile_points": 10, "wave_bonus": 1, "depth_bonus": 1},
    **{"layer_points": 0, "special_points": 0, "move_bonus": 0},
}
#: Each kind of special, strongest first, by the goal that counts it.
KINDS = {"*": "rainbows", "b": "bombs", "h": "lasers", "v": "lasers", "p": "propellers"}


@dataclass(eq=False)
class Piece:
    name: str
    kind: str = "block"
    layers: int = 1
    hurt_by: tuple | None = None
    color: int | str | None = None
    falls: bool = False
    exits: bool = False
    size: tuple = (1, 1)
    endless: bool = False
    becomes: list | str | int | None = None
    spreads: bool = False
    source_of: str | None = None
    stops_lasers: bool = False
    #: The goal that counts a built-in piece's layers. A declared piece has none.
    goal: str | None = None

    def __post_init__(self):
        if self.hurt_by is None:
            self.hurt_by = ("hit", "beside") if self.kind in ("block", "shell") else ("hit",)

    def spelled(self, layers):
        if self.goal:
            return f"x{layers}" if self is CRATE else self.name
        return f"{self.name}:{layers}"


CRATE = Piece("x", goal="crates")
CHOCOLATE = Piece("~", spreads=True, goal="chocolate")
INGREDIENT = Piece("$", hurt_by=(), falls=True, exits=True, goal="ingredients")
LOCK = Piece("lock", "lock", goal="locks")
JELLY = Piece("jelly", "floor", goal="jelly")


def neighbors(cell):
    row, col = cell
    return [(row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)]


def color_of(text):
    return text[0] if text[0].isdigit() else None


def special_of(text):
    return text[-1] if text[-1] in KINDS else None


def is_tile(text):
    return bool(color_of(text) or special_of(text))


class Board:
    """`at` holds the playable cells, in reading order. A cell that awaits its colour holds "?"."""

    def __init__(self, level):
        self.level = level
        self.options = {**DEFAULTS, **PRESETS[level["rules"]], **level.get("options", {})}
        self.rows, self.cols = len(level["board"]), len(level["board"][0])
        self.pieces = {name: Piece(name, **keys) for name, keys in level.get("pieces", {}).items()}
        self.at = {cell: self.read(text) for cell, text in self.written("board", "#").items()}
        #: For each cell that has one, the piece and its layers.
        self.covers = self._pieces("covers", "locks", LOCK)
        self.floors = self._pieces("floors", "jelly", JELLY)
        self.carpet, self.timers = set(self.written("carpet")), self.written("timers")
        #: For each cell of a large block, all the cells of that block.
        self.rectangles = {}
        for row, col in self.at:
            piece = self.block((row, col))
            if piece and tuple(piece.size) != (1, 1) and (row, col) not in self.rectangles:
                height, width = piece.size
                cells = [(row + r, col + c) for r in range(height) for c in range(width)]
                self.rectangles.update(dict.fromkeys(cells, cells))
        #: What goals count, by a goal's name, a colour or a declared `Piece`.
        self.done = Counter()

    def written(self, key, blank=0):
        """The cells of one of the level's grids, but for the blank ones."""
        return {
            (row, col): value
            for row, line in enumerate(self.level.get(key, ()))
            for col, value in enumerate(line)
            if value != blank
        }

    def _pieces(self, key, built_in_key, built_in):
        found = {cell: (built_in, layers) for cell, layers in self.written(built_in_key).items()}
        return found | {c: self.piece_of(self.read(t)) for c, t in self.written(key, ".").items()}

    def read(self, text):
        """A written cell, with its layers spelled out."""
        return f"{text}:{self.pieces[text].layers}" if text in self.pieces else str(text)

    def piece_of(self, text):
        """The piece that a text spells, and its layers."""
        if ":" in text:
            return self.pieces[text[:-2]], int(text[-1])
        if text[0] == "x":
            return CRATE, int(text[1])
        return {"~": (CHOCOLATE, 1), "$": (INGREDIENT, 1)}.get(text, (None, 0))

    def grid(self, values, default):
        return [[values.get((r, c), default) for c in range(self.cols)] for r in range(self.rows)]

    def grids(self):
        """As `replay` reports them."""
        found = {"board": self.grid(self.at, "#"), "timers": self.grid(self.timers, 0)}
        found["carpet"] = self.grid(dict.fromkeys(self.carpet, 1), 0)
        for key, built_in, placed in ("covers", LOCK, self.covers), ("floors", JELLY, self.floors):
            layers = {cell: n for cell, (piece, n) in placed.items() if piece is built_in}
            names = {c: piece.spelled(n) for c, (piece, n) in placed.items() if c not in layers}
            found[built_in.goal], found[key] = self.grid(layers, 0), self.grid(names, ".")
        return found

    def put(self, cell, text):
        """Replace an occupant, whose timer goes with it."""
        self.at[cell] = text
        self.timers.pop(cell, None)

    def exchange(self, a, b):
        self.at[a], self.at[b] = self.at[b], self.at[a]
        timers = {b: self.timers.pop(a, 0), a: self.timers.pop(b, 0)}
        self.timers.update({cell: timer for cell, timer in timers.items() if timer})

    def block(self, cell):
        return self.piece_of(self.at.get(cell, "#"))[0]

    def cover_kind(self, cell):
        return self.covers[cell][0].kind if cell in self.covers else None

    def locked(self, cell):
        return self.cover_kind(cell) in ("lock", "shell")

    def loose_block(self, cell):
        return None if self.locked(cell) else self.block(cell)

    def fixed(self, cell):
        """A cell that is not fixed is what the rules of damage call open."""
        return self.locked(cell) or bool(self.block(cell) and not self.block(cell).falls)

    def movable(self, cell):
        return cell in self.at and self.at[cell] != "." and not self.fixed(cell)

    def playable(self, cell):
        """Whether the player may swap or tap the occupant."""
        return self.movable(cell) and cell not in self.covers

    def color(self, cell):
        if cell in self.at and not (cell in self.covers and self.cover_kind(cell) == "shell"):
            return color_of(self.at[cell])
        return None

    def loose_special(self, cell):
        return cell in self.at and not self.locked(cell) and special_of(self.at[cell])

    def loose_plain(self, cell):
        return not self.locked(cell) and self.at[cell].isdigit()

    def cells(self, test):
        return [cell for cell in self.at if test(cell)]

    def of_color(self, color):
        return self.cells(lambda cell: color and self.color(cell) == color)
