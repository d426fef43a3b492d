import json

from playwright.sync_api import expect

import tilelab
from tests.web.driving import board, cell, marked, paste, press, saved
from tilelab._cli.app import run

LEVEL = {"rules": "line", "size": [6, 6], "move_limit": 6, "goals": {"colors": {"1": 8}}}


def win_rate(page):
    expect(page.locator(".report")).not_to_have_attribute("data-state", "stale")
    return float(page.locator(".report .total").inner_text().rstrip("%")) / 100


def enter(page, name, value):
    page.locator(f'.settings [name="{name}"]').fill(value)
    page.keyboard.press("Tab")


def with_few_games(route):
    route.continue_(post_data=route.request.post_data_json | {"games": 500, "time": 60})


def design(visit, level):
    page = visit("play")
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
    assert (path.name, level.board[0][5], level.board[2][2]) == ("pond.toml", "x1", "2b")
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


def test_faults_are_listed_and_a_broken_draft_outlasts_a_reload(visit):
    page = design(visit, LEVEL)
    press(page, "Tile 1")
    for col in range(3):
        cell(page, (1, col)).click()
    expect(page.locator(".findings .bad")).to_contain_text("match")
    assert marked(page, "faulty") == [(1, 0), (1, 1), (1, 2)]
    enter(page, "colors", "12")
    page.reload()
    expect(page.locator(".findings .bad")).to_contain_text("1 to 9 colours")
    assert board(page)[1][:4] == ["1", "1", "1", "?"]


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


def test_one_click_tunes_and_one_replays_a_loss(visit):
    page = design(visit, LEVEL | {"move_limit": 2, "goals": {"colors": {"1": 25}}})
    assert win_rate(page) < 0.1
    page.get_by_label("Target %").fill("60")
    press(page, "Tune")
    expect(page.locator('.settings [name="move_limit"]')).not_to_have_value("2")
    assert abs(win_rate(page) - 0.6) < 0.12
    press(page, "Replay a loss")
    expect(page.locator("#watch .verdict")).to_contain_text("Out of moves")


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
