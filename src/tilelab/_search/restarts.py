"""Spending a budget on runs of the beam: which widths, which variants, and from which openings."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from typing import NamedTuple

from tilelab._search.beam import Beam, widest
from tilelab._search.problem import LOWEST, MEMORY, Line, Problem, Runner

#: With a budget of nodes, this many runs go side by side however many threads there are, so that
#: the threads cannot change the result.
_REPEATABLE_LANES = 4

#: The share of the budget for runs from the root, where a family has variants and where it has not.
_FIRST_SHARE, _LONE_FIRST_SHARE = 0.3, 0.6
#: The most of a line that a later run keeps.
_LONGEST_OPENING = 0.7
#: Multiples of this, less their whole parts, spread evenly from 0 to 1.
_GOLDEN = 0.618

#: A family's variants leave this bit, and all above, for the number that picks the noise.
_NOISE_SHIFT = 16


@dataclass
class _Lineage:
    """A variant, and the best line that it and its noisy runs have found."""

    variant: int
    line: Line | None = None

    @property
    def score(self) -> int:
        return LOWEST if self.line is None else self.line.score


class _Run(NamedTuple):
    lineage: _Lineage
    width: int
    noise: int = 0
    opening: tuple[int, ...] = ()


class Restarts:
    """Keeps the best line of all its runs."""

    def __init__(self, problem: Problem, runner: Runner) -> None:
        self._problem, self._runner = problem, runner
        self._lanes = runner.jobs if runner.budget.nodes is None else _REPEATABLE_LANES
        self._variants = problem.engine.variants(problem.root)
        self._first = _Lineage(self._variants[0])
        self._noisy_runs = 0
        self._width = 0  # the widest so far from the root
        self._nodes_a_width = 1.0  # of a run from the root
        self.best: Line | None = None
        #: Where the latest run had got to, if the budget ended it.
        self.lead: tuple[int, ...] = ()
        #: Whether a run had room for every position, so that more runs are of no use.
        self.saw_all = False

    @property
    def finished(self) -> bool:
        won = self._problem.to_win and self.best is not None
        return won or self.saw_all or self._runner.spent

    def offer(self, line: Line | None) -> None:
        """Keep a line if it is the best so far."""
        if line is not None and (self.best is None or line.score > self.best.score):
            self.best, self._runner.best_score = line, line.score

    def widen(self, nodes: float) -> None:
        """Make ever wider runs from the root, within about this many nodes. The first is free."""
        limit, cap = self._runner.nodes + nodes, widest(self._problem, MEMORY)
        while not self.finished and self._width < cap:
            width = min(cap, 4 * self._width or 1)
            if self._width and self._runner.nodes + width * self._nodes_a_width > limit:
                return
            self._run([_Run(self._first, width)])

    def use_the_rest(self) -> None:
        """Go on until the budget is spent, or a win is found where one is wanted."""
        self.widen(self._affordable() / 100)  # for a fair measure of the pace
        if self._problem.to_win:
            self._hunt()
        while not self.finished:
            # More nodes are best spent partly on wider runs, and partly on more of them.
            whole = self._affordable()
            runs = max(10.0, sqrt(sqrt(whole)) / 2.2)
            self._refine(self._try_variants(whole, runs), whole / runs)

    def _affordable(self) -> float:
        """Without a limit, plans are made for a billion nodes at a time."""
        return min(self._runner.affordable(), 1e9)

    def _width_for(self, nodes: float, part: float = 1) -> int:
        """The width of a run that takes this many nodes, for this last part of a game."""
        cost = self._nodes_a_width * part
        return max(1, min(int(nodes / cost), widest(self._problem, MEMORY // self._lanes)))

    def _next_noise(self) -> int:
        self._noisy_runs += 1
        return self._noisy_runs

    def _hunt(self) -> None:
        """Look for a win with ever wider runs, and with noise once they can grow no more."""
        while not self.finished:
            width = min(4 * self._width, self._width_for(self._affordable() / 2 / self._lanes))
            runs = [_Run(self._first, width, self._next_noise()) for _ in range(self._lanes)]
            if width > self._width:
                runs[0] = _Run(self._first, width)
            self._run(runs)

    def _try_variants(self, whole: float, runs: float) -> list[_Lineage]:
        """Run each of the most promising variants from the root."""
        variants, has_variants = self._variants, self._problem.has("expand")
        entrants = ceil(runs * _FIRST_SHARE / self._lanes if has_variants else 1) * self._lanes
        width = self._width_for(
            whole * (_FIRST_SHARE if has_variants else _LONE_FIRST_SHARE) / entrants
        )
        lineages = [
            self._first,
            *(_Lineage(variants[n % len(variants)]) for n in range(1, entrants)),
        ]
        self._run(
            [
                _Run(lineage, width, self._next_noise() if number >= len(variants) else 0)
                for number, lineage in enumerate(lineages)
            ]
        )
        return lineages

    def _refine(self, lineages: list[_Lineage], nodes: float) -> None:
        """Rerun the ends of the best lines with noise. Later runs keep more, of fewer lines."""
        whole, began = self._affordable(), self._runner.nodes
        while not self.finished and self._runner.nodes - began < 1e9:
            left = min(1, self._affordable() / whole)
            lineages.sort(key=lambda lineage: -lineage.score)
            leaders = lineages[: max(1, ceil(len(lineages) / 2 * left * left))]
            runs = []
            for _ in range(self._lanes):
                noise = self._next_noise()
                lineage = leaders[noise % len(leaders)]
                moves = lineage.line.moves if lineage.line else ()
                part = _LONGEST_OPENING * (0.6 * (1 - left) + 0.4 * (noise * _GOLDEN % 1))
                width = self._width_for(min(nodes, left * whole / 2 / self._lanes), 1 - part)
                runs.append(_Run(lineage, width, noise, moves[: int(part * len(moves))]))
            self._run(runs)

    def _run(self, runs: Sequence[_Run]) -> None:
        for first in range(0, len(runs), self._lanes):
            if not self.finished:
                self._run_side_by_side(runs[first : first + self._lanes])

    def _run_side_by_side(self, runs: Sequence[_Run]) -> None:
        beams = [
            Beam(self._problem, width, lineage.variant | noise << _NOISE_SHIFT, opening)
            for lineage, width, noise, opening in runs
        ]
        self._runner.run(beams)
        for run, beam in zip(runs, beams, strict=True):
            line = beam.line()
            self.offer(line)
            if line is not None and line.score > run.lineage.score:
                run.lineage.line = line
            if not beam.done:
                self.lead = beam.lead()
            elif not run.opening and run.width >= self._width:
                self._width, self._nodes_a_width = run.width, beam.nodes / run.width
                self.saw_all |= not beam.overflowed and not run.noise
