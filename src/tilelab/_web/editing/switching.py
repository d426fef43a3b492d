"""Changing a level's rules or its number of colours, and back.

What does not fit is set aside. Each switch first puts back all that earlier ones set aside, so
whatever fits again returns.
"""

from copy import deepcopy
from itertools import chain, count, islice
from typing import Any

from pydantic import BaseModel

from tilelab._errors import LevelError
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.families import TRAITS
from tilelab._level.keys import LEVEL_KEYS, MAX_COLORS
from tilelab._level.options import PRESETS
from tilelab._level.sections import read_key
from tilelab._messages import Message
from tilelab._web.editing.edit import Edit, as_colors, changed
from tilelab._web.editing.painting import fit_to_board
from tilelab._web.editing.spelling import Keys

#: A few are kept, since undo can lead back to where an earlier one applies.
_MOST_KEPT = 4


class Aside(BaseModel):
    """What one switch set aside."""

    #: The `rules` and `colors` that it led to.
    at: list[Any]
    #: The keys that it changed, with and without what was set aside.
    before: Keys
    after: Keys
    #: The names of the colours that were drawn, if they are not just numbered.
    names: list[str]
    #: The cells that are plain tiles, numbers apart, whatever other rules would take them for.
    tiles: list[str]
    unwritten: list[str]


def switch(edit: Edit, key: str, value: Any, kept: list[Aside]) -> tuple[list[Aside], list[str]]:
    """Set `rules` or `colors`. Returns what to keep now, and the keys that got something back."""
    shown, spec = deepcopy(edit.keys), edit.spec
    names, tiles = list(spec.drawn_colors), set(spec.palette)
    if aside := next((aside for aside in kept if aside.at == _place(shown)), None):
        edit.keys = deepcopy(_merged(shown, aside.after, aside.before))
        edit.unwritten = list(dict.fromkeys(edit.unwritten + aside.unwritten))
        names += aside.names[len(names) :] if aside.names[: len(names)] == names else []
        tiles |= set(aside.tiles).difference(*shown["board"])
    fit_to_board(edit)
    if key == "rules":
        edit.keys[key] = read_key(key, LEVEL_KEYS[key], value, spec)
    else:
        _set_colors(edit, value, names)
    whole = deepcopy(edit.keys)
    if PRESETS[whole["rules"]].version == 2:
        edit.keys["version"] = 2
    _fit_cells(edit, tiles)
    _fit_weights(edit.keys)
    if not (spec.traits.has_kinds and "move_limit" in shown):
        _fit_move_limit(edit.keys)
    edit.settle(key.__ne__)
    edit.keys.setdefault("colors", as_colors(edit.spec.drawn_colors))

    differing = changed(whole, edit.keys)
    newer = changed(shown, edit.keys) - {key, "version"}
    edit.lost = newer & differing & shown.keys()
    if _count(edit.keys) > _count(shown):
        edit.lost.discard("weights")
    restored = (newer & changed(shown, whole)) - edit.lost
    aside = Aside(
        at=_place(edit.keys),
        before={key: whole[key] for key in differing & whole.keys()},
        after={key: edit.keys[key] for key in differing & edit.keys.keys()},
        names=[] if isinstance(as_colors(names), int) else names,
        tiles=sorted(name for name in tiles if not name.isdecimal()),
        unwritten=edit.unwritten,
    )
    others = [other for other in kept if other.at != aside.at]
    return [aside, *others][:_MOST_KEPT], sorted(restored)


def _place(keys: Keys) -> list[Any]:
    return [keys["rules"], keys["colors"]]


def _count(keys: Keys) -> int:
    colors = keys.get("colors", 0)
    return colors if isinstance(colors, int) else len(colors)


def _merged(now: Any, after: Any, before: Any) -> Any:
    """`now`, with the step from `before` to `after` taken back wherever it was not edited since."""
    if now == after or after == before:
        return before if now == after else now
    parts = now, after, before
    if all(isinstance(part, dict | None) for part in parts):
        now, after, before = (part or {} for part in parts)
        pairs = ((k, _merged(now.get(k), after.get(k), before.get(k))) for k in before | now)
        return {key: value for key, value in pairs if value is not None}
    if all(isinstance(part, list) for part in parts):
        if len(after) == len(before):
            return [*map(_merged, now, after, before), *now[len(after) :]]
        if before[: len(after)] == after:
            return now + before[len(after) :]
    return now


def _set_colors(edit: Edit, wanted: Any, names: list[str]) -> None:
    """Colours that have names keep them, as far as they go. None leaves the number to the rules."""
    if wanted is None:
        edit.keys.pop("colors", None)
        edit.unwritten.append("colors")
        return
    total = read_key("colors", LEVEL_KEYS["colors"], wanted, edit.spec)
    if not isinstance(total, int):
        raise LevelError(Message("no_such_setting"))
    taken = {*names, edit.spec.empty}
    free = (name for name in map(str, count(1)) if name not in taken)
    edit.keys["colors"] = as_colors(list(islice(chain(names, free), total)))


def _fit_cells(edit: Edit, tiles: set[str]) -> None:
    """One family's crate is another's kind of tile, so such cells cannot simply stay."""
    keys, traits = edit.keys, TRAITS[PRESETS[edit.keys["rules"]].family]
    found = {cell for cell in chain(*keys["board"]) if cell in tiles or cell.isdecimal()}
    if not traits.has_kinds and edit.spec.traits.has_kinds:
        colors = keys["colors"]
        drawn = range(1, min(colors, MAX_COLORS + 1) + 1) if isinstance(colors, int) else colors
        if len(found.union(map(str, drawn))) > MAX_COLORS:
            del keys["colors"]
            edit.respell(lambda cell: None if cell in found else cell)
    if traits.has_pieces:
        edit.rename_misread(sorted(tiles))
    else:
        stays = found | {EMPTY, HOLE}
        keys["board"] = [[c if c in stays else RANDOM for c in row] for row in keys["board"]]


def _fit_weights(keys: Keys) -> None:
    if "weights" in keys and (total := _count(keys)):
        keys["weights"] = (keys["weights"] + [1] * total)[:total]


def _fit_move_limit(keys: Keys) -> None:
    """Another family's limit is valid for a link board, but may be too low for its pairs."""
    pairs = sum(cell not in (EMPTY, HOLE) for cell in chain(*keys["board"])) // 2
    if TRAITS[PRESETS[keys["rules"]].family].has_kinds and keys.get("move_limit", pairs) < pairs:
        del keys["move_limit"]
