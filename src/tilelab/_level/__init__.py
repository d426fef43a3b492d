"""The validated description of a game. Nothing here loads Numba."""

from tilelab._level.model import Level

__all__ = ["Level"]
