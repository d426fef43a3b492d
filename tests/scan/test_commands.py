import numpy as np
import pytest
from PIL import Image

from tests.cli.conftest import cli  # noqa: F401
from tests.scan.shots import Look, render
from tilelab import Game, Level, load, replay
from tilelab._cli.commands.solve import starting_cells

pytest.importorskip("cv2")

LOOK = Look(shape=(4, 6), kinds=4, canvas=(420, 360), marks=("highlight",))


@pytest.fixture
def run(cli, tmp_path):  # noqa: F811
    render(LOOK)[0].save(tmp_path / "shot.png")
    return cli


def changed_cells(path, level):
    """The cells of the board whose middles were drawn on."""
    changed = (np.asarray(Image.open(path)) != np.asarray(Image.open("shot.png"))).any(axis=2)
    grid = level.meta["grid"]
    return {
        (row, col)
        for row, col in np.ndindex(level.shape)
        for y, x in [(round(grid["y"] + 48 * row), round(grid["x"] + 48 * col))]
        if changed[y + 16 : y + 32, x + 16 : x + 32].any()
    }


def test_scan_then_solve(run):
    scanned = run("scan shot.png --rules link --json --out board.toml --preview read.png")
    level = load("board.toml")
    assert (scanned.status, Level(**scanned.objects[0])) == (0, level)
    assert Image.open("read.png").tobytes() != Image.open("shot.png").tobytes()
    solved = run("solve shot.png --rules link --json --overlay line.png")
    [answer] = solved.objects
    assert replay(level.replace(moves=answer["moves"])).game.outcome == "won"
    assert answer["doubtful"] == level.meta["doubtful"] != []
    assert "1 doubtful cell" in solved.err
    assert len(changed_cells("line.png", level)) == 24


def test_moves_are_drawn_on_their_tiles(run):
    level = Level(**run("scan shot.png --rules link --json").objects[0])
    [answer] = run("moves shot.png --rules link --set max_turns=0 --json --overlay m.png").objects
    expected = {tuple(cell) for move in answer["moves"] for cell in move}
    assert changed_cells("m.png", level) == expected != set()


def test_numbers_follow_falling_tiles_back():
    game = Game(Level("2 2\n1 1", rules="link", options={"gravity": "down"}))
    assert starting_cells(game, [((1, 0), (1, 1))] * 2) == [[(1, 0), (1, 1)], [(0, 0), (0, 1)]]
    game = Game(Level("1 2\n1 2", rules="samegame"))
    assert starting_cells(game, [(0, 0), (0, 0)]) == [[(0, 0)], [(0, 1)]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("scan shot.png", "as in --rules link"),
        ("scan gone.png --rules link", "gone.png: No such file"),
        ("scan shot.png --rules link --crop 1,2", "--crop takes X,Y,W,H"),
        ("scan shot.png --rules link --crop 0,0,400,60", "shot.png: no readable board"),
        ("scan shot.png --rules link --preview shot.png", "is being read"),
        ("solve shot.png --rules link --overlay out.txt", "saved as .png"),
        ("solve board.txt --rules link --overlay out.png", "draws over a screenshot"),
        ("moves board.txt --rules link --size 4x6", "are for screenshots"),
    ],
)
def test_bad_requests_are_refused(run, line, message):
    result = run(line)
    assert result.status == 2
    assert message in result.err
