from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilelab
from tests.link.boards import boards, level_of, options
from tests.naive import link as naive
from tilelab import Game, IllegalMoveError, LinkIndex
from tilelab._game.game import position_of

seeds = st.integers(0, 2**32)


def after_events(board, events):
    cells = {(r, c): x for r, row in enumerate(board) for c, x in enumerate(row)}
    for event in events:
        if event.to:
            moved = {to: cells[cell] for cell, to in zip(event.cells, event.to, strict=True)}
            cells |= dict.fromkeys(event.cells, ".") | moved
        if event.tiles:
            cells |= zip(event.cells, event.tiles, strict=True)
    return naive.freeze([cells[r, c] for c in range(len(row))] for r, row in enumerate(board))


@settings(max_examples=200)
@given(boards(side=6, pairs=12), options, seeds)
def test_games_equal_the_naive_rules(board, options, seed):
    game, random = Game(level_of(board, options)), Random(seed)
    while True:
        links = naive.links(board, options)
        assert naive.freeze(game.board) == board
        assert game.legal_moves() == list(links)
        engine, state = position_of(game)
        assert {link.move: link.turns for link in engine._index(state).pairs()} == links
        if not links:
            break
        move = random.choice(list(links))
        events = game.play(move[:: random.choice((1, -1))]).events
        assert naive.is_path(board, events[0].path, options["ring"])
        expected = naive.play(board, move, options)
        assert after_events(board, events) == expected
        board = expected
    assert game.outcome == ("stuck" if naive.tiles(board) else "won")


@settings(max_examples=150)
@given(boards(side=7, pairs=16), options, seeds)
def test_the_index_equals_the_naive_rules_through_removals_and_undos(board, options, seed):
    index, past, random = LinkIndex(board, **options), [], Random(seed)
    for _ in range(8):
        links = naive.links(board, options)
        assert naive.freeze(index.board) == board
        assert [(link.move, link.turns) for link in index.pairs()] == list(links.items())
        for link in index.pairs():
            assert naive.is_path(board, link.path, options["ring"])
            assert index.connect(*link.move) == link
            assert index.connect(*link.move[::-1]).turns == link.turns
        tiles = naive.tiles(board)
        for first, second in zip(tiles, random.sample(tiles, len(tiles)), strict=True):
            legal = tuple(sorted((first, second))) in links
            assert index.linked(first, second) == legal == (not index.why_not(first, second))
        if past and (not links or random.random() < 0.4):
            board, move = past.pop()
            assert index.undo() == move
        elif links:
            move = random.choice(list(links))
            past.append((board, move))
            index.remove(*move)
            board = naive.play(board, move, options)


@settings(max_examples=400)
@given(boards(), options)
def test_verdicts_equal_exhaustive_search(board, options):
    level = level_of(board, options)
    solution = tilelab.solve(level, nodes=10**5)
    solvable = naive.solvable(board, options)
    assert solution.status == ("solved" if solvable else "unsolvable")
    result = tilelab.replay(level.replace(moves=solution.moves or solution.furthest))
    assert result.valid
    assert result.game.outcome == ("won" if solvable else "stuck")


@settings(max_examples=250)
@given(boards(side=4, pairs=5), options, seeds)
def test_a_shuffle_is_made_exactly_when_some_permutation_is_solvable(board, options, seed):
    game = Game(level_of(board, {**options, "shuffles": 1}), seed)
    possible = bool(naive.tiles(board)) and naive.some_permutation_is_solvable(board, options)
    if naive.links(board, options) and possible:
        turn = game.play("shuffle")
        assert after_events(board, turn.events) == naive.freeze(game.board)
    elif naive.links(board, options):
        with pytest.raises(IllegalMoveError, match="no shuffle of these tiles"):
            game.play("shuffle")
    after = naive.freeze(game.board)
    assert naive.solvable(after, options) if possible else after == board
    assert naive.tiles(after) == naive.tiles(board)
    assert Counter(sum(after, ())) == Counter(sum(board, ()))


@settings(max_examples=150)
@given(boards(), options)
def test_hints_keep_a_board_solvable(board, options):
    game, solvable = Game(level_of(board, options)), naive.solvable(board, options)
    while (move := tilelab.hint(game)) is not None:
        game.play(move)
    assert game.outcome == ("won" if solvable else "stuck")
