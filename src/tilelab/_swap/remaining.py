"""For the evaluation of version 2 levels: the work that remains on a goal for a piece.

Pieces come and go there, so one that is still to come is priced at no less than it will cost once
it has come. Otherwise a bot would avoid the very moves that bring it.
"""

from tilelab._core.cells import cell_at, equal_to, first_spot
from tilelab._core.jit import inline, noinline
from tilelab._core.planes import Plane, count, depth, layer
from tilelab._core.structs import Ref
from tilelab._swap.state import (
    BLOCK,
    COVER,
    FLOOR,
    LAYERS_SHIFT,
    PIECE_SHIFT,
    scripted,
    still_needed,
)

# Values are in hundredths of the work of clearing one tile. A goal's `worth` is in the same unit.
CELL_TO_FALL = 500
BLOCK_TO_GROW, LOST_GOAL = 2000, 1 << 30
_GOAL_LAYER, _LAYER_IN_THE_WAY = 900, 650
_MOST_LAYERS = 9


@inline
def _total(numbers: Plane) -> int:
    total = 0
    for digit in range(depth(numbers)):
        total += count(layer(numbers, digit)) << digit
    return total


@inline
def _layers_of(code: int) -> int:
    return code >> LAYERS_SHIFT & 15


@inline
def _on_board(rules: Ref, state: Ref, index: int) -> int:
    piece = rules.pieces[index]
    return int(count(state.pieces[index]) // (piece.rows * piece.cols))


@noinline
def layers_to_clear(rules: Ref, state: Ref, index: int) -> int:
    """The layers that damage can take from a piece, and at worst from what it becomes."""
    piece = rules.pieces[index]
    if piece.endless or not (piece.by_hit or piece.by_beside or piece.by_cleared):
        return 0
    total = _total(state.layers[piece.slot] & state.pieces[index]) // (piece.rows * piece.cols)
    blocks, seen = count(state.pieces[index]), 0
    while rules.pieces[index].becomes.length and not seen >> index & 1:
        seen |= 1 << index
        choices, thickest = rules.pieces[index].becomes, 0
        for at in range(choices.length):
            code = scripted(rules, choices, at)
            if _layers_of(code) > thickest:
                thickest, index = _layers_of(code), code >> PIECE_SHIFT
        total += blocks * thickest * rules.pieces[index].declared
    return int(total)


@noinline
def _thinnest(rules: Ref, state: Ref, index: int, wanted: int) -> tuple[int, int]:
    """How many of `wanted` such pieces are on the board, and the fewest layers that they have."""
    piece, found, total = rules.pieces[index], 0, 0
    for layers in range(1, _MOST_LAYERS + 1):
        cells = equal_to(state.layers[piece.slot], layers) & state.pieces[index]
        taken = min(wanted - found, count(cells) // (piece.rows * piece.cols))
        found, total = found + taken, total + taken * layers
    return found, total


@inline
def _becomes_one_of(rules: Ref, index: int, pieces: int) -> int:
    """The most layers with which a piece becomes one of `pieces`, which has a bit for each."""
    choices, most = rules.pieces[index].becomes, 0
    for at in range(choices.length):
        code = scripted(rules, choices, at)
        if pieces >> (code >> PIECE_SHIFT) & 1:
            most = max(most, _layers_of(code))
    return most


@inline
def _is_wanted(rules: Ref, state: Ref, index: int) -> bool:
    wanted = False
    for at in range(rules.goal_count):
        wanted |= rules.goals[at].piece == index and still_needed(state, rules.goals[at]) > 0
    return wanted


@noinline
def _still_to_come(rules: Ref, state: Ref, goal: Ref, missing: int) -> tuple[int, int]:
    """How many of a goal's pieces are to come, and the layers to break until they have gone.

    A counted goal takes its `missing` ones from the blocks that become them soonest, and waits for
    the rest. A goal of "all" gets one from each such block that another goal has to break.
    """
    own = rules.pieces[goal.piece]
    is_all, unseen = goal.tally != own.tally, _layers_of(own.code)
    for at in range(rules.spawn_count):
        if rules.spawns[at].code >> PIECE_SHIFT == goal.piece:
            unseen = max(unseen, _layers_of(rules.spawns[at].code))
    found = total = later = 0
    reached = nearest = 1 << goal.piece
    while rules.has_successors and nearest:  # breadth-first, back along `becomes`
        earlier = thickest = 0
        for index in range(rules.piece_count):
            step = _becomes_one_of(rules, index, nearest)
            if step and not reached >> index & 1:
                earlier, thickest = earlier | 1 << index, max(thickest, step)
        later += thickest
        for index in range(rules.piece_count):
            if earlier >> index & 1:
                blocks, layers = _thinnest(rules, state, index, missing - found)
                if is_all:
                    blocks = _on_board(rules, state, index) * _is_wanted(rules, state, index)
                    layers = 0
                found, total = found + blocks, total + layers + blocks * later
                unseen = max(unseen, later + _layers_of(rules.pieces[index].code))
        reached, nearest = reached | earlier, earlier
    if is_all:
        return found, total
    return found, total + (missing - found) * (unseen + 1)


@inline
def _shortest_ways(rules: Ref, blocks: Plane, wanted: int) -> int:
    """How many cells lie ahead of the `wanted` blocks that are nearest the ends of their chains."""
    total = 0
    for _ in range(min(wanted, count(blocks))):
        nearest, rest = first_spot(blocks), blocks
        while rest and wanted < count(blocks):
            spot = first_spot(rest)
            rest ^= cell_at(rest, spot)
            if rules.cells_after[spot] < rules.cells_after[nearest]:
                nearest = spot
        total += rules.cells_after[nearest]
        blocks, wanted = blocks ^ cell_at(blocks, nearest), wanted - 1
    return int(total)


@inline
def _longest_way(rules: Ref) -> int:
    longest, rest = 0, rules.spawners
    while rest:
        spot = first_spot(rest)
        longest, rest = max(longest, rules.cells_after[spot]), rest ^ cell_at(rest, spot)
    return int(longest)


@inline
def _can_grow(rules: Ref, state: Ref, piece: Ref) -> bool:
    found = False
    for index in range(rules.piece_count):
        found |= bool(piece.sources >> index & 1) and bool(state.pieces[index])
    return found


@inline
def _layers_in_the_way(state: Ref, piece: Ref, cells: Plane) -> int:
    """Those of the locks on these cells, and of the blocks that lie on a floor."""
    layers = 0 if piece.slot == COVER else _total(state.layers[COVER] & (cells & state.locked))
    if piece.slot == FLOOR:
        layers += _total(state.layers[BLOCK] & (cells & state.fixed))
    return layers


@noinline
def work_on_pieces(rules: Ref, state: Ref, goal: Ref, needed: int) -> float:
    piece, cells = rules.pieces[goal.piece], state.pieces[goal.piece]
    is_all = goal.tally != piece.tally
    if not (needed or is_all):
        return 0.0
    work = _LAYER_IN_THE_WAY * _layers_in_the_way(state, piece, cells)
    if piece.endless and not piece.exits:
        return float(work + _GOAL_LAYER * needed)
    present, layers = _thinnest(rules, state, goal.piece, needed)
    missing = 0 if is_all else needed - present
    coming, layers_to_come = _still_to_come(rules, state, goal, missing)
    if piece.exits:
        ahead = _shortest_ways(rules, cells, needed) + max(missing, coming) * _longest_way(rules)
        work += CELL_TO_FALL * ahead + _GOAL_LAYER * layers_to_come
        return float(work + goal.worth * (needed + coming * is_all))
    if piece.spreads and missing > coming:
        work += BLOCK_TO_GROW * (missing - coming)
        work += 0 if coming or _can_grow(rules, state, piece) else LOST_GOAL
    if piece.declared:
        return float(work + _GOAL_LAYER * (layers + layers_to_come))
    return float(work + goal.worth * (needed + layers_to_come * is_all))  # these count layers
