"""Setting one value of a level, and declaring, renaming and deleting pieces."""

from collections.abc import Sequence
from typing import Any

from tilelab._errors import LevelError
from tilelab._level.cells import as_name
from tilelab._level.goals import VERSION_2_GOALS
from tilelab._level.keys import VERSION_2_KEYS
from tilelab._level.options import VERSION_2_OPTIONS
from tilelab._messages import Message
from tilelab._web.editing.edit import Edit
from tilelab._web.editing.painting import resize_block
from tilelab._web.editing.spelling import renaming_piece

#: The keys and indexes that lead to a value. In a list, `-` is after the last, as in JSON Patch.
Path = Sequence[str | int]

_VERSION_2_PATHS = {
    *((key,) for key in VERSION_2_KEYS),
    *(("options", key) for key in VERSION_2_OPTIONS),
    *(("goals", key) for key in VERSION_2_GOALS),
}
#: After a change to one of these, a piece cannot be wherever it was.
_RESHAPING = "kind", "falls", "size", "spreads"


def set_value(edit: Edit, path: Path, value: Any) -> None:
    """None removes the value."""
    if value is not None and _VERSION_2_PATHS & {tuple(path[:1]), tuple(path[:2])}:
        renamed = edit.upgrade()
        value = renamed.get(value, value) if isinstance(value, str) else value
    keys = edit.keys
    if path[0] == "queues":
        keys.setdefault("queues", [[] for _ in keys["board"][0]])
    elif path[0] == "weights" and len(path) > 1:
        keys.setdefault("weights", [1] * len(edit.spec.drawn_colors))
    try:
        _assign(keys, path, value)
    except (LookupError, TypeError, AttributeError):  # the control was of an earlier level
        raise LevelError(Message("no_such_setting")) from None
    if keys.get("ingredients") == {} or (*path, value) == ("ingredients", "total", None):
        del keys["ingredients"]
    is_piece = path[0] == "pieces" and len(path) == 3
    if is_piece and path[2] == "size":
        resize_block(edit, str(path[1]))
    own = ".".join(map(str, path))
    if is_piece and path[2] in _RESHAPING:
        edit.settle(own.__ne__)
    elif own == "options.boosters":
        edit.settle(lambda key: not key.startswith("options"))
    else:
        edit.settle(lambda key: False)


def _assign(table: Any, path: Path, value: Any) -> None:
    step: Any = path[0]
    rest = path[1:]
    if rest:
        if isinstance(table, dict) and step not in table:
            table[step] = [] if rest[0] == "-" else {}
        _assign(table[step], rest, value)
        if table[step] == [] and isinstance(table, dict):
            del table[step]
    elif isinstance(table, list) and step == "-":
        table.append(value)
    elif value is not None:
        table[step] = value
    elif isinstance(table, list) or step in table:
        table.pop(step)


def write_defaults(edit: Edit, key: str) -> None:
    """Write the default `spawners` or `exits` into a grid, where they can be painted."""
    cells, (rows, cols) = getattr(edit.spec, key), edit.level.shape
    edit.keys[key] = [[int((row, col) in cells) for col in range(cols)] for row in range(rows)]


def name_piece(edit: Edit, old: str | None, new: str | None) -> None:
    """Declare a piece if there is no `old`, and delete it if there is no `new`."""
    edit.upgrade()
    pieces = edit.keys.get("pieces", {})
    if new is not None:
        try:
            new = as_name(new)
        except ValueError as error:
            raise LevelError(*error.args) from None
        if new != old and (new in pieces or new in edit.spec.palette):
            raise LevelError(Message("name_taken", name=new))
    if old is None:
        edit.keys["pieces"] = pieces | {new: {}}
    elif old in pieces:
        spelled = renaming_piece(old, new)
        edit.keys["pieces"] = {to: table for name, table in pieces.items() if (to := spelled(name))}
        edit.respell(spelled, loses=new is None)
    edit.settle(lambda key: new is None)
