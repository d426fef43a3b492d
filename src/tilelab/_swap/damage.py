"""What a wave does to pieces: the layers that they lose, and what takes their place."""

from tilelab._core.cells import (
    around,
    assigned,
    equal_to,
    first_by_columns,
    first_spot,
    number_at,
)
from tilelab._core.jit import inline, noinline
from tilelab._core.log import DAMAGE, PLACE
from tilelab._core.planes import Plane, block, count, decrement, filled, nonzero, nothing, width
from tilelab._core.rng import below
from tilelab._core.structs import Ref
from tilelab._swap.log import note, note_layer
from tilelab._swap.settling import refresh_fixed
from tilelab._swap.state import BLOCK, COVER, FLOOR, put, scripted


@inline
def _beside(state: Ref, piece: Ref, splashing: Plane, cleared: Plane) -> Plane:
    """The cells where a neighbour would hurt this piece."""
    causes = splashing & filled(cleared, piece.by_beside)
    causes |= cleared & filled(cleared, piece.by_cleared)
    return around(causes & equal_to(state.color, piece.color) if piece.color else causes)


@noinline
def _damage_large(rules: Ref, state: Ref, piece: Ref, hurt: Plane) -> tuple[Plane, int]:
    """Returns all cells of the large blocks that were hurt, and how many layers went."""
    cells, lost = nothing(hurt), 0
    while hurt:
        column, height = divmod(rules.corner[first_spot(hurt)], width(hurt))
        whole = block(hurt, (1 << piece.cols) - 1 << column, (1 << piece.rows) - 1 << height)
        layers = number_at(state.layers[BLOCK], whole)
        taken = min(layers, count(hurt & whole))
        state.layers[BLOCK] = assigned(state.layers[BLOCK], whole, layers - taken)
        cells, lost, hurt = cells | whole, lost + taken, hurt & ~whole
    return cells, lost


@inline
def damage(rules: Ref, state: Ref, hit: Plane, splashing: Plane, cleared: Plane, log: Ref) -> int:
    """Take a layer from each piece that is hurt, and return a bit for each such piece.

    A block that becomes something stays in its plane, with no layers, for `place_successors`.
    """
    damaged, blocks, freed, beside = 0, nothing(hit), nothing(hit), around(splashing)
    for index in range(rules.piece_count):
        piece = rules.pieces[index]
        hurt = hit & filled(hit, piece.by_hit)
        if rules.extended:
            hurt |= _beside(state, piece, splashing, cleared)
            hurt &= ~(state.locked & filled(hit, piece.slot == BLOCK))
        else:
            hurt |= beside & filled(hit, piece.by_beside)
        hurt &= state.pieces[index] & ~(state.fixed & filled(hit, piece.slot == FLOOR))
        if not (piece.slot == FLOOR or hurt):  # floors are hit too often for a branch to pay
            continue
        damaged |= 1 << index
        lost = count(hurt)
        if rules.extended and piece.endless:
            state.tally[piece.tally] += lost
        elif rules.extended and piece.rows * piece.cols > 1:
            hurt, lost = _damage_large(rules, state, piece, hurt)
        else:
            state.layers[piece.slot] = decrement(state.layers[piece.slot], hurt)
        gone = hurt & ~nonzero(state.layers[piece.slot])
        if rules.extended:
            state.score += rules.layer_points * lost
            if piece.declared:
                lost = count(gone) // (piece.rows * piece.cols)
            gone &= filled(hit, piece.becomes.length == 0)
        state.pieces[index] ^= gone
        state.tally[piece.tally] += lost
        state.tally[piece.tally + 1] += lost
        freed |= gone
        if piece.slot == BLOCK:
            blocks |= hurt
        else:
            note_layer(rules, state, log, index, hurt)
    if rules.extended:
        state.iced &= nonzero(state.layers[COVER])
    if freed & state.fixed:
        refresh_fixed(rules, state)
    note(rules, state, log, DAMAGE, blocks)
    return damaged


@noinline
def place_successors(rules: Ref, state: Ref, log: Ref) -> None:
    """Replace each block that has just lost its last layer by what it becomes."""
    cells = nothing(state.fixed)
    for index in range(rules.piece_count):
        if rules.pieces[index].becomes.length:
            cells |= state.pieces[index] & ~nonzero(state.layers[BLOCK])
    rest = cells
    while rest:
        cell, index = first_by_columns(rest), 0
        while not (rules.pieces[index].becomes.length and state.pieces[index] & cell):
            index += 1
        state.pieces[index] ^= cell
        choices = rules.pieces[index].becomes
        chosen = below(state, choices.length) if choices.length > 1 else 0
        put(rules, state, cell, scripted(rules, choices, chosen))
        rest ^= cell
    if cells:
        refresh_fixed(rules, state)
        note(rules, state, log, PLACE, cells)
