"""Optional dependencies, and how to install one that is missing."""

import importlib.util
import sys

from tilelab._errors import MissingExtraError


def install_command(*requirements: str) -> str:
    """A shell command that installs into the running Python, whether or not it is on the path."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    wanted = " ".join(f'"{requirement}"' for requirement in requirements)
    if importlib.util.find_spec("pip") is None:  # uv makes environments without it
        return f"uv pip install --python {python} {wanted}"
    return f"{python} -m pip install {wanted}"


def _requirements(extra: str) -> list[str]:
    """The extra's own packages. Asking an index for `tilelab[extra]` would not find this one."""
    from importlib import metadata

    try:
        parts = [line.partition(";") for line in metadata.requires("tilelab") or ()]
    except metadata.PackageNotFoundError:  # run from a clone's source
        return [f".[{extra}]"]
    return [name.strip() for name, _, marker in parts if f"'{extra}'" in marker.replace('"', "'")]


def require_extra(extra: str, *modules: str) -> None:
    """Raise an error that gives the install command, unless all of `modules` are installed."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingExtraError(
                f"this needs the '{extra}' extra ({module} is not installed); "
                f"run: {install_command(*_requirements(extra))}"
            )
