"""How long the page's requests take on a 9x9 level, over HTTP, with the kernels cached."""

import statistics
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx
from harness import parser, print_table

import tilelab

LEVEL = "29-workshop"
#: As in the page: its wait for more edits, and its first round of games.
QUIET_SECONDS, FIRST_ROUND = 0.12, {"games": 500, "time": 0.2}


@contextmanager
def served():
    command = [sys.executable, "-m", "tilelab", "serve", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            url = server.stdout.readline().strip()
            with httpx.Client(base_url=f"{url}api/", timeout=600, trust_env=False) as client:
                yield lambda route, **body: client.post(route, json=body).raise_for_status().json()
        finally:
            server.terminate()


def move_seconds(post, level, count):
    """The time of each of `count` moves, in games that are played to their end."""
    seconds, seed = [], 0
    while len(seconds) < count:
        seed += 1
        record = level | {"seed": seed, "moves": []}
        for move in post("autoplay", level=record, depth=count - len(seconds))["moves"]:
            post("position", level=record)  # the page has this position before it moves
            began = time.perf_counter()
            post("play", level=record, move=move)
            seconds.append(time.perf_counter() - began)
            record["moves"].append(move)
    return seconds


@contextmanager
def playtesting(post, level):
    over = threading.Event()

    def keep_playtesting():
        while not over.is_set():
            post("playtest", level=level, games=1_000_000, time=2)

    thread = threading.Thread(target=keep_playtesting)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def edit_seconds(post, level, count):
    """From an edit to its first win rate, by the requests that the page makes."""
    for number in range(count):
        began = time.perf_counter()
        edited = level | post("_set", level=level, path=["move_limit"], value=30 + number)["level"]
        time.sleep(QUIET_SECONDS)
        assert post("playtest", level=edited, **FIRST_ROUND)["games"]
        yield time.perf_counter() - began


def row(what, target_ms, seconds):
    times = sorted(1000 * each for each in seconds)
    return {
        "what": what,
        "requests": len(times),
        "median ms": statistics.median(times),
        "99% ms": times[int(0.99 * len(times))],
        "worst ms": times[-1],
        "target ms": target_ms,
    }


def main():
    options = parser(__doc__)
    options.add_argument("--moves", type=int, default=500)
    count = options.parse_args().moves
    level = tilelab.load(LEVEL).to_dict()
    endless = level | {"move_limit": None, "goals": None}
    with served() as post:
        move_seconds(post, level, 5)
        list(edit_seconds(post, level, 1))
        rows = [
            row("a move", 30, move_seconds(post, level, count)),
            row(f"a move in one game of {count}", 30, move_seconds(post, endless, count)),
        ]
        with playtesting(post, level):
            rows.append(row("a move during a playtest", 30, move_seconds(post, level, count)))
        rows.append(row("an edit's first win rate", 1000, edit_seconds(post, level, 10)))
    print_table(rows)


if __name__ == "__main__":
    main()
