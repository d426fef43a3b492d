"""Settling the last cells of a link board, whose kinds come in even counts.

Counts only choose between readings that the pixels allow, and every such choice is left in doubt.
"""

import numpy as np

from tilelab._scan.board import EMPTY, FLAT, WALL, Board, near
from tilelab._scan.kinds import residuals
from tilelab._scan.likeness import is_variant_of, unlikeness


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
            board.accept(
                group, None if is_tile else WALL, doubtful=not (is_tile and board.has_face)
            )


def _settle_strays(board: Board) -> None:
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
        if (
            index in wanting
            and not board.settled[cell]
            and not (is_loner and board.settled[partner[0]])
        ):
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
    _settle_strays(board)
    _join_split_kinds(board)
    _doubt_odd_kinds(board)
    _doubt_unexplained_gaps(board)
