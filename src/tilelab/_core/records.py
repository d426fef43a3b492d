"""The names by which a `LinkIndex` that version 0.1.0 pickled finds its struct."""

from tilelab._core.structs import Layout, _filled

__all__ = ["Layout", "_filled"]
