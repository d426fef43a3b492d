"""Settling the last cells of a board.

Swap and tap have a few kinds of many tiles each. Link's kinds come in even counts, but counts only
choose between readings that the pixels allow, and every such choice is left in doubt.
"""

from itertools import combinations

import numpy as np

from tilelab._scan.board import EMPTY, FLAT, WALL, Board, near
from tilelab._scan.kinds import is_variant_of, residuals, unlikeness
from tilelab._scan.lattice import Array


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
    inside, places = board.inside(), board.cells.places.tolist()
    at = {(row, col): cell for cell, (row, col) in enumerate(places) if inside[cell]}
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


def _settle_blank_faces(board: Board) -> None:
    """A face with no picture is a kind, such as mahjong's white dragon, or else an empty place."""
    cells, inside = board.cells, board.inside()
    nearby = inside | (board.inside(1) & board.edged.all(axis=1) & cells.likely_tile)
    plain = np.flatnonzero(nearby & ~board.settled & (cells.detail < board.least_detail))
    blanks = np.array([cell for cell in plain if board.face_share(np.array([cell])) > 0.7], int)
    usual = board.usual_count()
    if not 0 < len(blanks) <= usual + 2:
        return
    behind = board.inside(1) & ~board.settled
    behind[blanks] = False
    alike = near(cells.colors[blanks].mean(axis=0), cells.colors) & behind
    if any(alike[part].sum() > 0.4 * behind[part].sum() for part in (inside, ~inside)):
        return
    played = sum(max(0, usual - len(kind)) // 2 * 2 for kind in board.members())
    has_other_gaps = (inside & ~board.settled).sum() > len(blanks) + 2
    if has_other_gaps or (played < len(blanks) - 1 and len(blanks) >= usual - 1):
        board.accept(blanks)
    elif played != len(blanks):
        board.accept(blanks, None if played < len(blanks) else EMPTY, doubtful=True)


def _settle_obstacles(board: Board) -> None:
    """Like cells with little or no picture are empty places, unless they stand out as things."""
    cells, inside = board.cells, board.inside()
    for group in board.groups:
        if len(group) < 2 or board.settled[group].any() or not inside[group].all():
            continue
        detail = np.median(cells.detail[group])
        # A backdrop's grain differs from cell to cell, where an obstacle's pattern repeats.
        squares, _, _ = residuals(cells.looks[group[:9], 4:-4, 4:-4], np.s_[:-1], np.s_[1:])
        repeats = detail > max(FLAT, np.sqrt(np.median(squares.mean(axis=(1, 2)))))
        if repeats and len(group) <= 0.3 * inside.sum():
            is_tile = not board.is_plain(group) and board.face_share(group) > 0.6
            is_sure = is_tile and board.has_face
            board.accept(group, None if is_tile else WALL, doubtful=not is_sure)


def _pair_strays(board: Board) -> None:
    """Give a marked or half-covered tile to the kind that is one short, or to another stray."""
    strays, occupied = board.strays()
    inside, kinds, models = board.inside(), board.members(), board.models()
    strays = strays[np.argsort(~inside[strays], kind="stable")][:100]
    faced = [board.has_face and board.face_share(np.array([cell])) > 0.6 for cell in strays]
    pictured = board.cells.detail[strays] > 2 * board.least_detail
    occupied[strays[np.array(faced, bool) & pictured & inside[strays]]] = True
    # The last two tiles of a kind are both strays if one of them is highlighted.
    loners = strays[occupied[strays] | (np.array(faced, bool) & pictured)]
    partners = [*kinds, *loners[:, None]]
    models = np.concatenate([models, board.cells.looks[loners]])
    offers = []
    for cell in strays:
        others = [index for index, partner in enumerate(partners) if cell not in partner]
        unlike = unlikeness(board.cells.looks[cell], models[others], by_form=True)
        most = 0.85 if occupied[cell] else 0.55 if inside[cell] else 0.35
        for ratio, index in zip(unlike, others, strict=True):
            unproved = index >= len(kinds) and not occupied[[cell, *partners[index]]].all()
            if ratio < (0.3 if unproved else most) and inside[[cell, *partners[index]]].any():
                offers.append((ratio, cell, index))
    wanting = {index for index, partner in enumerate(partners) if len(partner) % 2}
    for _, cell, index in sorted(offers):
        partner = partners[index]
        is_loner = index >= len(kinds)
        is_taken = board.settled[cell] or (is_loner and board.settled[partner[0]])
        if index in wanting and not is_taken:
            wanting.remove(index)
            if is_loner:
                board.accept(partner, doubtful=True)
            board.accept(np.array([cell]), board.kinds[partner[0]], doubtful=True)
    for cell, has_face in zip(strays, faced, strict=True):
        if occupied[cell] and not board.settled[cell]:
            is_tile = has_face or not board.has_face
            board.accept(np.array([cell]), None if is_tile else WALL, doubtful=True)


def _join_split_kinds(board: Board) -> None:
    """Two tiles that a hint lights up, or that lie at an edge, can pass for a kind of their own."""
    kinds, models = board.members(), board.models()
    most = max(4, *map(len, kinds))
    matches = []
    for index, kind in enumerate(kinds):
        fitting = [i for i, other in enumerate(kinds) if i != index and len(other) + 2 <= most]
        if len(kind) == 2 and fitting and not board.doubtful[kind].any():
            unlike = unlikeness(models[index], models, by_form=True)
            best = min(fitting, key=unlike.__getitem__)
            if is_variant_of(models[index], models[best]):
                matches.append((kind, kinds[best]))
    if len(matches) <= 4:  # more of them are one shape in several colours
        for kind, other in matches:
            board.accept(kind, board.kinds[other[0]], doubtful=True)


def _doubt_unexplained_gaps(board: Board) -> None:
    """A few gaps that no missing pair accounts for may be obstacles."""
    inside, usual = board.inside(), board.usual_count()
    gaps = inside & (board.kinds == EMPTY)
    played = sum(max(0, usual - len(kind)) for kind in board.members())
    if played + 1 < gaps.sum() <= 0.1 * inside.sum():
        board.doubtful |= gaps


def _doubt_odd_kinds(board: Board) -> None:
    """What lacks the tiles' common face is an obstacle. What has the wrong count might be one."""
    kinds, usual = board.members(), board.usual_count()
    irregular = sum(len(kind) != usual for kind in kinds)
    full = board.settled[board.inside()].all()
    shares = [board.face_share(kind) for kind in kinds]
    for kind, share in zip(kinds, shares, strict=True):
        exception = irregular == 1 < len(kinds) // 4 and (full or len(kind) > usual)
        if share < min(0.15, np.quantile(shares, 0.2) - 0.3) and not board.doubtful[kind].any():
            board.accept(kind, WALL, doubtful=True)
        elif len(kind) % 2 or (len(kind) != usual and (exception or board.unsure[kind].any())):
            board.doubtful[kind] = True


def settle_link(board: Board) -> None:
    if board.has_pictures and board.has_face:
        _settle_blank_faces(board)
    _settle_obstacles(board)
    board.include_sockets()
    _pair_strays(board)
    _join_split_kinds(board)
    _doubt_odd_kinds(board)
    _doubt_unexplained_gaps(board)
