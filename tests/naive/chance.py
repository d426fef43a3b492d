"""The generator and the swap deal, step by step as docs/randomness.md describes them."""

from itertools import accumulate, pairwise

from tests.naive.swap import neighbours


def words(state):
    while True:
        word = state = (state + 0x9E3779B97F4A7C15) % 2**64
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        yield word ^ word >> 31


def shares(weights):
    """By colour, for whole-number weights."""
    ends = [-(-65536 * total // sum(weights)) for total in accumulate(weights, initial=0)]
    return {str(k): high - low for k, (low, high) in enumerate(pairwise(ends), 1)}


def in_spot_order(cells):
    return sorted(cells, key=lambda cell: (cell[1], -cell[0]))


class Dealer:
    """Colours the `free` cells of a naive `Swap`, where a blank cell holds "?"."""

    def __init__(self, game, stream, free, bag, finite):
        self.game, self.stream, self.free = game, stream, set(free)
        self.bag, self.finite = dict(sorted(bag.items())), finite
        game.at.update(dict.fromkeys(free, "?"))

    def below(self, count):
        return (next(self.stream) >> 32) * count >> 32

    def random_cell(self, cells):
        return in_spot_order(cells)[self.below(len(cells))] if cells else None

    def pick(self, refused, heaviest=False):
        weights = {c: weight for c, weight in self.bag.items() if weight and c not in refused}
        if not weights:
            return None
        if heaviest:
            return max(weights, key=weights.get)
        drawn = self.below(sum(weights.values()))
        ends = zip(weights, accumulate(weights.values()), strict=True)
        return next(colour for colour, end in ends if drawn < end)

    def put(self, cell, colour):
        self.game.at[cell] = colour
        if not self.bag[colour] or self.game.groups():
            self.game.at[cell] = "?"
            return False
        self.bag[colour] -= self.finite
        return True

    def blank(self, cells):
        for cell in cells:
            if self.game.at[cell] != "?":
                self.bag[self.game.at[cell]] += self.finite
                self.game.at[cell] = "?"

    def plant(self):
        game, colour = self.game, self.pick(())
        usable = {cell for cell in game.at if cell in self.free or game.colour(cell) == colour}
        movers = set(filter(game.movable, usable))
        gap = self.random_cell(
            [c for c in game.at if game.movable(c) and movers & {*neighbours(c)}]
        )
        mover = gap and self.random_cell(movers & {*neighbours(gap)})
        axis = self.below(2)
        group = {gap} - {None}
        for _ in range(game.options["min_match"] - 1):
            ends = {other for cell in group for other in neighbours(cell)}
            if game.options["match"] == "line":
                ends = {cell for cell in ends if cell[1 - axis] == gap[1 - axis]}
            if not (cell := self.random_cell(ends & usable - group - {mover})):
                return False
            group.add(cell)
        if all(self.put(c, colour) for c in in_spot_order((group - {gap} | {mover}) & self.free)):
            return True
        self.blank(self.free)
        return False

    def fill(self, chequered):
        repairs = 2 * len(self.free) + 16
        while blanks := [cell for cell in in_spot_order(self.free) if self.game.at[cell] == "?"]:
            cell = min(blanks, key=lambda cell: chequered and sum(cell) % 2)
            refused = set()
            while not ((colour := self.pick(refused, chequered)) and self.put(cell, colour)):
                refused.add(colour)
                if not colour:
                    filled = [c for c in self.free & {*neighbours(cell)} if self.game.at[c] != "?"]
                    if not (filled and repairs):
                        return False
                    self.blank(filled)
                    repairs, refused = repairs - 1, set()
        return True

    def deal(self):
        """Returns whether the board has a legal move. It is left blank if nothing fits."""
        dead = None
        for attempt in range(48):
            self.blank(self.free)
            if dead and attempt >= 4 and not any(self.plant() for _ in range(128)):
                continue
            if self.fill(chequered=attempt % 4 == 3):
                if self.game.legal_moves():
                    return True
                dead = dict(self.game.at)
        self.blank(self.free)
        self.game.at.update(dead or {})
        return False
