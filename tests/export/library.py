"""An exported C library, through ctypes, with the members of tilelab.js."""

import ctypes
import json
from ctypes import POINTER, byref, c_char_p, c_int32, c_int64, c_size_t, c_uint64, c_void_p

OUTCOMES = "playing", "won", "out_of_moves", "stuck", "exploded"
PAIR, TAP, SHUFFLE = range(3)
BAD_ARGUMENT, BAD_LEVEL, BAD_GAME, ILLEGAL_MOVE, GAME_OVER, NO_TURN, TOO_SMALL = range(-1, -8, -1)


def struct(*groups):
    fields = [(name, kind) for kind, names in groups for name in names.split()]
    return type("Struct", (ctypes.Structure,), {"_fields_": fields})


Cell = c_int32 * 2
Move = struct((c_int32, "kind"), (Cell, "first second"))
Status = struct(
    (c_int64, "seed score cleared"),
    (c_int32, "level outcome turns moves_left shuffles_left max_combo"),
)
Contents = struct(
    (c_char_p, "occupant floor cover"),
    (c_int32, "floor_layers cover_layers carpet timer jelly locks"),
)
Goal = struct((c_int64, "done needed"), (c_char_p, "name color piece"))
Turn = struct((c_int64, "score cleared"), (c_int32, "waves capped shuffled"))
Event = struct(
    (c_int64, "amount"),
    (c_int32, "wave cell_count path_count"),
    (c_char_p, "kind name"),
    (POINTER(Cell), "cells to"),
    (POINTER(c_char_p), "tiles"),
    (POINTER(Cell), "path"),
)


def load(folder):
    library = ctypes.CDLL(str(next(folder.glob("*tilelab.[sd]*"))))
    library.tl_game_size.restype = library.tl_record.restype = library.tl_claim.restype = c_int64
    library.tl_error_text.restype = c_char_p
    library.tl_start.argtypes = c_void_p, c_size_t, c_int32, c_uint64
    library.tl_copy.argtypes = c_void_p, c_size_t, c_void_p
    library.tl_record.argtypes = library.tl_claim.argtypes = c_void_p, c_void_p, c_size_t
    return library


def memory(size):
    """Full of rubbish, as malloc's may be."""
    block = (c_int64 * -(-size // 8))()
    ctypes.memset(block, 0xA5, size)
    return block


def packed(move):
    if move == "shuffle":
        return Move(SHUFFLE)
    if isinstance(move[0], int):
        return Move(TAP, Cell(*move))
    return Move(PAIR, Cell(*move[0]), Cell(*move[1]))


def unpacked(move):
    return [[[*move.first], [*move.second]], [*move.first], "shuffle"][move.kind]


class Game:
    def __init__(self, library, level, seed, cols, turns=1000):
        self.library, self.cols = library, cols
        self.handle = memory(size := library.tl_game_size(level, turns))
        assert library.tl_start(self.handle, size, level, seed) == 0

    def _list(self, function, kind):
        items = (kind * function(self.handle, None, 0))()
        assert function(self.handle, items, len(items)) == len(items)
        return items

    def _json(self, function):
        text = ctypes.create_string_buffer(function(self.handle, None, 0) + 1)
        function(self.handle, text, len(text))
        return json.loads(text.value)

    @property
    def status(self):
        status = Status()
        assert self.library.tl_get_status(self.handle, byref(status)) == 0
        return status

    def position(self):
        status, cells = self.status, self._list(self.library.tl_get_board, Contents)

        def grid(read):
            starts = range(0, len(cells), self.cols)
            return [[*map(read, cells[start : start + self.cols])] for start in starts]

        def declared(name, layers):
            return f"{name.decode()}:{layers}" if layers else "."

        goals = [
            [goal.name.decode(), goal.done, goal.needed, goal.color.decode(), goal.piece.decode()]
            for goal in self._list(self.library.tl_get_goals, Goal)
        ]
        return {
            "outcome": OUTCOMES[status.outcome],
            **{"score": status.score, "cleared": status.cleared, "maxCombo": status.max_combo},
            "movesLeft": None if status.moves_left < 0 else status.moves_left,
            "board": grid(lambda cell: cell.occupant.decode()),
            **{"jelly": grid(lambda cell: cell.jelly), "locks": grid(lambda cell: cell.locks)},
            "floors": grid(lambda cell: declared(cell.floor, cell.floor_layers)),
            "covers": grid(lambda cell: declared(cell.cover, cell.cover_layers)),
            **{"carpet": grid(lambda cell: cell.carpet), "timers": grid(lambda cell: cell.timer)},
            "goals": goals,
            "legal": [*map(unpacked, self._list(self.library.tl_legal_moves, Move))],
        }

    def play(self, move):
        """None if it is refused."""
        if self.library.tl_play(self.handle, byref(packed(move)), byref(turn := Turn())):
            return None
        figures = {name: getattr(turn, name) for name, _ in Turn._fields_}
        return figures | {"events": self.events(self.status.turns - 1)}

    def events(self, turn):
        size = c_size_t()
        assert self.library.tl_events(self.handle, turn, None, byref(size)) == TOO_SMALL
        count = self.library.tl_events(self.handle, turn, room := memory(size.value), byref(size))
        found = []
        for event in ctypes.cast(room, POINTER(Event))[:count]:
            cells = event.cell_count
            data = {
                "kind": event.kind.decode(),
                "cells": [*map(list, event.cells[:cells])],
                "to": event.to and [*map(list, event.to[:cells])],
                "tiles": event.tiles and [*map(bytes.decode, event.tiles[:cells])],
                "path": [*map(list, event.path[: event.path_count])],
                "name": event.name.decode(),
                "amount": event.amount,
            }
            found.append(
                {"wave": event.wave} | {key: value for key, value in data.items() if value}
            )
        return found

    def undo(self):
        assert self.library.tl_undo(self.handle) == 0

    def hint(self, bot):
        error = self.library.tl_hint(self.handle, bot == "expert", byref(move := Move()))
        return None if error else unpacked(move)

    def record(self):
        return self._json(self.library.tl_record)

    def claim(self):
        return self._json(self.library.tl_claim)
