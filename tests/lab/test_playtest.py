import json
import math
import pickle
import random
import threading
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tilelab
from tests.lab.levels import ALL, JELLY, SCORE, TAP, untimed
from tilelab import Game, IllegalMoveError, Level, LevelError, TilelabError, playtest
from tilelab._game.families import engine_for
from tilelab._lab.playtest_result import upsets
from tilelab._lab.reports.wording import facts
from tilelab._lab.tally import Histogram, difference, games_for, three_figures, wilson
from tilelab._lab.trial import Trial
from tilelab._search.playouts import play_games


def first_move(game):
    return game.legal_moves()[0]


def percentile(values, percent):
    return sorted(values)[max(0, math.ceil(len(values) * percent / 100) - 1)]


def left_in(game, row, col):
    cell, named = game.board[row][col], {goal.name for goal in game.goals}
    if game.level.family != "swap":
        return cell != "."
    return bool(
        ("jelly" in named and game.jelly[row][col])
        or ("crates" in named and cell.startswith("x"))
        or ("chocolate" in named and cell == "~")
        or ("ingredients" in named and cell == "$")
    )


@pytest.mark.parametrize("bot", ["random", "greedy", first_move])
@pytest.mark.parametrize("name", ALL)
def test_the_figures_are_those_of_the_games_replayed_one_by_one(name, bot):
    level = ALL[name]
    result = playtest(level, bot=bot, games=40, seed=3)
    games = [tilelab.replay(result.record(number)).game for number in range(40)]
    wins = [game for game in games if game.outcome == "won"]
    losses = [game for game in games if game.outcome != "won"]
    assert losses
    assert len({game.seed for game in games}) == 40
    assert result.wins == len(wins)
    assert result.stuck == sum(game.outcome == "stuck" for game in games)
    assert result.out_of_moves == sum(game.outcome == "out_of_moves" for game in games)
    assert result.moves_played == sum(len(game.turns) for game in games)
    assert result.tiles_cleared == sum(game.cleared for game in games)
    assert result.mean_score == pytest.approx(mean(game.score for game in games))
    median_score = percentile([game.score for game in games], 50)
    assert median_score - abs(median_score) / 100 <= result.scores["p50"] <= median_score
    assert games[result.examples["best_score"]].score == max(game.score for game in games)
    assert games[result.examples["typical_loss"]].outcome != "won"

    lengths = [len(game.turns) if game.outcome == "won" else math.inf for game in games]
    assert (result.best_moves or math.inf) == percentile(lengths, 5)
    if wins and level.move_limit:
        assert result.moves_left["mean"] == pytest.approx(mean(game.moves_left for game in wins))
        assert result.moves_left["p50"] == percentile([game.moves_left for game in wins], 50)

    rows, cols = level.shape
    left = [[sum(left_in(g, r, c) for g in losses) for c in range(cols)] for r in range(rows)]
    assert result.uncleared == (left if np.any(left) else None)
    for at, goal in enumerate(result.goals):
        if level.family == "swap":
            short = [game.goals[at].needed - game.goals[at].done for game in losses]
        else:
            short = [rows * cols - game.cleared for game in losses]
            assert result.near_miss_rate == sum(n <= 6 for n in short) / len(losses)
        short = [n for n in short if n > 0]
        assert goal["failed"] == len(short)
        assert goal["mean_short"] == (pytest.approx(mean(short)) if short else None)
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()


@pytest.mark.parametrize("name", ALL)
def test_a_functions_records_are_the_games_that_it_played_though_it_never_repeats(name):
    rng, calls = random.Random(0), []

    def sampler(game):
        calls.append(None)
        return rng.choice(game.legal_moves())

    result = playtest(ALL[name], bot=["random", sampler], games=40).others[0]
    calls.clear()
    games = [tilelab.replay(result.record(number)).game for number in range(40)]
    assert result.wins == sum(game.outcome == "won" for game in games)
    assert result.moves_played == sum(len(game.turns) for game in games)
    assert result.mean_score == sum(game.score for game in games) / 40
    for example, number in result.examples.items():
        assert result.record(example) == games[number].record()
        if example == "best_score":
            assert games[number].score == max(game.score for game in games)
        else:
            assert (games[number].outcome == "won") == example.endswith("win")
    assert not calls


def test_sums_do_not_wrap_at_64_bits():
    level = SCORE.replace(move_limit=10**9, goals={"score": 1}, options={"move_bonus": 10**9})
    result = playtest(level, bot="random", games=500)
    assert result.mean_score == pytest.approx(10**18)
    assert result.scores["p50"] == 999 * 10**15
    assert play_games(engine_for(level), "random", 500, 0)["score"] / 500 == result.mean_score
    assert Histogram(*np.array([[10**9], [10**12], [0]])).mean == 10**9


@pytest.mark.parametrize(
    ("rates", "leaders"),
    [
        ({"greedy": 0.31, "random": 0.86}, ["random"]),
        ({"greedy": 0.50, "random": 0.53}, []),
        ({"greedy": 0.86, "random": 0.31, "mine": 0.99}, []),
        ({"expert": 0.47, "greedy": 0.50, "random": 0.53}, ["random"]),
        ({"expert": 0.1, "greedy": 0.5, "random": 0.9}, ["random", "random", "greedy"]),
    ],
)
def test_a_weaker_bots_lead_is_reported_if_it_is_beyond_noise(rates, leaders):
    results = [{"bot": b, "win_rate": r, "interval": wilson(r, 1000)} for b, r in rates.items()]
    assert [warning.partition(",")[0] for warning in upsets(results)] == leaders


def test_the_map_of_a_board_wider_than_sixteen():
    jelly = np.zeros((20, 18), int)
    jelly[1, 17] = jelly[19, 0] = 9
    level = Level(rules="line", size=(20, 18), move_limit=1, jelly=jelly, goals={"jelly": "all"})
    assert playtest(level, bot="random", games=10).uncleared == (10 * (jelly > 0)).tolist()


def test_the_experts_records_are_the_games_that_it_played():
    result = playtest(JELLY, bot="expert", games=3)
    games = [tilelab.replay(result.record(number)).game for number in range(3)]
    assert sum(game.score for game in games) == round(3 * result.mean_score)


@pytest.mark.parametrize(("bot", "games"), [("random", 400), (first_move, 30)])
def test_the_curve_is_the_win_rate_at_other_limits_for_a_bot_that_ignores_them(bot, games):
    result = playtest(JELLY, bot=bot, games=games)
    curve = {point["move_limit"]: point["win_rate"] for point in result.curve}
    assert list(curve) == list(range(1, 19))
    for limit in (3, 8, 9, 11, 18):
        other = playtest(JELLY.replace(move_limit=limit), bot=bot, games=games)
        assert curve[limit] == pytest.approx(other.win_rate)
    assert result.near_miss_rate == pytest.approx((curve[11] - curve[8]) / (1 - curve[8]))
    assert result.curve_exact == (bot == "random")


def test_a_long_runs_curve_comes_from_a_sample_and_says_so_by_its_interval():
    result = playtest(JELLY, bot="random", games=10_000)
    at_limit, beyond = result.curve[7], result.curve[12]
    truth = playtest(JELLY.replace(move_limit=13), bot="random", games=10_000).win_rate
    assert beyond["interval"][0] < truth < beyond["interval"][1]
    assert np.diff(beyond["interval"]) > 2 * np.diff(at_limit["interval"])


@pytest.mark.parametrize("bot", ["random", "greedy"])
def test_overtime_changes_no_total(bot):
    result, totals = playtest(JELLY, bot=bot, games=300), play_games(engine_for(JELLY), bot, 300, 0)
    assert (result.wins, result.moves_played) == (totals["wins"], totals["moves"])
    assert result.tiles_cleared == totals["cleared"]


def test_games_without_a_move_limit_are_cut_off_and_reported_apart():
    endless = Level(rules="line", size=(6, 6))
    result = playtest(endless, bot="random", games=5)
    assert (result.unfinished, result.out_of_moves, result.moves_played) == (5, 0, 1000)
    assert result.max_moves == 200
    result = playtest(SCORE.replace(move_limit=None), games=50, max_moves=6)
    assert 0 < result.unfinished == 50 - result.wins
    assert len(result.record().moves) == 6


def test_stuck_shuffled_and_capped_games_are_counted_apart():
    cramped = Level(rules="line", size=(4, 4), colors=6, move_limit=30)
    shuffled = playtest(cramped, bot="random", games=50)
    assert shuffled.shuffles > shuffled.shuffled > 25 and shuffled.stuck == 0
    stuck = playtest(cramped.replace(options={"shuffle": False}), bot="random", games=50)
    assert stuck.stuck == shuffled.shuffled and stuck.out_of_moves == 50 - stuck.stuck
    assert tilelab.replay(stuck.record("stuck")).game.outcome == "stuck"
    restless = Level(rules="region", size=(8, 8), colors=3, move_limit=5, options={"max_waves": 3})
    assert playtest(restless, bot="random", games=20).capped == 20


@pytest.mark.parametrize("level", [JELLY, JELLY.replace(move_limit=1)], ids=["even", "hopeless"])
def test_precision_plays_until_the_interval_is_that_narrow_and_little_longer(level):
    one, two = (playtest(level, precision=0.04, jobs=jobs) for jobs in (1, 2))
    assert one.interval[1] - one.interval[0] <= 0.04
    assert one.games <= 1.3 * games_for(one.win_rate, 0.04) + 100
    assert untimed(one) == untimed(two) == untimed(playtest(level, games=one.games))
    assert playtest(level, precision=0.001, games=150).games == 150


def test_several_bots_are_compared():
    result = playtest(JELLY, bot=["greedy", "random"], games=300)
    [chance], [gap] = result.others, result.gaps
    assert untimed(chance) == untimed(playtest(JELLY, bot="random", games=300))
    assert (gap["stronger"], gap["gap"]) == ("greedy", result.win_rate - chance.win_rate)
    assert 0 < gap["interval"][0] < gap["gap"] < gap["interval"][1]


def test_a_cancelled_playtest_gives_its_first_games():
    cancel, seen = threading.Event(), []

    def watch(so_far):
        seen.append(so_far)
        if so_far.games > 50:
            cancel.set()

    result = playtest(JELLY, games=10**9, progress=watch, cancel=cancel)
    assert not result.complete and not seen[0].complete
    assert untimed(result) | {"complete": True} == untimed(playtest(JELLY, games=result.games))
    nothing = playtest(JELLY, cancel=cancel)
    assert (nothing.games, nothing.interval, nothing.examples) == (0, (0, 1), {})


def test_a_tally_does_not_grow_with_its_games():
    trial = Trial(SCORE, "random", 0)
    small, large = (len(pickle.dumps(trial.play(0, games))) for games in (10_000, 100_000))
    assert large < 1.5 * small < 60_000


def test_a_function_sees_nothing_of_the_real_refills():
    level = SCORE.replace(board=Game(SCORE).board, move_limit=1)

    def peeks(script, seed):
        seen = []

        def cheat(game):
            move = game.legal_moves()[0]
            assert not game.turns and not game.level.refill and game.level.seed is None
            game.play(move)
            seen.append(game.board)
            return move

        result = playtest(level.replace(refill=script, seed=seed), bot=cheat, games=1, max_moves=1)
        return seen, tilelab.replay(result.record(0)).game.board

    rng = random.Random(0)
    scripts = [[rng.randint(1, 5) for _ in range(50)] for _ in range(2)]
    (one_saw, one_got), (two_saw, two_got) = (peeks(script, 0) for script in scripts)
    assert one_saw == two_saw and one_got != two_got
    saw, got = peeks(None, 5)
    assert got not in saw


def test_a_function_reads_the_board_by_its_own_names():
    level = Level(rules="line", size=(5, 5), colors=["R", "G", "B", "Y"], move_limit=4)
    level = level.replace(refill=["P", "Rh", "A", "*"])
    boards = []

    def watcher(game):
        boards.append((game.board, game.moves_left))
        return first_move(game)

    record = playtest(level, bot=watcher, games=1).record(0)
    game = Game(record)
    for move, seen in zip(record.moves, boards, strict=False):
        assert seen == (game.board, game.moves_left)
        game.play(move)


def test_a_functions_faults_are_reported():
    with pytest.raises(IllegalMoveError, match=r"game 0, move 0: the bot chose \(9, 9\).*off the"):
        playtest(TAP, bot=lambda game: (9, 9))
    with pytest.raises(ZeroDivisionError):
        playtest(TAP, bot=lambda game: 1 / 0)


@pytest.mark.parametrize(
    "keys",
    [
        *({"games": n} for n in (0, -1, 1.5, True, "9", 10**13)),
        *({"precision": p} for p in (0, 2, math.nan, "0.1")),
        *({"bot": bot} for bot in ("clever", [], 3, None, ["greedy", 1])),
        {"jobs": 0},
        {"jobs": 10**6},
        {"max_moves": 0},
        {"seed": -1},
    ],
    ids=str,
)
def test_bad_arguments_are_refused(keys):
    with pytest.raises(TilelabError):
        playtest(SCORE, **keys)


def test_a_level_that_cannot_be_dealt_is_refused():
    with pytest.raises(LevelError, match="cannot be dealt"):
        playtest(SCORE.replace(colors=1))


def test_intervals_match_worked_examples():
    assert wilson(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    gap = difference(0.8, wilson(0.8, 70), 0.6, wilson(0.6, 80))
    assert gap == pytest.approx((0.0524, 0.3339), abs=1e-4)


@given(st.floats(0, 1), st.floats(0.001, 0.5))
def test_games_for_inverts_the_interval(rate, width):
    games = games_for(rate, width)
    assert np.diff(wilson(rate, games)) <= width + 1e-9 <= np.diff(wilson(rate, games - 1)) + 2e-9


@given(
    st.lists(st.integers(-(10**15), 10**15), min_size=1), st.integers(0, 20), st.integers(0, 100)
)
def test_histograms_add_up_and_round_down(values, cut, percent):
    rounded, games = three_figures(np.array(values)), np.arange(len(values))
    for exact, near in zip(values, rounded.tolist(), strict=True):
        assert 0 <= exact - near <= abs(exact) // 100
        assert len(str(abs(near)).rstrip("0")) <= 3
    whole = Histogram.of(rounded[cut:], games[cut:]) + Histogram.of(rounded[:cut], games[:cut])
    expected = percentile(rounded.tolist(), percent)
    assert whole.percentile(percent) == expected
    assert whole.example(percent) == rounded.tolist().index(expected)


def test_a_link_levels_near_misses_are_worded_in_tiles_even_with_a_move_limit():
    level = Level(["1 2", "2 1"], rules="link", move_limit=5)
    lines = dict(facts(playtest(level, games=5).to_dict()))
    assert lines["Near misses"] == "100% of losses (at most 6 tiles were left)"
