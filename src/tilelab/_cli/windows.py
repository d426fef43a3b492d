"""What a Unix shell would have done to a command line, and those of Windows leave undone."""

import glob
import os

import click

IS_WINDOWS = os.name == "nt"


def _matches(pattern: str) -> list[str]:
    """Only * and ? are wildcards: no name on Windows holds those, but one may hold brackets."""
    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]  # noqa: PTH207


def expand_wildcards(
    _: click.Context, argument: click.Parameter, given: str | tuple[str, ...] | None
) -> str | tuple[str, ...] | None:
    """A callback for FILE arguments. Click would expand options too, such as `--empty *`."""
    if not IS_WINDOWS or given is None:
        return given
    if isinstance(given, tuple):
        return tuple(name for pattern in given for name in _matches(pattern))
    first, *others = _matches(given)
    if others:
        raise click.BadParameter(f"{given} matches several files", param=argument)
    return first
