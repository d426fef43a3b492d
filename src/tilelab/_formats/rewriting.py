"""Editing a level's text until it describes another level, and checking that it does."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tilelab._errors import LevelError
from tilelab._formats.drafts import Draft, Unreadable
from tilelab._formats.editing import edited, renamed, same, with_line_ends, with_line_feeds
from tilelab._formats.extends import MERGED, Base, inherited
from tilelab._formats.grid_editing import Rows, edited_grid
from tilelab._formats.reading import bases_for, drafts_in
from tilelab._formats.writing import GRID_KEYS, is_grid, text_of
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE, as_name, read_cell
from tilelab._level.chains import DOWN
from tilelab._level.grid import read_grid

Data = dict[str, Any]


def data_of(keys: Data) -> Data | None:
    """A level's keys in their one spelling, or None if they make no level."""
    try:
        return Level(**keys).to_dict()
    except LevelError:
        return None


def only_draft(text: str, name: str) -> Draft:
    first, *others = drafts_in(text, name)
    if isinstance(first, Unreadable):
        raise LevelError(first.problem)
    if others:
        raise ValueError("several levels")
    return first


def is_editable(text: str, name: str) -> bool:
    """Whether a text is one level, in TOML or JSON: not a bare grid, a game ID or a list."""
    first, *others = *islice(drafts_in(text, name), 2), None
    if not isinstance(first, Draft) or first.bare or others[0]:
        return False
    return first.toml or bool(re.search(r'"\s*:', text))


def _layer_cells(key: str, written: Rows, wanted: Rows, board: Any) -> Rows:
    """`wanted`, with the file's own way to say "nothing here" wherever that still holds."""
    blank = DOWN if key == "flow" else EMPTY

    def cell(row: int, col: int, value: str) -> str:
        with suppress(IndexError, TypeError):
            was = written[row][col]
            if value == blank and (was == EMPTY or was == board[row][col] == HOLE):
                return was
        return value

    return [[cell(r, c, value) for c, value in enumerate(row)] for r, row in enumerate(wanted)]


def _as_written(key: str, given: Any, new: Data) -> Any:
    """The new value of a grid, or of cells in one string, in the form that `given` has."""
    empty = new.get("empty") if key == "board" else None
    empty = None if empty is None else as_name(empty) or EMPTY
    meaning = partial(read_cell, empty=empty)
    if key == "refill":
        cells = [[as_name(cell) for cell in new[key]]]
        return edited_grid(given, read_grid([given]), cells, meaning)
    written, wanted = read_grid(given, "link", empty), read_grid(new[key], "link", empty)
    if key == "board":
        return edited_grid(given, written, wanted, meaning)
    return edited_grid(given, written, _layer_cells(key, written, wanted, new["board"]), meaning)


def _edit(text: str, draft: Draft, old: Data, new: Data) -> str:
    """Apply the difference, put in terms of what the file itself has."""
    own, old, new, level = draft.keys, dict(old), dict(new), {"board": None} | new
    if "size" in own and "board" in own and is_grid(board := new.get("board")):
        old["size"] = own["size"]
        shape = [len(board), len(board[0])]
        new["size"] = own["size"] if shape == _shape(old.get("board")) else shape
    elif "size" in own and "board" in new and "size" not in new:
        text, old["board"] = renamed(text, draft.toml, "size", "board"), None
        old.pop("size", None)
    if old.get("rules") != new.get("rules"):  # another family refuses even `pieces = {}`
        old = {key: value for key, value in own.items() if value in ({}, [], "")} | old
    for key in MERGED:
        before, after = old.get(key), new.get(key)
        if key not in own and isinstance(before, dict) and isinstance(after, dict):
            changed = {name: item for name, item in after.items() if before.get(name) != item}
            old[key], new[key] = {}, changed
    cell_keys = [*GRID_KEYS, *(["refill"] if isinstance(own.get("refill"), str) else [])]
    # A layer may have `#` on a hole, and `empty` decides what the board's cells mean.
    has_moved = any(old.get(key) != new.get(key) for key in ("board", "empty"))
    for key in cell_keys:
        if own.get(key) and new.get(key) and (has_moved or old.get(key) != new[key]):
            with suppress(ValueError, TypeError):  # then it is written anew
                old[key], new[key] = own[key], _as_written(key, own[key], level)
    return edited(text, draft.toml, old, new)


def _shape(board: Any) -> list[int] | None:
    return [len(board), len(board[0])] if is_grid(board) else None


def _attempts(text: str, name: str, old: Data, new: Data, bases: Sequence[Base]) -> Iterator[str]:
    """Ever coarser edits. The later ones mend what the first leaves different."""
    text = _edit(text, only_draft(text, name), old, new)
    yield text
    draft = only_draft(text, name)
    wanted, found = data_of(new) or new, data_of(inherited(draft.keys, bases))
    if found:  # such as a version that the keys no longer imply
        yield _edit(text, draft, found, wanted)
    wrong = [key for key in old | wanted if not same((found or old).get(key), wanted.get(key))]
    anew = {key: wanted[key] for key in wrong if key in wanted}
    yield edited(text, draft.toml, dict.fromkeys(wrong), anew)


def _takes_removed(bases: Sequence[Base], old: Data, new: Data) -> bool:
    """Whether the bases would give back something that the edit removes."""
    given = inherited({}, bases)
    pairs = [(given, old, new)]
    pairs += [(given.get(key) or {}, old.get(key) or {}, new.get(key) or {}) for key in MERGED]
    return any((a.keys() & set(b)) - set(c) - {"size", *MERGED} for a, b, c in pairs)


def _own_part(own: Data, old: Data) -> Data:
    """What a file that extends others says of its level itself."""
    part = {key: value for key, value in old.items() if key in own or key == "version"}
    for key in MERGED:
        if key in part:
            part[key] = {name: item for name, item in part[key].items() if name in own[key]}
    return part | {"extends": own["extends"]}


def rewritten(text: str, name: str, new: Data, bases: Sequence[Base], alone: bool) -> str:
    """The TOML or JSON of one level, edited to have the keys `new`, which need not be valid.

    `extends` stays unless the level is to stand `alone`, or the edit cannot be made with it.
    """
    draft = only_draft(text, name)
    own, wanted = draft.keys, data_of(new)
    whole = inherited(own, bases) if bases else own
    old = data_of(whole) or {"version": 1} | {k: v for k, v in whole.items() if k != "$schema"}
    plans = [(_own_part(own, old) if bases else old, bases[:0])]
    if bases and not alone and not _takes_removed(bases, old, new):
        plans.insert(0, (old, bases))
    for before, kept in plans:
        with suppress(ValueError, LevelError):
            for attempt in _attempts(text, name, before, new, kept):
                keys = only_draft(attempt, name).keys
                if same(data_of(inherited(keys, kept) if kept else keys), wanted):
                    return attempt
    comments = [line for line in text.split("\n") if line.startswith(("# ", "//"))]
    one_line = "\n" not in text.strip()
    if not draft.toml:
        return text_of(new, "jsonl" if one_line else "json", draft.wrapper)
    return "\n".join(chain(comments, [text_of(new, "toml")]))


def rewrite(original: str, level: Level, folder: Path | None = None, name: str = "") -> str:
    """The TOML or JSON text of another level, edited to describe `level`.

    Comments and layout stay. So does `extends`, if `folder` says where the text lies and the edit
    can be made with it. The suffix of `name` counts, as it does for reading.
    """
    original = original.removeprefix("\ufeff")
    text = with_line_feeds(original)
    bases = bases_for(None).of(only_draft(text, name).keys, folder) if folder else []
    return with_line_ends(rewritten(text, name, level.to_dict(), bases, alone=False), original)
