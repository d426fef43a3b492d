"""Messages that carry a code and parameters, so that a client can word them in its own language.

The TOML files here give each code's wording: `en`, as `str.format` takes it, and `zh`, whose
blanks are bare names. `page` is English for the page, where `en` speaks of the command line.
"""

from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any


@cache
def catalog() -> dict[str, dict[str, str]]:
    import tomllib  # most runs have nothing to report

    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {k: v for file in files for k, v in tomllib.loads(file.read_text("utf-8")).items()}


class Message(str):
    """The English text. A parameter may be another message."""

    code: str
    params: dict[str, Any]

    def __new__(cls, code: str, /, **params: Any) -> "Message":
        message = super().__new__(cls, catalog()[code]["en"].format(**params))
        message.code, message.params = code, params
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.code,), self.params

    def to_dict(self) -> dict[str, Any]:
        """JSON data, in which each parameter is a message, or text as the English has it."""
        params: dict[str, Any] = {}
        formatter = Formatter()
        for _, name, spec, conversion in formatter.parse(catalog()[self.code]["en"]):
            if name and isinstance(value := self.params[name], Message):
                params[name] = value.to_dict()
            elif name:
                params[name] = format(formatter.convert_field(value, conversion), spec or "")
        return {"code": self.code, "params": params}


def message_of(error: BaseException) -> str:
    """An error's `Message`, or else its plain text."""
    return next((part for part in error.args[:1] if isinstance(part, Message)), str(error))


def has_code(message: object, code: str) -> bool:
    """Whether a message has this code, or holds one that does."""
    if not isinstance(message, Message):
        return False
    return message.code == code or any(has_code(part, code) for part in message.params.values())


def term(word: str) -> str:
    """A word, such as a goal's name, as a message if the catalog has it."""
    return Message(f"term_{word}") if f"term_{word}" in catalog() else word
