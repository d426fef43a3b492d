"""From bytes to lines of text."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any

from tilelab._errors import LevelError
from tilelab._level.field_errors import short_repr
from tilelab._messages import Message

MAX_MB = 16
MAX_BYTES = MAX_MB * 2**20

IMAGE_START = re.compile(
    rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|GIF8[79]a|BM....\0{4}|II\*\0|MM\0\*|%PDF-|\0...ftyp",
    re.DOTALL,
)
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_LIKELY = ("utf-8", "utf-8-sig", "gb18030")
_LESS_LIKELY = ("big5hkscs", "cp932", "cp1252")
#: Stored levels that have only the common Chinese characters must go on reading as GBK.
_GB2312 = re.compile(rb"(?:[\1-\x7f]++|[\xa1-\xf7][\xa1-\xfe])*+")
_BEYOND_ASCII = re.compile(rb"[\0\x80-\xff]")
#: chardet judges a short passage. In a longer one it expects the variety of prose, and rules out
#: Chinese and Japanese for a board, which repeats a few characters.
_PASSAGE = re.compile(rb"(?:[\1-\x7f]{0,20}[\0\x80-\xff]){0,14}[\1-\x7f]{0,4}")


class _Borrowed(io.RawIOBase):
    """A stream that gives what has arrived so far, and that stays open when this view is closed."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._read = getattr(stream, "read1", stream.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _encoding_of(head: bytes) -> str:
    if not (first := _BEYOND_ASCII.search(head)):
        return "utf-8"  # loading chardet would take longer than solving most boards
    import chardet

    known = _LIKELY + _LESS_LIKELY * (not _GB2312.fullmatch(head))
    known += _WIDE * (first.start() < 4)  # wide characters show from the start
    head = head[max(0, first.start() - 4) :]
    length = len(_PASSAGE.findall(head, 0, 500)[0])
    found = chardet.detect(
        head,
        max_bytes=length,
        include_encodings=known,
        no_match_encoding="gb18030",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


def as_text(stream: IO[Any], encoding: str | None) -> IO[str]:
    """A view of `stream` as text. Bytes that do not decode are left for `checked` to report."""
    if isinstance(stream.read(0), str):
        return stream
    buffered = io.BufferedReader(_Borrowed(stream), MAX_BYTES)
    if IMAGE_START.match(head := buffered.peek()):
        raise LevelError(Message("is_image"))
    encoding = encoding or _encoding_of(head)
    try:
        return io.TextIOWrapper(buffered, encoding, errors="surrogateescape")
    except (LookupError, ValueError):
        raise LevelError(Message("bad_encoding", given=short_repr(encoding))) from None


def checked(text: str) -> str:
    if "\0" in text:
        raise LevelError(Message("not_text"))
    if not text.isascii() and (found := re.search("[\ud800-\udfff]", text)):
        line = text.count("\n", 0, found.start())
        raise LevelError(Message("garbled_line", line=line + 1) if line else Message("garbled"))
    return text.rstrip("\x1a")  # how DOS programs end a file


def size_of(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def lines_of(text: IO[str]) -> Iterator[str]:
    """Each line as it arrives. One past the limit is cut just after it."""
    while line := text.readline(MAX_BYTES + 2):
        yield line.lstrip("\ufeff")
        while len(line) > MAX_BYTES and not line.endswith("\n"):
            line = text.readline(MAX_BYTES + 2)
