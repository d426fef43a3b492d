"""Loading levels from files, folders, streams and pasted text."""

import difflib
import io
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from tilelab._errors import LevelError
from tilelab._formats import bundled
from tilelab._formats.doubts import stray_name_warning, zeros_warning
from tilelab._formats.drafts import Draft, Unreadable
from tilelab._formats.sniffing import read_drafts
from tilelab._level import Level
from tilelab._level.options import PRESETS
from tilelab._level.refusals import place_of, shown

Source = str | os.PathLike[str] | IO[str] | IO[bytes]

LEVEL_SUFFIXES = (".toml", ".json", ".jsonl", ".ndjson", ".txt", ".csv", ".tsv")


class Entry(NamedTuple):
    """One level of a source, or why it could not be read. Messages begin with file and line."""

    where: str
    level: Level | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()
    #: The JSON object that held the level under its key `level`, if one did.
    wrapper: dict[str, Any] | None = None
    #: What the text was decoded as, where that is not plain from its bytes.
    encoding: str | None = None


class _Reader(NamedTuple):
    """Holds what the user set for every level."""

    rules: str | None
    options: Mapping[str, Any] | None
    empty: str | int | None

    def path(self, path: Path) -> Iterator[Entry]:
        name = str(path)
        if "\n" in name and not os.path.exists(name):  # noqa: PTH110 (it never raises)
            problem = "no such file; in Python, tilelab.Level takes a board's own text"
            yield _failure(shown(name), None, problem)
            return
        try:
            if name in bundled.names() and not path.is_file():
                path = bundled.path(name)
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
            for draft in read_drafts(stream, Path(name).suffix.lower()):
                found = True
                yield self._entry(draft, name)
        except (LevelError, OSError, UnicodeError) as error:
            yield _failure(name, None, _reason(error))
        else:
            if not found:
                yield _failure(name, None, "there is no level here: it is empty")

    def _entry(self, draft: Draft | Unreadable, name: str) -> Entry:
        if isinstance(draft, Unreadable):
            return _failure(name, draft.line, draft.problem)
        if draft.bare and self.rules is None:
            problem = "a bare grid needs rules: give --rules (in Python, rules=) with one of "
            return _failure(name, draft.line, problem + ", ".join(PRESETS))
        try:
            level = Level(**self._overridden(draft.keys))
        except LevelError as error:
            line = draft.locate(*place_of(error)) if draft.locate else None
            return _failure(name, line or draft.line, str(error))
        notes: list[tuple[int | None, str]] = list(draft.guesses)
        if zeros := zeros_warning(level, draft.keys.get("board")):
            notes.append((draft.line, zeros))
        if draft.bare and (stray := stray_name_warning(level)):
            notes.append((draft.line, stray))
        messages = tuple([_message(_where(name, line), note) for line, note in notes])
        return Entry(_where(name, draft.line), level, None, messages, draft.wrapper)

    def _overridden(self, given: dict[str, Any]) -> dict[str, Any]:
        keys = dict(given)
        if self.rules is not None:
            keys["rules"] = self.rules
        if self.empty is not None:
            keys["empty"] = self.empty
        if self.options and isinstance(own := keys.get("options") or {}, dict):
            keys["options"] = {**own, **self.options}
        return keys


def _where(name: str, line: int | None) -> str:
    if not line:
        return name
    return f"{name}, line {line}" if name else f"line {line}"


def _message(where: str, text: str) -> str:
    return f"{where}: {text}" if where else text


def _failure(name: str, line: int | None, problem: str) -> Entry:
    where = _where(name, line)
    return Entry(where, error=_message(where, problem))


def _reason(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "the text is cut short, or not in the encoding that it seems to be; save it as UTF-8"
    return (error.strerror if isinstance(error, OSError) else None) or str(error)


def read_entries(
    source: Source,
    *,
    rules: str | None = None,
    options: Mapping[str, Any] | None = None,
    empty: str | int | None = None,
    wall: str | int | None = None,
    encoding: str | None = None,
) -> Iterator[Entry]:
    """An entry for each level of a source, and at least one. Bad input never raises."""
    reader = _Reader(rules, options, empty)
    if isinstance(source, str | os.PathLike):
        return reader.path(Path(source)) if source else iter([_failure("", None, "no file named")])
    if not hasattr(source, "read"):
        raise TypeError("expected a path or an open file; for lists and arrays use tilelab.Level")
    stream: IO[Any] = getattr(source, "buffer", source) if source is sys.stdin else source
    name = getattr(source, "name", "")
    name = "standard input" if name in ("<stdin>", 0) else name
    return reader.stream(stream, name if isinstance(name, str) else "")


def parse(
    text: str | bytes,
    *,
    name: str = "",
    rules: str | None = None,
    options: Mapping[str, Any] | None = None,
    empty: str | int | None = None,
    wall: str | int | None = None,
    encoding: str | None = None,
) -> Iterator[Entry]:
    """Like `read_entries`, for a file's content. `name` is for messages, and its suffix counts."""
    stream = io.StringIO(text, newline=None) if isinstance(text, str) else io.BytesIO(text)
    return _Reader(rules, options, empty).stream(stream, name)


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
    empty cell, so that 0 can be a kind. Raises `LevelError`, naming the file, line and cell.
    """
    return _level_of(only_level(read_entries(source, rules=rules, options=options, empty=empty)))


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
    for entry in read_entries(source, rules=rules, options=options, empty=empty):
        yield _level_of(entry)
