"""Boards as terminal text. Colour only ever repeats what the characters already say."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, product

from rich.cells import cell_len
from rich.text import Text

from tilelab._engine.results import Goal
from tilelab._game.game import Game
from tilelab._level.cells import SwapCell
from tilelab._level.model import Cell, Level, resolved
from tilelab._level.pieces import Piece, Placed
from tilelab._level.specials import NO_COLOR
from tilelab._render.looks import color_numbers, piece_looks
from tilelab._render.scene import Scene, large_blocks, marked_exits, path_cells, read_occupant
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
#: The Unicode and ASCII signs of the other things that a cell can show.
_MARKS = {
    "large": ("░", ":"),
    "endless": ("∞", "+"),
    "carpet": ("≈", "="),
    "timer": ("!", "!"),
    "entry": ("○", "/o"),
    "exit": ("◎", "/O"),
    "^": ("↑", "/u"),
    "<": ("←", "/l"),
    ">": ("→", "/r"),
}
_WAYS = {"^": "up", "<": "left", ">": "right"}
_CARPET_STYLE, _TIMER_STYLE, _FLOW_STYLE = "on color(52)", "bold color(196)", "bold color(37)"
_BRACKETS = {"lock": "[]", "shell": "()", "ice": "{}"}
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


def _properties(piece: Piece) -> str:
    """What a player needs to know of a declared piece."""
    causes = {"hit": "a hit", "beside": "a match beside it", "cleared": "a tile cleared beside it"}
    is_usual = piece.slot == "floor" or set(piece.hurt_by) == {"hit", "beside"}
    hurt_by = " or ".join(causes[cause] for cause in piece.hurt_by)
    said = {
        piece.covering if piece.slot == "cover" else piece.slot: True,
        "{}x{}".format(*piece.size): piece.size != (1, 1),
        "falls": piece.falls,
        "leaves by an exit": piece.exits,
        "spreads": piece.spreads,
        "endless": piece.endless,
        f"hurt by {hurt_by}" if hurt_by else "indestructible": not is_usual,
        f"heeds colour {piece.color}": piece.color,
        "stops lasers": piece.stops_lasers,
        f"becomes {' or '.join(dict.fromkeys(piece.becomes))}": piece.becomes,
        f"source of {piece.source_of}": piece.source_of,
    }
    return ", ".join(text for text, holds in said.items() if holds)


class TerminalView:
    """Draws one level's positions, with columns that stay put from one to the next.

    A cell is a gutter, which holds a mark or a cover's bracket; the tile's name; room for a
    special's sign; and notes on its cover, floor, carpet, timer, flow and portals. With `shapes`,
    numbered colours are shapes.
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
        self._looks = piece_looks(level, ascii_only=not self._unicode)
        self._marks = {name: signs[not self._unicode] for name, signs in _MARKS.items()}
        self._flow_notes = self._notes_on_flow()
        written = (read_occupant(name, level) for name in spec.entering.union(*spec.cells))
        names = [*self._names.values(), *(self._sign(c)[0] for c in written if c.color is None)]
        names += [self._looks[p].initials for p in spec.declared.values() if p.slot == "block"]
        self._name_width = max(map(cell_len, [*names, str(level.shape[1] - 1)]))
        self._sign_width = int(spec.traits.has_pieces)
        self._notes_width = sum(
            max((cell_len(self._note(placed)) for placed in slot.values()), default=0)
            for slot in (spec.placed("cover"), spec.placed("floor"))
        )
        timers = [*spec.timers.values(), *(rule.timer for rule in level.spawns if rule.timer)]
        self._notes_width += bool(spec.carpet) + len(self._timer_note(max(timers, default=0)))
        self._notes_width += max(map(len, self._flow_notes.values()), default=0)

    def _notes_on_flow(self) -> dict[Cell, str]:
        if not (self._level.flow or self._level.portals):
            return {}
        notes = {at: self._marks.get(arrow, "") for at, arrow in self._spec.flow.items()}
        for entry, to in self._spec.portals.items():
            notes[entry] += self._marks["entry"]
            notes[to] += self._marks["exit"]
        return notes

    def _timer_note(self, timer: int) -> str:
        return f"{self._marks['timer']}{timer}" if timer else ""

    def _style(self, piece: Piece, layers: int = 1) -> str:
        if layers > 1 and piece.name in _THICK_STYLES and not piece.declared:
            return _THICK_STYLES[piece.name]
        tint = self._looks[piece].tint
        if piece.slot == "floor":  # darkened, so that tiles show on it
            tint = "#" + bytes(part // 3 for part in bytes.fromhex(tint[1:])).hex()
        tinted = {"floor": "on", "block": "color(16) on", "cover": "bold"}
        return piece.style or f"{tinted[piece.slot]} {tint}"

    def _encodable(self, text: str) -> str:
        return printable(text).encode(self._encoding, "backslashreplace").decode(self._encoding)

    def _sign(self, cell: SwapCell) -> tuple[str, str]:
        """An occupant's sign and style."""
        if cell.piece and cell.piece.declared:
            return self._looks[cell.piece].initials, self._style(cell.piece)
        if row := cell.piece or cell.special:
            sign = self._encodable((self._unicode and row.sign) or row.spelling.format(""))
            if isinstance(row, Piece):
                return sign, self._style(row)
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
        elif cell.special and cell.special.has_color and self._spec.settings.boosters:
            name, suffix, style = NO_COLOR, self._sign(cell)[0], _COLORLESS_SPECIAL_STYLE
        else:
            name, style = self._sign(cell)
            piece = cell.piece
            is_numbered = piece.max_layers > 1 if piece else cell.layers > 0
            suffix = str(cell.layers) * is_numbered
            if piece and piece.endless:
                suffix = self._marks["endless"]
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
        is_unlettered = piece.name in _UNLETTERED and not piece.declared
        name = "" if is_unlettered else self._looks[piece].initials
        name = self._encodable((self._unicode and piece.sign) or name)
        if piece.slot == "floor":
            return name + (_SUBSCRIPTS[layers] if self._unicode else f"_{layers}")
        count = _SUPERSCRIPTS[layers] if self._unicode else str(layers)
        return f"{_BRACKETS[piece.covering][1]}{name}{count * (layers > 1)}"

    def _draw_cell(self, text: Text, scene: Scene, cell: Cell, sides: str, corner: Cell) -> None:
        """`corner` is the top left cell of the large block that lies here, or else `cell`."""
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
            if corner != cell:
                face = self._marks["large"] * cell_len(face)
        else:
            face, style = " " * self._name_width, ""
        lit = cell in scene.lit
        gutter = leg
        if lit or cover:  # the mark goes right beside the name, so that it is no neighbour's
            name = face.lstrip()
            mark = _BRACKETS[cover.piece.covering][0] if cover and not lit else ">"
            gutter, face = leg * (len(face) - len(name)) + mark, name
        text.append(gutter, _PATH_STYLE if lit or sides else "bold")
        began = len(text)
        text.append(face, f"{style} {_LIT_STYLE}" if lit else style)
        notes = Text.assemble(
            (self._note(cover) + self._note(floor), self._style(*cover) if cover else ""),
            self._marks["carpet"] * (cell in scene.carpet),
            (self._timer_note(scene.timers.get(cell, 0)), _TIMER_STYLE),
            (self._flow_notes.get(cell, ""), _FLOW_STYLE),
        )
        text.append(notes).append(" " * (self._notes_width - notes.cell_len))
        if floor or cell in scene.carpet:
            text.stylize_before(self._style(*floor) if floor else _CARPET_STYLE, began)

    def board(self, scene: Scene, *, ring: bool = False) -> Text:
        """The board under its column numbers. `ring` leaves room for paths around it."""
        rows, cols = self._level.shape
        margin = int(ring and self._spec.traits.has_paths and self._spec.settings.ring)
        sides, corners = _path_sides(scene.path), large_blocks(self._level, scene)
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
                at = row, col
                self._draw_cell(text, scene, at, sides.get(at, ""), corners.get(at, at))
        return text

    def _tile(self, color: str) -> Text:
        return Text(self._names[color], self._color_style(color))

    def _meaning(self, piece: Piece, layers: str) -> str:
        """A piece's words in the legend. `layers` speaks of the number that it is drawn with."""
        properties = f" ({_properties(piece)})" if piece.declared else ""
        return self._encodable(f" {piece.name}{layers}{properties}")

    def _occupants_legend(self, scene: Scene) -> Iterator[Text]:
        cells = [read_occupant(name, self._level) for name in set(chain(*scene.board))]
        present = {cell.piece or cell.occupant for cell in cells}
        examples = [(" random", SwapCell("random")), (" wall", SwapCell("wall"))]
        examples += [(f" {r.title}", SwapCell(r.name, special=r)) for r in self._spec.specials]
        examples.append((" fuse", SwapCell("fuse", layers=3)))
        for piece in self._spec.pieces:
            layers = max((cell.layers for cell in cells if cell.piece == piece), default=0)
            cell = SwapCell("piece", layers=layers if piece.declared else 2, piece=piece)
            is_numbered = layers > 1 if piece.declared else piece.max_layers > 1
            meaning = self._meaning(piece, " and its layers" * (is_numbered and not piece.endless))
            examples.append((meaning, cell))
        for meaning, cell in examples:
            if (cell.piece or cell.occupant) in present:
                face, style = self._face(cell)
                yield Text.assemble((face.strip(), style), meaning)
        if large_blocks(self._level, scene):
            yield Text(f"{self._marks['large'] * 2} the rest of a large block")
        if "hole" in present:
            yield Text("a gap is a hole")

    def _marks_legend(self, scene: Scene) -> Iterator[Text]:
        marks = self._marks
        if scene.carpet:
            yield Text.assemble((marks["carpet"], _CARPET_STYLE), " carpet")
        if scene.timers:
            note = self._timer_note(min(scene.timers.values()))
            yield Text.assemble((note, _TIMER_STYLE), " timer: the moves left to clear its tile")
        for arrow, way in _WAYS.items() if self._level.flow else ():
            if arrow in self._spec.flow.values():
                yield Text.assemble((marks[arrow], _FLOW_STYLE), f" tiles fall {way}")
        for entry, to in self._level.portals:
            ends = (marks["entry"], _FLOW_STYLE), (marks["exit"], _FLOW_STYLE)
            yield Text.assemble(
                "portal from ", ends[0], " {},{} to ".format(*entry), ends[1], " {},{}".format(*to)
            )

    def legend(self, scene: Scene) -> list[Text]:
        """An entry for each thing in the scene that does not explain itself."""
        entries = [Text.assemble(self._tile(c), f" {c}") for c in self._numbers if self._shapes]
        entries += self._occupants_legend(scene)
        if exits := marked_exits(self._level):
            entries.append(Text(f"exits: {' '.join(f'{r},{c}' for r, c in sorted(exits))}"))
        for slot, piece in product((scene.covers, scene.floors), self._spec.pieces):
            if most := max((n for other, n in slot.values() if other == piece), default=0):
                note, layers = self._note(Placed(piece, most)), " layers"
                if piece.slot == "cover":
                    note = f"{_BRACKETS[piece.covering][0]} {note}"
                    layers = " and its layers" * (most > 1)
                meaning = self._meaning(piece, layers)
                entries.append(Text.assemble((note, self._style(piece)), meaning))
        return [*entries, *self._marks_legend(scene)]

    def _goal(self, goal: Goal) -> Text:
        text = Text(self._encodable(goal.piece or goal.name))
        if goal.color is not None:
            text = Text.assemble("" if self._shapes else "colour ", self._tile(goal.color))
        text.append(f" {min(goal.done, goal.needed):,}/{goal.needed:,}", "bold")
        if goal.met:
            text.append(" ✓" if self._unicode else " done", "bold green")
        return text

    def standing(self, game: Game) -> list[Text]:
        """The score, what is left, and the progress toward each goal."""
        traits, goals = self._spec.traits, game.goals
        facts = []
        if traits.has_score and not any(goal.name == "score" for goal in goals):
            facts.append(("score", game.score))
        if not traits.refills:
            facts.append(("tiles left", sum(name in self._numbers for name in chain(*game.board))))
        if game.moves_left is not None:
            facts.append(("moves left", game.moves_left))
        if game.shuffles_left is not None:
            facts.append(("shuffles left", game.shuffles_left))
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
