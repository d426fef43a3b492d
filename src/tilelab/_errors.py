"""The errors that tilelab raises for bad input."""

import importlib.util


class TilelabError(Exception):
    """Base of every error that is the input's fault. Its message is written for the user."""


class LevelError(TilelabError, ValueError):
    """A level, or the file that holds it, cannot be used."""


class IllegalMoveError(TilelabError, ValueError):
    """A move is malformed or against the rules. The game is unchanged."""


class MissingExtraError(TilelabError, ImportError):
    """A feature needs an optional dependency that is not installed."""


def require_extra(extra: str, *modules: str) -> None:
    """Raise an error that gives the install command, unless all of `modules` are installed."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingExtraError(
                f"this needs the '{extra}' extra ({module} is not installed); "
                f'in your tilelab clone, run: pip install ".[{extra}]"'
            )
