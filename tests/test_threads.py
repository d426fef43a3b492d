"""What threads may share: games, indexes, and the memory that kernels reach by address."""

import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest

from tilelab import Game, IllegalMoveError, Level, LinkIndex, replay
from tilelab._core.structs import Struct
from tilelab._engine import base
from tilelab._game.families import engine_for
from tilelab._tap import network


def raced(monkeypatch, module, work):
    """The results of two threads that are both inside `module`'s making of a record."""
    both = Barrier(2, timeout=60)

    def record(layout):
        both.wait()
        return Struct(layout)

    monkeypatch.setattr(module, "Struct", record)
    with ThreadPoolExecutor(2) as pool:
        return [future.result() for future in [pool.submit(work), pool.submit(work)]]


def test_the_tap_network(monkeypatch):
    monkeypatch.setattr(network, "_loaded", {})
    first, second = raced(monkeypatch, network, lambda: network.trained("general"))
    assert first is second is network.trained("general")


def test_an_engines_machine(monkeypatch):
    engine = engine_for(Level([[1, 1]], rules="link"))
    first, second = raced(monkeypatch, base, engine.kernel_table)
    assert first is second is engine.kernel_table()


def in_four_threads(step):
    def work():
        for number in range(150):
            with suppress(IllegalMoveError):
                step(number)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            for future in [pool.submit(work) for _ in range(4)]:
                future.result()
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("rules", ["line", "samegame", "link"])
def test_a_game_stays_the_one_that_its_moves_make(rules):
    game = Game(Level(rules=rules, size=(6, 6)))

    def step(number):
        moves = game.legal_moves()
        game.play(moves[number % len(moves)]) if moves and number % 3 else game.undo()
        if number % 25 == 0:
            twin = game.copy()
            replayed = replay(twin.record())
            assert replayed.valid and replayed.game.board == twin.board

    in_four_threads(step)


@pytest.mark.parametrize("gravity", ["none", "down"])
def test_an_index_is_copied_between_moves(gravity):
    index = LinkIndex(Level(rules="link", size=(6, 6), options={"gravity": gravity}))
    start = index.board, index.pairs()

    def step(number):
        links = index.pairs()
        index.remove(*links[number % len(links)].move) if links and number % 3 else index.undo()
        if number % 10 == 0:
            twin = pickle.loads(pickle.dumps(index)) if number % 20 else copy.copy(index)
            while twin.tiles < 36:
                twin.undo()
            assert (twin.board, twin.pairs()) == start

    in_four_threads(step)
