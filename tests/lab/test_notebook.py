"""What IPython's display protocol is given."""

import base64
import io
import pickle
import re
import subprocess
import sys
from dataclasses import replace
from html import unescape
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import tilelab
from tilelab import Game, Level, LinkIndex
from tilelab._displayed import DisplayedList
from tilelab._render.picture import board_image

MARKUP = "<script>&amp;\x1b"


def shown(value):
    """The text and the pictures. Nothing but the expected elements may be there."""
    html = value._repr_html_()
    assert set(re.findall(r"</?(\w+)", html)) <= {"pre", "b", "img", "div"}
    pictures = re.findall(r'src="data:image/png;base64,(.*?)"', html)
    images = [Image.open(io.BytesIO(base64.b64decode(picture))) for picture in pictures]
    return unescape(re.sub("<.*?>", "", html.replace("</pre>", "\n"))), images


@pytest.fixture(scope="module")
def level():
    return tilelab.load("09-crates").replace(name=MARKUP, meta={"approximations": ["<i>no wind"]})


def test_a_level_and_its_game(level):
    text, [written] = shown(level)
    assert "<script>&amp;\\x1b" in text and f"move_limit: {level.move_limit}" in text
    game = Game(level)
    game.play(game.legal_moves()[0])
    text, [position] = shown(game)
    assert f"moves left {level.move_limit - 1}" in text
    assert position.convert("RGB") == board_image(game).quantize().convert("RGB")
    assert position.size == written.size
    assert shown(tilelab.replay(game.record()))[1][0].tobytes() == position.tobytes()
    faulty = tilelab.replay(level.replace(moves=[[[0, 0], [5, 5]]]))
    assert "not valid. Move 0" in shown(faulty)[0]


def test_a_cell_to_be_dealt_does_not_look_empty():
    dealt, empty = (shown(Level([[1, 1, cell, cell]], rules="link"))[1][0] for cell in "?.")
    assert dealt.convert("RGB") != empty.convert("RGB")


def test_kinds_that_do_not_fit_on_a_tile_are_named():
    level = Level([["猫", "<b>long", "a", "0"]], rules="link", empty=".")
    for value in level, Game(level), LinkIndex(level):
        assert re.findall(r"#\d is (\S+)", shown(value)[0]) == ["<b>long", "猫"]
    assert "'<b>long'" in shown(tilelab.solve(level))[0]
    assert "<b>long" in shown(tilelab.check(level))[0]


def test_a_huge_board_shows_a_corner():
    level = Level(np.ones((1000, 40), int), rules="link")
    for value in level, LinkIndex(level), Game(Level(np.ones((62, 62), int), rules="link")):
        text, [picture] = shown(value)
        assert "top left 32x32" in text and max(picture.size) < 800
    texts, small = [], Level(["11"], rules="link")
    for value in level, small:
        value._repr_pretty_(SimpleNamespace(text=texts.append), False)
    assert texts == ["<Level link 1000x40>", repr(small)]


def test_a_long_line_shows_its_ends():
    moves = [((0, at), (1, at)) for at in range(1000)]
    text, _ = shown(tilelab.Solution("solved", moves, 0, 1, 0.5))
    assert "solved: 1,000 moves" in text and "940 more lines" in text and "(1, 999)" in text


def test_the_labs_results(level):
    playtest = tilelab.playtest(level, games=20, jobs=1)
    assert f"{playtest.win_rate:.1%}" in shown(playtest)[0]
    tuning = tilelab.tune(level, 0.5, vary="moves", games=20, jobs=1)
    assert f"won {tuning.win_rate:.1%}" in shown(tuning)[0] and shown(tuning)[1]
    for result in playtest, tuning, tilelab.compare(level, level, games=2), tilelab.check(level):
        assert "approximation: <i>no wind" in shown(result)[0]
    model = tilelab.calibrate([level] * 10, dict.fromkeys(range(10), (9, 4)), games=2, jobs=1)
    assert "Fitted to 10 levels" in shown(model)[0]


def test_lists_of_results(level):
    ranking = tilelab.seeds(level, 3, games=2, jobs=1)
    assert re.findall(r"^ +(\d+) ", shown(ranking)[0], re.M) == [str(row.seed) for row in ranking]
    assert pickle.loads(pickle.dumps(ranking)) == ranking == list(ranking)
    assert repr(ranking) == repr(list(ranking))
    ranking.append("something else")
    assert ranking._repr_html_() is DisplayedList()._repr_html_() is None
    made = tilelab.generate(level, 1, 0.5, games=20, jobs=1)
    made += [replace(made[0], reached=False)] * 13
    text, pictures = shown(made)
    assert len(pictures) == 12 and "NOT reached" in text and "2 more" in text


def test_no_extra_is_needed():
    extras = [
        "jinja2",
        "matplotlib",
        "fastapi",
        "pydantic",
        "gymnasium",
        "cv2",
        "dask",
        "distributed",
        "IPython",
    ]
    code = f"""
import sys
sys.modules.update(dict.fromkeys({extras}))
import tilelab
assert "<img" in tilelab.load("09-crates")._repr_html_()
"""
    subprocess.run([sys.executable, "-c", code], check=True)
