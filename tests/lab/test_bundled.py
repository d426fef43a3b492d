"""tools/bundled_levels.py renews the records and baselines that these tests read."""

from pathlib import Path
from statistics import mean

import pytest

import tilelab
from tilelab._formats import bundled

RECORDS = Path(__file__).parent.parent / "records" / "bundled.jsonl"
LEVELS = {name: tilelab.load(name) for name in bundled.names()}
SWAP = [level for level in LEVELS.values() if level.family == "swap"]
FIRST, SECOND = ([level for level in SWAP if level.version == version] for version in (1, 2))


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


@pytest.mark.parametrize(
    ("levels", "last_chapter"), [(FIRST, (0.3, 0.55)), (SECOND, (0.5, 0.65))], ids=["1", "2"]
)
def test_the_levels_get_harder_and_the_bots_keep_their_order(levels, last_chapter):
    results = [
        [tilelab.playtest(level, bot=bot, games=games) for level in levels]
        for bot, games in {"random": 200, "greedy": 200, "expert": 4}.items()
    ]
    for level, chance, greedy, expert in zip(levels, *results, strict=True):
        assert chance.interval[1] < greedy.interval[0] <= expert.interval[1], level.name
    chance, greedy, expert = ([result.win_rate for result in row] for row in results)
    assert mean(chance) + 0.1 < mean(greedy) < mean(expert) - 0.1
    chapters = [mean(greedy[at : at + 5]) for at in range(0, len(levels), 5)]
    assert chapters == sorted(chapters, reverse=True)
    assert chapters[0] > 0.8 and last_chapter[0] < chapters[-1] < last_chapter[1]
