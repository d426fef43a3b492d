"""A three-way merge of texts, word by word, for formats whose syntax we do not know."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from tilelab._formats.editing import aligned, with_line_ends, with_line_feeds

#: A number, a word, a sign or the end, with the space before it.
_TOKEN = re.compile(r"\s*+(?:-?[0-9]++(?:\.[0-9]++)?(?![\w\\])|[\w\\]++|\S)|(?<!\s)\s*+\Z")


def _plain(text: str) -> str:
    return with_line_feeds(text).removeprefix("\ufeff")


def saved_like(original: str, text: str) -> str:
    """`text`, with the byte order mark and the line ends of `original`."""
    return "\ufeff" * original.startswith("\ufeff") + with_line_ends(_plain(text), original)


def _shared(old: list[str], new: list[str]) -> int:
    """How many tokens both begin with."""
    most = min(len(old), len(new))
    return next((at for at in range(most) if old[at] != new[at]), most)


def _edits(old: list[str], new: list[str]) -> Iterator[tuple[int, int, list[str]]]:
    """Each stretch of `old` that changes, and what it becomes."""
    if len(old) == len(new):
        yield from ((at, at + 1, [new[at]]) for at in range(len(old)) if old[at] != new[at])
        return
    start = _shared(old, new)
    tail = _shared(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - tail], new[start : len(new) - tail]
    for step, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
        if step != "equal":
            yield start + a, start + b, new[c:d]


def _space(token: str) -> str:
    return token.removesuffix(token.lstrip())


def merged(original: str, base: str, changed: str) -> str | None:
    """`original`, with the edits that turn `base`, a reprint of it, into `changed`.

    What the reprint lost or respelled stays as it was. None if an edit has no place in `original`.
    Words are paired by position, so the caller must check what the result means.
    """
    if _plain(base) == _plain(original):
        return saved_like(original, changed)
    own, old, new = (_TOKEN.findall(_plain(text)) for text in (original, base, changed))
    places = aligned([token.strip() for token in own], [token.strip() for token in old])
    for start, end, tokens in _edits(old, new):
        if start == end:  # an insertion goes with the word before it
            if start == 0 or (place := places[start - 1]) is None:
                return None
            own[place] += "".join(tokens)
            continue
        found = [place for place in places[start:end] if place is not None]
        if len(found) < end - start:
            return None
        text = "".join(tokens)
        if tokens and _space(text) == _space(old[start]):
            text = _space(own[found[0]]) + text.lstrip()
        for place in found:
            own[place], text = text, ""
    return saved_like(original, "".join(own))
