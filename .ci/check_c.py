"""Run cppcheck on all the C. The engine's needs the header that an export generates."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tilelab._export.declarations import declarations

ROOT = Path(__file__).resolve().parent.parent
RUNTIME = ROOT / "src" / "tilelab" / "_export" / "runtime"
CHECKS = "--std=c11", "--enable=warning,style,performance,portability", "--error-exitcode=1"


def main():
    files = subprocess.check_output(["git", "ls-files", "*.c"], cwd=ROOT, text=True).splitlines()
    with TemporaryDirectory() as folder:
        Path(folder, "generated.h").write_text(declarations([]), "utf-8")
        command = ["cppcheck", "--quiet", *CHECKS, "-DBUILD=0", f"-I{folder}", f"-I{RUNTIME}"]
        if subprocess.call([*command, *files], cwd=ROOT):
            sys.exit(1)
    print(f"{len(files)} C files pass cppcheck.")


if __name__ == "__main__":
    main()
