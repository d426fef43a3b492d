import json
from pathlib import Path
from threading import Event

import numpy as np
import pytest

import tilelab
from tests.lab.levels import ALL, JELLY, SCORE
from tilelab import compare, playtest
from tilelab._lab.tally import paired_difference

LONGER = SCORE.replace(move_limit=11)


@pytest.mark.parametrize("games", [20, 100, 1000])
@pytest.mark.parametrize(
    "shares",
    [(0, 0), (0.002, 0), (0.03, 0), (0.01, 0.02), (0.25, 0.25), (0.5, 0.1), (0.98, 0), (0, 1)],
)
def test_the_interval_covers_the_true_difference(games, shares):
    draws = np.random.default_rng(0).multinomial(games, [*shares, 1 - sum(shares)], 2000).tolist()
    intervals = [paired_difference(gained, lost, games) for gained, lost, _ in draws]
    assert np.mean([low <= shares[0] - shares[1] <= high for low, high in intervals]) > 0.93
    for (gained, lost, _), (low, high) in zip(draws, intervals, strict=True):
        assert -1 <= low <= (gained - lost) / games <= high <= 1


@pytest.mark.parametrize("name", ALL)
def test_a_level_does_not_differ_from_itself(name):
    result = compare(ALL[name], ALL[name], games=200, jobs=1)
    assert result.difference == 0 and -0.02 < result.interval[0] < 0 < result.interval[1] < 0.02
    assert result.a == result.b and result.a["wins"] == playtest(ALL[name], games=200).wins


def test_games_are_paired_one_by_one_on_the_first_levels_seed():
    a, b = SCORE.replace(seed=4), SCORE.replace(seed=9, size=(6, 7))
    result = compare(a, b, games=40, jobs=2)
    tests = [playtest(level, games=40, seed=4) for level in (a, b)]
    won = [[tilelab.replay(t.record(n)).game.outcome == "won" for t in tests] for n in range(40)]
    gained, lost = won.count([False, True]), won.count([True, False])
    assert gained and lost and result.difference == (gained - lost) / 40
    assert result.interval == paired_difference(gained, lost, 40)
    assert "--same-deal" in result.warnings[0]
    own = compare(a, b, games=40, same_deal=True)
    assert own.b["wins"] == playtest(b, games=40, same_deal=True).wins and own.b["seed"] == 9


def test_precision_is_reached_alike_on_any_number_of_threads():
    one, two = (compare(SCORE, LONGER, bot="random", precision=0.04, jobs=n) for n in (1, 2))
    assert one == two and one.complete
    assert one.interval[0] > 0 and 0.02 < one.interval[1] - one.interval[0] <= 0.04


def test_what_else_could_make_a_difference_is_named():
    assert compare(SCORE, LONGER, bot="random", games=50).warnings == []
    cut = compare(SCORE, LONGER, bot="random", games=50, max_moves=10)
    assert (cut.a["unfinished"], cut.b["unfinished"]) == (0, 50 - cut.b["wins"])
    assert "B's games were cut off at 10 moves" in cut.warnings[0]
    assert "version = 2" in compare(SCORE, SCORE.replace(version=2), games=1).warnings[0]


def test_levels_of_two_families_are_refused():
    with pytest.raises(tilelab.TilelabError, match="a swap level and a tap level"):
        compare(SCORE, ALL["tap"])


def test_a_cancelled_comparison_claims_nothing():
    (cancel := Event()).set()
    result = compare(SCORE, LONGER, cancel=cancel)
    assert (result.games, result.interval, result.complete) == (0, (-1, 1), False)


def test_the_command_compares_packs_in_pairs(cli):
    pack = [LONGER.to_dict(), {"rules": "line"}, JELLY.to_dict()]
    Path("b.jsonl").write_text("\n".join(map(json.dumps, pack)))
    line, before = "compare - b.jsonl --games 300", [SCORE.to_dict(), *[JELLY.to_dict()] * 2]
    result = cli(f"{line} --json", before)
    assert result.status == 2 and "b.jsonl, line 2" in result.objects[1]["error"]
    assert result.objects[0] == compare(SCORE, LONGER, games=300).to_dict()
    shown = cli(line, before).out
    assert shown.index("B is easier") < shown.index("do not show which")
    unequal = cli("compare 09-crates -", before)
    assert (unequal.status, unequal.out) == (2, "") and "holds 1 level and" in unequal.err
