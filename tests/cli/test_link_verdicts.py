"""What `solve` and `moves` say of link games that cannot go on."""

import json

import tilelab
from tests.link.test_verdict import NEEDS_A_SHUFFLE

ODD = {"rules": "link", "board": ["1 1 2", "3 3 0"]}


def test_an_odd_count_is_named(cli):
    alone = " ".join(cli("solve -", [ODD]).out.split())
    assert "kind 2 has one tile" in alone and "removes 4 of 5 tiles" in alone
    assert cli("solve -", [ODD, ODD]).out.count("kind 2 has one tile") == 2
    assert cli("solve - --json", [ODD]).objects[0]["odd"] == [{"kinds": ["2"], "count": 1}]


def test_a_shuffle_is_asked_for_and_then_spent(cli):
    dead = {"rules": "link", "board": ["1 2", "2 1"], "options": {"shuffles": 1}}
    for level in json.loads(NEEDS_A_SHUFFLE.read_text("utf-8")), dead:
        said = " ".join(cli("solve - --resume", [level]).out.split())
        assert "needs a shuffle" in said and "--shuffles" in said
        assert "with a shuffle" in cli("solve - --resume --shuffles --out won.json", [level]).out
        assert tilelab.replay(tilelab.load("won.json")).game.outcome == "won"


def test_a_game_that_has_ended_has_no_moves(cli):
    ended = {"rules": "link", "board": ["1122"], "move_limit": 1, "moves": [[[0, 0], [0, 1]]]}
    assert cli("moves - --resume --json", [ended]).objects == [
        {"moves": [], "turns": [], "paths": []}
    ]
