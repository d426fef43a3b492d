"""A game in the terminal, played by a bot."""

from contextlib import suppress

from tilelab._cli.drawing import ending_of
from tilelab._cli.output import say
from tilelab._cli.playing.table import Table
from tilelab._search.bots import choose


def watch_bot(table: Table, bot: str, most_moves: int) -> None:
    """Let `bot` play until the game ends, or for `most_moves`."""
    game = table.game
    if not table.animated:
        table.show()
    # After Ctrl-C, too, the position is shown.
    with suppress(KeyboardInterrupt), table.in_place():
        for _ in range(most_moves):
            if game.outcome != "playing":
                break
            move = choose(game, bot, seed=game.seed)
            marked = None if table.animated or game.level.family != "link" else table.preview(move)
            if marked is not None:
                table.show(marked)
            text = table.play(move)
            if not table.animated:
                say(text)
    table.show()
    say(ending_of(game) + " --max-moves sets how long a bot plays." * (game.outcome == "playing"))
