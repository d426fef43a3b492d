import pytest
from playwright.sync_api import expect

import tilelab
from tests.web.driving import (
    PHONE,
    at_rest,
    board,
    cell,
    click_move,
    figure,
    marked,
    paste,
    press,
    saved,
    start,
)
from tilelab import Game, Level

SWAP = {"rules": "line", "size": [6, 6], "seed": 3, "move_limit": 9, "goals": {"score": 400}}
LINK = {"rules": "link", "size": [4, 4], "seed": 1}
TAP = {"rules": "samegame", "board": ["1 2 2", "1 1 2"]}


def test_a_swap_level_is_won_by_clicking_and_its_record_replays(visit, tmp_path):
    page, solution = visit(), tilelab.solve(Level(**SWAP), nodes=5000)
    start(page, SWAP)
    for move in solution.moves:
        click_move(page, move)
    expect(page.locator(".ending h2")).to_have_text("You won!")
    expect(figure(page, "score")).to_have_text(f"{solution.score:,}")
    replay = tilelab.replay(tilelab.load(saved(page, "Save record", tmp_path)))
    assert (replay.valid, replay.game.outcome, replay.game.board) == (True, "won", board(page))


def test_a_link_game_is_won_by_clicking(visit):
    page = visit()
    start(page, LINK)
    for move in tilelab.solve(Level(**LINK)).moves:
        click_move(page, move)
    expect(page.locator(".ending h2")).to_have_text("You won!")
    expect(page.locator("#play .piece")).to_have_count(0)


def test_a_tap_game_shows_the_group_under_the_mouse_and_is_won(visit):
    page = visit()
    start(page, TAP)
    cell(page, (0, 1)).hover()
    expect(page.locator(".cell.aimed")).to_have_count(3)
    assert marked(page, "aimed") == [(0, 1), (0, 2), (1, 2)]
    click_move(page, (0, 1))
    click_move(page, (1, 0))
    expect(figure(page, "score")).to_have_text("1,002")


def test_swaps_by_dragging_and_by_keyboard_and_an_illegal_one(visit):
    page, game = visit(), Game(Level(**SWAP | {"goals": None}))
    start(page, SWAP | {"goals": None})
    pairs = (((row, 0), (row, 1)) for row in range(6))
    click_move(page, next(move for move in pairs if move not in game.legal_moves()))
    assert (board(page), marked(page, "selected")) == (game.board, [])

    first, second = game.play(game.legal_moves()[0]).move
    cell(page, first).drag_to(cell(page, second))
    expect(figure(page, "movesLeft")).to_have_text("8")
    assert board(page) == game.board

    first, second = game.play(game.legal_moves()[-1]).move
    for key in ["Up"] * 5 + ["Left"] * 5 + ["Down"] * first[0] + ["Right"] * first[1]:
        page.keyboard.press(f"Arrow{key}")
    for key in ("Enter", "ArrowDown" if second[0] > first[0] else "ArrowRight", "Space"):
        page.keyboard.press(key)
    expect(figure(page, "movesLeft")).to_have_text("7")
    assert board(page) == game.board

    page.keyboard.press("u")
    game.undo()
    expect(figure(page, "movesLeft")).to_have_text("8")
    page.reload()
    expect(figure(page, "movesLeft")).to_have_text("8")
    assert board(page) == game.board


def hold_back(page, route):
    """Keep requests from the server until the returned function is called."""
    held, holding = [], [True]
    page.route(f"**/api/{route}", lambda r: held.append(r) if holding else r.continue_())

    def release():
        holding.clear()
        for request in held:
            request.continue_()

    return release


def test_fast_clicks_never_take_a_third_tile_or_select_one_that_is_going(visit):
    page = visit(reduced_motion="no-preference")
    start(page, {"rules": "link", "board": ["1 1 1 1", "2 2 3 3"]})
    release = hold_back(page, "play")
    for at in [(0, 0), (0, 1), (0, 1), (0, 0), (0, 2), (0, 1), (1, 0), (1, 1), (1, 1)]:
        cell(page, at).click()
    release()
    at_rest(page)
    assert board(page) == [[".", ".", "1", "1"], [".", ".", "3", "3"]]
    assert marked(page, "selected") == []


def test_a_click_made_before_tiles_fall_means_the_tile_that_was_clicked(visit):
    page = visit()
    start(page, {"rules": "link", "board": ["2 2", "3 3", "1 1"], "options": {"gravity": "down"}})
    release = hold_back(page, "play")
    for at in [(2, 0), (2, 1), (1, 0), (1, 1)]:
        cell(page, at).click()
    release()
    at_rest(page)
    assert board(page) == [[".", "."], [".", "."], ["2", "2"]]


def test_a_double_click_taps_once(visit):
    page = visit()
    start(page, {"rules": "samegame", "board": ["2 2", "1 1"]})
    release = hold_back(page, "play")
    cell(page, (1, 0)).dblclick()
    release()
    at_rest(page)
    assert board(page) == [[".", "."], ["2", "2"]]


def test_a_hint_belongs_to_the_position_that_it_was_asked_of(visit):
    level = {"rules": "link", "size": [4, 6], "seed": 2, "options": {"gravity": "down"}}
    page, game = visit(), Game(Level(**level))
    start(page, level)
    release = hold_back(page, "hint")
    with page.expect_request("**/api/hint"):
        press(page, "Hint")
    with page.expect_event("requestfailed"):  # the page calls the hint off
        click_move(page, game.play(tilelab.hint(game)).move)
    release()
    assert marked(page, "hinted") == []
    for _ in range(5):
        page.keyboard.press("h")
    expect(page.locator(".cell.hinted")).to_have_count(2)
    expect(page.locator(".paths .advice")).to_have_count(1)
    game.play(marked(page, "hinted"))
    assert tilelab.solve(game).status == "solved"


def test_a_link_game_is_stuck_only_when_no_shuffle_is_left(visit):
    page, dead_end = visit(), {"rules": "link", "board": ["1 2 # 3", "2 1 # 3"]}
    start(page, dead_end)
    click_move(page, ((0, 3), (1, 3)))
    expect(page.locator(".ending h2")).to_have_text("No move left")

    start(page, dead_end | {"options": {"shuffles": 1}})
    shuffle = page.locator("#play [data-count]")
    expect(shuffle).to_have_attribute("data-count", "1")
    click_move(page, ((0, 3), (1, 3)))
    expect(shuffle).to_have_attribute("data-count", "0")
    expect(page.locator(".ending .card")).to_have_count(0)


def test_a_stuck_link_game_goes_back_to_where_it_could_be_won(visit):
    page, level = visit(), {"rules": "link", "board": ["2 2 4 1", "2 3 1 1", "1 4 3 2"]}
    moves = [[[0, 0], [0, 1]], [[0, 3], [1, 3]], [[1, 0], [2, 3]]]
    start(page, level | {"moves": moves})
    press(page, "Back to where it could be won")
    expect(figure(page, "moves")).to_have_text("1")


def test_shuffle_and_new_board(visit):
    page, level = visit(), {"rules": "link", "size": [6, 6], "seed": 4, "options": {"shuffles": 2}}
    game = Game(Level(**level))
    start(page, level)
    game.play("shuffle")
    page.locator("#play [data-count]").click()
    at_rest(page)
    assert board(page) == game.board
    press(page, "New board")
    expect(page.locator("#play [data-count]")).to_have_attribute("data-count", "2")
    assert board(page) != Game(Level(**level)).board


def test_a_link_game_of_another_size_needs_an_even_one(visit):
    page = visit(viewport={"width": 844, "height": 390})
    press(page, "Levels")
    page.get_by_text("Other rules and sizes").click()
    for name in ("rows", "cols"):
        page.locator(f'dialog [name="{name}"]').fill("5")
    press(page, "Deal")
    expect(page.locator("dialog .problem")).to_contain_text("even")
    expect(page.locator("dialog .problem")).to_be_in_viewport(ratio=0.9)
    page.locator('dialog [name="cols"]').fill("4")
    press(page, "Deal")
    expect(figure(page, "tiles")).to_have_text("20")


def test_every_link_kind_has_a_shape_of_its_own(visit):
    page = visit()
    start(page, {"rules": "link", "board": [[*range(n, n + 12)] * 2 for n in range(1, 145, 12)]})
    shapes = page.locator("#play .piece .motif").evaluate_all("all => all.map(g => g.innerHTML)")
    assert len(set(shapes)) == 144


def test_a_seed_too_long_for_a_javascript_number_survives(visit):
    page, level = visit(), SWAP | {"seed": 2**63 - 2}
    start(page, level)
    assert board(page) == Game(Level(**level)).board


def test_names_stay_text(visit):
    page, markup = visit(), "<img src=x onerror=alert(1)>"
    start(
        page, {"rules": "link", "name": markup, "board": [["<b>", "<b>", "__proto__", "__proto__"]]}
    )
    expect(page.locator("#play h1")).to_have_text(markup)
    expect(page.locator("#play .lettering")).to_have_text(["<b>", "<b>"])
    click_move(page, ((0, 2), (0, 3)))
    expect(figure(page, "tiles")).to_have_text("2")


def test_bad_text_is_explained_and_kept(visit):
    page = visit()
    paste(page, "1 2 3\n1 2 3\n1 2", "Play")
    expect(page.locator("dialog .problem")).to_contain_text("line 3")
    expect(page.locator("dialog textarea")).to_have_value("1 2 3\n1 2 3\n1 2")


def test_a_board_that_cannot_be_played_is_kept_too(visit):
    page, text = visit(), 'rules = "line"\nboard = ["1 1 1", "2 3 2"]'
    paste(page, text, "Play")
    expect(page.locator("dialog .problem")).to_contain_text("already holds a match")
    expect(page.locator("dialog textarea")).to_have_value(text)


def test_kinds_can_be_numbered_from_zero(visit):
    page, grid = visit(), "0 1 2 0\n0 1 2 0\n1 1 2 2"
    start(page, grid)
    expect(page.locator(".notice.warning")).to_contain_text("tick “0 is a tile”")
    expect(figure(page, "tiles")).to_have_text("8")
    expect(page.locator("#play [data-count]")).to_be_hidden()  # the level has no shuffles
    press(page, "Open")
    page.locator("dialog textarea").fill(grid)
    page.get_by_label("0 is a tile").check()
    press(page, "Play")
    expect(figure(page, "tiles")).to_have_text("12")


def test_the_page_says_when_kernels_compile(visit):
    page = visit()
    page.route("**/api/_status", lambda route: route.fulfill(json={"compiling": True, "jobs": 1}))
    release = hold_back(page, "hint")
    press(page, "Hint")
    expect(page.locator(".notice")).to_contain_text("Compiling")
    release()
    expect(page.locator(".notice")).to_have_count(0)


@pytest.mark.parametrize("locale", ["en-GB", "zh-CN"])
def test_a_phone_fits_every_mode_and_plays_by_touch(visit, locale):
    page = visit(locale=locale, color_scheme="dark", **PHONE)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator(".tabs a").first).to_have_text("游玩" if locale == "zh-CN" else "Play")
    page.locator(".tools button").first.tap()
    page.locator('[data-game="link"]').tap()
    expect(figure(page, "tiles")).to_have_text("144")
    for at in Game(Level(board(page), rules="link")).legal_moves()[0]:
        cell(page, at).tap()
    expect(figure(page, "tiles")).to_have_text("142")
    for mode in ("play", "watch", "design"):
        page.locator(f'.tabs a[href="#{mode}"]').tap()
        page.locator(f"#{mode} .cell").first.wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        box = page.locator(f"#{mode} .cells").bounding_box()
        assert 0 <= box["x"] <= 360 - box["width"]


def test_the_header_and_the_whole_board_show_on_a_tablet_and_on_a_phone_on_its_side(visit):
    page = visit()
    press(page, "Levels")
    page.locator('[data-game="link"]').click()
    expect(figure(page, "tiles")).to_have_text("144")
    for mode in "play", "design":
        page.locator(f'.tabs a[href="#{mode}"]').click()
        page.locator(f"#{mode} .cell").first.wait_for()
        for width, height in (768, 1024), (844, 390), (667, 375), (568, 320):
            page.set_viewport_size({"width": width, "height": height})
            for part in ".top", ".tools", f"#{mode} .cells":
                box = page.locator(part).bounding_box()
                assert 0 <= box["x"] <= width - box["width"], (part, width)
                assert 0 <= box["y"] <= height - box["height"], (part, width)


def sweep(page, first, last):
    """Drag from one cell to another with a single event of the mouse."""
    cell(page, first).hover()
    page.mouse.down()
    box = cell(page, last).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.up()
    at_rest(page)


def test_a_refused_link_pair_says_why_and_the_rules_give_the_turn_limit(visit):
    page = visit(**PHONE)
    level = {"rules": "link", "board": ["1 2 3 . 4", "2 1 # # 3", "# # # # 4", "5 5 # # #"]}
    start(page, level | {"options": {"max_turns": 1}, "meta": {"description": "Mine."}})
    expect(page.locator("#play .rules")).to_be_visible()
    expect(page.locator("#play .rules")).to_contain_text("at most 1 turn.")
    for move, reason in [
        (((0, 0), (0, 1)), "These tiles are different kinds."),
        (((0, 0), (1, 1)), "These tiles are walled off: no clear path joins them."),
        (((0, 4), (2, 4)), "This path needs 2 turns; the limit is 1."),
    ]:
        click_move(page, move)
        expect(page.locator(".remark")).to_have_text(reason)
        page.keyboard.press("Escape")
    for options, words in [
        ({"max_turns": 0}, "with no turns."),
        ({"max_turns": "any", "ring": False}, "any number of turns. It must stay on the board."),
    ]:
        start(page, LINK | {"options": options})
        expect(page.locator("#play .rules")).to_contain_text(words)


def test_a_press_that_becomes_a_drag_is_no_click(visit):
    page, game = visit(), Game(Level(**SWAP))
    start(page, SWAP)
    legal = [set(move) for move in game.legal_moves()]
    selected, pressed, target = next(
        (a, b, (b[0] + 1, b[1]))
        for a, b in game.legal_moves()
        if b[0] < 5 and {b, (b[0] + 1, b[1])} not in legal
    )
    cell(page, selected).click()
    sweep(page, pressed, target)
    assert (board(page), marked(page, "selected")) == (game.board, [])

    start(page, TAP)
    sweep(page, (0, 1), (0, 0))
    assert board(page) == Game(Level(**TAP)).board


def test_a_fast_drag_swaps_with_the_first_cell_on_its_way(visit):
    page, game = visit(), Game(Level(**SWAP))
    start(page, SWAP)
    first, second = next((a, b) for a, b in game.legal_moves() if max(b) < 5)
    sweep(page, first, (2 * second[0] - first[0], 2 * second[1] - first[1]))
    game.play((first, second))
    assert board(page) == game.board


def test_a_booster_fires_on_one_tap_and_swaps_by_drag_and_by_keyboard(visit):
    level = {"rules": "modern", "seed": 1, "board": ["*p ? ? ? ?"] + ["? ? ? ? ?"] * 4}
    page = visit()
    start(page, level)

    def keys(*names):
        for name in "ArrowUp", "ArrowLeft", *names:
            page.keyboard.press(name)

    for act, move in [
        (lambda: cell(page, (0, 0)).click(), (0, 0)),
        (lambda: sweep(page, (0, 0), (0, 1)), ((0, 0), (0, 1))),
        (lambda: keys("Enter", "ArrowRight", "Enter"), ((0, 0), (0, 1))),
        (lambda: keys("Shift+ArrowRight"), ((0, 0), (0, 1))),
        (lambda: keys("Enter", "Enter"), (0, 0)),
    ]:
        game = Game(Level(**level))
        game.play(move)
        act()
        expect(figure(page, "moves")).to_have_text("1")
        assert board(page) == game.board
        page.keyboard.press("u")
        expect(figure(page, "moves")).to_have_text("0")
        at_rest(page)


def test_collapse_shows_groups_and_their_boosters_and_a_refused_tap_wiggles(visit):
    level = {"rules": "collapse", "seed": 1, "board": ["1 1 1 2", "1 1 3 2", "4 x1 4 3"]}
    page, game = visit(reduced_motion="no-preference"), Game(Level(**level))
    start(page, level)
    expect(page.locator("#play .makes")).to_have_count(5)
    cell(page, (1, 1)).hover()
    expect(page.locator(".cell.aimed")).to_have_count(5)
    expect(page.locator(".piece.aimed .makes")).to_have_count(5)
    page.evaluate("""() => {
        const { animate } = Element.prototype;
        Element.prototype.animate = function (frames, timing) {
            window.wiggled ||= Boolean(frames?.rotate && this.closest(".piece"));
            return animate.call(this, frames, timing);
        };
    }""")
    click_move(page, (2, 0))
    assert (page.evaluate("window.wiggled"), board(page)) == (True, game.board)
    hold_back(page, "_boosters")  # a move does not wait for it
    click_move(page, (1, 1))
    game.play((1, 1))
    assert board(page) == game.board
    expect(page.locator("#play .makes")).to_have_count(0)


def test_the_marked_booster_is_the_one_that_each_tap_makes(api):
    kinds = set()
    for seed in range(8):
        level = Level(rules="collapse", size=(7, 7), colors=3, seed=seed)
        taps = api.post("_boosters", json={"level": level.to_dict()}).json()["taps"]
        made = {
            move: event.tiles[0]
            for move in Game(level).legal_moves()
            for event in Game(level).play(move).events
            if event.kind == "place"
        }
        assert {tuple(tap["cell"]): tap["booster"] for tap in taps} == made
        kinds |= set(made.values())
    assert len(kinds) > 2


def test_the_board_takes_the_focus_after_a_level_is_picked(visit):
    page = visit()
    for choice in '[data-game="linkSmall"]', '[data-level="02-harvest"]':
        press(page, "Levels")
        page.locator(choice).click()
        at_rest(page)
        expect(page.locator("#play .cells")).to_be_focused()
        outline = "cell => getComputedStyle(cell, '::after').borderStyle"
        assert page.locator("#play .cursor.cell").evaluate(outline) == "dashed"
        cell(page, (1, 1)).click()


def test_the_ending_explains_its_points_and_can_be_put_away(visit):
    page, card = visit(), ".ending .card"
    start(page, {"rules": "samegame", "board": ["1 2 1 2 1 2 1 3 3 3"]})
    click_move(page, (0, 9))
    expect(page.locator(".ending .total")).to_have_text("-4")
    expect(page.locator(".end-points b")).to_have_text(["1", "\N{MINUS SIGN}5"])
    expect(page.locator(".end-points")).to_contain_text("Each colour left")
    for dismiss in lambda: press(page, "Close"), lambda: page.keyboard.press("Escape"):
        dismiss()
        expect(page.locator(card)).to_be_hidden()
        press(page, "Result")
        expect(page.locator(card)).to_be_visible()

    level = SWAP | {"goals": {"score": 1}, "options": {"move_bonus": 50}}
    start(page, level)
    click_move(page, Game(Level(**level)).legal_moves()[0])
    expect(page.locator(".end-points")).to_contain_text("+400Moves left over: 8, at 50 points")


@pytest.mark.parametrize("locale", ["en-GB", "zh-CN"])
def test_the_long_link_game_fits_a_phone_with_targets_for_fingers(visit, locale):
    page = visit(locale=locale, viewport={"width": 390, "height": 844}, has_touch=True)
    page.locator(".tools button").first.tap()
    page.locator('[data-game="link"]').tap()
    expect(figure(page, "tiles")).to_have_text("144")
    expect(page.locator("#play .rules")).to_be_in_viewport(ratio=1)
    overflow = "e => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]"
    for part in "html", "#play .scroller":
        assert page.locator(part).evaluate(overflow) == [0, 0]
    assert cell(page, (0, 0)).bounding_box()["width"] >= 34
    for control in page.locator("button, a").filter(visible=True).all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44, control.inner_text()
