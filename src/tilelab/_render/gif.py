"""A game as an animated GIF.

Pillow holds every frame until it writes the file, so the frames have a budget. A game that is too
long for it loses first its smooth movement, then its waves, and then some of its turns.
"""

from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import chain, islice
from typing import NamedTuple

from PIL import Image

from tilelab._game.game import Game
from tilelab._level.model import resolved
from tilelab._render.picture import Painter
from tilelab._render.scene import Scene, scene_of, scenes_of

MAX_FRAMES = 600
#: Stills have little in common, so each costs many bytes.
_MAX_STILLS = 60
_MAX_PIXELS = 70_000_000
_PALETTE_SIZE, _PALETTE_SAMPLES = 127, 8
#: How far moving tiles have come in the frames between two scenes: they gather speed.
_GLIDE = (0.2, 0.55)
#: The same for propellers.
_FLIGHT = (0.15, 0.35, 0.55, 0.75, 0.9)
# In milliseconds.
_GLIDING, _CHANGE, _HIGHLIGHT, _REST, _START, _END = 50, 90, 260, 300, 700, 2000


class _Frame(NamedTuple):
    scene: Scene
    moves_played: int
    milliseconds: int
    travelled: float = 1.0


def _animated(game: Game, glide: tuple[float, ...]) -> Iterator[_Frame]:
    again = Game(game.level, game.seed)
    for number, turn in enumerate(game.turns, 1):
        before = scene_of(again)
        for scene in scenes_of(before, again.play(turn.move).events):
            for travelled in _FLIGHT if glide and scene.flights else glide if scene.motion else ():
                yield _Frame(scene, number, _GLIDING, travelled)
            yield _Frame(scene, number, _HIGHLIGHT if scene.lit else _CHANGE)


def _stills(game: Game, most: int) -> Iterator[_Frame]:
    again = Game(game.level, game.seed)
    turns = game.turns
    stride = -(-len(turns) // most)
    for number, turn in enumerate(turns, 1):
        again.play(turn.move)
        if number % stride == 0:
            yield _Frame(scene_of(again), number, _REST)


def _storyboard(game: Game, most: int) -> list[_Frame]:
    """At most `most` frames, from the game's start to its position."""
    between = most - 2
    waves = sum(turn.waves for turn in game.turns)
    for glide in (_GLIDE, ()) if 2 * waves <= between else ():  # a wave is two scenes at least
        frames = list(islice(_animated(game, glide), between + 1))
        if len(frames) <= between:
            break
    else:
        frames = list(_stills(game, min(between, _MAX_STILLS)))
    first = _Frame(scene_of(Game(game.level, game.seed)), 0, _START)
    return [first, *frames, _Frame(scene_of(game), len(game.turns), _END)]


def _palette(painter: Painter, frames: list[_Frame]) -> Image.Image:
    """One palette for the whole file, so that pixels which stay the same cost nothing."""
    lit = [frame for frame in frames if frame.scene.lit]
    chosen = [*frames[:: -(-len(frames) // _PALETTE_SAMPLES)], *lit[:1]]
    names = sorted({name for frame in frames for name in chain(*frame.scene.board)})
    width, height = painter.size
    sheet = Image.new("RGB", (width, height * len(chosen)))
    for number, frame in enumerate(chosen):
        sheet.paste(painter.paint(frame.scene, caption="Move"), (0, number * height))
    # A special may show in none of the samples.
    side = min(painter.sprite(name).width for name in names)
    for number, name in enumerate(names):
        sprite = painter.sprite(name)
        row, col = divmod(number, width // side)
        sheet.paste(sprite, (col * side, row * side), sprite)
    return sheet.quantize(_PALETTE_SIZE, Image.Quantize.FASTOCTREE)


def _caption(game: Game, frame: _Frame, is_last: bool) -> str:
    parts = [f"Move {frame.moves_played}/{len(game.turns)}"]
    if resolved(game.level).traits.has_score:
        parts.append(f"Score {frame.scene.score:,}")
    if is_last and game.outcome != "playing":
        parts.append(game.outcome.replace("_", " ").capitalize())
    return "    ".join(parts)


def gif_of(game: Game, progress: Callable[[str], None] = lambda _: None) -> bytes:
    """The game from its start to its position. `progress` hears of each frame drawn."""
    painter = Painter(game.level, captioned=True)
    width, height = painter.size
    frames = _storyboard(game, min(MAX_FRAMES, _MAX_PIXELS // (width * height)))
    palette = _palette(painter, frames)

    def pictures() -> Iterator[Image.Image]:
        for number, frame in enumerate(frames, 1):
            caption = _caption(game, frame, number == len(frames))
            picture = painter.paint(frame.scene, travelled=frame.travelled, caption=caption)
            progress(f"Drawing frame {number} of {len(frames)}")
            yield picture.quantize(palette=palette, dither=Image.Dither.NONE)

    stream, rest = BytesIO(), pictures()
    next(rest).save(
        stream,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=[frame.milliseconds for frame in frames],
        loop=0,
        palette=palette.palette,
        optimize=True,
    )
    return stream.getvalue()
