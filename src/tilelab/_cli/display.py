"""Showing a game as it is played: animated on a terminal, and plain on a pipe."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from rich.live import Live
from rich.text import Text

from tilelab._cli.drawing import flowed, lines, move_text, view_of
from tilelab._cli.output import console, show
from tilelab._game.game import Game, Turn
from tilelab._level.model import Move, resolved
from tilelab._render.scene import Scene, cells_of, scene_of, scenes_of
from tilelab._text import counted

#: A cascade can run for a thousand waves. Only this much of it is shown.
_MOST_SCENES = 24
#: A highlight stays this many times as long as any other scene.
_HIGHLIGHT = 2.5


def turn_text(turn: Turn, number: int) -> str:
    if turn.move == "shuffle":
        return f"Move {number}: shuffle"
    facts = [f"{turn.cleared:,} cleared"]
    if turn.waves > 1:
        facts.append(counted(turn.waves, "wave") + (" (cut off)" if turn.capped else ""))
    if turn.score:
        facts.append(f"score {turn.score:+,}")
    if turn.shuffled:
        facts.append("then shuffled, as no move was left")
    return f"Move {number}: {move_text(turn.move)}   {', '.join(facts)}"


class Display:
    """Plays moves on `game`, and draws them. `delay` is the seconds that a scene stays."""

    def __init__(self, game: Game, delay: float) -> None:
        self.game = game
        self._view = view_of(game.level, shapes=True)
        self._spec = resolved(game.level)
        self._delay = delay
        self._live: Live | None = None
        # A drawing that does not fit the terminal cannot be replaced where it stands.
        drawing = self._drawing(scene_of(game), self._view.standing(game)).split()
        self.animated = (
            delay > 0
            and console().is_terminal
            and not console().is_dumb_terminal
            and len(drawing) + 2 <= console().height
            and max(line.cell_len for line in drawing) <= console().width
        )

    def _drawing(self, scene: Scene, standing: list[Text], *notes: str) -> Text:
        board = self._view.board(scene, ring=True)
        legend = flowed(self._view.legend(scene))
        return lines(Text(), board, *flowed(standing), *legend, *map(Text, notes))

    def show(self, scene: Scene | None = None) -> None:
        """Print the position, or `scene` in its place."""
        show(self._drawing(scene or scene_of(self.game), self._view.standing(self.game)))

    def preview(self, move: Move) -> Scene:
        """The position with a legal move marked: its cells, a tapped group, or a link's path."""
        scene = replace(scene_of(self.game), lit=frozenset(cells_of(move)))
        if "neighbors" in self._spec.move_forms or move == "shuffle":
            return scene
        events = [event for event in self.game.copy().play(move).events if event.kind != "tap"]
        # Where a special's blast will land is for chance to say.
        is_plain = events and events[0].kind in ("match", "link")
        return next(scenes_of(scene, events)) if is_plain else scene

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """Within this block, animations replace one another. The last goes when it ends."""
        if self._live is not None or not self.animated:
            yield
            return
        self._live = Live(
            console=console(),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        try:
            with self._live:
                yield
        finally:
            self._live = None

    def _hold(self, drawing: Text, beats: float) -> None:
        assert self._live is not None
        self._live.update(drawing, refresh=True)
        time.sleep(self._delay * beats)

    def play(self, move: Move) -> str:
        """Play a move, animated where it can be, and return a line that says what it did."""
        game = self.game
        if self._spec.traits.has_paths and not self.animated and move != "shuffle":
            self.show(self.preview(move))
        before, standing = scene_of(game), self._view.standing(game)
        turn = game.play(move)
        text = turn_text(turn, len(game.turns))
        if not self.animated:
            return text
        scenes = list(islice(scenes_of(before, turn.events), _MOST_SCENES))
        if any(event.kind == "swap" for event in turn.events[:1]):
            scenes.insert(0, replace(before, lit=frozenset(cells_of(move))))
        with self.in_place():
            for scene in scenes:
                note = f"Move {len(game.turns)}: {move_text(move)}"
                if scene.wave > 1:
                    note += f"   combo x{scene.wave}, score {scene.score - before.score:+,}"
                if scene.flights:
                    targets = " ".join(move_text(target) for _, target in scene.flights[:3])
                    note += f"   propeller to {targets}" + " ..." * (len(scene.flights) > 3)
                drawing = self._drawing(scene, standing, note)
                self._hold(drawing, _HIGHLIGHT if scene.lit else 1)
            self._hold(self._drawing(scene_of(game), self._view.standing(game), text), 1)
        return text
