"""The faults of a swap level: mistyped cells, what its shape proves, and what some play shows."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain
from typing import Any

import numpy as np

from tilelab._engine.results import Goal
from tilelab._errors import LevelError
from tilelab._lab.checks.reach import Reach
from tilelab._lab.findings import Finding, drawn_colors, fatal, finding, places_of
from tilelab._lab.tally import Tally
from tilelab._lab.trial import Trial
from tilelab._level import Level
from tilelab._level.cells import EMPTY, RANDOM
from tilelab._level.model import Cell, Resolved, resolved
from tilelab._level.pieces import Piece
from tilelab._messages import Message, term
from tilelab._swap.groups import groups

_PROBE_GAMES, _PROBE_MOVES, _FIRST_LOOK = 200, 100, 4
_MOST_SHUFFLES = 1000
#: The shares of moves from which shuffles, and of games from which the others, are too frequent.
_OFTEN_SHUFFLED, _OFTEN = 0.05, 0.05
_CROSSES = str.maketrans("×х", "xx")  # the second is Cyrillic
_LOOKALIKES = {"o": EMPTY, "-": EMPTY, "_": EMPTY, "l": "1", "i": "1"}


def swap_findings(level: Level, seed: int) -> Iterator[Finding]:
    yield from stray_colors(level)
    if resolved(level).has_empty_goals:
        yield fatal(finding("empty_goal"))
    if matches := groups(level):
        yield from (fatal(finding("match", "ready_match", m.cells, color=m.color)) for m in matches)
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
        yield finding("starved", cells=starved)
    try:
        yield from _in_play(trial, hopeless=any(found._is_error for found in proved))
    except LevelError:
        yield fatal(finding("undealable", "every_deal_matches", reach.holding("random")))


def _impossible(code: str, cells: Iterable[Cell] = (), remedy: str = "", **params: Any) -> Finding:
    return fatal(finding("impossible_goal", code, cells, remedy, **params))


def _layers(reach: Reach, piece: Piece, needed: dict[str, int]) -> Iterator[Finding]:
    """A piece that goes by damage. `needed` has the amount of each goal."""
    name, layers, limit = piece.goal, reach.layers[piece], reach.level.move_limit
    total = reach.written(piece.name) if piece.slot == "block" else sum(layers.values())
    wanted, goal = needed.get(name, 0), term(name)

    def beyond(cells: set[Cell]) -> set[Cell]:
        return {at for at in layers if not cells & (reach.travel({at}) if piece.falls else {at})}

    unreachable = beyond(reach.damaged(piece))
    if piece.spreads and layers and getattr(reach.level.goals, name, "all") != "all":
        # It grows back, by at most one cell on each move but the last, so more can be taken than
        # there is. Only "all" must take what is out of reach too.
        if limit and wanted > (most := total + (limit - 1) * piece.max_layers):
            yield _impossible("goal_over_supply", layers, n=wanted, goal=goal, most=most)
        wanted = 0
    if needed.get(name) and not total:
        yield _impossible("goal_absent", goal=goal)
    elif name in needed and not total:
        found = finding("empty_goal", "goal_already_met", remedy="goal_absent_remedy", goal=goal)
        yield fatal(found, not any(needed.values()))
    elif wanted > total:
        yield _impossible("goal_over_layers", layers, n=wanted, goal=goal, most=total)

    those, them = map(term, ("that", "it") if name == piece.name else ("those", "them"))
    way = Message("or_match_beside" if "beside" in piece.hurt_by else "or_open_beside", them=them)
    words = {"goal": goal, "those": those, "way": way if piece.hurt_by else ""}
    if unreachable and (piece.hurt_by or name in needed):
        found = finding("unreachable", "out_of_reach", unreachable, **words)
        yield fatal(found, wanted > total - sum(layers[cell] for cell in unreachable))
    if name in needed and (remote := beyond(reach.damaged(piece, by_blasts=False)) - unreachable):
        yield finding("blast_only", cells=remote, **words)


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
            remedy = "add_spawner" if goal.color in drawn else "draw_color"
            what: str = Message("tiles_of_color", color=goal.color)
            cells = [cell for cell, written in reach.cells.items() if written.color == goal.color]
        elif (names := reach.special_names.get(goal.name)) and not reach.can_make(goal.name):
            most, what = reach.written(*names), term(goal.name)
            remedy = "make_room" if options.specials else "turn_specials_on"
            cells = list(reach.holding(*names))
        else:
            continue
        if goal.needed > most:
            yield _impossible(
                "goal_over_supply", cells, remedy, n=goal.needed, goal=what, most=most
            )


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
    words = {"goal": term(name), "piece": term(piece.name), "cell": piece.spelled()}
    if wanted > (most := on_board + to_come):
        remedy = "more_ingredients" if is_ingredient else ""
        yield _impossible("too_few_enter", placed, remedy, n=wanted, most=most, **words)

    ends = reach.exits | reach.damaged(piece)
    trapped = {cell for cell in placed if not reach.travel({cell}) & ends}
    entries = reach.spawners & reach.fed if to_come else set()
    dead_ends = {cell for cell in entries if not reach.travel({cell}) & ends}
    free = on_board - sum(placed[cell] for cell in trapped)
    too_few = wanted > free + (to_come if entries - dead_ends else 0)
    if trapped:
        yield fatal(finding("no_exit", cells=trapped, **words), too_few)
    if dead_ends:
        words["article"] = "an" if piece.name[0] in "aeiou" else "a"
        found = finding("no_exit", "no_exit_from_spawners", dead_ends, "no_exit_remedy", **words)
        yield fatal(found, too_few)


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
    if not tally.moves:
        yield fatal(finding("dead_start"))
        return
    if tally.capped >= _OFTEN * tally.games:
        yield finding("wave_cap", n=tally.capped, games=tally.games)
        return
    if tally.shuffles >= _OFTEN_SHUFFLED * tally.moves:
        yield finding("shuffles", "often_shuffled", n=tally.moves / tally.shuffles)
    if (stuck := tally.ended("stuck")) >= _OFTEN * tally.games:
        remedy = "" if resolved(trial.level).settings.shuffle else "turn_shuffle_on"
        yield finding("stuck", "often_stuck", remedy=remedy, n=stuck, games=tally.games)
    if trial.level.goals and not (hopeless or tally.wins):
        yield from _never_won(replace(trial, bot="greedy"))


def _never_won(trial: Trial) -> Iterator[Finding]:
    tally, goals = _probe(trial), trial.engine.targets()
    if tally.wins:
        return
    hardest = goals[int(np.argmax(tally.failed))]
    goal = Message("color_goal", color=hardest.color) if hardest.color else term(hardest.name)
    moves = min(trial.level.move_limit or _PROBE_MOVES, _PROBE_MOVES)
    never_cleared = np.argwhere(np.atleast_2d(tally.uncleared) == tally.games).tolist()
    cells = [(row, col) for row, col in never_cleared]
    yield finding("never_won", cells=cells, games=tally.games, n=moves, goal=goal)


def _likely_spelling(name: str, colors: Collection[str], spec: Resolved) -> str | None:
    """The piece, or the tile of one of these colours, that `name` nearly spells."""
    folded, known = name.casefold(), {color.casefold(): color for color in colors}
    if folded in known:
        return known[folded]
    blocks = [piece for piece in spec.pieces if piece.slot == "block"]
    for piece in (piece for piece in blocks if piece.max_layers > 1 and not folded.isdigit()):
        stem = f"(?:{re.escape(piece.spelling.format(''))})?"
        pattern = f"{stem}([1-{piece.max_layers}]?){stem}"
        if found := re.fullmatch(pattern, folded.translate(_CROSSES)):
            return piece.spelled(int(found[1] or 1))
    for color, suffix in (folded[:-1], folded[-1]), (folded[1:], folded[0]):
        is_special = any(row.spelling == "{}" + suffix for row in spec.specials)
        if is_special and color in known and len(color) == 1:
            return known[color] + suffix
    if re.fullmatch(r"\W{2,}", name) and spec.read(name[0]).occupant != "plain":
        return name[0]
    if folded in _LOOKALIKES and all(map(str.isdigit, colors)):
        return _LOOKALIKES[folded]
    nearest = get_close_matches(folded, known, n=1)
    return known[nearest[0]] if nearest else None


def stray_colors(level: Level) -> Iterator[Finding]:
    """Colours that the level does not declare, and that can never match or look mistyped.

    Any unknown name on a swap board is read as one more colour.
    """
    spec = resolved(level)
    counts: Counter[str] = Counter()
    for name, count in Counter(chain(*spec.cells, level.refill)).items():
        if color := spec.read(name).color:
            counts[color] += count
    places = places_of(spec.cells)
    # With no `colors` and no `?`, the board's own colours are drawn, the mistyped ones too.
    implied = level.colors is None and RANDOM not in places
    scarce = {color for color, count in counts.items() if count < spec.settings.min_match}
    usual = counts.keys() - scarce if implied else set(spec.drawn_colors)
    for color in counts:
        if color in usual and not implied:
            continue
        others = sorted(usual - {color})
        # Only a rare name is taken for a slip from a colour that is itself just implied.
        similar = [] if implied and color not in scarce else others
        spelling = _likely_spelling(color, similar, spec)
        among_numbers = others and all(map(str.isdigit, others)) and not color.isdigit()
        if color in scarce and not implied:
            code = "scarce_color"
        elif (spelling and (similar or len(color) > 1)) or (among_numbers and color in scarce):
            code = "own_color"
        else:
            continue
        cells = [at for n in places if spec.read(n).color == color for at in places[n]]
        remedy = "respell_color" if spelling else "correct_color"
        found = finding("stray_color", code, cells, remedy, color=color, spelling=spelling)
        in_refill = Message("at", place="refill", problem=found.message)
        yield found if cells else replace(found, message=in_refill)
