import json

from playwright.sync_api import expect

import tilelab
from tests.web.driving import open_files, paste, press, saved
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


def test_design_predicts_and_tunes_by_a_loaded_model(visit, tmp_path):
    pack = [Level(**LEVEL).replace(move_limit=n) for n in range(2, 12)]
    model = tilelab.calibrate(pack, {n: (500, 40 * n) for n in range(1, 11)}, games=200)
    model.save(tmp_path / "players.json")
    (tmp_path / "other.json").write_text("{}")
    page = design(visit, LEVEL)
    picker, figure = page.locator(".prediction input"), page.locator(".predicted")
    picker.set_input_files(tmp_path / "other.json")
    expect(page.get_by_text("other.json is not a model")).to_be_visible()
    picker.set_input_files(tmp_path / "players.json")
    expected = f"{tilelab.playtest(Level(**LEVEL), games=1, model=model).predicted:.1%}"
    expect(figure).to_have_text(expected)
    page.reload()
    expect(figure).to_have_text(expected)
    page.get_by_label("Target").fill("70")
    press(page, "Tune")
    tuned = tilelab.tune(Level(**LEVEL), 0.7, model=model)
    expect(page.locator('.settings [name="move_limit"]')).to_have_value(str(tuned.level.move_limit))
    expect(figure).to_have_text(f"{tuned.predicted:.1%}")
    open_files(page, {"pack.jsonl": "".join(json.dumps(one.to_dict()) + "\n" for one in pack[:2])})
    expect(page.locator('.settings [name="move_limit"]')).to_have_value("2")
    press(page, "My levels")
    rates = [tilelab.playtest(one, games=1, model=model).predicted for one in pack[:2]]
    expect(page.locator(".my-levels b.rate")).to_have_text([f"{rate:.1%}" for rate in rates])
    page.keyboard.press("Escape")
    press(page, "Remove the model")
    expect(page.get_by_role("button", name="Load a model")).to_be_visible()
