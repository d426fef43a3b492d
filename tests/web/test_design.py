import json

from playwright.sync_api import expect

import tilelab
from tests.web.driving import PHONE, at_rest, board, cell, marked, paste, press, saved
from tilelab._cli.app import run

LEVEL = {"rules": "line", "size": [6, 6], "move_limit": 6, "goals": {"colors": {"1": 8}}}


def win_rate(page):
    at_rest(page)
    expect(page.locator(".report")).not_to_have_attribute("data-state", "stale")
    return float(page.locator(".report .total").inner_text().rstrip("%")) / 100


def enter(page, name, value):
    page.locator(f'.settings [name="{name}"]').fill(value)
    page.keyboard.press("Tab")
    at_rest(page)


def choose(page, name, label):
    page.locator(f'.settings [name="{name}"]').select_option(label=label)
    at_rest(page)


def paint(page, brush, *cells):
    press(page, brush)
    for at in cells:
        cell(page, at).click()
    at_rest(page)


def unfold(page, *summaries):
    for summary in summaries:
        page.locator("#design summary", has_text=summary).click()


def downloaded(page, folder):
    return tilelab.load(saved(page, "Download", folder)).to_dict()


def with_few_games(route):
    route.continue_(post_data=route.request.post_data_json | {"games": 500, "time": 60})


def design(visit, level, **options):
    page = visit("play", **options)
    # The later rounds only narrow the interval, and would keep a processor busy.
    page.route("**/api/playtest", with_few_games)
    paste(page, level | {"name": "Pond"}, "Design")
    expect(page.locator('.settings [name="name"]')).to_have_value("Pond")
    return page


def test_an_edit_changes_the_win_rate_and_the_download_loads(visit, tmp_path, capsys):
    page = design(visit, LEVEL)
    before = win_rate(page)
    expect(page.locator(".chart polyline")).to_have_count(1)
    press(page, "Jelly, 2 layers")
    cell(page, (5, 0)).click()
    page.get_by_label("Add a goal…").select_option(label="Jelly")
    press(page, "Crate")
    cell(page, (0, 5)).click()
    press(page, "Tile 2")
    press(page, "Bomb 2")
    cell(page, (2, 2)).click()
    after = win_rate(page)
    assert after < before - 0.1

    path = saved(page, "Download", tmp_path)
    level = tilelab.load(path)
    assert (level.name, level.board[0][5], level.board[2][2]) == ("Pond", "x1", "2b")
    assert (level.jelly[5][0], level.goals.jelly) == (2, "all")
    assert run(["playtest", str(path), "--json"]) == 0
    assert abs(json.loads(capsys.readouterr().out)["win_rate"] - after) < 0.08


def test_a_stroke_is_one_step_to_undo_and_a_reload_loses_nothing(visit):
    page = design(visit, LEVEL)
    press(page, "Hole")
    cell(page, (0, 0)).drag_to(cell(page, (0, 1)))
    enter(page, "cols", "4")
    page.reload()
    expect(cell(page, (0, 1))).to_have_attribute("data-text", "#")
    assert board(page)[0] == ["#", "#", "?", "?"]
    press(page, "Undo")
    press(page, "Undo")
    assert board(page)[0] == ["?"] * 6
    press(page, "Redo")
    assert board(page)[0] == ["#", "#", "?", "?", "?", "?"]


def test_faults_are_listed_and_go_grey_until_they_are_checked_again(visit):
    page = design(visit, LEVEL)
    press(page, "Tile 1")
    for col in range(3):
        cell(page, (1, col)).click()
    expect(page.locator(".findings .bad")).to_contain_text("match")
    assert marked(page, "faulty") == [(1, 0), (1, 1), (1, 2)]
    stale = page.locator(".findings[data-stale], [data-stale] .cell.faulty")
    expect(stale).to_have_count(0)
    page.route("**/api/check", lambda route: route.fulfill(status=422, json={"error": "Busy"}))
    paint(page, "Tile 2", (1, 1))
    expect(page.locator(".figures .problem")).to_have_text("Busy")
    expect(stale).to_have_count(4)


def test_the_first_win_rate_does_not_wait_for_the_checks(visit):
    page = design(visit, LEVEL)
    page.route("**/api/check", lambda route: None)  # never answered
    enter(page, "move_limit", "30")
    assert win_rate(page) > 0.9


def test_what_cannot_be_done_is_declined_with_a_reason(visit, tmp_path):
    page = design(visit, LEVEL)
    enter(page, "colors", "12")
    expect(page.locator(".notices")).to_contain_text("1 to 9 colours")
    expect(page.locator('.settings [name="colors"]')).to_have_value("")
    paint(page, "Crate", (0, 0))
    paint(page, "Lock", (0, 0))
    expect(page.locator(".notices")).to_contain_text("can be locked")
    assert not {"locks", "colors"} & downloaded(page, tmp_path).keys()


def test_an_edit_calls_off_the_playtest_before_it(visit):
    page = design(visit, LEVEL)
    page.route("**/api/playtest", lambda route: None)  # never answered

    def of_first_edit(request):
        return (
            request.url.endswith("playtest") and request.post_data_json["level"]["move_limit"] == 7
        )

    with page.expect_request(of_first_edit):
        enter(page, "move_limit", "7")
    with page.expect_event("requestfailed", of_first_edit):
        enter(page, "move_limit", "8")


def test_one_click_tunes_and_one_replays_a_loss(visit, tmp_path):
    page = design(visit, LEVEL | {"move_limit": 2, "goals": {"colors": {"1": 25}}})
    assert win_rate(page) < 0.1
    page.get_by_label("Target %").fill("60")
    press(page, "Tune")
    expect(page.locator('.settings [name="move_limit"]')).not_to_have_value("2")
    assert abs(win_rate(page) - 0.6) < 0.12
    press(page, "Replay a loss")
    expect(page.locator("#watch .verdict")).to_contain_text("Out of moves")
    press(page, "Edit level")
    assert not {"seed", "moves", "colors"} & downloaded(page, tmp_path).keys()


def test_another_family_has_its_own_brushes_and_options(visit, tmp_path):
    page = design(visit, LEVEL)
    page.locator('.settings [name="rules"]').select_option("link")
    press(page, "Wall")
    cell(page, (0, 0)).click()
    expect(page.locator(".findings .bad")).to_contain_text("odd")
    cell(page, (5, 5)).click()
    page.get_by_text("Rule options").click()
    page.get_by_label("Gravity").select_option("left")
    enter(page, "max_turns", "any")
    assert win_rate(page) > 0
    level = tilelab.load(saved(page, "Download", tmp_path))
    assert (level.rules, level.options) == ("link", {"gravity": "left", "max_turns": "any"})


def test_a_fast_drag_skips_no_cell_and_a_click_waits_for_the_edit_before_it(visit, tmp_path):
    page = design(visit, LEVEL)
    press(page, "Hole")
    cell(page, (2, 0)).hover()
    page.mouse.down()
    cell(page, (2, 5)).hover()
    page.mouse.up()
    page.locator('.settings [name="goal Colour 1"]').fill("11")
    level = downloaded(page, tmp_path)
    assert (level["board"][2], level["goals"]) == (["#"] * 6, {"colors": {"1": 11}})


def test_pieces_are_declared_painted_renamed_and_deleted(visit, tmp_path):
    page = design(visit, LEVEL)
    unfold(page, "Your own pieces")

    def declare(name):
        page.get_by_label("Name of a new piece").fill(name)
        press(page, "Add piece")
        at_rest(page)

    declare("safe")
    enter(page, "pieces safe size rows", "2")
    enter(page, "pieces safe size cols", "2")
    expect(page.locator('[name="pieces safe falls"]')).to_have_count(0)
    page.locator('[name="pieces safe hurt_by beside"]').uncheck()
    declare("constructor")
    page.locator('[name="pieces constructor falls"]').check()
    page.locator('[name="pieces constructor exits"]').check()
    choose(page, "add pieces constructor becomes", "Bomb 2")
    choose(page, "pieces constructor color", "Tile 3")
    for name, kind in ("frost", "Ice"), ("moss", "Floor"):
        declare(name)
        choose(page, f"pieces {name} kind", kind)
        expect(page.locator(f'[name="pieces {name} falls"]')).to_have_count(0)
    paint(page, "safe", (5, 5), (0, 0))
    paint(page, "Random tile", (1, 1))
    paint(page, "constructor", (0, 2))
    paint(page, "moss", (3, 3))
    press(page, "frost")
    page.locator(".brushes").get_by_label("Layers", exact=True).last.fill("3")
    cell(page, (3, 3)).click()
    choose(page, "add goal", "safe")
    choose(page, "add goal", "moss")
    enter(page, "piece safe", "vault")
    press(page, "Delete moss")

    level = downloaded(page, tmp_path)
    assert level["pieces"] == {
        "vault": {"hurt_by": ["hit"], "size": [2, 2]},
        "constructor": {"color": "3", "falls": True, "exits": True, "becomes": ["2b"]},
        "frost": {"kind": "ice"},
    }
    assert level["board"][0] == ["?", "?", "constructor", "?", "?", "?"]
    assert [row[4:] for row in level["board"][4:]] == [["vault"] * 2] * 2
    assert (level["covers"][3][3], "floors" in level) == ("frost:3", False)
    assert level["goals"] == {"colors": {"1": 8}, "pieces": {"vault": "all"}}


def test_marks_and_what_enters_are_set_on_a_phone(visit, tmp_path):
    page = design(visit, LEVEL, **PHONE)
    unfold(page, "More brushes", "What enters", "Column queues", "Seed and weights")
    paint(page, "Carpet", (5, 0), (5, 1))
    page.get_by_label("Erase").check()
    cell(page, (5, 1)).tap()
    paint(page, "Timer", (2, 2))
    paint(page, "Flow up", (5, 5))
    paint(page, "Portal", (5, 0), (0, 1))
    paint(page, "Propeller 1", (3, 3))
    choose(page, "add goal", "Carpet")
    choose(page, "add start_specials", "Bomb")
    for tile in "Tile 2", "Rainbow", "Tile 4":
        choose(page, "add refill", tile)
    press(page, "Remove Rainbow")
    choose(page, "add queues 1", "Ingredient")
    choose(page, "add rule", "Timer")
    enter(page, "spawns 0 columns", "1, 4")
    choose(page, "add rule", "Bomb 3")
    enter(page, "spawns 1 max", "2")
    press(page, "Move up")
    enter(page, "seed", str(2**63 - 1))
    enter(page, "weights 1", "2.5")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    level = downloaded(page, tmp_path)
    assert (level["carpet"][5][:2], level["timers"][2][2], level["flow"][5][5]) == ([1, 0], 10, "^")
    assert (level["portals"], level["board"][3][3]) == ([[[5, 0], [0, 1]]], "1p")
    assert (level["start_specials"], level["refill"]) == (["bomb"], ["2", "4"])
    assert (level["queues"][:2], level["goals"]["carpet"]) == ([[], ["$"]], "all")
    assert level["spawns"] == [
        {"cell": "3b", "max": 2, "gap": 1, "percent": 5},
        {"timer": 10, "columns": [1, 4], "gap": 1, "percent": 5},
    ]
    assert (level["seed"], level["weights"]) == (2**63 - 1, [1, 2.5, 1, 1, 1])


def test_recorded_moves_and_missing_spawners_are_pointed_out(visit, tmp_path):
    page = design(visit, LEVEL | {"seed": 3, "moves": [[[0, 0], [0, 1]]]})
    press(page, "Remove moves")
    paint(page, "Spawner (replaces those at the top)", (0, 0))
    paint(page, "Remove layers", (0, 0))
    expect(page.locator(".reminder")).to_contain_text("no spawners")
    level = downloaded(page, tmp_path)
    assert (level["spawners"], level["seed"], "moves" in level) == ([[0] * 6] * 6, 3, False)
    press(page, "Use defaults")
    assert "spawners" not in downloaded(page, tmp_path)
    unfold(page, "What enters")
    choose(page, "exits", "As painted")
    assert downloaded(page, tmp_path)["exits"] == [[0] * 6] * 5 + [[1] * 6]


def test_other_rules_and_colours_set_things_aside_until_the_way_back(visit, tmp_path):
    page = design(visit, LEVEL | {"goals": {"colors": {"5": 8}}, "weights": [1, 1, 1, 1, 2]})
    paint(page, "Crate", (0, 0))
    original = downloaded(page, tmp_path)
    enter(page, "colors", "4")
    expect(page.locator(".notices")).to_contain_text("change back: Goals, Weights")
    page.locator('.settings [name="rules"]').select_option("samegame")
    expect(page.locator(".notices")).to_contain_text("change back: Cells, Move limit")
    page.locator('.settings [name="rules"]').select_option("line")
    enter(page, "colors", "5")
    assert downloaded(page, tmp_path) == original


def test_a_link_board_keeps_its_kinds_gets_a_verdict_and_is_dealt(visit):
    page = design(visit, {"rules": "link", "colors": 2, "board": ["1 2 cat", "2 1 cat"]})
    verdict = page.locator(".clearable")
    expect(verdict).to_have_text("This board cannot be cleared.")
    paint(page, "Empty", (0, 2), (1, 2))
    press(page, "Add a kind")
    for at in (0, 0), (1, 1):
        cell(page, at).click()
    paint(page, "Tile cat", (0, 1), (1, 1))
    paint(page, "Tile 3", (1, 0))
    assert board(page) == [["3", "cat", "."], ["3", "cat", "."]]
    expect(verdict).to_have_text("This board can be cleared.")

    paste(page, {"rules": "link", "size": [4, 6]}, "Design")
    expect(verdict).to_contain_text("dealt when a game starts")
    page.get_by_label("Difficulty").select_option("easy")
    press(page, "Deal")
    expect(verdict).to_have_text("This board can be cleared.")
    assert tilelab.solve(tilelab.Level(board(page), rules="link")).status == "solved"
    press(page, "Undo")
    assert board(page) == [["?"] * 6] * 4
