import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.cli.conftest import cli  # noqa: F401
from tests.scan.shots import Look, render
from tilelab import Game, Level, load, replay, save
from tilelab._scan.canvas import Tiles
from tilelab._scan.overlay import numbered, preview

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
    assert "1 doubtful cell" in answer["caveat"]
    assert "12 moves, on 3 panels" in solved.err and Image.open("line.png").width > 420
    assert "on 12 panels" in run("solve shot.png --rules link --overlay line.webp --steps 1").err


def test_guessed_rules_are_told(run):
    shutil.copy(Path(__file__).parents[2] / "examples" / "shot.png", "shot.png")
    assert "taken to be link" in run("scan shot.png").out
    for command in "solve", "moves":
        guessed, given = (run(f"{command} shot.png --json{more}") for more in ("", " --rules link"))
        assert "taken to be link" in guessed.err and guessed.objects[0]["rules"] == "link"
        assert "taken to be" not in given.err and "rules" not in given.objects[0]


def test_a_confirmed_cell_takes_the_caveat_away(run):
    run("scan shot.png --rules link --out board.toml")
    [[row, col]] = load("board.toml").meta["doubtful"]
    for file in "shot.png --rules link", "board.toml":
        assert "but only if" in run(f"solve {file}").out
        [answer] = run(f"solve {file} --json --fix {row},{col}={row},{col}").objects
        assert answer["status"] == "solved" and not {"caveat", "doubtful"} & set(answer)


def scanned(board, rules, **meta):
    grid = {"x": 0, "y": 0, "cell_width": 40, "cell_height": 40}
    level = Level(board, rules=rules, meta={"doubtful": [], "grid": grid, "image": {}, **meta})
    save(level, "board.toml")
    return level


def test_unsolvable_says_what_it_rests_on(run):
    scanned("1 2\n2 1", "link", doubtful=[[0, 1]])
    [answer] = run("solve board.toml --json").objects
    assert answer["status"] == "unsolvable" and "(0,1)" in answer["caveat"]
    assert answer["caveat"] in run("solve board.toml").out


def test_odd_counts_point_to_the_misread(run):
    scanned("1 1 2 2\n1 3 4 4", "link", doubtful=[[0, 2], [1, 0]])
    [answer] = run("solve board.toml --json").objects
    assert (answer["status"], answer["suspects"]) == ("unknown", [[1, 0], [1, 1]])
    assert "misread: look at 1,0 1,1" in run("solve board.toml").out
    assert run("solve board.toml --json --fix 3=1").objects[0]["status"] == "solved"


SWAPS = "1 2 3 4 5\n2 * 1 5 4\n3 1 2 1 1\n4 5 1 3 2"


def test_a_swap_is_judged_over_refills_and_never_optimal(run):
    level = scanned(SWAPS, "line", specials=[[0, 0], [1, 1]])
    answers = [run(f"solve board.toml --json --depth 1 --seed {n}").objects[0] for n in (1, 2)]
    best, *rest = answers[0]["expected"]
    assert answers[0]["expected"] == answers[1]["expected"]
    assert (answers[0]["status"], answers[0]["moves"]) == ("best", [best["move"]])
    assert len(rest) + 1 == len(Game(level).legal_moves())
    assert best["score"] >= max(other["score"] for other in rest)
    scores = [Game(level, seed).play(best["move"]).score for seed in range(500)]
    assert abs(best["score"] - np.mean(scores)) < 0.25 * np.std(scores)
    told = run("solve board.toml --depth 2")
    assert "optimal" not in told.out and "over 500 refills" in told.out
    assert "1 special (0,0) read as plain" in told.err
    assert run("solve board.toml --shortest").status == 2


def test_a_dead_picture_is_not_shuffled(run):
    scanned("1 2 3\n4 5 1\n2 3 4", "line")
    assert "no move is legal" in run("solve board.toml").out
    assert run("solve board.toml --json").objects[0]["moves"] == []


def test_a_photograph_is_drawn_by_its_corners(run):
    corners = [[60, 30], [330, 70], [300, 280], [20, 240]]
    level = scanned("1 2\n3 *", "line", corners=corners)
    picture, middle = Image.new("RGB", (360, 300)), (184, 158)  # where the diagonals cross
    ImageDraw.Draw(picture).polygon([(199, 51), (330, 70), (315, 173), middle], "blue")
    tiles = Tiles(picture, level, 40)
    blue = [np.asarray(tiles[cell])[..., 2].mean() / 255 for cell in np.ndindex(2, 2)]
    assert blue == pytest.approx([0, 1, 0, 0], abs=0.1)
    drawn = np.asarray(numbered(picture, level, [[(0, 1)]])) != np.asarray(picture)
    y, x = np.argwhere(drawn.any(axis=2)).mean(axis=0)
    assert (x, y) == pytest.approx((257, 113), abs=10)
    assert preview(picture, level).width > picture.width


def test_moves_are_drawn_on_their_tiles(run):
    level = Level(**run("scan shot.png --rules link --json").objects[0])
    sure = " ".join(f"--fix {r},{c}={r},{c}" for r, c in level.meta["doubtful"])
    line = f"moves shot.png --rules link {sure} --set max_turns=0 --json --overlay m.png"
    [answer] = run(line).objects
    expected = {tuple(cell) for move in answer["moves"] for cell in move}
    assert changed_cells("m.png", level) == expected != set()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("scan shot.png", "--rules link"),
        (
            "scan shot.png --rules link --fix 9,0=1",
            "shot.png: correction '9,0=1': 9,0 is off the board",
        ),
        ("scan shot.png shot.png --fix 1=2", "--fix corrects one board"),
        ("solve shot.png --steps 2", "--steps is for"),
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
