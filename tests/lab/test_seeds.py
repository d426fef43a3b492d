import json
from concurrent.futures import CancelledError
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from tests.lab.levels import ALL, LINK, SCORE, TAP
from tilelab import Level, TilelabError, load, playtest, replay, seeds
from tilelab._lab.seeds import doubts_about


@pytest.mark.parametrize("name", ALL)
def test_each_seed_is_a_playtest_of_that_deal_and_the_hardest_is_first(name):
    level = ALL[name].replace(seed=5)
    ranking = seeds(level, 6, games=37, jobs=1)
    assert ranking == seeds(level, 6, games=37, jobs=2)
    assert sorted(row.seed for row in ranking) == list(range(5, 11))
    assert [row.wins for row in ranking] == sorted(row.wins for row in ranking)
    for row in ranking:
        own = playtest(level, bot="player", games=37, seed=row.seed, same_deal=True, jobs=1)
        assert (row.wins, row.mean_score) == (own.wins, own.mean_score)
        assert row.interval[0] <= own.interval[0] and own.interval[1] <= row.interval[1]


def test_luck_does_not_make_one_of_many_equal_seeds_look_harder():
    level = Level(["?212", "1122", "2211"], rules="samegame", colors=["1"])  # always one deal
    rate = playtest(level, bot="random", games=20_000, jobs=1).win_rate
    ranking = seeds(level, 200, bot="random", games=100, jobs=1)
    assert ranking[0].win_rate + 0.05 < rate < ranking[-1].win_rate - 0.05
    assert all(row.interval[0] < rate < row.interval[1] for row in ranking)
    assert "only by chance" in next(doubts_about(ranking))


def test_the_command_gives_a_line_a_seed_and_warns_of_a_bot_that_does_not_vary(cli):
    result = cli("seeds - --count 14 --games 40 --bot greedy --json", [TAP.to_dict()])
    assert result.objects == [row.to_dict() for row in seeds(TAP, 14, bot="greedy", games=40)]
    assert result.status == 0 and "hardly varies" in result.err
    shown = cli("seeds - --count 14 --games 40", [TAP.replace(seed=0).to_dict()])
    assert shown.err == "" and shown.out.count("< this level") == 1


def test_without_goals_the_score_decides():
    ranking = seeds(SCORE.replace(goals=None), 5, games=10)
    assert [row.mean_score for row in ranking] == sorted(row.mean_score for row in ranking)
    assert "no game was won" in next(doubts_about(ranking))


@pytest.mark.parametrize("level", [SCORE, TAP, LINK], ids=lambda level: level.family)
def test_a_ranked_seed_gives_the_same_game_in_play(cli, level):
    seed = seeds(level, 4, games=10, seed=70)[0].seed
    result = playtest(level, bot="player", games=1, seed=seed, same_deal=True)
    record = result.record(0)
    Path("level.json").write_text(json.dumps(level.to_dict()))
    typed = "".join(" ".join(map(str, np.ravel(move))) + "\n" for move in record.moves)
    assert cli(f"play level.json --seed {seed} --out game.json", typed).status == 0
    played = load("game.json")
    assert (played.seed, played.moves) == (seed, record.moves)
    assert replay(played).game.cleared == result.tiles_cleared


def test_a_level_without_chance_is_refused_but_shuffles_are_chance():
    for rules in "samegame", "link":
        with pytest.raises(TilelabError, match="every seed gives the same game"):
            seeds(Level(["12", "21"], rules=rules), 3)
    assert len(seeds(Level(["12", "21"], rules="link", options={"shuffles": 1}), 3, games=2)) == 3


def test_games_that_were_cut_off_are_not_passed_off_as_losses():
    ranking = seeds(SCORE.replace(goals={"score": 10**6}), 2, games=5, max_moves=2)
    assert [row.unfinished for row in ranking] == [5, 5]
    assert "cut off 10 of the games" in next(doubts_about(ranking))


def test_limits():
    assert {row.seed for row in seeds(SCORE, 2, games=1, seed=2**63 - 1)} == {2**63 - 1, 0}
    for count in 0, 100_001, None, 2.5:
        with pytest.raises(TilelabError, match="count"):
            seeds(SCORE, count)
    (cancel := Event()).set()
    with pytest.raises(CancelledError):
        seeds(SCORE, 2, cancel=cancel)
