"""Users' scripts rely on these flags and JSON keys. More may come, but none may go or change."""

import re
from pathlib import Path

import click
import pytest

from tilelab._cli.app import program

FOR_LEVELS = "--rules= --set=+ --empty= --wall= --format= --encoding= --seed="
SCREENSHOTS = "--overlay= --size= --crop= --fix=+"
#: `=` takes a value, `+` may be repeated, and `!` is required. Arguments come first.
FLAGS = {
    "calibrate": f"FILES+! {FOR_LEVELS} --results=! --columns=+ --out= --plot= --games= --jobs= "
    "--scheduler= --json",
    "check": f"FILES+! {FOR_LEVELS} --json",
    "compare": f"A! B! {FOR_LEVELS} --bot= --games= --precision= --max-moves= --same-deal "
    "--jobs= --scheduler= --json",
    "compile": f"FILES+ {FOR_LEVELS} --jobs=",
    "convert": f"FILES+! {FOR_LEVELS} --out=! --to= --json",
    "generate": f"FILES+! {FOR_LEVELS} --count=! --win-rate=! --bot= --move-range= --keep-outline "
    "--games= --out= --jobs= --scheduler= --json",
    "export": f"FILES+! {FOR_LEVELS} --target=! --platform= --out=! --json",
    "levels": "--json",
    "moves": f"FILES+! {FOR_LEVELS} {SCREENSHOTS} --resume --json",
    "new": f"TEMPLATE {FOR_LEVELS} --size= --colors= --count= --difficulty= --out= --json",
    "play": f"FILE {FOR_LEVELS} --size= --colors= --bot= --max-moves= --delay= --resume --out=",
    "playtest": f"FILES+! {FOR_LEVELS} --bot=+ --games= --precision= --max-moves= --expect= "
    "--same-deal --specials --html= --csv= --out= --save= --game= --jobs= --scheduler= --json "
    "--model=",
    "replay": f"FILES+! {FOR_LEVELS} --gif= --json",
    "scan": "IMAGES+! --rules= --set=+ --size= --crop= --fix=+ --preview= --out= --json",
    "seeds": f"LEVEL! {FOR_LEVELS} --count= --bot= --games= --max-moves= --jobs= --scheduler= "
    "--json",
    "serve": f"FILE {FOR_LEVELS} --port= --host= --no-browser",
    "solve": f"FILES+! {FOR_LEVELS} {SCREENSHOTS} --time= --nodes= --depth= --jobs= --method= "
    "--steps= --shortest --shuffles --resume --out= --json",
    "tune": f"FILES+! {FOR_LEVELS} --win-rate=! --bot= --vary=+ --move-range= --games= --out= "
    "--model= --jobs= --scheduler= --json",
    "verify": f"LEVEL! CLAIMS! {FOR_LEVELS} --jobs= --json",
}
LINK = {"rules": "link", "board": ["1212"], "moves": []}
SWAP = {"rules": "line", "size": [6, 6], "move_limit": 5, "goals": {"score": 500}}
KEYS = [
    ("levels", LINK, "file name rules size"),
    ("convert - --out a.toml", SWAP, "source file"),
    ("new -", SWAP, "version rules board colors seed move_limit goals"),
    ("moves -", SWAP, "moves"),
    ("moves -", LINK, "moves turns paths"),
    ("solve - --nodes 100", SWAP, "status moves score nodes seconds"),
    ("solve - --set max_turns=0", {**LINK, "board": ["121233"]}, "status furthest"),
    ("solve -", {**LINK, "board": ["112"]}, "status reason odd"),
    ("solve - --set shuffles=1", {**LINK, "board": ["12", "21"]}, "status reason needs_shuffle"),
    ("replay -", LINK, "valid fault outcome score cleared max_combo turns board jelly locks"),
    ("compare - 09-crates --games 5", SWAP, "bot same_deal games difference interval a b warnings"),
    ("seeds - --games 5", SWAP, "seed bot games wins win_rate interval mean_moves mean_score"),
    (
        "generate - --count 1 --win-rate 0.5 --games 20",
        SWAP,
        "level example target bot games win_rate interval reached",
    ),
    ("check -", SWAP, "errors warnings"),
    (
        "tune - --win-rate 0.5 --games 20",
        SWAP,
        "level target bot games win_rate interval reached changes note",
    ),
    (
        "playtest - --games 20 --expect 0:1 --bot greedy,random",
        SWAP,
        "games wins win_rate interval moves_played tiles_cleared mean_score in_band name bot seed "
        "attempts_per_win out_of_moves stuck unfinished shuffles shuffled capped move_limit "
        "max_moves curve curve_exact moves_left best_moves near_miss_rate goals uncleared scores "
        "win_scores examples complete seconds others gaps same_deal extra_moves start_specials "
        "approximations",
    ),
]


def spelled(parameter):
    if isinstance(parameter, click.Argument):
        name, repeats = parameter.name.upper(), parameter.nargs == -1
    else:
        name = "/".join(parameter.opts) + "=" * (not parameter.is_flag)
        repeats = parameter.multiple
    return name + "+" * repeats + "!" * parameter.required


def test_commands_and_their_flags():
    found = {name: set(map(spelled, each.params)) for name, each in program().commands.items()}
    assert found == {name: set(flags.split()) for name, flags in FLAGS.items()}


@pytest.mark.parametrize(("line", "level", "keys"), KEYS)
def test_json_keys(cli, line, level, keys):
    assert set(keys.split()) - set(cli(f"{line} --json", [level]).objects[0]) == set()


@pytest.mark.parametrize("name", FLAGS)
def test_the_manual_names_every_flag(name):
    text = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    sections = dict(section.split("\n", 1) for section in text.split("\n## "))
    named = re.findall("--[a-z-]+", sections["What all commands share"] + sections[name])
    assert set(re.findall("--[a-z-]+", FLAGS[name])) - set(named) == set()
