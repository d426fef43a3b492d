"""`tilelab scan`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tilelab._cli import options, overlays, screenshots
from tilelab._cli.batch import run_batch
from tilelab._cli.output import counted, say, show, tell
from tilelab._errors import TilelabError

if TYPE_CHECKING:
    from tilelab._level import Level


def _show(where: str, level: "Level") -> None:
    from tilelab._cli.drawing import heading, show_scene, title_of
    from tilelab._render.scene import scene_as_written

    tiles = [name for row in level.board or () for name in row if name.isdigit()]
    found = f"{counted(len(tiles), 'tile')} of {counted(len(set(tiles)), 'kind')}"
    show(heading(f"{where}: {title_of(level)}, {found}"))
    show_scene(level, scene_as_written(level))
    if level.meta["doubtful"]:
        say(f"{screenshots.doubts_of(level)}; --preview marks them on the picture.")


@click.command()
@click.argument("images", nargs=-1, required=True, metavar="IMAGE...")
@screenshots.size
@screenshots.crop
@options.path("--preview", "Draw what was read over the image.")
@options.path("--out", "Save as .toml, .json or .jsonl.")
@options.rules
@options.settings
@options.as_json
def command(
    images: Sequence[str],
    size: str | None,
    crop: str | None,
    preview: Path | None,
    out: Path | None,
    rules: str | None,
    settings: Sequence[str],
    as_json: bool,
) -> int:
    """Read the board in a screenshot.

    An IMAGE is a PNG, JPEG, WebP, GIF, BMP or TIFF file, or - for standard input.
    """
    from tilelab._cli.saving import check_not_read, saving
    from tilelab._scan import overlay

    if preview is not None:
        if len(images) > 1:
            raise TilelabError("--preview draws over one image: give just one")
        overlays.check_picture_path(preview, images)
    if out is not None:
        check_not_read(out, images)
    shots = screenshots.Screenshots(
        options.Reading(rules, options.read_settings(settings)), size, crop
    )

    def draw(level: "Level") -> "Level":
        if preview is not None and shots.picture is not None:
            overlay.save_picture(overlay.preview(shots.picture, level), preview)
            tell(f"Drew what was read in {preview}.")
        return level

    with saving(out, images, len(images) > 1) as keep:
        return run_batch(
            map(shots.scan, images),
            draw,
            as_json=as_json,
            data=lambda level: level.to_dict(),
            show=_show,
            keep=keep,
        )
