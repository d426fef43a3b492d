from pathlib import Path

import pytest

import tilelab
from tests.showcase import CASCADING, PIECES, TIMED
from tilelab._cli.commands.play import read_move

SWAP = tilelab.Level(rules="line", size=(9, 9))
TAP = tilelab.Level(rules="samegame", size=(9, 9))


@pytest.mark.parametrize(
    "line",
    [
        "3 4 3 5",
        "3,4 3,5",
        "(3,4)-(3,5)",
        "3,4-3,5",
        "[[3, 4], [3, 5]]",
        "3,4 -> 3,5",
        "swap R3C4 with R3C5",
        "34 35",
        "3435",
        "３，４　３，５",
        "3 4 right",
        "3 4 r",
        "34r",
        "r3c4 >",
        "3 4 →",
    ],
)
def test_a_move_can_be_typed_in_many_forms(line):
    assert read_move(line, tilelab.Game(SWAP)) == ((3, 4), (3, 5))


@pytest.mark.parametrize("line", ["3 4", "34", "(3, 4)", "tap r3c4"])
def test_a_tap_is_one_cell(line):
    assert read_move(line, tilelab.Game(TAP)) == (3, 4)


def test_a_level_may_take_both_taps_and_swaps():
    game = tilelab.Game(PIECES)
    assert read_move("34", game) == read_move("3 4", game) == (3, 4)
    assert read_move("tap 0 0", game) == (0, 0)
    assert read_move("3435", game) == read_move("3 4 right", game) == ((3, 4), (3, 5))


@pytest.mark.parametrize("line", ["3", "3 4 5", "a b c d", "3 4 3 5 up", "9" * 5000, "²", "-"])
def test_what_is_no_move_is_never_guessed(line):
    for level in (SWAP, TAP):
        with pytest.raises(tilelab.IllegalMoveError, match="row and column"):
            read_move(line, tilelab.Game(level))


@pytest.mark.parametrize("rules", ["classic", "modern", "collapse", "link", "samegame"])
def test_a_piped_game_hints_undoes_saves_and_resumes(cli, rules):
    typed = "hint\np\np\nnonsense\n50 50 50 51\np\nundo\nmoves\nhelp\nsave\nquit\np\n"
    result = cli(f"play --rules {rules} --size 8x8 --seed 2", typed)
    assert result.status == 0 and "Hint: " in result.out and result.out.count("Refused") == 2
    assert len(tilelab.replay(tilelab.load("game.toml")).game.turns) == 2
    assert "Move 3" in cli("play game.toml --resume", "p\ns\n").out
    assert [len(tilelab.load(name).moves) for name in ("game.toml", "game-2.toml")] == [2, 3]


def test_a_failed_save_does_not_end_the_game(cli):
    out = cli("play --rules line --seed 1", "save no/where.toml\np\n").out
    assert "No such file" in out and "Move 1" in out


def test_a_lost_link_position_names_the_last_winnable_one(cli):
    line = "play trap.txt --rules link --set ring=false --set max_turns=0"
    Path("trap.txt").write_text("3 3 #\n# # #\n1 1 #\n# 1 1\n")
    assert "lost" not in cli(line, "0 0\n2 0 2 1\n").out
    assert "last winnable one was after move 1: undo 1" in cli(line, "0 0\n2 1 3 1\n").out
    Path("trap.txt").write_text("1 2 1 2\n")
    assert "from the start" in cli(line).out


def test_a_shuffle_is_spent_on_request(cli):
    out = cli("play --rules link --size 4x4 --seed 1 --set shuffles=1", "shuffle\nshuffle\n").out
    assert "shuffles left 0" in out and out.count("Refused") == 1


@pytest.mark.parametrize("rules", ["region --colors 5", "link", "popstar"])
def test_a_bot_always_stops(cli, rules):
    result = cli(f"play --rules {rules} --size 8x8 --bot greedy --seed 1 --out game.json")
    replayed = tilelab.replay(tilelab.load("game.json"))
    assert result.status == 0 and replayed.valid and "\x1b" not in result.out
    assert result.out.count("\nMove ") == len(replayed.game.turns) > 0
    assert replayed.game.outcome != "playing" or len(replayed.game.turns) == 20


def test_a_terminal_gets_the_animation(cli, monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "LINES": "40"}.items():
        monkeypatch.setenv(name, value)
    out = cli("play --rules line --bot random --max-moves 2 --delay 0.001 --seed 1").out
    assert out.count("Move 1") > 3 and "\x1b[2K" in out


def test_a_timer_that_runs_out_is_said_to(cli):
    tilelab.save(TIMED, "timed.toml")
    out = cli("play timed.toml --out lost.toml", "0 0 0 1\nhint\n0 2\n").out
    assert "Refused: type the row and column of a special or a tile in a group" in out
    assert "Exploded: a timer ran out after 1 move" in out
    assert "valid. Exploded" in cli("replay lost.toml").out


@pytest.mark.parametrize(
    "command",
    ["play --bot greedy", "play", "moves", "solve --nodes 9", "replay --gif a.gif", "new"],
)
def test_a_level_that_is_won_at_the_start_troubles_no_command(cli, command):
    tilelab.save(CASCADING.replace(goals={"colors": {"1": 3}}), "won.toml")
    result = cli(f"{command} won.toml", "hint\n")
    assert result.status == 0
    assert any(words in result.out for words in ("Won in 0", "0 legal", "solved in 0", "seed"))
