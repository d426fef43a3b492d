"""Levels in TOML."""

import re
import tomllib

from tilelab._formats.drafts import TOO_DEEP, Draft, Reading, Unreadable
from tilelab._level.model import KEYS

#: tomllib takes time and memory by the square of a key's parts. No row of a board has so many.
_ENDLESS_KEY = re.compile(r"""(?:^|[{\[,])(?:[ \t"']*+[\w-]++[ \t"']*+\.){600}""", re.MULTILINE)
#: Web pages and word processors put other spaces around the equals sign.
_ASSIGNMENT = re.compile(r"^\w++[ \xa0\u3000]*+=[ \xa0\u3000]*+", re.MULTILINE)
#: tomllib reads a long list far more slowly than the same cells in one string.
_LONG_REFILL = re.compile(r'(?m)^refill *= *\[((?:\s*+(?:[0-9]++|"[\w*$]++")\s*+,?+){9999,}+)\s*\]')


def read_toml(text: str) -> Reading:
    text = _ASSIGNMENT.sub(lambda match: re.sub(r"\s", " ", match[0]), text)
    if _ENDLESS_KEY.search(text):
        return Unreadable(TOO_DEEP)
    if (long := _LONG_REFILL.search(text)) and "\n[" not in text[: long.start()]:
        text = text.replace(long[0], "refill = '''" + long[1].replace('"', " ") + "'''")
    try:
        keys = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.fullmatch(r"(.*) \(at line (\d+), (column \d+)\)", str(error))
        if place is None:
            return Unreadable(f"not valid TOML: {error}", text.rstrip().count("\n") + 1)
        advice = "; text needs quotes" if place[1] == "Invalid value" else ""
        return Unreadable(f"not valid TOML at {place[3]}: {place[1]}{advice}", int(place[2]))
    except (ValueError, RecursionError):
        return Unreadable(TOO_DEEP)
    draft = Draft(keys, text=text)
    if "[meta]" not in text or not isinstance(keys.get("meta"), dict):
        return draft
    advice = "was read as part of meta; if it is the level's own, move it above [meta]"
    strays = sorted(keys["meta"].keys() & KEYS - {"name", "version"} - keys.keys())
    return draft._replace(guesses=[(draft.line_of(f"meta.{k}"), f"{k!r} {advice}") for k in strays])
