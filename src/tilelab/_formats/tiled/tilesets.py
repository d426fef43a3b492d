"""What the global tile IDs of a map stand for."""

from typing import NamedTuple

from pytiled_parser import TiledMap

from tilelab._formats.writing import GRID_KEYS
from tilelab._level.field_errors import short_repr
from tilelab._messages import Message

#: The four highest bits of an ID say how its tile is flipped.
HORIZONTAL, VERTICAL, DIAGONAL, ID_BITS = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1
#: The property that keeps a tile to one layer, since a 1 in `jelly` is no 1 on the board.
LAYER_PROPERTY = "layer"


class Tile(NamedTuple):
    spelling: str
    layer: str | None = None


class Tilesets:
    def __init__(self, parsed: TiledMap) -> None:
        self._sets = parsed.tilesets
        #: The tiles that have a class.
        self.tiles: dict[int, Tile] = {}
        #: The first ID that no tileset has.
        self.end = 1
        for first, tileset in sorted(self._sets.items()):
            # A tileset may have grown since the map was saved, into the IDs of the next.
            self.tiles = {gid: tile for gid, tile in self.tiles.items() if gid < first}
            self.end = first + tileset.tile_count
            for number, tile in (tileset.tiles or {}).items():
                self.end = max(self.end, first + number + 1)  # a collection of images has gaps
                if tile.class_:
                    layer = (tile.properties or {}).get(LAYER_PROPERTY)
                    grid = next((key for key in GRID_KEYS if key == layer), None)
                    self.tiles[first + number] = Tile(str(tile.class_).strip(), grid)

    def tile(self, gid: int) -> Tile:
        """Raises `ValueError` for a tile without a class."""
        if (gid := gid & ID_BITS) in self.tiles:
            return self.tiles[gid]
        first = max((first for first in self._sets if first <= gid), default=None)
        if first is None or gid >= self.end:
            raise ValueError(Message("map_unknown_tile", gid=gid))
        name = short_repr(self._sets[first].name)
        raise ValueError(Message("map_no_class", id=gid - first, tileset=name))
