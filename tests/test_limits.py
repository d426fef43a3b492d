"""Each stated limit, through the command line: at it a command works, and past it says why not."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import tilelab
from tests.cli import conftest
from tests.cli.test_process import ENVIRONMENT

cli = conftest.cli

MEGABYTE = 2**20
PAIR = {"rules": "link", "board": [[1, 1]]}
ITS_MOVES = [[[0, 0], [0, 1]]]


def refusal(result):
    assert result.status == 2
    return result.err.splitlines()[-1]


def padded(size):
    """A level of exactly `size` bytes."""
    text = json.dumps({**PAIR, "name": ""})
    return json.dumps({**PAIR, "name": "a" * (size - len(text))})


@pytest.mark.parametrize(("rules", "side"), [("classic", 32), ("samegame", 32), ("link", 62)])
def test_the_largest_board_is_dealt_played_and_solved(cli, rules, side):
    colors = 200 if rules == "link" else 9
    new = f"new --rules {rules} --colors {colors} --seed 1 --json --size"
    [level] = cli(f"{new} {side}x{side}").objects
    assert [len(row) for row in level["board"]] == [side] * side
    assert len({cell for row in level["board"] for cell in row}) == colors
    [found] = cli("solve - --nodes 50 --json", [level]).objects
    line = found["moves"] or found["furthest"]
    assert line and cli("replay - --json", [{**level, "moves": line}]).objects[0]["valid"]

    for rows, cols in (side + 1, side), (side, side + 1):
        assert f"at most {side}" in refusal(cli(f"{new} {rows}x{cols}"))
        for command in "solve", "play", "replay", "playtest":
            board = ([1, 2] * 32)[:cols]
            result = cli(f"{command} -", [{"rules": rules, "board": [board] * rows}])
            assert f"at most {side}" in refusal(result)


@pytest.mark.parametrize("rules", ["classic", "samegame"])
def test_a_tenth_color_is_refused(cli, rules):
    assert "1 to 9 colours" in refusal(cli(f"new --rules {rules} --colors 10"))
    assert "at most 9 colours" in refusal(cli(f"moves - --rules {rules}", "ABCDE\nFGHIJ"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_moves_of_a_million_cells_within_two_gigabytes(tmp_path):
    # Equal kinds are far apart, but for the last two cells.
    rows = [[1 + (7 * row + col) % 1009 for col in range(1000)] for row in range(1000)]
    rows[-1][-2:] = "end", "end"
    board = tmp_path / "board.csv"
    board.write_text("\n".join(",".join(map(str, row)) for row in rows))
    capped = f"ulimit -v {2048 * 1024}; exec '{sys.executable}' -m tilelab"
    line = f"{capped} moves '{board}' --rules link --set ring=false --json"
    ended = subprocess.run(line, shell=True, env=ENVIRONMENT, capture_output=True, check=True)
    assert json.loads(ended.stdout)["moves"] == [[[999, 998], [999, 999]]]


def test_a_huge_list_of_moves_is_one_line_of_json(cli, monkeypatch):
    monkeypatch.setattr("tilelab._cli.output._ITEMS_A_PIECE", 7)
    board = [[1] * 6] * 6
    [listing] = cli("moves - --json", [{"rules": "link", "board": board}]).objects
    links = tilelab.LinkIndex(board).pairs()
    assert len(links) > 50
    assert listing["turns"] == [link.turns for link in links]
    assert listing["paths"] == [list(map(list, link.path)) for link in links]


def test_too_many_moves_to_list_are_refused(cli, monkeypatch):
    level = [{"rules": "link", "board": [[1] * 4]}]
    monkeypatch.setattr("tilelab._link.index.MAX_PAIRS", 6)
    assert len(cli("moves - --json", level).objects[0]["moves"]) == 6
    monkeypatch.setattr("tilelab._link.index.MAX_PAIRS", 5)
    assert "over 5 legal moves" in refusal(cli("moves -", level))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\n" * 1001, "not 1,001 rows"),
        ("1 " * 1001, "not 1,001 columns"),
        ("1 1\n" + "1," * MEGABYTE, "line 2: a board has at most 1,000 columns"),
        ('{"size": [1001, 2]}', "not 1,001 rows"),
    ],
    ids=["rows", "columns", "an endless line", "size"],
)
def test_a_board_past_a_thousand_is_refused(cli, text, message):
    assert message in refusal(cli("moves - --rules link", text))


def test_a_row_of_a_thousand_names_of_the_greatest_length(cli):
    names = [f"{number // 2:a>100}" for number in range(1000)]
    line = "moves - --rules link --json"
    assert len(cli(line, ", ".join(names)).objects[0]["moves"]) == 500
    assert "at most 100 characters" in refusal(cli(line, f"{names[0]}a, {names[0]}a"))


def test_a_file_of_16_megabytes(cli):
    Path("a.json").write_text(padded(16 * MEGABYTE))
    assert cli("moves a.json --json").objects[0]["moves"] == ITS_MOVES
    Path("a.json").write_text(padded(16 * MEGABYTE + 1))
    assert "at most 16 MB" in refusal(cli("moves a.json"))


def test_a_batch_is_limited_line_by_line(cli):
    sizes = 16 * MEGABYTE, 16 * MEGABYTE + 1, 100
    Path("a.jsonl").write_bytes("".join(padded(size) + "\r\n" for size in sizes).encode())
    first, second, third = cli("moves a.jsonl --json").objects
    assert first["moves"] == third["moves"] == ITS_MOVES
    assert second == {"error": "a.jsonl, line 2: a level has at most 16 MB"}


def test_an_image_of_40_megapixels(cli):
    pytest.importorskip("cv2")
    shot = Path(__file__).parents[1] / "examples" / "shot.png"
    with Image.open(shot) as picture:
        picture.crop((0, 0, 8000, 5000)).save("a.png", compress_level=1)
        crop = f"0,0,{picture.width},{picture.height}"
    [large] = cli(f"scan a.png --rules link --crop {crop} --json").objects
    assert large["board"] == tilelab.scan(shot, rules="link").to_dict()["board"]
    Image.new("1", (8000, 5001)).save("a.png")
    assert "at most 40 megapixels" in refusal(cli("scan a.png --rules link"))


@pytest.mark.parametrize(
    ("keys", "most"),
    [
        (lambda n: {"seed": n}, 2**63 - 1),
        (lambda n: {"move_limit": n}, 10**9),
        (lambda n: {"goals": {"score": n}}, 2**53),
        (lambda n: {"options": {"max_waves": n}}, 10_000),
        (lambda n: {"jelly": [[n] * 4] * 4}, 9),
        (lambda n: {"locks": [[n, 0, 0, 0]] + [[0] * 4] * 3}, 9),
        (lambda n: {"board": [[f"x{n}", *"???"]] + [[*"????"]] * 3}, 5),
    ],
)
def test_the_largest_numbers_of_a_level(cli, keys, most):
    level = {"rules": "classic", "size": [4, 4]}
    [result] = cli("replay - --json", [level | keys(most)]).objects
    assert (result["valid"], result["outcome"]) == (True, "playing")
    assert f" to {most:,}" in refusal(cli("replay -", [level | keys(most + 1)]))
