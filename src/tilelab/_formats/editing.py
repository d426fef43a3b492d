"""Changing values in TOML or JSON text, and leaving all the rest as it was written."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from tilelab._formats.syntax import (
    KeyPath,
    Node,
    Section,
    indent_at,
    json_values,
    relisted,
    scalar,
    spliced,
    toml_sections,
)
from tilelab._formats.writing import inline_toml, json_value, toml_key, toml_value

#: In place of the value of a key that is not there.
_ABSENT: Any = object()
Change = tuple[KeyPath, Any, Any]


def same(one: Any, other: Any) -> bool:
    """Equality, except that True is not 1."""
    if one != other:
        return False
    if isinstance(one, dict):
        return all(same(item, other[key]) for key, item in one.items())
    if isinstance(one, list):
        return all(map(same, one, other))
    return isinstance(one, bool) == isinstance(other, bool)


def aligned(old: Sequence[Any], new: Sequence[Any]) -> list[int | None]:
    """For each new item, the index of the old one that it is or replaces."""
    if len(old) == len(new) and not any(isinstance(item, dict) for item in old):
        return list(range(len(old)))
    before, after = ([json.dumps(i, sort_keys=True, default=str) for i in x] for x in (old, new))
    shared = min(len(old), len(new))
    start = next((n for n in range(shared) if before[n] != after[n]), shared)
    tail = next((n for n in range(shared - start) if before[~n] != after[~n]), shared - start)
    before, after = before[start : len(old) - tail], after[start : len(new) - tail]
    found: dict[int, int] = {}
    steps = SequenceMatcher(None, before, after).get_opcodes()
    for step, a, b, c, d in steps:
        if step == "equal":
            found.update(zip(range(c, d), range(a, b), strict=True))
    free = {before[n]: n for n in set(range(len(before))).difference(found.values())}
    for n, item in enumerate(after):
        if n not in found and item in free:  # it was moved
            found[n] = free.pop(item)
    used = set(found.values())
    for _, a, b, c, d in steps:
        replaced = (n for n in range(a, b) if n not in used)
        found.update(zip([n for n in range(c, d) if n not in found], replaced, strict=False))
    middle = (start + found[n] if n in found else None for n in range(len(after)))
    return [*range(start), *middle, *range(len(old) - tail, len(old))]


def _changes(path: KeyPath, old: Any, new: Any, tables: Collection[KeyPath]) -> Iterator[Change]:
    """The differences, followed down into those `tables` that headers or dotted keys make."""
    if same(old, new):
        return
    if path in tables and isinstance(new, dict) and (old is _ABSENT or isinstance(old, dict)):
        old = {} if old is _ABSENT else old
        for key in old | new:
            yield from _changes((*path, key), old.get(key, _ABSENT), new.get(key, _ABSENT), tables)
    else:
        yield path, old, new


def _outer(paths: Collection[KeyPath]) -> set[KeyPath]:
    return {(), *(path[:length] for path in paths for length in range(len(path)))}


def _is_within(path: KeyPath, outer: KeyPath) -> bool:
    return path[: len(outer)] == outer


def _dotted(path: KeyPath) -> str:
    return ".".join(toml_key(name) for name in path if isinstance(name, str))


class _Values:
    """New text for the values of one text: strings, lists in brackets and tables in braces."""

    def __init__(self, text: str, toml: bool) -> None:
        self.text, self.toml = text, toml
        self._escapes = not toml and text.isascii() and "\\u" in text

    def fresh(self, value: Any, key: str = "", indent: str = "") -> str:
        """A level's own `key` may take several lines."""
        if self.toml:
            return toml_value(key, value) if key else inline_toml(value)
        if key and "\n" in self.text.strip():
            return json_value(key, value, indent)
        separators = (", ", ": ") if '": ' in self.text else (",", ":")
        return json.dumps(value, ensure_ascii=self._escapes, separators=separators)

    def edited(self, node: Node, old: Any, new: Any, key: str = "", is_level: bool = False) -> str:
        literal = self.text[node.start : node.end]
        if same(old, new):
            return literal
        was_table = old is _ABSENT or isinstance(old, dict)
        if literal[0] == "{" and was_table and isinstance(new, dict) and node.items:
            return self._table(node, old, new, is_level)
        is_list = literal[0] == "[" and isinstance(old, list) and isinstance(new, list)
        if is_list and new and len(old) == len(node.items) > 0:
            return self._list(node, old, new)
        if literal[0] not in "[{":
            written = scalar(literal, self.toml)
            if same(written.isoformat() if hasattr(written, "isoformat") else written, new):
                return literal
            if isinstance(written, str) and isinstance(new, str):
                return self._string(literal, new)
            if isinstance(written, float) and type(new) is int and abs(new) < 2**53:
                new = float(new)  # JavaScript cannot tell the two apart
        return self.fresh(new, key, indent_at(self.text, node.head))

    def _string(self, literal: str, new: str) -> str:
        """In the same quotes, if it needs no escapes there."""
        quote = literal[:3] if literal[:3] in ('"""', "'''") else literal[0]
        bare = new.replace("\n", "").replace("\t", "") if len(quote) == 3 else new
        if self._escapes or re.search(rf"[\0-\x1f\x7f\\{quote[0]}]", bare):
            return self.fresh(new)
        # A line end just after the quotes is not part of the string.
        return quote + "\n" * ("\n" in (literal[3:4], new[:1]) and len(quote) == 3) + new + quote

    def _bracketed(self, node: Node, items: list[tuple[int | None, str]]) -> str:
        inside = relisted(self.text, (node.start + 1, node.end - 1), node.items, items)
        return self.text[node.start] + inside + self.text[node.end - 1]

    def _list(self, node: Node, old: list[Any], new: list[Any]) -> str:
        # Cells are text in a level's data, but a file may have them as numbers.
        numbers = any(
            isinstance(value, str) and self.text[item.start : item.end].isdecimal()
            for value, item in zip(old, node.items, strict=True)
        )
        items: list[tuple[int | None, str]] = []
        for was, value in zip(aligned(old, new), new, strict=True):
            is_changed = was is None or not same(old[was], value)
            if is_changed and numbers and re.fullmatch("[1-9][0-9]{0,8}", str(value)):
                value = int(value)
            text = (
                self.fresh(value) if was is None else self.edited(node.items[was], old[was], value)
            )
            items.append((was, text))
        return self._bracketed(node, items)

    def _table(self, node: Node, old: Any, new: dict[str, Any], is_level: bool) -> str:
        text, model = self.text, node.items[-1]
        places = {item.path: index for index, item in enumerate(node.items)}
        texts = {index: text[item.head : item.end] for index, item in enumerate(node.items)}
        added: list[tuple[int | None, str]] = []
        for path, was, value in _changes((), old, new, _outer(places)):
            key = str(path[0]) if is_level else ""
            if path in places and value is not _ABSENT:
                item = node.items[places[path]]
                written = self.edited(item, was, value, key)
                texts[places[path]] = text[item.head : item.start] + written
                continue
            for gone in [inner for inner in places if _is_within(inner, path)]:
                del texts[places[gone]]
            if value is not _ABSENT:
                name = _dotted(path) if self.toml else self.fresh(path[0])
                sign = re.search(r" *[=:] *\Z", text[model.head : model.start])
                written = self.fresh(value, key, indent_at(text, model.head))
                added.append((None, name + (sign[0] if sign else ": ") + written))
        return self._bracketed(node, [*texts.items(), *added])


class _Document:
    """The edits to the lines of a TOML text."""

    def __init__(self, text: str) -> None:
        self._text, self._values = text, _Values(text, toml=True)
        self._sections = toml_sections(text)
        self._nodes = {node.path: node for section in self._sections for node in section.items}
        self._headers = {section.header.path: section for section in self._sections}
        self._tables = _outer([*self._nodes, *self._headers]) | self._headers.keys()
        self._splices: list[tuple[int, int, str]] = []
        #: They go in last, so that no new key lands below one.
        self._new_sections: list[tuple[int, int, str]] = []

    def edited(self, old: Any, new: Any) -> str:
        self._change((), old, new)
        return spliced(self._text, self._splices + self._new_sections)

    def _change(self, outer: KeyPath, before: Any, after: Any) -> None:
        for path, old, new in _changes(outer, before, after, self._tables):
            is_tables = isinstance(new, list) and new and all(isinstance(i, dict) for i in new)
            if new is not _ABSENT and (node := self._nodes.get(path)):
                text = self._values.edited(node, old, new, "" if path[1:] else str(path[0]))
                self._splices.append((node.start, node.end, text))
            elif is_tables and isinstance(old, list) and (*path, 0) in self._headers:
                self._change_tables(path, old, new)
            else:
                self._remove(path)
                if new is not _ABSENT:
                    self._add(path, new)

    def _change_tables(self, path: KeyPath, old: list[Any], new: list[Any]) -> None:
        """An array of tables. One that has moved is written anew."""
        first = self._headers[(*path, 0)].header.head
        last, kept = -1, set()
        for was, table in zip(aligned(old, new), new, strict=True):
            if was is not None and was > last:
                self._change((*path, was), old[was], table)
                kept.add(last := was)
                continue
            text = self._section(f"[[{_dotted(path)}]]", table)
            at = self._line_start(first) if last < 0 else self._end_of((*path, last))
            self._new_sections.append((at, at, f"{text}\n" if last < 0 else f"\n{text}"))
        for index in set(range(len(old))) - kept:
            self._remove((*path, index))

    def _section(self, header: str, table: dict[str, Any]) -> str:
        lines = (f"{toml_key(key)} = {inline_toml(value)}\n" for key, value in table.items())
        return f"{header}\n{''.join(lines)}"

    def _line_start(self, at: int) -> int:
        start = self._text.rfind("\n", 0, at) + 1
        return start + self._text.startswith("\ufeff", start)

    def _line_end(self, at: int) -> int:
        return self._text.index("\n", at) + 1

    def _end(self, section: Section) -> int:
        if not (section.items or section.header.path):
            return self._line_start(section.header.head)
        return self._line_end([section.header, *section.items][-1].end)

    def _end_of(self, path: KeyPath) -> int:
        return max(self._end(s) for inner, s in self._headers.items() if _is_within(inner, path))

    def _remove(self, path: KeyPath) -> None:
        for section in self._sections:
            for node in section.header, *section.items:
                if _is_within(node.path, path):
                    start = self._line_start(node.head)
                    start -= node is section.header and self._text.endswith("\n\n", 0, start)
                    self._splices.append((start, self._line_end(node.end), ""))

    def _add(self, path: KeyPath, value: Any) -> None:
        parent = path[:-1]
        if parent and isinstance(value, dict) and any(p[:-1] == parent for p in self._headers):
            at = self._end_of(parent)  # like its siblings
            self._new_sections.append((at, at, "\n" + self._section(f"[{_dotted(path)}]", value)))
            return
        owner = max((outer for outer in self._headers if _is_within(parent, outer)), key=len)
        section = self._headers[owner]
        kin = [node for node in section.items if _is_within(node.path, parent)] or section.items
        at = self._line_end(kin[-1].end) if kin else self._end(section)
        indent = indent_at(self._text, kin[-1].head) if kin else ""
        text = self._values.fresh(value, "" if parent else str(path[0]))
        self._splices.append((at, at, f"{indent}{_dotted(path[len(owner) :])} = {text}\n"))


def _json_level(text: str) -> Node:
    """The object with a level's keys, inside any list or wrapper."""
    node = next(json_values(text))
    node = node.items[0] if text[node.start] == "[" else node
    inner = (item for item in node.items if item.path == ("level",) and text[item.start] == "{")
    return next(inner, node)


def edited(text: str, toml: bool, old: dict[str, Any], new: dict[str, Any]) -> str:
    """A level's text, changed only where `new` differs from `old`. Lines end with a line feed."""
    if toml:
        body = text.rstrip("\x1a")
        added = "" if body.endswith("\n") else "\n"
        return _Document(body + added).edited(old, new).removesuffix(added) + text[len(body) :]
    node = _json_level(text)
    written = _Values(text, toml).edited(node, old, new, is_level=True)
    return spliced(text, [(node.start, node.end, written)])


def renamed(text: str, toml: bool, key: str, name: str) -> str:
    """A level's text, with another name for one of its keys."""
    nodes = toml_sections(text)[0].items if toml else _json_level(text).items
    found = (node for node in nodes if node.path == (key,))
    splices = [(n.head, n.start, text[n.head : n.start].replace(key, name, 1)) for n in found]
    return spliced(text, splices)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def with_line_ends(text: str, original: str) -> str:
    """`text`, whose lines end with a line feed, with the line ends that they have in `original`."""
    if "\r" not in original:
        return text
    *old, _ = with_line_feeds(original).split("\n")
    *new, rest = text.split("\n")
    ends, at = [], 0
    for line in old:
        at += len(line)
        ends.append("\r\n" if original.startswith("\r\n", at) else original[at])
        at += len(ends[-1])
    usual = max(sorted(set(ends)), key=ends.count)
    was = aligned(old, new) if len(set(ends)) > 1 else [None] * len(new)
    lines = (line + (usual if n is None else ends[n]) for line, n in zip(new, was, strict=True))
    return "".join(lines) + rest
