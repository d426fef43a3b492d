from playwright.sync_api import expect

import tilelab
from tests.web.driving import paste, press, saved
from tests.web.test_design import LEVEL, design, win_rate
from tilelab import Game, Level


def test_design_measures_with_the_skill_that_is_set(visit):
    page = design(visit, LEVEL)
    skill = page.get_by_role("slider", name="Skill")
    expect(skill).to_be_hidden()
    page.locator(".report").get_by_label("Bot").select_option(label="Human-like bot")
    expect(page.locator(".report .skill")).to_have_text("Skill0.50")
    for value in "0.15", "1":
        skill.fill(value)
        wanted = tilelab.playtest(Level(**LEVEL), bot=f"player:{value}", games=500, jobs=1)
        expect(page.locator(".report")).to_have_attribute("data-state", "done")
        assert round(win_rate(page), 3) == wanted.win_rate


def test_watch_plays_with_a_skill_and_remembers_it(visit, tmp_path):
    page = visit(locale="zh-CN")
    page.get_by_role("link", name="观看").click()
    page.get_by_label("执行者").select_option(label="拟人机器人")
    page.get_by_role("slider", name="水平").fill("0.3")
    page.evaluate("localStorage.setItem('tilelab.language', '\"en\"')")
    page.reload()
    expect(page.get_by_role("slider", name="Skill")).to_have_value("0.3")
    level = {"rules": "line", "size": [7, 7], "move_limit": 6, "seed": 0}
    paste(page, level, "Solve")
    expect(page.locator(".transport output")).to_contain_text("/ 6")
    with page.expect_response("**/_autoplay*"):
        press(page, "From the start")
    expect(page.locator(".verdict")).to_contain_text("Out of moves")
    game = Game(Level(**level))
    while game.outcome == "playing":
        game.play(tilelab.hint(game, bot="player:0.3"))
    assert tilelab.load(saved(page, "Save record", tmp_path)).moves == game.record().moves
