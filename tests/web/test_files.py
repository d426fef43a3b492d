"""The page's routes for files, over HTTP. tests/formats has what they do to each kind of file."""

import base64

LEVEL = '# Ours\nrules = "line"\nsize = [3, 3]\nmove_limit = 5  # tight\n'


def file(name, text):
    return {"name": name, "base64": base64.b64encode(text.encode()).decode()}


def test_a_file_is_opened_edited_as_data_and_as_text_and_downloaded(api):
    answer = api.post("_open", json={"files": [file("关 1.toml", LEVEL)]}).json()
    [origin] = answer["levels"]
    assert (origin["file"], answer["pack"], answer["warnings"]) == ("关 1.toml", None, [])
    origin["level"]["move_limit"] = 6
    text = api.post("_text", json=origin).json()["text"].replace("Ours", "Mine")
    origin |= api.post("_apply", json={"text": text, "source": origin["source"]}).json()
    saved = api.post("_download", json={"levels": [origin], "pack": None}).json()
    wanted = file("", LEVEL.replace("5", "6").replace("Ours", "Mine"))["base64"]
    assert saved == {"file": "关 1.toml", "base64": wanted}


def test_a_pasted_grid_needs_rules_and_comes_back_as_it_was(api):
    asked = {"text": "猫 犬\n犬 猫\n"}
    refused = api.post("_open", json=asked)
    assert (refused.status_code, refused.json()["messages"]["/error"]["code"]) == (
        422,
        "needs_rules",
    )
    answer = api.post(
        "_open", json=asked | {"rules": "link", "options": {"gravity": "down"}}
    ).json()
    [origin] = answer["levels"]
    assert (origin["file"], origin["level"]["options"]) == (None, {"gravity": "down"})
    saved = api.post("_download", json=answer).json()
    assert saved == {"file": "level.txt", "base64": file("", asked["text"])["base64"]}


def test_a_pack_has_coded_warnings_and_may_exceed_the_limit_of_other_bodies(api):
    files = [file("a.toml", LEVEL + "#" * 3_000_000), file("b.pdf", "%PDF-1.7")]
    answer = api.post("_open", json={"files": files}).json()
    assert answer["messages"]["/warnings/0"]["code"] == "file_passed_over"
    assert api.post("_download", json=answer).json()["file"] == "levels.zip"
