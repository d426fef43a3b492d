"""Reading players' results as analytics tools and spreadsheets export them."""

import csv
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from tilelab._errors import LevelError, TilelabError
from tilelab._formats.text import as_text, checked
from tilelab._level.field_errors import short_repr

#: The usual headers of each column, in lower case and without spaces or punctuation.
_COUNTED = r"(?:n|num|numberof|total|sum|sumof)?(?:{})(?:count|total|sum)?"
_HEADERS = {
    "level": r"(?:level|stage|lvl)(?:id|name|number|num|no|file)?|关卡(?:id|名|名称|编号)?",
    "attempts": _COUNTED.format("attempts?|tries|plays|starts|games") + "|尝试(?:次数)?|挑战次数",
    "wins": _COUNTED.format("wins?|won|success(?:es)?|completions?|passes")
    + "|(?:胜利|通关)(?:次数)?",
}
_DELIMITERS = ",;\t|"
#: The header is among so many lines, below any title.
_MOST_TITLE_LINES = 20
_GAPS = {"", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}
_FLAGS = {"true": 1, "yes": 1, "false": 0, "no": 0}
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,. '])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,]0+)?")
_MOST_ATTEMPTS = 10**15

#: Each row's place, for messages, and its level, attempts and wins.
Rows = Iterable[tuple[str, Sequence[str]]]


class Counts(NamedTuple):
    attempts: int = 0
    wins: int = 0


class Results(NamedTuple):
    #: By the level as the table names it.
    counts: dict[str, Counts]
    warnings: list[str]


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).strip("\ufeff")


def _word(header: str) -> str:
    return re.sub(r"[\W_]+", "", _folded(header))


def _places(header: Sequence[str], columns: Mapping[str, str]) -> dict[str, list[int]]:
    """The columns that each role could mean. A role's own name beats its other headers."""
    words = list(map(_word, header))
    found = {}
    for role, usual in _HEADERS.items():
        exact = [n for n, word in enumerate(words) if word == _word(columns.get(role, role))]
        others = [n for n, word in enumerate(words) if re.fullmatch(usual, word)]
        found[role] = exact or ([] if role in columns else others)
    return found


def _header(lines: Sequence[str], columns: Mapping[str, str]) -> tuple[int, str, list[int]]:
    """The header's index among the first lines, the delimiter, and the column of each role."""
    readings = []
    for index, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            header = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            places = _places(header, columns)
            score = sum(map(bool, places.values())), len(header), -index
            readings.append((score, index, delimiter, header, places))
    if not readings:
        raise TilelabError("this file is empty")
    _, index, delimiter, header, places = max(readings, key=lambda reading: reading[0])
    for role, found in places.items():
        if len(found) != 1:
            names = ", ".join(short_repr(header[n]) for n in found or range(min(len(header), 30)))
            wanted = f"is named {columns[role]!r}" if role in columns else f"gives the {role}"
            problem = f"several columns could give the {role}" if found else f"no column {wanted}"
            raise TilelabError(
                f"line {index + 1}: {problem}, among {names}; say which with --columns {role}=NAME"
            )
    return index, delimiter, [found[0] for found in places.values()]


def _count(cell: str, decimal_mark: str) -> int | None:
    """None for a gap. Counts are whole, so `1.200` and `1,200` have separators of thousands."""
    if cell.isascii() and cell.isdigit() and len(cell) < 15:
        return int(cell)
    if (text := _folded(cell)) in _GAPS or text in _FLAGS:
        return _FLAGS.get(text)
    if grouped := _GROUPED.fullmatch(text):
        if re.fullmatch(f"[0-9]+[{decimal_mark}]000", text):
            raise ValueError(f"{short_repr(cell)} could be {text[:-4]} or {text[:-4]}000")
        text = text.replace(grouped[1], "")
    with suppress(ArithmeticError):
        number = Decimal(text.replace(",", "."))
        if 0 <= number <= _MOST_ATTEMPTS and number == int(number):
            return int(number)
    raise ValueError(f"{short_repr(cell)} is not a count")


def _totals(rows: Rows, decimal_mark: str = ".") -> Results:
    counts, skipped = defaultdict[str, Counts](Counts), defaultdict[str, list[Any]](lambda: [0, ""])
    for place, (level, *cells) in rows:
        try:
            attempts, wins = (_count(cell, decimal_mark) for cell in cells)
        except ValueError as error:
            raise TilelabError(f"{place}: {error}; write counts as plain whole numbers") from None
        if attempts is not None and wins is not None and wins <= attempts and level.strip():
            old = counts[level.strip()]
            counts[level.strip()] = Counts(old.attempts + attempts, old.wins + wins)
        elif attempts or wins:
            why = "more wins than attempts"
            if not level.strip() or None in (attempts, wins):
                lacking = "level" if not level.strip() else "wins" if wins is None else "attempts"
                why = f"a gap for the {lacking}" + " (it is not taken for 0)" * (lacking == "wins")
            skipped[why] = [skipped[why][0] + 1, skipped[why][1] or place]
    warnings = [
        f"{first}: left out {'this row' if n == 1 else f'{n:,} rows like this'}, with {why}"
        for why, (n, first) in skipped.items()
    ]
    return Results({level: own for level, own in counts.items() if own.attempts}, warnings)


def _rows(lines: Iterable[str], header_line: int, delimiter: str, places: list[int]) -> Rows:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    header = next(reader)
    try:
        for row in reader:
            place = f"line {header_line + reader.line_num}"
            if any(map(str.strip, row[len(header) :])):
                raise TilelabError(
                    f"{place}: this row has {len(row)} cells, and the header {len(header)}; "
                    f"put quotes round any cell that holds a {delimiter!r}"
                )
            row += [""] * (len(header) - len(row))
            # Where exports were joined, the header comes again.
            if _word(row[places[1]]) != _word(header[places[1]]):
                yield place, [row[n] for n in places]
    except csv.Error as error:
        raise TilelabError(f"line {header_line + reader.line_num}: {error}") from None


def _table(lines: Iterator[str], columns: Mapping[str, str]) -> Results:
    head = list(islice(lines, _MOST_TITLE_LINES))
    index, delimiter, places = _header(head, columns)
    rows = _rows(chain(head[index:], lines), index, delimiter, places)
    return _totals(rows, "," if delimiter == ";" else ".")


def read_results(
    source: str | os.PathLike[str] | Mapping[Any, tuple[int, int]],
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Results:
    """From a CSV file of any length, or from each level's attempts and wins."""
    if unknown := set(columns or ()) - set(_HEADERS):
        raise TilelabError(f"the columns are level, attempts and wins, not {min(unknown)!r}")
    if isinstance(source, Mapping):
        return _totals((f"level {key!r}", [*map(str, (key, *own))]) for key, own in source.items())
    with Path(source).open("rb") as stream:
        try:
            if stream.peek().startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
                raise TilelabError("this is a workbook or an archive; save the table as CSV")
            counts, warnings = _table(map(checked, as_text(stream, encoding)), columns or {})
        except (TilelabError, LevelError, UnicodeError) as error:
            raise TilelabError(f"{source}: {error}") from None
    return Results(counts, [f"{source}: {warning}" for warning in warnings])


class Names(NamedTuple):
    """What a level can be called in a table."""

    name: str | None
    file: str | None


def _number_in(text: str | None) -> int | None:
    """The one number in a name such as `Level_07` or `07-pond`."""
    numbers = re.findall(r"[0-9]+", re.sub(r"\.0+$", "", _folded(text or "")))
    return int(numbers[0]) if len(numbers) == 1 and len(numbers[0]) < 20 else None


def _stem(file: str | None) -> str:
    """Without its folder, its suffix, or a place within it such as `, line 3`."""
    name = PureWindowsPath(re.sub(r"(?:, \w+ [0-9]+)+$", "", _folded(file or ""))).name
    return re.sub(r"\.[a-z]\w*$", "", name)


def _unique(keys: Sequence[Any]) -> dict[Any, int]:
    uses = Counter(keys)
    return {
        key: index for index, key in enumerate(keys) if key not in (None, "") and uses[key] == 1
    }


def _numbering(levels: Sequence[Names], first: int) -> tuple[dict[Any, int], str]:
    """How a number picks a level: by the one in its name or its file's name, or by its place."""
    by_name = _unique([_number_in(name) for name, _ in levels])
    by_file = _unique([_number_in(_stem(file)) for _, file in levels])
    if 2 * max(len(by_name), len(by_file)) <= len(levels):
        return {first + n: n for n in range(len(levels))}, f"its place in the pack, from {first}"
    if len(by_name) > len(by_file):
        return by_name, "the number in its name"
    return by_file, "the number in its file's name"


def matched(results: Results, levels: Sequence[Names]) -> tuple[dict[int, Counts], list[str]]:
    """The counts of each level that has any, by its index; and warnings."""
    names = [_folded(name or "") for name, _ in levels]
    by_name, by_file = _unique(names), _unique([_stem(file) for _, file in levels])
    by_number, how = _numbering(levels, int(0 not in map(_number_in, results.counts)))
    found, strangers, example = defaultdict[int, Counts](Counts), [], ""
    for label, counts in results.counts.items():
        index = by_name.get(_folded(label), by_file.get(_stem(label)))
        if index is None and names.count(_folded(label)) > 1:
            raise TilelabError(f"several levels are named {label!r}; give the results by file name")
        # Only a bare number, or one after the word for a level: `bonus 7` is not level 7.
        if index is None and re.fullmatch(r"(?:level|stage|lvl?|第)?[0-9]+关?", _word(label)):
            index = by_number.get(_number_in(label))
            if index is not None and not example:
                example = f"{label!r} is {levels[index].file or levels[index].name or index + 1}"
        if index is None:
            strangers.append(label)
        else:
            found[index] = Counts(*map(sum, zip(found[index], counts, strict=True)))
    warnings = list(results.warnings)
    if example:
        warnings.append(f"the results give a level by {how}, so {example}")
    if strangers:
        listed = ", ".join(map(short_repr, strangers[:5])) + ", ..." * (len(strangers) > 5)
        warnings.append(f"{len(strangers):,} of the results' levels are not in the pack: {listed}")
    if missing := len(levels) - len(found):
        warnings.append(f"{missing:,} of the pack's {len(levels):,} levels have no results")
    return dict(sorted(found.items())), warnings
