"""Writing a level as a map: a new one, or the designer's own with only the differences changed."""

import hashlib
import io
import os
from contextlib import suppress
from copy import deepcopy
from itertools import chain
from pathlib import Path

from tilelab._errors import LevelError
from tilelab._files import real_path, write_atomically
from tilelab._formats.editing import same
from tilelab._formats.extends import inherited
from tilelab._formats.reading import bases_for
from tilelab._formats.rewriting import data_of
from tilelab._formats.tiled.documents import Document, blank, opened, parse
from tilelab._formats.tiled.properties import Data, write_keys
from tilelab._formats.tiled.reading import Map
from tilelab._formats.tiled.tilesets import LAYER_PROPERTY, Tile
from tilelab._formats.writing import GRID_KEYS
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE, read_cell
from tilelab._level.chains import DOWN
from tilelab._level.field_errors import at
from tilelab._level.model import resolved
from tilelab._messages import Message, message_of
from tilelab._render import tileset

_MOST_TILES = 5000
#: These are drawn below the board.
_FLOORS = "floors", "jelly", "carpet"


def _cells(level: Level, key: str) -> list[list[str]]:
    """A grid as classes, with `.` where no tile is needed."""
    board = resolved(level).cells
    if key == "board":
        return list(map(list, level.board or board))
    grid = getattr(level, key) or [[0] * len(row) for row in board]
    return [
        [EMPTY if (cell, below) == (DOWN, HOLE) else str(cell or EMPTY) for cell, below in row]
        for row in map(zip, grid, board)
    ]


class _Editor:
    """Changes one map until it describes a level."""

    def __init__(self, document: Document, folder: Path, level: Level) -> None:
        self.document, self._map, self._level = document, Map(document, folder), level
        self._gids = {tile: gid for gid, tile in reversed(self._map.tilesets.tiles.items())}
        #: The picture of a tileset that was added, by its name.
        self.images: dict[str, bytes] = {}

    def add_tileset(self) -> None:
        level, first = self._level, self._map.tilesets.end
        brushes = tileset.brushes(level)
        if sum(map(len, brushes.values())) > _MOST_TILES:
            raise LevelError(Message("map_many_tiles", most=_MOST_TILES))
        sheet, places = tileset.sheet(level, brushes)
        name = f"tilelab-{hashlib.sha256(sheet.tobytes()).hexdigest()[:10]}.png"
        sheet.save(stream := io.BytesIO(), "PNG")
        self.images[name] = stream.getvalue()
        tiles = []
        for number, (key, spelling) in places.items():
            tile = Tile(spelling, None if spelling == EMPTY else key)
            self._gids.setdefault(tile, first + number)
            layer = {"name": LAYER_PROPERTY, "type": "string", "value": key}
            tiles.append({"id": number, "type": spelling, "properties": [layer] * bool(tile.layer)})
        side = tileset.TILE_PIXELS
        columns, rows = sheet.width // side, sheet.height // side
        self.document.add_tileset(
            {"firstgid": first, "name": "tilelab", "tilewidth": side, "tileheight": side}
            | {"tilecount": columns * rows, "columns": columns, "margin": 0, "spacing": 0}
            | {"image": name, "imagewidth": sheet.width, "imageheight": sheet.height}
            | {"tiles": tiles}
        )

    def _gid(self, key: str, spelling: str) -> int:
        """The map's own tile if it has one."""
        wanted = Tile(spelling, key), Tile(spelling)
        if self._gids.keys().isdisjoint(wanted):
            self.add_tileset()
        return next(self._gids[tile] for tile in wanted if tile in self._gids)

    def paint(self, key: str) -> None:
        level, document = self._level, self.document
        layer, (rows, cols) = self._map.grids.get(key), level.shape
        old = self._map.gids(layer) if layer else [[0] * cols] * rows
        empty = level.empty if key == "board" else None

        def gid(was: int, cell: str) -> int:
            if read_cell(self._map.spelling(key, was), empty) == cell:
                return was
            return 0 if cell == EMPTY else self._gid(key, cell)

        new = [list(map(gid, *pair)) for pair in zip(old, _cells(level, key), strict=True)]
        if key != "board" and getattr(level, key) is None:
            new = [[0] * cols] * rows
        elif key != "board" and not any(chain(*new)):  # an unpainted layer would be no grid
            new[0][0] = self._gid(key, EMPTY)
        if not layer:
            document.paint(document.add_layer(key), new)
        elif new != old:
            nodes = document.layers(document.root)
            named = (node for node in nodes if node.get("name") == layer.name)
            document.paint(next(n for n in named if document.type_of(n) == "tilelayer"), new)

    def edit(self, old: Data) -> None:
        """`old` is what the map gives now, or nothing if all is to be written."""
        new = self._level.to_dict()
        write_keys(self.document, self._map.properties, old, new)
        for key in GRID_KEYS:
            is_stale = key in self._map.grids and not old
            if is_stale or not same(old.get(key), new.get(key)):
                self.paint(key)


def _data_in(document: Document, folder: Path) -> Data | None:
    keys = Map(document, folder).draft().keys
    return data_of(inherited(keys, bases_for(None).of(keys, folder)))


def _holds(document: Document, folder: Path, level: Level) -> bool:
    return same(_data_in(parse(document.text().encode()), folder), level.to_dict())


def _new_map(level: Level, path: Path) -> _Editor:
    (rows, cols), side = level.shape, tileset.TILE_PIXELS
    attributes = {
        "version": "1.10",
        "tiledversion": "1.10.0",  # optional, yet some games' readers insist on it
        "orientation": "orthogonal",
        "renderorder": "right-down",
        **{"width": cols, "height": rows, "tilewidth": side, "tileheight": side, "infinite": 0},
        **{"backgroundcolor": tileset.GROUND, "nextlayerid": 1, "nextobjectid": 1},
    }
    editor = _Editor(blank(path.suffix.lower(), attributes), path.parent, level)
    write_keys(editor.document, {}, {}, level.to_dict())
    editor.add_tileset()
    for key in sorted(tileset.brushes(level), key=lambda key: key not in _FLOORS):
        editor.paint(key)
    if not _holds(editor.document, path.parent, level):
        raise LevelError(Message("map_not_written"))
    return editor


def _edited_map(level: Level, path: Path, source: Path) -> _Editor:
    """As with other files, `extends` stays only in place, and if the edit can be made with it."""
    document, folder = opened(source), source.parent
    drawn = Map(document, folder)
    stays = real_path(path) == real_path(source) and not level.moves
    starts: list[Data] = [{}]
    if stays or "extends" not in drawn.draft().keys:
        starts.insert(0, _data_in(document, folder) or {})
    for old in starts if drawn.shape == level.shape else ():
        editor = _Editor(deepcopy(document), folder, level)
        editor.edit(old)
        if _holds(editor.document, folder, level):
            return editor
    raise LevelError(Message("map_not_edited"))


def _moved(name: str, old: Path, new: Path) -> str:
    """A path that starts from the folder `old`, as seen from `new`."""
    if not name or ":" in name or Path(name).is_absolute():
        return name
    target = Path(os.path.normpath(old / name))
    with suppress(ValueError):  # it is on another drive
        target = Path(os.path.relpath(target, new))
    return target.as_posix()


def map_bytes(level: Level, path: Path, source: Path | None = None) -> bytes:
    """The map that saves a level at `path`, once its tileset's picture is written beside it.

    `source` is the map, of the same format, that the level came from.
    """
    folder = real_path(path.parent)
    try:
        editor = _edited_map(level, path, source) if source else _new_map(level, path)
        if source and (old := real_path(source.parent)) != folder:
            editor.document.move_paths(
                lambda name: name if name in editor.images else _moved(name, old, folder)
            )
        data = editor.document.text().encode()
    except LevelError as error:
        raise LevelError(at(str(path), message_of(error))) from None
    for name, image in editor.images.items():
        if not (folder / name).exists():  # it is named after its content
            write_atomically(path.with_name(name), image)
    return data
