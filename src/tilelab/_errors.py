"""The errors that tilelab raises for bad input."""


class TilelabError(Exception):
    """Base of every error that is the input's fault. Its message is written for the user."""


class LevelError(TilelabError, ValueError):
    """A level, or the file that holds it, cannot be used."""


class IllegalMoveError(TilelabError, ValueError):
    """A move is malformed or against the rules. The game is unchanged."""


class MissingExtraError(TilelabError, ImportError):
    """A feature needs an optional dependency that is not installed."""
