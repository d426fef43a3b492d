"""Reading tables of players' results, and matching their rows to levels."""

import pytest

from tilelab import TilelabError
from tilelab._lab.calibration.results import Names, matched, read_results

COUNTS = {"pond": (1200, 300), "well": (10, 0)}
ALIKE = {
    "plain": "level,attempts,wins\npond,1200,300\nwell,10,0\n",
    "a row a player and day": "user_id;day;level_id;num_attempts;num_success\r\n"
    "a;1;pond;1000;200\r\nb;1;well;4;0\r\n\r\na;2;pond;200;100\r\nb;2;well;6;0\r\n",
    "a title": "Results, week 3\n\n Level \tTries\tWins\npond\t1200\t300\nwell\t10\t0\n\t\t\n",
    "thousands": 'level,attempts,wins\npond,"1,000",200\npond,200.0,100\nwell,1e1,0\n',
    "German thousands": "level;attempts;wins\npond;1.000;200\npond;200,0;100\nwell;10;0\n",
    "joined exports": "level,attempts,wins\npond,1200,300\nlevel,attempts,wins\nwell,10,0\n",
    "Chinese": "关卡,尝试次数,通关次数\npond,１２００,300\nwell,10,0\n",
    "rows of nothing": "level,attempts,wins\npond,1200,300\nwell,10,0\nmill,0,0\nmill,,\n",
}


@pytest.fixture
def read(tmp_path):
    def call(text, encoding="utf-8", **keys):
        (path := tmp_path / "results.csv").write_bytes(text.encode(encoding))
        return read_results(path, **keys)

    return call


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ALIKE)
def test_a_table_reads_alike_however_it_was_saved(read, form, encoding):
    assert read(ALIKE[form], encoding) == (COUNTS, [])


def test_other_headers_can_be_named(read):
    columns = {"level": "Map", "wins": "got through"}
    assert read("map,plays,got_through,wins\npond,9,3,7\n", columns=columns).counts == {
        "pond": (9, 3)
    }


def test_a_gap_is_left_out_with_a_warning_and_never_taken_for_zero(read):
    found = read("level,attempts,wins\npond,5,\npond,5,NA\npond,3,1\npond,1,2\n,4,1\n")
    assert found.counts == {"pond": (3, 1)}
    gaps, surplus, nameless = found.warnings
    assert "line 2: left out 2 rows like this, with a gap for the wins" in gaps
    assert "line 5" in surplus and "more wins than attempts" in surplus
    assert "line 6" in nameless


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("level,attempts,rate\npond,5,0.2\n", "line 1: no column gives the wins.*--columns wins="),
        ("level,tries,plays,wins\n", "several columns could give the attempts"),
        ("level,attempts,wins\npond,5,0.2\n", "line 2: '0.2' is not a count"),
        ("level,attempts,wins\npond,-5,0\n", "line 2: '-5' is not a count"),
        ("level,attempts,wins\npond,2.000,1\n", "line 2: '2.000' could be 2 or 2000"),
        ("level,attempts,wins\npond,1,200,300\n", "line 2: this row has 4 cells"),
        ("PK\3\4", "save the table as CSV"),
    ],
)
def test_a_bad_table_is_refused_by_its_line(read, text, message):
    with pytest.raises(TilelabError, match=f"results.csv: .*{message}"):
        read(text)


def places(labels, levels):
    """For each label, the index of its level; and the warnings."""
    results = read_results({label: (n, 0) for n, label in enumerate(labels, 1)})
    found, warnings = matched(results, [Names(*names) for names in levels])
    return {labels[counts.attempts - 1]: index for index, counts in found.items()}, warnings


def test_a_level_is_found_by_its_name_or_its_file():
    levels = [("Pond", "a/07.toml"), ("Well", "a/mill.toml"), (None, "a/barn.json")]
    labels = [" POND", "C:\\levels\\mill.toml", "barn"]
    assert places(labels, levels) == (dict(zip(labels, range(3), strict=True)), [])


def test_a_number_is_the_one_in_the_files_name_and_not_its_place():
    levels = [("Pond", "level_1.json"), ("Well", "level_10.json"), ("Mill", "level_2.json")]
    found, (how, strangers, missing) = places(["2", "Level 10", "3", "bonus 1"], levels)
    assert found == {"2": 2, "Level 10": 1}
    assert "the number in its file's name, so '2' is level_2.json" in how
    assert "'3', 'bonus 1'" in strangers and "1 of the pack's 3" in missing


@pytest.mark.parametrize("first", [0, 1])
def test_a_number_is_a_place_where_names_have_none(first):
    levels = [(name, f"pack.jsonl, line {n}") for n, name in enumerate("abc", 1)]
    found, [how] = places([first, first + 1, first + 2], levels)
    assert found == {first + n: n for n in range(3)} and f"from {first}" in how


def test_a_name_that_two_levels_share_is_refused():
    with pytest.raises(TilelabError, match="several levels are named 'Pond'"):
        places(["Pond"], [("Pond", "a.toml"), ("Pond", "b.toml")])
