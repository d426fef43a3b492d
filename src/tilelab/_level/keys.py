"""The keys of a level, each with its description, its reader and its JSON Schema."""

import re
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

from tilelab._level import overlays, sections, values
from tilelab._level.cells import BLOCKS, EMPTY, HOLE, RANDOM, as_name, plain_text
from tilelab._level.chains import STEPS
from tilelab._level.data import as_data
from tilelab._level.declared import DECLARATIONS
from tilelab._level.families import TRAITS
from tilelab._level.field_errors import invalid
from tilelab._level.goals import Goals, Ingredients, read_goals
from tilelab._level.grid import LONGEST_SIDE, MAX_SIDE, Grid, check_size, map_cells, read_grid
from tilelab._level.moves import read_moves
from tilelab._level.occupants import FALLING, checked_cell, is_color, read_entering, read_queues
from tilelab._level.options import OPTION_MODELS, PRESETS, settings_of
from tilelab._level.pieces import PIECES, Slot
from tilelab._level.resolved import Resolved
from tilelab._level.sections import NAME, Key, Schema, ValueType, array, simple, table_of, whole
from tilelab._level.spawns import MAX_TIMER, SPAWN_RULES
from tilelab._level.specials import SPECIALS, START_SPECIALS
from tilelab._level.values import MAX_COUNT, as_integer, as_list, as_table, each, unexpected

#: The newest version of the level format.
VERSION = 2
MAX_SEED = 2**63 - 1
MAX_COLORS = 9
MAX_KINDS = 1_000_000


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
        if not is_color(name, spec):
            if name in spec.declared:
                raise invalid("color_is_piece", name=name)
            raise invalid("zero_color" if name == "0" else "not_plain_tile", name=name)
        if name in seen:
            raise invalid("listed_twice", name=name)
        seen.add(name)
    return names


def _read_board(given: Any, spec: Resolved) -> Grid:
    def check(name: str) -> str:
        if name == HOLE and not spec.traits.blocked_cell:
            # Both `#` and -1 spell a hole, but many games write an empty cell as -1.
            code = "no_holes" if HOLE in chain(*read_grid(given, "tap", "-1")) else "minus_one_hole"
            raise invalid(code, family=spec.family)
        return checked_cell(name, spec) if spec.traits.has_pieces else name

    board = read_grid(given, spec.family, spec.empty)
    return board if spec.traits.has_kinds else map_cells(board, check)


def _grid_schema(cell: Schema, side: int) -> Schema:
    text = {"type": "string"}
    return {"anyOf": [text, array(text, 1, side), array(array(cell, 1, side), 1, side)]}


def _swap_key(about: str, type: ValueType) -> Key:
    others = [family for family, traits in TRAITS.items() if not traits.has_pieces]
    return Key(f"Swap: {about}", type, dict.fromkeys(others, "swap_only_key"))


def _grid_key(about: str, read: Callable[[Any, Resolved], Any], cell: Schema) -> Key:
    return _swap_key(about, ValueType(read, _grid_schema(cell, MAX_SIDE["swap"])))


def _counts(most: int) -> Schema:
    spelled = "|".join(map(str, range(most + 1)))
    return whole(0, most).schema | {"type": ["integer", "string"], "pattern": f"^({spelled}|[.#])$"}


def _pieces_key(slot: Slot, kinds: str) -> Key:
    about = f"declared {kinds}, as name or name:layers, in the board's shape. '.' for none."
    return _grid_key(about, partial(overlays.read_pieces, slot=slot), NAME.schema)


_CELLS = {"anyOf": [array(NAME.schema), {"type": "string"}]}
_TWO_CELLS = array(array(whole(0, MAX_SIDE["swap"] - 1).schema, 2, 2), 2, 2)
_PLACES = {"floor": "under each cell", "cover": "on each tile or random cell"}
_MARKS = "1 where {}, in the board's shape. It replaces the {} of each column, or of each chain."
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
    row.spelling: _grid_key(
        f"layers of {row.spelling} {_PLACES[row.slot]}, 0 to {row.max_layers}, "
        "in the board's shape.",
        partial(overlays.read_layers, piece=row),
        _counts(row.max_layers),
    )
    for row in PIECES
    if row.slot in _PLACES
} | {
    "spawners": _grid_key(_MARKS.format("new tiles enter", "top"), overlays.read_marks, _counts(1)),
    "exits": _grid_key(
        _MARKS.format("ingredients leave", "bottom"), overlays.read_marks, _counts(1)
    ),
    "covers": _pieces_key("cover", "locks, shells and ice"),
    "floors": _pieces_key("floor", "floors"),
    "carpet": _grid_key(
        "1 where carpet lies, in the board's shape.", overlays.read_marks, _counts(1)
    ),
    "flow": _grid_key(
        "the way that each cell's occupant falls, in the board's shape: v, ^, < or >.",
        overlays.read_flow,
        {"enum": [*STEPS, EMPTY, HOLE]},
    ),
    "timers": _grid_key(
        f"turns left on each plain tile or random cell, 1 to {MAX_TIMER}, in the board's shape. "
        "0 for none.",
        overlays.read_timers,
        _counts(MAX_TIMER),
    ),
}

#: In the order of reading, so a reader can rely on the keys above its own.
LEVEL_KEYS = {
    "version": Key(
        "The version of the level format. A level that uses any preset, key, option or goal of "
        "version 2 is version 2.",
        simple(_read_version, enum=list(range(1, VERSION + 1)), default=1),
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
    "pieces": _swap_key("the level's own kinds of obstacle, by name.", DECLARATIONS),
    "size": Key(
        "[rows, columns], in place of a board: every cell is random.",
        ValueType(_read_size, array(whole(1, LONGEST_SIDE).schema, 2, 2)),
    ),
    "board": Key(
        "One string, a list of row strings, or a list of lists of cells.\nAny name or number: a "
        "tile. '.' or 0: empty. '?': random. '#' or -1: a hole or wall.\n"
        f"Swap, where 3 stands for any colour: {' '.join(_LEGEND)}\n"
        "Version 2: '3p': propeller. '*h', '*v', '*b', '*p': the forms with boosters. 'name' or "
        "'name:2': a declared block.",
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
        '"shuffle". Tap, and a tap in a swap level: [row, col].',
        ValueType(
            lambda given, spec: read_moves(given, spec.family, spec.version), {"type": "array"}
        ),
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
        f"tiles, specials and {', '.join(map(repr, FALLING))} to spawn, in order, before any "
        "random ones.",
        ValueType(read_entering, _CELLS),
    ),
    "queues": _swap_key(
        "for each column, a list of what its spawners bring before any of refill.",
        ValueType(read_queues, array(_CELLS, 0, MAX_SIDE["swap"])),
    ),
    "spawns": _swap_key("rules for what enters. The first that fires decides.", SPAWN_RULES),
    "start_specials": _swap_key(
        "specials that each replace a random tile after the deal.",
        sections.list_of(sections.one_of(START_SPECIALS)),
    ),
    "portals": _swap_key(
        "[entry, exit] pairs of cells. What falls out of an entry falls into its exit.",
        ValueType(overlays.read_portals, array(_TWO_CELLS)),
    ),
    **LAYER_KEYS,
}
VERSION_2_KEYS = frozenset(
    ("pieces", "covers", "floors", "carpet", "flow", "portals", "timers")
) | {"spawns", "queues", "start_specials"}
