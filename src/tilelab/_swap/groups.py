"""The groups on a board as it is written."""

from tilelab._core.jit import entry
from tilelab._core.structs import Ref, Struct, view
from tilelab._engine.results import Group
from tilelab._errors import LevelError
from tilelab._level import Level
from tilelab._level.cells import read_swap_cell
from tilelab._level.model import resolved
from tilelab._swap.events import Spots, logged
from tilelab._swap.log import LOG
from tilelab._swap.matching import in_groups, note_groups
from tilelab._swap.setup import Setup


@entry
def _note_authored_groups(rules: Ref, log_address: int) -> None:
    color = rules.authored.color
    note_groups(rules, color, in_groups(rules, color), view(log_address, LOG))


def authored_groups(level: Level, rules: Struct) -> list[Group]:
    spots = Spots(level)
    found = []
    for noted in logged(spots, lambda address: _note_authored_groups(rules, address)):
        cells = spots.cells(noted.plane)
        row, col = cells[0]
        found.append(Group(read_swap_cell(resolved(level).cells[row][col]).color or "", cells))
    return found


def groups(level: Level) -> list[Group]:
    """The groups among a swap level's written tiles, in reading order of their first cells.

    Such a board cannot start a game, but its regions or lines can be asked for. During play, a
    turn's `match` events give the groups of each wave.
    """
    if level.family != "swap":
        raise LevelError(f"groups are found under swap rules, not {level.rules!r}")
    return authored_groups(level, Setup(level).rules)
