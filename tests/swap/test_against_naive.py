"""The kernels against tests/naive/swap.py, on random levels."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.following import Follower
from tests.naive.swap import Swap, colour_of, special_of
from tests.swap.levels import random_level, with_specials
from tilelab import Game, Level

seeds = st.integers(0, 2**32)
sides = st.integers(1, 8)


def spawned(turn):
    """The turn's new tiles, in the order in which a script would give them."""
    for event in turn.events:
        if event.kind == "spawn":
            new = dict(zip(event.cells, event.tiles, strict=True))
            yield from (new[cell] for cell in sorted(new, key=lambda c: (c[1], -c[0])))


def follow_chance(twin, turn):
    """Check that what the engine left to chance was allowed, and give the twin the same."""
    chance = {event.kind: event for event in turn.events}

    def recolor(event):
        new = dict(zip(event.cells, event.tiles, strict=True))
        for cell, tile in new.items():
            assert colour_of(twin.at[cell])
            assert special_of(twin.at[cell]) == special_of(tile)
        twin.at.update(new)

    assert ("recolor" in chance) == bool(twin.groups())
    if "recolor" in chance:
        recolor(chance["recolor"])
    prey = twin.prey() if twin.chocolate_spreads else set()
    assert ("spread" in chance) == bool(prey)
    if prey:
        (cell,) = chance["spread"].cells
        assert cell in prey
        twin.at[cell] = "~"
    if "shuffle" in chance:
        assert twin.outcome == "playing"
        assert not twin.legal_moves()
        assert set(chance["shuffle"].cells) == set(filter(twin.loose_plain, twin.at))
        recolor(chance["shuffle"])
    assert not twin.groups()


def compare(seed, rows, cols, moves):
    rng = random.Random(seed)
    level = random_level(rng, rows, cols)
    level["board"] = with_specials(rng, Game(Level(**level), seed).board, rng.choice([0, 0.1, 0.5]))
    tiles = [str(rng.randint(1, level["colors"])) for _ in range(rng.choice([0, 10, 60]))]
    level["refill"] = [rng.choice([t] * 9 + [t + "h", t + "b", "*", "$"]) for t in tiles]
    if rng.random() < 0.3:
        level["ingredients"] = {"total": 5, "max_on_board": 2, "min_gap": 1}
    game = Game(Level(**level), seed)
    twin, follower = Swap({**level, "board": game.board, "refill": []}), Follower(game)
    refills = []
    for _ in range(moves):
        legal = twin.legal_moves() if twin.outcome == "playing" else []
        assert game.legal_moves() == legal
        if not legal:
            break
        move = rng.choice(legal)[:: rng.choice([1, -1])]
        turn = game.play(move)
        twin.script.extend(spawned(turn))
        refills.extend(spawned(turn))
        assert turn.to_dict() == twin.play(move)
        assert not twin.script
        follow_chance(twin, turn)
        assert game.board == twin.grid(twin.at, "#")
        assert (game.jelly, game.locks) == (twin.grid(twin.jelly, 0), twin.grid(twin.locks, 0))
        stuck = twin.outcome == "playing" and not twin.legal_moves()
        assert game.outcome == ("stuck" if stuck else twin.outcome)
        assert (game.outcome == "won") == (bool(game.goals) and all(g.met for g in game.goals))
        for event in turn.events:
            follower.apply(event)
        assert follower.sees(game)
    assert refills[: len(tiles)] == level["refill"][: len(refills)]


@settings(max_examples=400)
@given(seeds, sides, sides)
def test_small_levels(seed, rows, cols):
    compare(seed, rows, cols, moves=6)


@settings(max_examples=24)
@given(seeds, st.sampled_from([(16, 4), (4, 16), (17, 4), (4, 17), (32, 3), (3, 32)]))
def test_levels_that_reach_the_edge_of_a_plane(seed, shape):
    compare(seed, *shape, moves=3)
