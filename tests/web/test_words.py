"""The page's languages, and its wording of the server's messages."""

import ast
import re

from playwright.sync_api import expect

from tests.lab.test_check import FAULTS
from tests.web.driving import press
from tilelab._web.server import STATIC

LINK = {"rules": "link", "board": ["1 2 .", "2 1 ."]}
MISTYPED = [
    "",
    "1 2 3\n1 2",
    "1 2\n1",
    "[1, 2, 2, 1]",
    "[[1, 2], [2, 1]",
    'rules = "clasic"\nsize = [5, 5]',
    'rules = "line"\nsize = [5, 5]\ncolours = 5',
    'rules = "line"\nsize = [40, 5]',
    'rules = "line"\nsize = [5, 5]\ncolors = 12',
    'rules = "line"\nsize = [5, 5]\nmove_limit = 0',
    'rules = "line"\nsize = [5, 5]\ngoals = { colors = { 8 = 1 } }',
]
UNPLAYABLE = [
    {"rules": "line", "board": ["1 1 1", "2 3 2"]},
    {"rules": "line", "size": [5, 5], "colors": 1},
    {"rules": "link", "size": [70, 70]},
]
WORD = "async (all) => all.map((await import('/js/words.js')).worded)"


def entries(name):
    sources = (path.read_text(encoding="utf-8") for path in (STATIC / "js" / "lang").iterdir())
    source = "".join(re.findall(rf"(?s)const {name} = {{.*?}};\n", "".join(sources)))
    found = re.findall(r"""^  (\w+|".*?"|'.*?'):\s+(".*"),$""", source, re.MULTILINE)
    texts = {key if key.isidentifier() else ast.literal_eval(key): text for key, text in found}
    assert len(texts) == len(found), "a key is given twice"
    return texts


def blanks(text):
    return set(re.findall(r"{\w+}", text))


def test_chinese_has_every_text_with_the_same_blanks(api):
    ids = [entry["id"] for entry in api.get("_catalog").json()["levels"]]
    bundled = {f"{part}.{name}": set() for name in ids for part in ("level", "about")}
    chinese, english = ({k: blanks(t) for k, t in entries(name).items()} for name in ("zh", "en"))
    assert chinese == english | bundled


def ordinary_answers(api):
    for level, *_ in FAULTS:
        yield api.post("check", json={"level": level.to_dict()})
    for text in [*MISTYPED, "0 1 2 0\n0 1 2 0\n1 1 2 2"]:
        yield api.post("read?rules=link", content=text)
    for level in UNPLAYABLE:
        yield api.post("position", json={"level": level})
    level = LINK | {"board": ["1 2 . 3 3", "2 1 . 4 4"]}
    for move in [[0, 0], [1, 1]], [[0, 0], [0, 1]], [[0, 0], [0, 2]], [[0, 0], [9, 9]]:
        yield api.post("replay", json={"level": level | {"moves": [move]}})
        yield api.post("play", json={"level": level, "move": move})
    for level in LINK, {"rules": "samegame", "size": [2, 2]}:
        yield api.post("tune", json={"level": level, "win_rate": 0.99})
    yield api.post("solve", json={"level": LINK | {"board": ["1 1 2"]}})
    yield api.post("scan?rules=link", content=b"")


def sentences_in(data):
    """Each text of an answer that is meant for a person."""
    found = [data.get(key) for key in ("error", "reason", "note", "message", "remedy")]
    for part in data.get("fault"), *data.get("errors", ()), *data.get("warnings", ()):
        found += sentences_in(part) if isinstance(part, dict) else [part]
    return list(filter(None, found))


def test_an_answer_gives_the_code_of_each_message_by_its_place(api):
    answer = api.post("check", json={"level": LINK | {"board": ["1 1 2"]}}).json()
    assert answer["errors"][0]["message"] == "kind '2' has an odd number of tiles, 1: (0, 2)"
    problem = {"code": "odd_kind", "params": {"kinds": "'2'", "n": "1"}}
    assert answer["messages"] == {
        "/errors/0/message": {
            "code": "finding_cells",
            "params": {"problem": problem, "cells": "(0, 2)"},
        },
        "/errors/0/remedy": {"code": "odd_kind_remedy", "params": {}},
    }
    assert api.post("nowhere").json()["messages"]["/error"]["code"] == "http_refusal"
    assert "messages" not in api.post("replay", json={"level": LINK}).json()


def test_the_english_page_words_a_message_as_the_server_does(visit, api):
    answers = [api.post("check", json={"level": level.to_dict()}).json() for level, *_ in FAULTS]
    coded = [message for answer in answers for message in answer["messages"].values()]
    assert visit().evaluate(WORD, coded) == [text for a in answers for text in sentences_in(a)]


def test_ordinary_messages_leave_no_english_on_the_chinese_page(visit, api):
    answers = [answer.json() for answer in ordinary_answers(api)]
    assert [a for a in answers if not 0 < len(sentences_in(a)) == len(a.get("messages", ()))] == []
    page = visit(locale="zh-CN")
    texts = page.evaluate(WORD, [message for a in answers for message in a["messages"].values()])
    english = re.compile(r"[a-z]{2} [a-z(\d]|\d [a-z]{2}|^[^一-鿿]*$")
    assert list(filter(english.search, texts)) == []

    press(page, "打开")
    page.locator("dialog textarea").fill('rules = "line"\nboard = ["1 1 1", "? ? ?"]')
    press(page, "求解")
    expect(page.locator("dialog .problem")).to_contain_text("已经有可消除的组合")
    press(page, "设计")
    expect(page.locator(".findings p").last).to_have_text("请换掉其中一个方块。")
