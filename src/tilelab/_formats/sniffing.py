"""Telling a text's format, and handing it to that format's reader."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from tilelab._errors import LevelError
from tilelab._formats.drafts import Draft, Unreadable
from tilelab._formats.json_levels import read_json, read_json_line
from tilelab._formats.tatham import TATHAM_ID, read_tatham_id
from tilelab._formats.text import MAX_BYTES, decoded, size_of
from tilelab._level.cells import plain_text

_TOO_LONG = f"a level has at most {MAX_BYTES // 2**20} MB"
_JSON_OBJECT = re.compile(r"""\s*+(?:\[\s*+)?\{\s*+(?:\}|["']?[^"'\n:{}]*+["']?\s*+:)""")
_FENCE = re.compile(r"```\w*\s*")  # around text that was copied from Markdown
_COMMENT = re.compile(r"^[ \t]*+(?://|#).*", re.MULTILINE)
_JSON_GRID = re.compile(r"\s*+\[\s*+\[")
_TOML_KEY = re.compile(
    r"""^[ \t]*+(?:(?:rules|version)[ \t]*+=|board[ \t]*+=[ \t]*+["']|size[ \t]*+=[ \t]*+\[)""",
    re.MULTILINE,
)


def _is_json_object(line: str) -> bool:
    try:
        return line.startswith("{") and bool(json.loads(line))
    except (ValueError, RecursionError):
        return False


def _json_lines(lines: Iterable[str]) -> Iterator[Draft | Unreadable]:
    for number, line in enumerate(lines, 1):
        try:
            if size_of(line) - line.endswith("\n") > MAX_BYTES:
                yield Unreadable(_TOO_LONG, number)
            elif (text := decoded(line)).strip() and not _COMMENT.match(text):
                yield read_json_line(text, number)
        except LevelError as error:
            yield Unreadable(str(error), number)


def _whole_text(text: str, suffix: str) -> Iterable[Draft | Unreadable]:
    # A batch of JSON lines starts sooner without these.
    from tilelab._formats.literals import read_literals
    from tilelab._formats.tables import read_table
    from tilelab._formats.toml_levels import read_toml

    if not text.strip():
        return []
    if suffix != ".toml" and _JSON_OBJECT.match(code := _COMMENT.sub("", text)):
        return read_json(code)
    if suffix == ".toml" or _TOML_KEY.search(text):
        return [read_toml(text)]
    if _JSON_GRID.match(text) and "\\" in text:  # only JSON's own parser knows its escapes
        with suppress(ValueError, RecursionError):
            return [Draft({"board": json.loads(text)}, bare=True)]
    text = plain_text(text)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if any(TATHAM_ID.match(line.strip()) for _, line in lines[:3]):
        return (read_tatham_id(line, number) for number, line in lines if line.lstrip()[0] != "#")
    return read_literals(text) or [read_table(text)]


def read_drafts(lines: Iterator[str], suffix: str = "") -> Iterator[Draft | Unreadable]:
    """Every level in a text. JSON lines are read as they arrive; all else is read whole."""
    head: list[str] = []
    size = filled = 0
    lines = ("\n" if _FENCE.fullmatch(line) else line for line in lines)
    streams = False
    may_stream = suffix != ".toml"
    while not streams and (line := next(lines, None)) is not None:
        head.append(line)
        size += size_of(line)
        if suffix in (".jsonl", ".ndjson") and may_stream and line.strip() not in ("[", "{"):
            streams = True
        elif size > MAX_BYTES:
            raise LevelError(f"{_TOO_LONG}; a batch of any length goes in a .jsonl file")
        elif may_stream and line.strip():
            # A batch may start with a bad line, so the next two have a say as well.
            filled += 1
            streams = _is_json_object(line)
            may_stream = filled < 3 and line.strip() not in ("[", "{")
    if streams:
        yield from _json_lines(chain(head, lines))
    else:
        yield from _whole_text(decoded("".join(head)), suffix)
