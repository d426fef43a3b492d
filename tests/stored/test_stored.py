"""Levels and records as users have stored them open whole, and replay to the same result.

Never edit or renew a folder of samples: if one fails, the code has broken its promise. A new format
version adds a folder. The records meet every kind of event and of chance, on boards of all sizes.
"""

import json
from pathlib import Path

import pytest

import tilelab

FOLDERS = sorted(Path(__file__).parent.glob("v[0-9]"))


def samples(name):
    return [
        pytest.param(folder, json.loads(line), id=f"{folder.name}:{number}")
        for folder in FOLDERS
        for number, line in enumerate((folder / name).read_text("utf-8").splitlines(), 1)
    ]


def holds(actual, expected):
    """Equality, except that a later release may add keys."""
    if isinstance(expected, dict):
        return all(key in actual and holds(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == expected


def test_the_current_version_has_samples():
    assert FOLDERS[-1].name == f"v{tilelab.Level(rules='modern', size=(3, 3)).version}"


@pytest.mark.parametrize(("folder", "sample"), samples("files.jsonl"))
def test_a_level_file_opens_whole(folder, sample):
    levels = tilelab.load_all(folder / sample["file"], rules=sample["rules"])
    assert holds([level.to_dict() for level in levels], sample["levels"])


@pytest.mark.parametrize(("folder", "sample"), samples("records.jsonl"))
def test_a_record_replays_to_its_result(folder, sample, tmp_path):
    (path := tmp_path / "record.json").write_text(json.dumps(sample["level"]))
    record = tilelab.load(path)
    assert tilelab.Game(record).board == sample["start"]
    assert holds(json.loads(json.dumps(tilelab.replay(record).to_dict())), sample["result"])
