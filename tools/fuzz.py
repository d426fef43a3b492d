"""Fuzz one reader with atheris, which is not a dependency: `pip install atheris` first.

    python -m tools.fuzz {grid,level,id,record} FOLDER -max_total_time=240

Run it from the project's root. FOLDER keeps the corpus, and any input that fails; give that
input's path after FOLDER to run it again. Flags go to libFuzzer. The property is in
tests/formats/fuzzing.py.
"""

import sys
from importlib import import_module
from pathlib import Path

import atheris

# Only the readers are instrumented: Numba compiles kernels from their bytecode.
with atheris.instrument_imports(include=["tilelab"]):
    for module in "reading", "writing", "literals", "tables", "toml_levels":
        import_module(f"tilelab._formats.{module}")

from tests.formats.fuzzing import SAMPLES, WAYS, WORDS, check_reading


def try_input(data: bytes) -> None:
    """The first byte chooses the file name and the rules."""
    if data:
        check_reading(data[1:], *WAYS[data[0] % len(WAYS)])


def main(reader: str, folder: str, *flags: str) -> None:
    corpus, words = Path(folder, reader), Path(folder, "words")
    corpus.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(SAMPLES[reader]()):
        for way in range(len(WAYS)):
            (corpus / f"sample-{number}-{way}").write_bytes(bytes([way]) + text.encode())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    words.write_text("".join(f'"{word}"\n' for word in escaped))
    inputs = [] if any(not flag.startswith("-") for flag in flags) else [str(corpus)]
    own = [f"-dict={words}", f"-artifact_prefix={folder}/", "-timeout=60", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *own, *flags, *inputs], try_input)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in SAMPLES:
        sys.exit(__doc__)
    main(*sys.argv[1:])
