import threading

import pytest

from tilelab import Game, Level, TilelabError, solve
from tilelab._engine.budget import Budget
from tilelab._search.plan import OPEN_ENDED_DEPTH
from tilelab._search.solve import budget_for, solve_within

TAP = Level(rules="samegame", size=(12, 12), seed=1)
SWAP = Level(rules="classic", size=(8, 8), seed=1)
LINK = Level([[1, 2], [1, 2]], rules="link")


def finish(game, solution):
    for move in solution.moves:
        game.play(move)
    assert game.score == solution.score
    return game


@pytest.mark.parametrize(
    ("level", "keys", "message"),
    [
        (TAP, {"time": 0}, "time must"),
        (TAP, {"time": float("nan")}, "time must"),
        (TAP, {"time": "1"}, "time must"),
        (TAP, {"nodes": 0}, "nodes must"),
        (TAP, {"nodes": 1.5}, "nodes must"),
        (TAP, {"jobs": 0}, "jobs must"),
        (TAP, {"jobs": 10**6}, "at most"),
        (TAP, {"method": "best"}, "auto, exact, beam"),
        (TAP, {"depth": 3}, "for swap levels"),
        (TAP, {"shortest": True, "method": "beam"}, "exact search"),
        (SWAP, {"depth": 0}, "depth must"),
        (SWAP, {"depth": 10**6}, "at most"),
        (SWAP, {"shortest": True}, "has none"),
        (LINK, {"method": "beam"}, "only an exact"),
    ],
)
def test_bad_requests_are_refused(level, keys, message):
    with pytest.raises(TilelabError, match=message):
        solve(level, **keys)


def test_ten_seconds_unless_told_otherwise():
    assert (budget_for(None, None).seconds, budget_for(None, 5).seconds) == (10, None)


def test_link_boards_go_to_their_own_solver():
    game = Game(LINK)
    assert len(solve(LINK).moves) == 2
    game.play(game.legal_moves()[0])
    assert finish(game, solve(game)).outcome == "won"


@pytest.mark.parametrize("level", [TAP, SWAP.replace(move_limit=6)])
def test_a_game_or_a_resumed_record_is_solved_from_where_it_stands(level):
    game = Game(level)
    for _ in range(3):
        game.play(game.legal_moves()[0])
    record = game.record()
    solution = solve(game, nodes=20_000)
    assert len(game.turns) == 3
    assert solve(record, nodes=20_000, resume=True).moves == solution.moves
    assert solve(record, nodes=20_000).moves == solve(level, nodes=20_000).moves
    assert finish(game, solution).outcome != "playing"
    ended = solve(game)
    assert (ended.status, ended.moves, ended.score) == ("optimal", [], game.score)


def test_the_seed_decides_the_game_that_is_solved():
    finish(Game(SWAP, 9), solve(SWAP, seed=9, depth=2))


def test_a_game_without_an_end_is_searched_a_fixed_way_and_never_called_optimal():
    solution = solve(SWAP, nodes=20_000)
    assert (solution.status, len(solution.moves)) == ("best", OPEN_ENDED_DEPTH)
    finish(Game(SWAP), solution)


@pytest.mark.parametrize("method", ["auto", "exact", "beam"])
@pytest.mark.parametrize("nodes", [1, 40, 700])
def test_the_least_budget_still_gives_a_whole_line(method, nodes):
    solution = solve(TAP, nodes=nodes, method=method)
    assert solution.status == "best"
    assert finish(Game(TAP), solution).outcome != "playing"
    assert finish(Game(SWAP), solve(SWAP, nodes=nodes, method=method)).turns


@pytest.mark.parametrize("nodes", [1, 40])
def test_the_least_budget_leaves_the_shortest_win_unknown(nodes):
    assert solve(TAP, nodes=nodes, shortest=True).status == "unknown"


@pytest.mark.parametrize("jobs", [1, 2])
def test_cancelling_gives_the_best_line_so_far(jobs):
    reports, cancel = [], threading.Event()

    def progress(nodes, score):
        reports.append((nodes, score))
        if nodes > 100_000:
            cancel.set()

    solution = solve_within(TAP, Budget(cancel=cancel, progress=progress), jobs=jobs)
    assert (solution.status, solution.score) == ("best", reports[-1][1])
    assert finish(Game(TAP), solution).outcome != "playing"


def test_an_interrupt_ends_every_thread():
    def progress(nodes, score):
        if threading.active_count() > before:
            raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        solve_within(TAP, Budget(seconds=20, progress=progress), jobs=2)
    assert threading.active_count() == before
