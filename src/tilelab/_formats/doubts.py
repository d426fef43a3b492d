"""Warnings about boards that are valid, but perhaps not what their author meant."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise

from tilelab._formats.drafts import Draft
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE, RANDOM, read_swap_cell
from tilelab._level.grid import Grid, read_grid
from tilelab._level.model import resolved
from tilelab._level.rows import WORD, counts_up

#: The row that is in doubt, and the warning.
Doubt = tuple[int, str]

_BLANK = re.compile(r"[-_.·]+|-[0-9]+|(?i:none|null|n/?a|empty|blank|wall)|空|墙")
_SEPARATOR = re.compile(r"""[:=|/\\\[\](){}"']""")
_USUAL = {*map(str, range(1, 100)), RANDOM}


def _kind(level: Level, cell: str) -> str:
    return (read_swap_cell(cell).color or EMPTY) if level.family == "swap" else cell


def _odd_name(level: Level, bare: bool) -> tuple[str, str] | None:
    """A kind of tile that looks like something else, and what to do about it."""
    cells = chain(*resolved(level).cells)
    counts = Counter(map(partial(_kind, level), cells) if level.family == "swap" else cells)
    meant = {EMPTY, HOLE, RANDOM, *chain(*level.options.get("alike", ()))}
    meant.update(level.colors if isinstance(level.colors, tuple) else ())
    names = [name for name in counts if name not in meant]
    signs = [name for name in names if not any(map(str.isalnum, name))]
    words = [name for name in names if not name.isdigit()]
    long = [name for name in names if len(name) > 1]
    lone = [name for name in long if counts[name] == 1]
    blanks = [*filter(_BLANK.fullmatch, names), *signs * (2 * len(signs) <= len(names))]
    strays = words * (len(words) <= max(len(names) // 4, len(names) > 2))
    for name in filter(_SEPARATOR.search, names):
        return name, "if it is a label or a separator, delete it, and put spaces between the cells"
    for name in [*blanks, *strays]:
        return name, "correct it, or if it is an empty cell or a wall, give --empty or --wall"
    if (bare and any(map(WORD.search, lone))) or 2 * len(lone) > len(long) > 0:
        return lone[0], "it occurs once; delete a label, and write . for a blank between characters"
    return None


def _zeros_look_like_tiles(written: Grid, family: str) -> bool:
    """Whether play is unlikely to have left these zeros."""
    counts = Counter(chain(*written))
    zeros, dots = counts.pop("0", 0), counts.pop(EMPTY, 0)
    if counts.pop(RANDOM, 0) or not zeros or not counts.keys() - {HOLE}:
        return False
    del counts[HOLE]
    fewest, most = min(counts.values()), max(counts.values())
    if family == "link":
        played = not dots and zeros == sum(most - count for count in counts.values())
        return zeros % 2 == 0 and zeros <= 2 * most and not played
    cells = chain.from_iterable(zip(*rows, strict=True) for rows in pairwise(written))
    floats = any(below == "0" and above not in ("0", EMPTY, HOLE) for above, below in cells)
    if family == "swap":
        return floats and 2 * zeros >= fewest
    return floats or "0" in "".join(cell if cell == "0" else "t" for cell in written[-1]).rstrip(
        "0"
    )


def _spelling_doubts(level: Level, draft: Draft) -> Iterator[Doubt]:
    """What 0 and -1 stand for, where the user has not said."""
    written = read_grid(draft.keys["board"], level.family, EMPTY)
    if _zeros_look_like_tiles(written, level.family):
        zeros = sum(row.count("0") for row in written)
        token = "-1" if "-1" in str(draft.keys["board"]) else "."
        advice = f'give `--empty {token}` (in Python or a level file, empty = "{token}")'
        problem = f"the {zeros} zeros were read as empty cells, but look like one more kind of tile"
        yield 0, f"{problem}; if they are tiles, {advice}"
    elif level.family == "link" and EMPTY not in chain(*resolved(level).cells):
        border = {*written[0], *written[-1], *(row[end] for row in written for end in (0, -1))}
        if (draft.bare or border == {HOLE}) and "-1" in str(draft.keys["board"]):
            advice = "if it is an empty cell, give `--empty -1`; if a wall, `--wall -1`"
            yield 0, f"-1 was read as a wall, and no cell is empty; {advice}"


def _hidden_blanks(lines: Sequence[str]) -> Iterator[Doubt]:
    """Whether a line has spaces where its neighbour has a cell."""
    for row, pair in enumerate(pairwise(lines), 1):
        for gapped, full in pair, pair[::-1]:
            margin = " " * (" " in full.strip())  # without separators, a cell needs none
            for gap in re.finditer(rf"(?:^{margin} +|   +)(?=\S)", gapped):
                under = (margin * (gap.start() == 0)) + full[gap.start() : gap.end()]
                if re.search(rf"{margin}[^\s,;|]+{margin}", under) and "," not in gapped:
                    problem = "the columns do not line up, and spaces were not read as cells"
                    yield row, f"{problem}; write . for an empty cell"
                    return


def _labels(level: Level) -> Iterator[Doubt]:
    board = resolved(level).cells
    for noun, cells in ("row", board[0]), ("column", [row[0] for row in board]):
        if len(cells) > 2 and counts_up([cell.replace(EMPTY, "0") for cell in cells]):
            copies = sum(row.count(cells[-1]) for row in board)
            if copies % 2 if level.family == "link" else copies == 1 or len(cells) > 4:
                yield 0, f"the first {noun} was read as tiles; if it holds labels, delete it"


def doubts_about(level: Level, draft: Draft) -> Iterator[Doubt]:
    if (board := level.board) is None:
        return
    cells, given = set(chain(*board)), draft.keys["board"]
    if level.empty is None and not cells.isdisjoint((EMPTY, HOLE)):
        yield from _spelling_doubts(level, draft)
    if (draft.bare or not cells <= _USUAL) and (odd := _odd_name(level, draft.bare)):
        name, advice = odd
        at = [_kind(level, cell) for cell in chain(*board)].index(name)
        row, col = divmod(at, len(board[0]))
        yield row, f"cell ({row}, {col}): {name!r} was read as a kind of tile; {advice}"
    typed = [*filter(str.strip, given.split("\n"))] if isinstance(given, str) else given
    yield from _hidden_blanks(typed if isinstance(typed[0], str) else draft.typed)
    if draft.bare:
        yield from _labels(level)
