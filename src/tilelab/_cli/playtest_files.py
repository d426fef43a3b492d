"""A playtest's files: those of --out, --csv, --html and --save."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tilelab._cli.output import tell
from tilelab._cli.saving import Spool
from tilelab._errors import TilelabError
from tilelab._files import is_replaceable, locked, write_atomically
from tilelab._formats.saving import save
from tilelab._lab.playtest_result import game_number
from tilelab._lab.reports import spreadsheet
from tilelab._lab.reports.journal import Journal, line_of
from tilelab._lab.reports.page import Page
from tilelab._lab.reports.wording import Result
from tilelab._lab.trial import Trial
from tilelab._level.model import Level


class Outputs(ExitStack):
    """Gathers a run's results in bounded memory. Only the journal changes before `publish`."""

    def __init__(self, out: Path | None, csv: Path | None, html: Path | None, key: Any) -> None:
        super().__init__()
        if out is not None and (out.suffix.lower() != ".jsonl" or not is_replaceable(out)):
            raise TilelabError(f"{out}: results are saved in a .jsonl file")
        self._out, self._csv, self._html = out, csv, html
        self._page = None if html is None else Page()
        with ExitStack() as opened:
            if out is not None:
                opened.enter_context(locked(out))
            self.journal = None if out is None else Journal(out, key)
            self._spools = {
                path: opened.enter_context(Spool(path)) for path in (out, csv) if path is not None
            }
            if csv is not None:
                self._spools[csv].write(spreadsheet.HEADER.encode())
            self.push(opened.pop_all())

    def add(self, source: str, level: Level | None, result: Result) -> None:
        """Take one level's result, or its `{"error": ...}`."""
        if self._out is not None and self.journal is not None:
            key = self.journal.key_of(level) if level and "error" not in result else None
            self._spools[self._out].write(line_of(key, result))
        if self._csv is not None:
            self._spools[self._csv].write(_encoded(spreadsheet.rows_of(source, result)))
        if self._page is not None:
            self._page.add(source, level, result)

    def publish(self) -> None:
        for spool in self._spools.values():
            tell(f"Saved {spool.publish()}.")
        if self._html is not None and self._page is not None:
            write_atomically(self._html, _encoded(self._page.html()))
            tell(f"Saved {self._html}.")


def _encoded(text: str) -> bytes:
    """A file's name may hold bytes that are not UTF-8."""
    return text.encode(errors="backslashreplace")


def save_game(level: Level, result: Result, game: int | str, path: Path) -> None:
    number = game_number(game, result["examples"])
    settings = {key: result[key] for key in ("bot", "seed", "max_moves", "same_deal")}
    save(Trial(level, **settings).record(number), path)
    tell(f"Saved game {number} to {path}.")
