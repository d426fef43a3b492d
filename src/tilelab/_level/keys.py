"""The keys of a level, each with its description, its reader and its JSON Schema."""

import re
from functools import partial
from itertools import chain
from typing import Any

from tilelab._level import sections, values
from tilelab._level.cells import BLOCKS, EMPTY, HOLE, RANDOM, as_name, plain_text, read_cell
from tilelab._level.data import as_data
from tilelab._level.families import TRAITS
from tilelab._level.field_errors import at_cell, field_error, invalid
from tilelab._level.grid import LONGEST_SIDE, MAX_SIDE, Grid, check_size, map_cells, read_grid
from tilelab._level.moves import read_moves
from tilelab._level.options import (
    OPTION_MODELS,
    PRESETS,
    Goals,
    Ingredients,
    read_goals,
    settings_of,
)
from tilelab._level.pieces import PIECES, Piece
from tilelab._level.resolved import Resolved
from tilelab._level.sections import NAME, Key, Schema, ValueType, array, simple, table_of, whole
from tilelab._level.specials import SPECIALS
from tilelab._level.values import MAX_COUNT, as_integer, as_list, as_table, each, unexpected
from tilelab._messages import Message

VERSION = 1
MAX_SEED = 2**63 - 1
MAX_COLORS = 9
MAX_KINDS = 1_000_000

Layers = tuple[tuple[int, ...], ...]


def _read_version(given: Any) -> int:
    version = as_integer(given)
    if version is None or version < 1:
        raise invalid("bad_version", version=VERSION, given=given)
    if version > VERSION:
        raise invalid("newer_version", given=version, version=VERSION)
    return version


def _read_options(given: Any, spec: Resolved) -> Any:
    table = {name: value for name, value in as_table(given).items() if value is not None}
    spec.settings = settings_of(spec.rules, table)
    return as_data({name: getattr(spec.settings, name) for name in table})


def _read_empty(given: Any) -> str | None:
    name = as_name(given)
    if name in (RANDOM, HOLE):
        raise invalid("reserved_empty", name=name)
    return None if name == "0" else name or EMPTY


def _read_size(given: Any, spec: Resolved) -> tuple[int, int]:
    sides = re.split("[xX×]", plain_text(given)) if isinstance(given, str) else given
    numbers = [as_integer(side) or 0 for side in as_list(sides, "a_size")]
    if len(numbers) != 2 or not all(0 < number < 2**64 for number in numbers):
        raise unexpected("a_size", given)
    check_size(numbers[0], numbers[1], spec.family)
    return numbers[0], numbers[1]


def _is_color(name: str, spec: Resolved) -> bool:
    """Whether a board would read `name` as a plain tile."""
    if read_cell(name, spec.empty) in (EMPTY, HOLE, RANDOM):
        return False
    return not spec.traits.has_pieces or spec.read(name).occupant == "plain"


def _read_colors(given: Any, spec: Resolved) -> int | tuple[str, ...]:
    most, code = (MAX_KINDS, "kind_count") if spec.traits.has_kinds else (MAX_COLORS, "color_count")
    count = as_integer(given)
    listed = () if count is not None else as_list(given, "a_palette")
    if not 1 <= (count or len(listed)) <= most:
        raise invalid(code, family=spec.family, most=most, given=count or len(listed))
    if count is not None:
        if 1 <= (as_integer(spec.empty) or 0) <= count:
            raise invalid("empty_is_color", count=count, empty=spec.empty)
        return count
    names = each(listed, as_name)
    seen = set()
    for name in names:
        if not _is_color(name, spec):
            raise invalid("zero_color" if name == "0" else "not_plain_tile", name=name)
        if name in seen:
            raise invalid("listed_twice", name=name)
        seen.add(name)
    return names


def _checked_cell(name: str, spec: Resolved) -> str:
    color = spec.read(name).color
    if color is not None and not _is_color(color, spec):
        raise invalid("not_a_color", name=name, color=color)
    return name


def _read_board(given: Any, spec: Resolved) -> Grid:
    def check(name: str) -> str:
        if name == HOLE and not spec.traits.blocked_cell:
            # Both `#` and -1 spell a hole, but many games write an empty cell as -1.
            code = "no_holes" if HOLE in chain(*read_grid(given, "tap", "-1")) else "minus_one_hole"
            raise invalid(code, family=spec.family)
        return _checked_cell(name, spec) if spec.traits.has_pieces else name

    board = read_grid(given, spec.family, spec.empty)
    return board if spec.traits.has_kinds else map_cells(board, check)


def _read_refill(given: Any, spec: Resolved) -> tuple[str, ...]:
    def spawned(value: Any) -> str:
        name = _checked_cell(read_cell(value, spec.empty), spec)
        piece = spec.read(name).piece
        if name in (EMPTY, RANDOM, HOLE) or (piece and not piece.falls):
            raise invalid("cannot_spawn", given=value, pieces=", ".join(_FALLING))
        return name

    cells = given.replace(",", " ").split() if isinstance(given, str) else as_list(given)
    return each(cells, spawned)


def _read_layers(given: Any, spec: Resolved, piece: Piece | None) -> Layers:
    """A piece's layers, or else marks. `.` is 0, and so is `#` where the board has a hole."""
    grid, board = read_grid(given, spec.family), spec.cells
    size, wanted = (f"{len(rows)}x{len(rows[0])}" for rows in (grid, board))
    if size != wanted:
        raise invalid("layer_size", size=size, wanted=wanted)
    most, taken = (piece.max_layers, spec.placed(piece.slot)) if piece else (1, {})
    is_cover = piece and piece.slot == "cover"
    counts = map_cells(grid, lambda n: 0 if n in (EMPTY, HOLE) else values.as_whole(n, 0, most))
    for row, line in enumerate(counts):
        for col, count in enumerate(line):
            below, problem = board[row][col], ""
            if grid[row][col] == HOLE and below != HOLE:
                problem = Message("layer_hole")
            elif count and below == HOLE:
                problem = Message("layer_on_hole")
            elif count and piece and (other := taken.get((row, col))):
                problem = Message("slot_taken", slot=piece.slot, piece=other.piece.spelling)
            elif count and piece and is_cover and (below == EMPTY or spec.read(below).piece):
                code = "not_lockable" if piece.event == "unlock" else "not_coverable"
                problem = Message(code, name=below)
            if problem:
                raise field_error("", at_cell(row, col, problem), row)
    return counts


def _grid_schema(cell: Schema, side: int) -> Schema:
    text = {"type": "string"}
    return {"anyOf": [text, array(text, 1, side), array(array(cell, 1, side), 1, side)]}


def _swap_key(about: str, type: ValueType) -> Key:
    others = [family for family, traits in TRAITS.items() if not traits.has_pieces]
    return Key(f"Swap: {about}", type, dict.fromkeys(others, "swap_only_key"))


def _layer_key(about: str, piece: Piece | None = None) -> Key:
    most = piece.max_layers if piece else 1
    spelled = "|".join(map(str, range(most + 1)))
    cell = whole(0, most).schema | {"type": ["integer", "string"], "pattern": f"^({spelled}|[.#])$"}
    schema = _grid_schema(cell, MAX_SIDE["swap"])
    return _swap_key(about, ValueType(partial(_read_layers, piece=piece), schema))


_FALLING = [piece.spelled() for piece in BLOCKS if piece.falls]
_PLACES = {"floor": "under each cell", "cover": "on each tile or random cell"}
_MARKS = "1 where {}, in the board's shape. It replaces the {} of each column."
_LEGEND = [f"{row.spelling.format(3)!r}: {row.title}." for row in SPECIALS] + [
    " to ".join(dict.fromkeys(repr(row.spelled(n)) for n in (1, row.max_layers))) + f": {row.name}."
    for row in BLOCKS
]
_NAMES = array(NAME.schema, 1, MAX_KINDS) | {"uniqueItems": True}
_OPTIONS = {
    name: schema
    for model in OPTION_MODELS.values()
    for name, schema in table_of(model).schema["properties"].items()
}

#: The grids that lie over a swap board.
LAYER_KEYS = {
    row.spelling: _layer_key(
        f"layers of {row.spelling} {_PLACES[row.slot]}, 0 to {row.max_layers}, "
        "in the board's shape.",
        row,
    )
    for row in PIECES
    if row.slot in _PLACES
} | {
    "spawners": _layer_key(_MARKS.format("new tiles enter", "top")),
    "exits": _layer_key(_MARKS.format("ingredients leave", "bottom")),
}

#: In the order of reading, so a reader can rely on the keys above its own.
LEVEL_KEYS = {
    "version": Key(
        "The version of the level format.", simple(_read_version, const=VERSION, default=VERSION)
    ),
    "rules": Key("A preset of options.", sections.one_of(PRESETS)),
    "options": Key(
        "Overrides of the preset's options.",
        ValueType(_read_options, {"type": "object", "properties": _OPTIONS}),
    ),
    "empty": Key(
        'The spelling of an empty cell, for boards where 0 is a kind of tile. "." suits a full '
        "board.",
        simple(_read_empty, **NAME.schema),
    ),
    "size": Key(
        "[rows, columns], in place of a board: every cell is random.",
        ValueType(_read_size, array(whole(1, LONGEST_SIDE).schema, 2, 2)),
    ),
    "board": Key(
        "One string, a list of row strings, or a list of lists of cells.\nAny name or number: a "
        "tile. '.' or 0: empty. '?': random. '#' or -1: a hole or wall.\n"
        f"Swap, where 3 stands for any colour: {' '.join(_LEGEND)}",
        ValueType(
            _read_board, _grid_schema({"anyOf": [NAME.schema, {"type": "null"}]}, LONGEST_SIDE)
        ),
    ),
    "name": Key("The level's title.", simple(values.as_text, type="string")),
    "colors": Key(
        "The colours (link: kinds) that random cells draw from: a count K, for 1 to K, or a list "
        "of names.",
        ValueType(_read_colors, {"anyOf": [whole(1, MAX_KINDS).schema, _NAMES]}),
    ),
    "weights": Key(
        "How often each of the colours is drawn, relative to the others.",
        sections.list_of(simple(values.as_weight, type="number", minimum=0, maximum=MAX_COUNT), 1),
    ),
    "seed": Key("Decides all chance: the deal, refills and shuffles.", whole(0, MAX_SEED)),
    "moves": Key(
        "The moves of a record. Swap and link: [[row, col], [row, col]] each, and for link also "
        '"shuffle". Tap: [row, col] each.',
        ValueType(lambda given, spec: read_moves(given, spec.family), {"type": "array"}),
    ),
    "meta": Key(
        "Any data of your own.", simple(lambda given: as_data(as_table(given)), type="object")
    ),
    "move_limit": Key(
        "Swap and link: how many moves the player has.",
        whole(1),
        {"tap": "tap_has_no_limit"},
    ),
    "goals": _swap_key(
        "the level is won when all of these are met.", table_of(Goals)._replace(read=read_goals)
    ),
    "ingredients": _swap_key("how ingredients enter the board.", table_of(Ingredients)),
    "refill": _swap_key(
        f"tiles, specials and {', '.join(map(repr, _FALLING))} to spawn, in order, before any "
        "random ones.",
        ValueType(_read_refill, {"anyOf": [array(NAME.schema), {"type": "string"}]}),
    ),
    **LAYER_KEYS,
}
