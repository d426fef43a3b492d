"""Parsing a map with pytiled-parser.

The library insists on attributes that Tiled's reference makes optional, and fails on parts that a
level does not need, such as an unset colour or a lost object template. So it is given a copy of
the map and its tilesets that has the former and lacks the latter.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import pytiled_parser

from tilelab._errors import LevelError
from tilelab._formats.tiled.documents import Document, Node, Property, XmlDocument, opened
from tilelab._level.field_errors import at
from tilelab._messages import Message, message_of

_LAYER = {"name": "", "opacity": 1, "visible": 1, "offsetx": 0, "offsety": 0}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "map": {"version": "", "tiledversion": "", "orientation": "orthogonal", "renderorder": ""}
    | {"infinite": 0, "nextlayerid": 0, "nextobjectid": 0},
    "tileset": {"name": "", "tilecount": 1 << 16}
    | dict.fromkeys(("tilewidth", "tileheight", "columns", "margin", "spacing"), 0),
    "tile": {},
    "tilelayer": _LAYER,
    "group": _LAYER,
    "objectgroup": _LAYER | {"draworder": ""},
}
#: The attributes without a default that a level needs.
_NEEDED = "width", "height", "tilewidth", "tileheight", "firstgid", "source", "id", "type", "class"
_PARTS = {"map": ("tileset", "layer"), "group": ("layer",), "tileset": ("tile",)}


def _attributes(node: Node, kind: str) -> dict[str, Any]:
    given = {key: node.get(key) for key in (*_NEEDED, *_DEFAULTS[kind])}
    return _DEFAULTS[kind] | {key: value for key, value in given.items() if value is not None}


def _parts(document: Document, node: Node, kind: str) -> Iterator[tuple[str, Node, str]]:
    """Each child that counts: what it is listed as, itself, and its kind."""
    for part in _PARTS.get(kind, ()):
        for child in document.children(node, part):
            if (inner := document.type_of(child) if part == "layer" else part) in _DEFAULTS:
                yield part, child, inner


def _properties(document: Document, node: Node, kind: str) -> list[Property]:
    """Flat, since the library has no class properties."""
    found: dict[str, Property] = {}
    for item in document.properties(node) if kind in ("map", "tile") else ():
        if found.setdefault(item.name, item) is not item and kind == "map":
            raise LevelError(Message("key_twice", given=repr(item.name)))
    return list(found.values())


def _json_copy(document: Document, node: Node, kind: str) -> dict[str, Any]:
    copy = _attributes(node, kind)
    copy |= {f"{part}s": [] for part in _PARTS.get(kind, ())}
    copy["properties"] = [item.plain for item in _properties(document, node, kind)]
    for part, child, inner in _parts(document, node, kind):
        copy[f"{part}s"].append(_json_copy(document, child, inner))
    if node.get("encoding") == "base64":
        copy |= {"encoding": "base64", "compression": node.get("compression", "")}
    return copy | {"data": node.get("data"), "objects": []}


def _xml_copy(document: Document, node: Node, kind: str) -> Element:
    copy = Element(node.tag, {key: str(value) for key, value in _attributes(node, kind).items()})
    SubElement(copy, "properties").extend(
        [Element("property", item.plain) for item in _properties(document, node, kind)]
    )
    copy.extend([_xml_copy(document, *part[1:]) for part in _parts(document, node, kind)])
    if (data := deepcopy(node.find("data"))) is not None:
        if data.get("encoding") is None:  # an element for each tile, which the library lacks
            data.text = ",".join(tile.get("gid", "0") for tile in data.iter("tile"))
        copy.append(data)
    return copy


def _copy(document: Document, kind: str) -> bytes:
    if isinstance(document, XmlDocument):
        return ElementTree.tostring(_xml_copy(document, document.root, kind))
    return json.dumps(_json_copy(document, document.root, kind)).encode()


def _tileset_copy(path: Path) -> bytes:
    try:
        if not path.is_file():  # nor a pipe or a device, which might never end
            raise LevelError(Message("base_missing"))
        with damage_named():
            return _copy(opened(path), "tileset")
    except (LevelError, OSError) as error:
        problem = getattr(error, "strerror", None) or message_of(error)
        raise LevelError(Message("map_tileset", problem=at(str(path), problem))) from None


@contextmanager
def damage_named() -> Iterator[None]:
    """The library and its decompressors have no error class in common."""
    try:
        yield
    except LevelError:
        raise
    except Exception as error:
        if "zstd" in str(error) and not find_spec("zstd"):
            raise LevelError(Message("map_zstd")) from None
        problem = f"{type(error).__name__}: {error}"[:200]
        raise LevelError(Message("map_damaged", problem=problem)) from None


def parsed(document: Document, folder: Path) -> pytiled_parser.TiledMap:
    """The library's model of a map whose paths start from `folder`."""
    with TemporaryDirectory(prefix="tilelab-") as scratch, damage_named():
        document = deepcopy(document)
        for number, tileset in enumerate(document.children(document.root, "tileset")):
            if source := tileset.get("source"):
                name, content = f"{number}.tsx", _tileset_copy(folder / source.replace("\\", "/"))
                Path(scratch, name).write_bytes(content)
                (tileset.attrib if isinstance(tileset, Element) else tileset)["source"] = name
        (path := Path(scratch, "map")).write_bytes(_copy(document, "map"))
        return pytiled_parser.parse_map(path)
