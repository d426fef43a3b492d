"""The groups on a board as it is written."""

from tilelab._core.jit import entry
from tilelab._core.log import LOG
from tilelab._core.structs import Ref, view
from tilelab._engine.results import Group
from tilelab._errors import LevelError
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._swap.matching import in_groups, note_groups
from tilelab._swap.setup import Setup
from tilelab._swap.state import visible_colors


@entry
def _note_authored_groups(rules: Ref, log_address: int) -> None:
    state = rules.authored
    note_groups(
        rules, state, in_groups(rules, visible_colors(rules, state)), view(log_address, LOG)
    )


def authored_groups(setup: Setup) -> list[Group]:
    events = setup.notation.events(lambda log: _note_authored_groups(setup.rules, log))
    return [Group(event.name, event.cells) for event in events]


def groups(level: Level) -> list[Group]:
    """The groups among a swap level's written tiles, in reading order of their first cells.

    Such a board cannot start a game, but its regions or lines can be asked for. During play, a
    turn's `match` events give the groups of each wave.
    """
    if not resolved(level).traits.has_pieces:
        raise LevelError(f"groups are found under swap rules, not {level.rules!r}")
    return authored_groups(Setup(level))
