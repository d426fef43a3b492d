"""A file of results that grows as levels finish, so that an interrupted run can go on."""

import codecs
import hashlib
import json
import os
import re
import zlib
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from tilelab._errors import TilelabError
from tilelab._files import blamed_on
from tilelab._lab.boosts import extra_moves_worth
from tilelab._lab.effort import effort_in
from tilelab._lab.playtest_result import upsets
from tilelab._lab.reports.wording import Result, by_bot
from tilelab._lab.summary import approximations_of
from tilelab._lab.trial import Trial
from tilelab._level import Level

_KEY = re.compile("[0-9a-f]{32}-[0-9a-f]{8}")
_STARTS = (b'{"key": "', b'{"error": "')


class Journal:
    """Each line has a `key`: a hash of the level, the settings and tilelab's version.

    A checksum of the result follows the hash, so that a line which was changed is not believed.
    The caller holds the file's lock.
    """

    def __init__(self, path: Path, settings: Any) -> None:
        self._path = path
        self._settings = "", settings
        with suppress(PackageNotFoundError):
            self._settings = version("tilelab"), settings
        self._offsets: dict[str, int] = {}
        self._end = 0
        if path.is_file():
            self._read()

    def _read(self) -> None:
        with self._path.open("rb") as stream:
            for number, line in enumerate(stream, 1):
                key, result = _entry_of(line)
                if not (key or _is_keyless(line, result)):
                    raise TilelabError(
                        f"{self._path}, line {number}: this is not a playtest's result, "
                        "so the file is left alone; choose another name"
                    )
                if not line.endswith(b"\n"):  # the run was cut off while writing it
                    return
                if key.partition("-")[2] == _checksum(result):  # else its level is played again
                    self._offsets[key.partition("-")[0]] = self._end
                self._end += len(line)

    def key_of(self, level: Level) -> str:
        described = json.dumps([level.to_dict(), self._settings]).encode()
        return hashlib.sha256(described).hexdigest()[:32]

    def find(self, level: Level) -> Result | None:
        """The result that an earlier run left."""
        key = self.key_of(level)
        if key not in self._offsets or not self._path.is_file():
            return None
        with self._path.open("rb") as stream:
            stream.seek(self._offsets[key])
            found, result = _entry_of(stream.readline())
        if found != f"{key}-{_checksum(result)}":  # edited meanwhile
            return None
        return _up_to_date(result, level)

    def add(self, level: Level, result: Result) -> None:
        """Append a whole line, or on a full disk nothing."""
        line = line_of(self.key_of(level), result)
        try:
            with blamed_on(self._path), self._path.open("ab") as stream:
                self._end = min(self._end, stream.tell())  # it may have been emptied meanwhile
                stream.truncate(self._end)
                stream.write(line)
        except OSError:
            with suppress(OSError):
                os.truncate(self._path, self._end)
            raise
        self._end += len(line)


def _up_to_date(result: Result, level: Level) -> Result:
    """The result with the keys that an older line lacks, and without its run's `in_band`."""
    result.pop("in_band", None)
    for own in by_bot(result):
        extra_moves = extra_moves_worth(own["curve"], own["move_limit"], own["games"])
        later = {"exploded": 0, "same_deal": False, "extra_moves": extra_moves}
        own |= later | {"start_specials": None, "approximations": approximations_of(level)} | own
        if "effort" not in own:
            played = own["bot"], own["seed"], own["max_moves"]
            trial = Trial(level, *played, same_deal=own["same_deal"])
            own["effort"] = effort_in(trial, own["games"])
    if "others" in result:
        result["warnings"] = upsets(by_bot(result))
    return result


def _entry_of(line: bytes) -> tuple[str, Result]:
    """A line's key and its result. What is not there is empty."""
    try:
        result = json.loads(line)
    except (ValueError, RecursionError):
        return "", {}
    if not isinstance(result, dict):
        return "", {}
    key = str(result.pop("key", ""))
    return key if _KEY.fullmatch(key) else "", result


def _is_keyless(line: bytes, result: Result) -> bool:
    """Whether a line with no key still belongs in a journal: blank, damaged, or an error."""
    if result:
        return result.keys() == {"error"}
    line = line.removeprefix(codecs.BOM_UTF8).strip()
    return any(start.startswith(line[: len(start)]) for start in _STARTS)


def _checksum(result: Result) -> str:
    measured = {name: value for name, value in result.items() if name != "in_band"}
    return f"{zlib.crc32(json.dumps(measured, sort_keys=True).encode()):08x}"


def line_of(key: str | None, result: Result) -> bytes:
    keyed = {"key": f"{key}-{_checksum(result)}"} if key else {}
    return (json.dumps(keyed | result) + "\n").encode()
