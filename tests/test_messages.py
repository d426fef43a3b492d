"""The catalog of messages agrees with itself, and with the source."""

import ast
import pickle
import re
import tomllib
from collections import Counter
from pathlib import Path
from string import Formatter

import tilelab
from tilelab._messages import Message, catalog

PACKAGE = Path(tilelab.__file__).parent
NODES = [node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]


def blanks(wording):
    return {name for _, name, _, _ in Formatter().parse(wording) if name is not None}


def calls(function):
    return [n for n in NODES if isinstance(n, ast.Call) and getattr(n.func, "id", "") == function]


def literals(node):
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_no_code_is_worded_twice():
    files = (PACKAGE / "_messages").glob("*.toml")
    counts = Counter(code for file in files for code in tomllib.loads(file.read_text("utf-8")))
    assert [code for code, count in counts.items() if count > 1] == []


def test_every_code_has_chinese_and_no_blank_that_the_english_lacks():
    for code, wordings in catalog().items():
        assert {"en", "zh"} <= wordings.keys() <= {"en", "zh", "page"}, code
        assert all(map(str.isidentifier, blanks(wordings["en"]))), code
        assert all(blanks(text) <= blanks(wordings["en"]) for text in wordings.values()), code


def test_every_code_in_the_source_is_worded_and_given_its_parameters():
    used = [(code, call) for call in calls("Message") for code in literals(call.args[0])]
    used += [(code, call) for call in calls("invalid") for code in literals(call.args[0])]
    used += [(code, call) for call in calls("finding") for code in literals(call.args[:2][-1])]
    assert len(used) > 50
    for code, call in used:
        given = {keyword.arg for keyword in call.keywords}
        assert code in catalog()
        assert None in given or blanks(catalog()[code]["en"]) <= given, code


def test_every_worded_code_is_in_the_source():
    said = {node.value for node in NODES if isinstance(node, ast.Constant)}
    built = [
        "".join(part.value if isinstance(part, ast.Constant) else r"\w+" for part in code.values)
        for code in (call.args[0] for call in calls("Message") + calls("invalid"))
        if isinstance(code, ast.JoinedStr)
    ]
    unused = [code for code in catalog() if not {code, code.removesuffix("_remedy")} & said]
    assert [code for code in unused if not re.fullmatch("|".join(built), code)] == []


def test_a_message_keeps_its_code_through_pickling():
    message = Message("at", place=Message("cell", row=1, col=2), problem="odd")
    copy = pickle.loads(pickle.dumps(message))
    assert (copy, copy.to_dict()) == ("cell (1, 2): odd", message.to_dict())
