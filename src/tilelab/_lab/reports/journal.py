"""A file of results that grows as levels finish, so that an interrupted run can go on."""

import hashlib
import json
import os
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from tilelab._errors import TilelabError
from tilelab._files import blamed_on
from tilelab._lab.reports.wording import Result
from tilelab._level import Level

_STARTS = (b'{"key": "', b'{"error": "')


class Journal:
    """Each line has a `key`: a hash of the level, the settings and tilelab's version."""

    def __init__(self, path: Path, settings: Any) -> None:
        self._path = path
        try:
            self._settings = version("tilelab"), settings
        except PackageNotFoundError:
            self._settings = "", settings
        self._offsets: dict[str, int] = {}
        self._end = 0
        if path.is_file():
            self._read()

    def _read(self) -> None:
        with self._path.open("rb") as stream:
            for number, line in enumerate(stream, 1):
                if not any(start.startswith(line[: len(start)]) for start in _STARTS):
                    raise TilelabError(
                        f"{self._path}, line {number}: this is not a playtest's result, "
                        "so the file is left alone; choose another name"
                    )
                if not line.endswith(b"\n"):  # the run was cut off while writing it
                    return
                with suppress(ValueError):  # a damaged line's level is played again
                    self._offsets[json.loads(line).get("key")] = self._end
                self._end += len(line)

    def key_of(self, level: Level) -> str:
        described = json.dumps([level.to_dict(), self._settings]).encode()
        return hashlib.sha256(described).hexdigest()[:32]

    def find(self, key: str) -> Result | None:
        """The result that an earlier run left."""
        if key not in self._offsets:
            return None
        with self._path.open("rb") as stream:
            stream.seek(self._offsets[key])
            result: Result = json.loads(stream.readline())
        del result["key"]
        return result

    def add(self, key: str, result: Result) -> None:
        """Append a whole line, or on a full disk nothing."""
        line = line_of(key, result)
        try:
            with blamed_on(self._path), self._path.open("ab") as stream:
                stream.truncate(self._end)
                stream.write(line)
        except OSError:
            with suppress(OSError):
                os.truncate(self._path, self._end)
            raise
        self._end += len(line)


def line_of(key: str | None, result: Result) -> bytes:
    return (json.dumps({"key": key} | result if key else result) + "\n").encode()
