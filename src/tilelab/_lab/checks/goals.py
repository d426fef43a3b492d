"""What a swap level's shape and supply prove about its pieces and its goals."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import Any

from tilelab._engine.results import Goal
from tilelab._lab.checks.reach import Cells, Reach
from tilelab._lab.checks.supply import units_of
from tilelab._lab.findings import Finding, drawn_colors, fatal, finding
from tilelab._level.model import Cell
from tilelab._level.pieces import Piece
from tilelab._messages import Message, term

_TILES_OF_SQUARE = 4


def goal_findings(reach: Reach, goals: list[Goal]) -> Iterator[Finding]:
    stocks = [_Stock(reach, piece, goals) for piece in reach.layers]
    for stock in stocks:
        if not stock.piece.exits:
            yield from stock.removal()
    for goal in goals:
        if goal.color is not None:
            yield from _color(reach, goal.color, goal.needed)
        elif any(row.goal == goal.name for row in reach.spec.specials):
            yield from _specials(reach, goal)
        elif goal.name == "carpet":
            yield from _carpet(reach, goal.needed)
        elif goal.name == "score" and not reach.spec.settings.tile_points:
            yield from _score(reach, any(stock.total for stock in stocks))
    for stock in stocks:
        if stock.piece.exits:
            yield from stock.ways_out()


def _impossible(code: str, cells: Iterable[Cell] = (), remedy: str = "", **params: Any) -> Finding:
    return fatal(finding("impossible_goal", code, cells, remedy, **params))


class _Stock:
    """One kind of piece, counted as its goal counts: whole if it is declared, or else in layers."""

    def __init__(self, reach: Reach, piece: Piece, goals: list[Goal]) -> None:
        self._reach, self.piece, self._cells = reach, piece, set(reach.layers[piece])
        key = piece.goal, piece.name if piece.declared else None
        goal = next((goal for goal in goals if (goal.name, goal.piece) == key), None)
        self.has_goal, self._wanted = goal is not None, goal.needed if goal else 0
        asked: Any = getattr(reach.level.goals, piece.goal, None)
        self._wants_all = (asked.get(piece.name) if asked and piece.declared else asked) == "all"
        self._asks_nothing = not any(goal.needed for goal in goals)
        self._on_board = self._units(self._cells)
        is_block = piece.slot == "block"
        self.total = units_of(piece, reach.supply.total) if is_block else self._on_board
        self._name = (
            Message("pieces_named", name=piece.name) if piece.declared else term(piece.goal)
        )

    def _units(self, cells: Cells) -> int:
        piece = self.piece
        if piece.declared:
            return len(cells) // (piece.size[0] * piece.size[1])
        return sum(self._reach.layers[piece][cell] for cell in cells)

    def _counts_damage(self) -> bool:
        """Whether one piece can yield all that the goal asks for."""
        return self.piece.endless and bool(self.piece.hurt_by) and not self._wants_all

    def _amount(self) -> Iterator[Finding]:
        """Whether there is enough for the goal, if all can be reached."""
        piece, cells, wanted, goal = self.piece, self._cells, self._wanted, self._name
        if wanted and not self.total:
            yield _impossible("goal_absent", goal=goal)
        elif self.has_goal and not wanted:
            found = finding("empty_goal", "goal_already_met", (), "goal_absent_remedy", goal=goal)
            yield fatal(found, self._asks_nothing and self._reach.spec.version == 1)
        elif wanted and not piece.hurt_by:
            yield _impossible("goal_indestructible", cells, goal=goal)
        elif wanted and piece.endless and self._wants_all:
            yield _impossible("goal_endless", cells, goal=goal)
        elif wanted > self.total and not piece.endless:
            is_fixed = self.total == self._on_board and not piece.spreads
            code = "goal_over_pieces" if piece.declared else "goal_over_layers"
            code = code if is_fixed else "goal_over_supply"
            yield _impossible(code, cells, n=wanted, goal=goal, most=self.total)

    def removal(self) -> Iterator[Finding]:
        """The faults of a piece that goes by damage alone."""
        reach, piece = self._reach, self.piece
        yield from self._amount()
        if not piece.hurt_by:
            return
        damaged = reach.damaged(piece)
        unreachable = reach.beyond(piece, damaged)
        most: float = self._on_board - self._units(unreachable)
        if not self._wants_all:
            most += self.total - self._on_board if damaged else 0
            # What grows back may do so within reach.
            most = inf if piece.spreads or (most and self._counts_damage()) else most

        needs_blast = piece.slot == "block" and piece.hurt_by == ("hit",)
        is_beside = piece.hurt_by != ("hit",)
        way = "or_blast" if needs_blast else "or_match_beside" if is_beside else "or_open_beside"
        those, them = map(term, ("that", "it") if piece.goal == piece.name else ("those", "them"))
        if piece.declared:
            those, them = term("those"), term("them")
        words = {"goal": self._name, "those": those, "way": Message(way, them=them)}
        if unreachable:
            found = finding("unreachable", "out_of_reach", unreachable, **words)
            yield fatal(found, self._wanted > most)
        if self.has_goal and not needs_blast:
            remote = reach.beyond(piece, reach.damaged(piece, by_blasts=False)) - unreachable
            if remote:
                yield finding("blast_only", cells=remote, **words)

    def ways_out(self) -> Iterator[Finding]:
        """The faults of a piece that leaves by an exit."""
        reach, piece, wanted = self._reach, self.piece, self._wanted
        entries = [
            e for e in reach.supply.entries if e.cell.piece == piece and e.most and reach.fed
        ]
        to_come, made = sum(e.most for e in entries), units_of(piece, reach.supply.made)
        words: dict[str, Any] = {"goal": self._name, "piece": term(piece.name), "article": "an"}
        words["cell"] = piece.name if piece.declared else piece.spelled()
        if piece.declared:
            words |= {"piece": Message("piece_named", name=piece.name), "article": "a"}
        most = self._on_board + to_come + made
        if wanted > most and not (most and self._counts_damage()):
            remedy = "" if piece.declared else "more_ingredients"
            yield _impossible("too_few_enter", self._cells, remedy, n=wanted, most=most, **words)

        stays = piece.endless and self._wants_all
        ends = reach.exits if stays else reach.exits | reach.damaged(piece)
        trapped = reach.beyond(piece, ends)
        columns = {e.columns for e in entries}
        spawners = {
            at
            for at in reach.spawners & reach.fed
            if any(each is None or at[1] in each for each in columns)
        }
        dead_ends = {cell for cell in spawners if not reach.travel({cell}) & ends}
        free: float = self._on_board - self._units(trapped)
        if not (piece.declared and self._wants_all):
            free += made + (to_come if spawners - dead_ends else 0)
        too_few = wanted > free and not (free and self._counts_damage())
        if trapped:
            yield fatal(finding("no_exit", cells=trapped, **words), too_few)
        if dead_ends:
            code, remedy = "no_exit_from_spawners", "no_exit_remedy"
            yield fatal(finding("no_exit", code, dead_ends, remedy, **words), too_few)


def _color(reach: Reach, color: str, needed: int) -> Iterator[Finding]:
    options, is_drawn = reach.spec.settings, color in drawn_colors(reach.level)
    if is_drawn and reach.fed:
        return
    most = sum(n for cell, n in reach.supply.total.items() if cell.color == color)
    if is_drawn:  # without refills any tile may turn to it, in the deal or in a shuffle
        most = len(reach.playable) + sum(n for c, n in reach.supply.made.items() if not c.piece)
    least = min(options.min_match, _TILES_OF_SQUARE) if options.square else options.min_match
    if most < least and not reach.specials():
        most = 0  # too few to match, and nothing else clears a tile
    if options.specials and not options.boosters and most >= least:
        most *= 2  # a cleared tile may leave a special of its colour
    if needed > most:
        cells = [cell for cell, written in reach.cells.items() if written.color == color]
        remedy, what = "add_spawner" if is_drawn else "draw_color", "tiles_of_color"
        goal = Message(what, color=color)
        yield _impossible("goal_over_supply", cells, remedy, n=needed, goal=goal, most=most)


def _specials(reach: Reach, goal: Goal) -> Iterator[Finding]:
    options, name = reach.spec.settings, goal.name
    if reach.can_make(name) or goal.needed <= (most := reach.supply.specials(name)):
        return
    remedy = "make_room" if options.specials else "turn_specials_on"
    if options.specials and name == "propellers" and not options.square:
        remedy = "bring_propellers"
    elif options.specials and name != "propellers" and options.match == "region":
        option = f"{name.removesuffix('s')}_at"
        remedy = remedy if getattr(options, option) else "set_threshold"
    cells = reach.holding(*(row.name for row in reach.spec.specials if row.goal == name))
    words = {"goal": term(name), "option": f"{name.removesuffix('s')}_at"}
    yield _impossible("goal_over_supply", cells, remedy, n=goal.needed, most=most, **words)


def _carpet(reach: Reach, needed: int) -> Iterator[Finding]:
    if needed and not reach.spec.carpet:
        yield _impossible("no_carpet")
        return
    possible = reach.spec.carpet | (reach.hit - reach.fixed)
    wanted = reach.spec.carpet_goal_cells
    if needed > (most := len(wanted & possible)):
        yield _impossible("carpet_over_cells", wanted - possible, n=needed, most=most)


def _score(reach: Reach, has_pieces: bool) -> Iterator[Finding]:
    """For a level whose tiles score nothing."""
    options = reach.spec.settings
    if not ((options.layer_points and has_pieces) or (options.special_points and options.specials)):
        yield _impossible("nothing_scores")
