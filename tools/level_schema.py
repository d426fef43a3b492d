"""Write docs/level.schema.json from the declared keys of a level: python tools/level_schema.py"""

import json
from pathlib import Path

from tilelab._level.families import TRAITS, Family
from tilelab._level.grid import MAX_SIDE
from tilelab._level.keys import LEVEL_KEYS, MAX_COLORS, MAX_KINDS, VERSION
from tilelab._level.model import KEYS
from tilelab._level.options import OPTION_MODELS, PRESETS
from tilelab._level.sections import Schema, array, described, keys_of

CELL = {"description": "[row, col], from 0, with row 0 on top.", **array({"type": "integer"}, 2, 2)}
PAIR = array(CELL, 2, 2)
MOVES = {
    "swap": {"anyOf": [PAIR, CELL]},
    "tap": CELL,
    "link": {"anyOf": [PAIR, {"const": "shuffle"}]},
}


def presets_of(family: Family) -> list[str]:
    return [name for name, preset in PRESETS.items() if preset.family == family]


def options() -> Schema:
    """Every family's options, each saying whose it is and where its default comes from."""
    table = described(LEVEL_KEYS["options"])
    properties = {}
    for family, model in OPTION_MODELS.items():
        for name, key in keys_of(model).items():
            option = properties[name] = dict(table["properties"][name])
            option["description"] = f"{family.title()}: {key.about[0].lower()}{key.about[1:]}"
            if any(name in preset.options for preset in PRESETS.values()):
                option["description"] += " The preset gives the default."
                option.pop("default", None)
    return table | {"properties": properties, "additionalProperties": False}


def limits_of(family: Family) -> Schema:
    side, colors = MAX_SIDE[family], MAX_KINDS if TRAITS[family].has_kinds else MAX_COLORS
    limits = {
        "options": {"propertyNames": {"enum": list(keys_of(OPTION_MODELS[family]))}},
        "size": {"items": {"maximum": side}},
        "board": {"maxItems": side, "items": {"maxItems": side}},
        "colors": {"maximum": colors, "maxItems": colors},
        "moves": {"items": MOVES[family]},
        **{name: False for name, key in LEVEL_KEYS.items() if family in key.refused},
    }
    return {
        "if": {"properties": {"rules": {"enum": presets_of(family)}}, "required": ["rules"]},
        "then": {"properties": limits},
    }


def level_schema() -> Schema:
    keys = {name: described(LEVEL_KEYS[name]) for name in KEYS} | {"options": options()}
    for family in TRAITS:
        keys["rules"]["description"] += f" {family.title()}: {', '.join(presets_of(family))}."
    own = {"description": "Where an editor finds this schema. tilelab ignores it."}
    base = {"description": "A file that gives every key that this one lacks.", "type": "string"}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "tilelab level",
        "description": "A tile-matching game: its board, rules and goals. With moves, a record. "
        f"Format versions 1 to {VERSION}.",
        "type": "object",
        "properties": {"$schema": own | {"type": "string"}, "extends": base, **keys},
        "additionalProperties": False,
        "anyOf": [
            {"required": needed} for needed in (["rules", "board"], ["rules", "size"], ["extends"])
        ],
        "allOf": [limits_of(family) for family in TRAITS],
    }


if __name__ == "__main__":
    path = Path(__file__).parents[1] / "docs" / "level.schema.json"
    path.write_text(json.dumps(level_schema(), indent=2) + "\n", "utf-8", newline="\n")
