"""Following a colour or a piece through every key of a level that can name it."""

from collections.abc import Callable
from typing import Any

from tilelab._level.cells import EMPTY, RANDOM

#: A level's JSON data.
Keys = dict[str, Any]
#: Gives a cell's new text, or None to remove it.
Spelling = Callable[[str], str | None]


def respell(keys: Keys, new: Spelling) -> None:
    """Change every mention of a cell. A removed cell of the board becomes a random one."""

    def listed(cells: list[str]) -> list[str]:
        return list(filter(None, map(new, cells)))

    for name, blank in ("board", RANDOM), ("covers", EMPTY), ("floors", EMPTY):
        if name in keys:
            keys[name] = [[new(cell) or blank for cell in row] for row in keys[name]]
    for name in "colors", "refill":
        if isinstance(keys.get(name), list):
            keys[name] = listed(keys[name])
    for table, name in (keys, "queues"), (keys.get("options", {}), "alike"):
        if name in table:
            table[name] = list(map(listed, table[name]))
    if "spawns" in keys:
        keys["spawns"] = [
            rule | {"cell": new(rule["cell"])} if "cell" in rule else rule
            for rule in keys["spawns"]
            if "cell" not in rule or new(rule["cell"])
        ]
    for piece in keys.get("pieces", {}).values():
        for name in piece.keys() & {"color", "source_of", "becomes"}:
            piece[name] = (listed if name == "becomes" else new)(piece[name])
            if not piece[name]:
                del piece[name]
    goals = keys.get("goals", {})
    for name in goals.keys() & {"colors", "pieces"}:
        goals[name] = {to: amount for old, amount in goals[name].items() if (to := new(old))}


def replacing(changes: dict[str, str | None]) -> Spelling:
    return lambda cell: changes.get(cell, cell)


def renaming_piece(old: str, new: str | None) -> Spelling:
    def spelled(cell: str) -> str | None:
        name, colon, layers = cell.partition(":")
        return cell if name != old else new and new + colon + layers

    return spelled
