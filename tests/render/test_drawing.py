from dataclasses import replace
from io import BytesIO
from itertools import islice

import pytest
from PIL import Image, ImageChops, ImageStat
from rich.cells import cell_len

from tests.cases import cases
from tilelab import Game, Level
from tilelab._engine.results import Event
from tilelab._level.cells import SwapCell
from tilelab._level.model import Resolved
from tilelab._level.pieces import PIECES, Piece, Placed
from tilelab._render import artwork, gif
from tilelab._render.picture import Painter, board_image
from tilelab._render.scene import Scene, scene_as_written, scene_of, scenes_of
from tilelab._render.terminal import TerminalView
from tilelab._web.routes.legend import legend_of

SWAP = Level(rules="classic", board=["?"], colors=9, jelly=[[2]], locks=[[2]])
OCCUPANTS = [color + suffix for color in "123456789" for suffix in ("", "h", "v", "b")]
OCCUPANTS += [".", "#", "*", "~", "$", "@3", "@5", "x1", "x2", "x5"]
JELLY, LOCK = (piece for piece in PIECES if piece.name in ("jelly", "lock"))
NEW_PIECES = (
    Piece("vase", "block", "vase{}", "vases", max_layers=3),
    Piece("valve", "block", "&", "valves", falls=True),
    Piece("moss", "floor", "moss", "moss", max_layers=2, event="mow"),
    Piece("ice", "cover", "ice", "ice", max_layers=2),
)


def layered(floors, covers):
    """A tile with each number of layers of each of these, alone and together."""
    floors, covers = (
        [{}, *({(0, 0): Placed(piece, n)} for piece in pieces for n in (1, 2))]
        for pieces in (floors, covers)
    )
    return [Scene([["1"]], floor, cover) for floor in floors for cover in covers if floor or cover]


ONE_CELL_SCENES = [Scene([[name]]) for name in OCCUPANTS] + layered([JELLY], [LOCK])


def played(level, moves):
    game = Game(level, 1)
    while game.outcome == "playing" and len(game.turns) < moves:
        game.play(game.legal_moves()[0])
    return game


@pytest.mark.parametrize("name", ["swap_specials", "swap_blockers", "link_variants", "tap_best"])
def test_a_turns_last_scene_is_the_position(name):
    turns = 0
    for label, case in islice(cases(name), 0, None, 5):
        game = Game(Level(**case["level"]))
        while game.outcome == "playing" and len(game.turns) < 4:
            before = scene_of(game)
            *_, last = scenes_of(before, game.play(game.legal_moves()[-1]).events)
            assert replace(last, motion=(), wave=0) == scene_of(game), label
            turns += 1
    assert turns > 10


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_every_cell_has_its_own_text_of_one_width(encoding):
    view = TerminalView(SWAP, encoding=encoding, shapes=True)
    texts = [view.board(scene).plain.splitlines()[1] for scene in ONE_CELL_SCENES]
    assert len(set(texts)) == len(texts)
    assert len({cell_len(text) for text in texts}) == 1
    for scene in ONE_CELL_SCENES:
        texts += [entry.plain for entry in view.legend(scene)]
    assert "".join(texts).isascii() == (encoding == "ascii")
    for word in ("laser", "bomb", "rainbow", "crate", "chocolate", "ingredient", "jelly", "lock"):
        assert word in "".join(texts)


@pytest.mark.parametrize(
    ("name", "color"), [("red", artwork.RED), ("B", artwork.BLUE), ("绿", artwork.GREEN)]
)
def test_a_tile_that_is_named_for_a_color_is_drawn_in_it(name, color):
    sprite = Painter(Level([["cat", name]], rules="samegame")).sprite(name)
    assert sprite.getpixel((sprite.width // 2, sprite.height // 2))[:3] == color


def test_wide_names_keep_their_columns():
    level = Level(rules="link", board=[["萬", "cat", "🍎"], ["7", "#", "."]])
    rows = TerminalView(level).board(scene_as_written(level)).plain.splitlines()
    assert len({cell_len(row) for row in rows}) == 1
    assert rows[1].split() == ["0", "萬", "cat", "🍎"]


@pytest.mark.parametrize(
    ("encoding", "top", "side"), [("utf-8", "┌───┐", "│"), ("ascii", "+---+", "|")]
)
def test_a_path_is_drawn_round_its_turns(encoding, top, side):
    level = Level(rules="link", board=[".2.", "121"])
    path = (1, 0), (-1, 0), (-1, 2), (1, 2)
    scene = replace(scene_as_written(level), path=path, lit=frozenset({path[0], path[-1]}))
    drawing = TerminalView(level, encoding=encoding).board(scene, ring=True).plain
    assert [row.rstrip() for row in drawing.splitlines()[1:4]] == [
        f"     {top}",
        f"0    {side} 2 {side}",
        "1   >1 2>1",
    ]


def test_every_cell_has_its_own_picture():
    pictures = {Painter(SWAP).paint(scene).tobytes() for scene in ONE_CELL_SCENES}
    assert len(pictures) == len(ONE_CELL_SCENES)


def test_colors_differ_in_outline_and_link_kinds_in_grey():
    outlines = {Painter(SWAP).sprite(name).getchannel("A").tobytes() for name in "123456789"}
    assert len(outlines) == 9
    names = [chr(0x4E00 + number) for number in range(120)]
    painter = Painter(Level(rules="link", board=[names]))
    assert len({painter.sprite(name).convert("L").tobytes() for name in names}) == len(names)


@pytest.mark.parametrize("rules", ["classic", "link", "samegame"])
@pytest.mark.parametrize(("moves", "most_frames"), [(0, 9), (3, 600), (30, 9)])
def test_a_gif_is_bounded_and_ends_on_the_position(rules, moves, most_frames, monkeypatch):
    monkeypatch.setattr(gif, "MAX_FRAMES", most_frames)
    game = played(Level(rules=rules, size=(6, 6)), moves)
    expected = board_image(game)
    with Image.open(BytesIO(gif.gif_of(game))) as animation:
        assert min(moves, 3) < animation.n_frames <= most_frames
        animation.seek(animation.n_frames - 1)
        last = animation.convert("RGB").crop((0, 0, *expected.size))
    assert max(ImageStat.Stat(ImageChops.difference(last, expected)).mean) < 4


def test_a_new_row_of_the_table_gets_looks_of_its_own(monkeypatch):
    vase, valve, moss, ice = NEW_PIECES
    level = Level(rules="classic", board=["vase2 1"], colors=3)
    blocks = {
        piece.spelled(n): SwapCell(piece.name, layers=n, piece=piece)
        for piece in (vase, valve)
        for n in range(1, piece.max_layers + 1)
    }
    read = Resolved.read
    monkeypatch.setattr(Resolved, "pieces", PIECES + NEW_PIECES)
    monkeypatch.setattr(Resolved, "read", lambda spec, name: blocks.get(name) or read(spec, name))
    scenes = [Scene([[name]]) for name in (*blocks, "x1", "~", "1")]
    scenes = [
        replace(s, board=[[*s.board[0], "1"]]) for s in scenes + layered([JELLY, moss], [LOCK, ice])
    ]

    assert len({Painter(level).paint(scene).tobytes() for scene in scenes}) == len(scenes)
    for encoding in "utf-8", "ascii":
        view = TerminalView(level, encoding=encoding)
        assert len({view.board(scene).plain for scene in scenes}) == len(scenes)
        legend = " ".join(entry.plain for scene in scenes for entry in view.legend(scene))
        assert all(piece.name in legend for piece in NEW_PIECES)
    assert [legend_of(level)[text].occupant for text in ("vase3", "&")] == ["vase", "valve"]

    before = Scene([["1"]], {(0, 0): Placed(moss, 1)}, {(0, 0): Placed(ice, 2)})
    events = [Event(kind=piece.event, wave=1, cells=((0, 0),)) for piece in (moss, ice)]
    *_, after = scenes_of(before, events)
    assert (after.floors, after.covers) == ({}, {(0, 0): Placed(ice, 1)})
