"""The example game and programs play as Python does."""

import json
import runpy
import shutil
import threading
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

import tilelab
from tests.programs import need, run
from tests.web.conftest import PATIENCE_SECONDS, browser  # noqa: F401

EXAMPLES = Path(__file__).parent.parent.parent / "examples"
SEED = 7
MARKUP = "<img src=x>萬"
LEVELS = {
    "workshop": tilelab.load("29-workshop").replace(move_limit=5),
    "fair": tilelab.load("50-harvest-fair").replace(move_limit=5),
    "timers": tilelab.load("44-egg-timers").replace(move_limit=4),
    "carpet": tilelab.load("41-red-carpet").replace(move_limit=3),
    "tap": tilelab.Level(size=[5, 5], colors=3, rules="samegame"),
    "link": tilelab.Level(
        [["萬", "<b>", "萬"], ["<b>", "🍎", "🍎"]],
        rules="link",
        name=MARKUP,
        meta={"description": MARKUP},
    ),
    "long": tilelab.load("01-first-match").replace(goals={"score": 10**6}, move_limit=70),
}
SHOWN = """() => [...document.querySelectorAll("#board > [data-tile]:not(.leaving), .carpet")].map(
    ({classList, dataset}) => [classList[0], dataset.cell, dataset.tile, +(dataset.timer ?? 0)])"""


def hinted_game(name):
    game = tilelab.Game(LEVELS[name], seed=SEED)
    while move := tilelab.hint(game, bot="greedy"):
        game.play(move)
    return game


def claim_of(game):
    moves = json.loads(json.dumps([turn.move for turn in game.turns]))
    return {"seed": SEED, "moves": moves, "score": game.score, "outcome": game.outcome}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The address of the example server, with a game that sends its scores there."""
    folder = tmp_path_factory.mktemp("game") / "browser"
    shutil.copytree(EXAMPLES / "browser", folder, ignore=shutil.ignore_patterns("engine"))
    tilelab.export(LEVELS, folder / "engine", target="js")
    index = folder / "index.html"
    index.write_bytes(index.read_bytes().replace(b'content=""', b'content="scores"'))
    score_server = runpy.run_path(EXAMPLES / "score_server.py")["score_server"]
    with score_server(LEVELS.values(), 0, folder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def visit(browser, site):  # noqa: F811
    """Opens a level on a phone's screen. The test fails on a console error."""
    context, faults = browser.new_context(viewport={"width": 390, "height": 700}), []
    page = context.new_page()
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))

    def open_level(name, motion="reduce"):
        page.emulate_media(reduced_motion=motion)
        page.goto(f"{site}?level={list(LEVELS).index(name) + 1}&seed={SEED}")
        game = tilelab.Game(LEVELS[name], seed=SEED)
        assert_shows(page, game)
        return page, game

    yield open_level
    context.close()
    assert faults == []


def cells_of(move):
    return [move] if isinstance(move[0], int) else move


def middle(page, cell):
    box = page.locator('.cell[data-cell="{},{}"]'.format(*cell)).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(page, game, move):
    for cell in cells_of(move):
        page.mouse.click(*middle(page, cell))
    if len(cells_of(move)) == 1 and page.locator(".mark").count():  # it could also be swapped
        page.mouse.click(*middle(page, move))
    game.play(move)


def assert_shows(page, game):
    page.locator("#board[aria-busy=false]").wait_for()
    wanted = []
    for row, tiles in enumerate(game.board):
        for col, tile in enumerate(tiles):
            jelly, locks = game.jelly[row][col], game.locks[row][col]
            layers = (
                ("piece", tile, game.timers[row][col]),
                ("floor", f"jelly:{jelly}" if jelly else game.floors[row][col], 0),
                ("cover", f"lock:{locks}" if locks else game.covers[row][col], 0),
                ("cell", None if game.carpet[row][col] else ".", 0),
            )
            wanted += [[layer, f"{row},{col}", *rest] for layer, *rest in layers if rest[0] != "."]
    assert sorted(page.evaluate(SHOWN)) == sorted(wanted)
    assert page.text_content("#score") == str(game.score)


@pytest.mark.parametrize("name", [name for name in LEVELS if name != "long"])
def test_a_game_is_clicked_to_its_end_and_its_claim_verifies(visit, name):
    page, game = visit(name)
    while move := tilelab.hint(game, bot="greedy"):
        expect(page.locator("#ending")).to_be_hidden()
        click(page, game, move)
        assert_shows(page, game)
    with page.expect_download() as download:
        page.click("#claim")
    claim = json.loads(download.value.path().read_bytes())
    assert claim == claim_of(game)
    assert all(tilelab.verify(game.level, [claim]))
    page.click("#send")
    expect(page.locator("#notice")).to_have_text(f"The server confirms a score of {game.score}.")


def test_hint_drag_and_undo_with_animations(visit):
    page, game = visit("workshop", motion="no-preference")
    move = tilelab.hint(game, bot="greedy")
    page.click("#hint")
    marked = [mark.get_attribute("data-cell") for mark in page.locator(".hint").all()]
    assert marked == [f"{row},{col}" for row, col in move]
    page.mouse.move(*middle(page, move[0]))
    page.mouse.down()
    page.mouse.move(*middle(page, move[1]))
    page.mouse.up()
    game.play(move)
    assert_shows(page, game)
    page.click("#undo")
    game.undo()
    assert_shows(page, game)


def test_an_illegal_pair_changes_nothing_and_a_levels_text_stays_text(visit):
    page, game = visit("link")
    expect(page.locator("#notice")).to_have_text(MARKUP)
    expect(page.locator("option:checked")).to_contain_text(MARKUP)
    assert page.locator("img, #board b").count() == 0
    for cell in (0, 0), (0, 1):
        page.mouse.click(*middle(page, cell))
    assert_shows(page, game)
    page.select_option("#level", index=0)
    expect(page.locator("#moves")).to_have_text("5")


def test_the_server_keeps_only_true_scores(site):
    def send(**body):
        return httpx.post(f"{site}scores", json=body, trust_env=False, timeout=PATIENCE_SECONDS)

    claim, place = claim_of(hinted_game("long")), list(LEVELS).index("long")
    answer = send(level=place, claim=claim | {"score": claim["score"] + 1}).json()
    assert (answer["valid"], answer["best"]) == (False, None)
    assert send(level=place, claim=claim).json()["best"] == claim["score"]
    assert send(level=-1, claim=claim).status_code == send(level=place).status_code == 400


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine")
    tilelab.export(LEVELS, folder, target="c")
    return folder


def transcript(game):
    """The turns and the last board, as both programs print them."""
    lines = []
    for number, turn in enumerate(game.turns, 1):
        lines.append(f"turn {number}")
        for event in turn.events:
            cells = [f"{row},{col}" for row, col in event.cells]
            for index, (row, col) in enumerate(event.to):
                cells[index] += f">{row},{col}"
            for index, tile in enumerate(event.tiles):
                cells[index] += f"={tile}"
            path = [f"via {row},{col}" for row, col in event.path]
            words = filter(None, [event.kind, event.name, event.amount, *cells, *path])
            lines.append(f"  wave {event.wave}: {' '.join(map(str, words))}")
    return lines + [" ".join(row) for row in game.board]


def assert_refuses_bad_arguments(*program):
    assert "level" in run(*program, "nowhere", SEED, status=1).stderr
    assert "seed" in run(*program, "tap", "seven", status=1).stderr
    assert run(*program, "tap", 2**63, status=1).stderr.startswith("play: ")


@pytest.mark.parametrize("compiler", [["gcc", "-std=c11"], ["g++", "-xc++"]], ids=["c", "c++"])
def test_the_c_program(engine, compiler, tmp_path):
    need(compiler[0])
    program = tmp_path / "play"
    library = f"-I{engine}", f"-L{engine}", "-ltilelab", f"-Wl,-rpath,{engine}"
    strict = "-Wall", "-Wextra", "-Wpedantic", "-Werror"
    run(*compiler, *strict, EXAMPLES / "c" / "play.c", *library, "-o", program)
    for name in LEVELS:
        game = hinted_game(name)
        *lines, claim = run(program, name, SEED).stdout.splitlines()
        assert lines == [*transcript(game), f"{game.outcome}, score {game.score}"]
        assert json.loads(claim) == claim_of(game)
    assert_refuses_bad_arguments(program)


def test_the_csharp_program(engine):
    need("mcs", "mono")
    program = engine / "Play.exe"
    run("mcs", "-warn:4", "-warnaserror", *EXAMPLES.glob("csharp/*.cs"), f"-out:{program}")
    for name, level in LEVELS.items():
        game = hinted_game(name)
        called = MARKUP if name == "link" else name
        *lines, claim, record = run("mono", program, called, SEED).stdout.splitlines()
        goals = [f"goal {goal.name}: {goal.done} of {goal.needed}" for goal in game.goals]
        outcome = game.outcome.title().replace("_", "")
        ending = f"{level.name or ''}: {outcome}, score {game.score}"
        assert lines == [*transcript(game), *goals, ending]
        assert json.loads(claim) == claim_of(game)
        assert tilelab.Level(**json.loads(record)) == game.record()
    assert_refuses_bad_arguments("mono", program)
