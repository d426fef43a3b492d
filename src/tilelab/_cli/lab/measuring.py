"""A run of `playtest` over its levels."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from tilelab._cli import interrupt
from tilelab._cli.lab.cluster import Runner
from tilelab._cli.lab.outputs import Outputs
from tilelab._cli.output import counted, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._formats.reading import Entry
from tilelab._lab.playtest import playtest
from tilelab._lab.reports.wording import Result, by_bot
from tilelab._lab.results import Playtest, upsets
from tilelab._level import Level


class Run:
    """Measures levels one after another, and hands each result to the output files."""

    def __init__(
        self,
        settings: dict[str, Any],
        band: tuple[float, float] | None,
        runner: Runner[Playtest],
        outputs: Outputs,
    ) -> None:
        self._settings, self._band, self._runner, self._outputs = settings, band, runner, outputs
        self._where = ""
        self.measured = self.resumed = 0

    def following(self, items: Iterator[Entry]) -> Iterator[Entry]:
        for item in items:
            self._where = item.where
            status_line.note("")
            if item.level is None:
                self._outputs.add(item.where, None, {"error": item.error})
            yield item

    def _note(self, so_far: Playtest) -> None:
        status_line.note(
            f"{so_far.bot} has won {so_far.win_rate:.1%} of {counted(so_far.games, 'game')}"
        )

    def _result(self, level: Level) -> Result:
        journal = self._outputs.journal
        key = journal.key_of(level) if journal else ""
        if journal and (earlier := journal.find(key)):
            self.resumed += 1
            earlier.pop("in_band", None)
            if "others" in earlier:  # a journal need not hold the warnings
                earlier["warnings"] = upsets(by_bot(earlier))
            return earlier
        watching: dict[str, Any] = {"progress": self._note, "cancel": interrupt.requested}
        result = self._runner(partial(playtest, level, **self._settings, **watching)).to_dict()
        if journal and result["complete"]:
            journal.add(key, result)
        return result

    def measure(self, level: Level) -> tuple[Level, Result]:
        try:
            result = self._result(level)
        except TilelabError as error:
            self._outputs.add(self._where, level, {"error": f"{self._where}: {error}"})
            raise
        if not result["complete"]:
            tell(f"{self._where}: stopped after {counted(result['games'], 'game')}.")
        elif self._band is not None:
            low, high = self._band
            result["in_band"] = low <= result["win_rate"] <= high
            if not result["in_band"]:
                rate = f"{result['bot']} won {result['win_rate']:.1%}"
                tell(f"{self._where}: {rate}, outside the expected {low:.1%} to {high:.1%}.")
        self._outputs.add(self._where, level, result)
        self.measured += 1
        return level, result
