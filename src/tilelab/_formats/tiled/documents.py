"""Editing a map as XML or JSON, which pytiled-parser cannot do: it only reads."""

import base64
import gzip
import json
import re
import struct
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tilelab._errors import LevelError
from tilelab._formats.editing import edited, with_line_ends, with_line_feeds
from tilelab._formats.text import MAX_BYTES, MAX_MB
from tilelab._messages import Message

#: An XML element or a JSON object. Both give an attribute with `get`.
Node = Any
#: The global tile IDs of a layer, by row.
Gids = list[list[int]]
Scalar = str | int | float | bool

_TYPES = {str: "string", int: "int", float: "float", bool: "bool"}
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "": bytes,
    "gzip": partial(gzip.compress, mtime=0),
    "zlib": zlib.compress,
    "zstd": lambda data: import_module("zstd").compress(data),
}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Property(NamedTuple):
    """A custom property, or one member of a class property."""

    #: With dots, after those of the class properties that hold it.
    name: str
    #: Its attributes, as those of a property that stands alone and has a type of Python's.
    plain: dict[str, Any]
    replace: Callable[[Scalar], object]
    remove: Callable[[], object]


class Document(ABC):
    """A map or a tileset file. What is to be added is given as Tiled's JSON has it."""

    root: Node

    @abstractmethod
    def children(self, node: Node, kind: str) -> list[Node]:
        """`kind` is `tileset`, `tile`, or `layer` for layers and groups of any type."""

    @abstractmethod
    def type_of(self, node: Node) -> str:
        """`map`, `tilelayer`, `objectgroup`, `group` and so on."""

    @abstractmethod
    def properties(self, node: Node) -> Iterator[Property]: ...

    @abstractmethod
    def paint(self, layer: Node, gids: Gids) -> None:
        """Replace a layer's tiles, in the encoding that it has."""

    @abstractmethod
    def add_property(self, name: str, value: Scalar) -> None: ...

    @abstractmethod
    def add_layer(self, name: str) -> Node: ...

    @abstractmethod
    def add_tileset(self, tileset: dict[str, Any]) -> None: ...

    @abstractmethod
    def move_paths(self, moved: Callable[[str], str]) -> None:
        """Change each path to a tileset, an image, a template or any other file."""

    @abstractmethod
    def text(self) -> str: ...

    def layers(self, group: Node) -> Iterator[Node]:
        for node in self.children(group, "layer"):
            yield from self.layers(node) if self.type_of(node) == "group" else [node]

    def _new_layer(self, name: str) -> dict[str, Any]:
        sizes = {side: int(self.root.get(side)) for side in ("width", "height")}
        return {"id": int(self.root.get("nextlayerid", 0)), "name": name, **sizes}


def _base64(gids: Gids, compression: str | None) -> str:
    cells = list(chain(*gids))
    data = _COMPRESSORS[compression or ""](struct.pack(f"<{len(cells)}I", *cells))
    return base64.b64encode(data).decode()


def _plain(name: str, kind: str | None, value: Any) -> dict[str, Any]:
    """A file or a colour stays as it is written, and a list is spelled in JSON."""
    value = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value
    return {"name": name, "type": kind if kind in _TYPES.values() else "string", "value": value}


def _json_property(name: str, value: Scalar) -> dict[str, Any]:
    return {"name": name, "type": _TYPES[type(value)], "value": value}


class JsonDocument(Document):
    def __init__(self, data: bytes) -> None:
        self._text = data.decode(json.detect_encoding(data))
        self.root = json.loads(self._text)

    def children(self, node: Node, kind: str) -> list[Node]:
        return list(node.get(f"{kind}s", []))

    def type_of(self, node: Node) -> str:
        return str(node.get("type", "map"))

    def properties(self, node: Node) -> Iterator[Property]:
        for item in list(listed := node.get("properties", [])):
            name, value = item["name"], self._value(item)
            if isinstance(value, dict):
                yield from self._members(name, value)
            else:
                edits = partial(self._replace, item), partial(listed.remove, item)
                yield Property(name, _plain(name, item.get("type"), value), *edits)

    def _value(self, item: Node) -> Any:
        value = item["value"]
        return list(map(self._value, value)) if item.get("type") == "list" else value

    def _members(self, outer: str, table: dict[str, Any]) -> Iterator[Property]:
        for member, value in list(table.items()):
            name = f"{outer}.{member}"
            if isinstance(value, dict):
                yield from self._members(name, value)
            else:
                edits = partial(table.__setitem__, member), partial(table.pop, member)
                yield Property(name, _plain(name, None, value), *edits)

    @staticmethod
    def _replace(item: Node, value: Scalar) -> None:
        item.update(_json_property(item["name"], value))

    def paint(self, layer: Node, gids: Gids) -> None:
        is_encoded = layer.get("encoding") == "base64"
        layer["data"] = _base64(gids, layer.get("compression")) if is_encoded else [*chain(*gids)]

    def add_property(self, name: str, value: Scalar) -> None:
        self.root.setdefault("properties", []).append(_json_property(name, value))

    def add_layer(self, name: str) -> Node:
        layer = self._new_layer(name)
        layer |= {"type": "tilelayer", "x": 0, "y": 0, "opacity": 1, "visible": True}
        self.root["layers"].append(layer)
        self.root["nextlayerid"] = layer["id"] + 1
        return layer

    def add_tileset(self, tileset: dict[str, Any]) -> None:
        self.root["tilesets"].append(tileset)

    def move_paths(self, moved: Callable[[str], str]) -> None:
        def walk(node: Any) -> None:
            if isinstance(node, dict):
                keys = ["value"] if node.get("type") == "file" else ["source", "image", "template"]
                node.update({k: moved(node[k]) for k in keys if isinstance(node.get(k), str)})
                node = [value for key, value in node.items() if key != "value"]
            for item in node if isinstance(node, list) else ():
                walk(item)

        walk(self.root)

    def text(self) -> str:
        old = json.loads(self._text)
        if not old["layers"]:  # a new map
            return _laid_out(self.root, "", old["width"]) + "\n"
        new = edited(with_line_feeds(self._text), False, old, self.root)
        return with_line_ends(new, self._text)


def _laid_out(value: Any, indent: str, width: int) -> str:
    """JSON with a line for each property, tile and row of a layer."""
    inner = indent + " "
    if isinstance(value, dict) and not {"layers", "tiles", "data"}.isdisjoint(value):
        lines = [f'"{key}": {_laid_out(item, inner, width)}' for key, item in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], int):
        lines = [str(value[at : at + width])[1:-1] for at in range(0, len(value), width)]
    elif isinstance(value, list) and value:
        lines = [_laid_out(item, inner, width) for item in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}{closing}"


def _element(tag: str, attributes: dict[str, Any], *children: Element) -> Element:
    element = Element(tag, {key: str(value) for key, value in attributes.items()})
    element.extend(children)
    return element


def _set_value(element: Element, value: Scalar) -> Element:
    kept = {key: text for key, text in element.items() if key in ("name", "propertytype")}
    tail, text = element.tail, value if isinstance(value, str) else json.dumps(value)
    element.clear()
    element.tail = tail
    typed = {} if isinstance(value, str) else {"type": _TYPES[type(value)]}
    element.attrib = {"name": kept["name"], **typed, **kept, "value": text}
    return element


def _xml_property(name: str, value: Scalar) -> Element:
    return _set_value(Element("property", name=name), value)


def _insert(parent: Element, at: int, child: Element, depth: int) -> Element:
    """Add `child` on a line of its own, indented as Tiled does it."""
    ElementTree.indent(child, " ", depth)
    child.tail = (parent[at - 1].tail if at else parent.text) or "\n" + " " * (depth - 1)
    if at:
        parent[at - 1].tail = "\n" + " " * depth
    else:
        parent.text = "\n" + " " * depth
    parent.insert(at, child)
    return child


def _remove(parent: Element, child: Element) -> None:
    if at := list(parent).index(child):
        parent[at - 1].tail = child.tail
    parent.remove(child)


class XmlDocument(Document):
    def __init__(self, data: bytes) -> None:
        self._text = data.decode(errors="replace")  # only for its prolog and its layout
        parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
        self.root = ElementTree.fromstring(data, parser)

    def children(self, node: Node, kind: str) -> list[Node]:
        tags = ("layer", "group", "objectgroup") if kind == "layer" else (kind,)
        return [child for child in node if child.tag in tags]

    def type_of(self, node: Node) -> str:
        return "tilelayer" if node.tag == "layer" else str(node.tag)

    def properties(self, node: Node, outer: str = "") -> Iterator[Property]:
        for table in node.findall("properties"):
            for item in table.findall("property"):
                name, kind = outer + item.attrib["name"], item.get("type")
                if kind == "class":
                    yield from self.properties(item, f"{name}.")
                else:
                    edits = partial(_set_value, item), partial(_remove, table, item)
                    kind = "int" if kind == "object" else kind
                    yield Property(name, _plain(name, kind, self._value(item)), *edits)

    def _value(self, item: Element, is_item: bool = False) -> Any:
        """Text, except within a list, which the library does not read."""
        text, kind = item.get("value", item.text or ""), item.get("type")
        if kind == "list":
            return [self._value(one, True) for one in item.findall("item")]
        if kind == "class":
            members = item.findall("properties/property")
            return {member.attrib["name"]: self._value(member, True) for member in members}
        if kind in ("int", "float", "bool", "object"):
            return json.loads(text or "0") if is_item else text or "0"
        return text

    def paint(self, layer: Node, gids: Gids) -> None:
        data = layer.find("data")
        if data.get("encoding") == "base64":
            encoded = _base64(gids, data.get("compression"))
            data.text = data.text.replace(data.text.strip(), encoded)
        else:
            data[:], data.attrib = [], {"encoding": "csv"}
            data.text = "\n" + ",\n".join(",".join(map(str, row)) for row in gids) + "\n"

    def add_property(self, name: str, value: Scalar) -> None:
        if (table := self.root.find("properties")) is None:
            table = _insert(self.root, 0, Element("properties"), 1)
        _insert(table, len(table), _xml_property(name, value), 2)

    def add_layer(self, name: str) -> Node:
        layer = self._new_layer(name)
        self.root.set("nextlayerid", str(layer["id"] + 1))
        return _insert(self.root, len(self.root), _element("layer", layer, Element("data")), 1)

    def add_tileset(self, tileset: dict[str, Any]) -> None:
        own = {key: value for key, value in tileset.items() if not re.match("image|tiles$", key)}
        image = {side: tileset[f"image{side}"] for side in ("width", "height")}
        element = _element("tileset", own, _element("image", {"source": tileset["image"], **image}))
        for tile in tileset["tiles"]:
            listed = [_xml_property(one["name"], one["value"]) for one in tile["properties"]]
            tables = [_element("properties", {}, *listed)] if listed else []
            element.append(_element("tile", {"id": tile["id"], "type": tile["type"]}, *tables))
        before = (n + 1 for n, old in enumerate(self.root) if old.tag in ("properties", "tileset"))
        _insert(self.root, max(before, default=0), element, 1)

    def move_paths(self, moved: Callable[[str], str]) -> None:
        for element in self.root.iter():
            for key in ["value"] if element.get("type") == "file" else ["source", "template"]:
                if path := element.get(key):
                    element.set(key, moved(path))

    def text(self) -> str:
        body = ElementTree.tostring(self.root, "unicode")
        if found := _NOT_XML.search(body):
            raise LevelError(Message("map_not_xml", given=ascii(found[0])))
        body = body if " />" in self._text else body.replace(" />", "/>")
        prolog = re.search(r"(?s)\?>\s*+(.*?)<map\s", with_line_feeds(self._text))
        text = f'<?xml version="1.0" encoding="UTF-8"?>\n{prolog[1] if prolog else ""}{body}\n'
        return text.replace("\n", "\r\n") if "\r\n" in self._text else text


def parse(data: bytes) -> Document:
    """Each syntax says how its text is encoded."""
    if len(data) > MAX_BYTES:
        raise LevelError(Message("long_text", most=MAX_MB))
    try:
        return JsonDocument(data) if re.match(rb"[^<{]*+\{", data) else XmlDocument(data)
    except (ValueError, LookupError, SyntaxError, RecursionError) as error:
        raise LevelError(Message("map_syntax", problem=str(error))) from None


def opened(path: Path) -> Document:
    with path.open("rb") as stream:
        return parse(stream.read(MAX_BYTES + 1))


def blank(suffix: str, attributes: dict[str, Any]) -> Document:
    """A map with nothing in it."""
    if suffix == ".tmx":
        return XmlDocument(ElementTree.tostring(_element("map", attributes)).replace(b" /", b"/"))
    empty: dict[str, Any] = {"infinite": False, "properties": [], "tilesets": [], "layers": []}
    return JsonDocument(json.dumps({"type": "map"} | attributes | empty).encode())
