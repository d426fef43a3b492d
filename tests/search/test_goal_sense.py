"""The greedy bot works toward version 2's goals where the way there first adds to the board."""

import pytest

from tilelab import Level, playtest

EXITS = {"falls": True, "exits": True, "hurt_by": []}
OPEN = ["? ? ? ? ? ? ? ?"] * 4
SCATTERED = [*OPEN, "? a ? ? ? ? a ?", "? ? ? a a ? ? ?", *OPEN[:1], "? a ? ? ? ? a ?"]


def under_each_block(name):
    return [[name if cell == "a" else "." for cell in row.split()] for row in SCATTERED]


CASES = {
    "two steps of becomes": {
        "pieces": {"a": {"becomes": "b"}, "b": {"becomes": "c"}, "c": {"layers": 3}},
        "goals": {"pieces": {"c": 4}},
    },
    "all of a block and of its thicker successor": {
        "pieces": {"a": {"becomes": "b"}, "b": {"layers": 3}},
        "goals": {"pieces": {"a": "all", "b": "all"}},
    },
    "a block that becomes a crate": {
        "pieces": {"a": {"becomes": "x3"}},
        "goals": {"pieces": {"a": "all"}, "crates": "all"},
    },
    "a block that becomes one that exits": {
        "pieces": {"a": {"layers": 2, "becomes": "b"}, "b": EXITS},
        "goals": {"pieces": {"b": 5}},
    },
    "a block that becomes itself": {
        "pieces": {"a": {"layers": 2, "becomes": "a"}},
        "goals": {"pieces": {"a": 12}},
    },
    "spawned blocks that exit": {
        "pieces": {"a": {}, "b": EXITS},
        "spawns": [{"cell": "b", "total": 8, "max": 3, "percent": 15}],
        "goals": {"pieces": {"b": 3}},
    },
    "floors under blocks": {
        "pieces": {"a": {"layers": 3}, "b": {"kind": "floor"}},
        "floors": under_each_block("b"),
        "goals": {"pieces": {"b": "all"}},
    },
    "blocks under shells": {
        "pieces": {"a": {}, "b": {"kind": "shell", "layers": 3}},
        "covers": under_each_block("b"),
        "goals": {"pieces": {"a": "all"}},
    },
    "growth from a source": {
        "pieces": {"a": {"hurt_by": [], "source_of": "b"}, "b": {"spreads": True}},
        "goals": {"pieces": {"b": 8}},
    },
}


@pytest.mark.parametrize("case", CASES)
def test_greedy_wins_far_more_than_random(case):
    level = Level(rules="modern", board="\n".join(SCATTERED), move_limit=12, **CASES[case])
    chance, greedy = (playtest(level, bot=bot, games=100).win_rate for bot in ("random", "greedy"))
    assert greedy > chance + 0.4


def test_greedy_minds_timers_when_it_plays_for_score():
    spawns = [{"timer": 6, "min": 1, "max": 1}]
    level = Level(rules="modern", size=(8, 8), move_limit=20, spawns=spawns)
    chance, greedy = (playtest(level, bot=bot, games=100).exploded for bot in ("random", "greedy"))
    assert greedy < chance - 20
