"""Levels, games and results as HTML for a notebook: no script, no extra and nothing to fetch."""

from collections.abc import Iterable
from html import escape
from typing import Any

from tilelab._engine.results import Solution
from tilelab._game.game import Game
from tilelab._game.replay import Replay
from tilelab._lab.calibration.calibrate import Calibration
from tilelab._lab.compare import Comparison
from tilelab._lab.findings import Check
from tilelab._lab.generating.generate import Generated
from tilelab._lab.playtest_result import Playtest
from tilelab._lab.reports import lines, wording
from tilelab._lab.seeds import RankedSeed, doubts_about
from tilelab._lab.tune import Tuning
from tilelab._level.cells import EMPTY
from tilelab._level.grid import MAX_SIDE
from tilelab._level.model import Level, resolved
from tilelab._level.sections import as_json
from tilelab._link.index import LinkIndex, corner_of
from tilelab._render.captions import ending_of, title_of, verdict_of
from tilelab._render.picture import Painter, png_url
from tilelab._render.scene import Scene, scene_as_written, scene_of
from tilelab._render.terminal import TerminalView
from tilelab._text import counted, printable

#: Only a link board can be larger, and its top left corner is then drawn.
_SIDE = min(MAX_SIDE.values())
_MOST_LINES, _MOST_CHARACTERS, _MOST_LEVELS = 60, 2000, 12
_LEVEL_KEYS = "options", "colors", "move_limit", "goals", "seed"


def html_of(value: Any) -> str | None:
    """None leaves a value to its `repr`, as for a list that now holds other things."""
    match value:
        case Level():
            return _level(value)
        case Game():
            return _game(value)
        case LinkIndex():
            title = "LinkIndex {}x{}: ".format(*value.shape) + counted(value.tiles, "tile")
            return _text(title) + _corner(corner_of(value, _SIDE), value.shape)
        case Replay():
            return _text(f"Replay: {verdict_of(value)}") + _game(value.game)
        case Solution():
            return _solution(value)
        case Playtest():
            return _playtest(value)
        case Check():
            return _text(*lines.of_check(value, "Check"))
        case Comparison():
            names = (side["name"] or "unnamed" for side in (value.a, value.b))
            return _text(*lines.of_comparison(value, *names))
        case Calibration():
            return _text(*lines.of_calibration(value), *wording.remarks(value.warnings, ()))
        case Tuning():
            return _text(*lines.of_tuning(value, "Tuning")) + _level(value.level)
        case Generated():
            said = lines.of_generated(value, f"example {value.example}")
            return _text(*said) + _board(value.level, scene_as_written(value.level))
        case [_, *_] if all(isinstance(item, RankedSeed) for item in value):
            return _text(*lines.of_ranking(value), *wording.remarks(doubts_about(value), ()))
        case [_, *_] if all(isinstance(item, Generated) for item in value):
            more = len(value) - _MOST_LEVELS
            drawn = "".join(f"<div>{html_of(item)}</div>" for item in value[:_MOST_LEVELS])
            return drawn + (_text(f"... and {more:,} more") if more > 0 else "")
    return None


def _escaped(text: str) -> str:
    return escape(printable(text[:_MOST_CHARACTERS])) + " ..." * (len(text) > _MOST_CHARACTERS)


def _pre(content: str) -> str:
    """Notebooks look for formulas between dollar signs in HTML, but not inside this element."""
    return f'<pre style="white-space: pre-wrap; margin: .4em 0">{content}</pre>'


def _text(heading: str, *rest: str) -> str:
    if (extra := len(rest) - _MOST_LINES) > 1:
        half = _MOST_LINES // 2
        rest = *rest[:half], f"... {extra:,} more lines ...", *rest[-half:]
    return _pre("\n".join([f"<b>{_escaped(heading)}</b>", *map(_escaped, rest)]))


def _note(parts: Iterable[str]) -> str:
    text = "   ".join(parts)
    return text and _pre(_escaped(text))


def _board(level: Level, scene: Scene) -> str:
    if max(level.shape) > _SIDE:
        return _corner([list(row[:_SIDE]) for row in scene.board[:_SIDE]], level.shape)
    painter, spec = Painter(level), resolved(level)
    picture = f'<img src="{png_url(painter.paint(scene))}" alt="The board">'
    present = set[str]().union(*scene.board) if spec.traits.has_kinds else set()
    labels = {kind: painter.label(kind) for kind in spec.palette if kind in present}
    return picture + _note(f"{label} is {kind}" for kind, label in labels.items() if label != kind)


def _corner(cells: list[list[str]], shape: tuple[int, int]) -> str:
    part = Level(cells, rules="link", empty=EMPTY)  # or a kind named 0 would be an empty cell
    note = "The top left {}x{} cells.".format(*part.shape) if part.shape != shape else ""
    return _board(part, scene_as_written(part)) + _note([note])


def _level(level: Level) -> str:
    given = ((key, getattr(level, key)) for key in _LEVEL_KEYS)
    facts = [f"{key}: {as_json(value)}" for key, value in given if value not in (None, {})]
    if level.moves:
        facts.append(f"a record of {counted(len(level.moves), 'move')}")
    return _text(title_of(level)) + _board(level, scene_as_written(level)) + _note(facts)


def _game(game: Game) -> str:
    game = game.copy()  # another thread may play on
    standing = (entry.plain for entry in TerminalView(game.level).standing(game))
    title = _text(title_of(game.level), ending_of(game))
    return title + _board(game.level, scene_of(game)) + _note(standing)


def _solution(found: Solution) -> str:
    facts = [counted(len(found.moves), "move")] if found.moves else []
    facts += [f"score {found.score:,}"] if found.score else []
    facts.append(f"{counted(found.nodes, 'node')} in {found.seconds:.2f} s")
    said = [found.reason] if found.reason else []
    if found.furthest:
        said.append(f"The longest line found has {counted(len(found.furthest), 'move')}:")
    moves = (f"{at:>4}  {move}" for at, move in enumerate(found.moves or found.furthest))
    return _text(f"{found.status}: {', '.join(facts)}", *said, *moves)


def _playtest(playtest: Playtest) -> str:
    result, level = playtest.to_dict(), playtest._trial.level
    said = wording.rate_table(result)
    said += wording.remarks(wording.warnings(result), playtest.approximations)
    said += filter(None, [wording.deal_note(level, result)])
    facts = (f"  {label:<12} {text}" for label, text in wording.facts(result))
    return _text(f"{title_of(level)}, seed {playtest.seed}", *said) + _text(
        f"The {playtest.bot} bot's games", *facts
    )
