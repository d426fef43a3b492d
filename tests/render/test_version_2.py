from dataclasses import replace
from io import BytesIO
from itertools import pairwise
from math import dist

import pytest
from PIL import Image, ImageChops, ImageStat
from rich.cells import cell_len

from tests.showcase import COLLAPSE, FLOW, PIECES
from tilelab import Game, Level
from tilelab._engine.results import Event
from tilelab._level.model import resolved
from tilelab._level.pieces import Placed
from tilelab._render.gif import gif_of
from tilelab._render.looks import piece_looks
from tilelab._render.picture import Painter, board_image
from tilelab._render.routes import Routes, point_on
from tilelab._render.scene import Scene, scene_as_written, scene_of, scenes_of
from tilelab._render.terminal import TerminalView


def turns(level, seed=1):
    """Each turn's scenes, and the game after it."""
    game = Game(level, seed)
    while game.outcome == "playing":
        before, moves = scene_of(game), game.legal_moves()
        yield list(scenes_of(before, game.play(moves[seed * 7 % len(moves)]).events)), game


@pytest.mark.parametrize("level", [PIECES, FLOW, COLLAPSE])
def test_scenes_follow_the_game_and_keep_their_columns(level):
    views = [TerminalView(level, encoding=encoding) for encoding in ("utf-8", "ascii")]
    for seed in range(3):
        for scenes, game in turns(level, seed):
            assert replace(scenes[-1], motion=(), wave=0) == scene_of(game)
            for view in views:
                rows = [row for s in scenes[:4] for row in view.board(s).plain.splitlines()]
                assert len(set(map(cell_len, rows))) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_the_legend_names_everything(encoding):
    text = ""
    for level in PIECES, FLOW:
        view, game = TerminalView(level, encoding=encoding), Game(level)
        parts = view.board(scene_of(game)), *view.legend(scene_of(game)), *view.standing(game)
        text += "\n".join(part.plain for part in parts)
    assert text.isascii() == (encoding == "ascii")
    for word in (
        *(name for name in PIECES.pieces if name.isascii()),
        *("propeller", "row laser", "large block", "shell", "ice", "carpet", "timer", "portal"),
        *("tiles fall right", "mailbox 0/30", "crate and its layers", "exits: 0,4 5,1"),
    ):
        assert word in text


def test_everything_has_its_own_look_whatever_it_is_named():
    names = "crate", "plain", "h", "box", "boxes", "xylophone", "箱", "桶"
    layers = {"jelly": "floor", "lock": "lock", "locks": "shell", "look": "ice"}
    pieces = {name: {} for name in names} | {name: {"kind": k} for name, k in layers.items()}
    level = Level(rules="modern", board=["? ?"], colors=["B", "H", "C1"], pieces=pieces)
    spec = resolved(level)
    assert len({piece_looks(level)[piece].tint for piece in spec.declared.values()}) == 12
    cells = [f"{name}:{n}" for name in names for n in (1, 2)]
    cells += ["x1", "B", "H", "C1", "*", "*h", "*v", "*b", "*p", "Bp", "Bh"]
    scenes = [Scene([[name, "B"]]) for name in cells]
    plain, at = Scene([["B", "B"]]), (0, 0)
    for piece in (piece for piece in spec.pieces if piece.slot != "block"):
        scenes.append(replace(plain, **{f"{piece.slot}s": {at: Placed(piece, 1)}}))
    scenes += [replace(plain, carpet={at}), *(replace(plain, timers={at: n}) for n in (1, 63))]
    assert len({Painter(level).paint(scene).tobytes() for scene in scenes}) == len(scenes)
    for encoding in "utf-8", "ascii":
        view = TerminalView(level, encoding=encoding)
        assert len({view.board(scene).plain for scene in scenes}) == len(scenes)


def test_a_name_is_never_read_as_markup():
    name = "a[red]{0}"
    level = Level(
        rules="modern",
        board=[[name, "?", "?", "?"], *[["?"] * 4] * 3],
        pieces={name: {}},
        goals={"pieces": {name: 1}},
    )
    view, game = TerminalView(level), Game(level)
    texts = [entry.plain for entry in (*view.legend(scene_of(game)), *view.standing(game))]
    assert sum(name in text for text in [*texts, str(game)]) == 3


def test_large_blocks_side_by_side_are_told_apart():
    wide, tall = (
        Level(rules="modern", board=["a a", "a a"], pieces={"a": {"size": size}})
        for size in ([1, 2], [2, 1])
    )
    assert TerminalView(wide).board(scene_as_written(wide)).plain.split()[2:] == [
        *("0", "A1", "░░", "1", "A1", "░░")
    ]
    for level, is_joined in (wide, True), (tall, False):
        picture = Painter(level).paint(scene_as_written(level))
        seam, inside = picture.getpixel((48, 16)), picture.getpixel((38, 14))
        assert (seam == inside) == is_joined


def test_a_fall_keeps_to_its_chain():
    fall = Event("fall", 1, ((4, 0), (5, 4)), to=((1, 1), (4, 5)))
    routes = Routes(FLOW).of([fall, Event("spawn", 1, ((0, 2), (1, 2)), tiles=("1", "2"))])
    assert [point_on(routes[1, 1], n / 3) for n in range(4)] == [(4, 0), (5, 0), (0, 1), (1, 1)]
    points = [point_on(routes[1, 1], n / 50) for n in range(51)]
    assert sum(dist(*pair) > 0.1 for pair in pairwise(points)) == 1
    assert point_on(routes[4, 5], 0.5) == (5, 5)
    assert [point_on(routes[0, 2], share) for share in (0.25, 0.75)] == [None, (-0.5, 2)]
    assert point_on(routes[1, 2], 0.5) == (0, 2)


def test_a_propeller_is_seen_in_flight():
    game = Game(PIECES)
    scenes = scenes_of(scene_of(game), game.play((1, 2)).events)
    scene = next(scene for scene in scenes if scene.flights)
    [(origin, target)] = scene.flights
    assert origin == (1, 2) and target in scene.lit
    assert len({Painter(PIECES).paint(scene, travelled=t).tobytes() for t in (0.3, 0.6, 1)}) == 3


@pytest.mark.parametrize("level", [PIECES, FLOW, COLLAPSE])
def test_a_gif_ends_on_the_position(level):
    *_, (_, game) = turns(level.replace(move_limit=1))
    expected = board_image(game)
    with Image.open(BytesIO(gif_of(game))) as animation:
        animation.seek(animation.n_frames - 1)
        last = animation.convert("RGB").crop((0, 0, *expected.size))
    assert max(ImageStat.Stat(ImageChops.difference(last, expected)).mean) < 6
