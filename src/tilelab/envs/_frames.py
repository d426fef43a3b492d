"""Positions as RGB arrays."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tilelab._game.game import Game
from tilelab._level import Level
from tilelab._render.artwork import BACKGROUND
from tilelab._render.picture import Painter, board_image


def frame_of(game: Game, levels: Iterable[Level]) -> NDArray[np.uint8]:
    """The game's picture, on a ground that fits any of `levels`: a video needs a single size."""
    examples = {level.shape: level for level in levels}.values()
    widths, heights = zip(*(Painter(level).size for level in examples), strict=True)
    frame = Image.new("RGB", (max(widths), max(heights)), BACKGROUND)
    frame.paste(board_image(game))
    return np.array(frame)
