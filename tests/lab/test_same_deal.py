import hashlib
import json
from importlib.metadata import version
from pathlib import Path

import pytest

import tilelab
from tests.lab.levels import ALL, SCORE, untimed
from tilelab import Game, playtest
from tilelab._lab.reports.journal import line_of

SEEDED = SCORE.replace(seed=2**63 - 1)


@pytest.mark.parametrize("name", ALL)
def test_every_game_has_the_levels_seed_and_its_record_is_the_game_that_was_played(name):
    level = ALL[name].replace(seed=2**63 - 1)
    result = playtest(level, bot="player", games=12, same_deal=True, jobs=1)
    records = [result.record(number) for number in range(12)]
    games = [tilelab.replay(record).game for record in records]
    assert {record.seed for record in records} == {level.seed}
    assert len({record.moves for record in records}) > 1
    assert sum(game.outcome == "won" for game in games) == result.wins
    assert sum(game.cleared for game in games) == result.tiles_cleared


def test_a_function_gets_the_deal_but_not_its_refills():
    seen = []

    def first_move(game):
        move = game.legal_moves()[0]
        board, seed = game.board, game.seed
        game.play(move)
        seen.append((board, seed, game.board))
        return move

    playtest(SEEDED, bot=first_move, games=5, max_moves=1, same_deal=True)
    real = Game(SEEDED)
    start = real.board
    real.play(real.legal_moves()[0])
    assert all(board == start and seed != SEEDED.seed for board, seed, _ in seen)
    assert len({str(after) for *_, after in seen} - {str(real.board)}) > 1


def test_a_built_in_bot_guesses_other_refills_in_each_game():
    result = playtest(SEEDED, games=20, same_deal=True, jobs=1)
    assert len({result.record(number).moves for number in range(20)}) > 10


def test_a_playtest_of_other_deals_says_so(cli):
    line, seeded = "playtest - --games 5", SEEDED.to_dict()
    assert "other deals" in cli(line, [seeded]).out
    assert "2 levels with a seed" in cli(line, [seeded, SCORE.to_dict(), seeded]).err
    assert "other deals" in cli(f"{line} --json", [seeded]).err
    written = {"rules": "link", "board": ["1122"], "seed": 3}
    for more, level in ("", SCORE.to_dict()), ("--same-deal", seeded), ("", written):
        assert "other deals" not in "".join(cli(f"{line} {more}", [level])[1:])


def test_a_journal_tells_the_modes_apart_and_a_resumed_game_can_be_saved(cli):
    line, pack = "playtest - --games 30 --json --out r.jsonl", [SEEDED.to_dict()]
    cli(line, pack)
    first, second = (cli(f"{line} --same-deal --save g.toml --game 3", pack) for _ in range(2))
    assert "earlier run" not in first.err and "earlier run" in second.err
    expected = playtest(SEEDED, games=30, same_deal=True)
    assert untimed(second.objects[0]) == untimed(expected)
    assert tilelab.load("g.toml") == expected.record(3)


def test_a_journal_from_before_these_keys_resumes_with_them(cli):
    level = SCORE.replace(meta={"approximations": ["No timer."]})
    result = playtest(level, games=600).to_dict()
    later = "same_deal", "extra_moves", "start_specials", "approximations"
    request = {"bot": ["greedy"], "games": 600, "precision": None, "max_moves": None, "seed": None}
    described = json.dumps([level.to_dict(), [version("tilelab"), request]])
    key = hashlib.sha256(described.encode()).hexdigest()[:32]
    Path("r.jsonl").write_bytes(line_of(key, {k: v for k, v in result.items() if k not in later}))
    assert cli("playtest - --games 600 --json --out r.jsonl", [level.to_dict()]).objects == [result]
