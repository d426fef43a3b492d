"""Spending a budget on runs of the beam: which widths, which styles, and from which openings."""

from collections.abc import Sequence
from math import inf

from tilelab._search.beam import Beam, widest
from tilelab._search.problem import MEMORY, Line, Problem, Runner

#: With a budget of nodes, this many runs go side by side however many threads there are, so that
#: the threads cannot change the result.
_REPEATABLE_LANES = 4

#: Heats among a family's styles: how many take part, and the share of the budget for them all.
_HEATS = ((4, 0.3),)
#: The share of the budget for each run from an opening of the best line.
_RESTART_SHARE = 0.05
_LONGEST_OPENING = 0.7

#: A family's styles leave these bits, and all above, for a variation's number.
_VARIATION_SHIFT = 16


class Restarts:
    """Keeps the best line of all its runs."""

    def __init__(self, problem: Problem, runner: Runner) -> None:
        self._problem, self._runner = problem, runner
        self._lanes = runner.jobs if runner.budget.nodes is None else _REPEATABLE_LANES
        self._styles = problem.engine.styles(problem.root)
        self._best_style = self._styles[0]
        self._runs = 0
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

    def offer(self, line: Line | None) -> bool:
        """Keep a line if it is the best so far, and say whether it was."""
        if line is None or (self.best is not None and line.score <= self.best.score):
            return False
        self.best, self._runner.best_score = line, line.score
        return True

    def widen(self, nodes: float = inf) -> None:
        """Make ever wider runs from the root, within about this many nodes."""
        limit, cap = self._runner.nodes + nodes, widest(self._problem, MEMORY)
        while not self.finished and self._width < cap:
            width = min(cap, 4 * self._width or 1)
            if self._width and self._runner.nodes + width * self._nodes_a_width > limit:
                return
            self._run([(width, self._styles[0], ())])

    def use_the_rest(self) -> None:
        """Go on until the budget is spent, or a win is found where one is wanted."""
        self.widen(0)
        if self._problem.to_win:
            self._hunt()
        elif not self.finished:
            whole = self._affordable()
            self._hold_heats(whole)
            self._refine(whole)

    def _affordable(self) -> float:
        """Without a limit, plans are made for a billion nodes at a time."""
        return min(self._runner.affordable(), 1e9)

    def _width_for(self, nodes: float, part: float = 1) -> int:
        """The width of a run that takes this many nodes, for this part of a game."""
        # A game that uses up its board also has fewer moves to choose from as it goes.
        cost = self._nodes_a_width * part ** (1.5 if self._problem.has("expand") else 1)
        return max(1, min(int(nodes / cost), widest(self._problem, MEMORY // self._lanes)))

    def _varied(self, style: int) -> int:
        """A variation of a style that has not been run yet."""
        self._runs += 1
        return style & (1 << _VARIATION_SHIFT) - 1 | self._runs << _VARIATION_SHIFT

    def _hunt(self) -> None:
        if self._lanes == 1:
            self.widen(self._affordable() / 2)
        while not self.finished:
            width = min(2 * self._width, self._width_for(self._affordable() / 2 / self._lanes))
            styles = [self._varied(self._styles[0]) for _ in range(self._lanes)]
            if width > self._width:
                styles[0] = self._styles[0]
            self._run([(width, style, ()) for style in styles])

    def _hold_heats(self, whole: float) -> None:
        if len(self._styles) == 1:
            self.widen(whole / 50)  # for a fair measure of the pace
            styles = [
                self._styles[0],
                *(self._varied(self._styles[0]) for _ in range(self._lanes - 1)),
            ]
            width = self._width_for(self._affordable() * 0.6 / self._lanes)
            self._run([(width, style, ()) for style in styles])
            return
        styles = self._styles
        for entrants, share in _HEATS:
            styles = styles[: -(-entrants // self._lanes) * self._lanes]
            width = self._width_for(whole * share / len(styles))
            scores = self._run([(width, style, ()) for style in styles])
            styles = [style for _, style in sorted(zip(scores, styles, strict=True), reverse=True)]

    def _refine(self, whole: float) -> None:
        start = self._affordable()
        while not self.finished and self.best is not None:
            left = self._affordable()
            runs = []
            for _ in range(self._lanes):
                part = _LONGEST_OPENING * (
                    0.6 * (1 - min(1, left / start)) + 0.4 * (self._runs * 0.618 % 1)
                )
                opening = self.best.moves[: int(part * len(self.best.moves))]
                nodes = min(whole * _RESTART_SHARE, left / 2 / self._lanes)
                style = self._varied(self._best_style)
                runs.append((self._width_for(nodes, 1 - part), style, opening))
            self._run(runs)

    def _run(self, runs: Sequence[tuple[int, int, tuple[int, ...]]]) -> list[float]:
        """Run beams of these widths, styles and openings. Returns their scores."""
        scores = [-inf] * len(runs)
        for first in range(0, len(runs), self._lanes):
            if self.finished:
                break
            beams = [Beam(self._problem, *run) for run in runs[first : first + self._lanes]]
            self._runner.run(beams)
            for number, beam in enumerate(beams, first):
                scores[number] = self._learn_from(beam)
            del beams, beam  # before the next are allocated
        return scores

    def _learn_from(self, beam: Beam) -> float:
        line = beam.line()
        if self.offer(line):
            self._best_style = beam.style
        if not beam.done:
            self.lead = beam.lead()
        elif not beam.opening and beam.width >= self._width:
            self._width, self._nodes_a_width = beam.width, beam.nodes / beam.width
            self.saw_all |= not beam.overflowed and beam.style == self._styles[0]
        return -inf if line is None else line.score
