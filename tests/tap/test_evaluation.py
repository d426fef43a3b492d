import numpy as np
import pytest

from tests.naive import tap as naive
from tilelab import Game, Level, playtest
from tilelab._core.kernel_table import EXPANSION, PLAYING
from tilelab._core.structs import Struct
from tilelab._game.game import position_of
from tilelab._tap import evaluation, expansion, moves
from tilelab._tap.engine import TapEngine
from tilelab._tap.network import PARTS


def ranks(engine, state, memory):
    found = expansion.expand(engine.rules, state, memory)
    return {int(child["move"]): int(child["rank"]) for child in memory["children"][:found]}


def without_cutoffs(engine, **fields):
    memory = Struct(EXPANSION)
    for name, value in {"weights": engine.beam_weights(), "cutoffs": -(2**60), **fields}.items():
        memory[name] = value
    return memory


def columns_of(engine, state, move):
    board = engine.board(state)
    return {col for _, col in naive.region(board, engine.decode(move))}


@pytest.mark.parametrize(("size", "colors"), [((15, 15), 5), ((16, 16), 3), ((32, 18), 6)])
def test_children_are_ranked_as_if_read_afresh_and_lose_rank_outside_the_focus(size, colors):
    engine = TapEngine(Level(rules="popstar", size=size, colors=colors))
    engine.rules["network"] = engine.beam_weights()
    state, penalty, penalised = engine.start(0), expansion.OUT_OF_FOCUS * 5, 0
    while state["outcome"] == PLAYING:
        memory = without_cutoffs(engine)
        children = memory["children"][: expansion.expand(engine.rules, state, memory)]
        assert sorted(map(engine.decode, children["move"])) == engine.legal_moves(state)
        losses = {}
        for child in children:
            after, move = state.copy(), int(child["move"])
            engine.play(after, move)
            assert (child["outcome"], child["stage"]) == (after["outcome"], after["cleared"])
            value = evaluation.value(engine.rules, after)
            if after["outcome"] == PLAYING:
                losses[move] = value - child["rank"] // PARTS
            else:
                assert child["rank"] == after["score"]
            rating = evaluation.rate(engine.rules, state, move, np.uint64(0))
            assert rating == value - state["score"]
        if sum(engine.census(state)) > 24 and losses:
            exact = {int(c["move"]): c["rank"] + losses.get(c["move"], 0) * PARTS for c in children}
            best = columns_of(engine, state, max(losses, key=exact.get))
            for move, loss in losses.items():
                distance = min(abs(a - b) for a in best for b in columns_of(engine, state, move))
                assert loss == (penalty if distance > 1 else 0)
                penalised += bool(loss)
        else:
            assert not any(losses.values())
        state = after
    assert penalised


def test_a_beam_is_offered_a_board_once_and_pays_for_crowding():
    engine, state = position_of(Game(Level(rules="samegame", size=(15, 15)), seed=1))
    plain = without_cutoffs(engine, variant=engine.variants(state)[0])
    varied = without_cutoffs(engine, variant=engine.variants(state)[0], capacities=100)
    expected, crowded = ranks(engine, state, plain), ranks(engine, state, varied)
    penalties = [expected[move] - rank for move, rank in crowded.items()]
    assert min(penalties) == penalties[0] == 0 < max(penalties)
    assert (ranks(engine, state, plain), ranks(engine, state, varied)) == (expected, {})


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
    assert expansion.SCRATCH.size <= EXPANSION.dtype["scratch"].itemsize


@pytest.mark.parametrize(
    ("keys", "greedy", "expert"),
    [
        ({"rules": "samegame", "size": (15, 15)}, 943, 1773),
        ({"rules": "popstar", "size": (10, 10)}, 3465.5, 4530),
        ({"rules": "samegame", "size": (9, 20), "colors": 3}, 3462.3, 5101),
    ],
)
def test_the_bots_play_as_in_stored_playtests(keys, greedy, expert):
    for bot, games, score in ("greedy", 20, greedy), ("expert", 2, expert):
        assert playtest(Level(**keys), bot=bot, games=games, seed=1).mean_score == score
