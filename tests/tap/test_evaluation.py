import numpy as np
import pytest

from tilelab import Game, Level
from tilelab._core.kernel_table import EXPANSION, PLAYING
from tilelab._core.structs import Struct
from tilelab._game.game import position_of
from tilelab._tap import evaluation, moves
from tilelab._tap.network import PARTS


@pytest.mark.parametrize(("size", "colors"), [((15, 15), 5), ((16, 16), 3), ((32, 18), 6)])
def test_children_are_ranked_as_if_read_afresh(size, colors):
    engine, state = position_of(Game(Level(rules="popstar", size=size, colors=colors)))
    while state["outcome"] == PLAYING:
        expansion = Struct(EXPANSION)
        expansion["cutoffs"] = -(2**60)
        children = expansion["children"][: evaluation.expand(engine.rules, state, expansion)]
        assert sorted(map(engine.decode, children["move"])) == engine.legal_moves(state)
        for child in children[:5]:
            after = state.copy()
            engine.play(after, int(child["move"]))
            assert (child["outcome"], child["stage"]) == (after["outcome"], after["cleared"])
            value = evaluation.value(engine.rules, after)
            if after["outcome"] == PLAYING:
                assert child["rank"] // PARTS == value
            else:
                assert child["rank"] == after["score"]
            rating = evaluation.rate(engine.rules, state, int(child["move"]), np.uint64(0))
            assert rating == value - state["score"]
        state = after


def test_a_beam_is_offered_a_board_once_and_pays_for_crowding():
    engine, state = position_of(Game(Level(rules="samegame", size=(15, 15)), seed=1))

    def ranks(expansion):
        found = evaluation.expand(engine.rules, state, expansion)
        return {int(child["move"]): int(child["rank"]) for child in expansion["children"][:found]}

    plain, varied = Struct(EXPANSION), Struct(EXPANSION)
    for expansion in plain, varied:
        expansion["cutoffs"], expansion["variant"] = -(2**60), engine.variants(state)[0]
    varied["capacities"] = 100
    expected, crowded = ranks(plain), ranks(varied)
    penalties = [expected[move] - rank for move, rank in crowded.items()]
    assert min(penalties) == penalties[0] == 0 < max(penalties)
    assert (ranks(plain), ranks(varied)) == (expected, {})


@pytest.mark.parametrize(
    "keys",
    [
        {"rules": "samegame", "size": (15, 15)},
        {"rules": "popstar", "size": (10, 10)},
        {"rules": "samegame", "size": (10, 20), "colors": 3, "options": {"scoring": "tatham2"}},
    ],
)
def test_the_best_rated_moves_beat_the_largest_groups(keys):
    def total(judge_of):
        score = 0
        for seed in range(6):
            engine, state = position_of(Game(Level(**keys), seed))
            state = state.copy()
            while state["outcome"] == PLAYING:
                codes = [engine.encode(state, move) for move in engine.legal_moves(state)]
                engine.play(state, max(codes, key=judge_of(engine, state)))
            score += state["score"]
        return score

    def rating(engine, state):
        return lambda code: evaluation.rate(engine.rules, state, code, np.uint64(0))

    def size(engine, state):
        return lambda code: moves.group_size(state, code)

    assert total(rating) > 1.3 * total(size)


def test_the_scratch_memory_fits_in_an_expansion():
    assert evaluation.SCRATCH.size <= EXPANSION.dtype["scratch"].itemsize
