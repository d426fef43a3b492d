"""`tilelab moves`."""

from tilelab._cli import screenshots
from tilelab._cli.batch import run_batch
from tilelab._cli.options import Arguments
from tilelab._cli.output import say, show
from tilelab._game.game import Game
from tilelab._game.listing import Listing, moves_as_given, never_shuffled
from tilelab._level import Level
from tilelab._render.scene import cells_of, scene_of
from tilelab._text import counted

_LARGEST_DRAWN_SIDE = 62


def _show(where: str, listing: Listing, seed: int | None) -> None:
    from rich.text import Text

    from tilelab._cli.drawing import flowed, heading, lines, move_text, show_scene

    level, game, data = listing
    show(heading(f"{where}: {counted(len(data['moves']), 'legal move')}"))
    if max(level.shape) <= _LARGEST_DRAWN_SIDE:
        show_scene(level, scene_of(game or Game(never_shuffled(level), seed)))
    texts = [move_text(move) for move in data["moves"]]
    width = max(map(len, texts), default=0)
    if "paths" in data:
        for text, turns, path in zip(texts, data["turns"], data["paths"], strict=True):
            corners = f", at {' and '.join(map(move_text, path[1:-1]))}" if turns else ""
            say(f"{text:{width}}   {counted(turns, 'turn')}{corners}")
    elif texts:
        show(lines(*flowed(Text(text.ljust(width + 1)) for text in texts)))


def run(args: Arguments) -> int:
    shots = screenshots.Screenshots(args)

    def work(level: Level) -> Listing:
        listing = moves_as_given(level, args.seed, args.resume)
        if args.overlay is not None:
            cells = [cells_of(move) for move in listing.data["moves"]]
            shots.draw_moves(args.overlay, level, cells, listing.data.get("paths", cells))
        return listing

    return run_batch(
        shots.items(args.files, args.overlay),
        work,
        lambda where, listing: _show(where, listing, args.seed),
        args.json,
        data=lambda listing: listing.data | screenshots.doubt_keys(listing.level),
    )
