"""From bytes to lines of text, whatever the encoding and the line ends."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from tilelab._errors import LevelError

MAX_BYTES = 16 * 2**20
TOO_LONG = f"a level has at most {MAX_BYTES // 2**20} MB"

IMAGE_START = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|GIF8[79]a", re.DOTALL)
_SPREADSHEET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def _encoding(head: bytes) -> str:
    if IMAGE_START.match(head):
        raise LevelError("this is an image, not a level; `tilelab scan` reads screenshots")
    if head.startswith(_SPREADSHEET):
        raise LevelError("this is a workbook or an archive, not text; save the sheet as CSV")
    return json.detect_encoding(head)


@contextmanager
def as_lines(stream: IO[Any]) -> Iterator[IO[str]]:
    """A view of `stream` as text that is still to be `decoded`. It leaves `stream` open."""
    if isinstance(stream.read(0), str):
        yield stream
        return
    given: Any = stream
    buffered = given if hasattr(given, "peek") else io.BufferedReader(given)
    text = None
    try:
        encoding = _encoding(buffered.peek(12)[:12])
        text = io.TextIOWrapper(buffered, encoding, errors="surrogateescape")
        yield text
    finally:
        if text is not None and not stream.closed:
            text.detach()
        if buffered is not stream and not stream.closed:
            buffered.detach()


def size_of(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def lines_of(text: IO[str]) -> Iterator[str]:
    """Each line as it arrives. One past the limit is cut just after it."""
    while line := text.readline(MAX_BYTES + 2):
        yield line.lstrip("\ufeff")
        while len(line) > MAX_BYTES and not line.endswith("\n"):
            line = text.readline(MAX_BYTES + 2)


def text_of(path: Path) -> str:
    with path.open("rb") as stream, as_lines(stream) as text:
        return decoded(text.read())


def decoded(text: str) -> str:
    """Text from `as_lines`, read again as GBK or Windows-1252 if it was not Unicode."""
    if "\0" in text:
        raise LevelError("this is not a text file; save the level as UTF-8")
    text = text.rstrip("\x1a")  # how DOS programs end a file
    if text.isascii():
        return text
    data = text.encode(errors="surrogateescape")
    for encoding in ("utf-8", "gb18030", "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeError:
            continue
    raise LevelError("the text is not UTF-8, UTF-16 or GBK; save it as UTF-8")
