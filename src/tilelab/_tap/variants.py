"""The varieties of the tap evaluation.

A *variant* is a number. Its lowest digits name the two colours that are favoured for saving (0 for
none), and the next says whether the first is hoarded. From bit 16, the search adds a number that
picks a row of noise, which distorts the network, so that another run takes another path.
"""

from itertools import permutations

from tilelab._tap.state import COLOR_DIGITS

COLOR_MASK = (1 << COLOR_DIGITS) - 1
HOARDING = 1 << 2 * COLOR_DIGITS
NOISE_SHIFT = 16
NOISE_ROWS = 256

#: How far behind the best a choice of colours may be, in tiles of the main colour.
_MOST_DOUBT = 6


def variant_of(main: int, second: int, *, hoarding: bool) -> int:
    return main | second << COLOR_DIGITS | HOARDING * hoarding


def variants_for(census: list[int]) -> list[int]:
    """The most promising first: large colours to save, and different main ones before long."""
    counts = dict(enumerate(census, 1))
    ranking = sorted(counts, key=lambda color: -counts[color])

    def doubt(pair: tuple[int, int]) -> int:
        main, second = pair
        return 3 * [color for color in ranking if color != main].index(second) - counts[main]

    pairs = sorted(permutations(ranking, 2), key=doubt)
    pairs = [pair for pair in pairs if doubt(pair) <= doubt(pairs[0]) + _MOST_DOUBT]
    # A colour that is thinly spread cannot be gathered, so it is no use hoarding it.
    hoarding = 6 * max(census) >= sum(census)
    return [variant_of(*pair, hoarding=hoarding) for pair in pairs] or [0]
