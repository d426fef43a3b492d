"""`verify` agrees with `replay`, and trusts nothing in a claim."""

import json
import warnings
from itertools import count, islice, product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilelab
from tests.test_conformance import LEVELS
from tilelab import Game, Level, LevelError, TilelabError, verify

PAIR = Level(["1 1", "2 2"], rules="link")
WIN = [[[0, 0], [0, 1]], [[1, 0], [1, 1]]]
SWAP = Level(rules="line", size=(6, 6), move_limit=3, goals={"score": 10**6})


def verdict_on(level, claim, **keys):
    [verdict] = verify(level, [claim], **keys)
    return verdict


def played(level, seed):
    game = Game(level, seed)
    while game.outcome == "playing":
        game.play(game.legal_moves()[0])
    return game


def check_against_replay(level, seed, moves):
    verdict = verdict_on(level, json.dumps({"seed": seed, "moves": moves})).to_dict()
    try:
        replayed = tilelab.replay(level.replace(moves=moves), seed).to_dict()
    except LevelError:  # a record cannot hold another family's form of move
        assert not verdict["valid"]
    else:
        assert verdict == {key: replayed[key] for key in verdict}


@pytest.mark.parametrize("name", LEVELS)
@settings(max_examples=25)
@given(st.integers(0, 2**63 - 1), st.integers(0, 2**32), st.sampled_from([0, 0.05, 0.3]))
def test_it_agrees_with_replay(name, seed, choices, carelessness):
    level, rng, moves = LEVELS[name].replace(seed=None), Random(choices), []
    game, (rows, cols) = Game(level, seed), level.shape
    for _ in range(rng.randrange(30)):
        legal, (r, c) = game.legal_moves(), (rng.randint(-1, rows), rng.randint(-1, cols))
        if legal and rng.random() >= carelessness:
            move = rng.choice(legal)
            move = move[::-1] if isinstance(move[0], tuple) and rng.random() < 0.5 else move
        else:
            near = r + rng.randint(-1, 1), c + rng.randint(-1, 1)
            move = rng.choice([(r, c), ((r, c), near), ((r, c), near), "shuffle"])
        moves.append(move)
        try:
            game.play(move)
        except tilelab.IllegalMoveError:
            break
    check_against_replay(level, seed, moves)


@pytest.mark.parametrize("rules", ["classic", "modern", "collapse", "samegame"])
def test_only_legal_first_moves_pass_where_columns_fill_their_lanes(rules):
    level = Level(rules=rules, size=(16, 3), colors=3)
    cells = list(np.ndindex(level.shape))
    moves = [*cells, *product(cells, cells), "shuffle"]
    verdicts = verify(level, ({"seed": 1, "moves": [move]} for move in moves))
    passed = {move for move, verdict in zip(moves, verdicts, strict=True) if verdict.valid}
    game = Game(level, 1)
    for move in passed:
        game.copy().play(move)
    assert passed >= set(game.legal_moves()) != set()


def test_a_futile_shuffle_is_a_fault():
    level = Level(["1 1 2"], rules="link", options={"shuffles": 1})
    fault = verdict_on(level, {"seed": 0, "moves": ["shuffle"]}).fault
    assert (fault.move, fault.reason) == (0, "no shuffle of these tiles can be cleared")


def test_a_record_cannot_bring_its_own_rules():
    game = played(SWAP.replace(goals={"score": 1}), 5)
    record = game.record()
    assert tilelab.replay(record).game.outcome == "won"
    for claim in record, record.to_dict():
        verdict = verdict_on(SWAP, claim)
        assert (verdict.valid, verdict.outcome, verdict.score) == (True, "playing", game.score)
    assert not verdict_on(SWAP, record.to_dict() | {"outcome": "won"})
    assert verdict_on(SWAP, played(SWAP.replace(move_limit=9), 5).record()).fault.move == 3


def test_the_levels_own_moves_are_not_played():
    assert verdict_on(PAIR.replace(moves=WIN), {"seed": 0, "moves": []}).outcome == "playing"


@pytest.mark.parametrize(
    "move",
    [
        *("[[true,0],[1,1]]", "[[1.0,0],[1,1]]", '[["1",0],[1,1]]', "[[1,0],[1,1e0]]", "[1,false]"),
        *("[[-1,0],[-1,1]]", "[[1,0],[1,4294967297]]", f"[[1,0],[1,{2**64 + 1}]]", "[-1,-1]"),
        *("[1,0,1,1]", "[[[1,0],[1,1]]]", "[[1,0],[1,1],[1,1]]", "[[1,0,0],[1,1]]", "[[1,0],1]"),
        *("[]", "null", "7", '"10"', '["10","11"]', '"Shuffle"', '{"0":1,"1":0}', "[[1,0],null]"),
        f"[[1,0],[1,{'9' * 4000}]]",
        "[" * 200 + "]" * 200,
    ],
    ids=lambda move: move[:30],
)
def test_a_malformed_move_is_blamed(move):
    verdict = verdict_on(PAIR, f'{{"seed":0,"moves":[[[0,0],[0,1]],{move},[[1,0],[1,1]]]}}')
    assert (verdict.valid, verdict.fault.move, verdict.outcome) == (False, 1, "playing")
    assert len(verdict.fault.reason) < 200


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"moves":[]}', "has no seed"),
        ('{"seed":0}', "has no moves"),
        ('{"seed":0,"moves":"shuffle"}', "moves is a list"),
        ('{"seed":0,"moves":{}}', "moves is a list"),
        *[
            (f'{{"seed":{seed},"moves":[]}}', "a seed is a whole number")
            for seed in ("true", "1.0", -1, 2**63, f'"{2**63}"', '"-1"', '" 1"', '"١"', '""', "[1]")
        ],
        *[
            (f'{{"seed":0,"moves":[],"score":{score}}}', "a score is an integer")
            for score in ("false", "0.0", '"0"', "1e999", 2**64)
        ],
        ('{"seed":0,"moves":[],"score":NaN}', "NaN is not JSON"),
        ('{"seed":0,"moves":[],"outcome":["won"]}', "an outcome is one of"),
        ('{"seed":0,"moves":[],"outcome":""}', "an outcome is one of"),
        ('{"score":9,"seed":0,"moves":[],"sc\\u006fre":0}', "'score' is given more than once"),
        ('{"seed":0,"moves":[]} {}', "at character 23"),
        ("[0, []]", "a claim is an object"),
        (json.dumps('{"seed":0,"moves":[]}'), "a claim is an object"),
        (b"\xff{}", "not UTF-8"),
        ("[" * 500_000, "nested too deeply"),
        ("9" * 5000, "too long to read"),
        ('{"seed":0,"moves":[]}' + " " * 2**20, "longer than 1 MB"),
    ],
    ids=lambda value: ascii(value)[:45],
)
def test_a_malformed_claim_starts_no_game(text, reason):
    bad, good = verify(PAIR, [text, {"seed": 0, "moves": WIN}])
    assert (bad.valid, bad.fault.move, bad.outcome, bad.score) == (False, None, None, None)
    assert reason in bad.fault.reason
    assert good.to_dict() == {"valid": True, "fault": None, "outcome": "won", "score": 0}


DATA = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=8,
)


@given(st.fixed_dictionaries({"seed": st.just(0) | DATA, "moves": st.lists(DATA) | DATA}))
def test_any_data_gets_the_verdict_of_its_text(claim):
    as_data, as_text = verify(PAIR, [claim, json.dumps(claim)])
    assert as_data == as_text or (not as_data and "is not JSON" in as_text.fault.reason)


def test_a_false_result_is_answered_with_the_true_one():
    game = played(SWAP, 2**63 - 1)
    claim = {"seed": str(game.seed), "moves": np.array(game.record().moves), "outcome": None}
    assert verdict_on(SWAP, claim | {"score": game.score, "outcome": "out_of_moves"}).valid
    for lie in {"score": game.score + 1}, {"score": 0}, {"outcome": "won"}:
        verdict = verdict_on(SWAP, claim | lie)
        assert (verdict.fault.move, verdict.score) == (None, game.score)


def test_an_undealable_seed_is_a_fault():
    verdict = verdict_on(SWAP.replace(colors=1), {"seed": 4, "moves": []})
    assert verdict.fault.reason == "the level cannot be dealt with seed 4"


def test_a_required_seed_and_the_levels_own():
    level, claims = SWAP.replace(seed=1), [{"seed": seed, "moves": []} for seed in (1, 0, 2)]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert [verdict.valid for verdict in verify(level, claims, seed=0)] == [False, True, False]
        assert verdict_on(level, claims[0]) and not caught
        assert all(verify(level, claims))
    assert ["has the seed 1" in str(warning.message) for warning in caught] == [True]


def test_threads_keep_the_order_of_an_endless_stream():
    moves = played(SWAP, 0).record().moves[:1]
    one, three = (
        list(islice(verify(SWAP, ({"seed": n, "moves": moves} for n in count()), jobs=jobs), 900))
        for jobs in (1, 3)
    )
    assert one == three
    assert len({verdict.score for verdict in one}) > 2


def test_bad_arguments_are_refused_at_once():
    for claims in "claims.jsonl", {"seed": 0, "moves": []}, PAIR:
        with pytest.raises(TypeError, match="a list of claims"):
            verify(PAIR, claims)
    for keys in {"jobs": 0}, {"seed": -1}:
        with pytest.raises(TilelabError, match="whole number"):
            verify(PAIR, [], **keys)
