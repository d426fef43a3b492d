"""Pictures of made-up games, with the boards that they show.

`shot(seed)` draws any game, as nasty as a real one. `render(Look(...))` draws a given plain one.
"""

from .plain import Look, distorted, render
from .scene import Shot, shot
from .style import Style

__all__ = ["Look", "Shot", "Style", "distorted", "render", "shot"]
