"""Warnings about boards that are valid, but perhaps not what their author meant."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from tilelab._formats.drafts import Draft
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.field_errors import at_cell
from tilelab._level.grid import Grid, read_grid
from tilelab._level.model import Level, Resolved, resolved
from tilelab._level.rows import WORD, counts_up
from tilelab._messages import Message

#: The row that is in doubt, and the warning.
Doubt = tuple[int, str]

_BLANK = re.compile(r"[-_.·]+|-[0-9]+|(?i:none|null|n/?a|empty|blank|wall)|空|墙")
_SEPARATOR = re.compile(r"""[:=|/\\\[\](){}"']""")
_USUAL = {*map(str, range(1, 100)), RANDOM}


def _odd_names(level: Level, bare: bool) -> Iterator[Doubt]:
    """The first kind of tile that looks like something else."""
    spec = resolved(level)
    kinds = [*chain(*spec.cells)]
    if spec.traits.has_pieces:
        kinds = [spec.read(cell).color or EMPTY for cell in kinds]
    counts = Counter(kinds)
    meant = {EMPTY, HOLE, RANDOM, *chain(*level.options.get("alike", ()))}
    meant.update(level.colors if isinstance(level.colors, tuple) else ())
    names = [name for name in counts if name not in meant]
    signs = [name for name in names if not any(map(str.isalnum, name))]
    words = [name for name in names if not name.isdigit()]
    long = [name for name in names if len(name) > 1]
    lone = [name for name in long if counts[name] == 1]
    blanks = [*filter(_BLANK.fullmatch, names), *signs * (2 * len(signs) <= len(names))]
    strays = words * (len(words) <= max(len(names) // 4, len(names) > 2))
    if odd := [*filter(_SEPARATOR.search, names)]:
        code = "odd_separator"
    elif odd := blanks + strays:
        code = "odd_blank"
    elif (bare and any(map(WORD.search, lone))) or 2 * len(lone) > len(long) > 0:
        odd, code = lone, "odd_lone"
    else:
        return
    row, col = divmod(kinds.index(odd[0]), level.shape[1])
    yield row, at_cell(row, col, Message(code, name=odd[0]))


def _zeros_look_like_tiles(written: Grid, spec: Resolved) -> bool:
    """Whether play is unlikely to have left these zeros."""
    counts = Counter(chain(*written))
    zeros, dots = counts.pop("0", 0), counts.pop(EMPTY, 0)
    if counts.pop(RANDOM, 0) or not zeros or not counts.keys() - {HOLE}:
        return False
    del counts[HOLE]
    fewest, most = min(counts.values()), max(counts.values())
    if spec.traits.has_kinds:
        played = not dots and zeros == sum(most - count for count in counts.values())
        return zeros % 2 == 0 and zeros <= 2 * most and not played
    cells = chain.from_iterable(zip(*rows, strict=True) for rows in pairwise(written))
    floats = any(below == "0" and above not in ("0", EMPTY, HOLE) for above, below in cells)
    if spec.traits.refills:
        return floats and 2 * zeros >= fewest
    return floats or any(left == "0" != right for left, right in pairwise(written[-1]))


def _zeros_and_walls(spec: Resolved, draft: Draft) -> Iterator[Doubt]:
    """What 0 and -1 stand for, where the user has not said."""
    written = read_grid(draft.keys["board"], spec.family, EMPTY)
    if _zeros_look_like_tiles(written, spec):
        zeros = sum(row.count("0") for row in written)
        token = "-1" if "-1" in str(draft.keys["board"]) else "."
        yield 0, Message("zeros_as_empty", zeros=zeros, token=token)
    elif spec.traits.blocked_cell == "wall" and EMPTY not in chain(*spec.cells):
        border = {*written[0], *written[-1], *(row[end] for row in written for end in (0, -1))}
        if (draft.bare or border == {HOLE}) and "-1" in str(draft.keys["board"]):
            yield 0, Message("minus_one_wall")


def _hidden_blanks(lines: Sequence[str]) -> Iterator[Doubt]:
    """Whether a line has spaces where its neighbour has a cell."""
    for row, pair in enumerate(pairwise(lines), 1):
        for gapped, full in pair, pair[::-1]:
            margin = " " * (" " in full.strip())  # without separators, a cell needs none
            for gap in re.finditer(rf"(?:^{margin} +|   +)(?=\S)", gapped):
                under = (margin * (gap.start() == 0)) + full[gap.start() : gap.end()]
                if re.search(rf"{margin}[^\s,;|]+{margin}", under) and "," not in gapped:
                    yield row, Message("misaligned")
                    return


def _labels(spec: Resolved) -> Iterator[Doubt]:
    board = spec.cells
    for code, cells in ("label_row", board[0]), ("label_column", [row[0] for row in board]):
        if len(cells) > 2 and counts_up([cell.replace(EMPTY, "0") for cell in cells]):
            copies = sum(row.count(cells[-1]) for row in board)
            if copies % 2 if spec.traits.has_kinds else copies == 1 or len(cells) > 4:
                yield 0, Message(code)


def board_warnings(level: Level, draft: Draft) -> Iterator[Doubt]:
    if (board := level.board) is None:
        return
    cells, given = set(chain(*board)), draft.keys["board"]
    if level.empty is None and not cells.isdisjoint((EMPTY, HOLE)):
        yield from _zeros_and_walls(resolved(level), draft)
    if draft.bare or not cells <= _USUAL:
        yield from _odd_names(level, draft.bare)
    typed = [*filter(str.strip, given.split("\n"))] if isinstance(given, str) else given
    yield from _hidden_blanks(typed if isinstance(typed[0], str) else draft.typed)
    if draft.bare:
        yield from _labels(resolved(level))
