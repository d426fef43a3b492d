"""Boards as terminal text. Colour only ever repeats what the characters already say."""

from collections.abc import Iterable
from itertools import chain, pairwise, product

from rich.cells import cell_len
from rich.text import Text

from tilelab._engine.results import Goal
from tilelab._game.game import Game, position_of
from tilelab._level.cells import SwapCell
from tilelab._level.model import Cell, Level, resolved
from tilelab._level.pieces import Piece, Placed
from tilelab._render.looks import color_numbers, initials
from tilelab._render.scene import Scene, path_cells, read_occupant
from tilelab._text import printable

_SHAPES = "●▲■◆♥♣▼♠★"
#: Of the 256 terminal colours: middling ones, which show on dark and on light backgrounds.
_INKS = (203, 178, 33, 35, 99, 208, 37, 170, 245)
#: Pale ones, behind the black names of link tiles.
_CHIPS = (217, 157, 153, 229, 183, 123, 215, 252, 218, 149, 111, 221, 147, 79, 180, 195, 211)
_LIT_STYLE, _PATH_STYLE = "bold reverse", "bold color(202)"

_COLORLESS_SPECIAL_STYLE = "bold color(231) on color(57)"
#: Floors that have another style from their second layer on.
_THICK_STYLES = {"jelly": "on color(90)"}
#: The notes of these show only their layers. Other floors and covers add their initials.
_UNLETTERED = ("jelly", "lock")

#: For each occupant that is no piece and no special: its Unicode and ASCII signs, and its style.
_SIGNS = {
    "empty": ("·", ".", "dim"),
    "hole": (" ", " ", ""),
    "random": ("?", "?", "dim"),
    "wall": ("█", "#", "color(243)"),
    "fuse": ("@", "@", "bold color(231) on color(160)"),
}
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


def _style(piece: Piece, layers: int = 1) -> str:
    if layers > 1 and piece.name in _THICK_STYLES:
        return _THICK_STYLES[piece.name]
    tinted = {"floor": "on", "block": "color(16) on", "cover": "bold"}
    return piece.style or f"{tinted[piece.slot]} {piece.tint}"


class TerminalView:
    """Draws one level's positions, with columns that stay put from one to the next.

    A cell is a gutter, which holds a mark or a cover's bracket; the tile's name; room for a
    special's sign; and notes on its cover and floor. With `shapes`, numbered colours are shapes.
    """

    def __init__(self, level: Level, *, encoding: str = "utf-8", shapes: bool = False) -> None:
        self._level = level
        self._spec = spec = resolved(level)
        self._encoding = encoding
        self._unicode = encoding.lower().startswith("utf")
        self._numbers = color_numbers(level)
        numbered = all(name == str(number + 1) for name, number in self._numbers.items())
        self._shapes = shapes and numbered and self._unicode and not spec.traits.has_kinds
        self._names = {
            name: _SHAPES[number] if self._shapes else self._encodable(name)
            for name, number in self._numbers.items()
        }
        written = (read_occupant(name, level) for name in set(chain(*spec.cells, level.refill)))
        names = [*self._names.values(), *(self._sign(c)[0] for c in written if c.color is None)]
        self._name_width = max(map(cell_len, [*names, str(level.shape[1] - 1)]))
        self._sign_width = int(spec.traits.has_pieces)
        self._notes_width = sum(
            max((cell_len(self._note(placed)) for placed in slot.values()), default=0)
            for slot in (spec.placed("cover"), spec.placed("floor"))
        )

    def _encodable(self, text: str) -> str:
        return printable(text).encode(self._encoding, "backslashreplace").decode(self._encoding)

    def _sign(self, cell: SwapCell) -> tuple[str, str]:
        """An occupant's sign and style."""
        if row := cell.piece or cell.special:
            sign = self._encodable((self._unicode and row.sign) or row.spelling.format(""))
            if isinstance(row, Piece):
                return sign, _style(row)
            return sign, "" if row.has_color else _COLORLESS_SPECIAL_STYLE
        fancy, plain, style = _SIGNS[cell.occupant]
        return fancy if self._unicode else plain, style

    def _color_style(self, color: str) -> str:
        number = self._numbers[color]
        if self._spec.traits.has_kinds:
            return f"color(16) on color({_CHIPS[number % len(_CHIPS)]})"
        return f"bold color({_INKS[number]})"

    def _face(self, cell: SwapCell) -> tuple[str, str]:
        """An occupant's text, filling the room of a name and a sign, and its style."""
        if cell.color is not None:
            name, style = self._names[cell.color], self._color_style(cell.color)
            suffix = self._sign(cell)[0] if cell.special else ""
        else:
            name, style = self._sign(cell)
            piece = cell.piece
            is_numbered = piece.max_layers > 1 if piece else cell.layers > 0
            suffix = str(cell.layers) * is_numbered
            is_solid = not piece.falls if piece else cell.occupant == "wall"
            is_colorless = cell.special and not cell.special.has_color
            if (is_solid or is_colorless) and cell_len(name + suffix) == 1:
                return name * (self._name_width + self._sign_width), style
        padding = " " * (self._name_width - cell_len(name))
        return padding + name + suffix.ljust(self._sign_width), style

    def _note(self, placed: Placed | None) -> str:
        """What follows a tile to show its cover or its floor."""
        if placed is None:
            return ""
        piece, layers = placed
        name = "" if piece.name in _UNLETTERED else initials(piece, self._spec.pieces)
        name = self._encodable((self._unicode and piece.sign) or name)
        if piece.slot == "floor":
            return name + (_SUBSCRIPTS[layers] if self._unicode else f"_{layers}")
        count = _SUPERSCRIPTS[layers] if self._unicode else str(layers)
        return f"]{name}{count * (layers > 1)}"

    def _draw_cell(self, text: Text, scene: Scene, cell: Cell, sides: str) -> None:
        row, col = cell
        rows, cols = self._level.shape
        inside = 0 <= row < rows and 0 <= col < cols
        floor, cover = scene.floors.get(cell), scene.covers.get(cell)
        leg = _PIPES["lr"][0 if self._unicode else 1] if "l" in sides else " "
        if len(sides) == 2:
            pipe = _PIPES[sides][0 if self._unicode else 1]
            face, style = pipe.rjust(self._name_width, leg), _PATH_STYLE
        elif inside:
            face, style = self._face(read_occupant(scene.board[row][col], self._level))
        else:
            face, style = " " * self._name_width, ""
        lit = cell in scene.lit
        gutter = leg
        if lit or cover:  # the mark goes right beside the name, so that it is no neighbour's
            name = face.lstrip()
            gutter, face = leg * (len(face) - len(name)) + (">" if lit else "["), name
        text.append(gutter, _PATH_STYLE if lit or sides else "bold")
        began = len(text)
        text.append(face, f"{style} {_LIT_STYLE}" if lit else style)
        notes = self._note(cover) + self._note(floor)
        padding = " " * (self._notes_width - cell_len(notes))
        text.append(notes + padding, _style(*cover) if cover else "")
        if floor:
            text.stylize_before(_style(*floor), began)

    def board(self, scene: Scene, *, ring: bool = False) -> Text:
        """The board under its column numbers. `ring` leaves room for paths around it."""
        rows, cols = self._level.shape
        margin = int(ring and self._spec.traits.has_paths and self._spec.settings.ring)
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
        present = {read_occupant(name, self._level).occupant for name in set(chain(*scene.board))}
        examples = {"random": SwapCell("random"), "wall": SwapCell("wall")}
        examples |= {row.title: SwapCell(row.name, special=row) for row in self._spec.specials}
        examples["fuse"] = SwapCell("fuse", layers=3)
        for piece in self._spec.pieces:
            meaning = piece.name + " and its layers" * (piece.max_layers > 1)
            examples[meaning] = SwapCell(piece.name, layers=2, piece=piece)
        entries = [Text.assemble(self._tile(c), f" {c}") for c in self._numbers if self._shapes]
        for meaning, cell in examples.items():
            if cell.occupant in present:
                face, style = self._face(cell)
                entries.append(Text.assemble((face.strip(), style), f" {meaning}"))
        if "hole" in present:
            entries.append(Text("a gap is a hole"))
        if self._level.exits:
            marks = enumerate(self._level.exits)
            exits = (f"{r},{c}" for r, row in marks for c, is_exit in enumerate(row) if is_exit)
            entries.append(Text(f"exits: {' '.join(exits)}"))
        for slot, piece in product((scene.covers, scene.floors), self._spec.pieces):
            if most := max((n for other, n in slot.values() if other == piece), default=0):
                note, meaning = self._note(Placed(piece, most)), f" {piece.name} layers"
                if piece.slot == "cover":
                    note, meaning = f"[ {note}", f" {piece.name}" + " and its layers" * (most > 1)
                entries.append(Text.assemble((note, _style(piece)), meaning))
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
        traits, goals, (engine, state) = self._spec.traits, game.goals, position_of(game)
        facts = []
        if traits.has_score and not any(goal.name == "score" for goal in goals):
            facts.append(("score", game.score))
        if not traits.refills:
            facts.append(("tiles left", sum(name in self._numbers for name in chain(*game.board))))
        if game.moves_left is not None:
            facts.append(("moves left", game.moves_left))
        if (shuffles := engine.shuffles_left(state)) is not None:
            facts.append(("shuffles left", shuffles))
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
