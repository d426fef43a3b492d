"""Nothing inside a level can be changed, and all of it reads as ordinary dicts and lists."""

import copy
import dataclasses
import json
import operator
import pickle

import pytest

from tilelab import Level, LevelError

META = {"by": {"tags": ["a", "b"]}, "solution": [[[0, 0], [0, 1]]] * 2, "long": [1, 1.0] * 99}
SWAP = {"rules": "line", "size": [6, 6], "goals": {"colors": {"1": 5}}, "meta": META}
LINK = {"rules": "link", "size": [2, 2], "options": {"alike": [["1", "2"]]}}
CHANGES = {
    dict: [
        *(("__setitem__", "x", 1), ("__delitem__", "x"), ("__ior__", {"x": 1}), ("clear",)),
        *(("pop", "x", None), ("popitem",), ("setdefault", "x"), ("update", {"x": 1})),
    ],
    list: [
        *(("__setitem__", 0, 1), ("__delitem__", 0), ("__iadd__", [1]), ("__imul__", 2)),
        *(("append", 1), ("clear",), ("extend", [1]), ("insert", 0, 1), ("pop",)),
        *(("remove", 1), ("reverse",), ("sort",)),
    ],
}


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


@pytest.mark.parametrize("keys", [SWAP, LINK, {**LINK, "options": {"ring": None}, "meta": {}}])
@pytest.mark.parametrize(
    "clone", [Level.replace, copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_every_change_is_refused(keys, clone):
    for level in Level(**keys), clone(Level(**keys)):
        parts = level.options, level.meta, level.goals and level.goals.colors
        for part in [inner for outer in parts for inner in containers(outer)]:
            for change in CHANGES[dict if isinstance(part, dict) else list]:
                with pytest.raises(TypeError, match=r"level\.replace"):
                    operator.methodcaller(*change)(part)
        assert level == Level(**keys)


def test_they_read_as_dicts_and_lists():
    level = Level(**SWAP)
    assert level.meta == META and repr(level.meta) == repr(META)
    assert json.dumps(level.meta) == json.dumps(META)
    assert {**Level(**LINK).options} == LINK["options"]
    assert level.goals.colors | {"2": 1} == {"1": 5, "2": 1}


def test_copies_of_them_are_ordinary_and_share_nothing():
    level = Level(**SWAP)
    copies = [
        *(copy.deepcopy(level.meta), pickle.loads(pickle.dumps(level.meta))),
        *(dataclasses.asdict(level)["meta"], level.to_dict()["meta"]),
    ]
    assert copies == [META] * 4
    parts = list(containers([*copies, level.to_dict(), dataclasses.asdict(level)]))
    assert set(map(type, parts)) == {dict, list}
    assert len(set(map(id, parts))) == len(parts)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"refill": [1, 2] * 99 + ["x1", "#", "x1"]}, "refill: item 198: 'x1' cannot spawn"),
        ({"refill": [1] * 200 + [True]}, "refill: item 200: expected a whole number"),
        ({"meta": {"a": [1.5] * 200 + [float("inf")]}}, "meta: inf cannot be stored"),
    ],
)
def test_a_long_list_names_its_first_fault(keys, message):
    with pytest.raises(LevelError, match=message):
        Level(**SWAP | keys)


def test_a_long_list_reads_as_a_short_one():
    short = [1, "2", 3.0, "01", "2h"]
    assert Level(**SWAP, refill=short * 99).refill == Level(**SWAP, refill=short).refill * 99


@pytest.mark.parametrize("number", [-1, 64, 1.0, True, "1"])
def test_a_list_that_is_nearly_moves_is_kept_as_it_is(number):
    meta = {"line": [[[0, 0], [0, 1]], [[0, number], [0, 1]]]}
    assert repr(Level(**LINK, meta=meta).meta) == repr(meta)
