"""Which tilelab this is. A version number is not enough: edited sources keep theirs."""

import hashlib
from pathlib import Path


def _digest(package: Path) -> str:
    digest = hashlib.sha256()
    files = [*package.rglob("*.py"), *package.rglob("*.npz")]
    for file in sorted(files, key=Path.as_posix):
        if not file.name.startswith("."):  # an editor's own
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))  # as Git may check it out
    return digest.hexdigest()[:16]


#: Taken on import: an upgrade may later replace the sources of a process that is still running.
BUILD = _digest(Path(__file__).parent.parent)

OTHER_BUILD = (
    "has another version of tilelab, or edited sources, which could change the results: "
    "install the same one everywhere, and restart the workers"
)
