"""The legal moves as JSON keys, for `tilelab moves` and `/api/moves`."""

from typing import TYPE_CHECKING, Any, cast

from tilelab._game.game import Game, position_of

if TYPE_CHECKING:
    from tilelab._link.engine import LinkEngine
    from tilelab._link.index import Link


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
