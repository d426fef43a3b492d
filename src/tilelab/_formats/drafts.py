"""What the readers of every format hand on: a level's keys, not yet checked, and their lines."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

TOO_DEEP = "the text is nested too deeply, or holds a huge number"
_ROW_PER_LINE = re.compile(r"""[^\n]*?[=:]\s*?(\"\"\"|'''|\[)[ \t]*\n""")


class Draft(NamedTuple):
    keys: dict[str, Any]
    #: Where the level starts, in a file that may hold several.
    line: int | None = None
    #: Its TOML or JSON, if the file holds nothing else.
    text: str = ""
    #: Each guess that the reader made, and its line.
    guesses: Sequence[tuple[int | None, str]] = ()
    #: The JSON object that held the level under its key `level`, if one did.
    wrapper: dict[str, Any] | None = None
    #: Whether it is a grid without rules; and then its rows' lines, and its rows as typed.
    bare: bool = False
    row_lines: Sequence[int] = ()
    typed: Sequence[str] = ()

    def line_of(self, key: str, row: int | None = None) -> int | None:
        """The line of a dotted key, or of one row of its grid. The parsers keep no positions."""
        if row is not None and row < len(self.row_lines):
            return self.row_lines[row]
        text, found = self.text, None
        for part in filter(None, key.split(".")):
            name = re.escape(part.strip("'"))
            spelling = rf"""(?m)(?:^|(?<=[{{,.]))[ \t]{{0,80}}\[?["']?{name}["']?[ \t]*[=:.\]]"""
            if match := re.compile(spelling).search(text, found or 0):
                found = match.start()
        if found is None:
            return self.line
        line = text.count("\n", 0, found) + 1
        if row is None or not (opening := _ROW_PER_LINE.match(text, found)):
            return line
        below = enumerate(text[opening.end() :].split("\n"), line + 1)
        rows = [(number, content) for number, content in below if content.strip()]
        return rows[row][0] if row < len(rows) and rows[0][1].strip() != "[" else line


class Unreadable(NamedTuple):
    problem: str
    line: int | None = None


Reading = Draft | Unreadable
