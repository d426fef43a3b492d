"""Slips of the pen on a swap board, where any unknown name is read as one more colour."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import chain

from tilelab._lab.findings import Finding, finding, places_of
from tilelab._level import Level
from tilelab._level.cells import EMPTY, RANDOM
from tilelab._level.model import Resolved, resolved

_CROSSES = str.maketrans("×х", "xx")  # the second is Cyrillic
_LOOKALIKES = {"o": EMPTY, "-": EMPTY, "_": EMPTY, "l": "1", "i": "1"}


def _likely_spelling(name: str, colors: Collection[str], spec: Resolved) -> str | None:
    """The piece, or the tile of one of these colours, that `name` nearly spells."""
    folded, known = name.casefold(), {color.casefold(): color for color in colors}
    if folded in known:
        return known[folded]
    blocks = [piece for piece in spec.pieces if piece.slot == "block"]
    for piece in (piece for piece in blocks if piece.max_layers > 1 and not folded.isdigit()):
        stem = f"(?:{re.escape(piece.spelling.format(''))})?"
        pattern = f"{stem}([1-{piece.max_layers}]?){stem}"
        if found := re.fullmatch(pattern, folded.translate(_CROSSES)):
            return piece.spelled(int(found[1] or 1))
    for color, suffix in (folded[:-1], folded[-1]), (folded[1:], folded[0]):
        is_special = any(row.spelling == "{}" + suffix for row in spec.specials)
        if is_special and color in known and len(color) == 1:
            return known[color] + suffix
    if re.fullmatch(r"\W{2,}", name) and spec.read(name[0]).occupant != "plain":
        return name[0]
    if folded in _LOOKALIKES and all(map(str.isdigit, colors)):
        return _LOOKALIKES[folded]
    nearest = get_close_matches(folded, known, n=1)
    return known[nearest[0]] if nearest else None


def stray_colors(level: Level) -> Iterator[Finding]:
    """Colours that the level does not declare, and that can never match or look mistyped."""
    spec = resolved(level)
    counts: Counter[str] = Counter()
    for name, count in Counter(chain(*spec.cells, level.refill)).items():
        if color := spec.read(name).color:
            counts[color] += count
    places = places_of(spec.cells)
    # With no `colors` and no `?`, the board's own colours are drawn, the mistyped ones too.
    implied = level.colors is None and RANDOM not in places
    scarce = {color for color, count in counts.items() if count < spec.settings.min_match}
    usual = counts.keys() - scarce if implied else set(spec.drawn_colors)
    for color in counts:
        if color in usual and not implied:
            continue
        others = sorted(usual - {color})
        # Only a rare name is taken for a slip from a colour that is itself just implied.
        similar = [] if implied and color not in scarce else others
        spelling = _likely_spelling(color, similar, spec)
        among_numbers = others and all(map(str.isdigit, others)) and not color.isdigit()
        if color in scarce and not implied:
            message = f"{color!r} is read as a colour, with too few tiles ever to match"
        elif (spelling and (similar or len(color) > 1)) or (among_numbers and color in scarce):
            message = f"{color!r} is read as a colour of its own"
        else:
            continue
        cells = [at for n in places if spec.read(n).color == color for at in places[n]]
        remedy = "correct the name, or list it in colors"
        if spelling:
            remedy = f"write {spelling!r} if you meant that, or list the name in colors"
        yield finding("stray_color", message if cells else f"refill: {message}", remedy, cells)
