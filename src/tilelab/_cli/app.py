"""Finding the commands, running one, and turning its errors into messages and exit statuses."""

import io
import pkgutil
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from tilelab._cli import commands, exits, options, windows
from tilelab._cli.output import drop_unwritable_output, explain, is_closed_pipe, say, tell
from tilelab._errors import TilelabError

_ABOUT = (
    "Play, solve and measure tile-matching games: swap (match-3), link (Shisen-Sho) and tap "
    "(SameGame)."
)


def _print_version(context: click.Context, _: object, wanted: bool) -> None:
    if wanted:
        from importlib.metadata import PackageNotFoundError, version

        try:
            say(f"tilelab {version('tilelab')}")
        except PackageNotFoundError:
            say("tilelab (run from source, not installed)")
        context.exit()


@contextmanager
def _errors_reported() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(exits.INTERRUPTED)
    except (TilelabError, OSError, MemoryError) as error:
        if is_closed_pipe(error):
            sys.exit(exits.CLOSED_PIPE)
        tell(f"error: {explain(error)}")
        sys.exit(exits.FAILED)


class _Program(click.Group):
    """Reports errors before Click can, which gives Ctrl-C and a closed pipe status 1."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _errors_reported():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _errors_reported():
            sys.exit(super().invoke(ctx))


def program(wanted: Sequence[str] = ()) -> click.Group:
    """The program, with only the `wanted` command if there is such: each takes time to load."""
    group = _Program(
        "tilelab",
        help=_ABOUT,
        epilog=options.ABOUT_FILES,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    click.option(
        "--version",
        is_flag=True,
        is_eager=True,
        expose_value=False,
        callback=_print_version,
        help="Show the version.",
    )(group)
    names = [found.name for found in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in names if name in wanted] or names:
        command = import_module(f"{commands.__name__}.{name}").command
        for parameter in command.params:
            if isinstance(parameter, click.Argument):  # each names files
                parameter.callback = windows.expand_wildcards
        group.add_command(command, name)
    return group


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with _errors_reported(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
            program(arguments[:1]).main(list(arguments), "tilelab")
    except SystemExit as ended:
        return int(ended.code or 0)
    finally:
        drop_unwritable_output()
