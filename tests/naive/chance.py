"""The generator and its simplest draws, as docs/randomness.md describes them."""

from itertools import accumulate, pairwise


def words(state):
    while True:
        word = state = (state + 0x9E3779B97F4A7C15) % 2**64
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        yield word ^ word >> 31


def shares(weights):
    """By colour, for whole-number weights."""
    ends = [-(-65536 * total // sum(weights)) for total in accumulate(weights, initial=0)]
    return {str(k): int(high - low) for k, (low, high) in enumerate(pairwise(ends), 1)}


def share_of(number, weights):
    """The key whose share a number falls in."""
    ends = zip(weights, accumulate(weights.values()), strict=True)
    return next(key for key, end in ends if number < end)


def in_spot_order(cells):
    return sorted(cells, key=lambda cell: (cell[1], -cell[0]))


class Chance:
    def __init__(self, seed):
        self.stream = words(seed)

    def below(self, count):
        return (next(self.stream) >> 32) * count >> 32

    def random_cell(self, cells):
        return in_spot_order(cells)[self.below(len(cells))] if cells else None

    def round(self, side):
        """16 bits for each column of a board whose longer side is `side`."""
        lane = 16 if side <= 16 else 32
        bits = sum(next(self.stream) << 64 * index for index in range(lane * lane // 64))
        return [bits >> lane * (col + 1) - 16 & 0xFFFF for col in range(lane)]
