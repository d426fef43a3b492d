"""The levels that come with tilelab."""

from pathlib import Path

from tilelab._errors import LevelError
from tilelab._level.field_errors import short_repr, suggestion

_FOLDER = Path(__file__).parent.parent / "levels"


def names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.toml"))


def path(name: str) -> Path:
    """The file of one of `names()`."""
    if name not in names():
        raise LevelError(
            f"no bundled level is named {short_repr(name)}; {suggestion(name, names())}"
        )
    return _FOLDER / f"{name}.toml"
