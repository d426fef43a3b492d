"""No command replaces a file that it was not asked to, or drops what a file held."""

import json
import os
import threading
from pathlib import Path

import pytest

import tilelab
from tests.cli.test_process import posix_only, started
from tilelab._cli import interrupt
from tilelab._cli.commands import playtest as command
from tilelab._cli.options import Arguments
from tilelab._cli.screenshots import Screenshots
from tilelab._files import write_atomically

LEVEL = {"rules": "line", "size": [6, 6], "move_limit": 3, "goals": {"score": 900}}
HAND_MADE = '# By hand.\nrules = "line"\nsize = [5, 5]\nmove_limit = 3\ngoals = { score = 500 }\n'
PACK = "".join(json.dumps(LEVEL | {"name": name}) + "\n" for name in ("one", "two"))
TUNE = "tune --games 20 --win-rate 0.5"
OWN_KEYS = {"id": 17, "level": None, "notes": {"作者": ["\ud83d", None, 1.5]}}


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("out", ["p", "q"])
@pytest.mark.parametrize("name", ["world-2.toml", "World-2.toml", "world.toml"])
def test_each_tuned_level_gets_a_file_of_its_own(cli, name, out):
    write({f"p/{name}": HAND_MADE, "p/world.jsonl": PACK})
    result = cli(f"{TUNE} p --out {out}")
    saved = [line[6:-1] for line in result.err.splitlines() if line.startswith("Saved ")]
    assert result.status == 0 and len({name.lower() for name in saved}) == 3
    assert {tilelab.load(name).name or "" for name in saved} == {"", "one", "two"}
    assert Path("p", name).read_text().startswith("# By hand.")


@pytest.mark.parametrize(
    ("given", "victim"),
    [
        ("p/world.jsonl", "p/world-2.toml"),
        ("p/world.jsonl", "q/world-1.toml"),
        ("p/single.jsonl", "p/single.toml"),
        ("p/single.jsonl p/single.jsonl", "q/single-2.toml"),
    ],
)
@pytest.mark.parametrize("text", [HAND_MADE, "no level at all"])
def test_a_made_up_name_replaces_nothing(cli, given, victim, text):
    write({"p/world.jsonl": PACK, "p/single.jsonl": json.dumps(LEVEL), victim: text})
    before = contents()
    result = cli(f"{TUNE} {given} --out {Path(victim).parent}")
    assert (result.status, result.out, contents()) == (2, "", before)
    assert str(Path(victim)) in result.err


def test_tuning_again_replaces_its_own_files_until_they_are_edited(cli):
    write({"world.jsonl": PACK, "a.toml": HAND_MADE})
    line = "tune world.jsonl a.toml --games 20 --out q --win-rate"
    assert [cli(f"{line} {rate}").status for rate in (0.2, 0.9)] == [0, 0]
    assert {path.stem for path in Path("q").iterdir()} == {"a", "world-1", "world-2"}
    write({"q/world-1.toml": "# Approved.\n" + Path("q/world-1.toml").read_text()})
    assert cli(f"{line} 0.5").status == 2


@posix_only
def test_a_link_in_the_folder_does_not_lead_onto_another_level(cli):
    write({"p/a.toml": HAND_MADE, "p/b.toml": HAND_MADE})
    Path("q").mkdir()
    Path("q/a.toml").symlink_to("../p/b.toml")
    before = contents()
    assert (cli(f"{TUNE} p --out q").status, contents()) == (2, before)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "line",
    [
        TUNE + " {0} --out {0}",
        "solve {0} --nodes 100 --out {0}",
        "play {0} --bot greedy --out {0}",
        "play {0}",
    ],
)
def test_a_rewritten_level_keeps_its_wrapper(cli, line, name):
    write({name: json.dumps(OWN_KEYS | {"level": LEVEL})})
    before = tilelab.load(name)
    assert cli(line.format(name), f"p\nsave {name}\n").status == 0
    saved = json.loads(Path(name).read_bytes())
    assert list((saved | {"level": None}).items()) == list(OWN_KEYS.items())
    assert tilelab.load(name) != before


@pytest.mark.parametrize("command", [TUNE, "solve --nodes 100", "solve --nodes 100 --jobs 2"])
def test_each_line_of_a_pack_keeps_its_own_wrapper(cli, command):
    lines = [{"id": 1, "level": LEVEL}, {"id": 2, "level": {}}, LEVEL, {"id": 4, "level": LEVEL}]
    assert cli(f"{command} - --out b.jsonl", lines).status == 2
    saved = map(json.loads, Path("b.jsonl").read_text().splitlines())
    assert [line.get("id") for line in saved] == [1, None, 4]


def test_save_replaces_neither_an_unnamed_file_nor_the_moves_that_were_read(cli):
    write({"a.toml": HAND_MADE})
    cli("play a.toml --out record.toml", "p\n")
    before = contents()
    assert cli("play record.toml", "save a\nsave record.toml\n").out.count("Failed") == 2
    assert contents() == before
    assert "Failed" not in cli("play a.toml", "save b\np\nsave b\n").out
    assert len(tilelab.load("b.toml").moves) == 1


@pytest.mark.parametrize(
    "line",
    [
        "replay a.gif --gif a.gif",
        "scan a.json --rules link --out a.json",
        "playtest a.json --csv report --html REPORT",
    ],
)
def test_an_output_is_not_an_input_or_another_output(cli, line):
    write({"a.gif": json.dumps(LEVEL), "a.json": json.dumps(LEVEL)})
    before, result = contents(), cli(line)
    assert (result.status, contents()) == (2, before)
    assert "being read" in result.err or "of its own" in result.err


def test_an_interrupted_overlay_is_saved_beside_an_earlier_one(cli, monkeypatch):
    pytest.importorskip("cv2")
    from PIL import Image

    write({"o.png": "earlier"})
    monkeypatch.setattr("tilelab._scan.overlay.numbered", lambda picture, *_: picture)
    monkeypatch.setattr(interrupt, "requested", threading.Event())
    interrupt.requested.set()
    shots = Screenshots(Arguments(reading=None, size=None, crop=None, fix=()))
    shots.picture = Image.new("RGB", (2, 2))
    shots.draw_moves(Path("o.png"), tilelab.Level(**LEVEL), [])
    assert Path("o.png").read_text() == "earlier" and Path("o-2.png").is_file()


@pytest.fixture
def log(cli):
    """A descriptor, as a shell opens it for `3>> all.txt`."""
    write({"all.txt": "earlier\n", "a.json": json.dumps(LEVEL)})
    with Path("all.txt").open("ab") as stream:
        os.set_inheritable(stream.fileno(), True)
        yield stream.fileno()


@posix_only
@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"])
@pytest.mark.parametrize(
    ("line", "name", "start"),
    [
        ("playtest a.json --games 5 --csv", "", b"source"),
        ("playtest a.json --games 5 --game 0 --save", "link.json", b"{"),
        ("solve a.json --nodes 50 --out", "link.jsonl", b"{"),
        ("replay a.json --gif", "link.gif", b"GIF"),
    ],
)
def test_a_descriptor_is_written_after_what_it_holds(cli, log, folder, line, name, start):
    if not Path(folder).is_dir():
        pytest.skip(f"needs {folder}")
    if name:
        Path(name).symlink_to(f"{folder}/{log}")
    assert cli(f"{line} {name or f'{folder}/{log}'}").status == 0
    assert Path("all.txt").read_bytes().startswith(b"earlier\n" + start)


@posix_only
def test_save_and_play_write_one_record_to_a_descriptor(cli, log):
    Path("link.jsonl").symlink_to(f"/dev/fd/{log}")
    tilelab.save(tilelab.Level(**LEVEL), "link.jsonl")
    cli("play a.json --out link.jsonl", "p\np\n")
    earlier, level, record = Path("all.txt").read_text().splitlines()
    assert earlier == "earlier" and json.loads(level).items() >= LEVEL.items()
    assert len(json.loads(record)["moves"]) == 2


@posix_only
@pytest.mark.parametrize(("name", "number"), [("stdout", 1), ("stderr", 2)])
def test_a_standard_stream_keeps_what_is_printed_before_and_after(capfd, name, number):
    os.write(number, b"before ")
    write_atomically(f"/dev/{name}", "saved")
    os.write(number, b" after")
    assert capfd.readouterr()[number - 1] == "before saved after"


@posix_only
@pytest.mark.parametrize(("mode", "inherited"), [("rb", True), ("ab", False)])
def test_a_descriptor_that_was_not_given_for_writing_is_refused(cli, log, mode, inherited):
    with Path("all.txt").open(mode) as stream:
        os.set_inheritable(stream.fileno(), inherited)
        result = cli(f"playtest a.json --csv /dev/fd/{stream.fileno()}")
    assert (result.status, result.out, Path("all.txt").read_text()) == (2, "", "earlier\n")


@posix_only
def test_a_second_playtest_is_refused_until_the_first_is_killed(cli):
    Path("link.jsonl").symlink_to("r.jsonl")
    line = "playtest - --games 5 --json --out"
    with started(f"{line} r.jsonl") as first:
        print(json.dumps(LEVEL), file=first.stdin, flush=True)
        first.stdout.readline()
        before = contents()
        for name in ("r.jsonl", "link.jsonl"):
            second = cli(f"{line} {name}", [LEVEL])
            assert (second.status, second.out, contents()) == (2, "", before)
            assert f"{name}: another run is writing" in second.err
    assert "1 result came from the earlier run" in cli(f"{line} r.jsonl", [LEVEL]).err
    assert set(contents()) == {"link.jsonl", "r.jsonl"}


def test_a_refused_journal_leaves_no_lock(cli):
    write({"r.jsonl": PACK})
    assert cli("playtest - --out r.jsonl", [LEVEL]).status == 2
    assert set(contents()) == {"r.jsonl"}


def test_a_journal_that_is_emptied_in_mid_run_gets_no_padding(cli, monkeypatch):
    real, seen = command.playtest, []

    def emptying(level, **keys):
        seen.append(contents().get("r.jsonl", b""))
        write({"r.jsonl": ""})
        return real(level, **keys)

    monkeypatch.setattr(command, "playtest", emptying)
    cli("playtest - --games 5 --out r.jsonl", [LEVEL | {"seed": seed} for seed in range(3)])
    assert json.loads(seen[2])["games"] == 5
