"""Telling a text's format, and handing it to that format's reader."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from tilelab._errors import LevelError
from tilelab._formats.drafts import Reading, Unreadable
from tilelab._formats.json_levels import is_json_level, read_json, read_json_line
from tilelab._formats.tatham import read_tatham_ids
from tilelab._formats.text import MAX_BYTES, TOO_LONG, checked, lines_of, size_of
from tilelab._level.cells import plain_text

_MOST_BLANK_LINES = 1000
_NOT_JSON = ("#", "//", "```")
_JSON_OBJECT = re.compile(r"""\s*+(?:\[\s*+)?\{\s*+(?:\}|//.*+\s*+"|["']?[^"'\n:{}]*+["']?\s*+:)""")
_FENCE = re.compile(r"^```\w*+[ \t\r]*+$", re.MULTILINE)  # around text copied from Markdown
_COMMENT = re.compile(r"^[ \t]*+(?://|#).*", re.MULTILINE)
_TOML_KEY = re.compile(
    r"""^[ \t]*+(?:(?:rules|version)[ \t]*+=|board[ \t]*+=[ \t]*+["']|size[ \t]*+=[ \t]*+\[)""",
    re.MULTILINE,
)


def _json_lines(lines: Iterable[str]) -> Iterator[Reading]:
    for number, line in enumerate(lines, 1):
        try:
            if size_of(line) - line.endswith("\n") > MAX_BYTES:
                yield Unreadable(TOO_LONG, number)
            elif (text := checked(line)).strip() and not text.lstrip().startswith(_NOT_JSON):
                yield from read_json_line(text, number)
        except LevelError as error:
            yield Unreadable(str(error), number)


def _whole_text(text: str, suffix: str) -> Iterable[Reading]:
    # A batch of JSON lines starts sooner without these.
    from tilelab._formats.literals import read_literals
    from tilelab._formats.tables import read_table
    from tilelab._formats.toml_levels import read_toml

    text = text.replace("\n\ufeff", "\n")  # where files were joined
    text = _FENCE.sub("", text) if "```" in text else text
    if not text.strip():
        return []
    if suffix != ".toml" and "{" in text and _JSON_OBJECT.match(code := _COMMENT.sub("", text)):
        return read_json(code)
    if suffix == ".toml" or ("=" in text and _TOML_KEY.search(text)):
        return [read_toml(text)]
    text = plain_text(text)
    return read_tatham_ids(text) or read_literals(text) or [read_table(text)]


def _opening(lines: Iterator[str], suffix: str) -> tuple[list[str], bool]:
    """The first lines of a text, and whether they begin a batch of JSON lines."""
    head: list[str] = []
    filled = 0
    for line in islice(lines, 0 if suffix == ".toml" else _MOST_BLANK_LINES):
        head.append(line)
        if line.strip() in ("[", "{"):
            break
        if suffix in (".jsonl", ".ndjson") or is_json_level(line):
            return head, True
        # A batch may start with a bad line, so the next two have a say as well.
        filled += bool(line.strip())
        if filled == 3 or len(line) > MAX_BYTES:
            break
    return head, False


def read_drafts(source: IO[str], suffix: str) -> Iterator[Reading]:
    """Every level in a stream. JSON lines are read as they arrive; all else is read whole."""
    lines = lines_of(source)
    head, is_batch = _opening(lines, suffix)
    if is_batch:
        yield from _json_lines(chain(head, lines))
        return
    text = "".join(head)
    text = (text + source.read(max(0, MAX_BYTES + 2 - len(text)))).lstrip("\ufeff")
    if size_of(text) > MAX_BYTES:
        raise LevelError(f"{TOO_LONG}; a batch of any length goes in a .jsonl file")
    yield from _whole_text(checked(text), suffix)
