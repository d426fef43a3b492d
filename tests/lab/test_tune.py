import re
import threading
from concurrent.futures import CancelledError

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tilelab
from tests.lab.levels import JELLY, LINK, SCORE, TAP
from tilelab import Level, LevelError, TilelabError, playtest, tune
from tilelab._lab.tuner import _crossing

HARVEST = SCORE.replace(move_limit=20, goals={"colors": {"1": 20, "2": 10}})


def fresh_rate(level):
    return playtest(level, bot="random", games=10_000, seed=99).win_rate


def quickly(level, target, **keys):
    return tune(level, target, **{"bot": "random", "games": 3000} | keys)


@pytest.mark.parametrize("target", [0.3, 0.5, 0.7])
@pytest.mark.parametrize("level", [JELLY, SCORE.replace(move_limit=None)], ids=["jelly", "score"])
def test_the_move_limit_is_the_nearest_on_fresh_seeds(level, target):
    result = quickly(level, target)
    limit = result.level.move_limit
    assert result.level == level.replace(move_limit=limit)
    misses = [abs(fresh_rate(level.replace(move_limit=limit + n)) - target) for n in (0, -1, 1)]
    assert misses[0] <= max(0.03, min(misses)) + 0.01  # two standard errors of a fresh rate
    assert result.win_rate == playtest(result.level, bot="random", games=3000).win_rate
    assert result.reached == (abs(result.win_rate - target) <= 0.03) == (result.note is None)


@pytest.mark.parametrize(
    ("level", "vary", "changed"),
    [
        (SCORE, "score", {"goals.score"}),
        (SCORE.replace(goals=None), "score", {"goals.score"}),
        (HARVEST, "goals", {"goals.colors.1", "goals.colors.2"}),
        (SCORE.replace(goals={"score": 600}), "moves,score", {"move_limit", "goals.score"}),
    ],
)
def test_only_what_is_asked_for_changes(level, vary, changed):
    result = quickly(level, 0.35, vary=vary)
    assert set(result.changes) == changed
    assert result.reached and abs(fresh_rate(result.level) - 0.35) < 0.04


def test_goal_amounts_keep_their_proportion():
    amounts = quickly(HARVEST, 0.2, vary="goals").level.goals.colors
    assert amounts["1"] > 20 and abs(amounts["1"] - 2 * amounts["2"]) <= 1


def test_colors_keep_their_names_and_weights():
    named = SCORE.replace(colors=list("RGBYPO"), weights=[2, 2, 2, 2, 1, 1])
    result = quickly(named, 0.99, vary=["colors"])
    assert (result.level.colors, result.level.weights) == (tuple("RGBY"), (2, 2, 2, 2))
    assert quickly(named, 0, vary="colors").level.colors == named.colors


def test_tap_and_link_levels_are_tuned_by_colors_or_shuffles():
    assert quickly(TAP.replace(colors=5), 0.6, games=300).level.colors == 2
    result = quickly(LINK, 0.99, vary="shuffles", games=300)
    assert result.level.options["shuffles"] > 0
    assert result.win_rate > playtest(LINK, bot="random", games=300).win_rate


def test_a_target_out_of_reach_gives_the_nearest_and_says_why():
    result = quickly(SCORE, 0.95, move_range=(5, 12))
    assert not result.reached and result.level.move_limit == 12
    assert "comes no nearer" in result.note
    hopeless = SCORE.replace(goals={"lasers": 1})
    result = quickly(hopeless, 0.5, games=100)
    assert (result.reached, result.level, result.win_rate) == (False, hopeless, 0)


def test_the_range_of_moves_binds_even_where_nothing_helps():
    hopeless = SCORE.replace(goals={"lasers": 1})
    assert quickly(hopeless, 0.5, games=50, move_range=(15, 20)).level.move_limit == 15


@pytest.mark.parametrize(
    ("level", "vary", "reason"),
    [
        (SCORE.replace(goals=None), None, "without goals"),
        (SCORE, "goals", "vary the score"),
        (TAP, "moves", "no goals"),
        (Level(["1 1", "2 2"], rules="link"), None, "every tile is written out"),
    ],
)
def test_a_level_with_nothing_to_vary_is_left_alone(level, vary, reason):
    result = quickly(level, 0.5, vary=vary, games=100)
    assert result.level == level and not result.reached and reason in result.note


def test_a_changed_record_loses_its_moves():
    assert quickly(playtest(SCORE, games=20).record(0), 0.9, games=200).level.moves is None


def test_cancelling_and_bad_arguments():
    cancel = threading.Event()
    with pytest.raises(CancelledError):
        tune(SCORE, 0.5, cancel=cancel, progress=lambda text: cancel.set())
    with pytest.raises(LevelError, match="cannot be dealt"):
        tune(SCORE.replace(colors=1), 0.5)
    with pytest.raises(TilelabError, match="from 0 to 1"):
        tune(SCORE, 50)
    with pytest.raises(TilelabError, match="did you mean 'goals'"):
        tune(SCORE, 0.5, vary="goal")
    with pytest.raises(TilelabError, match="range of moves"):
        tune(SCORE, 0.5, move_range=(9, 3))
    with pytest.raises(TypeError, match="takes a Level"):
        tilelab.tune("level.toml", 0.5)


@given(st.lists(st.floats(0, 1), min_size=1).map(sorted), st.floats(0, 1), st.integers(0, 99))
def test_the_search_finds_where_rates_cross_the_target(rates, target, start):
    found = _crossing(rates.__getitem__, target, start % len(rates), len(rates), 0)
    assert min(abs(rates[i] - target) for i in found) == min(abs(r - target) for r in rates)


def test_a_step_too_large_is_blamed_with_one_figure_for_the_result():
    level = SCORE.replace(move_limit=3, goals={"score": 100})
    low, high = (fresh_rate(level.replace(move_limit=limit)) for limit in (1, 2))
    result = quickly(level, (low + high) / 2)
    rates = dict(re.findall(r"(\d+) gives ([\d.]+%)", result.note))
    assert list(rates) == ["1", "2"]
    assert rates[str(result.level.move_limit)] == f"{result.win_rate:.1%}"


def test_the_note_gives_no_figure_for_a_level_that_was_changed_again():
    result = quickly(
        SCORE.replace(goals={"score": 6000}), 1, vary="moves,colors", move_range=(11, 12)
    )
    assert set(result.changes) == {"move_limit", "colors"}
    assert re.findall(r"[\d.]+%", result.note) == [f"{result.win_rate:.1%}"]


def test_a_target_within_reach_is_missed_only_by_noise():
    notes = {quickly(SCORE, 0.5, vary="score", games=60, seed=seed).note for seed in range(20)}
    assert notes == {None, "the miss may be sampling noise; measure again with more --games"}


def test_no_score_goal_is_added_to_a_level_that_is_too_hard():
    result = quickly(JELLY, 0.99, vary="score", games=200)
    assert result.level == JELLY and "only make the level harder" in result.note


def test_gutting_a_level_gets_a_warning_whose_advice_works():
    easy = SCORE.replace(move_limit=24, goals={"score": 300})
    [warning] = quickly(easy, 0.8, games=500).warnings
    advised = quickly(easy, 0.8, vary=re.search(r"--vary (goals\S*),", warning)[1])
    assert advised.reached and advised.level.move_limit == 24 and not advised.warnings
    hard = HARVEST.replace(move_limit=5, goals={"colors": {"1": 60}})
    [warning] = quickly(hard, 0.8, vary="goals", games=500).warnings
    assert "goals.colors.1 fell from 60" in warning and "--vary moves" in warning
    assert not quickly(SCORE, 0.5, games=500).warnings
