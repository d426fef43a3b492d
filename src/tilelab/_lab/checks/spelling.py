"""Names on a swap board that were read as colours, and look mistyped."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import get_close_matches

from tilelab._lab.checks.supply import Supply
from tilelab._lab.findings import Finding, finding, places_of
from tilelab._level import Level
from tilelab._level.cells import EMPTY, RANDOM
from tilelab._level.model import Resolved, resolved
from tilelab._level.specials import NO_COLOR
from tilelab._messages import Message

_CROSSES = str.maketrans("×х", "xx")  # the second is Cyrillic
_LOOKALIKES = {"o": EMPTY, "-": EMPTY, "_": EMPTY, "l": "1", "i": "1"}
#: How alike a name and a declared piece's must be: four letters with two exchanged are.
_LIKENESS = 0.75


def _declared_block(folded: str, spec: Resolved) -> str | None:
    """The declared block that a name, with or without a number of layers, nearly spells."""
    blocks = {p.name.casefold(): p.name for p in spec.declared.values() if p.slot == "block"}
    numbered = None if folded in blocks else re.fullmatch(r"(.+?)[\W_]?([1-9])", folded)
    stem, layers = (numbered[1], f":{numbered[2]}") if numbered else (folded, "")
    nearest = get_close_matches(stem, blocks, n=1, cutoff=_LIKENESS)
    return blocks[nearest[0]] + layers if nearest else None


def _likely_spelling(name: str, colors: Collection[str], spec: Resolved) -> str | None:
    """The piece, or the tile of one of these colours, that `name` nearly spells."""
    folded, known = name.casefold(), {color.casefold(): color for color in colors}
    if folded in known:
        return known[folded]
    if block := _declared_block(folded, spec):
        return block
    blocks = [piece for piece in spec.pieces if piece.slot == "block" and not piece.declared]
    for piece in (piece for piece in blocks if piece.max_layers > 1 and not folded.isdigit()):
        stem = f"(?:{re.escape(piece.spelling.format(''))})?"
        pattern = f"{stem}([1-{piece.max_layers}]?){stem}"
        if found := re.fullmatch(pattern, folded.translate(_CROSSES)):
            return piece.spelled(int(found[1] or 1))
    for color, suffix in (folded[:-1], folded[-1]), (folded[1:], folded[0]):
        is_special = any(row.spelling == "{}" + suffix for row in spec.specials)
        if is_special and spec.settings.boosters and (color in known or color == NO_COLOR):
            return NO_COLOR + suffix
        if is_special and color in known and len(color) == 1:
            return known[color] + suffix
    if re.fullmatch(r"\W{2,}", name) and spec.read(name[0]).occupant != "plain":
        return name[0]
    if folded in _LOOKALIKES and all(map(str.isdigit, colors)):
        return _LOOKALIKES[folded]
    nearest = get_close_matches(folded, known, n=1)
    return known[nearest[0]] if nearest else None


def stray_colors(level: Level) -> Iterator[Finding]:
    """Colours that the level does not declare, and that can never match or look mistyped.

    Any unknown name on a swap board is read as one more colour.
    """
    spec, supply = resolved(level), Supply(level)
    counts: dict[str, float] = defaultdict(int)
    for cell, count in supply.total.items():
        if cell.color:
            counts[cell.color] += count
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
            code = "scarce_color"
        elif (spelling and (similar or len(color) > 1)) or (among_numbers and color in scarce):
            code = "own_color"
        else:
            continue
        cells = [at for n in places if spec.read(n).color == color for at in places[n]]
        remedy = "respell_color" if spelling else "correct_color"
        found = finding("stray_color", code, cells, remedy, color=color, spelling=spelling)
        key = next((entry.key for entry in supply.entries if entry.cell.color == color), "pieces")
        elsewhere = Message("at", place=key, problem=found.message)
        yield found if cells else replace(found, message=elsewhere)
