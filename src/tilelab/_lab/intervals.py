"""95% confidence intervals for rates."""

from math import ceil, hypot, sqrt

Interval = tuple[float, float]

_Z = 1.959963984540054


def wilson(rate: float, games: int) -> Interval:
    """Wilson's score interval, which stays honest near 0 and 1."""
    if not games:
        return 0.0, 1.0
    pull = _Z * _Z / games
    middle = (rate + pull / 2) / (1 + pull)
    half = _Z * sqrt((rate * (1 - rate) + pull / 4) / games) / (1 + pull)
    return 0.0 if rate == 0 else middle - half, 1.0 if rate == 1 else middle + half


def difference(first: float, around_first: Interval, second: float, around: Interval) -> Interval:
    """Newcombe's interval for `first - second`, from the interval of each."""
    below = hypot(first - around_first[0], around[1] - second)
    above = hypot(around_first[1] - first, second - around[0])
    return first - second - below, first - second + above


def games_for(rate: float, width: float) -> int:
    """How many games make Wilson's interval this narrow, if the rate stays as it is."""
    spread = rate * (1 - rate)
    root = sqrt(4 * spread * spread + width * width * (1 - 4 * spread))
    return ceil(_Z * _Z * (2 * spread - width * width + root) / (width * width))
