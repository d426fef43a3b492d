"""`tilelab play`: a game in the terminal, played by a person or by a bot."""

import io
import re
import sys
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from math import isnan
from pathlib import Path

from tilelab._cli import interrupt, options, saving
from tilelab._cli.display import Display
from tilelab._cli.drawing import heading, move_text
from tilelab._cli.inputs import starting_level
from tilelab._cli.interface import MOVES_WITH_GOALS, MOVES_WITHOUT_GOALS
from tilelab._cli.options import Arguments
from tilelab._cli.output import (
    explain,
    failures_postponed,
    is_closed_pipe,
    say,
    show,
    tell,
)
from tilelab._cli.status import status_line
from tilelab._errors import IllegalMoveError, TilelabError
from tilelab._files import is_replaceable, write_atomically
from tilelab._game.game import Game
from tilelab._level.families import MoveForm
from tilelab._level.model import Cell, Level, Move, resolved
from tilelab._render.captions import ending_of, title_of
from tilelab._render.scene import cells_of
from tilelab._search.bot_names import bot_name
from tilelab._search.bots import choose
from tilelab._search.hints import hint, last_winnable
from tilelab._text import counted

_EXAMPLES: dict[MoveForm, str] = {
    "neighbors": "row and column of two neighbours, as in 3 4 3 5 or 3 4 right",
    "pair": "row and column of two tiles, as in 0 2 3 5",
    "cell": "row and column of a tile in a group, as in 3 4",
}
_STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_ARROWS = {"↑": "up", "^": "up", "↓": "down", "v": "down", "←": "left", "<": "left"}
_ARROWS |= {"→": "right", ">": "right"}
_DIRECTIONS = {word: word for word in _STEPS} | {word[0]: word for word in _STEPS} | _ARROWS
#: Words that people put around the numbers, as in "swap r3c4 with r3c5".
_FILLERS = {"r", "c", "row", "col", "column", "to", "and", "with", "move", "swap", "link", "tap"}
_COMMANDS = """\
hint         suggest a move             play         play the suggested move
undo [N]     take back moves            shuffle      spend a shuffle (link)
moves        list the legal moves       board        draw the board again
save [PATH]  save the game as a record  quit         leave
A command's first letter is enough, but for shuffle: s is save."""
#: More than any link or tap game has.
_MOST_MOVES = 10_000


def how_to_move(game: Game) -> str:
    spec = resolved(game.level)
    examples = dict(_EXAMPLES)
    if spec.traits.has_pieces:
        tapped = "a special" + " or a tile in a group" * ("neighbors" not in spec.move_forms)
        examples["cell"] = f"row and column of {tapped} to tap, as in 3 4"
    return ", or ".join(f"the {text}" for form, text in examples.items() if form in spec.move_forms)


def _only_move_of(cell: Cell, game: Game) -> Move:
    moves = [move for move in game.legal_moves() if cell in cells_of(move)]
    if len(moves) != 1:
        problem = f"is in {len(moves)} moves: name both cells" if moves else "is in no legal move"
        raise IllegalMoveError(f"{cell} {problem}")
    return moves[0]


def _tap_or_only_swap(cell: Cell, game: Game) -> Move:
    """A cell that is in no swap is left for the game to refuse as a tap."""
    moves = [move for move in game.legal_moves() if cell in cells_of(move)]
    return cell if cell in moves or not moves else _only_move_of(cell, game)


def read_move(line: str, game: Game) -> Move:
    """Raises `IllegalMoveError` unless `line` spells a move. The game judges if it is legal."""
    forms = resolved(game.level).move_forms
    takes_two = "neighbors" in forms or "pair" in forms
    text = unicodedata.normalize("NFKC", line).lower().strip()
    # A dash between two cells only parts them; at the start of a number it is a sign.
    words = re.findall(r"(?:(?<![^\s(\[,])-)?[0-9]{1,9}|[^\W0-9_]+|[←-↓<>^]$", text)
    direction = _DIRECTIONS.get(words[-1]) if words else None
    digits = [word for word in words[: -1 if direction else None] if word not in _FILLERS]
    if all(re.fullmatch(r"-?[0-9]+", word) for word in digits):
        cells = 2 if takes_two and not direction else 1
        joined = "".join(digits)
        if max(game.level.shape) <= 10 and joined.isdigit() and len(joined) in (2, 2 * cells):
            digits = digits if len(digits) > cells else list(joined)  # "34 35", "3435"
        numbers = [int(word) for word in digits]
        match numbers:
            case [row, col] if "cell" in forms and not direction:
                is_tap = "tap" in words or not takes_two
                return (row, col) if is_tap else _tap_or_only_swap((row, col), game)
            case [row, col] if "neighbors" in forms and direction:
                down, right = _STEPS[direction]
                return (row, col), (row + down, col + right)
            case [row, col] if not direction:
                return _only_move_of((row, col), game)
            case [row, col, other_row, other_col] if takes_two and not direction:
                return (row, col), (other_row, other_col)
    raise IllegalMoveError(f"type {how_to_move(game)}")


class Session:
    """Reads a person's moves and commands, a line at a time, from a terminal or a pipe.

    `save_as` writes the game to a file. `changed` is called after each move and undo.
    """

    def __init__(
        self, display: Display, save_as: Callable[[Path], None], changed: Callable[[], None]
    ) -> None:
        self._display, self._game = display, display.game
        self._save_as, self._changed = save_as, changed
        self._interactive = sys.stdin is not None and sys.stdin.isatty()
        self._saved: list[Path] = []
        self._commands: dict[str, Callable[[str], None]] = {
            "hint": self._hint,
            "play": lambda _: self._play(self._suggestion()),
            "undo": self._undo,
            "save": self._save,
            "shuffle": self._shuffle,
            "moves": self._list_moves,
            "board": lambda _: self._show(),
            "help": self._help,
        }

    def run(self) -> None:
        """Play until `quit` or the end of the input."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):  # the level has been read from it
                sys.stdin.reconfigure(errors="replace")
        if self._interactive:
            with suppress(ImportError):
                import readline  # noqa: F401  # gives input() its history and arrow keys
        self._show()
        say(f"Type {how_to_move(self._game)}.")
        say("Or type hint, undo, save, help or quit.")
        while (line := self._read()) is not None and line.lower() not in ("q", "quit", "exit"):
            try:
                self._obey(line)
            except IllegalMoveError as error:
                say(f"Refused: {error}.")
            except (TilelabError, OSError) as error:
                if is_closed_pipe(error):
                    raise
                say(f"Failed: {explain(error)}.")
        say(ending_of(self._game))

    def _read(self) -> str | None:
        if sys.stdin is None or sys.stdin.closed:
            return None
        try:
            line = input("> " if self._interactive else "").strip("\ufeff").strip()
        except EOFError:
            say()
            return None
        if line and not self._interactive:
            say(f"> {line}")
        return line

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        word = "help" if word == "?" else word.lower()
        name = next((name for name in self._commands if word in (name, name[0])), None)
        if name is not None:
            self._commands[name](rest.strip())
        elif line:
            self._play(read_move(line, self._game))

    def _show(self, *notes: str) -> None:
        game = self._game
        self._display.show()
        for note in notes:
            say(note)
        if game.outcome != "playing":
            say(f"{ending_of(game)} You can undo, save or quit.")
        if resolved(game.level).traits.decidable and game.outcome != "won":
            self._warn_if_lost()

    def _warn_if_lost(self) -> None:
        with status_line.progress(lambda: "Checking that the board can still be cleared"):
            winnable = last_winnable(self._game)
        played = len(self._game.turns)
        if winnable is None:
            say("This position is already lost: the board could not be cleared from the start.")
        elif winnable < played:
            when = f"after move {winnable}" if winnable else "at the start"
            say(
                f"This position is already lost. The last winnable one was {when}: "
                f"undo {played - winnable} goes back to it."
            )

    def _play(self, move: Move) -> None:
        text = self._display.play(move)
        self._changed()
        self._show(text)

    def _suggestion(self) -> Move:
        with status_line.progress(lambda: "Thinking"):
            move = hint(self._game)
        if move is None:
            raise IllegalMoveError("the game is over")
        return move

    def _hint(self, _: str) -> None:
        move = self._suggestion()
        self._display.show(self._display.preview(move))
        say(f"Hint: {move_text(move)}   (p plays it)")

    def _shuffle(self, _: str) -> None:
        if "shuffle" not in resolved(self._game.level).traits.move_forms:
            raise IllegalMoveError("only link games have shuffles to spend")
        self._play("shuffle")

    def _undo(self, count: str) -> None:
        if count and not (count.isdecimal() and len(count) < 10 and int(count)):
            raise IllegalMoveError("undo takes a number of moves, as in: undo 3")
        undone = max(1, min(int(count or 1), len(self._game.turns)))
        for _ in range(undone):
            self._game.undo()
        self._changed()
        self._show(f"Took back {counted(undone, 'move')}.")

    def _list_moves(self, _: str) -> None:
        say("   ".join(map(move_text, self._game.legal_moves())) or "There is no legal move.")

    def _save(self, name: str) -> None:
        if not name:
            path = self._saved[-1] if self._saved else saving.unused(Path("game.toml"))
        elif not (path := Path(name.strip("'\"")).expanduser()).suffix and not path.is_dir():
            path = path.with_suffix(".toml")
            if path.exists() and path not in self._saved:
                raise TilelabError(f"{path} exists: to replace it, type its whole name")
        self._save_as(path)
        self._saved.append(path)
        say(f"Saved. To go on: tilelab play {path} --resume")

    def _help(self, _: str) -> None:
        say(f"To move, type {how_to_move(self._game)}.\n{_COMMANDS}")


def watch_bot(display: Display, bot: str, most_moves: int) -> None:
    """Let `bot` play until the game ends, or for `most_moves`."""
    game = display.game
    if not display.animated:
        display.show()
    # After Ctrl-C, too, the position is shown.
    with suppress(KeyboardInterrupt), display.in_place():
        for _ in range(most_moves):
            if game.outcome != "playing":
                break
            move = choose(game, bot, seed=game.seed)
            text = display.play(move)
            if not display.animated:
                say(text)
    display.show()
    say(ending_of(game) + " --max-moves sets how long a bot plays." * (game.outcome == "playing"))


def _bot_moves(level: Level) -> int:
    if resolved(level).traits.refills and level.move_limit is None:
        return MOVES_WITH_GOALS if level.goals else MOVES_WITHOUT_GOALS
    return _MOST_MOVES


def run(args: Arguments) -> None:
    if args.bot is not None:
        args.bot = bot_name(args.bot)
    elif args.max_moves is not None:
        raise TilelabError("--max-moves stops a bot: give --bot too")
    if isnan(args.delay):
        raise TilelabError("--delay takes a number of seconds")
    level, origin = starting_level(args.file, args)
    if args.seed is None and level.seed is None and not level.moves:
        args.seed = options.fresh_seed()
    files = [args.file] if args.file else []
    if args.out is not None:
        saving.check_writable(args.out)
        saving.check_keeps_game(args.out, files, level, args.resume)
        encode = saving.encoder_for(args.out, origin, files)
    game = Game(level, args.seed, resume=args.resume)

    def save() -> None:
        if args.out is not None:
            write_atomically(args.out, encode(game.record()))

    def save_meanwhile() -> None:
        """A closed terminal then costs no move. A failure shows when the game stops."""
        if args.out is not None and is_replaceable(args.out):
            with suppress(OSError):
                save()

    def save_as(path: Path) -> None:
        saving.check_writable(path)
        saving.check_keeps_game(path, files, level, args.resume)
        write_atomically(path, saving.encoder_for(path, origin, files)(game.record()))

    with failures_postponed(args.bot is not None and args.out is not None):
        player = f", {args.bot} bot" if args.bot else ""
        show(heading(f"{title_of(level)}, seed {game.seed}{player}"))
        if level.moves and not args.resume:
            say("This is the record's start. With --resume, play goes on after its moves.")
        display = Display(game, args.delay)
        try:
            if args.bot is None:
                Session(display, save_as, save_meanwhile).run()
            else:
                watch_bot(display, args.bot, args.max_moves or _bot_moves(level))
        finally:
            if args.out is not None:
                with interrupt.deferred():
                    save()
                tell(f"Saved {args.out}.")
