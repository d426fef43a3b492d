import pytest

from tests.cases import cases
from tilelab import Game, Level, load, replay, solve

LEVELS = {
    "samegame": Level(rules="samegame", size=(15, 15), seed=3),
    "popstar": Level(rules="popstar", size=(10, 10), seed=3),
    "wide": Level(rules="samegame", size=(9, 20), colors=3, options={"scoring": "tatham2"}),
    "triples": Level(rules="samegame", size=(12, 12), colors=4, options={"min_group": 3}),
    "swap": Level(rules="classic", size=(9, 9), move_limit=12, seed=3),
}


def played(level, solution):
    result = replay(level.replace(moves=solution.moves))
    assert (result.valid, result.game.score) == (True, solution.score)
    return result.game


@pytest.mark.parametrize("name", ["swap_best", "tap_best"])
def test_a_beam_with_room_for_everything_finds_the_best_score(name):
    for label, case in cases(name):
        level = Level(**case["level"])
        solution = solve(level, depth=case.get("depth"), method="beam", nodes=10**6)
        assert solution.score == case["best"], label
        played(level, solution)


@pytest.mark.parametrize("name", LEVELS)
def test_nodes_repeat_on_any_number_of_threads(name):
    first, *others = (solve(LEVELS[name], nodes=150_000, jobs=jobs) for jobs in (1, 2, 7))
    assert played(LEVELS[name], first).outcome != "playing"
    assert first.nodes <= 151_000
    for other in others:
        assert (other.moves, other.nodes) == (first.moves, first.nodes)


@pytest.mark.parametrize("name", LEVELS)
def test_more_nodes_score_more(name):
    def total(nodes):
        return sum(solve(LEVELS[name], nodes=nodes, seed=seed).score for seed in range(3))

    assert total(200_000) > total(4_000)


@pytest.mark.parametrize("name", ["16-hourglass", "29-workshop", "30-crown"])
def test_real_levels_are_won(name):
    level = load(name)
    solution = solve(level, nodes=200_000)
    assert (solution.status, played(level, solution).outcome) == ("solved", "won")


def test_a_goal_beyond_greedy_play_is_reached():
    level = LEVELS["swap"]
    narrow, wide = (solve(level, nodes=nodes).score for nodes in (400, 30_000))
    assert wide > 1.5 * narrow
    level = level.replace(goals={"score": wide})
    assert played(level, solve(level, nodes=10**6)).outcome == "won"


def test_the_beam_alone_proves_nothing():
    level = Level(rules="line", size=(5, 5), move_limit=2)
    assert solve(level, method="beam").status == "best"
    assert solve(level.replace(goals={"score": 10**8}), method="beam").status == "unknown"


@pytest.mark.parametrize("colors", [1, 2, 9])
def test_the_largest_boards_are_played_out(colors):
    level = Level(rules="samegame", size=(32, 32), colors=colors)
    assert Game(level).outcome == "playing"
    assert played(level, solve(level, nodes=60_000)).outcome != "playing"
