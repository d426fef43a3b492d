import pytest

import tilelab
from tests.cases import cases


def agrees(found, expected):
    """Equality, where an expected object may leave keys out."""
    if isinstance(expected, dict):
        keys = [key for key in expected if key != "reason"]
        return isinstance(found, dict) and all(agrees(found[key], expected[key]) for key in keys)
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(agrees, found, expected))
    return found == expected


@pytest.mark.parametrize("name", ["region", "line", "specials", "blockers", "best"])
def test_every_case(name):
    wrong = []
    for label, case in cases(f"swap_{name}"):
        level = tilelab.Level(**case["level"])
        if "legal" in case:
            legal = sorted(tuple(map(tuple, move)) for move in case["legal"])
            if tilelab.Game(level).legal_moves() != legal:
                wrong.append(f"{label}: legal moves")
        if not agrees(tilelab.replay(level).to_dict(), case["expect"]):
            wrong.append(f"{label}: replay")
    assert wrong == []
