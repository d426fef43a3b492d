"""The faults of a swap level: first what its shape proves, then what a little play shows."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np

from tilelab._engine.results import Goal
from tilelab._errors import LevelError
from tilelab._lab.checks.reach import SPECIALS, Reach
from tilelab._lab.checks.spelling import stray_colors
from tilelab._lab.findings import Finding, drawn_colors, finding
from tilelab._lab.tally import Tally
from tilelab._lab.trial import Trial
from tilelab._level import Level
from tilelab._level.model import Cell, resolved
from tilelab._swap.groups import groups

_PROBE_GAMES, _PROBE_MOVES, _FIRST_LOOK = 200, 100, 4
_MOST_SHUFFLES = 1000
#: The shares of moves from which shuffles, and of games from which the others, are too frequent.
_OFTEN_SHUFFLED, _OFTEN = 0.05, 0.05

_LAYER_REMEDIES = {
    "jelly": "remove that jelly, or open the cells beside it so that a match fits",
    "locks": "remove those locks, or open the cells beside them so that a match fits",
    "crates": "remove those crates, or let a match fit beside them",
    "chocolate": "remove that chocolate, or let a match fit beside it",
}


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
    reach, goals = Reach(trial.engine), trial.engine.targets()
    proved = [*_layers(reach, goals), *_supplies(reach, goals), *_ingredients(reach, goals)]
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


def _chocolate_count(wanted: int, cells: Collection[Cell], limit: int | None) -> Iterator[Finding]:
    """At most one piece grows on each move but the last."""
    if limit and wanted > (most := len(cells) + limit - 1):
        message = f"a goal asks for {wanted} chocolate, and there can be at most {most}"
        yield _impossible(message, "add chocolate or moves, or lower the goal", cells)


def _layers(reach: Reach, goals: list[Goal]) -> Iterator[Finding]:
    needed, written = {goal.name: goal.needed for goal in goals}, reach.level.goals
    for name, layers in reach.layers.items():
        wanted, total = needed.get(name, 0), sum(layers.values())
        unreachable = layers.keys() - reach.hit
        within_reach = total - sum(layers[cell] for cell in unreachable)
        if name == "chocolate" and layers and written and written.chocolate != "all":
            # It grows back, so more can be taken than there is; but "all" must take the rest too.
            yield from _chocolate_count(wanted, layers, reach.level.move_limit)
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
        remedy = _LAYER_REMEDIES[name]
        if unreachable:
            message = f"nothing can reach the {name} here"
            yield finding(
                "unreachable", message, remedy, unreachable, is_error=wanted > within_reach
            )
        if name in needed and (remote := (layers.keys() & reach.hit) - reach.matched):
            message = f"no match can reach the {name} here, only a special's blast"
            yield finding("blast_only", message, f"unless that is meant, {remedy}", remote)


def _supplies(reach: Reach, goals: list[Goal]) -> Iterator[Finding]:
    """Goals that count colours or specials of which there can never be enough."""
    level, drawn = reach.level, drawn_colors(reach.level)
    for goal in goals:
        if goal.color is not None and not (goal.color in drawn and reach.fed):
            supply = reach.supply.items()
            # Without refills any tile may turn to a drawn colour, in the deal or in a shuffle.
            most = sum(n for cell, n in supply if cell.color == goal.color)
            most = len(reach.playable) if goal.color in drawn else most
            if most < resolved(level).settings.min_match and not reach.specials():
                most = 0  # too few to match, and nothing else clears a tile
            remedy = (
                "add a spawner" if goal.color in drawn else "give it a place in colors and weights"
            )
            message = f"{goal.needed} tiles of colour {goal.color!r}"
            cells = [cell for cell, written in reach.cells.items() if written.color == goal.color]
        elif goal.name in SPECIALS and not reach.can_make(goal.name):
            most, message = reach.written(*SPECIALS[goal.name]), f"{goal.needed} {goal.name}"
            remedy = (
                "make room for a larger match"
                if resolved(level).settings.specials
                else "turn specials on"
            )
            cells = list(reach.holding(*SPECIALS[goal.name]))
        else:
            continue
        if goal.needed > most:
            message = f"a goal asks for {message}, and there can be at most {most}"
            yield _impossible(message, f"{remedy}, or lower the goal", cells)


def _ingredients(reach: Reach, goals: list[Goal]) -> Iterator[Finding]:
    level, placed = reach.level, reach.holding("ingredient")
    wanted = sum(goal.needed for goal in goals if goal.name == "ingredients")
    written = reach.written("ingredient")
    at_random = max(0, level.ingredients.total - len(placed)) if level.ingredients else 0
    if level.ingredients and level.move_limit:
        at_random = min(at_random, 1 + (level.move_limit - 1) // max(1, level.ingredients.min_gap))
    to_come = written - len(placed) + at_random if reach.fed else 0
    if wanted > len(placed) + to_come:
        message = f"a goal asks for {wanted} ingredients, and at most {len(placed) + to_come} enter"
        remedy = "place more $, raise ingredients.total, lower its min_gap, or lower the goal"
        yield _impossible(message, remedy, placed)

    remedy = "put an exit below them, or open a way to one"
    trapped = {cell for cell in placed if not reach.travel({cell}) & reach.exits}
    entries = reach.spawners & reach.fed if to_come else set()
    dead_ends = {cell for cell in entries if not reach.travel({cell}) & reach.exits}
    too_few = wanted > len(placed - trapped) + (to_come if entries - dead_ends else 0)
    if trapped:
        message = "these ingredients have no way to an exit"
        yield finding("no_exit", message, remedy, trapped, is_error=too_few)
    if dead_ends:
        message = "an ingredient that enters at these spawners has no way to an exit"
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
