"""The conformance cases, on the kernels and on the naive twin."""

import pytest

import tilelab
from tests.cases import cases
from tests.naive.swap import Swap

FILES = [f"swap_{name}" for name in ("region", "line", "specials", "blockers", "best")]
FILES += [f"swap2_{name}" for name in ("specials", "pieces", "board", "collapse", "mixed")]


def agrees(found, expected):
    """Equality, where an expected object may leave keys out."""
    if isinstance(expected, dict):
        keys = [key for key in expected if key != "reason"]
        return isinstance(found, dict) and all(agrees(found[key], expected[key]) for key in keys)
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(agrees, found, expected))
    return found == expected


def as_move(given):
    return tuple(part if isinstance(part, int) else tuple(part) for part in given)


def listed(case):
    """A case's legal moves, in the order of the rules: a tap comes before its cell's swaps."""
    return sorted(map(as_move, case["legal"]), key=lambda m: (m,) if isinstance(m[0], int) else m)


def replay_on_twin(twin):
    turns, fault = [], None
    for number, move in enumerate(map(as_move, twin.level.get("moves", ()))):
        if not twin.is_legal(move):
            fault = {"move": number}
            break
        turns.append(twin.play(move))
    return {
        **twin.grids(),
        **{"valid": not fault, "fault": fault, "outcome": twin.outcome, "turns": turns},
        **{"score": twin.done["score"], "cleared": twin.done["tiles"]},
        "max_combo": max((turn["waves"] for turn in turns), default=0),
    }


@pytest.mark.parametrize("name", FILES)
def test_every_case(name):
    wrong = []
    for label, case in cases(name):
        level = tilelab.Level(**case["level"])
        if "legal" in case and tilelab.Game(level).legal_moves() != listed(case):
            wrong.append(f"{label}: legal moves")
        if not agrees(tilelab.replay(level).to_dict(), case["expect"]):
            wrong.append(f"{label}: replay")
    assert wrong == []


@pytest.mark.parametrize("name", FILES)
def test_every_case_on_the_twin(name):
    wrong = []
    for label, case in cases(name):
        twin = Swap(case["level"], case["level"].get("seed", 0))
        assert twin.start()
        if "legal" in case and twin.legal_moves() != listed(case):
            wrong.append(f"{label}: legal moves")
        if not agrees(replay_on_twin(twin), case["expect"]):
            wrong.append(f"{label}: replay")
    assert wrong == []


@pytest.mark.parametrize(
    "level", [pytest.param(case["level"], id=label) for label, case in cases("swap2_refused")]
)
def test_a_level_against_the_rules_is_refused(level):
    with pytest.raises(tilelab.LevelError):
        tilelab.Game(tilelab.Level(**level))
