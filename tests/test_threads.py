"""Kernels reach some memory by address, so threads that make it at once must end up sharing it."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tilelab import Level
from tilelab._core.records import Record
from tilelab._engine import base
from tilelab._game.families import engine_for
from tilelab._tap import network


def raced(monkeypatch, module, work):
    """The results of two threads that are both inside `module`'s making of a record."""
    both = Barrier(2, timeout=60)

    def record(layout):
        both.wait()
        return Record(layout)

    monkeypatch.setattr(module, "Record", record)
    with ThreadPoolExecutor(2) as pool:
        return [future.result() for future in [pool.submit(work), pool.submit(work)]]


def test_the_tap_network(monkeypatch):
    monkeypatch.setattr(network, "_loaded", {})
    first, second = raced(monkeypatch, network, lambda: network.trained("general"))
    assert first is second is network.trained("general")


def test_an_engines_machine(monkeypatch):
    engine = engine_for(Level([[1, 1]], rules="link"))
    first, second = raced(monkeypatch, base, engine.machine)
    assert first is second is engine.machine()
