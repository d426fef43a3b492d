import random

import pytest

import tilelab
from tilelab import Game, Level, TilelabError
from tilelab._game.families import engine_for
from tilelab._search.bot_names import BOTS
from tilelab._search.bots import Player, choose
from tilelab._search.playouts import play_games


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("name", ["03-any-shape", "23-sweet-heart", "29-workshop"])
def test_future_refills_cannot_change_a_choice(name, bot):
    for deal in range(4):
        level = tilelab.load(name)
        level = level.replace(board=Game(level, deal).board)
        choices = set()
        for future in range(6):
            rng = random.Random(future)
            script = [rng.randint(1, 5) for _ in range(100 * (future % 2))]
            choices.add(choose(Game(level.replace(refill=script), seed=future), bot))
        assert len(choices) == 1


@pytest.mark.parametrize("bot", ["greedy", "expert"])
def test_a_bot_plays_for_the_goal_not_the_score(bot):
    board = ["1 1 2 1 1", "3 4 1 4 3", "4 5 3 5 4", "2 2 5 2 3"]
    level = Level(board, rules="line", colors=9, move_limit=1)
    assert choose(Game(level), bot) == ((0, 2), (1, 2))
    jelly = ["0 0 0 0 0"] * 3 + ["1 0 0 0 0"]
    assert choose(Game(level.replace(jelly=jelly, goals={"jelly": "all"})), bot) == ((3, 2), (3, 3))


@pytest.mark.parametrize(
    ("level", "measure"),
    [
        (Level(rules="classic", size=(7, 7), move_limit=10), "score"),
        (Level(rules="samegame", size=(8, 8), colors=4), "score"),
        (tilelab.load("link-8x18"), "cleared"),
    ],
    ids=["swap", "tap", "link"],
)
def test_each_bot_beats_the_one_before(level, measure):
    engine = engine_for(level)
    chance, greedy, expert = (play_games(engine, bot, 60, 0)[measure] for bot in BOTS[:3])
    assert chance < greedy <= expert


@pytest.mark.parametrize(
    ("rules", "last_row", "goals"),
    [
        ("classic", "~ ~ ? ? ? ? ?", {"chocolate": 5}),
        ("line", "? ? ? ~ ? ? ?", {"chocolate": 8}),
        ("region", "~ ~ ? ? ? ? ?", {"chocolate": 5, "colors": {1: 25}}),
    ],
)
def test_greedy_lets_chocolate_grow_until_there_is_enough(rules, last_row, goals):
    board = [*["? ? ? ? ? ? ?"] * 6, last_row]
    engine = engine_for(Level(board, rules=rules, colors=5, move_limit=20, goals=goals))
    chance, greedy = (play_games(engine, bot, 300, 0)["wins"] for bot in ("random", "greedy"))
    assert greedy > chance + 15


def test_an_unknown_bot_is_refused_with_the_choices():
    with pytest.raises(TilelabError, match="random, greedy, expert"):
        tilelab.hint(Game(Level(rules="line", size=(5, 5))), bot="clever")


@pytest.mark.parametrize(
    "level",
    [Level(rules="link", size=(62, 62), colors=2), Level(rules="region", size=(16, 16), colors=3)],
    ids=["huge", "endless"],
)
def test_one_choice_takes_bounded_work(level):
    engine = engine_for(level)
    player = Player(engine, "expert")
    player.choose(engine.start(0), 0)
    assert player.bot["work"] < 600_000


def test_a_bot_counts_failed_recolorings_as_work():
    """Here each trial runs only 20 waves, and then spends far longer in breaking its groups."""
    engine = engine_for(Level(rules="region", size=(32, 32), colors=2, options={"max_waves": 20}))
    player, state = Player(engine, "greedy"), engine.start(0)
    moves = len(engine.legal_moves(state))
    engine.play(state, player.choose(state, 0))
    trials = player.bot["work"] / (state["combo"] + state["extra_work"])
    assert state["capped"] and trials < 10 < moves


def test_a_hint_follows_its_seed():
    game = Game(Level(rules="line", size=(8, 8), colors=4))
    hints = [tilelab.hint(game, bot="random", seed=seed) for seed in range(8)]
    assert hints == [choose(game, "random", seed) for seed in range(8)]
    assert len(set(hints)) > 1 and tilelab.hint(game, bot="random") == hints[0]
    with pytest.raises(tilelab.LevelError, match="seed"):
        tilelab.hint(game, seed=-1)
