"""A level's file as the page keeps it, so that it can be given back as it was but for the edits."""

import codecs
import io
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import Any

from tilelab._errors import LevelError
from tilelab._formats.drafts import Draft, Reading
from tilelab._formats.editing import aligned, same, with_line_ends, with_line_feeds
from tilelab._formats.extends import Bases
from tilelab._formats.grid_editing import edited_lines
from tilelab._formats.reading import Entry, drafts_in, parse
from tilelab._formats.rewriting import Data, data_of, is_editable, only_draft, rewrite, rewritten
from tilelab._formats.text import as_text
from tilelab._formats.writing import is_grid, text_of
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE, RANDOM, read_cell
from tilelab._level.field_errors import at
from tilelab._level.rows import WORD
from tilelab._level.values import as_integer
from tilelab._messages import Message, has_code

#: A codec that writes its own mark would choose the byte order too.
_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


@dataclass(frozen=True)
class Source:
    """Browsers store these, so a field may be added, with a default, but never changed."""

    name: str = ""
    #: With its own line ends and byte order mark. Of a file with several levels, this one's part.
    text: str = ""
    encoding: str = "utf-8"
    #: `rules`, `options`, `empty` and `wall`, as they were chosen for a bare grid.
    how: Data = field(default_factory=dict)
    #: The text of each file that it extends.
    bases: dict[str, str] = field(default_factory=dict)
    #: The level as it was sent. JavaScript rounds and retypes this just as it does the level.
    sent: Data = field(default_factory=dict)
    #: In a file with several levels: that file's digest, and the level's index.
    within: str = ""
    index: int = 0


def decoded(name: str, content: bytes, encoding: str | None = None) -> Source:
    """Of content that the reader has taken."""
    found = str(getattr(as_text(io.BytesIO(content), encoding), "encoding", ""))
    if found.lower().startswith("utf"):
        found = next((codec for mark, codec in _MARKED.items() if content.startswith(mark)), found)
    return Source(name, content.decode(found), found)


def encoded(text: str, encoding: str) -> bytes:
    """In `encoding` if that reads back as the same text, and otherwise in UTF-8."""
    with suppress(ValueError, LookupError, LevelError):
        if decoded("", content := text.encode(encoding)).text == text:
            return content
    return text.encode(errors="backslashreplace")


class Among(Bases):
    """Bases that come from some named texts, and never from the disk."""

    def __init__(self, find: Callable[[str], str | None]) -> None:
        super().__init__(self._drafts)
        self._find = find

    def text(self, path: Path) -> str:
        if (text := self._find(self.name(path))) is None:
            raise LevelError(Message("base_not_opened"))
        return text

    @staticmethod
    def name(path: Path) -> str:
        return posixpath.normpath(path.as_posix())

    def identity(self, path: Path) -> Path:
        return Path(self.name(path))

    def _drafts(self, path: Path) -> Iterator[Reading]:
        return drafts_in(self.text(path), path.name)

    def texts(self, source: Source) -> dict[str, str]:
        """Those that the level of `source` extends."""
        keys = only_draft(source.text, source.name).keys
        chain = self.of(keys, Path(source.name).parent)
        return {self.name(base.path): self.text(base.path) for base in chain}


def entries(content: str | bytes, name: str, how: Data, bases: Bases) -> Iterator[Entry]:
    """`how` is for bare grids alone: a level keeps its own rules."""
    found = parse(content, name=name, bases=bases)
    first = next(found)
    if how.get("rules") and has_code(first.error, "needs_rules"):
        return parse(content, name=name, **how)
    return chain([first], found)


def read(source: Source, bases: Bases | None = None) -> tuple[Data, tuple[str, ...]]:
    """The one level of a source, and the warnings about it."""
    found = entries(source.text, source.name, source.how, bases or Among(source.bases.get))
    first, *others = islice(found, 2)
    if first.level is None:
        raise LevelError(first.error)
    if others:
        raise LevelError(at(others[0].where, Message("second_level")))
    return first.level.to_dict(), first.warnings


def reads_as(source: Source, level: Data | None, bases: Bases | None = None) -> bool:
    try:
        return same(read(source, bases)[0], level)
    except LevelError:
        return False


def from_disk(path: Path, level: Level, encoding: str | None, how: Data) -> Source:
    """The file that a command has read as `level`, with the files that it extends."""

    def find(name: str) -> str:
        return decoded(name, (path.parent / name).read_bytes(), encoding).text

    source, data = decoded(path.name, path.read_bytes(), encoding), level.to_dict()
    source = replace(source, how=how, bases=Among(find).texts(source), sent=data)
    if reads_as(source, data):
        return source
    # The command's options have changed the level, or made it one: they go into its text.
    if not is_editable(source.text, source.name):
        return replace(_fresh(data, source.name), sent=data)
    return replace(source, text=rewrite(source.text, level, path.parent, source.name))


def applied(source: Source | None, text: str) -> tuple[Source, tuple[str, ...]]:
    """The source after its text was edited by hand, and the warnings about it."""
    source = source or Source()
    mark = "\ufeff" * source.text.startswith("\ufeff")
    text = with_line_feeds(text).removeprefix("\ufeff")
    name = source.name
    first = next(drafts_in(text, ""), None)
    if name and isinstance(first, Draft) and not first.bare:
        form = _form(text, "")
        is_line = not name.lower().endswith((".jsonl", ".ndjson")) or "\n" not in text.strip()
        name = name if form == _form_of(source) and is_line else _named(name, form)
    source = replace(source, name=name, text=mark + with_line_ends(text, source.text))
    level, warnings = read(source)
    return replace(source, sent=level), warnings


def _form(text: str, name: str) -> str:
    """The suffix that suits a level's text."""
    if not is_editable(text, name):
        return ".txt"
    return ".toml" if only_draft(text, name).toml else ".json"


def _form_of(source: Source) -> str:
    return _form(source.text, source.name)


def is_json(source: Source) -> bool:
    return _form_of(source) == ".json"


def _named(name: str, suffix: str) -> str:
    path = PurePosixPath(name)
    return str(path.with_suffix(suffix)) if path.name not in ("", "..") else f"level{suffix}"


def _unrounded(exact: Any, sent: Any, new: Any) -> Any:
    """`new`, with the file's exact value wherever the page has left what it was sent."""
    if same(sent, new):
        return exact
    if all(isinstance(value, dict) for value in (exact, sent, new)):
        return {
            key: _unrounded(exact[key], sent[key], item) if key in exact and key in sent else item
            for key, item in new.items()
        }
    if all(isinstance(value, list) for value in (exact, sent, new)) and len(exact) == len(sent):
        pairs = zip(aligned(sent, new), new, strict=True)
        return [item if n is None else _unrounded(exact[n], sent[n], item) for n, item in pairs]
    return new


def exact_level(level: Data, source: Source | None) -> Data:
    """The page's level, without what the page and JavaScript do to every level."""
    old = read(source)[0] if source else {}
    new = _unrounded(old, source.sent, level) if source else level
    new = {key: value for key, value in new.items() if value is not None}
    if (seed := as_integer(new.get("seed"))) is not None:
        new["seed"] = seed
    if "size" in old and is_grid(board := new.get("board")) and {*chain(*board)} == {RANDOM}:
        del new["board"]
        new["size"] = [len(board), len(board[0])]
    return new


def _fresh(level: Data, name: str, comments: str = "") -> Source:
    try:
        return Source(_named(name, ".toml"), comments + text_of(level, "toml"))
    except LevelError:  # TOML has no null
        return Source(_named(name, ".json"), text_of(level, "json"))


def _with_cells(source: Source, text: str, draft: Draft, old: Data, new: Data) -> Source | None:
    """A bare grid or a game ID with other cells, if it can hold the whole edit."""
    how, wanted = source.how if draft.bare else {}, data_of(new)
    if wanted is None or not same(old | {"board": None}, wanted | {"board": None}):
        return None

    def meaning(token: Any) -> str:
        if how.get("wall") is not None and read_cell(token, EMPTY) == read_cell(how["wall"], EMPTY):
            return HOLE
        is_gap = token in ("None", "null", "nan", "NaN")
        return EMPTY if is_gap else read_cell(token, old.get("empty"))

    places = [line - 1 for line in draft.row_lines or [draft.line or 1] * len(old["board"])]
    for last in False, True:
        with suppress(ValueError, IndexError):
            rows = old["board"], wanted["board"]
            lines = edited_lines(text.split("\n"), places, *rows, meaning, last)
            if reads_as(found := replace(source, text="\n".join(lines)), wanted):
                return found
    return None


def _captions(text: str, draft: Draft) -> str:
    """A bare grid's title and comments, as comments in TOML."""
    rows = {*draft.row_lines, draft.line}
    lines = [line for n, line in enumerate(text.split("\n"), 1) if n not in rows]
    words = ("".join(filter(str.isprintable, line)).strip("#/,; ") for line in lines)
    return "".join(f"# {line}\n" for line in words if WORD.search(line))


def written(level: Data, source: Source | None, alone: bool, keyed: bool = False) -> Source:
    """The file of an `exact_level`. It extends no other if `alone`, and is not bare if `keyed`."""
    if source is None:
        return _fresh(level, "")
    mark = "\ufeff" * source.text.startswith("\ufeff")
    text = with_line_feeds(source.text).removeprefix(mark)
    draft, old, form = only_draft(text, source.name), read(source)[0], _form_of(source)
    must_change = (alone and "extends" in draft.keys) or (keyed and draft.bare)
    if same(old, data_of(level)) and not must_change:
        return source
    if form == ".txt":
        found = None if must_change else _with_cells(source, text, draft, old, level)
        fresh = _fresh(level, source.name, _captions(text, draft))
        found = found or replace(source, name=fresh.name, text=fresh.text, how={})
    else:
        bases = Among(source.bases.get).of(draft.keys, Path(source.name).parent)
        try:
            found = replace(source, text=rewritten(text, source.name, level, bases, alone))
        except LevelError:
            return _fresh(level, source.name)
    return replace(found, text=mark + with_line_ends(found.text, source.text))


def file_name(source: Source, given: str | None, level: Data) -> str:
    """The name that the page has for the file, with a suffix that suits what it now holds."""
    name = given or source.name
    if PurePosixPath(source.name).suffix:
        suffix = PurePosixPath(source.name).suffix
    else:
        suffix = "" if source.name else _form_of(source)
    if not name or (name == f"level{suffix}" and not given):
        name = str(level.get("name") or "level").replace("/", "-")[:100] + suffix
    if name.endswith(suffix):
        return name
    return _named(name, suffix) if re.search(r"\.[A-Za-z]\w*$", name) else name + suffix
