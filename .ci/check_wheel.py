"""Build the wheel from the sdist, and use it as a newcomer would, outside the checkout.

Run it with a Python that has the `dev` extra. It needs Chromium on the path.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from contextlib import chdir
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
TILELAB, PYTHON = "env/bin/tilelab", "env/bin/python"


def run(*command, status=0, stdin=""):
    ended = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=600)
    assert ended.returncode == status, f"{command}: {ended.returncode}\n{ended.stderr}"
    return ended


def answers(*arguments, stdin=""):
    lines = run(TILELAB, *arguments, "--json", stdin=stdin).stdout.splitlines()
    return list(map(json.loads, lines))


def build():
    run(sys.executable, "-m", "build", "--outdir", "dist", ROOT)
    [wheel] = Path("dist").glob("*.whl")
    source = ROOT / "src"
    wanted = {
        path.relative_to(source).as_posix()
        for path in (source / "tilelab").rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == wanted, packed ^ wanted
    return wheel


def check_main_job():
    [found] = answers("solve", "-", "--rules", "link", stdin="1 2 3\n1 2 3\n")
    assert (found["status"], len(found["moves"])) == ("solved", 3), found
    run(TILELAB, "play", "09-crates", "--bot", "greedy", "--out", "game.toml")
    [replayed] = answers("replay", "game.toml", "--gif", "game.gif")
    assert replayed["valid"] and replayed["score"] > 0, replayed
    [found] = answers("solve", "-", "--rules", "samegame", stdin="1 2\n1 2\n")
    assert len(found["moves"]) == 2, found


def check_bundled_levels():
    names = [level["file"] for level in answers("levels")]
    assert sorted(names) == sorted(path.stem for path in ROOT.glob("src/tilelab/levels/*.toml"))
    assert [bool(listing["moves"]) for listing in answers("moves", *names)] == [True] * len(names)


def follow_advice(*arguments):
    """Run a command whose extra is missing, and then the command that its error gives."""
    advice = run(TILELAB, *arguments, status=2).stderr
    run(*shlex.split(advice.partition("run: ")[2]))


def check_page():
    command = [TILELAB, "serve", "link-small", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page, faults = browser.new_page(), []
                page.on("pageerror", faults.append)
                page.on("response", lambda answer: answer.ok or faults.append(answer.url))
                page.goto(server.stdout.readline().strip())
                expect(page.locator("#play .piece").first).to_be_visible(timeout=300_000)
                assert not faults, faults
        finally:
            server.terminate()


def check_other_extras():
    run(TILELAB, "playtest", "09-crates", "--games", "20", "--html", "report.html")
    assert "data:image/" in Path("report.html").read_text(encoding="utf-8")
    make = "gymnasium.make('tilelab.envs:tilelab/Swap-v0')"
    run(PYTHON, "-c", f"import cv2, distributed, gymnasium; {make}.reset()")


def main():
    os.environ.pop("PYTHONPATH", None)
    os.environ["PIP_COMPILE"] = "0"  # most modules are never imported
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        wheel = build()
        venv.create("env", with_pip=True, symlinks=True)
        run(PYTHON, "-m", "pip", "install", wheel)
        check_main_job()
        check_bundled_levels()
        follow_advice("serve")
        check_page()
        run(PYTHON, "-m", "pip", "install", f"{wheel}[all]")
        check_other_extras()
    print("The wheel works.")


if __name__ == "__main__":
    main()
