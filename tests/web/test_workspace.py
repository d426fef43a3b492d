"""My levels, and the ways in which Design once lost or altered a level."""

import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import tilelab
from tests.web.driving import at_rest, board, cell, open_files, paste, press, saved

FAULTS = Path(__file__).parents[1] / "formats" / "designed"
STORED = Path(__file__).parents[1] / "stored"
POND = """# Tuned for the tutorial.
seed = 7  # the deal that ships
rules = "line"
name = "Pond"
size = [5, 5]
goals = { colors = { 1 = 25 } }
move_limit = 3

[meta]
asset_id = 9007199254740993
scale = 1.0
"""


def level_text(name, limit=5):
    return POND.replace("Pond", name).replace("move_limit = 3", f"move_limit = {limit}")


def setting(page, name):
    return page.locator(f'.settings [name="{name}"]')


def enter(page, name, value):
    setting(page, name).fill(value)
    page.keyboard.press("Tab")


@pytest.fixture
def page(visit):
    page = visit("design")
    # The later rounds only narrow the interval, and would keep a processor busy.
    page.context.route(
        "**/api/playtest",
        lambda route: route.continue_(
            post_data=route.request.post_data_json | {"games": 200, "time": 60}
        ),
    )
    return page


def open_level(page, name, text=None):
    open_files(page, {f"{name.lower()}.toml": text or level_text(name)})
    expect(setting(page, "name")).to_have_value(name)


def listed(page):
    return page.locator(".my-levels .entry span > b")


def act(page, name, action=None):
    toggle = page.get_by_role("button", name=f"Actions for {name}", exact=True)
    if toggle.get_attribute("aria-expanded") == "false":
        toggle.click()
    if action:
        press(page, action)


def test_levels_are_listed_renamed_duplicated_ordered_and_deleted(page):
    for name in "Ash", "Birch", "<b>Cedar</b>":
        paste(page, level_text(name), "Design")
        expect(setting(page, "name")).to_have_value(name)
    press(page, "My levels")
    expect(listed(page)).to_have_text(["Ash", "Birch", "<b>Cedar</b>"])
    act(page, "Ash", "Duplicate")
    act(page, "Birch", "Move up")
    page.locator('[name="level name"]').fill("Beech")
    press(page, "Rename")
    act(page, "<b>Cedar</b>", "Delete")
    expect(setting(page, "name")).to_have_value("Ash")
    page.reload()
    press(page, "My levels")
    expect(listed(page)).to_have_text(["Ash", "Beech", "Ash (copy)"])

    press(page, "Deleted (1)")
    press(page, "Restore")
    act(page, "Ash", "Delete")
    press(page, "Deleted (1)")
    page.once("dialog", lambda question: question.accept())
    press(page, "Remove for good")
    page.reload()
    press(page, "My levels")
    expect(listed(page)).to_have_text(["Beech", "Ash (copy)", "<b>Cedar</b>"])
    expect(page.get_by_role("button", name="Deleted")).to_have_count(0)


def test_each_level_keeps_its_own_edits_and_undo(page):
    open_level(page, "Ash")
    enter(page, "move_limit", "9")
    open_level(page, "Birch")
    expect(page.get_by_role("button", name="Undo").filter(visible=True)).to_be_disabled()
    page.reload()
    press(page, "My levels")
    listed(page).first.click()
    expect(setting(page, "move_limit")).to_have_value("9")
    press(page, "Undo")
    expect(setting(page, "move_limit")).to_have_value("5")


def test_two_tabs_follow_each_other(page):
    open_level(page, "Ash")
    other = page.context.new_page()
    other.goto(page.url)
    enter(other, "move_limit", "11")
    expect(setting(page, "move_limit")).to_have_value("11")
    open_level(other, "Birch")
    enter(page, "move_limit", "12")
    enter(other, "move_limit", "13")
    for tab, limit in (page, "12"), (other, "13"):
        tab.reload()
        expect(setting(tab, "move_limit")).to_have_value(limit)
        press(tab, "My levels")
        expect(listed(tab)).to_have_text(["Ash", "Birch"])


def test_two_tabs_that_save_at_once_keep_both_versions(page):
    open_level(page, "Ash")
    other = page.context.new_page()
    other.goto(page.url)
    expect(setting(other, "name")).to_have_value("Ash")
    for tab, limit in (page, "21"), (other, "22"):
        tab.evaluate("() => { BroadcastChannel.prototype.postMessage = () => {}; }")
        enter(tab, "move_limit", limit)
    page.reload()
    press(page, "My levels")
    facts = page.locator(".my-levels .entry span > small")
    expect(facts).to_have_count(2)
    expect(facts.filter(has_text="21 moves")).to_contain_text("Another tab's version")
    expect(facts.filter(has_text="22 moves")).to_have_count(1)


def test_a_failed_save_is_shown_until_one_succeeds(page):
    open_level(page, "Ash")
    page.evaluate(
        """() => {
          const { commit, abort } = IDBTransaction.prototype;
          IDBTransaction.prototype.commit = function () {
            (window.isFull ? abort : commit).call(this);
          };
          window.isFull = true;
        }"""
    )
    enter(page, "move_limit", "8")
    expect(page.locator(".place")).to_contain_text("could not save")
    page.evaluate("window.isFull = false")
    enter(page, "move_limit", "9")
    expect(page.locator(".place")).to_have_text("ash.toml")
    page.reload()
    press(page, "My levels")
    expect(page.locator(".my-levels .entry")).to_have_count(1)
    expect(setting(page, "move_limit")).to_have_value("9")


def test_a_pack_shows_its_curve_and_downloads_whole(page, tmp_path):
    limits = {"Ash": 30, "Birch": 12, "Cedar": 2}
    texts = {f"{name.lower()}.toml": level_text(name, limit) for name, limit in limits.items()}
    open_files(page, texts)
    expect(setting(page, "name")).to_have_value("Ash")
    enter(page, "move_limit", "31")
    press(page, "My levels")
    expect(page.locator(".my-levels .chart circle")).to_have_count(3)
    rates = [float(text[:-1]) for text in page.locator(".my-levels b.rate").all_inner_texts()]
    assert rates[0] > rates[2] + 50 and rates == sorted(rates, reverse=True)
    with zipfile.ZipFile(saved(page, "Download pack", tmp_path)) as pack:
        files = {name: pack.read(name).decode() for name in pack.namelist()}
    assert files == texts | {"ash.toml": level_text("Ash", 31)}


def test_a_pack_in_one_file_comes_back_as_that_file(page, tmp_path):
    lines = [json.dumps({"name": name, "rules": "line", "size": [5, 5]}) + "\n" for name in "ABC"]
    open_files(page, {"world.jsonl": "".join(lines)})
    expect(setting(page, "name")).to_have_value("A")
    press(page, "My levels")
    act(page, "C")
    page.locator('[name="place"]').fill("1")
    page.keyboard.press("Enter")
    expect(listed(page)).to_have_text(["C", "A", "B"])
    path = saved(page, "Download pack", tmp_path)
    assert (path.name, path.read_text()) == ("world.jsonl", "".join(lines[2:] + lines[:2]))


def test_a_pack_is_made_on_the_page(page, tmp_path):
    open_level(page, "Ash")
    press(page, "My levels")
    press(page, "New pack")
    page.locator('[name="file name"]').fill("Woods")
    press(page, "Rename")
    press(page, "In no pack")
    act(page, "Ash")
    page.locator('.arrange [name="pack"]').select_option(label="Woods")
    press(page, "Woods")
    press(page, "New level")
    press(page, "My levels")
    act(page, "Woods", "Duplicate")
    press(page, "Woods-copy")
    path = saved(page, "Download pack", tmp_path)
    zipfile.ZipFile(path).extractall(tmp_path / "pack")
    assert path.name == "Woods-copy.zip"
    assert sorted(level.rules for level in tilelab.load_all(tmp_path / "pack")) == [
        "classic",
        "line",
    ]


def test_a_pasted_level_downloads_under_its_name(page, tmp_path):
    paste(page, POND, "Design")
    expect(setting(page, "name")).to_have_value("Pond")
    path = saved(page, "Download", tmp_path)
    assert (path.name.lower(), path.read_text()) == ("pond.toml", POND)


@pytest.mark.parametrize("name", ["commented", "no-refills", "scripted-colour"])
def test_a_download_differs_only_in_what_was_edited(page, tmp_path, name):
    given = FAULTS / f"{name}.toml"
    text, level = given.read_text("utf-8"), tilelab.load(given)
    open_files(page, {given.name: text})
    expect(page.locator(".place")).to_have_text(given.name)
    path = saved(page, "Download", tmp_path)
    assert (path.name, path.read_text("utf-8")) == (given.name, text)
    enter(page, "move_limit", "41")
    edited = text.replace(f"move_limit = {level.move_limit}", "move_limit = 41")
    assert saved(page, "Download", tmp_path).read_text("utf-8") == edited != text


@pytest.mark.parametrize("text", [POND, POND.replace("seed = 7", "#")], ids=["seeded", "unseeded"])
def test_trying_a_level_and_replaying_a_loss_leave_its_seed_alone(page, tmp_path, text):
    open_level(page, "Pond", text)
    for action in "Try it", "Replay a loss":
        press(page, action)
        expect(page.locator("#design")).to_be_hidden()
        expect(page.locator("main:not([hidden]) h1")).to_have_text("Pond")
        page.reload()
        expect(page.locator("main:not([hidden]) h1")).to_have_text("Pond")
        press(page, "Edit level")
        assert saved(page, "Download", tmp_path).read_text() == text
    press(page, "My levels")
    expect(listed(page)).to_have_text(["Pond"])


def test_a_file_that_is_played_first_keeps_its_comments(visit, tmp_path):
    page = visit("play")
    open_files(page, {"pond.toml": POND})
    expect(page.locator("#play h1")).to_have_text("Pond")
    at_rest(page)
    press(page, "Edit level")
    expect(setting(page, "name")).to_have_value("Pond")
    assert saved(page, "Download", tmp_path).read_text() == POND


def test_text_is_applied_and_is_never_dropped(page, tmp_path):
    open_level(page, "Pond", POND)
    press(page, "As text")
    area = page.locator(".as-text textarea")
    expect(area).to_have_value(POND)
    area.fill(mistyped := POND.replace("size = [5, 5]", "size = [4, 6  # wider"))
    press(page, "Apply")
    expect(page.locator(".as-text .problem")).to_contain_text("line")
    page.keyboard.press("Escape")
    page.reload()
    press(page, "As text")
    expect(area).to_have_value(mistyped)
    area.fill(mended := mistyped.replace("6  #", "6]  #"))
    press(page, "Apply")
    expect(area).to_have_count(0)
    expect(cell(page, (3, 5))).to_be_attached()
    assert saved(page, "Download", tmp_path).read_text() == mended
    press(page, "Undo")
    assert saved(page, "Download", tmp_path).read_text() == POND


def test_the_draft_of_an_earlier_release_joins_the_workspace(page, tmp_path):
    stored = json.loads((STORED / "v1-page" / "draft.json").read_text("utf-8"))
    page.evaluate(
        """(stored) => {
          for (const store of [localStorage, sessionStorage])
            for (const key in stored) store.setItem(key, JSON.stringify(stored[key]));
        }""",
        stored,
    )
    draft = stored["tilelab.draft"]
    for _ in range(2):
        page.reload()
        expect(setting(page, "name")).to_have_value(draft["level"]["name"])
        assert board(page) == draft["level"]["board"]
    assert tilelab.load(saved(page, "Download", tmp_path)) == tilelab.Level(**draft["level"])
    for action, level in ("Undo", draft["past"][-1]), ("Redo", draft["level"]):
        press(page, action)
        assert board(page) == level["board"]
    press(page, "Redo")
    assert board(page) == draft["future"][-1]["board"]
    press(page, "My levels")
    expect(listed(page)).to_have_count(1)


def test_a_stored_workspace_opens_whole(page, tmp_path):
    stored = json.loads((STORED / "v2-page" / "workspace.json").read_text("utf-8"))
    page.evaluate(
        """(records) => new Promise((resolve) => {
          indexedDB.open("tilelab").onsuccess = ({ target }) => {
            const transaction = target.result.transaction("workspace", "readwrite");
            for (const record of records) transaction.objectStore("workspace").add(record);
            transaction.oncomplete = () => resolve();
          };
        })""",
        stored["records"],
    )
    page.reload()
    press(page, "My levels")
    press(page, stored["pack"])
    with zipfile.ZipFile(saved(page, "Download pack", tmp_path)) as pack:
        assert {name: pack.read(name).decode() for name in pack.namelist()} == stored["files"]
