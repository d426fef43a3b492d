"""The deal, shuffles and recolouring, step by step as docs/randomness.md describes them."""

from tests.naive.chance import in_spot_order, share_of
from tests.naive.swap.board import neighbors
from tests.naive.swap.moves import legal_moves, shapes

FAILED, NO_MOVE, DEALT = range(3)


class Dealer:
    """Colours the `free` cells from a bag. A blank cell has "?" in place of its colour."""

    def __init__(self, game, free, bag, finite=False):
        self.game, self.chance, self.free = game, game.chance, set(free)
        self.bag, self.finite = dict(sorted(bag.items())), finite
        self.taps = game.options["move"] == "tap"
        self.playable = set(game.cells(game.playable))
        self.unshelled = {cell for cell in self.free if game.cover_kind(cell) != "shell"}
        self.kept_colors = {cell: game.color(cell) for cell in game.at.keys() - self.free}

    def is_blank(self, cell):
        return self.game.at[cell][0] == "?"

    def paint(self, cell, color):
        self.game.at[cell] = color + self.game.at[cell][1:]

    def pick(self, refused, heaviest=False):
        weights = {c: weight for c, weight in self.bag.items() if weight and c not in refused}
        if not weights:
            return None
        if heaviest:
            return max(weights, key=weights.get)
        return share_of(self.chance.below(sum(weights.values())), weights)

    def put(self, cell, color):
        self.paint(cell, color)
        if not self.bag[color] or (not self.taps and shapes(self.game, cell)):
            self.paint(cell, "?")
            return False
        self.bag[color] -= self.finite
        return True

    def blank(self, cells):
        for cell in cells:
            if self.finite and not self.is_blank(cell):
                self.bag[self.game.at[cell][0]] += 1
            self.paint(cell, "?")

    def plant(self):
        game, color, random_cell = self.game, self.pick(()), self.chance.random_cell
        usable = self.unshelled | {cell for cell, kept in self.kept_colors.items() if kept == color}
        movers = usable & self.playable
        if self.taps:
            first, gap, mover = random_cell(movers), None, None
        else:
            gaps = self.playable & {other for cell in movers for other in neighbors(cell)}
            first = gap = random_cell(gaps)
            mover = gap and random_cell(movers & {*neighbors(gap)})
            axis = self.chance.below(2)
        group = {first} - {None}
        for _ in range(game.options["min_match"] - 1):
            ends = {other for cell in group for other in neighbors(cell)}
            if game.options["match"] == "line":
                ends = {cell for cell in ends if cell[1 - axis] == gap[1 - axis]}
            if not (cell := random_cell(ends & usable - group - {mover})):
                return False
            group.add(cell)
        if all(self.put(c, color) for c in in_spot_order((group - {gap} | {mover}) & self.free)):
            return True
        self.blank(self.free)
        return False

    def fill(self, checkered):
        repairs = 2 * len(self.free) + 16
        while blanks := in_spot_order(filter(self.is_blank, self.free)):
            cell = min(blanks, key=lambda cell: checkered and sum(cell) % 2)
            refused = set()
            while not ((color := self.pick(refused, checkered)) and self.put(cell, color)):
                refused.add(color)
                if not color:
                    filled = [c for c in self.free & {*neighbors(cell)} if not self.is_blank(c)]
                    if not (filled and repairs):
                        return False
                    self.blank(filled)
                    repairs, refused = repairs - 1, set()
        return True

    def deal(self, needs_move=True):
        """After NO_MOVE the board has no group and no move. After FAILED it is as it was."""
        kept, result = dict(self.game.at), FAILED
        for cell in self.free:
            self.paint(cell, "?")
        for attempt in range(48):
            self.blank(self.free)
            if result == NO_MOVE and attempt >= 4 and not any(self.plant() for _ in range(128)):
                continue
            if self.fill(checkered=attempt % 4 == 3):
                if not needs_move or legal_moves(self.game):
                    return DEALT
                kept, result = dict(self.game.at), NO_MOVE
        self.game.at.update(kept)
        return result
