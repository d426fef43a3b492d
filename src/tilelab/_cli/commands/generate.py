"""`tilelab generate`."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial

from tilelab._cli import exits, interrupt, options
from tilelab._cli.cluster import runner_for
from tilelab._cli.drawing import show_scene
from tilelab._cli.inputs import read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import emit, say, tell
from tilelab._cli.saving_adapted import is_for_the_game, saving_like
from tilelab._cli.saving_generated import saving_generated
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._formats.reading import Entry
from tilelab._lab import arguments
from tilelab._lab.generating.generate import MAX_LEVELS, Generated, Series, check_example
from tilelab._lab.reports import lines
from tilelab._level import Level
from tilelab._render.scene import scene_as_written


def _examples(args: Arguments) -> list[tuple[Entry, Level]]:
    """The levels that can serve, each with where it came from. A pack may hold others too."""
    found, unsuitable = [], []
    for item in read_items(args.files, args.reading):
        if item.level is None:
            raise TilelabError(item.error)
        try:
            check_example(item.level)
            found.append((item, item.level))
        except TilelabError as error:
            unsuitable.append(f"{item.where}: {error}")
    if unsuitable and not found:
        raise TilelabError(unsuitable[0])
    for problem in unsuitable:
        tell(f"warning: passing over {problem}")
    return found


@contextmanager
def _saving(
    args: Arguments, origins: Sequence[Entry], count: int
) -> Iterator[Callable[[Level, Entry], None]]:
    if args.out is not None and args.reading.format and is_for_the_game(args.out, origins):
        with saving_like(origins, args.out, args.reading.format, args.reading) as add:
            yield add
    else:
        with saving_generated(args.out, args.files, count) as keep:
            yield lambda level, _: keep(level)


def run(args: Arguments) -> int:
    count = arguments.read_count("--count", args.count, MAX_LEVELS) or 1
    targets = options.read_curve(args.win_rate, count)
    allowed = None if args.move_range is None else options.read_move_range(args.move_range)
    games = arguments.read_count("--games", args.games, arguments.MAX_GAMES)
    origins, examples = zip(*_examples(args), strict=True)
    series = Series(
        list(examples),
        args.bot,
        allowed,
        args.keep_outline,
        games,
        args.seed,
        status_line.note,
        interrupt.requested,
    )
    done = missed = status = 0

    def progress() -> str:
        return "; ".join(filter(None, [f"Made {done:,} of {count:,}", status_line.detail]))

    with (
        _saving(args, origins, count) as keep,
        runner_for(args.scheduler, args.jobs) as runner,
        status_line.progress(progress),
        interrupt.deferred(),
    ):
        for target in targets:
            try:
                result: Generated = runner(partial(series.next, target))
            except (CancelledError, TilelabError) as error:  # what is done is still saved
                if not interrupt.requested.is_set():
                    status = exits.FAILED
                    tell(f"error: level {done + 1}: {error}")
                    if args.json:
                        emit({"error": str(error)})
                break
            keep(result.level, origins[result.example])
            if args.json:
                emit(result.to_dict())
            else:
                say("\n".join(lines.of_generated(result, origins[result.example].where)))
                if args.out is None:
                    show_scene(result.level, scene_as_written(result.level))
            done, missed = done + 1, missed + (not result.reached)
    if missed and not args.json:
        tell(f"{missed:,} of {done:,} missed the target: try a wider --move-range or more --games.")
    if done and args.out is None and not args.json:
        tell("Nothing was saved: give --out.")
    return status
