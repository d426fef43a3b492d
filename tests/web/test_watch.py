import pytest
from playwright.sync_api import expect

import tilelab
from tests.web.driving import at_rest, board, marked, paste, press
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
def test_an_unsolvable_board_says_so_and_shows_where_play_sticks(visit, shuffles):
    page, options = visit(), {"shuffles": shuffles}
    paste(page, {"rules": "link", "board": ["1 2 # 3", "2 1 # 3"], "options": options}, "Solve")
    expect(page.locator(".verdict")).to_contain_text("Unsolvable")
    assert board(page) == [["1", "2", "#", "."], ["2", "1", "#", "."]]
    assert marked(page, "faulty") == [(0, 0), (0, 1), (1, 0), (1, 1)]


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
