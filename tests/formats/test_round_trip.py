"""Generated levels with every key, in many spellings, are opened, edited and downloaded."""

import copy
import difflib
import json
import random
import re
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.page import as_javascript, downloaded, opened
from tests.swap.levels2 import random_level_2, some
from tilelab import Level
from tilelab._formats.reading import only_level, parse
from tilelab._formats.rewriting import data_of
from tilelab._formats.writing import GRID_KEYS, inline_toml, toml_key
from tilelab._level.model import KEYS

SEEDS = st.integers(0, 299)
FORMATS = pytest.mark.parametrize("format", ["toml", "json", "jsonl"])
META = {"id": 1234567890123456789, "scale": 1.0, "by": {"10": "a", "2": "b"}, "seed": 2**60 + 1}


def generated(rng):
    if rng.random() < 0.15:
        level = {"rules": "link", "size": [2, rng.choice([2, 4])], "options": {"gravity": "down"}}
        if rng.random() < 0.5:
            level = {"rules": "link", "empty": "-", "board": [["0", "猫", "-"], ["猫", "0", "#"]]}
    else:
        level = random_level_2(rng, rng.randint(2, 4), rng.randint(2, 4))
    moves = [[[0, 0], [0, 1]], [[1, 0], [1, 1]]][: rng.randint(0, 2)]
    name = rng.choice(["One", '"#\\"', "果冻"])
    return level | some(rng, 0.6, name=name, seed=rng.getrandbits(63), moves=moves, meta=META)


class Typist:
    """Writes a level in one of the many ways that people do. A `kept` comment has its own line."""

    def __init__(self, rng, format):
        self.rng, self.format, self.toml = rng, format, format == "toml"
        self.mark = "#" if self.toml else "//"

    def plain(self, value):
        return inline_toml(value) if self.toml else json.dumps(value, ensure_ascii=False)

    def listed(self, items):
        if self.format == "jsonl" or self.rng.random() < 0.4:
            return "[" + self.rng.choice([", ", ","]).join(items) + "]"
        return "[\n" + "".join(f"    {item},  {self.mark} item\n" for item in items) + "  ]"

    def grid(self, key, rows, level):
        rng = self.rng
        spelling = {} if "empty" in level else rng.choice([{}, {".": "0", "#": "-1"}, {"0": "."}])
        rows = [[spelling.get(str(cell), str(cell)) for cell in row] for row in rows]
        if key != "board" and rng.random() < 0.5:
            rows = [
                [
                    "#" if below == "#" and cell in ".0" else cell
                    for cell, below in zip(*pair, strict=True)
                ]
                for pair in zip(rows, level["board"], strict=True)
            ]
        if rng.random() < 0.3:
            rows = [[int(c) if re.fullmatch(r"-?\d+", c) else c for c in row] for row in rows]
            return self.listed([self.plain(row) for row in rows])
        width = max(len(cell) for row in rows for cell in row)
        gap = rng.choice([" ", ", ", "\t", "" if width == 1 else " "])
        pad = rng.choice([str.ljust, str.rjust]) if gap == " " else lambda cell, _: cell
        lines = [gap.join(pad(cell, width) for cell in row) for row in rows]
        if rng.random() < 0.4:
            return self.listed([self.plain(line) for line in lines])
        quote, text = rng.choice(['"""', "'''"]), "\n".join(lines)
        return f"{quote}\n{text}\n{quote}" if self.toml else self.plain(text)

    def value(self, key, level):
        value = level[key]
        if key in GRID_KEYS:
            return self.grid(key, value, level)
        if key == "refill" and self.rng.random() < 0.3:
            return self.plain(" ".join(value))
        if isinstance(value, list):
            return self.listed([self.plain(item) for item in value])
        return self.plain(value)

    def pairs(self, table, prefix=""):
        for key, value in table.items():
            if value and isinstance(value, dict) and self.rng.random() < 0.5:
                yield from self.pairs(value, f"{prefix}{toml_key(key)}.")
            else:
                yield f"{prefix}{toml_key(key)} = {inline_toml(value)}  # entry"

    def text(self, level):
        rng, keys = self.rng, self.rng.sample(list(level), len(level))
        if not self.toml:
            pairs = [f'"{key}": {self.value(key, level)}' for key in keys]
            text = "{" + ", ".join(pairs) + "}"
            if self.format == "json":
                lines = (f"  // kept {n}\n  {pair}" for n, pair in enumerate(pairs))
                text = "{\n" + ",\n".join(lines) + rng.choice(["", ","]) + "\n}"
            return rng.choice(["{}", '{{"id": 1e2, "level": {}}}']).format(text) + "\n"
        top, below = [], []
        for key in keys:
            value, note, form = level[key], f"# kept {key}", rng.randrange(4)
            if key == "spawns" and form:
                below += [note, *(line for t in value for line in ["[[spawns]]", *self.pairs(t)])]
            elif not (value and isinstance(value, dict) and form):
                top += [note, f"{key} = {self.value(key, level)}"]
            elif form == 1:
                top += [note, *self.pairs(value, f"{key}.")]
            elif form == 2 or key != "pieces":
                below += ["", note, f"[{key}]", *self.pairs(value)]
            else:
                for name, piece in value.items():
                    below += ["", f"[pieces.{toml_key(name)}]", *self.pairs(piece)]
        return "\n".join(top + below) + rng.choice(["", "\n"])


def typed(seed, format):
    rng = random.Random(seed)
    text = Typist(rng, format).text(generated(rng))
    return rng, f"a level.{format}", text


def read(content, name):
    return only_level(parse(content, name=name)).level


def another(rng):
    """A level that JavaScript keeps exactly, and whose board a file could not give as a size."""
    level = Level(**generated(rng)).replace(meta=None)
    return another(rng) if {*chain(*level.board or "#")} == {"?"} else level


def changed_lines(before, after):
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0)
    return [line for line in list(lines)[2:] if line[0] in "+-"]


def test_the_generated_levels_have_every_key():
    assert {key for seed in range(40) for key in generated(random.Random(seed))} == set(KEYS)


@FORMATS
def test_an_unedited_level_keeps_its_bytes(format):
    for seed in range(40):
        rng, name, text = typed(seed, format)
        encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16"])
        content = text.replace("\n", rng.choice(["\n", "\r\n"])).encode(encoding)
        assert downloaded(opened({name: content})["levels"]) == (name, content)


@FORMATS
@given(seed=SEEDS)
@settings(max_examples=25)
def test_a_level_can_become_any_other_and_keeps_its_comments(format, seed):
    rng, name, text = typed(seed, format)
    [origin] = opened({name: text})["levels"]
    wanted = another(rng)
    file, content = downloaded([origin | {"level": as_javascript(wanted.to_dict())}])
    found = read(content, file)
    assert file == name
    assert found == wanted
    assert re.findall("kept.*|1e2", content.decode()) == re.findall("kept.*|1e2", text)


def small_edits(level, rng):
    """Each changes one value, in a level that may have to be valid afterwards."""
    yield lambda level: level.update(move_limit=77)
    yield lambda level: level.update(name="Another")
    if "meta" in level:
        yield lambda level: level["meta"]["by"].update({"2": "c"})
    if "spawns" in level:
        yield lambda level: level["spawns"][-1].update(percent=41)
    if level.get("refill"):
        yield lambda level: level["refill"].__setitem__(0, "$")
    for key in level.keys() & {"jelly", "carpet", "exits", "spawners"}:
        yield lambda level, key=key: level[key][1].__setitem__(1, int(not level[key][1][1]))
    if "options" in level and level["rules"] != "link":
        yield lambda level: level["options"].update(max_waves=99)
        yield lambda level: level["board"][1].__setitem__(0, "1")


@FORMATS
@given(seed=SEEDS)
@settings(max_examples=8)
def test_a_small_edit_changes_one_line_and_one_value(format, seed):
    rng, name, text = typed(seed, format)
    [origin], before = opened({name: text})["levels"], read(text, name)
    for edit in small_edits(origin["level"], rng):
        level, exact = copy.deepcopy(origin["level"]), before.to_dict()
        edit(level)
        edit(exact)
        after = downloaded([origin | {"level": level}])[1].decode()
        if data_of(exact):
            assert read(after, name) == Level(**exact)
        if before.board and before.board[1][0] == "#":
            continue  # the layers may have `#` there
        added = [line for line in changed_lines(text, after) if line[0] == "+"]
        assert len(added) <= 1 + (format == "json" and len(level) > len(origin["level"]))
        words = [re.findall(r"[^\s,\[\]{}\"]+", one) for one in (text, after)]
        assert len(changed_lines(*("\n".join(one) for one in words))) <= 4


@FORMATS
@given(seed=SEEDS)
@settings(max_examples=10)
def test_an_invalid_level_loses_none_of_its_edits(format, seed):
    rng, name, text = typed(seed, format)
    [origin] = opened({name: text})["levels"]
    wanted = another(rng).replace(move_limit=4321)
    level = as_javascript(wanted.to_dict()) | {"move_limit": -4321}
    content = downloaded([origin | {"level": level}])[1]
    assert read(content.replace(b"-4321", b"4321"), name) == wanted
