"""A game in the terminal, played by a person or by a bot."""

import io
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tilelab._cli.drawing import ending_of, move_text
from tilelab._cli.output import counted, explain, is_closed_pipe, say
from tilelab._cli.playing.display import Display
from tilelab._cli.playing.typed import how_to_move, read_move
from tilelab._cli.saving import unused
from tilelab._cli.status import status_line
from tilelab._errors import IllegalMoveError, TilelabError
from tilelab._level.model import Move, resolved
from tilelab._search.bots import choose
from tilelab._search.hints import hint, last_winnable

_COMMANDS = """\
hint         suggest a move             play         play the suggested move
undo [N]     take back moves            shuffle      spend a shuffle (link)
moves        list the legal moves       board        draw the board again
save [PATH]  save the game as a record  quit         leave
A command's first letter is enough, but for shuffle: s is save."""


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
            path = self._saved[-1] if self._saved else unused(Path("game.toml"))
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
