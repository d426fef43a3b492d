"""Declaring the keys of a table once, for reading, for `to_dict` and for the JSON Schema.

A *section* is a table inside a level: a frozen dataclass whose fields are made by `key`.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, field, fields, is_dataclass
from functools import cache
from typing import Any, NamedTuple, TypeVar, get_args

from tilelab._level.cells import MAX_NAME_LENGTH, as_name
from tilelab._level.data import thawed
from tilelab._level.field_errors import (
    field_error,
    invalid,
    refuse_unknown,
    with_prefix,
)
from tilelab._level.values import MAX_COUNT, as_choice, as_flag, as_table, as_whole, each
from tilelab._messages import Message

Section = TypeVar("Section")
Schema = dict[str, Any]


class ValueType(NamedTuple):
    #: Takes the value as given and the level's `Resolved`, which knows the keys read so far.
    #: An option's reader gets the table of all options instead.
    read: Callable[[Any, Any], Any]
    schema: Schema


class Key(NamedTuple):
    about: str
    type: ValueType
    #: The families that do not take this key, each with the code of the reason.
    refused: Mapping[Any, str] = {}


def simple(read: Callable[[Any], Any], **schema: Any) -> ValueType:
    """A type of value that does not depend on the rest of the level."""
    return ValueType(lambda given, _: read(given), schema)


FLAG = simple(as_flag, type="boolean")
NAME = simple(as_name, type=["string", "integer"], maxLength=MAX_NAME_LENGTH)


def whole(low: int, high: int = MAX_COUNT, *, word: str = "") -> ValueType:
    """A whole number in a range, or one `word`."""

    def read(given: Any, _: Any) -> int | str:
        is_word = word and isinstance(given, str) and given == word
        return word if is_word else as_whole(given, low, high, word)

    number = {"type": "integer", "minimum": low, "maximum": high}
    return ValueType(read, {"anyOf": [number, {"const": word}]} if word else number)


def one_of(choices: Any) -> ValueType:
    """A word of a `Literal`, or of a collection."""
    words = get_args(choices) or choices
    return simple(lambda given: as_choice(given, words), enum=list(words))


def array(items: Schema, fewest: int = 0, most: int = 0) -> Schema:
    bounds = {"minItems": fewest, "maxItems": most}
    return {"type": "array", "items": items} | {name: n for name, n in bounds.items() if n}


def list_of(item: ValueType, fewest: int = 0) -> ValueType:
    return ValueType(
        lambda given, spec: each(given, lambda value: item.read(value, spec)),
        array(item.schema, fewest),
    )


def table_of(model: Any) -> ValueType:
    """A section. An unknown key is refused."""
    properties = {name: described(declared) for name, declared in keys_of(model).items()}
    for member in fields(model):
        if member.default not in (MISSING, None, ()):
            properties[member.name]["default"] = member.default
    needed = [member.name for member in fields(model) if member.default is MISSING]
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return ValueType(
        lambda given, spec: read_section(given, model, spec),
        schema | ({"required": needed} if needed else {}),
    )


def described(declared: Key) -> Schema:
    return {"description": declared.about, **declared.type.schema}


def key(about: str, type: ValueType, default: Any = MISSING) -> Any:
    """A field of a section. Without a default, the key is needed."""
    return field(default=default, metadata={"key": Key(about, type)})


def with_keys(keys: Mapping[str, Key]) -> Callable[[type[Section]], type[Section]]:
    """Gives a class, before `dataclass` does its work, an optional field for each of `keys`.

    Those that the class names keep their place and type. The others follow them.
    """

    def add(model: type[Section]) -> type[Section]:
        named = model.__annotations__
        model.__annotations__ = named | {name: Any for name in keys if name not in named}
        for name, declared in keys.items():
            if vars(model).get(name) is None:
                setattr(model, name, key(declared.about, declared.type, None))
        return model

    return add


@cache
def keys_of(model: Any) -> dict[str, Key]:
    return {member.name: member.metadata["key"] for member in fields(model)}


def read_key(name: str, declared: Key, given: Any, spec: Any) -> Any:
    try:
        if declared.refused and spec.family in declared.refused:
            raise invalid(declared.refused[spec.family], family=spec.family)
        return declared.type.read(given, spec)
    except ValueError as error:
        raise with_prefix(name, error) from None


def read_section(given: Any, model: Any, spec: Any = None) -> Any:
    """A table as a section. None leaves a key out."""
    table = vars(given) if isinstance(given, model) else as_table(given)
    keys, values = keys_of(model), {}
    refuse_unknown(table, keys)
    for name, declared in keys.items():
        if (value := table.get(name)) is not None:
            values[name] = read_key(name, declared, value, spec)
        elif not hasattr(model, name):  # it has no default
            raise field_error(name, Message("key_needed"))
    return model(**values)


def as_json(value: Any) -> Any:
    """A key's value as JSON data. A section leaves out the keys that are at their defaults."""
    if is_dataclass(value):
        given = vars(value).items()
        return {k: as_json(item) for k, item in given if item != getattr(type(value), k, MISSING)}
    if isinstance(value, tuple) and value and is_dataclass(value[0]):
        return list(map(as_json, value))
    return thawed(value)
