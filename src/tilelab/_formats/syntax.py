"""Where the keys and values of sound TOML or JSON stand in its text. The parsers keep no places."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tilelab._formats.writing import LINE_WIDTH

#: Keys and list indexes, from the outside in.
KeyPath = tuple[str | int, ...]

#: Spaces and comments, and what else the readers pass over.
_TRIVIA = re.compile(r"(?:[\s\ufeff\x1a]++|(?:#|//|```).*+)*+")
_REMARK = re.compile(r"(?:[ \t]*+(?:#|//).*+)?")
_STRING = r""""(?:[^"\\]++|\\.)*+"|'[^']*+'"""
_WORD = r"[^\s,\]}#/\x1a]++"
_SCALAR = re.compile(
    rf'''(?s)"""(?:[^"\\]++|\\.|"(?!""))*+"{{3,5}}|\'\'\'.*?'{{3,5}}|{_STRING}'''
    rf"|{_WORD}(?: [0-9]{{2}}:{_WORD})?"  # a date and a time may have a space between them
)
_NAME = re.compile(rf"{_STRING}|[\w-]++")
_DOTTED = rf"(?:{_NAME.pattern})(?:\s*+\.\s*+(?:{_NAME.pattern}))*+"
_KEY = re.compile(rf"({_DOTTED}){_TRIVIA.pattern}[=:]")
_HEADER = re.compile(rf"(\[\[?)\s*+({_DOTTED})\s*+\]\]?")


class Node(NamedTuple):
    """A value. It begins at `start`, and its key, if it has one, at `head`."""

    head: int
    start: int
    end: int
    path: KeyPath
    #: What is between its brackets or braces.
    items: Sequence["Node"] = ()


class Section(NamedTuple):
    """A TOML header, and the keys below it. The first section has no header."""

    header: Node
    items: list[Node]


def scalar(literal: str, toml: bool) -> Any:
    return tomllib.loads(f"value = {literal}")["value"] if toml else json.loads(literal)


def _names(key: str, toml: bool) -> KeyPath:
    names = _NAME.findall(key)
    return tuple(scalar(name, toml) if "\\" in name else _unquoted(name) for name in names)


def _unquoted(name: str) -> str:
    return name[1:-1] if name[0] in "\"'" else name


def _matched(pattern: re.Pattern[str], text: str, at: int) -> re.Match[str]:
    if not (found := pattern.match(text, at)):
        raise ValueError(f"neither TOML nor JSON at character {at}")
    return found


def _skip(text: str, at: int) -> int:
    return _matched(_TRIVIA, text, at).end()


def _node(text: str, head: int, toml: bool, keyed: bool = False) -> Node:
    start, path = head, KeyPath()
    if keyed:
        key = _matched(_KEY, text, head)
        start, path = _skip(text, key.end()), _names(key[1], toml)
    if text[start] not in "[{":
        return Node(head, start, _matched(_SCALAR, text, start).end(), path)
    items, at = [], _skip(text, start + 1)
    while text[at] not in "]}":
        items.append(_node(text, at, toml, keyed=text[start] == "{"))
        at = _skip(text, items[-1].end)
        at = _skip(text, at + 1) if text[at] == "," else at
    return Node(head, start, at + 1, path, items)


def json_values(text: str) -> Iterator[Node]:
    at = 0
    while (at := _skip(text, at)) < len(text):
        if text[at] == ",":  # after a line of JSON lines
            at += 1
        else:
            yield (node := _node(text, at, toml=False))
            at = node.end


def toml_sections(text: str) -> list[Section]:
    """Each path is whole: it starts at the top, and has an index for each `[[header]]`."""
    at = _skip(text, 0)
    sections, counts = [Section(Node(at, at, at, ()), [])], Counter[KeyPath]()
    while (at := _skip(text, at)) < len(text):
        if header := _HEADER.match(text, at):
            *outer, last = _names(header[2], toml=True)
            path = KeyPath()
            for name in outer:
                path += (name,)
                path += (counts[path] - 1,) if counts[path] else ()
            path += (last,)
            if header[1] == "[[":
                counts[path] += 1
                path += (counts[path] - 1,)
            sections.append(Section(Node(at, at, header.end(), path), []))
            at = header.end()
        else:
            node = _node(text, at, toml=True, keyed=True)
            sections[-1].items.append(node._replace(path=sections[-1].header.path + node.path))
            at = node.end
    return sections


def indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def spliced(text: str, splices: Sequence[tuple[int, int, str]]) -> str:
    """`text` with new text for some spans. Insertions at one place keep their order."""
    parts, at = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        parts += [text[at:start], new]
        at = max(at, end)
    return "".join(parts) + text[at:]


class _Gap(NamedTuple):
    """What stands between two items of a list."""

    #: Up to the comma and with it; then a comment on that line.
    comma: str
    remark: str
    #: Lines of comments, and the space before the next item.
    notes: str
    space: str


def _gap(text: str) -> _Gap:
    at = _skip(text, 0)
    at = at + 1 if text[at : at + 1] == "," else 0
    remark = _matched(_REMARK, text, at)
    notes = text[remark.end() :].rstrip()
    return _Gap(text[:at], remark[0], notes, text[remark.end() + len(notes) :])


def relisted(
    text: str,
    inside: tuple[int, int],
    nodes: Sequence[Node],
    items: Sequence[tuple[int | None, str]],
    comma: str = ",",
) -> str:
    """The span `inside` of a list, with `items` in place of its `nodes`.

    An item is the index of the node that it was, if any, and its text. It takes that node's
    comments along. The comments above a node that is gone stay, since they may head a group.
    """
    if not nodes:
        return ", ".join(item for _, item in items) + text[slice(*inside)]
    if [was for was, _ in items] == list(range(len(nodes))):
        pairs = zip(nodes, items, strict=True)
        splices = [(n.head - inside[0], n.end - inside[0], item) for n, (_, item) in pairs]
        return spliced(text[slice(*inside)], splices)
    edges = [inside[0], *(edge for node in nodes for edge in (node.head, node.end)), inside[1]]
    gaps = [_gap(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    first, last = gaps[0], gaps[-1]
    breaks = [gap.space for gap in gaps[:-1] if "\n" in gap.space]
    new_line = "\n" + (breaks[-1].rpartition("\n")[2] if breaks else "")
    spaces = [gap.space for gap in gaps[1:-1]] or [new_line if breaks else " "]
    [(usual, _)] = Counter(spaces).most_common(1)
    # Comments above the first item alone are about the whole list.
    heading = "" if any(gap.notes for gap in gaps[1:-1]) else first.notes
    kept, notes, left = {index for index, _ in items}, dict[int | None, str](), ""
    for index, gap in enumerate(gaps[:-1]):
        left += "" if index == 0 and heading else gap.notes
        if index in kept:
            notes[index], left = left, ""
        elif gaps[index + 1].remark and "\n" not in gap.space:  # it is about the whole line
            left += new_line + gaps[index + 1].remark.lstrip()
    parts, commented, width = [first.remark, heading], bool(first.remark or heading), 0
    for place, (was, item) in enumerate(items):
        is_repeat = was not in notes
        above = notes.pop(was, "")
        after = _Gap("", "", "", "") if was is None or is_repeat else gaps[was + 1]
        space = first.space if place == 0 else gaps[was].space if was and not is_repeat else usual
        is_full = is_repeat and breaks and width + len(item) + 3 > LINE_WIDTH
        if (commented or above or is_full) and "\n" not in space:
            space = new_line
        mark = after.comma or comma
        if place == len(items) - 1 and not last.comma:
            mark = mark[:-1] if mark[:-1].strip() else ""
        parts += [above, space, item, mark, after.remark]
        width = width * ("\n" not in space) + len(space + item + mark)
        commented = bool(after.remark)
    closing = last.space
    if (left or (commented and not last.notes)) and "\n" not in closing:
        closing = "\n" + closing
    return "".join([*parts, left, last.notes, closing])
