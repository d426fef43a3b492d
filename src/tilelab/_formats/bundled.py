"""The levels that come with tilelab."""

from pathlib import Path

from tilelab._errors import LevelError
from tilelab._level.field_errors import short_repr, suggestion
from tilelab._messages import Message

_FOLDER = Path(__file__).parent.parent / "levels"


def names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.toml"))


def path(name: str) -> Path:
    """The file of one of `names()`."""
    if name not in names():
        advice = suggestion(name, names())
        raise LevelError(Message("unknown_bundled", given=short_repr(name), advice=advice))
    return _FOLDER / f"{name}.toml"
