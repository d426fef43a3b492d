import json

import pytest

from tilelab._web import limits

LEVEL = {"rules": "link", "board": ["1 1"], "seed": 9}
WIN = {"seed": 3, "moves": [[[0, 0], [0, 1]]]}


def test_each_claim_gets_its_verdict(api):
    bad = [None, "{", '{"\\ud800":1,"\\ud800":1}', WIN | {"moves": [[0, 0]] * 10_001}]
    claims = [WIN, json.dumps(WIN), WIN | {"moves": WIN["moves"] * 2}, *bad]
    answer = api.post("verify", json={"level": LEVEL, "claims": claims}).json()
    won, as_text, overrun, *others = answer["verdicts"]
    assert won == as_text == {"valid": True, "fault": None, "outcome": "won", "score": 0}
    assert overrun["fault"] == {"move": 1, "reason": "the game is over: won"}
    assert [(each["valid"], each["fault"]["move"]) for each in others] == [(False, None)] * 4
    assert answer["messages"]["/verdicts/6/fault/reason"]["code"] == "claim_too_many_moves"
    assert len(answer["warnings"]) == 1


@pytest.mark.parametrize(("seed", "valid"), [(3, True), ("3", True), (0, False)])
def test_a_required_seed(api, seed, valid):
    answer = api.post("verify", json={"level": LEVEL, "claims": [WIN], "seed": seed}).json()
    assert (answer["verdicts"][0]["valid"], answer["warnings"]) == (valid, [])


@pytest.mark.parametrize(
    "change",
    [{"claims": WIN}, {"claims": [0] * 10_001}, {"seed": -1}, {"seed": True}, {"level": {}}],
)
def test_a_bad_request_is_refused(api, change):
    assert api.post("verify", json={"level": LEVEL, "claims": []} | change).status_code == 422


def test_claims_that_take_too_long_are_refused(api, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 1e-9)
    answer = api.post("verify", json={"level": LEVEL, "claims": [WIN] * 1000})
    assert (answer.status_code, "send fewer" in answer.json()["error"]) == (422, True)
