"""Settling the last cells of a swap or tap board, which has a few kinds of many tiles each."""

from itertools import combinations

import numpy as np

from tilelab._scan.board import EMPTY, FLAT, WALL, Board, near
from tilelab._scan.lattice import Array
from tilelab._scan.likeness import is_variant_of, unlikeness


def _lies_under_a_tile(board: Board, cells: Array) -> bool:
    """No empty cell of a tap board does."""
    others = board.cells.places[np.setdiff1d(np.flatnonzero(board.kinds >= 0), cells)]
    rows, cols = board.cells.places[cells].T[:, :, None]
    return bool(((others[:, 1] == cols) & (others[:, 0] < rows)).any())


def _is_vivid(board: Board, cells: Array) -> bool:
    """Whether a few cells are as colourful as the tiles, which a backdrop seldom is."""
    chroma = np.linalg.norm(board.cells.colors[:, 1:] - 128, axis=1)
    few = len(cells) < 0.2 * board.inside().sum()
    return bool(few and np.median(chroma[cells]) > 0.7 * np.median(chroma[board.kinds >= 0]))


def _empty_the_sky(board: Board) -> None:
    """Among flat tiles, the empty cells of tap are one more colour, or a chequered two."""
    kinds = board.members()
    plain = sorted(filter(board.is_plain, kinds), key=len, reverse=True)[:12]
    for chosen in *combinations(plain, 1), *combinations(plain, 2):
        cells = np.concatenate(chosen)
        chequered = all(np.ptp(board.cells.places[k].sum(axis=1) % 2) == 0 for k in chosen)
        if len(chosen) == 2 and not chequered:
            continue
        if len(kinds) > len(chosen) + 1 and not _lies_under_a_tile(board, cells):
            if len(cells) < 4 or _is_vivid(board, cells):
                board.doubtful[cells] = True
                continue
            board.reject(cells)
            return


def _settle_plain_groups(board: Board, falls: bool) -> None:
    """A dark tile may show too little detail to have been taken for one."""
    inside, backdrop = board.inside(), board.backdrop()
    for group in board.groups:
        within = group[inside[group]]
        if len(within) < 2 or board.settled[group].any() or not board.is_plain(group):
            continue
        color = np.median(board.cells.colors[within], axis=0)
        seams = board.cells.corners[board.kinds >= 0]
        outside = near(color, board.cells.colors[~inside]).any()
        behind = near(color, board.cells.colors[backdrop]).any() or near(color, seams).any()
        if falls and _lies_under_a_tile(board, within) and board.is_outlined(within):
            board.accept(within, doubtful=bool(behind and board.has_pictures))
        elif not board.has_pictures and not outside and _is_vivid(board, within):
            board.accept(within, doubtful=True)
        elif not falls and not behind and board.is_outlined(within) and len(within) > 3:
            board.accept(within, WALL, doubtful=True)


def _settle_strays(board: Board, falls: bool) -> None:
    """Give a marked, decorated or half-covered tile to the kind that it is most like."""
    strays, occupied = board.strays()
    inside, beside = board.inside(), board.inside(1)
    kinds, models = board.members(), board.models()
    # Only the top of a tap board is ragged enough for a stray to lie beyond all the sure tiles.
    places, tiles = board.cells.places, board.cells.places[board.kinds >= 0].tolist()
    for cell in strays[beside[strays]]:
        row, col = places[cell]
        if not (inside[cell] or (falls and [row + 1, col] in tiles)):
            continue
        one, look = np.array([cell]), board.cells.looks[cell]
        unlike = unlikeness(look, models, by_form=board.has_pictures)
        best = int(unlike.argmin())
        if not occupied[cell] and board.has_pictures and board.is_plain(one):
            continue
        tinted = board.has_pictures and is_variant_of(look, models[best])
        square = board.edged[cell].all() and board.cells.variety[cell] < 2 * FLAT
        if (
            (square and not board.has_pictures and unlike[best] < 0.7)
            or tinted
            or unlike[best] < (0.9 if occupied[cell] else 0.6 if inside[cell] else 0.4)
        ):
            board.accept(one, board.kinds[kinds[best][0]], doubtful=True)
        elif occupied[cell]:
            board.accept(one, None if falls else WALL, doubtful=True)


def _settle_rare_kinds(board: Board) -> None:
    """A kind with very few tiles may be specials or highlights of a common one."""
    kinds, models, few = board.members(), board.models(), max(2, board.usual_count() // 5)
    common = [index for index, kind in enumerate(kinds) if len(kind) > few]
    for index, kind in enumerate(kinds):
        if len(kind) <= few and len(common) > 1:
            unlike = unlikeness(models[index], models[common], by_form=False)
            alike = kinds[common[int(unlike.argmin())]] if unlike.min() < 0.5 else kind
            board.accept(kind, board.kinds[alike[0]], doubtful=True)


def _doubt_the_impossible(board: Board, falls: bool) -> None:
    """In a game at rest, no tap tile floats and no three swap tiles make a line."""
    inside = board.inside()
    at = {
        (row, col): cell
        for cell, (row, col) in enumerate(board.cells.places.tolist())
        if inside[cell]
    }
    steps = [(1, 0)] if falls else [(1, 0), (0, 1)]
    for (row, col), cell in at.items():
        for down, across in steps if board.kinds[cell] >= 0 else ():
            line = [at.get((row + n * down, col + n * across)) for n in range(2 if falls else 3)]
            cells = [cell for cell in line if cell is not None]
            expected = EMPTY if falls else board.kinds[cell]
            if len(cells) == len(line) and (board.kinds[cells[1:]] == expected).all():
                board.doubtful[cells] = True


def settle_colors(board: Board, *, falls: bool) -> None:
    """Tiles that `falls` have no holes or empty cells under them."""
    if falls:
        _empty_the_sky(board)
    _settle_plain_groups(board, falls)
    board.include_sockets()
    _settle_strays(board, falls)
    _settle_rare_kinds(board)
    _doubt_the_impossible(board, falls)
    board.doubtful |= board.unsure & (board.kinds >= 0)
