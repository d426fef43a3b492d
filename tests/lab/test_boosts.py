import csv
from pathlib import Path

import pytest

from tests.lab.levels import JELLY, LINK, SCORE, untimed
from tilelab import Level, TilelabError, compare, playtest


def test_extra_moves_are_worth_what_a_longer_level_gains():
    extra = playtest(SCORE, bot="random", games=400).extra_moves
    longer = compare(SCORE, SCORE.replace(move_limit=15), bot="random", games=400)
    assert (extra["moves"], extra["games"]) == (5, 400)
    assert extra["gain"] == pytest.approx(longer.difference) and extra["gain"] > 0.1
    assert extra["win_rate"] == longer.b["win_rate"]


def test_the_interval_of_extra_moves_rests_on_the_games_that_were_played_on():
    extra = playtest(SCORE, bot="random", games=3000).extra_moves
    truth = compare(SCORE, SCORE.replace(move_limit=15), bot="random", games=3000).difference
    assert extra["games"] == 600 and extra["interval"][0] < truth < extra["interval"][1]


def test_extra_moves_need_goals_a_limit_and_room():
    for level in LINK, SCORE.replace(goals=None), SCORE.replace(move_limit=None):
        assert playtest(level, games=2).extra_moves is None
    assert playtest(SCORE, games=2, max_moves=14).extra_moves is None
    assert playtest(SCORE.replace(move_limit=1000), games=2).extra_moves["gain"] == 0


@pytest.mark.parametrize("own", [[], ["bomb"]])
def test_each_special_is_added_to_the_levels_own_and_compared_as_version_2(own):
    level = JELLY.replace(start_specials=own or None)
    result = playtest(level, games=150, specials=True, jobs=1)
    assert untimed(result) | {"start_specials": None} == untimed(playtest(level, games=150))
    assert [w["special"] for w in result.start_specials] == [
        "laser",
        "bomb",
        "propeller",
        "rainbow",
    ]
    for worth in result.start_specials:
        boosted = level.replace(start_specials=[*own, worth["special"]])
        same = compare(level.replace(version=2), boosted, games=150, jobs=1)
        assert (worth["gain"], worth["interval"]) == (same.difference, list(same.interval))


def test_specials_where_there_can_be_none(cli):
    assert playtest(LINK, games=2, specials=True).start_specials is None
    assert "needs a swap level" in cli("playtest - --games 2 --specials", [LINK.to_dict()]).err
    level = Level(rules="line", size=(6, 6), colors=["1p", "2", "3"], goals={"score": 90})
    with pytest.raises(TilelabError, match="'1p' spells a special"):
        playtest(level, specials=True)


def test_every_report_has_the_gains_and_the_approximations_as_text(cli):
    pytest.importorskip("matplotlib")
    pytest.importorskip("jinja2")
    level = JELLY.replace(meta={"approximations": ["=<b>No\x1b timer</b>", "Two"]})
    line = "playtest - --games 50 --specials --csv r.csv --html r.html"
    shown = cli(line, [level.to_dict()]).out
    page = Path("r.html").read_text(encoding="utf-8")
    (row,) = csv.DictReader(Path("r.csv").read_text(encoding="utf-8").splitlines())
    result = playtest(level, games=50, specials=True)
    rainbow = result.start_specials[-1]
    for text in shown, page:
        assert f"a rainbow is worth {100 * rainbow['gain']:+.1f} points" in text
        assert f"5 more are worth {100 * result.extra_moves['gain']:+.1f} points" in text
        assert "Add --specials" not in text
    assert [float(row[f"rainbow_gain_{end}"]) for end in ("low", "high")] == rainbow["interval"]
    assert row["approximations"] == "'=<b>No\x1b timer</b>; Two"
    assert "approximation: Two" in shown and "\x1b" not in shown
    assert "&lt;b&gt;No" in page and "<b>No" not in page
    assert "Add --specials" in cli("playtest - --games 5", [level.to_dict()]).out


def test_the_page_has_each_levels_goals_and_findings(cli):
    pytest.importorskip("matplotlib")
    pytest.importorskip("jinja2")
    pack = [JELLY.to_dict(), {"rules": "samegame", "board": ["1 1 <i>"]}]
    assert cli("playtest - --games 5 --html r.html", pack).status == 0
    page = Path("r.html").read_text(encoding="utf-8")
    for words in "jelly: all", "colour 2: 6", "clear the board", "Check warning:":
        assert page.count(words) >= 2  # in the table and in a section
    assert "Remedy:" in page and "&lt;i&gt;" in page and "<i>" not in page
