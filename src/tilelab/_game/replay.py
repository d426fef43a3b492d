"""Verifying a record."""

from dataclasses import asdict, dataclass
from typing import Any

from tilelab._displayed import Displayed
from tilelab._errors import IllegalMoveError
from tilelab._game.game import VERSION_2_GRIDS, Game
from tilelab._level import Level
from tilelab._messages import message_of


@dataclass(frozen=True)
class Fault:
    """The first move, counted from 0, that is illegal or follows the game's end."""

    move: int
    reason: str


@dataclass(frozen=True)
class Replay(Displayed):
    """`game` stands after the record's last move, or just before its fault."""

    game: Game
    fault: Fault | None

    @property
    def valid(self) -> bool:
        return self.fault is None

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        game = self.game
        grids = VERSION_2_GRIDS if game.level.version > 1 else ()
        return {
            "valid": self.valid,
            "fault": self.fault and asdict(self.fault),
            "outcome": game.outcome,
            "score": game.score,
            "cleared": game.cleared,
            "max_combo": game.max_combo,
            "turns": [turn.to_dict() for turn in game.turns],
            "board": game.board,
            "jelly": game.jelly,
            "locks": game.locks,
            **{name: getattr(game, name) for name in grids},
        }


def replay(record: Level, seed: int | None = None) -> Replay:
    """Play a record's moves from its start, stopping at the first that is not legal."""
    game = Game(record, seed)
    for number, move in enumerate(record.moves or ()):
        try:
            game.play(move)
        except IllegalMoveError as error:
            return Replay(game, Fault(number, message_of(error)))
    return Replay(game, None)
