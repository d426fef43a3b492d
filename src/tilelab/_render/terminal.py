"""Boards as terminal text. Colour only ever repeats what the characters already say."""

from collections.abc import Iterable
from itertools import chain, pairwise

from rich.cells import cell_len
from rich.text import Text

from tilelab._engine.results import Goal
from tilelab._game.game import Game
from tilelab._level.cells import EMPTY
from tilelab._level.model import Cell, Level, resolved
from tilelab._render.looks import color_numbers
from tilelab._render.scene import Occupant, Scene, path_cells, read_occupant, shuffles_left
from tilelab._text import printable

_SHAPES = "●▲■◆♥♣▼♠★"
#: Of the 256 terminal colours: middling ones, which show on dark and on light backgrounds.
_INKS = (203, 178, 33, 35, 99, 208, 37, 170, 245)
#: Pale ones, behind the black names of link tiles.
_CHIPS = (217, 157, 153, 229, 183, 123, 215, 252, 218, 149, 111, 221, 147, 79, 180, 195, 211)
_JELLY_STYLES = ("", "on color(53)", "on color(90)")
_LIT_STYLE, _PATH_STYLE = "bold reverse", "bold color(202)"

#: For each occupant: its Unicode and ASCII signs, its style, and its name in the legend.
_SIGNS = {
    "empty": ("·", ".", "dim", ""),
    "hole": (" ", " ", "", ""),
    "random": ("?", "?", "dim", "random"),
    "wall": ("█", "#", "color(243)", "wall"),
    "h": ("↔", "h", "", "row laser"),
    "v": ("↕", "v", "", "column laser"),
    "b": ("¤", "b", "", "bomb"),
    "rainbow": ("*", "*", "bold color(231) on color(57)", "rainbow"),
    "fuse": ("@", "@", "bold color(231) on color(160)", "fuse"),
    "crate": ("x", "x", "color(16) on color(179)", "crate and its layers"),
    "chocolate": ("▒", "~", "color(137) on color(52)", "chocolate"),
    "ingredient": ("$", "$", "bold color(231) on color(28)", "ingredient"),
}
_SUFFIXED = ("h", "v", "b")
#: A path's sign in a cell, by the sides that it leaves through.
_PIPES = {"lr": "─-", "du": "│|", "dr": "┌+", "dl": "┐+", "ru": "└+", "lu": "┘+"}
_SIDES = {(0, -1): "l", (0, 1): "r", (-1, 0): "u", (1, 0): "d"}
_SUBSCRIPTS, _SUPERSCRIPTS = "₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"


def _path_sides(corners: tuple[Cell, ...]) -> dict[Cell, str]:
    sides: dict[Cell, str] = {}
    for one, other in pairwise(path_cells(corners)):
        for here, there in ((one, other), (other, one)):
            side = _SIDES[there[0] - here[0], there[1] - here[1]]
            sides[here] = "".join(sorted(sides.get(here, "") + side))
    return sides


class TerminalView:
    """Draws one level's positions, with columns that stay put from one to the next.

    A cell is a gutter, which holds a mark or a lock's bracket; the tile's name; room for a
    special's sign; and notes on its layers. With `shapes`, numbered colours are drawn as shapes.
    """

    def __init__(self, level: Level, *, encoding: str = "utf-8", shapes: bool = False) -> None:
        self._level = level
        self._encoding = encoding
        self._unicode = encoding.lower().startswith("utf")
        self._numbers = color_numbers(level)
        numbered = all(name == str(number + 1) for name, number in self._numbers.items())
        self._shapes = shapes and numbered and self._unicode and level.family != "link"
        self._names = {name: self._name(name) for name in self._numbers}
        widest = max(map(cell_len, self._names.values()), default=1)
        self._name_width = max(widest, len(str(level.shape[1] - 1)))
        self._sign_width = int(level.family == "swap")
        self._most_locks = max(chain(*level.locks or ()), default=0)
        self._has_jelly = any(chain(*level.jelly or ()))
        self._notes_width = len(self._notes(self._has_jelly, self._most_locks))

    def _name(self, color: str) -> str:
        if self._shapes:
            return _SHAPES[self._numbers[color]]
        return printable(color).encode(self._encoding, "backslashreplace").decode(self._encoding)

    def _sign(self, kind: str) -> str:
        return _SIGNS[kind][0 if self._unicode else 1]

    def _color_style(self, color: str) -> str:
        number = self._numbers[color]
        if self._level.family == "link":
            return f"color(16) on color({_CHIPS[number % len(_CHIPS)]})"
        return f"bold color({_INKS[number]})"

    def _occupant(self, name: str) -> Occupant:
        return read_occupant(name, self._level.family, self._numbers)

    def _face(self, occupant: Occupant) -> tuple[str, str]:
        """An occupant's text, filling the room of a name and a sign, and its style."""
        kind, color, size = occupant
        if color is not None:
            name = self._names[color]
            sign = self._sign(kind) if kind in _SUFFIXED else " " * self._sign_width
            return " " * (self._name_width - cell_len(name)) + name + sign, self._color_style(color)
        sign, style = self._sign(kind), _SIGNS[kind][2]
        if kind in ("wall", "chocolate", "rainbow"):
            return sign * (self._name_width + self._sign_width), style
        return sign.rjust(self._name_width) + str(size or "").ljust(self._sign_width), style

    def _notes(self, jelly: int, locks: int) -> str:
        notes = "]" if locks else ""
        if locks > 1:
            notes += _SUPERSCRIPTS[locks] if self._unicode else str(locks)
        if jelly:
            notes += _SUBSCRIPTS[jelly] if self._unicode else f"_{jelly:d}"
        return notes

    def _draw_cell(self, text: Text, scene: Scene, cell: Cell, sides: str) -> None:
        row, col = cell
        rows, cols = self._level.shape
        inside = 0 <= row < rows and 0 <= col < cols
        jelly, locks = (scene.jelly[row][col], scene.locks[row][col]) if inside else (0, 0)
        leg = _PIPES["lr"][0 if self._unicode else 1] if "l" in sides else " "
        if len(sides) == 2:
            pipe = _PIPES[sides][0 if self._unicode else 1]
            face, style = pipe.rjust(self._name_width, leg), _PATH_STYLE
        elif inside:
            face, style = self._face(self._occupant(scene.board[row][col]))
        else:
            face, style = " " * self._name_width, ""
        lit = cell in scene.lit
        gutter = leg
        if lit or locks:  # the mark goes right beside the name, so that it is no neighbour's
            name = face.lstrip()
            gutter, face = leg * (len(face) - len(name)) + (">" if lit else "["), name
        text.append(gutter, _PATH_STYLE if lit or sides else "bold")
        began = len(text)
        text.append(face, f"{style} {_LIT_STYLE}" if lit else style)
        text.append(self._notes(jelly, locks).ljust(self._notes_width), "bold" if locks else "")
        if jelly:
            text.stylize_before(_JELLY_STYLES[min(jelly, 2)], began)

    def board(self, scene: Scene, *, ring: bool = False) -> Text:
        """The board under its column numbers. `ring` leaves room for paths around it."""
        rows, cols = self._level.shape
        margin = int(self._level.family == "link" and resolved(self._level).settings.ring and ring)
        sides = _path_sides(scene.path)
        label_width = len(str(rows - 1))
        after_name = " " * (self._sign_width + self._notes_width)
        columns = range(-margin, cols + margin)
        text = Text(" " * (label_width + 1))
        for col in columns:
            number = str(col) if 0 <= col < cols else ""
            text.append(f" {number:>{self._name_width}}{after_name}", "dim")
        for row in range(-margin, rows + margin):
            text.append(f"\n{row if 0 <= row < rows else '':>{label_width}} ", "dim")
            for col in columns:
                self._draw_cell(text, scene, (row, col), sides.get((row, col), ""))
        return text

    def _tile(self, color: str) -> Text:
        return Text(self._names[color], self._color_style(color))

    def legend(self, scene: Scene) -> list[Text]:
        """An entry for each thing in the scene that does not explain itself."""
        present = {self._occupant(name).kind for name in set(chain(*scene.board)) - {EMPTY}}
        entries = [Text.assemble(self._tile(c), f" {c}") for c in self._numbers if self._shapes]
        for kind, (_, _, style, meaning) in _SIGNS.items():
            if kind in present and meaning:
                size = {"crate": 2, "fuse": 3}.get(kind, 0)
                face = self._face(Occupant(kind, size=size))[0].strip()
                entries.append(Text.assemble((face, style), f" {meaning}"))
        if "hole" in present:
            entries.append(Text("a gap is a hole"))
        if self._level.exits:
            marks = enumerate(self._level.exits)
            exits = (f"{r},{c}" for r, row in marks for c, is_exit in enumerate(row) if is_exit)
            entries.append(Text(f"exits: {' '.join(exits)}"))
        if locks := max(chain(*scene.locks)):
            meaning = "lock" if locks == 1 else "lock and its layers"
            entries.append(Text.assemble((f"[ {self._notes(0, locks)}", "bold"), f" {meaning}"))
        if jelly := max(chain(*scene.jelly)):
            note = (self._notes(jelly, 0), _JELLY_STYLES[1])
            entries.append(Text.assemble(note, " jelly layers"))
        return entries

    def _goal(self, goal: Goal) -> Text:
        text = Text(goal.name)
        if goal.color is not None:
            text = Text.assemble("" if self._shapes else "colour ", self._tile(goal.color))
        text.append(f" {min(goal.done, goal.needed):,}/{goal.needed:,}", "bold")
        if goal.met:
            text.append(" ✓" if self._unicode else " done", "bold green")
        return text

    def standing(self, game: Game) -> list[Text]:
        """The score, what is left, and the progress toward each goal."""
        level = self._level
        facts = [] if level.family == "link" else [("score", game.score)]
        if level.family != "swap":
            facts.append(("tiles left", sum(name in self._numbers for name in chain(*game.board))))
        if game.moves_left is not None:
            facts.append(("moves left", game.moves_left))
        if level.family == "link" and resolved(level).settings.shuffles:
            facts.append(("shuffles left", shuffles_left(game)))
        goals = game.goals
        if any(goal.name == "score" for goal in goals):
            del facts[0]
        entries = [Text.assemble(f"{name} ", (f"{value:,}", "bold")) for name, value in facts]
        return entries + [self._goal(goal) for goal in goals]


def flow(entries: Iterable[Text], width: int) -> list[Text]:
    """Entries side by side, on as many lines of `width` as they need."""
    lines: list[Text] = []
    for entry in entries:
        if lines and lines[-1].cell_len + 3 + entry.cell_len <= width:
            lines[-1].append("   ").append(entry)
        else:
            lines.append(Text().append(entry))
    return lines
