"""Finding the line of a key in TOML or JSON by its spelling: the parsers keep no positions."""

import re

_ROW_PER_LINE = re.compile(r"""[^\n]*?[=:]\s*?(\"\"\"|'''|\[)[ \t]*\n""")


def line_of(text: str, key: str, row: int | None) -> int | None:
    """The line of a dotted key, or of one row of its grid."""
    found, start = None, 0
    for part in filter(None, key.split(".")):
        name = re.escape(part.strip("'"))
        spelling = rf"""(?:^|(?<=[{{,.]))[ \t]{{0,80}}\[?["']?{name}["']?[ \t]*[=:.\]]"""
        if match := re.compile(spelling, re.MULTILINE).search(text, start):
            found = start = match.start()
    if found is None:
        return None
    line = text.count("\n", 0, found) + 1
    if row is None or not (opening := _ROW_PER_LINE.match(text, found)):
        return line
    below = enumerate(text[opening.end() :].split("\n"), line + 1)
    rows = [(number, content) for number, content in below if content.strip()]
    one_row_a_line = row < len(rows) and rows[0][1].strip() != "["
    return rows[row][0] if one_row_a_line else line
