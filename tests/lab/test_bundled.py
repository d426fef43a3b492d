"""tools/bundled_levels.py renews the records and baselines that these tests read."""

from pathlib import Path
from statistics import mean

import pytest

import tilelab
from tilelab._formats import bundled

RECORDS = Path(__file__).parent.parent / "records" / "bundled.jsonl"
LEVELS = {name: tilelab.load(name) for name in bundled.names()}
SWAP = [level for level in LEVELS.values() if level.family == "swap"]


@pytest.fixture(scope="module")
def records():
    return list(tilelab.load_all(RECORDS))


@pytest.mark.parametrize("name", LEVELS)
def test_every_bundled_level_has_a_winning_record_and_no_error(name, records):
    level = LEVELS[name]
    own = [r for r in records if r.replace(seed=level.seed, moves=level.moves) == level]
    assert own, "the level has changed: run tools/bundled_levels.py"
    replay = tilelab.replay(own[0])
    assert replay.valid and replay.game.outcome == "won"
    assert not tilelab.check(level).errors


def test_the_levels_get_harder_and_the_bots_keep_their_order():
    def rates(bot, games):
        return [tilelab.playtest(level, bot=bot, games=games).win_rate for level in SWAP]

    chance, greedy, expert = rates("random", 200), rates("greedy", 200), rates("expert", 4)
    assert mean(chance) + 0.1 < mean(greedy) < mean(expert) - 0.1
    chapters = [mean(greedy[at : at + 5]) for at in range(0, len(SWAP), 5)]
    assert chapters == sorted(chapters, reverse=True)
    assert chapters[0] > 0.8 and 0.3 < chapters[-1] < 0.55
