"""Finding the commands, running one, and turning its errors into messages and exit statuses."""

import io
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from typing import Any

import click

from tilelab._cli import exits, interface, windows
from tilelab._cli.options import Arguments, Reading, read_settings
from tilelab._cli.output import drop_unwritable_output, explain, is_closed_pipe, say, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError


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


def _run_command(name: str, /, **given: Any) -> Any:
    if given.get("format") is not None:
        from tilelab._formats.adapters import adapter_for  # too slow for --help

        given["format"] = adapter_for(given["format"])
    if "rules" in given:
        given["options"] = read_settings(given.pop("set"))
        given["reading"] = Reading(*(given.pop(field, None) for field in Reading._fields))
    with ExitStack() as stack:
        if "seed" in given:  # it plays games, so the status line shows each compilation
            from tilelab._core.ahead import side_by_side  # loads Numba
            from tilelab._core.jit import announcing

            stack.enter_context(side_by_side())
            stack.enter_context(announcing(status_line.compilation))
        return import_module(f"tilelab._cli.commands.{name}").run(Arguments(**given))


def program() -> click.Group:
    version = click.Option(["--version"], is_flag=True, is_eager=True, expose_value=False)
    version.callback, version.help = _print_version, "Show the version."
    group = _Program(
        "tilelab",
        interface.COMMANDS,
        params=[version],
        help=interface.ABOUT,
        epilog=interface.ABOUT_FILES,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, command in group.commands.items():
        command.callback = partial(_run_command, name)
        for parameter in command.params:
            if isinstance(parameter, click.Argument):  # each names files
                parameter.callback = windows.expand_wildcards
    return group


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with _errors_reported(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
            program().main(list(arguments), "tilelab")
    except SystemExit as ended:
        return int(ended.code or 0)
    finally:
        drop_unwritable_output()
