"""Loading levels from files, folders, streams and pasted text."""

import difflib
import io
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from tilelab._errors import LevelError
from tilelab._formats import bundled, tiled
from tilelab._formats.adapters import Adapter, Format, adapter_for
from tilelab._formats.drafts import (
    Reading,
    Unreadable,
    fault,
    is_json_level,
    read_json,
    read_json_line,
    read_toml,
)
from tilelab._formats.extends import Base, Bases, inherited, writes
from tilelab._formats.foreign import foreign_keys, has_foreign_signature, has_settings
from tilelab._formats.suspicious_boards import board_warnings
from tilelab._formats.text import MAX_BYTES, MAX_MB, as_text, checked, lines_of, size_of
from tilelab._level import Level
from tilelab._level.cells import plain_text
from tilelab._level.field_errors import at, place_of, short_repr
from tilelab._level.grid import with_walls
from tilelab._level.options import PRESETS
from tilelab._messages import Message, has_code, message_of

Source = str | os.PathLike[str] | IO[str] | IO[bytes]

LEVEL_SUFFIXES = (".toml", ".json", ".jsonl", ".ndjson", ".txt", ".csv", ".tsv", *tiled.SUFFIXES)
_MOST_BLANK_LINES = 1000
_NOT_JSON = ("#", "//", "```")
_JSON_OBJECT = re.compile(r"""\s*+(?:\[\s*+)?\{\s*+(?:\}|//.*+\s*+"|["']?[^"'\n:{}]*+["']?\s*+:)""")
_TILED_XML = re.compile(r"\s*+(?:<[?!][^>]*+>\s*+)*+<map\s[^>]*?tilewidth=")
_FENCE = re.compile(r"^```\w*+[ \t\r]*+$", re.MULTILINE)  # around text copied from Markdown
_COMMENT = re.compile(r"^[ \t]*+(?://|#).*", re.MULTILINE)
_TOML_KEY = re.compile(
    r"(?m)^[ \t]*+(?:(?:rules|version|extends)[ \t]*+="
    r"""|board[ \t]*+=[ \t]*+["']|size[ \t]*+=[ \t]*+\[)"""
)


def _json_lines(lines: Iterable[str]) -> Iterator[Reading]:
    for number, line in enumerate(lines, 1):
        try:
            if size_of(line) - line.endswith("\n") > MAX_BYTES:
                yield fault("long_line", number, most=MAX_MB)
            elif (text := checked(line)).strip() and not text.lstrip().startswith(_NOT_JSON):
                yield from read_json_line(text, number)
        except LevelError as error:
            yield Unreadable(message_of(error), number)


def _whole_text(text: str, suffix: str) -> Iterable[Reading]:
    # A batch of JSON lines starts sooner without it.
    from tilelab._formats.grids import read_literals, read_table, read_tatham_ids

    text = text.replace("\n\ufeff", "\n")  # where files were joined
    text = _FENCE.sub("", text) if "```" in text else text
    if not text.strip():
        return []
    if _TILED_XML.match(text):
        return [fault("map_needs_file")]
    if has_foreign_signature(text):
        return [fault("foreign_file")]
    if suffix != ".toml" and "{" in text and _JSON_OBJECT.match(code := _COMMENT.sub("", text)):
        return read_json(code)
    if suffix == ".toml" or ("=" in text and _TOML_KEY.search(text)):
        return [read_toml(text)]
    text = plain_text(text)
    if ids := read_tatham_ids(text):
        return ids
    drafts = read_literals(text) or [read_table(text)]
    return [fault("foreign_file")] if _is_no_grid(drafts[0]) and has_settings(text) else drafts


def _is_no_grid(draft: Reading) -> bool:
    return isinstance(draft, Unreadable) or len(set(map(len, draft.keys["board"]))) > 1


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


def _drafts(source: IO[str], suffix: str) -> Iterator[Reading]:
    """Every level in a stream. JSON lines are read as they arrive; all else is read whole."""
    lines = lines_of(source)
    head, is_batch = _opening(lines, suffix)
    if is_batch:
        yield from _json_lines(chain(head, lines))
        return
    text = "".join(head)
    text = (text + source.read(max(0, MAX_BYTES + 2 - len(text)))).lstrip("\ufeff")
    if size_of(text) > MAX_BYTES:
        raise LevelError(Message("long_text", most=MAX_MB))
    yield from _whole_text(checked(text), suffix)


def drafts_in(text: str, name: str) -> Iterator[Reading]:
    return _drafts(io.StringIO(text, newline=None), Path(name).suffix.lower())


def _base_drafts(path: Path, encoding: str | None) -> Iterator[Reading]:
    with path.open("rb") as stream:
        yield from _drafts(as_text(stream, encoding), path.suffix.lower())


def bases_for(encoding: str | None) -> Bases:
    return Bases(partial(_base_drafts, encoding=encoding))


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
    #: If an adapter read it, its index among its file's levels.
    place: int | None = None


class _Reader(NamedTuple):
    """Holds what the user set for every level."""

    rules: str | None = None
    options: Mapping[str, Any] | None = None
    empty: str | int | None = None
    wall: str | int | None = None
    encoding: str | None = None
    format: Format | None = None
    #: None for a text that is no file, and so may name none.
    bases: Bases | None = None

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
            if path.suffix.lower() in tiled.SUFFIXES:
                from tilelab._formats.tiled.reading import read_map

                yield self._entry(read_map(path), name)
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
        named = (file for file in sorted(folder.iterdir()) if file.suffix.lower() in LEVEL_SUFFIXES)
        files = [file for file in named if file.name[0] != "." and file.is_file()]
        if not files:
            advice = "a game's own need an adapter, given as --format"
            yield _failure(str(folder), None, f"this folder holds no level files; {advice}")
        boardless: list[tuple[Path, Entry]] = []
        for file in files:
            for entry in self.path(file):
                if has_code(entry.error, "needs_board"):
                    boardless.append((file.resolve(), entry))
                else:
                    yield entry
        # A game's rules may lie beside the levels that extend them.
        extended = self.bases.drafts if self.bases else {}
        yield from (entry for file, entry in boardless if file not in extended)

    def adapted(self, adapter: Adapter, path: Path) -> list[Entry]:
        if not os.path.exists(path):  # noqa: PTH110 (it never raises)
            return [_failure(str(path), None, "no such file")]
        try:
            entries = (self._adapted_folder if path.is_dir() else self._adapted_file)(adapter, path)
        except OSError as error:
            return [_failure(str(path), None, _reason(error))]
        return entries or [_failure(str(path), None, f"the adapter {adapter.name} found no level")]

    def _adapted_file(self, adapter: Adapter, path: Path) -> list[Entry]:
        found, reader, entries = adapter.drafts(path), self._replace(bases=None), []
        for place, (draft, origin, is_first_of_more) in enumerate(found):
            name = f"{path}, level {place + 1}" if len(found) > 1 or is_first_of_more else str(path)
            entry = reader._entry(draft, name)._replace(place=place)
            if entry.error and not isinstance(draft, Unreadable):
                entry = entry._replace(error=f"{entry.error} (from {origin})")
            entries.append(entry)
        return entries

    def _adapted_folder(self, adapter: Adapter, folder: Path) -> list[Entry]:
        """A file is taken for a level if any with its suffix holds one."""
        read = {file: self._adapted_file(adapter, file) for file in adapter.files_in(folder)}
        suffixes = {file.suffix.lower() for file in read if any(e.level for e in read[file])}
        others = [f for f in read if read[f] and suffixes and f.suffix.lower() not in suffixes]
        entries = [entry for file in read if file not in others for entry in read[file]]
        if others:
            names = ", ".join(file.name for file in others[:3]) + ", ..." * (len(others) > 3)
            note = f"{folder}: passed over what the adapter does not read: {names}"
            entries[0] = entries[0]._replace(warnings=(note, *entries[0].warnings))
        return entries

    def stream(self, stream: IO[Any], name: str) -> Iterator[Entry]:
        found = False
        try:
            text = as_text(stream, self.encoding)
            encoding = "" if text is stream else getattr(text, "encoding", "")
            for draft in _drafts(text, Path(name).suffix.lower()):
                entry = self._entry(draft, name)._replace(encoding=encoding or None)
                if not (found or self.encoding or encoding[:3] in ("", "utf")):
                    guess = at(name, Message("guessed_encoding", encoding=encoding))
                    entry = entry._replace(warnings=(guess, *entry.warnings))
                found = True
                yield entry
        except (LevelError, OSError, UnicodeError) as error:
            yield _failure(name, None, _reason(error))
        else:
            if not found:
                yield _failure(name, None, Message("empty_text"))

    def _entry(self, draft: Reading, name: str) -> Entry:
        if isinstance(draft, Unreadable):
            return _failure(name, draft.line, draft.problem)
        if draft.bare and self.rules is None:
            return _failure(name, draft.line, Message("needs_rules", choices=", ".join(PRESETS)))
        own, bases = draft, list[Base]()
        try:
            if self.bases and "extends" in own.keys:
                bases = self.bases.of(own.keys, Path(name).parent)
                draft = own._replace(keys=inherited(own.keys, bases))
            draft = draft._replace(keys=self._overridden(draft.keys))
            level = Level(**draft.keys)
        except LevelError as error:
            if self.format is None and (strange := foreign_keys(own.keys)):
                keys = ", ".join(map(short_repr, strange[:3]))
                return _failure(name, draft.line, Message("foreign_keys", keys=keys))
            problem = message_of(error)
            if draft.typed and getattr(vars(error).get("problem"), "code", "") == "ragged":
                problem = Message("ragged_text", problem=problem)
            key, row = place_of(error)
            base = next((base for base in bases if writes(base.draft.keys, key)), None)
            if base and not writes(own.keys, key):
                problem = _located(str(base.path), base.draft.line_of(key, row), problem)
                key, row = "extends", None
            return _failure(name, draft.line_of(key, row), problem)
        odd = [(draft.line_of("board", row), note) for row, note in board_warnings(level, draft)]
        notes = [_located(name, line, note) for line, note in [*draft.guesses, *odd]]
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
    return f"{name}, line {line}".removeprefix(", ") if line else name


def _located(name: str, line: int | None, problem: str) -> str:
    place = Message("file_line" if name else "nth_line", file=name, line=line) if line else name
    return at(place, problem)


def _failure(name: str, line: int | None, problem: str) -> Entry:
    return Entry(_where(name, line), error=_located(name, line, problem))


def _reason(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return Message("cut_text")
    return getattr(error, "strerror", None) or message_of(error)


def read_entries(source: Source, *given: Any, **how: Any) -> Iterator[Entry]:
    """An entry for each level of a source, and at least one. Bad input never raises.

    The other arguments are those of `load`.
    """
    reader = _Reader(*given, **how)
    reader = reader._replace(bases=bases_for(reader.encoding))
    if reader.format is not None and source:
        adapter = adapter_for(reader.format)
        if not isinstance(source, str | os.PathLike):
            return iter([_failure("", None, "an adapter reads files by name, and not a stream")])
        return iter(reader.adapted(adapter, Path(source)))
    if isinstance(source, str | os.PathLike):
        return reader.path(Path(source)) if source else iter([_failure("", None, "no file named")])
    if not hasattr(source, "read"):
        raise TypeError("expected a path or an open file; for lists and arrays use tilelab.Level")
    stream: IO[Any] = getattr(source, "buffer", source) if source is sys.stdin else source
    name = getattr(source, "name", "")
    name = "standard input" if name in ("<stdin>", 0) else name
    if not (name and isinstance(name, str)):
        return reader._replace(bases=None).stream(stream, "")
    return reader.stream(stream, name)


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
        raise LevelError(at(others[0].where, problem))
    return first


def level_of(entry: Entry) -> Level:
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
    format: Format | None = None,
) -> Level:
    """Read one level from a path, an open file, or the name of a bundled level.

    `rules` and `options` override the level's own; a bare grid needs `rules`. `empty` names the
    empty cell, so that 0 can be a kind, and `wall` a wall or hole. Without `encoding`, one is
    detected. `format` names an adapter for a game's own files: a `.py` file or an entry point.
    Raises `LevelError`, naming the file, line and cell, and warns of doubtful readings.
    """
    return level_of(only_level(read_entries(source, rules, options, empty, wall, encoding, format)))


def load_all(
    source: Source,
    *,
    rules: str | None = None,
    options: Mapping[str, Any] | None = None,
    empty: str | int | None = None,
    wall: str | int | None = None,
    encoding: str | None = None,
    format: Format | None = None,
) -> Iterator[Level]:
    """Like `load`, for every level of a file or folder. A `.jsonl` is read a line at a time."""
    for entry in read_entries(source, rules, options, empty, wall, encoding, format):
        yield level_of(entry)
