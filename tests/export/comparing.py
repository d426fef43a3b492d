"""Playing the same games in Python, in Node and through the C library.

The tests take a sample. `python -m tests.export.comparing` takes every vector and stored record.
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import tilelab
from tests.export import library

TESTS = Path(__file__).parent.parent
FILES = [*sorted(TESTS.glob("vectors/*.jsonl")), *sorted(TESTS.glob("stored/*/records.jsonl"))]
_FURTHER_MOVES = 3


def cases(every=1):
    """The levels that can start a game."""
    for file in FILES:
        for line in file.read_text("utf-8").splitlines()[::every]:
            try:
                yield tilelab.Game(tilelab.Level(**json.loads(line)["level"])).level
            except tilelab.LevelError:
                continue


def _position(game):
    names = "outcome", "score", "cleared", "board", "jelly", "locks", "covers", "floors"
    return {name: getattr(game, name) for name in (*names, "carpet", "timers")} | {
        "maxCombo": game.max_combo,
        "movesLeft": game.moves_left,
        "goals": [[g.name, g.done, g.needed, g.color or "", g.piece or ""] for g in game.goals],
        "legal": game.legal_moves(),
    }


def script_of(level, with_expert=False):
    """The steps of a game, and what Python gives for each.

    It has the level's own moves, a few of the greedy bot's, some that may be illegal, and an undo.
    """
    game = tilelab.Game(level)
    steps = [(("look", None), _position(game))]

    def play(move):
        try:
            turn = game.play(move)
        except tilelab.IllegalMoveError:
            seen = None
        else:
            events = [event.to_dict() for event in turn.events]
            seen = turn.to_dict() | {"shuffled": turn.shuffled, "events": events}
        steps.append((("play", move), [seen, _position(game)]))

    for move in level.moves or ():
        play(move)
    if game.turns:
        game.undo()
        steps.append((("undo", None), _position(game)))
    for move in [[0, 0], [0, 1]], [[1, 1], [0, 0]], [1, 0], [[0, 0], [0, 0]], [0, 99], "shuffle":
        play(move)
    for bot in ["expert"] * with_expert + ["greedy"] * _FURTHER_MOVES:
        steps.append((("hint", bot), move := tilelab.hint(game, bot=bot)))
        if move:
            play(move)
    steps.append((("record", None), game.record().to_dict()))
    return json.loads(json.dumps(list(zip(*steps, strict=True))))


def in_node(folder, levels, scripts, first):
    lines = [[first + n, str(level.seed or 0), scripts[n][0]] for n, level in enumerate(levels)]
    command = ["node", Path(__file__).with_name("follow.mjs"), folder]
    stdin = "".join(json.dumps(line) + "\n" for line in lines)
    ended = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True)
    return map(json.loads, ended.stdout.splitlines())


def in_c(folder, levels, scripts, first):
    loaded = library.load(folder)
    for number, (level, (steps, _)) in enumerate(zip(levels, scripts, strict=True), first):
        game, seen = library.Game(loaded, number, level.seed or 0, level.shape[1], len(steps)), []
        for action, argument in steps:
            if action == "undo":
                game.undo()
            if action == "play":
                seen.append([game.play(argument), game.position()])
            elif action == "hint":
                seen.append(game.hint(argument))
            else:
                seen.append(game.record() if action == "record" else game.position())
        yield seen


RUNNERS = {"js": in_node, "c": in_c}


def check(target, folder, levels, scripts, first=0):
    """`first` is the place of the first of `levels` in the export."""
    found = RUNNERS[target](folder, levels, scripts, first)
    for (steps, expected), seen in zip(scripts, found, strict=True):
        seen[-1] = tilelab.Level(**seen[-1]).to_dict()
        for step, own, wanted in zip(steps, seen, expected, strict=True):
            assert own == wanted, (expected[-1], step, own, wanted)


def main():
    levels = list(cases())
    scripts = [script_of(level, n % 50 == 0) for n, level in enumerate(levels)]
    turns = sum(
        step[0] == "play" and bool(seen[0]) for s in scripts for step, seen in zip(*s, strict=True)
    )
    for target in RUNNERS:
        with TemporaryDirectory() as folder:
            tilelab.export(levels, folder, target=target)
            check(target, Path(folder), levels, scripts)
        print(f"{target}: {len(levels):,} games and {turns:,} turns are as in Python", flush=True)


if __name__ == "__main__":
    main()
