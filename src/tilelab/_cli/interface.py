"""Every command's arguments, options and help. It is all that `--help` needs, so it stays light."""

from functools import partial
from pathlib import Path
from typing import Any

from click import Argument, Choice, Command, FloatRange, IntRange, Option, Parameter

from tilelab._engine.budget import MAX_JOBS
from tilelab._export.platforms import NATIVE
from tilelab._search.bot_names import BOTS

ABOUT = (
    "Play, solve and measure tile-matching games: swap (match-3), link (Shisen-Sho) and tap "
    "(SameGame)."
)
ABOUT_FILES = (
    "A FILE is a level, a bare grid with --rules, a folder of them, the name of a bundled level, "
    "or - for standard input."
)
#: How long a bot plays a swap level that has no move limit, and so may never end.
MOVES_WITHOUT_GOALS, MOVES_WITH_GOALS = 20, 200
STEPS_A_PANEL = 5
_BOT_NAMES = f"{', '.join(BOTS)} (human-like), or player:S with a skill S from 0 to 1"

#: By name. The module of that name in `commands` does the work.
COMMANDS: dict[str, Command] = {}


class _Whole(IntRange):
    name = "whole number"


def _option(usage: str, help: str, **more: Any) -> Option:
    """`usage` is the flag and then, if it has one, the word that stands for its value."""
    flag, _, metavar = usage.partition(" ")
    return Option([flag], metavar=metavar or None, help=help, **more)


_flag = partial(_option, is_flag=True)
_repeatable = partial(_option, multiple=True)
_defaulted = partial(_option, show_default=True)
_count = partial(_option, type=_Whole(1))
_path = partial(_option, type=Path)


def _command(name: str, help: str, *params: Parameter) -> None:
    takes_files = _FILES in params or _FILE in params
    COMMANDS[name] = Command(
        name, help=help, params=list(params), epilog=ABOUT_FILES if takes_files else None
    )


_FILES = Argument(["files"], nargs=-1, required=True, metavar="FILE...")
_FILE = Argument(["file"], required=False)
_RULES = (
    _option(
        "--rules NAME",
        "classic, line, region, region-specials, modern, collapse, link, samegame or popstar.",
    ),
    _repeatable("--set OPTION=VALUE", "Override a rule, as in gravity=down. Repeatable."),
)
_FOR_LEVELS = (
    *_RULES,
    _option("--empty TOKEN", "The only empty cell, where 0 is a kind."),
    _option("--wall TOKEN", "How a wall or hole is spelled, beside #."),
    _option("--format ADAPTER", "For a game's own files: a .py file, or an installed adapter."),
    _option("--encoding NAME", "The files' encoding, as in gbk or cp1252."),
    _option("--seed N", "The seed of all chance.", type=_Whole(0, 2**63 - 1)),
)
_DEALING = (
    _option("--size RxC", "Rows and columns, as in 8x18."),
    _option("--colors K", "How many colours or kinds, or their names: R,G,B,Y."),
)
_SCANNING = (
    _option("--size RxC", "A screenshot's rows and columns, as in 8x18."),
    _option("--crop X,Y,W,H", "The part of a screenshot to read, in pixels."),
    _repeatable(
        "--fix WRONG=RIGHT",
        "Correct what was read: 2,5=7 sets a cell to a kind, . or #; 2,5=0,1 makes it like "
        "another cell; 9=7 merges two kinds. Repeatable.",
    ),
)
_SCREENSHOTS = (
    _path("--overlay PATH", "Draw the numbered moves on the screenshot's tiles."),
    *_SCANNING,
)
_JSON = _flag("--json", "Print one JSON object a line.")
_JOBS = _option("--jobs J", "Threads to use.", type=_Whole(1, MAX_JOBS))
_SCHEDULER = _option("--scheduler URL", "Play on a Dask cluster, as in tcp://127.0.0.1:8786.")
_REPORTING, _MEASURING = (*_FOR_LEVELS, _JSON), (_JOBS, _SCHEDULER)
_CUT_OFF = _count("--max-moves N", "Cut games off here.  [default: 200 for swap with no limit]")
_SAME_DEAL = _flag("--same-deal", "Every game has the level's seed; only the bot's choices vary.")
_RESUME = _flag("--resume", "Start after a record's moves.")
_OUT = _path("--out PATH", "Save as .toml, .json or .jsonl, or as a Tiled map, .tmx or .tmj.")

_command(
    "calibrate",
    "Fit a model that predicts your players' win rates, for playtest and tune to use.",
    _FILES,
    _path(
        "--results CSV", "Rows of level, attempts and wins, for 10 levels or more.", required=True
    ),
    _repeatable("--columns NAMES", "Other headers, as in level=stage,attempts=tries,wins=passed."),
    _path("--out MODEL", "Save the model, as JSON."),
    _path("--plot PATH", "Plot predicted against real win rates: .png, .svg or .pdf."),
    _count("--games N", "Games for each level and each of the model's bots.  [default: 2000]"),
    *_MEASURING,
    *_REPORTING,
)
_command(
    "check",
    "Find design faults without long play. The status is 1 if a level has an error.",
    _FILES,
    *_REPORTING,
)
_command(
    "compare",
    "Play two versions of a level on the same deals, and give B's win rate less A's.\n\n"
    "A and B are levels, or packs whose levels are compared in pairs, in order.",
    Argument(["a"]),
    Argument(["b"]),
    _defaulted("--bot NAME", f"{_BOT_NAMES}.", default="greedy"),
    _count("--games N", "Games for each level.  [default: 1000]"),
    _option("--precision W", "Play until the difference's interval is this wide."),
    _CUT_OFF,
    _SAME_DEAL,
    *_MEASURING,
    *_REPORTING,
)
_command(
    "compile",
    "Compile the kernels now, so that no later run waits: for these levels, or else for all link "
    "levels and all others of up to 16x16.",
    Argument(["files"], nargs=-1, metavar="[FILE]..."),
    *_FOR_LEVELS,
    _option("--jobs J", "Processes to use.", type=_Whole(1, MAX_JOBS)),
)
_command(
    "convert",
    "Save levels as tilelab's own files, or as maps for the Tiled editor.",
    _FILES,
    _path("--out PATH", "A .toml, .json, .jsonl, .tmx or .tmj file, or a folder.", required=True),
    _option(
        "--to",
        "The format of a folder's files.  [default: toml]",
        type=Choice(["toml", "json", "tmx", "tmj"]),
    ),
    *_REPORTING,
)
_command(
    "export",
    "Compile the engine and these levels, to build into a game.",
    _FILES,
    _option(
        "--target",
        "js: WebAssembly with an ES module. c: a shared library with a header.",
        type=Choice(["js", "c"]),
        required=True,
    ),
    _option(
        "--platform",
        "For c: where the library will run.  [default: here]",
        type=Choice(list(NATIVE)),
    ),
    _path("--out DIR", "The folder for the engine's files.", required=True),
    *_REPORTING,
)
_command(
    "generate",
    "Make new swap levels in the manner of the given ones, at the win rates that you want.\n\n"
    "Ctrl-C keeps the levels that are done.",
    _FILES,
    _count("--count N", "How many levels.", required=True),
    _option(
        "--win-rate CURVE",
        "One target for all, as 0.5 or 50%; a curve, as in 0.9:0.5:0.3; "
        "or one for each level, as in 0.9,0.7,0.8.",
        required=True,
    ),
    _defaulted("--bot NAME", f"{_BOT_NAMES}.", default="greedy"),
    _option(
        "--move-range LEAST:MOST",
        "The move limits allowed.  [default: from 3/4 to 3/2 of the example's]",
    ),
    _flag("--keep-outline", "Keep each example's outline, as for a game without holes."),
    _count("--games N", "Games that confirm each level.  [default: 5000; expert 500]"),
    _path("--out PATH", "A folder, or a .jsonl; for one level also a .toml, .json or Tiled map."),
    *_MEASURING,
    *_REPORTING,
)
_command("levels", "List the bundled levels. Any command takes one's name as its FILE.", _JSON)
_command(
    "moves",
    "List the legal moves of a board as given, never shuffled.\n\nA FILE may be a screenshot.",
    _FILES,
    _RESUME,
    *_SCREENSHOTS,
    *_REPORTING,
)
_command(
    "new",
    "Deal new boards. Link boards can always be cleared.\n\n"
    "A TEMPLATE is a level or a grid, whose ? cells are dealt.",
    Argument(["template"], required=False),
    *_DEALING,
    _count("--count N", "How many boards.", default=1, show_default=True),
    _option(
        "--difficulty",
        "Link: random play clears over 70%, 20 to 70%, or under 20% of games.",
        type=Choice(["easy", "medium", "hard"]),
    ),
    _OUT,
    *_REPORTING,
)
_command(
    "play",
    "Play in the terminal, or watch a bot play.\n\n"
    "Without a FILE, a board is dealt from --rules (classic unless given), --size and --colors.",
    _FILE,
    _option("--bot NAME", f"Watch a bot play: {_BOT_NAMES}."),
    _count(
        "--max-moves N",
        "Stop a bot after this many moves. Without a move limit, a swap level gets "
        f"{MOVES_WITHOUT_GOALS}, or {MOVES_WITH_GOALS} if it has goals.",
    ),
    _defaulted(
        "--delay S",
        "Seconds a step of animation; 0 for none.",
        type=FloatRange(0, 10),
        default=0.08,
    ),
    _path("--out PATH", "Save the game as a record."),
    _RESUME,
    *_DEALING,
    *_FOR_LEVELS,
)
_command(
    "playtest",
    "Measure how hard levels are, by letting bots play them.\n\n"
    "A bot's win rate is not a player's: it ranks levels, and shows what a change does.",
    _FILES,
    _repeatable("--bot NAME", f"{_BOT_NAMES}; or several, as in greedy,random.  [default: greedy]"),
    _count("--games N", "Games for each level and bot.  [default: 1000]"),
    _option("--precision W", "Play until the interval is this wide; 0.02 is +-1 point."),
    _CUT_OFF,
    _SAME_DEAL,
    _path("--model MODEL", "Also predict the players' win rate, by a model from calibrate."),
    _flag("--specials", "Also play with each starting special, to see what it is worth."),
    _option("--expect LOW:HIGH", "Exit with 1 if a win rate is outside this band."),
    _path("--html PATH", "Write a report with plots."),
    _path("--csv PATH", "Write a row for each level and bot."),
    _path("--out PATH", "Write results to a .jsonl as they finish. Run again to resume."),
    _path("--save PATH", "Save one game as a record."),
    _option(
        "--game WHICH",
        "The game to save: its number, typical-loss, nearest-loss, typical-win, "
        "fastest-win, best-score, stuck or exploded.  [default: typical-loss]",
    ),
    *_MEASURING,
    *_REPORTING,
)
_command(
    "replay",
    "Verify a record, move by move. The status is 1 if a move is illegal.",
    _FILES,
    _path("--gif PATH", "Draw the record as an animated GIF."),
    *_REPORTING,
)
_command(
    "scan",
    "Read the board in a screenshot.\n\n"
    "An IMAGE is a PNG, JPEG, WebP, GIF, BMP or TIFF file, or - for standard input.",
    Argument(["images"], nargs=-1, required=True, metavar="IMAGE..."),
    *_SCANNING,
    _path("--preview PATH", "Draw what was read, and the tiles grouped by kind."),
    _OUT,
    *_RULES,
    _JSON,
)
_command(
    "seeds",
    "Rank seeds by how hard a game they give a level, the hardest first.\n\n"
    "The seeds count up from --seed, which defaults to the level's own, else to 0.",
    Argument(["level"], metavar="FILE"),
    _defaulted("--count N", "How many seeds.", type=_Whole(1), default=20),
    _defaulted("--bot NAME", f"{_BOT_NAMES}.", default="player"),
    _defaulted("--games N", "Games for each seed.", type=_Whole(1), default=200),
    _CUT_OFF,
    *_MEASURING,
    *_REPORTING,
)
_command(
    "serve",
    "Open the page: play, watch the solver and design levels in a browser.",
    _FILE,
    _option("--port P", "By default 8765, or else any free one.", type=IntRange(0, 65535)),
    _defaulted("--host ADDRESS", "Where to listen.", default="127.0.0.1"),
    _flag("--no-browser", "Only print the address."),
    *_FOR_LEVELS,
)
_command(
    "solve",
    "Clear a link board, meet a level's goals, or find the best score.\n\n"
    "A FILE may be a screenshot. Ctrl-C stops the search, and gives the best line so far.",
    _FILES,
    _option("--time S", "Seconds for each level.  [default: 10, without --nodes]", type=float),
    _count("--nodes N", "Positions for each level: the result repeats."),
    _count("--depth D", "Swap: look this many moves ahead."),
    _JOBS,
    _option(
        "--method",
        "Swap and tap: the search to use.",
        type=Choice(["auto", "exact", "beam"]),
        default="auto",
    ),
    _flag("--shortest", "Find the fewest moves that meet the goals."),
    _flag("--shuffles", "Link: the line may spend the shuffles in hand."),
    _RESUME,
    _path("--out PATH", "Save the line as a record: .toml, .json or .jsonl."),
    *_SCREENSHOTS,
    _count("--steps N", f"The most moves on a panel of --overlay.  [default: {STEPS_A_PANEL}]"),
    *_REPORTING,
)
_command(
    "tune",
    "Adjust levels until a bot wins them as often as wanted.",
    _FILES,
    _option(
        "--win-rate P",
        "The target, as 0.5 or 50%. For a pack also a curve, as in 0.9:0.5:0.3, "
        "or one for each level, as in 0.9,0.7,0.8.",
        required=True,
    ),
    _defaulted("--bot NAME", f"{_BOT_NAMES}.", default="greedy"),
    _repeatable(
        "--vary WHAT",
        "What may change, in the order to try: moves, goals, score, colors, blockers, layers, "
        "shuffles; as in moves,goals.  [default: moves for swap, colors for tap and link]",
    ),
    _path("--model MODEL", "Tune to the players' win rate, as a model from calibrate predicts it."),
    _option("--move-range LEAST:MOST", "The move limits allowed.  [default: 1:100]"),
    _count("--games N", "Games for each trial.  [default: 10000; expert 500]"),
    _path(
        "--out PATH", "Save the tuned level, with its comments. A pack needs a folder or a .jsonl."
    ),
    *_MEASURING,
    *_REPORTING,
)
_command(
    "verify",
    "Replay players' claims against your own level. The status is 1 if one is not valid.\n\n"
    'CLAIMS is a file, or - for standard input, with a line of JSON for each: {"seed": 7, '
    '"moves": [...]}, and perhaps "score" and "outcome". With --seed, any other seed is a fault.',
    Argument(["level"]),
    Argument(["claims"]),
    _JOBS,
    *_REPORTING,
)
