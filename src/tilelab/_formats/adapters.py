"""Adapters: a studio's own code, which reads and writes its game's level files."""

import os
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from pathlib import Path
from types import GeneratorType, ModuleType
from typing import Any, NamedTuple

from tilelab._errors import LevelError
from tilelab._formats.drafts import Draft, Reading, Unreadable
from tilelab._level import Level
from tilelab._level.field_errors import short_repr

#: What lies beside levels and is none. Unity and Godot keep a file for each asset.
_NO_LEVEL = re.compile(
    r"(?i)^\.|^(?:readme|licen[cs]e)\b|(?:~|\.(?:meta|import|uid|py|pyc|md|bak|orig))$"
    r"|^(?:thumbs\.db|desktop\.ini)$"
)


class Found(NamedTuple):
    """One level, as an adapter gave it."""

    draft: Reading
    #: The adapter, and the line of it that yielded the level.
    origin: str
    #: Whether it stopped the reading of a file that may hold more levels.
    is_first_of_more: bool = False


class Adapter(NamedTuple):
    #: As the user gave it.
    name: str
    module: Any

    @property
    def writes(self) -> bool:
        return callable(getattr(self.module, "write", None))

    @property
    def file(self) -> str | None:
        """That of its code. An entry point may name a class or an object."""
        code = getattr(self.module.read, "__code__", None)
        return getattr(self.module, "__file__", getattr(code, "co_filename", None))

    def files_in(self, folder: Path) -> list[Path]:
        """The files that may hold levels, with `2` before `10`."""
        files = (file for file in folder.iterdir() if not _NO_LEVEL.search(file.name))
        return sorted(filter(Path.is_file, files), key=_natural_order)

    def drafts(self, path: Path) -> list[Found]:
        """A draft for each level of a file. If the adapter fails, the last says why."""
        found: list[Found] = []
        levels = None
        try:
            with _running(self.name, self.file):
                levels = self.module.read(path)
                if isinstance(levels, Level | Mapping | str | bytes):
                    levels = [levels]
                for level in () if levels is None else levels:
                    frame = getattr(levels, "gi_frame", None)
                    is_own = frame and frame.f_code.co_filename == self.file
                    origin = _place(self.name, frame.f_lineno if frame and is_own else None)
                    found.append(Found(self._draft(level, origin), origin))
        except LevelError as error:
            rest = "; the rest of the file was not read" if found else ""
            is_level = isinstance(levels, GeneratorType) and not found
            found.append(Found(Unreadable(f"{error}{rest}"), "", is_level))
        return found

    def _draft(self, level: object, origin: str) -> Reading:
        if isinstance(level, Level):
            return Draft(level.to_dict())
        if isinstance(level, Mapping) and all(isinstance(key, str) for key in level):
            return Draft(deepcopy(dict(level)))  # the adapter may fill the same dict again
        if isinstance(level, Exception):
            return Unreadable(_failure(level, self.name, self.file))
        problem = f"read() gave {short_repr(level)}, not a Level or a dict of a level's keys"
        return Unreadable(f"{origin}: {problem}")

    def text(self, path: Path, levels: list[Level]) -> str | bytes:
        """What the file at `path` becomes with these levels."""
        with _running(self.name, self.file):
            text = self.module.write(path, list(levels))
        if not isinstance(text, str | bytes):
            problem = f"write() must return the file's new text, not {short_repr(text)}"
            raise LevelError(f"the adapter {self.name}: {problem}")
        return text


Format = str | os.PathLike[str] | Adapter


def _natural_order(file: Path) -> tuple[list[str | int], str]:
    parts = re.split("([0-9]+)", file.name.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], file.name


def _place(name: str, line: int | None) -> str:
    return f"the adapter {name}, line {line}" if line else f"the adapter {name}"


def _failure(error: BaseException, name: str, file: str | None) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    problem = str(error)
    if isinstance(error, SyntaxError) and error.filename == file:
        lines, problem = [error.lineno], error.msg
    if not isinstance(error, LevelError):
        problem = f"{type(error).__name__}: {problem}".removesuffix(": ")
    return f"{_place(name, lines[-1] if lines else None)}: {problem[:500]}"


@contextmanager
def _running(name: str, file: str | None) -> Iterator[None]:
    """Keeps an adapter's printing out of the results, and words its failures."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        raise LevelError(_failure(error, name, file)) from error


def _from_file(name: str) -> ModuleType:
    """Not through `import`, whose cache may miss an edit made within the second."""
    path = Path(name).resolve()
    if not path.is_file():
        raise LevelError(f"{name}: no such adapter file")
    module = sys.modules[f"tilelab_adapter_{path.stem}"] = ModuleType(
        f"tilelab_adapter_{path.stem}"
    )
    module.__file__ = str(path)
    sys.path.append(str(path.parent))  # for modules of its own
    try:
        with _running(name, str(path)):
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        sys.path.remove(str(path.parent))
    return module


def _installed(name: str) -> Any:
    from importlib.metadata import entry_points

    known = entry_points(group="tilelab.formats")
    if name not in known.names:
        names = ", ".join(sorted(known.names)) or "none is installed"
        raise LevelError(
            f"no adapter is named {short_repr(name)}: give a .py file, or an entry point in "
            f"tilelab.formats ({names}). tilelab's own files and Tiled maps need no adapter"
        )
    with _running(name, None):
        return known[name].load()


def adapter_for(format: Format) -> Adapter:
    """Load, and so run, the adapter that a user named."""
    if isinstance(format, Adapter):
        return format
    name = os.fspath(format)
    module = _from_file(name) if name.lower().endswith(".py") else _installed(name)
    if not callable(getattr(module, "read", None)):
        raise LevelError(f"the adapter {name} has no function read(path)")
    return Adapter(name, module)
