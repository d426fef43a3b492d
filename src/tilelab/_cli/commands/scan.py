"""`tilelab scan`."""

from tilelab._cli import screenshots
from tilelab._cli.batch import run_batch
from tilelab._cli.options import Arguments
from tilelab._cli.output import say, show, tell
from tilelab._cli.saving import check_not_read, saving
from tilelab._errors import TilelabError
from tilelab._level import Level
from tilelab._scan import overlay
from tilelab._scan.doubts import listed, odd_kinds, suspects
from tilelab._text import counted


def _show(where: str, level: Level) -> None:
    from tilelab._cli.drawing import heading, show_scene
    from tilelab._render.captions import title_of
    from tilelab._render.scene import scene_as_written

    tiles = [name for row in level.board or () for name in row if name.isdigit()]
    found = f"{counted(len(tiles), 'tile')} of {counted(len(set(tiles)), 'kind')}"
    show(heading(f"{where}: {title_of(level)}, {found}"))
    show_scene(level, scene_as_written(level))
    for note in screenshots.notes_on(level):
        say(f"Note: {note}.")
    if odd := odd_kinds(level):
        kinds = f"kind{'s' * (len(odd) > 1)} {', '.join(odd)}"
        say(f"Odd count of {kinds}: look for a misread at {listed(suspects(level))}.")
    if level.meta["doubtful"]:
        say(f"{screenshots.doubts_of(level)}; --preview shows them, and --fix corrects them.")


def run(args: Arguments) -> int:
    if args.preview is not None:
        if len(args.images) > 1:
            raise TilelabError("--preview draws over one image: give just one")
        screenshots.check_picture_path(args.preview, args.images)
    if args.out is not None:
        check_not_read(args.out, args.images)
    shots = screenshots.Screenshots(args)
    shots.check_fixes(args.images)

    def draw(level: Level) -> Level:
        if args.preview is not None and shots.picture is not None:
            overlay.save_picture(overlay.preview(shots.picture, level), args.preview)
            tell(f"Drew what was read in {args.preview}.")
        return level

    with saving(args.out, args.images, len(args.images) > 1) as keep:
        return run_batch(map(shots.scan, args.images), draw, _show, args.json, keep=keep)
