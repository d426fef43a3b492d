"""From bytes to lines of text, whatever the encoding and the line ends."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from tilelab._errors import LevelError

MAX_BYTES = 16 * 2**20

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
IMAGE_START = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|GIF8[79]a", re.DOTALL)
_SPREADSHEET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def _encoding(head: bytes) -> str:
    if IMAGE_START.match(head):
        raise LevelError("this is an image, not a level; `tilelab scan` reads screenshots")
    if head.startswith(_SPREADSHEET):
        raise LevelError("this is a workbook or an archive, not text; save the sheet as CSV")
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero bytes of its digits, spaces and line ends.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) // 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


@contextmanager
def _as_text(stream: IO[Any]) -> Iterator[IO[str]]:
    """A view of `stream` as text, which leaves it open."""
    if isinstance(stream.read(0), str):
        yield stream
        return
    given: Any = stream
    buffered = given if hasattr(given, "peek") else io.BufferedReader(given)
    text = None
    try:
        encoding = _encoding(buffered.peek(512)[:512])
        text = io.TextIOWrapper(buffered, encoding, errors="surrogateescape")
        yield text
    finally:
        if text is not None and not stream.closed:
            text.detach()
        if buffered is not stream and not stream.closed:
            buffered.detach()


def size_of(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def lines_of(stream: IO[Any]) -> Iterator[str]:
    """Each line as it arrives, still to be `decoded`. One past the limit is cut just after it."""
    with _as_text(stream) as text:
        while line := text.readline(MAX_BYTES + 2):
            yield line.lstrip("\ufeff")
            while len(line) > MAX_BYTES and not line.endswith("\n"):
                line = text.readline(MAX_BYTES + 2)


def decoded(text: str) -> str:
    """Text from `lines_of`, read again as GBK or Windows-1252 if it was not UTF-8."""
    if "\0" in text:
        raise LevelError("this is not a text file")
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
