"""Opening files and archives of levels for the page, and giving them back whole."""

import base64
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count, groupby, islice
from pathlib import PurePosixPath
from typing import NamedTuple

from tilelab._errors import LevelError
from tilelab._formats.level_lists import digest_of, joined, parts_of
from tilelab._formats.reading import LEVEL_SUFFIXES
from tilelab._formats.rewriting import Data, data_of
from tilelab._formats.sources import (
    Among,
    Source,
    decoded,
    encoded,
    entries,
    exact_level,
    file_name,
    reads_as,
    written,
)
from tilelab._formats.text import IMAGE_START, MAX_BYTES, MAX_MB
from tilelab._level.field_errors import at
from tilelab._messages import Message, has_code, message_of

MOST_LEVELS = 1000
MOST_FILES = 2000

Files = dict[str, bytes]

#: The comment of an archive whose levels are in the order of its entries, not of their names.
_ORDERED = b"tilelab: the levels are in the order of the entries"
_UTF8_FLAG = 0x800
_WRONG_TYPES = {
    rb"%PDF-": "file_is_pdf",
    IMAGE_START.pattern: "file_is_picture",
    rb"\xd0\xcf\x11\xe0": "file_is_document",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|.{257}ustar|PK\x03\x04": "file_is_archive",
}
_NOT_A_LEVEL = re.compile(r"(?i)(?:^|/)(?:\.|__MACOSX/|(?:readme|licen[cs]e)(?:\.txt)?$)")
_UNSAFE = re.compile(r'[\0-\x1f\x7f<>:"|?*\ud800-\udfff]')
_DEVICE = re.compile(r"(?i)(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))")


@dataclass(frozen=True)
class PackSource:
    """What a pack has besides its levels. Browsers store these, as they do a `Source`."""

    #: Whether it was one file of text.
    is_file: bool = False
    #: The files with several levels, by their digests.
    lists: dict[str, Source] = field(default_factory=dict)
    #: Bases and all other files that gave no level, in Base64.
    others: dict[str, str] = field(default_factory=dict)
    how: Data = field(default_factory=dict)


class Opened(NamedTuple):
    levels: list[Source]
    pack: PackSource | None
    warnings: list[str]


class Kept(NamedTuple):
    """A level as the page has it."""

    level: Data
    source: Source | None
    file: str | None


def safe_name(name: str) -> str:
    """A relative path that stays in its folder, and that every system can store."""
    parts = (_UNSAFE.sub("_", part).rstrip(". ") for part in re.split(r"[/\\]", name))
    return "/".join("_" * bool(_DEVICE.match(part)) + part for part in parts if part) or "level"


def _unused(name: str, taken: set[str]) -> str:
    """`name`, numbered if Windows or macOS would see it among `taken`, which it then joins."""
    path = PurePosixPath(safe_name(name))
    for number in count(1):
        name = str(path.with_stem(f"{path.stem}-{number}") if number > 1 else path)
        if (folded := unicodedata.normalize("NFC", name).casefold()) not in taken:
            break
    taken.add(folded)
    return name


def _names_a_level(name: str) -> bool:
    """Whether a file of this name is read when it is in an archive."""
    return name.lower().endswith(LEVEL_SUFFIXES) and not _NOT_A_LEVEL.search(name)


def _name_of(item: zipfile.ZipInfo) -> str:
    """macOS and Windows write names in their own encodings, and do not say so."""
    with suppress(ValueError, LevelError):
        if not item.flag_bits & _UTF8_FLAG:
            return decoded("", item.filename.encode("cp437")).text
    return item.filename


def _by_number(name: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _check_size(files: int, size: int) -> None:
    if files > MOST_FILES or size > MAX_BYTES:
        raise LevelError(Message("pack_too_large", files=MOST_FILES, most=MAX_MB))


def _check_count(levels: int) -> None:
    if levels > MOST_LEVELS:
        raise LevelError(Message("pack_too_long", most=MOST_LEVELS))


def _unzipped(name: str, content: bytes, before: Files) -> list[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if {"[Content_Types].xml", "mimetype", "Index/Document.iwa"} & {*archive.namelist()}:
                raise LevelError(at(name, Message("file_is_document")))
            items = [item for item in archive.infolist() if not item.is_dir()]
            size = sum(map(len, before.values())) + sum(item.file_size for item in items)
            _check_size(len(before) + len(items), size)
            if archive.comment != _ORDERED:
                items.sort(key=lambda item: _by_number(_name_of(item)))
            return [(_name_of(item), archive.open(item).read(item.file_size)) for item in items]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, UnicodeError):
        raise LevelError(at(name, Message("bad_archive"))) from None


def _among(files: Files) -> Among:
    @cache
    def find(name: str) -> str | None:
        if not any("/" in path for path in files):  # a browser does not tell a file's folder
            name = PurePosixPath(name).name
        return decoded(name, files[name]).text if name in files else None

    return Among(find)


def _read_file(name: str, content: bytes, how: Data, bases: Among) -> tuple[list[Data], list[str]]:
    for start, code in _WRONG_TYPES.items():
        if re.match(start, content, re.DOTALL):
            raise LevelError(at(name, Message(code)))
    levels, warnings = [], list[str]()
    for entry in islice(entries(content, name, how, bases), MOST_LEVELS + 1):
        if entry.level is None:
            raise LevelError(entry.error)
        levels.append(entry.level.to_dict())
        warnings += entry.warnings
    return levels, warnings


def open_files(given: Sequence[tuple[str, bytes]] | str, how: Data) -> Opened:
    """The levels of some files. One that cannot be read is only a warning if others can."""
    is_pasted = isinstance(given, str)
    given = [("", given.encode("utf-8-sig", "replace"))] if isinstance(given, str) else given
    files, taken, packed = Files(), set[str](), set[str]()
    for outer, whole in given:
        is_zip = whole.startswith((b"PK\3\4", b"PK\5\6"))
        for name, content in _unzipped(outer, whole, files) if is_zip else [(outer, whole)]:
            files[name := name and _unused(name, taken)] = content
            packed.update([name] * is_zip)
    _check_size(len(files), sum(map(len, files.values())))
    bases, levels, warnings = _among(files), list[Source](), list[str]()
    lists, others, faults = dict[str, Source](), dict[str, str](), dict[str, str]()
    for name, content in files.items():
        found: list[Data] = []
        try:
            if _names_a_level(name) or name not in packed:
                found, notes = _read_file(name, content, how, bases)
                warnings += notes
        except LevelError as error:
            if has_code(fault := message_of(error), "needs_rules"):
                raise
            faults[name] = fault
        _check_count(len(levels) + len(found))
        if not found:
            others[name] = base64.b64encode(content).decode()
            continue
        file = replace(decoded(name, content), how=how)
        if is_pasted:  # the mark was there only to spare the reader a guess
            file = replace(file, text=file.text[1:])
        if found[1:]:
            lists[digest_of(file)] = file
            levels += parts_of(file, found, bases)
        else:
            levels.append(replace(file, sent=found[0], bases=bases.texts(file)))
    extended = {PurePosixPath(name).name for level in levels for name in level.bases}
    problems = [fault for name, fault in faults.items() if PurePosixPath(name).name not in extended]
    if not levels:
        problems.sort(key=lambda problem: has_code(problem, "needs_board"))
        raise LevelError(problems[0] if problems else at(given[0][0], Message("archive_no_levels")))
    warnings += [Message("file_passed_over", problem=problem) for problem in problems]
    is_file = len(files) == 1 and not packed
    pack = None if is_file and not lists else PackSource(is_file, lists, others, how)
    return Opened(levels, pack, warnings)


def level_file(kept: Kept) -> tuple[str, bytes]:
    """One level's file, which stands alone."""
    file = written(exact_level(kept.level, kept.source), kept.source, alone=True)
    name = safe_name(file_name(file, kept.file, kept.level)).rpartition("/")[2]
    return name, encoded(file.text, file.encoding)


def _pack_files(levels: Sequence[Kept], pack: PackSource, alone: set[int]) -> Files | None:
    """The levels' files in order, then the others. None if more levels had to join `alone`."""
    others = {safe_name(name): base64.b64decode(content) for name, content in pack.others.items()}
    files, taken, parts = Files(), set[str](), list[tuple[Data, Source]]()
    for name in others:
        _unused(name, taken)
    for index, (level, source, _) in enumerate(levels):
        # The pack is opened again with one choice of rules for all its bare grids.
        keyed = source is not None and source.how != pack.how
        parts.append(
            (exact := exact_level(level, source), written(exact, source, index in alone, keyed))
        )

    def list_of(index: int) -> str | int:
        within = next(iter(pack.lists), "") if pack.is_file else parts[index][1].within
        return within if within in pack.lists else index

    names: dict[int, str] = {}
    for key, group in groupby(range(len(levels)), list_of):
        run = list(group)
        texts = {name: text for index in run for name, text in parts[index][1].bases.items()}
        own = [parts[index] for index in run]
        if isinstance(key, str) and (file := joined(pack.lists[key], own, Among(texts.get))):
            name = _unused(file_name(file, None, {"name": "levels"}), taken)
            files[name] = encoded(file.text, file.encoding)
            names |= dict.fromkeys(run, name)
            continue
        for index, (level, part) in zip(run, own, strict=True):
            names[index] = _unused(file_name(part, levels[index].file, level), taken)
            files[names[index]] = encoded(part.text, part.encoding)
    bases = _among(files | others)
    # A base may have been edited or removed, or be in another pack.
    strays = {
        index
        for index, (level, part) in enumerate(parts)
        if index not in alone
        and part.bases
        and not _has_bases(replace(part, name=names[index]), level, bases)
    }
    alone |= strays
    return None if strays else files | others


def _has_bases(part: Source, level: Data, bases: Among) -> bool:
    if wanted := data_of(level):
        return reads_as(part, wanted, bases)
    with suppress(LevelError):
        return bases.texts(part) == part.bases
    return False


def pack_file(name: str, levels: Sequence[Kept], pack: PackSource | None) -> tuple[str, bytes]:
    """The file that a pack came from, if that can hold its levels, and otherwise an archive."""
    _check_count(len(levels))
    pack, alone = pack or PackSource(), set[int]()
    while (files := _pack_files(levels, pack, alone)) is None:
        pass
    if pack.is_file and len(files) == 1:
        return next(iter(files.items()))
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _ORDERED
        taken = set(files)
        for path, content in files.items():
            if path not in pack.others and not _names_a_level(path):  # it would not open again
                path = _unused(f"_{path.replace('/', '_')}.txt", taken)
            archive.writestr(path, content)
    stem = safe_name(name.replace("/", "-")).removesuffix(".zip")
    return f"{stem}.zip", stream.getvalue()
