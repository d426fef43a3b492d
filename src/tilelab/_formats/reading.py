"""Loading levels from files, folders, streams and pasted text."""

import difflib
import io
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from tilelab._errors import LevelError
from tilelab._formats import bundled
from tilelab._formats.drafts import Reading, Unreadable
from tilelab._formats.sniffing import read_drafts
from tilelab._formats.suspicious_boards import board_warnings
from tilelab._formats.text import MISDECODED, as_text
from tilelab._level import Level
from tilelab._level.field_errors import place_of, short_repr
from tilelab._level.grid import with_walls
from tilelab._level.options import PRESETS

Source = str | os.PathLike[str] | IO[str] | IO[bytes]

LEVEL_SUFFIXES = (".toml", ".json", ".jsonl", ".ndjson", ".txt", ".csv", ".tsv")
_GUESSED = f"the text is not UTF-8, and was read as {{}}; if that is wrong, {MISDECODED}"
_RAGGED = "; write . for an empty cell, and start a line that is no row with //"


class Entry(NamedTuple):
    """One level of a source, or why it could not be read. Messages begin with file and line."""

    where: str
    level: Level | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()
    #: The JSON object that held the level under its key `level`, if one did.
    wrapper: dict[str, Any] | None = None
    #: What the bytes were decoded as.
    encoding: str | None = None


class _Reader(NamedTuple):
    """Holds what the user set for every level."""

    rules: str | None = None
    options: Mapping[str, Any] | None = None
    empty: str | int | None = None
    wall: str | int | None = None
    encoding: str | None = None

    def path(self, path: Path) -> Iterator[Entry]:
        name = str(path)
        if "\n" in name and not os.path.exists(name):  # noqa: PTH110 (it never raises)
            problem = "no such file; in Python, tilelab.Level takes a board's own text"
            yield _failure(short_repr(name), None, problem)
            return
        try:
            if name in bundled.names() and not path.is_file():
                path, self = bundled.path(name), self._replace(encoding="utf-8")
            if path.is_dir():
                yield from self._folder(path)
                return
            stream = path.open("rb")
        except FileNotFoundError:
            nearest = difflib.get_close_matches(name, bundled.names(), n=1)
            advice = f"; did you mean the bundled level {nearest[0]!r}?" if nearest else ""
            yield _failure(name, None, f"no such file or bundled level{advice}")
        except (OSError, ValueError) as error:
            yield _failure(name, None, _reason(error))
        else:
            with stream:
                yield from self.stream(stream, name)

    def _folder(self, folder: Path) -> Iterator[Entry]:
        files = [
            file
            for file in sorted(folder.iterdir())
            if file.suffix.lower() in LEVEL_SUFFIXES and file.name[0] != "." and file.is_file()
        ]
        if not files:
            yield _failure(str(folder), None, "this folder holds no level files")
        for file in files:
            yield from self.path(file)

    def stream(self, stream: IO[Any], name: str) -> Iterator[Entry]:
        found = False
        try:
            text = as_text(stream, self.encoding)
            encoding = "" if text is stream else getattr(text, "encoding", "")
            for draft in read_drafts(text, Path(name).suffix.lower()):
                entry = self._entry(draft, name)._replace(encoding=encoding or None)
                if not (found or self.encoding or encoding[:3] in ("", "utf")):
                    guess = _message(name, _GUESSED.format(encoding))
                    entry = entry._replace(warnings=(guess, *entry.warnings))
                found = True
                yield entry
        except (LevelError, OSError, UnicodeError) as error:
            yield _failure(name, None, _reason(error))
        else:
            if not found:
                yield _failure(name, None, "there is no level here: it is empty")

    def _entry(self, draft: Reading, name: str) -> Entry:
        if isinstance(draft, Unreadable):
            return _failure(name, draft.line, draft.problem)
        if draft.bare and self.rules is None:
            problem = "a bare grid needs rules: give --rules (in Python, rules=) with one of "
            return _failure(name, draft.line, problem + ", ".join(PRESETS))
        draft = draft._replace(keys=self._overridden(draft.keys))
        try:
            level = Level(**draft.keys)
        except LevelError as error:
            advice = _RAGGED if draft.typed and " but row " in str(error) else ""
            return _failure(name, draft.line_of(*place_of(error)), f"{error}{advice}")
        odd = [(draft.line_of("board", row), note) for row, note in board_warnings(level, draft)]
        notes = [_message(_where(name, line), note) for line, note in [*draft.guesses, *odd]]
        return Entry(_where(name, draft.line), level, None, tuple(notes), draft.wrapper)

    def _overridden(self, given: dict[str, Any]) -> dict[str, Any]:
        keys = dict(given)
        if self.wall is not None and keys.get("board") is not None:
            with suppress(ValueError):  # `Level` will say what is wrong with the board
                keys["board"] = with_walls(keys["board"], self.wall)
        for key, value in ("rules", self.rules), ("empty", self.empty):
            if value is not None:
                keys[key] = value
        if self.options and isinstance(own := keys.get("options") or {}, dict):
            keys["options"] = {**own, **self.options}
        return keys


def _where(name: str, line: int | None) -> str:
    return ", ".join(filter(None, [name, f"line {line}" * bool(line)]))


def _message(where: str, text: str) -> str:
    return f"{where}: {text}" if where else text


def _failure(name: str, line: int | None, problem: str) -> Entry:
    where = _where(name, line)
    return Entry(where, error=_message(where, problem))


def _reason(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return f"the text is cut short or garbled; {MISDECODED}"
    return getattr(error, "strerror", None) or str(error)


def read_entries(source: Source, *given: Any, **how: Any) -> Iterator[Entry]:
    """An entry for each level of a source, and at least one. Bad input never raises.

    The other arguments are those of `load`.
    """
    reader = _Reader(*given, **how)
    if isinstance(source, str | os.PathLike):
        return reader.path(Path(source)) if source else iter([_failure("", None, "no file named")])
    if not hasattr(source, "read"):
        raise TypeError("expected a path or an open file; for lists and arrays use tilelab.Level")
    stream: IO[Any] = getattr(source, "buffer", source) if source is sys.stdin else source
    name = getattr(source, "name", "")
    name = "standard input" if name in ("<stdin>", 0) else name
    return reader.stream(stream, name if isinstance(name, str) else "")


def parse(text: str | bytes, *, name: str = "", **how: Any) -> Iterator[Entry]:
    """Like `read_entries`, for a file's content. `name` is for messages, and its suffix counts."""
    stream = io.StringIO(text, newline=None) if isinstance(text, str) else io.BytesIO(text)
    return _Reader(**how).stream(stream, name)


def only_level(entries: Iterable[Entry]) -> Entry:
    """The one entry of a source. Raises `LevelError` if it is bad, or if there are more."""
    first, *others = islice(entries, 2)
    for entry in (first, *others):
        if entry.error is not None:
            raise LevelError(entry.error)
    if others:
        problem = "a second level, where one was expected (tilelab.load_all reads several)"
        raise LevelError(_message(others[0].where, problem))
    return first


def _level_of(entry: Entry) -> Level:
    if entry.level is None:
        raise LevelError(entry.error)
    for message in entry.warnings:
        warnings.warn(message, stacklevel=3)
    return entry.level


def load(
    source: Source,
    *,
    rules: str | None = None,
    options: Mapping[str, Any] | None = None,
    empty: str | int | None = None,
    wall: str | int | None = None,
    encoding: str | None = None,
) -> Level:
    """Read one level from a path, an open file, or the name of a bundled level.

    `rules` and `options` override the level's own; a bare grid needs `rules`. `empty` names the
    empty cell, so that 0 can be a kind, and `wall` a wall or hole. Without `encoding`, one is
    detected. Raises `LevelError`, naming the file, line and cell, and warns of doubtful readings.
    """
    return _level_of(only_level(read_entries(source, rules, options, empty, wall, encoding)))


def load_all(
    source: Source,
    *,
    rules: str | None = None,
    options: Mapping[str, Any] | None = None,
    empty: str | int | None = None,
    wall: str | int | None = None,
    encoding: str | None = None,
) -> Iterator[Level]:
    """Like `load`, for every level of a file or folder. A `.jsonl` is read a line at a time."""
    for entry in read_entries(source, rules, options, empty, wall, encoding):
        yield _level_of(entry)
