"""No game in Play is lost: to another game, a reload, another tab or a failure."""

import json

import pytest
from playwright.sync_api import expect

from tests.web.driving import at_rest, board, click_move, figure, press, start
from tilelab import Game, Level

SWAP = {"rules": "line", "size": [6, 6], "seed": 3, "name": "Mine"}


def play_on(page, game, choice=0):
    click_move(page, game.play(game.legal_moves()[choice]).move)


def shows(page, game):
    expect(figure(page, "moves")).to_have_text(str(len(game.turns)))
    at_rest(page)
    assert board(page) == game.board


@pytest.fixture
def begun(visit):
    """A page on which one move was played, and that game."""
    page, game = visit(), Game(Level(**SWAP))
    start(page, SWAP)
    play_on(page, game)
    return page, game


def another_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    at_rest(other)
    return other


def pick(page):
    press(page, "Levels")
    page.locator('[data-game="gems"]').click()


def test_undo_brings_back_a_replaced_game_even_after_a_reload(begun):
    page, game = begun
    for replace in (
        lambda: press(page, "Restart"),
        lambda: page.keyboard.press("n"),
        lambda: pick(page),
        lambda: start(page, SWAP | {"seed": 4}),
    ):
        replace()
        expect(page.locator(".remark")).to_contain_text("Undo brings your last game back")
        page.reload()
        expect(page.get_by_role("button", name="Restart")).to_be_disabled()
        press(page, "Undo")
        shows(page, game)


def test_a_held_undo_key_stops_at_the_start_of_the_game(begun):
    page, _ = begun
    for _ in range(3):
        page.keyboard.down("u")
    shows(page, Game(Level(**SWAP)))


def test_many_new_boards_leave_a_game_in_progress_under_levels(begun):
    page, game = begun
    for _ in range(15):
        page.keyboard.press("n")
    at_rest(page)
    slots = page.evaluate("Object.keys(localStorage).filter((key) => key.includes('.game.'))")
    assert len(slots) == 12
    press(page, "Levels")
    page.locator(".choice.saved").click()
    shows(page, game)


def test_two_tabs_keep_a_game_each(begun):
    page, game = begun
    other, twin = another_tab(page), game.copy()
    play_on(other, twin, -1)
    play_on(other, twin)
    play_on(page, game)
    other.reload()
    shows(other, twin)
    page.reload()
    shows(page, game)
    other.close()
    press(page, "Levels")
    page.locator(".choice.saved").click()
    shows(page, twin)


def test_a_reload_during_a_cascade_keeps_the_move(visit):
    page, game = visit(reduced_motion="no-preference"), Game(Level(**SWAP))
    start(page, SWAP)
    page.evaluate("""() => {
        Element.prototype.animate = () => ({ finished: new Promise(() => (window.held = true)) });
    }""")
    for row, col in game.play(game.legal_moves()[0]).move:
        page.locator(f'#play [data-at="{row},{col}"]').click()
    page.wait_for_function("() => window.held")
    page.reload()
    shows(page, game)


@pytest.mark.parametrize("route", ["position", "_catalog"])
def test_a_failed_request_during_a_reload_loses_nothing(begun, route):
    first, game = begun
    page = another_tab(first)  # whose console may tell of the failure
    first.close()
    page.route(f"**/api/{route}", lambda request: request.abort(), times=1)
    page.reload()
    expect(page.locator(".failure")).to_contain_text("The server does not answer")
    press(page, "Try again")
    shows(page, game)
    expect(page.locator(".failure")).to_have_count(0)


def test_reopening_a_served_file_goes_on_with_its_game(visit, api):
    page, level = visit(), {"rules": "line", "size": [6, 6]}

    def serve(level):
        served = {"opened": level, "origin": {"level": level, "source": None, "file": "a.toml"}}
        catalog = api.get("_catalog").json() | served
        page.context.route("**/api/_catalog", lambda route: route.fulfill(json=catalog))
        return another_tab(page)

    tab = serve(level)
    click_move(tab, Game(Level(board(tab), rules="line")).legal_moves()[0])
    played = board(tab)
    tab.close()
    assert board(serve(level)) == played
    assert len(board(serve(level | {"size": [5, 5]}))) == 5
    assert board(serve(level)) == played


def test_a_game_stored_by_the_first_release_opens_and_is_kept(visit):
    page, game = visit(), Game(Level(**SWAP))
    moves = [game.play(game.legal_moves()[0]).move for _ in range(2)]
    stored = json.dumps({"record": SWAP | {"moves": moves}, "picture": None})
    page.evaluate(
        "(text) => { localStorage.clear(); localStorage.setItem('tilelab.play', text); }", stored
    )
    tab = another_tab(page)
    shows(tab, game)
    tab.keyboard.press("r")
    expect(figure(tab, "moves")).to_have_text("0")
    tab.keyboard.press("u")
    shows(tab, game)
    press(tab, "Edit level")
    expect(tab.locator("#design .cell")).to_have_count(36)


def test_full_storage_is_told_and_play_goes_on(begun):
    page, game = begun
    page.evaluate("""() => {
        for (let size = 2 ** 22, n = 0; size >= 1; n += 1) {
            try { localStorage.setItem(n, "x".repeat(size)); } catch { size /= 2; }
        }
    }""")
    play_on(page, game)
    expect(page.locator(".notice.error")).to_contain_text("storage is full")
    page.reload()
    shows(page, game)
