from itertools import pairwise

import pytest

import tilelab
from tilelab import Game, Level, TilelabError
from tilelab._game.families import engine_for
from tilelab._search.bot_names import bot_name, weaker_and_stronger
from tilelab._search.bots import Player, choose
from tilelab._search.playouts import play_games


@pytest.mark.parametrize(
    ("level", "measure", "games"),
    [
        (tilelab.load("29-workshop"), "wins", 400),
        (Level(rules="samegame", size=(8, 8), colors=3), "score", 100),
        (tilelab.load("link-gravity"), "wins", 400),
    ],
    ids=["swap", "tap", "link"],
)
def test_results_rise_with_skill_from_random_to_beyond_greedy(level, measure, games):
    engine = engine_for(level)
    bots = "random", "player:0.4", "player:0.7", "greedy", "player:1"
    results = [play_games(engine, bot, games, 0)[measure] for bot in bots]
    assert all(weak < strong for weak, strong in pairwise(results)), results


def test_a_beginner_overlooks_the_best_move_and_a_strong_player_does_not():
    game = Game(
        Level(
            ["1 1 2 1 1", "3 4 1 4 3", "4 5 3 5 4", "2 2 5 2 3"],
            rules="line",
            colors=9,
            move_limit=1,
        )
    )
    best = choose(game, "greedy")
    assert {choose(game, "player:0", seed) for seed in range(100)} == set(game.legal_moves())
    assert {choose(game, "player:1", seed) for seed in range(100)} == {best}


@pytest.mark.parametrize("bot", ["player:0.75", "player:1"])
def test_thinking_ahead_does_not_see_the_refills(bot):
    level = tilelab.load("29-workshop")
    level = level.replace(board=Game(level, 0).board)
    futures = [Game(level.replace(refill=[1 + seed] * 9 * (seed % 2)), seed) for seed in range(5)]
    for chance in range(20):
        assert len({choose(game, bot, chance) for game in futures}) == 1


@pytest.mark.parametrize("size", [(20, 30), (62, 62)])
def test_thinking_ahead_takes_bounded_work(size):
    engine = engine_for(Level(rules="link", size=size, colors=10))
    player = Player(engine, "player:1")
    player.choose(engine.start(0), 0)
    assert player.bot["work"] < 100_000


def test_a_skill_has_one_spelling_and_a_range():
    assert set(map(bot_name, ["player", "player:.50", "player:50%"])) == {"player:0.5"}
    for name in "player:", "player:1.1", "player:-0.1", "player:nan", "player:good":
        with pytest.raises(TilelabError, match="from 0 to 1"):
            bot_name(name)


def test_a_strong_player_is_not_ranked_against_greedy():
    assert weaker_and_stronger(["greedy", "player:0.5"]) == [("player:0.5", "greedy")]
    assert weaker_and_stronger(["greedy", "player:0.9"]) == []
    assert weaker_and_stronger(["random", "player:0"]) == []
    assert len(weaker_and_stronger(["expert", "player:1", "player:0.9", "random"])) == 6
