"""Making keys into a level by removing whatever `Level` refuses. No rule is repeated here."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from tilelab._errors import LevelError
from tilelab._level import Level
from tilelab._level.cells import EMPTY, RANDOM
from tilelab._level.chains import DOWN
from tilelab._level.field_errors import place_of
from tilelab._level.keys import LAYER_KEYS
from tilelab._messages import Message, has_code, message_of
from tilelab._web.editing.spelling import Keys, replacing, respell

#: The grids that lie over a board, each with the cell that holds nothing.
BLANKS = dict.fromkeys(LAYER_KEYS, 0) | {"covers": EMPTY, "floors": EMPTY, "flow": DOWN}
#: No one thing is to blame for these.
_BEYOND_MENDING = "flow_merges", "flow_loops", "palette_size"


def mended(keys: Keys, may_remove: Callable[[str], bool] = lambda key: True) -> Level:
    """Changes `keys` until they make a level. `may_remove` is asked about each dotted key."""
    while True:
        try:
            return Level(**keys)
        except LevelError as error:
            key, message = place_of(error)[0], message_of(error)
            is_hopeless = any(has_code(message, code) for code in _BEYOND_MENDING)
            if is_hopeless or not may_remove(key):
                raise
            before = repr(keys)
            _remove(keys, key, _facts(message))
            if repr(keys) == before:
                raise


def _facts(message: str) -> dict[str, list[Any]]:
    """The parameters of a message and of those inside it, outermost first."""
    facts: dict[str, list[Any]] = defaultdict(list)
    for name, value in message.params.items() if isinstance(message, Message) else ():
        for inner, values in (_facts(value) or {name: [value]}).items():
            facts[inner] += values
    return facts


def _remove(keys: Keys, key: str, facts: dict[str, list[Any]]) -> None:
    top, _, inner = key.partition(".")
    if facts["right"] and facts["name"]:  # a special, where boosters have come or gone
        respell(keys, replacing({facts["name"][0]: _special(keys, facts["right"][0])}))
    elif facts["index"] and top == "queues":
        del keys[top][facts["index"][0]][facts["index"][1]]
    elif facts["index"] and isinstance(keys.get(top), list):
        del keys[top][facts["index"][0]]
    elif facts["row"] and top in BLANKS:
        keys[top][facts["row"][0]][facts["col"][0]] = BLANKS[top]
    elif facts["row"] and top == "board":
        wrong = keys[top][facts["row"][0]][facts["col"][0]]
        keys[top] = [[RANDOM if cell == wrong else cell for cell in row] for row in keys[top]]
    elif top == "options" and keys.get(top):
        # If the blame falls on an option of the preset, one of the level's clashes with it.
        keys[top].pop(inner if inner in keys[top] else next(reversed(keys[top])))
    elif top == "goals" and (named := facts["color"] or facts["name"]):
        keys[top][inner].pop(named[0], None)
    elif top == "pieces" and "." in inner:
        piece, _, name = inner.rpartition(".")
        keys[top][piece].pop(name, None)
    elif top not in ("board", "rules"):
        keys.pop(top, None)


def _special(keys: Keys, example: str) -> str | None:
    """The special that a message suggests, in a colour that the level has."""
    if "3" not in example:
        return example
    colors = keys["colors"] if isinstance(keys.get("colors"), list) else ["1"]
    usable = (color for color in colors if len(color) == 1 or color.isdecimal())
    return next((example.replace("3", color) for color in usable), None)
