import json

import pytest
from playwright.sync_api import expect

import tilelab
from tests.web.driving import at_rest, board, click_move, marked, paste, press, saved, start
from tilelab import Game, Level

GRID = "1 2 3 4\n4 3 2 1\n1 2 3 4\n4 3 2 1"


def counter(page):
    return page.locator(".transport output")


def test_a_pasted_grid_is_solved_and_plays_to_the_end(visit):
    page = visit()
    paste(page, GRID, "Solve")
    expect(page.locator(".verdict")).to_have_text("Solved in 8 moves.")
    page.get_by_label("Speed").select_option("8")
    expect(counter(page)).to_have_text("8 / 8")
    expect(page.locator("#watch .piece")).to_have_count(0)


def test_a_record_pauses_steps_scrubs_and_outlasts_a_reload(visit):
    page, game = visit(), Game(Level(rules="classic", size=(7, 7), seed=5))
    boards = [game.board]
    for _ in range(40):
        game.play(game.legal_moves()[0])
        boards.append(game.board)
    paste(page, game.record().to_dict(), "Solve")
    press(page, "Pause")
    page.get_by_role("slider").fill("20")
    for button, played in (("Step forward", 21), ("Step forward", 22), ("Step back", 21)):
        press(page, button)
        expect(counter(page)).to_have_text(f"{played} / 40")
        assert board(page) == boards[played]
    page.reload()
    expect(counter(page)).to_have_text("21 / 40")
    press(page, "Play from here")
    at_rest(page)
    assert board(page) == boards[21]


def test_a_bot_plays(visit):
    page, level = visit(), {"rules": "line", "size": [6, 6], "move_limit": 3}
    paste(page, level, "Solve")
    expect(counter(page)).to_contain_text("/ 3")
    page.get_by_label("Player").select_option("random")
    press(page, "From the start")
    expect(page.locator(".verdict")).to_contain_text("Out of moves")
    expect(counter(page)).to_have_text("3 / 3")


@pytest.mark.parametrize("shuffles", [0, 2])
def test_an_unsolvable_board_says_so_and_shows_where_play_sticks(visit, shuffles, tmp_path):
    page, options = visit(), {"shuffles": shuffles}
    level = {"rules": "link", "board": ["1 2 # 3", "2 4 # 3"], "options": options}
    paste(page, level, "Solve")
    expect(page.locator(".verdict")).to_contain_text("Unsolvable")
    expect(page.locator(".verdict")).to_contain_text("kind 4 has one tile")
    assert board(page) == [["1", "2", "#", "."], ["2", "4", "#", "."]]
    assert marked(page, "faulty") == [(0, 0), (0, 1), (1, 0), (1, 1)]
    press(page, "Play from here")
    assert tilelab.load(saved(page, "Save record", tmp_path)).options == Level(**level).options


def test_a_game_that_its_shuffles_win_is_solved_and_keeps_them(visit, tmp_path):
    page = visit()
    level = {"rules": "link", "board": ["1 2 # 3 3", "2 1 # 4 4"], "options": {"shuffles": 3}}
    start(page, level | {"seed": 12})
    click_move(page, [(0, 3), (0, 4)])
    press(page, "Solve from here")
    expect(page.locator(".verdict")).to_contain_text("no line wins without one")
    expect(page.locator(".verdict")).to_have_attribute("data-kind", "solved")
    record = tilelab.load(saved(page, "Save record", tmp_path))
    assert record.replace(moves=None) == Level(**level, seed=12)
    assert tilelab.replay(record).game.outcome == "won"
    page.get_by_role("slider").fill("1")
    expect(counter(page)).to_contain_text("1 /")
    press(page, "Play from here")
    expect(page.locator("#play [data-count]")).to_have_attribute("data-count", "3")


def test_edit_level_gives_the_level_as_it_was_written(visit, tmp_path):
    page, level = visit(), {"rules": "link", "size": [2, 4], "options": {"shuffles": 1}}
    start(page, level)
    press(page, "Solve from here")
    expect(page.locator(".verdict")).to_contain_text("Solved")
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("Solved")
    press(page, "From the start")
    press(page, "Play from here")
    press(page, "Solve from here")
    at_rest(page)
    press(page, "Edit level")
    expect(page.locator("#design .cell")).to_have_count(8)
    edited = tilelab.load(saved(page, "Download", tmp_path))
    assert (edited.seed, edited.moves, edited.options) == (None, None, {"shuffles": 1})


def test_space_pauses_wherever_a_click_left_the_focus(visit):
    page, game = visit(), Game(Level(rules="link", size=(8, 18)))
    paste(page, game.level.replace(moves=tilelab.solve(game).moves).to_dict(), "Solve")
    toggle = page.locator(".transport .primary")
    expect(toggle).to_have_accessible_name("Pause")
    for name in "Play back", "Pause":  # the dialog has given the focus back to Open
        page.keyboard.press("Space")
        expect(toggle).to_have_accessible_name(name)
    for control in "Step forward", "Pause", "Speed":
        page.get_by_label(control, exact=True).click()
        page.keyboard.press("Escape")  # closes a list
        was = toggle.get_attribute("aria-label")
        page.keyboard.press("Space")
        expect(toggle).to_have_accessible_name("Play back" if was == "Pause" else "Pause")

    page.get_by_role("slider").fill("9")
    expect(counter(page)).to_have_text("9 / 72")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    expect(counter(page)).to_have_text("10 / 72")
    expect(toggle).to_have_accessible_name("Play back")


def test_a_stopped_search_keeps_its_best_line(visit, api, tmp_path):
    page = visit("watch")
    page.get_by_label("Time limit").select_option("60")
    paste(page, {"rules": "samegame", "size": [15, 15], "colors": 5}, "Solve")
    expect(page.locator("#watch .cell")).to_have_count(225)
    with page.expect_response("**/api/_solve?*") as answer:
        press(page, "Stop")
    found = answer.value.json()
    expect(page.locator(".verdict")).to_contain_text("was stopped")
    expect(page.locator(".verdict")).to_contain_text(f"scores {found['score']:,}")
    record = tilelab.load(saved(page, "Save record", tmp_path))
    assert tilelab.replay(record).game.score == found["score"]
    assert len(record.moves) == len(found["moves"]) > 0
    assert api.post("_stop?search=none").json() == {"stopped": False}


def test_watch_follows_a_new_game_and_remembers_its_settings(visit):
    page, settings = visit(), {"Player": "random", "Time limit": "10", "Speed": "8"}
    paste(page, GRID, "Solve")
    expect(page.locator(".verdict")).to_have_text("Solved in 8 moves.")
    for label, value in settings.items():
        page.get_by_label(label).select_option(value)
    for tab in "Play", "Watch":  # no game was started meanwhile
        page.get_by_role("link", name=tab).click()
    expect(counter(page)).to_contain_text("/ 8")

    start(page, {"rules": "link", "board": ["1 1 2 2"]})
    page.reload()
    page.get_by_role("link", name="Watch").click()
    expect(page.locator(".verdict")).to_have_text("Won at move 2.")
    start(page, {"rules": "link", "board": ["1 1 2 2 3 3"]})
    page.get_by_role("link", name="Watch").click()
    expect(page.locator(".verdict")).to_have_text("Won at move 3.")
    paste(page, GRID, "Solve")
    expect(page.locator(".verdict")).to_have_text("Solved in 8 moves.")
    page.reload()
    expect(page.locator(".verdict")).to_have_text("Solved in 8 moves.")
    assert {label: page.get_by_label(label).input_value() for label in settings} == settings


def test_what_the_first_release_stored_opens(visit):
    page, moves = visit("design"), [[[0, 0], [0, 1]], [[0, 2], [0, 3]]]
    record = {"rules": "link", "board": [["1", "1", "2", "2"]], "moves": moves}
    verdict = {"kind": "solved", "n": 2, "score": 0, "sticks": False}
    stored = {
        "play": {"record": {"rules": "line", "size": [5, 5], "seed": 3, "moves": []}},
        "watch": {"record": record, "verdict": verdict, "picture": None},
        "watched": 1,
    }
    page.evaluate("sessionStorage.clear()")
    for name, value in stored.items():
        page.evaluate("([k, v]) => (localStorage[k] = v)", [f"tilelab.{name}", json.dumps(value)])
    page.reload()
    for tab in "Play", "Watch":
        page.get_by_role("link", name=tab).click()
        at_rest(page)
    expect(page.locator(".verdict")).to_have_text("Solved in 2 moves.")
    assert board(page) == [[".", ".", "2", "2"]]
    press(page, "Edit level")
    expect(page.locator("#design .cell")).to_have_count(4)


def test_a_faulty_record_plays_up_to_its_fault(visit):
    page, moves = visit(), [[[0, 0], [0, 1]], [[0, 0], [0, 2]]]
    paste(page, {"rules": "link", "board": ["1 1 2 2"], "moves": moves}, "Solve")
    expect(page.locator(".verdict")).to_contain_text("Move 2 cannot be played")
    expect(counter(page)).to_have_text("1 / 1")


#: Animates each turn on a board of its own, which no answer of the server then puts right.
FOLLOW = """async ({ start, turns }) => {
  const { Look } = await import("/js/art/pieces.js");
  const { Board } = await import("/js/board/view.js");
  const { Animator } = await import("/js/board/animator.js");
  const board = new Board();
  const animator = new Animator(board);
  document.body.append(board.stage);
  board.dress(new Look(start.family, start.legend));
  board.show(start);
  animator.motion.speed = 1000;
  const grid = (read) => start.board.map((line, r) => line.map((_, c) => read(board.cell([r, c]))));
  const seen = [];
  for (const events of turns) {
    await animator.play(events, () => {});
    const layers = ["floor", "cover"].map((slot) => grid((c) => c.layers[slot]?.count ?? 0));
    seen.push([grid((c) => c.text), ...layers]);
  }
  const pieces = grid((cell) => cell.piece).flat().filter(Boolean).length;
  const drawn = board.pieceLayer.querySelectorAll(".piece:not(.leaving)").length;
  return { seen, strays: drawn - pieces };
}"""


def test_animating_the_events_alone_arrives_at_the_engines_board(visit, api):
    page = visit(reduced_motion="no-preference")
    names = ("16-hourglass", "18-better-together", "19-orchard", "30-crown")
    levels = [
        *map(tilelab.load, names),
        Level(rules="samegame", size=(5, 5), colors=3),
        Level(rules="link", size=(4, 6), options={"gravity": "rows-in"}),
    ]
    for level in levels:
        game, turns, expected = Game(level, 1), [], []
        start = api.post("position", json={"level": game.record().to_dict()}).json()
        start |= api.post("_legend", json={"level": level.to_dict()}).json()
        while game.outcome == "playing" and len(turns) < 4:
            turn = game.play(tilelab.hint(game, bot="greedy"))
            turns.append([event.to_dict() for event in turn.events])
            expected.append([game.board, game.jelly, game.locks])
        followed = page.evaluate(FOLLOW, {"start": start, "turns": turns})
        assert followed == {"seen": expected, "strays": 0}


def test_a_low_window_shows_the_board_and_the_transport(visit):
    page = visit(viewport={"width": 1120, "height": 540})
    paste(page, GRID, "Solve")
    expect(page.locator(".verdict")).to_have_text("Solved in 8 moves.")
    for part in ".top", "#watch .cells", ".transport":
        box = page.locator(part).bounding_box()
        assert 0 <= box["y"] <= 540 - box["height"], part
