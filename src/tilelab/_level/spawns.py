"""Spawn rules: what enters a swap board in place of an ordinary tile, and when."""

from dataclasses import dataclass
from typing import Any

from tilelab._level.cells import read_cell
from tilelab._level.field_errors import field_error, invalid
from tilelab._level.grid import MAX_SIDE
from tilelab._level.occupants import checked_cell
from tilelab._level.pieces import MAX_SPAWN_RULES
from tilelab._level.resolved import Resolved
from tilelab._level.sections import NAME, ValueType, array, key, read_section, table_of, whole
from tilelab._level.values import as_list, as_whole, each
from tilelab._messages import Message

MAX_TIMER = 63
#: With no gap, a whole `total` of blocks can enter and leave in one turn.
MAX_TOTAL_WITHOUT_GAP = 10_000


def _read_spawned(given: Any, spec: Resolved) -> str:
    name = checked_cell(read_cell(given, spec.empty), spec)
    cell = spec.read(name)
    if not (cell.special or (cell.piece and cell.piece.falls)):
        raise invalid("not_for_spawn_rule", given=given)
    return name


def _read_columns(given: Any, spec: Resolved) -> tuple[int, ...]:
    if not as_list(given):
        raise invalid("no_columns")
    return each(given, lambda col: as_whole(col, 0, len(spec.cells[0]) - 1))


@dataclass(frozen=True)
class SpawnRule:
    cell: str | None = key(
        "What enters: a special, '$' or a falling block.",
        ValueType(_read_spawned, NAME.schema),
        None,
    )
    timer: int | None = key(
        "In place of cell: the tile that enters gets this timer.", whole(1, MAX_TIMER), None
    )
    columns: tuple[int, ...] | None = key(
        "The columns, from 0, whose spawners follow the rule. All by default.",
        ValueType(_read_columns, array(whole(0, MAX_SIDE["swap"] - 1).schema, 1)),
        None,
    )
    total: int | None = key("How often the rule may fire in a game.", whole(0), None)
    max: int | None = key("It does not fire while this many are on the board.", whole(0), None)
    gap: int = key("Moves that must begin before it fires again.", whole(0), 0)
    min: int = key("It always fires while fewer than this many are on the board.", whole(0), 0)
    percent: int = key("Otherwise, its chance of firing for each new tile.", whole(0, 100), 0)


def _read_rule(given: Any, spec: Resolved) -> SpawnRule:
    rule: SpawnRule = read_section(given, SpawnRule, spec)
    if (rule.cell is None) == (rule.timer is None):
        raise invalid("cell_or_timer")
    piece = spec.read(rule.cell).piece if rule.cell else None
    if piece and piece.exits and not rule.gap:
        if rule.total is None:
            raise invalid("endless_collecting", name=rule.cell)
        if rule.total > MAX_TOTAL_WITHOUT_GAP:
            raise field_error("total", Message("total_without_gap", most=MAX_TOTAL_WITHOUT_GAP))
    return rule


def _read_rules(given: Any, spec: Resolved) -> tuple[SpawnRule, ...]:
    if (count := len(as_list(given))) > MAX_SPAWN_RULES:
        raise invalid("too_many_spawn_rules", most=MAX_SPAWN_RULES, count=count)
    return each(given, lambda rule: _read_rule(rule, spec))


_ONE_OF = {"oneOf": [{"required": ["cell"]}, {"required": ["timer"]}]}
SPAWN_RULES = ValueType(
    _read_rules, array(table_of(SpawnRule).schema | _ONE_OF, 0, MAX_SPAWN_RULES)
)
