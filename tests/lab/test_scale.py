import os
import signal
import socket
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

from tests.lab.levels import ALL, JELLY, SCORE, untimed
from tilelab import LevelError, TilelabError, playtest, tune
from tilelab._lab import build, trial

LOOPBACK = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}


@pytest.mark.parametrize("name", ALL)
def test_threads_and_executors_agree(name):
    request = {"bot": ["random", "greedy"], "games": 1500}
    expected = untimed(playtest(ALL[name], jobs=1, **request))
    assert untimed(playtest(ALL[name], jobs=2, **request)) == expected
    with ThreadPoolExecutor(3) as pool:
        assert untimed(playtest(ALL[name], executor=pool, **request)) == expected
    assert untimed(playtest(ALL[name], seed=1, **request)) != expected


def test_a_process_pool_agrees_and_passes_errors_on():
    expected = untimed(playtest(JELLY, games=300))
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert untimed(playtest(JELLY, games=300, executor=pool)) == expected
        with pytest.raises(LevelError, match="cannot be dealt"):
            playtest(SCORE.replace(colors=1), executor=pool)
        assert tune(SCORE, 0.5, games=200, executor=pool) == tune(SCORE, 0.5, games=200)


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_the_commands_give_the_same_json_on_a_dask_cluster(cli, client):
    pack = [JELLY.to_dict(), SCORE.replace(colors=1).to_dict(), ALL["tap"].to_dict()]
    places = ("--jobs 1", "--jobs 2", f"--scheduler {client.scheduler.address}")
    runs = [cli(f"playtest - --json --precision 0.05 {place}", pack) for place in places]
    assert [run.status for run in runs] == [2, 2, 2]
    one, two, dask = ([untimed(line) for line in run.objects] for run in runs)
    assert one == two == dask
    assert ["error" in line for line in dask] == [False, True, False]
    tuned = {cli(f"tune - --json --win-rate .5 --games 200 {p}", pack[:1]).out for p in places}
    assert len(tuned) == 1


@pytest.mark.parametrize(
    "line",
    [
        "seeds - --count 60 --games 7",
        "compare - 09-crates --games 50",
        "playtest - --same-deal --games 50",
    ],
)
def test_other_series_of_games_agree_on_a_dask_cluster(cli, client, line):
    places = "--jobs 1", f"--scheduler {client.scheduler.address}"
    here, there = (cli(f"{line} --json {place}", [JELLY.to_dict()]) for place in places)
    assert here.status == there.status == 0
    assert list(map(untimed, here.objects)) == list(map(untimed, there.objects))


def test_a_worker_of_another_build_is_refused(cli, client):
    def become(name):
        from tilelab._lab import build, trial

        build.BUILD = trial.BUILD = name

    odd = min(client.nthreads())
    client.run(become, "another", workers=[odd])
    try:
        result = cli(f"playtest - --json --scheduler {client.scheduler.address}", [SCORE.to_dict()])
        with pytest.raises(TilelabError, match="another version"):
            playtest(SCORE, games=4, executor=client.get_executor(pure=False, workers=[odd]))
    finally:
        client.run(become, build.BUILD)
    assert (result.status, result.out) == (2, "") and f"{odd} has another version" in result.err


def test_a_worker_that_names_no_build_is_refused(monkeypatch):
    monkeypatch.setattr("tilelab._lab.workers.play_timed", lambda *a: trial.play_timed(*a)[:2])
    with ThreadPoolExecutor(1) as pool, pytest.raises(TilelabError, match="another version"):
        playtest(SCORE, games=4, executor=pool)


def test_a_build_follows_the_sources_but_not_their_line_ends(tmp_path):
    digests = []
    for source in (b"a = 1\n", b"a = 1\r\n", b"a = 2\n"):
        (tmp_path / "rules.py").write_bytes(source)
        digests.append(build._digest(tmp_path))
    assert digests[0] == digests[1] != digests[2]


def test_the_loss_of_the_last_worker_is_reported_and_another_takes_over(monkeypatch):
    distributed = pytest.importorskip("distributed")
    from tilelab._cli import cluster as module

    told, heard = [], threading.Semaphore(0)
    monkeypatch.setattr(module, "_WATCH_SECONDS", 0.02)
    monkeypatch.setattr(module, "tell", lambda text: (told.append(text), heard.release()))
    with (
        distributed.LocalCluster(n_workers=1, processes=False, **LOOPBACK) as cluster,
        module.runner_for(cluster.scheduler_address, 1) as runner,
    ):
        for workers, words in ((0, "the last worker has left"), (1, "has joined")):
            cluster.scale(workers)
            assert heard.acquire(timeout=120) and words in told[-1]
        assert runner(lambda **where: playtest(SCORE, games=4, **where)).games == 4


def test_a_worker_killed_in_mid_run_changes_nothing(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill(so_far):
        if victims and so_far.games < 20_000:
            os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

    executor = client.get_executor(pure=False)
    result = playtest(JELLY, games=20_000, executor=executor, jobs=2, progress=kill)
    assert not victims
    assert untimed(result) == untimed(playtest(JELLY, games=20_000))


def test_a_scheduler_that_is_not_there_is_an_error(cli, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("tilelab._cli.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:  # bound, so that nobody else can be listening there
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        result = cli(f"playtest - --scheduler {address}", [SCORE.to_dict()])
    assert result.status == 2 and f"cannot reach a Dask scheduler at {address}" in result.err
