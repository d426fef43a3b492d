"""The page's languages, and its wording of the server's messages."""

import ast
import re

import pytest
from playwright.sync_api import expect

from tests.lab.test_check import FAULTS
from tests.web.driving import press
from tilelab._web.app import STATIC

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
REWORD = "async (all) => all.map((await import('/js/words.js')).reworded)"


def entries(name):
    source = (STATIC / "js" / "lang" / f"{name}.js").read_text(encoding="utf-8")
    found = re.findall(r"""^  (\w+|".*?"|'.*?'):\s+(".*"),$""", source, re.MULTILINE)
    return {key if key.isidentifier() else ast.literal_eval(key): text for key, text in found}


def blanks(text):
    return set(re.findall(r"{\w+}", text))


def test_chinese_has_every_text_with_the_same_blanks(api):
    ids = [entry["id"] for entry in api.get("_catalog").json()["levels"]]
    bundled = {f"{part}.{name}": set() for name in ids for part in ("level", "about")}
    chinese, english = ({k: blanks(t) for k, t in entries(name).items()} for name in ("zh", "en"))
    assert chinese == english | bundled


@pytest.mark.parametrize("name", ["server-en", "server-zh"])
def test_the_server_still_has_the_words_of_each_reworded_clause(name):
    trees = (ast.parse(path.read_bytes()) for path in STATIC.parents[1].rglob("*.py"))
    said = "\n".join(
        str(node.value)
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant)
    )
    clauses = entries(name)
    assert len(clauses) > 2
    assert all(blanks(ours) <= blanks(clause) for clause, ours in clauses.items())
    phrases = {words.strip(" ,()") for clause in clauses for words in re.split(r"{\w+}|, ", clause)}
    assert [phrase for phrase in phrases if phrase not in said] == []


def ordinary_messages(api):
    for level, *_ in FAULTS:
        found = api.post("check", json={"level": level.to_dict()}).json()
        for finding in found["errors"] + found["warnings"]:
            yield from (finding["message"], finding["remedy"])
    for text in MISTYPED:
        yield api.post("read?rules=link", content=text).json()["error"]
    yield from api.post("read?rules=link", content="0 1 2 0\n0 1 2 0\n1 1 2 2").json()["warnings"]
    for level in UNPLAYABLE:
        yield api.post("position", json={"level": level}).json()["error"]
    for move in [[0, 0], [1, 1]], [[0, 0], [0, 1]], [[0, 0], [0, 2]], [[0, 0], [9, 9]]:
        level = LINK | {"board": ["1 2 . 3 3", "2 1 . 4 4"], "moves": [move]}
        yield api.post("replay", json={"level": level}).json()["fault"]["reason"]
    for level in LINK, {"rules": "samegame", "size": [2, 2]}:
        yield api.post("tune", json={"level": level, "win_rate": 0.99}).json()["note"]
    yield api.post("scan?rules=link", content=b"").json()["error"]


def test_ordinary_messages_leave_no_english_on_the_chinese_page(visit, api):
    page = visit(locale="zh-CN")
    for text in page.evaluate(REWORD, list(ordinary_messages(api))):
        assert not re.search(r"[a-z]{2} [a-z(\d]|\d [a-z]{2}", text), text
        assert re.search("[一-鿿]", text), text
    assert page.evaluate(REWORD, ["line 2: new words"]) == ["第 2 行：new words"]

    press(page, "打开")
    page.locator("dialog textarea").fill('rules = "line"\nboard = ["1 1 1", "? ? ?"]')
    press(page, "求解")
    expect(page.locator("dialog .problem")).to_contain_text("已经有可消除的组合")
    press(page, "设计")
    expect(page.locator(".findings p").last).to_have_text("请换掉其中一个方块。")
