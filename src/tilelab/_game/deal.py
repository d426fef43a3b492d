"""Turning a level's random cells into tiles."""

from collections.abc import Callable
from typing import Literal

from tilelab._errors import TilelabError
from tilelab._game.game import Game, seed_for
from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import resolved

Difficulty = Literal["easy", "medium", "hard"]


def deal(level: Level, seed: int | None = None, *, difficulty: Difficulty | None = None) -> Level:
    """The level with its random cells dealt, and with the seed that dealt them.

    `seed` defaults to the level's, else to 0. A link board comes out solvable, with a solution in
    `meta["solution"]`, and `difficulty` says how often random play may clear it. The result is a
    level of its own: a record's moves are left out.
    """
    if not isinstance(level, Level):
        raise TypeError("deal takes a Level: make one with tilelab.load or tilelab.Level")
    return deal_with_progress(level, seed_for(level, seed), difficulty, lambda text: None)


def deal_with_progress(
    level: Level, seed: int, difficulty: Difficulty | None, progress: Callable[[str], None]
) -> Level:
    """`deal`, telling `progress` how the search for a difficulty is going."""
    if level.family == "link":
        from tilelab._link.generate import generate

        return generate(level, seed, difficulty, progress)
    if difficulty is not None:
        raise TilelabError(f"difficulty is for link boards, and this is a {level.family} level")
    if not any(RANDOM in row for row in resolved(level).cells):
        return level.replace(seed=seed, moves=None)
    game = Game(level, seed)
    if level.family == "swap" and game.outcome == "stuck":
        raise TilelabError("no deal of this board has a legal move: make room for a match")
    return level.replace(
        board=game.board,
        size=None,
        # Without this, refills would draw only from the colours that happened to be dealt.
        colors=level.colors or len(resolved(level).drawn_colors),
        seed=seed,
        moves=None,
    )
