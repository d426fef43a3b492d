"""The benchmarks' C yardsticks do the same job as tilelab."""

from pathlib import Path

import numpy as np
import pytest

import tilelab
from tests.programs import need, run

YARDSTICKS = Path(__file__).parent.parent / "benchmarks" / "yardsticks"


def build(name, folder, *flags):
    need("gcc")
    strict = "-Wall", "-Wextra", "-Werror"
    run("gcc", "-O1", *strict, *flags, YARDSTICKS / f"{name}.c", "-o", folder / name)
    return folder / name


@pytest.fixture(scope="module")
def link_limit(tmp_path_factory):
    return build("link_limit", tmp_path_factory.mktemp("yardstick"))


def deals(rows, cols, count):
    rng = np.random.default_rng(1)
    return [rng.permutation(rows * cols).reshape(rows, cols) // 4 + 1 for _ in range(count)]


def answers(program, gravity, nodes, boards):
    text = "\n".join(" ".join(map(str, [*board.shape, *board.ravel()])) for board in boards)
    return [line.split() for line in run(program, gravity, nodes, input=text).stdout.splitlines()]


@pytest.mark.parametrize("flags", [["-march=native"], []], ids=["native", "portable"])
def test_swap_clears_the_known_tiles_a_move(flags, tmp_path):
    program = build("swap_limit", tmp_path, *flags)
    for side, colors, tiles in (9, 5, 6.62), (9, 6, 4.95), (8, 5, 6.17):
        printed = run(program, side, side, colors, 200_000).stdout
        assert float(printed.split()[-1]) == pytest.approx(tiles, abs=0.04)


@pytest.mark.parametrize(("gravity", "rows", "cols"), [("none", 8, 18), ("down", 8, 10)])
def test_link_verdicts_agree_and_solutions_win(link_limit, gravity, rows, cols):
    boards, verdicts = deals(rows, cols, 100), set()
    for board, (verdict, _, _, *cells) in zip(
        boards, answers(link_limit, gravity, 10**6, boards), strict=True
    ):
        level = tilelab.Level(board, rules="link", options={"gravity": gravity})
        assert verdict == tilelab.solve(level, nodes=10**6).status
        verdicts.add(verdict)
        if verdict == "solved":
            moves = np.array(cells, int).reshape(-1, 2, 2).tolist()
            assert tilelab.replay(level.replace(moves=moves)).game.outcome == "won"
    assert verdicts == {"solved", "unsolvable"}


def test_link_stops_at_its_node_cap(link_limit):
    assert answers(link_limit, "down", 5, deals(2, 12, 1))[0][0] == "unknown"


def test_link_refuses_a_fifth_tile_of_a_kind(link_limit):
    refusal = run(link_limit, "none", 5, input="2 4  1 1 1 1  1 2 2 2", status=2)
    assert "four tiles of each kind" in refusal.stderr
