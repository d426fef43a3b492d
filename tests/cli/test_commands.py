import json
from contextlib import nullcontext
from itertools import islice, pairwise, product
from pathlib import Path

import pytest
from PIL import Image

import tilelab
from tests.cases import cases
from tilelab._cli.batch import run_batch
from tilelab._formats.reading import Entry

STUCK_AFTER_TEN = [
    [1, 2, 3, 4, 5, 6],
    [7, 8, 1, 2, 3, 4],
    [5, 6, 7, 8, 9, 10],
    [9, 10, 11, 12, 11, 12],
    [13, 14, 15, 16, 13, 14],
    [15, 16, 17, 18, 17, 18],
]
PAIR = {"rules": "link", "board": [[1, 1]]}


def some(name, number):
    return [case for _, case in islice(cases(name), number)]


@pytest.mark.parametrize("name", ["link_pairs", "swap_line", "swap_specials"])
def test_moves_match_the_vectors(cli, name):
    chosen = [case for case in some(name, 100) if "legal" in case]
    result = cli("moves - --json", [case["level"] for case in chosen])
    assert result.status == 0 and chosen
    assert [line["moves"] for line in result.objects] == [sorted(c["legal"]) for c in chosen]


def test_link_moves_have_turns_and_paths(cli):
    (listing,) = cli("moves - --rules link --set ring=false --json", "1 2 1\n. . .\n").objects
    assert listing == {
        "moves": [[[0, 0], [0, 2]]],
        "turns": [2],
        "paths": [[[0, 0], [1, 0], [1, 2], [0, 2]]],
    }
    assert "2 turns, at 1,0 and 1,2" in cli("moves - --rules link --set ring=false", "121\n...").out


def test_a_dead_board_is_not_shuffled_for_moves(cli):
    dead = {"rules": "line", "board": ["123", "231", "312"]}
    assert cli("moves - --json", [dead]).objects == [{"moves": []}]


def test_resume_starts_after_the_record(cli):
    record = {"rules": "link", "board": ["1122"], "moves": [[[0, 0], [0, 1]]]}
    rest = [[[0, 2], [0, 3]]]
    assert len(cli("moves - --json", [record]).objects[0]["moves"]) == 2
    assert cli("moves - --json --resume", [record]).objects[0]["moves"] == rest
    assert cli("solve - --json --resume --out r.json", [record]).objects[0]["moves"] == rest
    assert tilelab.replay(tilelab.load("r.json")).game.outcome == "won"


def test_threads_change_nothing_in_a_batch(cli):
    chosen = some("link_solvable", 150)
    levels = [case["level"] for case in chosen]
    one, three = (cli(f"solve - --json --jobs {jobs}", levels).objects for jobs in (1, 3))
    assert [line["status"] == "solved" for line in one] == [case["solvable"] for case in chosen]
    assert [{**line, "seconds": 0} for line in one] == [{**line, "seconds": 0} for line in three]


@pytest.mark.parametrize("command", ["solve", "solve --jobs 2", "moves", "replay"])
def test_a_bad_level_keeps_its_place(cli, command):
    result = cli(f"{command} - missing.toml --json", [PAIR, {**PAIR, "sead": 1}, PAIR])
    assert result.status == 2
    assert ["error" in line for line in result.objects] == [False, True, False, True]
    assert "line 2" in result.objects[1]["error"]


@pytest.mark.parametrize(
    ("jobs", "side", "most"), [(1, 2, 0), (4, 2, 1024), (4, 62, 64), (4, 1000, 0)]
)
def test_a_batch_reads_only_a_little_ahead(jobs, side, most):
    unread, ahead = list(range(5000)), []
    level = tilelab.Level(rules="link", size=(side, side))
    entries = (Entry(str(unread.pop()), level) for _ in range(5000))

    def note(where, _):
        ahead.append(int(where) - len(unread))

    run_batch(entries, id, as_json=False, data=dict, show=note, jobs=jobs)
    assert len(ahead) == 5000 and max(ahead) <= most


def test_an_unsolvable_board_shows_what_remains(cli):
    result = cli("solve - --rules link", json.dumps(STUCK_AFTER_TEN))
    assert result.status == 0
    assert "unsolvable" in result.out and "10 of 18 pairs" in result.out
    assert "tiles left 16" in result.out.split("What remains")[1]


@pytest.mark.parametrize(
    ("level", "flags"),
    [
        ({"rules": "samegame", "size": [5, 5], "colors": 3}, ""),
        ({"rules": "line", "size": [5, 5]}, "--depth 2"),
    ],
)
def test_a_saved_solution_replays_to_its_score(cli, level, flags):
    line = f"solve - --seed 5 --nodes 100000 {flags}"
    (found,) = cli(f"{line} --json --out best.toml", [level]).objects
    (replayed,) = cli("replay best.toml --json").objects
    assert replayed["valid"] and found["moves"] and replayed["score"] == found["score"]
    assert f"score {found['score']:,}" in cli(line, [level]).out


def test_a_batch_saves_its_good_records_and_never_over_its_input(cli):
    assert cli("solve - --out all.jsonl", [PAIR, {}, PAIR]).status == 2
    before = Path("all.jsonl").read_text()
    assert [line["outcome"] for line in cli("replay all.jsonl --json").objects] == ["won"] * 2
    assert cli("solve all.jsonl --out all.jsonl").status == 2
    assert Path("all.jsonl").read_text() == before


def test_replay_reports_a_fault(cli):
    record = {"rules": "link", "board": ["1122"], "moves": [[[0, 0], [0, 1]], [[0, 0], [0, 2]]]}
    result = cli("replay - --json --gif game.gif", [record])
    assert result.status == 1 and result.objects[0]["fault"]["move"] == 1
    with Image.open("game.gif") as gif:
        assert gif.n_frames > 1
    assert "not valid. Move 1" in cli("replay -", [record]).out


@pytest.mark.parametrize("rules", ["link", "classic", "popstar"])
def test_new_deals_boards_that_their_seeds_deal_again(cli, rules):
    line = f"new --rules {rules} --size 6x8 --json"
    pack = cli(f"{line} --count 3").objects
    assert len({json.dumps(level["board"]) for level in pack}) == 3
    assert "?" not in json.dumps(pack)
    assert cli(f"{line} --seed {pack[2]['seed']}").objects == pack[2:]
    assert cli(f"{line} --seed {pack[0]['seed']} --count 3").objects == pack


def test_new_link_boards_fill_a_template_and_carry_a_solution(cli):
    template = "? ? # ?\n? . ? ?\n? ? ? ?\n"
    result = cli("new - --rules link --set gravity=left --count 5 --seed 1 --out p.jsonl", template)
    assert (result.status, result.out) == (0, "")
    levels = list(tilelab.load_all("p.jsonl"))
    assert len(levels) == 5
    for level in levels:
        assert (level.board[0][2], level.board[1][1]) == ("#", ".")
        assert tilelab.replay(level.replace(moves=level.meta["solution"])).game.outcome == "won"


def test_a_deal_is_the_games_start_and_keeps_its_refill_colors():
    level = tilelab.Level(rules="classic", size=(3, 3))
    dealt = tilelab.deal(level, 4)
    assert tilelab.Game(dealt).board == tilelab.Game(level, 4).board
    assert (dealt.colors, dealt.seed) == (6, 4)


def test_every_listed_level_can_be_named(cli):
    names = [line["file"] for line in cli("levels --json").objects]
    assert len(cli("levels").out.splitlines()) == len(names) + 1 > 30
    assert cli(f"moves {names[0]} --json").objects[0]["moves"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("new", "--rules"),
        ("new --rules link --size 8", "8x18"),
        ("new --rules link --size 99x99", "62"),
        ("new --rules lnik", "link"),
        ("new --rules line --difficulty hard", "link"),
        ("new --rules line --colors red", "R,G,B,Y"),
        ("new --rules line --count 2 --out a.toml", ".jsonl"),
        ("new --rules line --out a.docx", ".toml"),
        ("new --rules line --out no/a.toml", "No such file"),
        ("new - --size 4x4", "either"),
        ("solve - --set gravity", "OPTION=VALUE"),
        ("solve - --time nan", "seconds"),
        ("solve - --jobs 0", "--jobs"),
        ("solve - --seed -1", "--seed"),
        ("replay - - --gif a.gif", "one record"),
        ("replay - --gif a.toml", ".gif"),
        ("play --bot clever", "greedy"),
        ("slove", "solve"),
    ],
)
def test_bad_usage_says_why_and_writes_nothing(cli, line, message):
    result = cli(line, [PAIR])
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", ["moves", "solve", "play", "new"])
def test_users_text_stays_text(cli, command):
    names = ["[red]", "\x1b[2J"]
    level = {"rules": "link", "name": "\x1b]0;x\x07", "board": [names, names]}
    result = cli(f"{command} -", [level])
    assert result.status == 0
    assert "[red]" in result.out and "\x1b" not in result.out + result.err


@pytest.mark.parametrize("size", ["1x1", "2x2", "1x3"])
def test_new_refuses_a_swap_board_with_no_room_for_a_move(cli, size):
    result = cli(f"new --rules line --size {size} --json")
    assert (result.status, result.out) == (2, "")
    assert "no deal of this board has a legal move" in result.err


@pytest.mark.parametrize(
    ("rules", "mask"),
    [
        *product(["line", "link"], ["[[-1,0,0,-1],[0,0,0,0]]", "# . . #\n. . . .", "# #\n# #"]),
        ("samegame", "0 0\n0 0"),
    ],
)
def test_new_refuses_a_template_of_empty_cells(cli, rules, mask):
    result = cli(f"new - --rules {rules} --out a.toml", mask)
    assert (result.status, list(Path().iterdir())) == (2, [])
    assert "write ?" in result.err


@pytest.mark.parametrize("rules", ["line", "link", "samegame"])
def test_new_says_when_a_template_is_all_written(cli, rules):
    result = cli(f"new - --rules {rules} --json", "1 1 2 2\n2 2 1 1")
    assert result.status == 0 and "write ?" in result.err
    assert "write ?" not in cli(f"new - --rules {rules} --json", "1 1 2 2\n2 2 ? ?").err


def test_new_shows_how_the_search_for_a_difficulty_is_going(cli, monkeypatch):
    from tilelab._cli.status import status_line
    from tilelab._link import dealer as difficulty

    watched, shown, real = [], [], difficulty.play_randomly
    monkeypatch.setattr(status_line, "progress", lambda text: nullcontext(watched.append(text)))
    monkeypatch.setattr(
        difficulty, "play_randomly", lambda *given: shown.append(watched[0]()) or real(*given)
    )
    assert "no hard board" in cli("new --rules link --size 62x2 --colors 1 --difficulty hard").err
    assert shown[1] == "Dealt 0 of 1; layout 1 of at most 980, cleared in 1 of 1 games"
    assert all(before != after for before, after in pairwise(shown))
