import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

import tilelab
from tests.lab.levels import ALL, JELLY, SCORE, untimed
from tilelab._lab.playtest_result import Playtest

KEYS = {"games", "wins", "win_rate", "interval", "moves_played", "tiles_cleared", "mean_score"}
PACK = [JELLY.to_dict(), {"rules": "line"}, SCORE.to_dict()]
COMMENTED = """\
# The first level. Keep it gentle: 简单.
rules = "line"
size = [7, 7]
move_limit = 3   # agreed on Monday

[goals]
score = 1500  # three stars
"""


def test_a_bad_level_does_not_stop_a_pack(cli):
    result = cli("playtest - --json --games 50 --seed 4", PACK)
    first, bad, last = result.objects
    assert result.status == 2 and "line 2" in bad["error"]
    assert set(first) >= KEYS
    assert untimed(last) == untimed(tilelab.playtest(SCORE, games=50, seed=4))


@pytest.mark.parametrize("name", ALL)
def test_the_terminal_shows_the_rate_with_its_sample_and_the_caveat(cli, name):
    result = cli("playtest - --games 200 --bot greedy,random", [ALL[name].to_dict()])
    expected = tilelab.playtest(ALL[name], games=200)
    assert result.status == 0
    assert f"{expected.win_rate:.1%}" in result.out and f"{expected.interval[1]:.1%}" in result.out
    assert " leads " in result.out and "not a player's" in result.out
    assert ("approximate" in result.out) == (ALL[name].family == "swap")


@pytest.mark.parametrize(("band", "status"), [("0.3:0.99", 0), ("30%:", 0), (":0.1", 1)])
def test_expect_fails_outside_the_band(cli, band, status):
    result = cli(f"playtest - --json --games 200 --expect {band}", [SCORE.to_dict()])
    assert (result.status, result.objects[0]["in_band"]) == (status, not status)
    assert ("outside the expected" in result.err) == bool(status)


@pytest.mark.parametrize(
    "line",
    [
        *(f"playtest a.json --expect {band}" for band in ("0.6:0.3", "0.5", ":", "30:60", "nan:1")),
        *(f"playtest a.json --precision {width}" for width in ("0", "5", "x")),
        "playtest a.json --bot clever",
        "playtest a.json --game 3",
        "playtest a.json --save r.toml --game worst",
        "playtest a.json --save r.txt",
        "playtest a.json --save a.json",
        "playtest a.json a.json --save r.toml",
        "playtest a.json --html missing/r.html",
        "playtest a.json --html r --csv r",
        "playtest a.json --out r.txt",
        "playtest . --out r.jsonl",
        *(f"tune a.json --win-rate {rate}" for rate in ("50", "x", "0.3,0.4", "0.3:0.4")),
        "tune a.json --win-rate .5 --vary luck",
        "tune a.json --win-rate .5 --move-range 9:3",
        "tune a.json --win-rate .5 --out r.txt",
        "tune a.json a.json --win-rate .5 --out r.toml",
    ],
)
def test_bad_usage_is_refused_before_any_work(cli, line):
    tilelab.save(SCORE, "a.json")
    result = cli(line)
    assert (result.status, result.out) == (2, "") and result.err.startswith("error: ")
    assert [path.name for path in Path().iterdir()] == ["a.json"]


def test_a_game_is_saved_as_a_record(cli):
    cli("playtest - --games 100 --save loss.toml", [JELLY.to_dict()])
    assert cli("replay loss.toml --json").objects[0]["outcome"] == "out_of_moves"
    cli("playtest - --games 100 --save win.json --game fastest-win", [JELLY.to_dict()])
    assert tilelab.load("win.json") == tilelab.playtest(JELLY, games=100).record("fastest_win")
    result = cli("playtest - --games 100 --save none.toml --game stuck", [JELLY.to_dict()])
    assert result.status == 2 and "its examples are" in result.err


def test_an_interrupted_pack_resumes_from_its_results(cli, monkeypatch):
    line, out = "playtest - --json --games 50 --out results.jsonl", Path("results.jsonl")
    whole = cli(line, PACK).objects
    lines = out.read_bytes().splitlines(keepends=True)
    assert [{k: v for k, v in json.loads(x).items() if k != "key"} for x in lines] == whole

    out.write_bytes(lines[0] + lines[2][:40])  # as a crash while writing would leave it
    again = cli(line, PACK)
    assert "1 result came from the earlier run" in again.err
    assert again.objects[0] == whole[0]  # with its old timing
    assert list(map(untimed, again.objects)) == list(map(untimed, whole))
    assert len(out.read_bytes().splitlines()) == 3

    assert "earlier run" not in cli(f"{line} --seed 1", PACK).err
    edited = [JELLY.replace(move_limit=9).to_dict(), *PACK[1:]]
    assert "1 result came" in cli(f"{line} --seed 1", edited).err


def resorted(text):
    return "".join(
        json.dumps(json.loads(line), sort_keys=True) + "\n" for line in text.splitlines()
    )


@pytest.mark.parametrize(
    ("edit", "kept"),
    [
        (lambda text: "\ufeff" + text.replace("\n", "\r\n \r\n"), "2 results"),
        (resorted, "2 results"),
        (lambda text: text.replace('"wins": ', '"wins": 1', 1), "1 result"),
        (lambda text: text.replace('"interval"', '"range"', 1), "1 result"),
        (lambda text: text.replace('"games"', "games", 1), "1 result"),
    ],
)
def test_saved_results_are_believed_only_while_their_figures_are_unchanged(cli, edit, kept):
    line, out = "playtest - --json --games 50 --expect 0:1 --out r.jsonl", Path("r.jsonl")
    whole = cli(line, PACK).objects
    out.write_bytes(edit(out.read_text()).encode())
    again = cli(line, PACK)
    assert f"{kept} came from the earlier run" in again.err
    assert list(map(untimed, again.objects)) == list(map(untimed, whole))


def test_results_are_on_disk_as_each_level_finishes(cli, monkeypatch):
    from tilelab._cli.commands import playtest as module

    real, seen = module.playtest, []

    def watched(level, **keys):
        seen.append(Path("r.jsonl").read_text().count("\n") if Path("r.jsonl").exists() else 0)
        return real(level, **keys)

    monkeypatch.setattr(module, "playtest", watched)
    cli("playtest - --games 20 --out r.jsonl", PACK)
    assert seen == [0, 1]


def test_out_never_replaces_a_file_of_another_kind(cli):
    tilelab.save(SCORE, "pack.jsonl")
    result = cli("playtest - --out pack.jsonl", PACK)
    assert result.status == 2 and tilelab.load("pack.jsonl") == SCORE


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_names_stay_text_in_every_report(cli):
    pytest.importorskip("matplotlib")
    pytest.importorskip("jinja2")
    names = ["<script>alert(1)</script>", "=1+1", " @SUM(A1)", '-2,"x"\n', "{{ 7*7 }}\x1b[31m$^$"]
    pack = [level.replace(name=n).to_dict() for level, n in zip(ALL.values(), names, strict=True)]
    pack[2] |= {"colors": ["<b>", "R", "G", "B"], "goals": {"colors": {"<b>": 40}}}
    pack.append({"rules": "<script>"})
    result = cli("playtest - --games 30 --bot greedy,random --html r.html --csv r.csv", pack)
    assert "\x1b" not in result.out

    page = Page(Path("r.html").read_text(encoding="utf-8"))
    assert "script" not in page.tags and "colour <b>" in page.text
    assert all(name in page.text for name in names) and "not a player's" in page.text
    assert all(link.startswith(("data:image/", "#")) for link in page.links)
    assert page.tags.count("img") == 1 + 3 + 5  # the difficulty curve, move curves, boards

    with Path("r.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    expected = [names[0], *(f"'{name}" for name in names[1:4]), names[4], ""]
    assert [row["name"] for row in rows[::2]] == expected
    assert float(rows[0]["win_rate"]) == tilelab.playtest(JELLY, games=30).win_rate
    assert "line 6" in rows[-1]["error"]


def test_every_report_says_when_a_weaker_bot_leads(cli, monkeypatch):
    pytest.importorskip("matplotlib")
    pytest.importorskip("jinja2")
    line, level = "playtest - --games 100 --bot greedy,random", SCORE.to_dict()
    assert cli(f"{line} --json", [level]).objects[0]["warnings"] == []

    with monkeypatch.context() as patch:  # a journal whose line has no warnings
        real = Playtest.to_dict
        patch.setattr(Playtest, "to_dict", lambda self: without_warnings(real(self)))
        cli(f"{line} --out r.jsonl", [level])
    monkeypatch.setattr("tilelab._search.bot_names.BOTS", ("greedy", "random", "player"))
    words = "greedy, the weaker bot, wins more often than random"
    resumed = cli(f"{line} --out r.jsonl", [level])
    assert "earlier run" in resumed.err and words in resumed.out
    assert words in cli(f"{line} --json", [level]).objects[0]["warnings"][0]
    assert cli(f"{line} --html r.html", [level, level]).out.count(words) == 2
    assert Path("r.html").read_text(encoding="utf-8").count(words) == 4  # in rows and sections


def without_warnings(result):
    return {key: value for key, value in result.items() if key != "warnings"}


def test_a_missing_extra_gives_the_install_command(cli, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    result = cli("playtest - --html r.html", [SCORE.to_dict()])
    assert (result.status, result.out) == (2, "") and '"matplotlib>=' in result.err


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("gbk", "\n")]
)
def test_tuning_keeps_the_files_comments(cli, encoding, newline):
    Path("a.toml").write_text(COMMENTED, encoding=encoding, newline=newline)
    [result] = cli("tune a.toml --win-rate 50% --games 300 --out a.toml --json").objects
    assert set(result) >= {"level", "win_rate", "interval", "reached"}
    limit = result["level"]["move_limit"]
    expected = COMMENTED.replace("= 3 ", f"= {limit} ").replace("\n", newline)
    assert limit > 3 and Path("a.toml").read_bytes() == expected.encode()


def test_a_pack_is_tuned_along_a_curve(cli):
    Path("pack").mkdir()
    for name in "abc":
        Path(f"pack/{name}.toml").write_text(COMMENTED, encoding="utf-8")
    results = cli("tune pack --win-rate 0.9:0.3 --games 300 --out tuned --json").objects
    assert [result["target"] for result in results] == [0.9, 0.6, 0.3]
    limits = [level.move_limit for level in tilelab.load_all("tuned")]
    assert limits == [result["level"]["move_limit"] for result in results]
    assert limits[0] > limits[1] > limits[2]
    assert "agreed on Monday" in Path("tuned/c.toml").read_text(encoding="utf-8")

    result = cli("tune - --win-rate .9,.5,.2 --games 200 --out tuned.jsonl --json", PACK)
    assert result.status == 2 and result.objects[2]["target"] == 0.2
    assert len(list(tilelab.load_all("tuned.jsonl"))) == 2


def test_tune_says_when_a_target_is_out_of_reach(cli):
    result = cli("tune - --win-rate .9 --move-range 1:3 --games 200", [SCORE.to_dict()])
    assert result.status == 0 and "NOT reached" in result.out and "move_limit 10 -> 3" in result.out
    assert "warning: a move limit of 3 leaves little" in result.out


def test_check_fails_on_errors_but_not_on_warnings(cli):
    warned, broken = (SCORE.replace(goals=g).to_dict() for g in ({"score": 10**7}, {"crates": 1}))
    result = cli("check - --json", [SCORE.to_dict(), warned])
    assert result.status == 0
    assert [(len(o["errors"]), len(o["warnings"])) for o in result.objects] == [(0, 0), (0, 1)]
    result = cli("check -", [broken])
    assert result.status == 1 and "remedy: put crates on the board" in result.out
