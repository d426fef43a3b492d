"""The faults of a swap level: first what its shape proves, then what a little play shows."""

from collections.abc import Iterable, Iterator

import numpy as np

from tilelab._engine.results import Goal
from tilelab._errors import LevelError
from tilelab._lab.checks.reach import Reach
from tilelab._lab.checks.spelling import stray_colors
from tilelab._lab.findings import Finding, drawn_colors, finding
from tilelab._lab.tally import Tally
from tilelab._lab.trial import Trial
from tilelab._level import Level
from tilelab._level.model import Cell, resolved
from tilelab._level.pieces import Piece
from tilelab._swap.groups import groups

_PROBE_GAMES, _PROBE_MOVES, _FIRST_LOOK = 200, 100, 4
_MOST_SHUFFLES = 1000
#: The shares of moves from which shuffles, and of games from which the others, are too frequent.
_OFTEN_SHUFFLED, _OFTEN = 0.05, 0.05


def swap_findings(level: Level, seed: int) -> Iterator[Finding]:
    yield from stray_colors(level)
    if resolved(level).has_empty_goals:
        message = "the goals ask for nothing, so the level cannot be won"
        remedy = "name a goal, or remove the key to play for score alone"
        yield finding("empty_goal", message, remedy, is_error=True)
    if matches := groups(level):
        for group in matches:
            message = f"colour {group.color!r} already makes a match"
            yield finding("match", message, "change one of those tiles", group.cells, is_error=True)
        return
    trial = Trial(level, "random", seed, _PROBE_MOVES, overtime=False)
    reach, goals = Reach(level), trial.engine.targets()
    needed = {goal.name: goal.needed for goal in goals}
    proved = [
        *(found for p in reach.layers if not p.exits for found in _layers(reach, p, needed)),
        *_supplies(reach, goals),
        *(found for p in reach.layers if p.exits for found in _ways_out(reach, p, needed)),
    ]
    yield from proved
    if starved := reach.playable - reach.fixed - reach.fed:
        remedy = (
            "unless that is meant, add a spawner above them or open a way for tiles to slide in"
        )
        yield finding("starved", "no new tile can ever reach these cells", remedy, starved)
    try:
        yield from _in_play(trial, hopeless=any(found._is_error for found in proved))
    except LevelError:
        message = "the random cells cannot be dealt without making a match"
        remedy = "allow more colours, or change the tiles around them"
        yield finding("undealable", message, remedy, reach.holding("random"), is_error=True)


def _impossible(message: str, remedy: str, cells: Iterable[Cell] = ()) -> Finding:
    return finding("impossible_goal", message, remedy, cells, is_error=True)


def _layers(reach: Reach, piece: Piece, needed: dict[str, int]) -> Iterator[Finding]:
    """A piece that goes by damage. `needed` has the amount of each goal."""
    name, layers, limit = piece.goal, reach.layers[piece], reach.level.move_limit
    total = reach.written(piece.name) if piece.slot == "block" else sum(layers.values())
    wanted = needed.get(name, 0)

    def beyond(cells: set[Cell]) -> set[Cell]:
        return {at for at in layers if not cells & (reach.travel({at}) if piece.falls else {at})}

    unreachable = beyond(reach.damaged(piece))
    if piece.spreads and layers and getattr(reach.level.goals, name, "all") != "all":
        # It grows back, by at most one cell on each move but the last, so more can be taken than
        # there is. Only "all" must take what is out of reach too.
        if limit and wanted > (most := total + (limit - 1) * piece.max_layers):
            message = f"a goal asks for {wanted} {name}, and there can be at most {most}"
            yield _impossible(message, f"add {name} or moves, or lower the goal", layers)
        wanted = 0
    if name in needed and not total:
        remedy = f"put {name} on the board, or drop the goal"
        if needed[name]:
            yield _impossible(f"a goal asks for {name}, and the board has none", remedy)
        else:
            message = f"the goal of all {name} is met from the start: the board has none"
            yield finding("empty_goal", message, remedy, is_error=not any(needed.values()))
    elif wanted > total:
        message = f"a goal asks for {wanted} layers of {name}, and the board has {total}"
        yield _impossible(message, f'ask for at most {total}, or for "all"', layers)

    remedy, them = f"remove that {name}", "it"
    if name != piece.name:
        remedy, them = f"remove those {name}", "them"
    if "beside" in piece.hurt_by:
        remedy += f", or let a match fit beside {them}"
    elif piece.hurt_by:
        remedy += f", or open the cells beside {them} so that a match fits"
    if unreachable and (piece.hurt_by or name in needed):
        is_error = wanted > total - sum(layers[cell] for cell in unreachable)
        message = f"nothing can reach the {name} here"
        yield finding("unreachable", message, remedy, unreachable, is_error=is_error)
    if name in needed and (remote := beyond(reach.damaged(piece, by_blasts=False)) - unreachable):
        message = f"no match can reach the {name} here, only a special's blast"
        yield finding("blast_only", message, f"unless that is meant, {remedy}", remote)


def _supplies(reach: Reach, goals: list[Goal]) -> Iterator[Finding]:
    """Goals that count colours or specials of which there can never be enough."""
    options, drawn = reach.spec.settings, drawn_colors(reach.level)
    for goal in goals:
        if goal.color is not None and not (goal.color in drawn and reach.fed):
            supply = reach.supply.items()
            # Without refills any tile may turn to a drawn colour, in the deal or in a shuffle.
            most = sum(n for cell, n in supply if cell.color == goal.color)
            most = len(reach.playable) if goal.color in drawn else most
            if most < options.min_match and not reach.specials():
                most = 0  # too few to match, and nothing else clears a tile
            remedy = (
                "add a spawner" if goal.color in drawn else "give it a place in colors and weights"
            )
            message = f"{goal.needed} tiles of colour {goal.color!r}"
            cells = [cell for cell, written in reach.cells.items() if written.color == goal.color]
        elif (names := reach.special_names.get(goal.name)) and not reach.can_make(goal.name):
            most, message = reach.written(*names), f"{goal.needed} {goal.name}"
            remedy = "make room for a larger match" if options.specials else "turn specials on"
            cells = list(reach.holding(*names))
        else:
            continue
        if goal.needed > most:
            message = f"a goal asks for {message}, and there can be at most {most}"
            yield _impossible(message, f"{remedy}, or lower the goal", cells)


def _ways_out(reach: Reach, piece: Piece, needed: dict[str, int]) -> Iterator[Finding]:
    """A piece that leaves by an exit. The level's `ingredients` bring the first such piece."""
    level, placed, name = reach.level, reach.layers[piece], piece.goal
    wanted, on_board = needed.get(name, 0), sum(placed.values())
    to_come = reach.written(piece.name) - on_board
    is_ingredient = piece == next(other for other in reach.layers if other.exits)
    if level.ingredients and is_ingredient:
        at_random, gap = max(0, level.ingredients.total - len(placed)), level.ingredients.min_gap
        if level.move_limit:
            at_random = min(at_random, 1 + (level.move_limit - 1) // max(1, gap))
        to_come += at_random * piece.max_layers
    to_come *= bool(reach.fed)
    if wanted > on_board + to_come:
        message = f"a goal asks for {wanted} {name}, and at most {on_board + to_come} enter"
        advice = ", raise ingredients.total, lower its min_gap" * is_ingredient
        remedy = f"place more {piece.spelled()}{advice}, or lower the goal"
        yield _impossible(message, remedy, placed)

    remedy = "put an exit below them, or open a way to one"
    ends = reach.exits | reach.damaged(piece)
    trapped = {cell for cell in placed if not reach.travel({cell}) & ends}
    entries = reach.spawners & reach.fed if to_come else set()
    dead_ends = {cell for cell in entries if not reach.travel({cell}) & ends}
    free = on_board - sum(placed[cell] for cell in trapped)
    too_few = wanted > free + (to_come if entries - dead_ends else 0)
    if trapped:
        message = f"these {name} have no way to an exit"
        yield finding("no_exit", message, remedy, trapped, is_error=too_few)
    if dead_ends:
        article = "an" if piece.name[0] in "aeiou" else "a"
        message = f"{article} {piece.name} that enters at these spawners has no way to an exit"
        yield finding("no_exit", message, remedy, dead_ends, is_error=too_few)


def _probe(trial: Trial) -> Tally:
    """Up to 200 games. Endless cascades and constant shuffles are slow, and show in far fewer."""
    tally = trial.play(0, _FIRST_LOOK)
    if tally.capped:
        return tally
    while tally.games < _PROBE_GAMES and tally.shuffles < _MOST_SHUFFLES:
        tally += trial.play(tally.games, min(2 * tally.games, _PROBE_GAMES))
    return tally


def _in_play(trial: Trial, hopeless: bool) -> Iterator[Finding]:
    tally = _probe(trial)
    games = f"of {tally.games} random games"
    if not tally.moves:
        remedy = "make room for a match, or change the tiles or locks that prevent every move"
        yield finding("dead_start", "the level starts with no move", remedy, is_error=True)
        return
    if tally.capped >= _OFTEN * tally.games:
        message = f"a cascade ran on until max_waves in {tally.capped} {games}"
        yield finding("wave_cap", message, "add a colour, or raise min_match or max_waves")
        return
    if tally.shuffles >= _OFTEN_SHUFFLED * tally.moves:
        message = (
            f"the board is shuffled every {tally.moves / tally.shuffles:.1f} moves of random play"
        )
        yield finding("shuffles", message, "take away a colour, or open up the board")
    if (stuck := tally.ended("stuck")) >= _OFTEN * tally.games:
        remedy = "take away a colour, or keep more tiles in play"
        remedy = remedy if resolved(trial.level).settings.shuffle else "turn the option shuffle on"
        yield finding("stuck", f"no move was left in {stuck} {games}", remedy)
    if trial.level.goals and not (hopeless or tally.wins):
        greedy = Trial(trial.level, "greedy", trial.seed, _PROBE_MOVES, overtime=False)
        yield from _never_won(greedy)


def _never_won(trial: Trial) -> Iterator[Finding]:
    tally, goals = _probe(trial), trial.engine.targets()
    if tally.wins:
        return
    hardest = goals[int(np.argmax(tally.failed))]
    name = hardest.name if hardest.color is None else f"colour {hardest.color!r}"
    moves = min(trial.level.move_limit or _PROBE_MOVES, _PROBE_MOVES)
    message = f"the greedy bot won none of {tally.games} games within {moves} moves, "
    message += f"and most often missed the {name} goal"
    never_cleared = np.argwhere(np.atleast_2d(tally.uncleared) == tally.games).tolist()
    remedy = "allow more moves or lower the goal; playtest and tune show by how much"
    yield finding("never_won", message, remedy, [(row, col) for row, col in never_cleared])
