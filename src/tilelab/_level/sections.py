"""The tables inside a level: its options, goals and ingredients.

Each is a frozen dataclass whose fields are `Annotated` with the function that reads them.
"""

from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any, TypeVar

from tilelab._level.data import thawed
from tilelab._level.field_errors import field_error, refuse_unknown, with_prefix
from tilelab._level.values import as_table

Section = TypeVar("Section")


def readers_of(kind: Any) -> dict[str, Callable[[Any], Any]]:
    """The keys of a kind of section, each with its reader."""
    return {key: hint.__metadata__[0] for key, hint in kind.__annotations__.items()}


def _defaults_of(kind: Any) -> dict[str, Any]:
    return {key.name: key.default for key in fields(kind)}


def read_section(given: Any, kind: type[Section]) -> Section:
    """A table as a section. An unknown key is refused, and None leaves a key out."""
    table = vars(given) if isinstance(given, kind) else as_table(given)
    readers, values = readers_of(kind), {}
    refuse_unknown(table, readers)
    for key, default in _defaults_of(kind).items():
        if (value := table.get(key)) is not None:
            try:
                values[key] = readers[key](value)
            except ValueError as error:
                raise with_prefix(key, error) from None
        elif default is MISSING:
            raise field_error(key, "this key is needed")
    return kind(**values)


def section_data(section: Any) -> dict[str, Any]:
    """A section as JSON data, without the keys that are at their defaults."""
    defaults = _defaults_of(section.__class__)
    return {key: thawed(value) for key, value in vars(section).items() if value != defaults[key]}
