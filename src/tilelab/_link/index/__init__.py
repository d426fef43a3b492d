"""Pair queries on boards of any size. Version 0.1.0's pickles look for these classes here."""

from tilelab._link.index.queries import Link, LinkIndex, _Removal

__all__ = ["Link", "LinkIndex", "_Removal"]
