"""The Open dialog, and the form for a game of any size."""

import io
import json
import zipfile

import pytest
from playwright.sync_api import expect

import tilelab
from tests.web.driving import board, click_move, paste, press, saved

DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer }));
}"""
PACK = {f"{n}.json": json.dumps({"rules": "link", "board": [[n, n]]}) for n in (1, 2, 3)}


def pick(page, name, content, kind=""):
    file = {"name": name, "mimeType": kind, "buffer": content}
    page.locator("dialog [type=file]").set_input_files(file)


def problem(page):
    return page.locator("dialog [role=alert]")


def test_ctrl_v_works_as_soon_as_the_dialog_opens(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    press(page, "Open")
    for text in "1 1\n2 2", "3 3":
        page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        page.keyboard.press("Control+v")
        expect(page.locator("dialog textarea")).to_have_value(text)
        page.locator("dialog summary").click()  # and with the focus elsewhere


def test_a_pasted_grid_takes_options_and_a_refusal_keeps_them(visit, tmp_path):
    page = visit()
    press(page, "Open")
    dialog = page.locator("dialog")
    dialog.locator("textarea").fill("1 2\n3 3\n1 2")
    dialog.locator("summary").click()
    dialog.get_by_label("Gravity").select_option("down")
    dialog.locator("[name=ring]").uncheck()
    dialog.locator("[name=alike]").fill("1, 2")
    dialog.get_by_label("Shuffles").fill("lots")
    press(page, "Play")
    expect(problem(page)).to_contain_text("Shuffles: expected a whole number")
    dialog.get_by_label("Shuffles").fill("2")
    press(page, "Play")
    expect(dialog).to_have_count(0)
    click_move(page, [(1, 0), (1, 1)])
    assert board(page) == [[".", "."], ["1", "2"], ["1", "2"]]
    options = tilelab.load(saved(page, "Save record", tmp_path)).to_dict()["options"]
    assert options == {"gravity": "down", "ring": False, "alike": [["1", "2"]], "shuffles": 2}

    paste(page, {"rules": "link", "board": ["1 1"]}, "Play")  # a level has its own
    expect(page.locator("#play .cell")).to_have_count(2)
    assert tilelab.load(saved(page, "Save record", tmp_path)).options == {}
    press(page, "Open")
    expect(dialog.get_by_label("Gravity")).to_be_visible()
    expect(dialog.get_by_label("Gravity")).to_have_value("down")


def test_a_file_of_the_wrong_type_is_named_and_only_a_grid_asks_for_rules(visit):
    page = visit()
    press(page, "Open")
    page.locator("dialog textarea").fill("1 1")
    for name, content, kind, words in [
        ("notes.pdf", b"%PDF-1.7", "application/pdf", "notes.pdf is the wrong type"),
        ("page.html", b"<p>1 2</p>", "text/html", "page.html is the wrong type"),
        ("save.dat", bytes(range(256)), "application/octet-stream", "save.dat: this is not a text"),
    ]:
        pick(page, name, content, kind)
        expect(problem(page)).to_contain_text(words)
        expect(page.locator("dialog textarea")).to_be_visible()
        expect(page.locator("dialog textarea")).to_have_value("1 1")
    pick(page, "grid.csv", b"1,2\r\n1,2\r\n", "application/vnd.ms-excel")
    expect(problem(page)).to_contain_text("Choose its rules")
    press(page, "Play")
    expect(page.locator("#play .cell")).to_have_count(4)
    assert board(page) == [["1", "2"], ["1", "2"]]


@pytest.mark.parametrize("zipped", [False, True])
def test_several_files_or_a_zip_are_a_pack(visit, zipped):
    page = visit()
    if zipped:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for name, text in PACK.items():
                archive.writestr(name, text)
        press(page, "Open")
        pick(page, "pack.zip", data.getvalue(), "application/zip")
    else:
        page.evaluate(DROP, [*map(list, PACK.items())])
    expect(page.locator(".notices")).to_contain_text("first of 3 levels. Design holds them all")
    expect(page.locator("#play .cell")).to_have_count(2)
    expect(page.locator("#play")).to_be_visible()
    assert board(page) == [["1", "1"]]


def test_a_refused_custom_game_keeps_its_form(visit, tmp_path):
    page = visit()
    press(page, "Levels")
    page.get_by_text("Other rules and sizes").click()
    form = page.locator(".custom")
    form.locator("summary").click()
    form.get_by_label("Gravity").select_option("up")
    for rows, words in ("", "Rows: enter a whole"), ("70", "at most 62"), ("2.5", "Rows: enter"):
        form.locator("[name=rows]").fill(rows)
        press(page, "Deal")
        expect(form.locator(".problem")).to_contain_text(words)
    form.locator("[name=rows]").fill("2")
    press(page, "Deal")
    expect(page.locator("#play .cell")).to_have_count(28)
    assert tilelab.load(saved(page, "Save record", tmp_path)).options == {"gravity": "up"}
