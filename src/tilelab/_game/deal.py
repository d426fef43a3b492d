"""Turning a level's random cells into tiles."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np

from tilelab._core.rng import derive
from tilelab._errors import TilelabError
from tilelab._game.families import engine_class, new_engine
from tilelab._game.game import Game, seed_for
from tilelab._game.listing import never_shuffled
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE, RANDOM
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
    return next(deal_pack(level, seed_for(level, seed), 1, difficulty))


def check_template(level: Level, where: str) -> str:
    """Refuse a template without tiles. Returns a warning if it can only be copied, or else ""."""
    cells = {cell for row in level.board or [RANDOM] for cell in row}
    problem = f"{where}: nothing to deal: write ? in each cell that is to get a tile"
    if cells <= {EMPTY, HOLE}:
        raise TilelabError(f"{problem}; now every cell is empty or a wall")
    return "" if RANDOM in cells else f"{problem}; the board stays as it is written"


def deal_pack(
    level: Level,
    seed: int,
    count: int,
    difficulty: Difficulty | None = None,
    progress: Callable[[str], None] = lambda text: None,
) -> Iterator[Level]:
    """Deal `count` boards, each of which carries the seed that dealt it.

    That is `seed`, then words of its stream, so that packs with neighbouring seeds share no board.
    `progress` is told how the search for a difficulty is going.
    """
    for index in range(count):
        with np.errstate(over="ignore"):
            # 53 bits are exact in every JSON reader.
            own_seed = int(derive(seed, index - 1)) >> 11 if index else seed
        yield _deal_one(level, own_seed, difficulty, progress)


def _has_opening(level: Level) -> bool:
    spec = resolved(level)
    return bool(level.start_specials) or (
        spec.traits.has_pieces and spec.settings.start == "cascade"
    )


def _before_opening(level: Level, seed: int) -> list[list[str]]:
    """The deal without starting specials or a first cascade: the dealt level still brings them."""
    engine = new_engine(never_shuffled(level).replace(start_specials=None))
    engine.rules["starts_cascade"] = False
    return engine.board(engine.start(seed))


def _deal_one(
    level: Level, seed: int, difficulty: Difficulty | None, progress: Callable[[str], None]
) -> Level:
    if dealer := engine_class(level.family).dealer:
        return dealer(level, seed, difficulty, progress)
    if difficulty is not None:
        raise TilelabError(f"difficulty is for link boards, and this is a {level.family} level")
    spec = resolved(level)
    if not any(RANDOM in row for row in spec.cells):
        return level.replace(seed=seed, moves=None)
    game = Game(level, seed)
    if spec.traits.refills and game.outcome == "stuck":
        raise TilelabError("no deal of this board has a legal move: make room for a match")
    return level.replace(
        board=_before_opening(level, seed) if _has_opening(level) else game.board,
        size=None,
        # Without this, refills would draw only from the colours that happened to be dealt.
        colors=level.colors or len(spec.drawn_colors),
        seed=seed,
        moves=None,
    )
