"""Reading a map as a level's keys."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import pytiled_parser

from tilelab._errors import LevelError
from tilelab._formats.drafts import Draft, Reading, Unreadable
from tilelab._formats.tiled.documents import Document, Gids, opened
from tilelab._formats.tiled.parsing import damage_named, parsed
from tilelab._formats.tiled.properties import read_keys
from tilelab._formats.tiled.tilesets import DIAGONAL, HORIZONTAL, ID_BITS, VERTICAL, Tilesets
from tilelab._formats.writing import GRID_KEYS
from tilelab._level.cells import EMPTY, RANDOM, read_swap_cell
from tilelab._level.chains import STEPS
from tilelab._level.field_errors import at, at_cell, short_repr
from tilelab._level.grid import LONGEST_SIDE, map_cells
from tilelab._messages import Message, message_of

_ARROWS = {step: arrow for arrow, step in STEPS.items()}


class _Layer(NamedTuple):
    name: str
    #: None for a layer of objects.
    gids: Gids | None
    #: How many cells it is drawn to the right of its place, and below it.
    shift: tuple[float, float]


class Map:
    """A map's grids and tiles. Raises `LevelError` for one that cannot be a level."""

    def __init__(self, document: Document, folder: Path) -> None:
        root = document.root
        if document.type_of(root) != "map":
            raise LevelError(Message("map_other_file"))
        if (orientation := root.get("orientation", "orthogonal")) != "orthogonal":
            raise LevelError(Message("map_orientation", given=short_repr(orientation)))
        if root.get("infinite") in ("1", True):
            raise LevelError(Message("map_infinite"))
        self.shape = int(root.get("height")), int(root.get("width"))
        if max(self.shape) > LONGEST_SIDE:
            raise LevelError(Message("map_too_large", most=LONGEST_SIDE))
        self._parsed = parsed(document, folder)
        self.tilesets, self.properties = Tilesets(self._parsed), self._parsed.properties or {}
        #: The layers that are named as grids, and the other tile layers.
        self.grids: dict[str, _Layer] = {}
        self._others: list[_Layer] = []
        for layer in self._layers(self._parsed.layers, (0, 0)):
            key, has_tiles = layer.name.strip().lower(), layer.gids is not None
            if key not in GRID_KEYS:
                self._others += [layer] * has_tiles
            elif key in self.grids or not has_tiles:
                raise LevelError(at(key, Message("map_twice" if has_tiles else "map_objects")))
            else:
                self.grids[key] = layer

    def _layers(
        self, layers: list[pytiled_parser.Layer], outer: tuple[float, float]
    ) -> Iterator[_Layer]:
        width, height = self._parsed.tile_size
        for layer in layers:
            shift = outer[0] + layer.offset.x / width, outer[1] + layer.offset.y / height
            if isinstance(layer, pytiled_parser.LayerGroup):
                yield from self._layers(layer.layers or [], shift)
            elif isinstance(layer, pytiled_parser.TileLayer):
                yield _Layer(layer.name, layer.data or [], shift)
            else:
                yield _Layer(layer.name, None, shift)

    def gids(self, layer: _Layer) -> Gids:
        gids = layer.gids or []
        rows, cols = self.shape
        if list(map(len, gids)) != [cols] * rows or {*map(type, chain(*gids))} != {int}:
            raise ValueError(Message("map_layer_size", rows=rows, cols=cols))
        return gids

    def spelling(self, key: str, gid: int) -> str:
        """The cell that a tile stands for in a grid. An arrow turns with its tile."""
        if not gid & ID_BITS:
            return EMPTY
        name, layer = self.tilesets.tile(gid)
        if layer not in (None, key):
            raise ValueError(Message("map_wrong_layer", layer=layer))
        if key != "flow" or name not in STEPS:
            return name
        down, right = STEPS[name][::-1] if gid & DIAGONAL else STEPS[name]
        return _ARROWS[-down if gid & VERTICAL else down, -right if gid & HORIZONTAL else right]

    def _turned_lasers(self, gids: Gids) -> Iterator[str]:
        for row, line in enumerate(gids):
            for col, gid in enumerate(line):
                with suppress(ValueError):
                    name = self.spelling("board", gid) if gid & DIAGONAL else EMPTY
                    if name.endswith(("h", "v")) and read_swap_cell(name, 2).special:
                        yield at("board", at_cell(row, col, Message("map_turned", name=name)))

    def _unread_layers(self) -> Iterator[str]:
        """Warn of those that look like part of the level, and not like scenery."""
        for layer in self._others:
            with suppress(ValueError):
                if layer.name.startswith("_"):
                    continue
                used = {gid & ID_BITS for gid in chain(*self.gids(layer))} - {0}
                is_near = get_close_matches(layer.name.lower(), GRID_KEYS, 1, 0.8)
                if used & self.tilesets.tiles.keys() or (used and is_near):
                    given, names = short_repr(layer.name), ", ".join(GRID_KEYS)
                    yield Message("map_unread_layer", given=given, names=names)

    def draft(self) -> Draft:
        if "board" not in self.grids:
            names = ", ".join(short_repr(layer.name) for layer in self._others[:12])
            raise LevelError(Message("map_no_board", names=names or "-"))
        keys, warnings = read_keys(self.properties)
        for key, layer in self.grids.items():
            try:
                gids = self.gids(layer)
                if key == "board":
                    warnings += self._turned_lasers(gids)
                elif not any(gid & ID_BITS for gid in chain(*gids)):
                    continue
                if key in keys:
                    raise ValueError(Message("map_layer_and_property"))
                shifts = zip(layer.shift, self.grids["board"].shift, strict=True)
                if any(abs(own - board) >= 0.5 for own, board in shifts):
                    raise ValueError(Message("map_offset"))
                keys[key] = map_cells(gids, partial(self.spelling, key))
            except (ValueError, LevelError) as error:
                raise LevelError(at(key, message_of(error))) from None
        if keys.get("size") == list(self.shape) and {*chain(*keys["board"])} == {RANDOM}:
            del keys["board"]
        return Draft(keys, guesses=[(None, note) for note in (*warnings, *self._unread_layers())])


def read_map(path: Path) -> Reading:
    """The level of a `.tmx` or `.tmj` file."""
    try:
        document = opened(path)
        with damage_named():
            return Map(document, path.parent).draft()
    except LevelError as error:
        return Unreadable(message_of(error))
