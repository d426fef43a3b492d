"""What every reader must do with any bytes, and samples and words to make such bytes from.

test_fuzzing.py tries it with Hypothesis, and tools/fuzz.py with atheris.
"""

from itertools import islice

from tests.formats.forms import FORMS
from tilelab import Game, Level, LevelError, TilelabError, replay
from tilelab._formats.reading import parse
from tilelab._formats.writing import FORMATS, dumps
from tilelab._level.model import KEYS
from tilelab._level.options import OPTION_MODELS, PRESETS
from tilelab._level.sections import keys_of

LEVELS = [
    Level(
        "# ? ? ? 1\n? 3h * ? 2b\n? x2 $ ~ ?\n1 ? . ? ?",
        name="Everything 萬",
        rules="classic",
        options={"chain": "depth", "holes": "solid", "max_waves": 20, "move_bonus": 5},
        colors=4,
        weights=[1, 2, 0.5, 1],
        move_limit=9,
        goals={"score": 900, "jelly": "all", "colors": {1: 20}, "ingredients": 2},
        ingredients={"total": 2, "min_gap": 1},
        jelly="#0000\n01210\n00000\n21112",
        locks="#0000\n00000\n00000\n10001",
        spawners="#1111\n10000\n00000\n00000",
        exits="#0000\n00000\n00000\n11111",
        refill=[1, "2v", "$"],
        meta={"by": "me", "tags": [1, 2.5, True, {"a": []}]},
    ),
    Level(rules="region-specials", size=[5, 6], colors=["R", "G", "cat", "🍎", "萬"], seed=3),
    Level("1 1 2 0\n2 2 3 3\n? ? 1 1", rules="popstar", options={"min_group": 2}, colors=3),
    Level(
        "0 1 # 2\n2 - 0 3\n? ? 4 4",
        rules="link",
        empty="-",
        options={"gravity": "rows-in", "alike": [[1, 3]], "shuffles": 2, "max_turns": "any"},
    ),
    Level(rules="link", size=[4, 4], options={"ring": False, "shuffles": 1}, move_limit=8),
]


def _played(level):
    game = Game(level)
    if level.options.get("shuffles"):
        game.play("shuffle")
    while len(game.turns) < 4 and (moves := game.legal_moves()):
        game.play(moves[-1])
    return game.record()


def _saved(levels):
    texts = [dumps(level, format) for level in levels for format in FORMATS]
    return [*texts, "".join(dumps(level, "jsonl") for level in levels[1:3])]


#: For each reader, a function that gives texts which it reads.
SAMPLES = {
    "grid": lambda: [*FORMS.values(), "RGB\nGBR", "🍎🍌\n🍌🍎", "3h x2 *\n? ~ $", "cat,dog\n,cat"],
    "level": lambda: _saved(LEVELS),
    "id": lambda: ["3x2c3s2:1,2,3,1,2,2", "# two\n2x2c2s1:1,1,2,2\n1x3c9s2r:0,9,9\n"],
    "record": lambda: _saved([_played(level) for level in LEVELS]),
}

SIGNS = [
    *"[]{}()\"',;:#=|\t\n\r 019aé萬.-?*~$\\\0",
    "//",
    "/*",
    '"""',
    "```",
    "---",
    "...",
    "\ufeff",
]
WORDS = [
    *SIGNS,
    *KEYS,
    *PRESETS,
    *(key for model in OPTION_MODELS.values() for key in keys_of(model)),
    *["all", "any", "none", "shuffle", "level", "error", "$schema", "total", "crates", "chocolate"],
    *["null", "true", "nan", "inf", "1e999", "1.0", "-1", "32", "33", "62", "63", "4294967296"],
    *["3h", "2b", "x5", "\\ud800", "\\u0000", "，", "\u200d", "\u0301", "²", "٣", "2x2c2s2:"],
    *["1979-05-27", "[meta]", "[[0, 0], [0, 1]]", "sep=;", "new int[][]", "np.int64(1)"],
]

#: The file names and `--rules` that a text is read with.
WAYS = [
    ("", None),
    ("", "link"),
    ("a.csv", "classic"),
    ("a.txt", "samegame"),
    ("a.toml", None),
    ("a.jsonl", None),
]


def check_reading(data, name, rules):
    """Each entry is an error that names the file, or a level that saves, loads and plays."""
    entries = list(islice(parse(data, name=name, rules=rules), 4))
    assert entries
    for entry in entries:
        if entry.level is None:
            assert entry.error.startswith(name)
            assert entry.error.isprintable()
            assert 10 < len(entry.error) < 2000
        else:
            assert entry.error is None
            _check_saving(entry.level)
            _check_playing(entry.level)


def _check_saving(level):
    for format in FORMATS:
        try:
            text = dumps(level, format)
        except LevelError:
            assert format == "toml" and "null" in dumps(level, "jsonl")
        else:
            assert [entry.level for entry in parse(text.encode())] == [level]


def _check_playing(level):
    try:
        result = replay(level)
    except TilelabError:
        return
    game = result.game
    assert len(game.turns) == (len(level.moves or ()) if result.valid else result.fault.move)
    for move in game.legal_moves()[:1]:
        game.play(move)
    again = replay(game.record())
    assert again.valid
    assert (again.game.board, again.game.score) == (game.board, game.score)
