"""Finding the commands, running one, and turning its errors into messages and exit statuses."""

import io
import pkgutil
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import wraps
from importlib import import_module
from typing import Annotated, Any

import typer

from tilelab._cli import commands, exits
from tilelab._cli.output import drop_unwritable_output, explain, say, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import PackageNotFoundError, version

        try:
            say(f"tilelab {version('tilelab')}")
        except PackageNotFoundError:
            say("tilelab (run from source, not installed)")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Play, solve and measure tile-matching games: swap (match-3), link (Shisen-Sho) and tap
    (SameGame).

    A FILE is a level, a bare grid with --rules, the name of a bundled level, or - for standard
    input.
    """


@contextmanager
def _errors_reported() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        sys.exit(exits.CLOSED_PIPE)
    except (TilelabError, OSError, MemoryError) as error:
        tell(f"error: {explain(error)}")
        sys.exit(exits.FAILED)


def _guarded(command: Callable[..., int | None], compiles: bool) -> Callable[..., None]:
    @wraps(command)
    def run_command(**arguments: Any) -> None:
        # Reported here, since Typer would turn a closed pipe into status 1.
        with _errors_reported(), ExitStack() as stack:
            if compiles:
                from tilelab._core.jit import announcing

                stack.enter_context(announcing(status_line.compilation))
            sys.exit(command(**arguments))

    return run_command


def _build(wanted: Sequence[str]) -> typer.Typer:
    """The program, with only the `wanted` command if there is such: each takes time to load."""
    app = typer.Typer(
        callback=_root,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # Rich's help pages would double the time that --help takes
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    names = [found.name for found in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in names if name in wanted] or names:
        module = import_module(f"{commands.__name__}.{name}")
        app.command(name)(_guarded(module.command, getattr(module, "COMPILES", True)))
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with _errors_reported(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
            _build(arguments[:1])(args=arguments, prog_name="tilelab")
    except SystemExit as ended:
        return int(ended.code or 0)
    finally:
        drop_unwritable_output()
    return 0
