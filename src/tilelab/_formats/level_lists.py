"""Taking a file with several levels apart, and putting it together with other ones."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from tilelab._formats.drafts import Draft
from tilelab._formats.editing import same, with_line_ends, with_line_feeds
from tilelab._formats.reading import drafts_in
from tilelab._formats.rewriting import Data, data_of, only_draft
from tilelab._formats.sources import (
    Among,
    Source,
    entries,
    is_json,
    reads_as,
)
from tilelab._formats.syntax import Node, indent_at, json_values, relisted
from tilelab._formats.writing import text_of


class _Frame(NamedTuple):
    """Where the levels stand in a file with several."""

    text: str
    nodes: Sequence[Node]
    inside: tuple[int, int]
    comma: str
    is_json: bool

    def part(self, index: int) -> str:
        node = self.nodes[index]
        return indent_at(self.text, node.head) + self.text[node.head : node.end] + "\n"


def _frame(file: Source) -> _Frame:
    # The first line, too, then follows a line end.
    text = "\n" + with_line_feeds(file.text).removeprefix("\ufeff")
    drafts = [draft for draft in drafts_in(file.text, file.name) if isinstance(draft, Draft)]
    with suppress(ValueError, IndexError):
        values = list(json_values(text))
        if len(values) == 1 and len(values[0].items) == len(drafts):
            [whole] = values
            return _Frame(text, whole.items, (whole.start + 1, whole.end - 1), ",", True)
        if "{" in (text[values[0].start], text[values[0].items[0].start]) and not drafts[0].bare:
            lists = (node.items if text[node.start] == "[" else [node] for node in values)
            return _Frame(
                text, [node for nodes in lists for node in nodes], (0, len(text)), "", True
            )
    # Game IDs and arrays take whole lines: up to the last row, and the brackets that close it.
    starts = [match.end() for match in re.finditer("\n", text)]
    nodes, end = list[Node](), 0
    for draft in drafts:
        last = starts[(draft.row_lines[-1] if draft.row_lines else draft.line or 1) - 1]
        found = re.compile(r"(?m)^(?![ \t]*(?:#|//|$))").search(text, end + 1)
        closed = re.compile(r".*(?:\s*\n[ \t]*[\]})].*)*").match(text, last)
        head, end = found.start() if found else last, closed.end() if closed else last
        nodes.append(Node(head, head, end, ()))
    return _Frame(text, nodes, (0, len(text)), "", False)


def parts_of(file: Source, levels: list[Data], bases: Among) -> Iterator[Source]:
    frame, digest = _frame(file), digest_of(file)
    for index, level in enumerate(levels):
        text = frame.part(index) if index < len(frame.nodes) else ""
        part = replace(
            file, text=with_line_ends(text, file.text[:9999]), within=digest, index=index
        )
        if not reads_as(part, level, bases):  # as when arrays share a line
            part = replace(part, text=text_of(level, "jsonl"))
        yield replace(part, sent=level, bases=bases.texts(part))


def digest_of(file: Source) -> str:
    return hashlib.sha256(json.dumps([file.name, file.text]).encode()).hexdigest()[:16]


def joined(file: Source, parts: Sequence[tuple[Data, Source]], bases: Among) -> Source | None:
    """A file with these levels in place of its own, if it can hold them."""
    frame, digest, items = _frame(file), digest_of(file), list[tuple[int | None, str]]()
    one_line = not any("\n" in frame.text[node.head : node.end] for node in frame.nodes)
    for level, part in parts:
        text = with_line_feeds(part.text).removeprefix("\ufeff").strip()
        if frame.is_json:
            is_bare = part.within == digest and only_draft(text, "").bare
            is_object = is_json(part) and text[0] + text[-1] == "{}"
            if not (is_bare or is_object) or (one_line and "\n" in text):
                wrapper = only_draft(part.text, part.name).wrapper
                text = text_of(level, "jsonl" if one_line else "json", wrapper).strip()
                text = text.replace("\n", "\n" + indent_at(frame.text, frame.nodes[0].head))
        items.append((part.index if part.within == digest else None, text))
    start, end = frame.inside
    inside = relisted(frame.text, frame.inside, frame.nodes, items, frame.comma)
    text = (frame.text[:start] + inside + frame.text[end:]).removeprefix("\n")
    mark = "\ufeff" * file.text.startswith("\ufeff")
    wanted = [data_of(level) for level, _ in parts]
    texts = [file.text, mark + with_line_ends(text, file.text)]
    if frame.is_json and not frame.comma:  # some of its lines may be lists
        texts.append(with_line_ends("".join(f"{item}\n" for _, item in items), file.text))
    is_in_order = [was for was, _ in items] == list(range(len(items)))
    for text in texts[not (is_in_order and all(wanted)) :]:
        found = [e.level and e.level.to_dict() for e in entries(text, file.name, file.how, bases)]
        is_as_typed = text is not file.text or all(
            not reads_as(replace(part, text=frame.part(part.index)), level)
            or with_line_feeds(part.text) == frame.part(part.index)
            for level, (_, part) in zip(wanted, parts, strict=True)
        )
        if same(found, wanted) and is_as_typed:
            return replace(file, text=text)
    return None
