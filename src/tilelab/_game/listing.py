"""The legal moves as JSON keys, for `tilelab moves` and `/api/moves`."""

from typing import TYPE_CHECKING, Any, NamedTuple, cast

from tilelab._game.game import Game, position_of, seed_for
from tilelab._level.model import Level, resolved

if TYPE_CHECKING:
    from tilelab._link.engine import LinkEngine
    from tilelab._link.index import Link

#: The options that turn shuffling off, for the rules that have them.
_NO_SHUFFLES = {"shuffle": False, "shuffles": 0}


class Listing(NamedTuple):
    level: Level
    #: None if the moves were listed without a game: the board may be too large to play.
    game: Game | None
    #: As from `list_moves`.
    data: dict[str, Any]


def never_shuffled(level: Level) -> Level:
    """The level, with a dead board left as it is."""
    settings = resolved(level).settings
    off = {key: value for key, value in _NO_SHUFFLES.items() if hasattr(settings, key)}
    return level.replace(options={**level.options, **off})


def moves_as_given(level: Level, seed: int | None = None, resume: bool = False) -> Listing:
    """The legal moves of the board, never shuffled; with `resume`, after a record's moves."""
    if resume and level.moves:
        game = Game(level, seed, resume=True)
    elif level.family != "link":
        game = Game(never_shuffled(level), seed)
    else:
        from tilelab._link.index import links_of

        return Listing(level, None, list_links(links_of(level, seed_for(level, seed))))
    return Listing(level, game, list_moves(game))


def list_moves(game: Game) -> dict[str, Any]:
    """`moves`, and in link their `turns` and `paths`. A game that has ended has none."""
    if game.level.family != "link":
        return {"moves": game.legal_moves()}
    engine, state = position_of(game)
    return list_links(cast("LinkEngine", engine).links(state) if game.outcome == "playing" else [])


def list_links(links: "list[Link]") -> dict[str, Any]:
    return {
        "moves": [link.move for link in links],
        "turns": [link.turns for link in links],
        "paths": [link.path for link in links],
    }
