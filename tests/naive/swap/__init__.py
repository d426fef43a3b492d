"""The swap rules of both versions, cell by cell, with every random draw.

This file has a game's start and its turns. A level is given as JSON data, and is taken to be valid.
"""

from collections import Counter

from tests.naive.chance import Chance, shares
from tests.naive.swap import moves
from tests.naive.swap.blasts import fuses
from tests.naive.swap.board import CHOCOLATE, Board, is_tile, neighbors
from tests.naive.swap.dealing import DEALT, FAILED, Dealer
from tests.naive.swap.goals import unmet_goals
from tests.naive.swap.settling import Settling
from tests.naive.swap.spawning import Spawning
from tests.naive.swap.wave import run_wave

START_SPECIALS = {"laser": "h", "bomb": "b", "propeller": "p"}


class Swap(Board):
    """The board as written, until `start`."""

    def __init__(self, level, seed=0):
        super().__init__(level)
        self.chance = Chance(seed)
        self.weights = shares(
            level.get("weights") or [1] * level.get("colors", self.options["colors"])
        )
        self.settling, self.spawning = Settling(self), Spawning(self)
        self.moves, self.outcome = 0, "playing"
        #: The pieces that were damaged in this turn.
        self.damaged = set()

    def groups(self):
        """Those that go by themselves."""
        return moves.groups(self) if self.options["move"] == "swap" else []

    def legal_moves(self):
        return moves.legal_moves(self) if self.outcome == "playing" else []

    def is_legal(self, move):
        return self.outcome == "playing" and moves.is_legal(self, move)

    def earn(self, points):
        self.done["score"] = min(self.done["score"] + points, 2**53)

    def start(self):
        """Returns whether the random cells could be dealt."""
        free = self.cells(lambda cell: self.at[cell] == "?")
        if free and Dealer(self, free, self.weights).deal() == FAILED:
            return False
        for word in self.level.get("start_specials", ()):
            if cell := self.chance.random_cell(
                set(self.cells(self.loose_plain)) - set(self.timers)
            ):
                color = "*" if self.options["boosters"] else self.at[cell]
                self.at[cell] = "*" if word == "rainbow" else color + START_SPECIALS[word]
        if self.options["start"] == "cascade" and self.groups():
            self._cascade(self.groups(), ())
            self._check_win()
        self._shuffle_if_dead()
        return True

    def play(self, move):
        before = self.done.copy()
        self.moves += 1
        self.damaged = set()
        if not moves.is_tap(move):
            self.exchange(*move)
            groups, moved = self.groups(), move
        elif self.options["move"] == "tap" and (other := self._partner(move)):
            groups, moved = [], (other, move)
        else:
            groups, moved = moves.shapes(self, move), (move,)
        waves, capped = self._cascade(groups, moved)
        self._end_turn()
        gained = self.done - before
        return {
            "score": gained["score"],
            "cleared": gained["tiles"],
            "waves": waves,
            "capped": capped,
        }

    def _partner(self, cell):
        return self.loose_special(cell) and moves.partner(self, cell)

    def _cascade(self, groups, moved):
        """Returns the number of waves, and whether they were capped."""
        for wave in range(1, self.options["max_waves"] + 1):
            run_wave(self, wave, groups, moved)
            self.settling.settle()
            groups, moved = self.groups(), ()
            if not groups and not fuses(self):
                return wave, False
        self.at.update(dict.fromkeys(fuses(self), "."))
        self.settling.settle()
        if matched := set().union(*self.groups()):
            self._break_groups(matched)
        return wave, True

    def _break_groups(self, matched):
        for free in (matched, self.cells(self.color)):
            if Dealer(self, free, self.weights).deal(needs_move=False) == DEALT:
                return
        for cell in matched:
            self.put(cell, ".")
            if self.locked(cell):
                del self.covers[cell]

    def _check_win(self):
        if self.level.get("goals") and not unmet_goals(self):
            self.outcome = "won"
            self.earn(
                self.options["move_bonus"] * (self.level.get("move_limit", self.moves) - self.moves)
            )

    def _end_turn(self):
        self._check_win()
        if self.outcome == "won":
            return
        if 1 in self.timers.values():
            self.outcome = "exploded"
        self.timers = {cell: timer - 1 for cell, timer in self.timers.items() if timer > 1}
        if self.outcome == "exploded":
            return
        for piece in [CHOCOLATE, *(self.pieces[name] for name in sorted(self.pieces))]:
            if piece.spreads and piece not in self.damaged:
                self._grow(piece)
        if self.moves == self.level.get("move_limit"):
            self.outcome = "out_of_moves"
        self._shuffle_if_dead()

    def _grow(self, piece):
        def is_prey(cell):
            blocks = filter(None, map(self.loose_block, neighbors(cell)))
            is_fed = any(block is piece or block.source_of == piece.name for block in blocks)
            return is_fed and is_tile(self.at[cell]) and not self.locked(cell)

        if cell := self.chance.random_cell(self.cells(is_prey)):
            self.put(cell, piece.spelled(piece.layers))

    def _shuffle_if_dead(self):
        if self.outcome != "playing" or self.legal_moves():
            return
        plain, before = self.cells(self.loose_plain), dict(self.at)
        if self.options["shuffle"] and plain:
            for bag in (Counter(map(self.at.get, plain)), True), (self.weights, False):
                if Dealer(self, plain, *bag).deal() == DEALT:
                    return
                self.at.update(before)
        self.outcome = "stuck"
