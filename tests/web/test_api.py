import json
import socket
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba.core.event import trigger_event

import tilelab
from tilelab import Game, Level
from tilelab._engine.results import plain
from tilelab._web import limits

SWAP = {"rules": "classic", "size": [7, 7], "seed": 2, "move_limit": 12, "goals": {"score": 4000}}
LINK = {"rules": "link", "board": ["1 2 1", "2 3 3"]}
TAP = {"rules": "samegame", "size": [4, 4], "colors": 3}
ENDLESS_PLAYTEST = {"level": SWAP, "bot": "expert", "games": limits.GAMES}


def answer(api, route, **body):
    response = api.post(route, json=body)
    assert response.status_code == 200, response.text
    return response.json()


def refusal(response, status=422):
    assert response.status_code == status, response.text
    return response.json()["error"]


def wait_for_jobs(api, count):
    for _ in range(3000):
        if api.get("_status").json()["jobs"] == count:
            return
        time.sleep(0.01)
    pytest.fail(f"the server never had {count} jobs")


@pytest.mark.parametrize("level", [SWAP, LINK, TAP])
def test_a_game_over_http_is_the_librarys_game(api, level):
    game, moves = Game(Level(**level)), []
    while game.outcome == "playing":
        record = level | {"moves": moves}
        assert answer(api, "moves", level=record)["moves"] == plain(game.legal_moves())
        turn = game.play(game.legal_moves()[-1])
        played = answer(api, "play", level=record, move=plain(turn.move))
        assert played["events"] == [event.to_dict() for event in turn.events]
        assert (played["turn"], played["position"]["board"]) == (turn.to_dict(), game.board)
        tiles = {text for event in turn.events for text in event.tiles}
        assert tiles <= answer(api, "_legend", level=level)["legend"].keys()
        moves = [*moves, plain(turn.move)]
    replayed = answer(api, "replay", level=level | {"moves": moves})
    assert replayed == tilelab.replay(game.record()).to_dict()


@settings(max_examples=40)
@given(st.lists(st.integers(0, 1), max_size=5))
def test_an_answer_does_not_depend_on_earlier_requests(api, choices):
    game = Game(Level(**SWAP | {"goals": None}))
    for choice in choices:
        game.play(game.legal_moves()[-choice])
    assert answer(api, "position", level=game.record().to_dict())["board"] == game.board


def test_link_moves_come_with_their_paths(api):
    assert answer(api, "moves", level={"rules": "link", "board": ["1 2", "# 1"]}) == {
        "moves": [],
        "turns": [],
        "paths": [],
        "board": [["1", "2"], ["#", "1"]],
    }
    found = answer(api, "moves", level={"rules": "link", "board": ["1 .", "# 1"]})
    assert (found["turns"], found["paths"]) == ([1], [[[0, 0], [0, 1], [1, 1]]])


def test_a_link_game_that_has_ended_has_no_moves(api):
    level = {"rules": "link", "board": ["1 1 2 2"], "move_limit": 1, "moves": [[[0, 0], [0, 1]]]}
    listed = answer(api, "moves", level=level)
    assert listed == {"moves": [], "turns": [], "paths": [], "board": [[".", ".", "2", "2"]]}


def test_illegal_moves(api):
    move = [[0, 0], [0, 1]]
    played = answer(api, "play", level=LINK, move=move)
    assert (played["legal"], played["position"]["moves_played"]) == (False, 0)
    assert played["reason"]
    assert answer(api, "replay", level=LINK | {"moves": [move]})["fault"]["move"] == 0
    assert "move 0" in refusal(api.post("position", json={"level": LINK | {"moves": [move]}}))


def test_a_very_long_cascade_comes_without_its_events(api):
    level = {"rules": "region", "size": [9, 9], "colors": 3}
    played = answer(api, "play", level=level, move=answer(api, "moves", level=level)["moves"][0])
    assert played["turn"]["waves"] > limits.NARRATED_WAVES
    assert played["events"] == []


def test_searches_and_the_lab_agree_with_the_library(api):
    level = Level(**SWAP)
    solution = tilelab.solve(level, nodes=3000)
    assert answer(api, "solve", level=SWAP, nodes=3000, time=60)["moves"] == plain(solution.moves)
    assert answer(api, "hint", level=SWAP)["move"] == plain(tilelab.hint(Game(level)))
    assert answer(api, "check", level=SWAP) == tilelab.check(level).to_dict()
    result, served = (
        tilelab.playtest(level, games=200),
        answer(api, "playtest", level=SWAP, games=200),
    )
    assert (served["wins"], served["curve"]) == (result.wins, result.curve)
    assert answer(api, "playtest/game", level=SWAP, game=7)["level"] == result.record(7).to_dict()
    assert len(answer(api, "autoplay", level=SWAP, bot="random", depth=2)["moves"]) == 2


def test_time_limits_end_work(api):
    assert not answer(api, "playtest", **ENDLESS_PLAYTEST, time=0.05)["complete"]
    slow = {"level": SWAP, "bot": "expert", "win_rate": 0.5, "time": 0.01}
    assert "takes over" in refusal(api.post("tune", json=slow))
    assert "time" in refusal(api.post("solve", json={"level": SWAP, "time": limits.SECONDS + 1}))


def test_a_job_ends_when_its_client_leaves_and_too_many_are_refused(api, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_JOBS", 1 - limits.RUNNING_JOBS)
    answer(api, "playtest", **ENDLESS_PLAYTEST | {"games": 1})
    wait_for_jobs(api, 0)
    body = json.dumps(ENDLESS_PLAYTEST)
    with socket.create_connection((api.base_url.host, api.base_url.port)) as client:
        head = "POST /api/playtest HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
        client.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        wait_for_jobs(api, 1)
        assert "try again" in refusal(api.post("hint", json={"level": SWAP}), 429)
        assert answer(api, "position", level=SWAP)["moves_left"] == 12
    wait_for_jobs(api, 0)


def test_the_status_says_when_kernels_compile(api):
    with trigger_event("numba:compile"):
        assert api.get("_status").json()["compiling"]


def test_reading_and_writing(api):
    grid = "萬,筒\n筒,萬".encode("gbk")
    level = api.post("read?rules=link", content=grid).json()["level"]
    assert level["board"] == [["萬", "筒"], ["筒", "萬"]]
    text = answer(api, "write", level=level)["text"]
    assert api.post("read?rules=samegame&name=a.toml", content=text).json()["level"] == level
    assert "needs rules" in refusal(api.post("read", content=grid))


def test_no_request_names_a_file(api, url, tmp_path):
    path = tmp_path / "level.json"
    path.write_text(json.dumps(LINK))
    assert "level" in refusal(api.post("position", json={"level": str(path)}))
    assert "empty" in refusal(api.post("read", params={"name": str(path)}))
    for outside in ("%2e%2e/app.py", "..%2fapp.py", f"/{path}", "%00"):
        assert refusal(api.get(url + outside), 404)


def test_names_keep_their_colors(api):
    legend = answer(api, "_legend", level={"rules": "line", "board": ["B red 2 cat"]})["legend"]
    faces = {name: legend[name]["face"] for name in ("red", "2", "B", "cat")}
    assert faces == {"red": 0, "2": 1, "B": 2, "cat": 3}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "127.0.0.1.example.test"},
        {"Host": "localhost:80@example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(api, url, headers):
    assert next(iter(headers)) in refusal(api.get(url, headers=headers), 403)
    assert refusal(api.post("position", json={"level": SWAP}, headers=headers), 403)


def test_the_servers_own_names_are_accepted(api):
    for host in ("localhost:9", "[::1]:9", "127.0.0.1"):
        assert api.get("_status", headers={"Host": host, "Origin": f"http://{host}"}).is_success


def test_size_limits(api):
    large = b" " * (limits.JSON_BYTES + 1)
    assert "2 MB" in refusal(api.post("position", content=large), 413)
    assert "2 MB" in refusal(api.post("position", content=iter([large])), 413)
    record = TAP | {"moves": [[0, 0]] * (limits.RECORD_MOVES + 1)}
    assert "10,000" in refusal(api.post("replay", json={"level": record}))
    endless = SWAP | {"move_limit": limits.RECORD_MOVES + 1}
    assert "10,000" in refusal(api.post("playtest/game", json={"level": endless, "game": 0}))


@pytest.fixture(scope="module")
def routes(api, url):
    paths = api.get(f"{url}openapi.json").json()["paths"]
    return [path.removeprefix("/api/") for path in paths if "post" in paths[path]]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe\x00",
        b"[" * 100_000,
        b'{"level": {"rules": "\\ud800"}, "\\ud800": NaN}',
        b'{"level": {"rules": "line", "size": [5, 5], "seed": ' + b"9" * 5000 + b"}}",
        b'{"level": {"rules": "line", "meta": ' + b'{"a":' * 900 + b"1" + b"}" * 900 + b"}, 1}",
    ],
    ids=range(8),
)
def test_malformed_bodies_get_a_reason(api, routes, body):
    for route in routes:
        response = api.post(route, content=body, headers={"Content-Type": "application/json"})
        assert response.is_client_error, (route, response.text)
        assert response.json()["error"]


JUNK = st.recursive(
    st.sampled_from([None, True, -1, 0, 1, 3, 2**70, 1.5, float("nan"), "", "all", "\ud800", "?"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("a1"), inner),
    max_leaves=6,
)
QUICK = {
    "play": {"move": [0, 0]},
    "solve": {"nodes": 50, "depth": None},
    "autoplay": {"bot": "random", "depth": 2},
    "playtest": {"games": 2, "bot": "random"},
    "playtest/game": {"game": 1},
    "tune": {"win_rate": 0.5, "time": 0.01, "vary": None},
    "write": {"format": "toml"},
    **{
        route: {}
        for route in ("position", "moves", "replay", "hint", "winnable", "check", "_legend")
    },
}


@settings(max_examples=400)
@given(st.sampled_from(sorted(QUICK)), st.sampled_from([SWAP, LINK, TAP]), JUNK, st.data())
def test_junk_under_any_key_never_gets_a_500(api, route, level, junk, data):
    body = {"level": dict(level), **QUICK[route]}
    key = data.draw(st.sampled_from([*body, *Level.__dataclass_fields__, "\ud800", "self"]))
    (body if key in body else body["level"])[key] = junk
    response = api.post(
        route, content=json.dumps(body), headers={"Content-Type": "application/json"}
    )
    assert response.is_success or (response.is_client_error and response.json()["error"])


@pytest.mark.parametrize(("one", "valid"), [(1.0, True), ("1", True), (True, False), (1.5, False)])
def test_a_replay_does_not_depend_on_earlier_requests(api, one, valid):
    def replayed(number):
        level = LINK | {"name": repr(one), "moves": [[[0, 0], [0, 2]], [[1, number], [1, 2]]]}
        return answer(api, "replay", level=level)

    first = replayed(one)
    assert replayed(1)["valid"]
    assert replayed(one) == first
    assert (first["valid"], first["cleared"]) == (valid, 4 if valid else 2)
    assert answer(api, "play", level=LINK, move=[[1, one], [1, 2]])["legal"] == valid


@pytest.mark.parametrize(
    ("method", "path", "status", "allow"),
    [
        ("GET", "api/replay", 405, "POST"),
        ("PUT", "api/playtest/game", 405, "POST"),
        ("POST", "api/_status", 405, "GET"),
        ("POST", "", 405, "GET, HEAD"),
        ("POST", "api/nope", 404, None),
        ("GET", "api/nope", 404, None),
        ("POST", "api/replay/", 404, None),
        ("DELETE", "nope", 404, None),
    ],
)
def test_a_wrong_method_is_told_from_a_wrong_path(api, url, method, path, status, allow):
    response = api.request(method, url + path)
    assert refusal(response, status)
    # Newer versions of FastAPI allow HEAD wherever GET is allowed.
    assert response.headers.get("allow") in (allow, f"{allow}, HEAD")


def test_moves_come_with_the_board_that_they_are_on(api):
    dead = {"rules": "line", "board": ["1 2 3 1", "2 3 1 2", "4 4 5 5"]}
    game = Game(Level(**dead))
    assert game.board != Level(**dead).to_dict()["board"]
    listed = answer(api, "moves", level=dead)
    assert listed == {"moves": plain(game.legal_moves()), "board": game.board}


def test_solve_says_why_a_link_board_is_unsolvable(api):
    odd = answer(api, "solve", level={"rules": "link", "board": ["1 1 2"]})
    assert odd["odd"] == [{"kinds": ["2"], "count": 1}] and "kind 2" in odd["reason"]
    lost = {"rules": "link", "board": ["1 2 # 3", "2 1 # 3"], "options": {"shuffles": 1}}
    assert answer(api, "solve", level=lost)["needs_shuffle"]
    line = answer(api, "solve", level=lost, shuffles=True)["moves"]
    assert answer(api, "replay", level=lost | {"moves": line})["outcome"] == "won"


def test_read_takes_a_wall_and_an_encoding(api):
    read = api.post("read?rules=link&wall=X&encoding=cp949", content="배 X 배".encode("cp949"))
    assert (read.json()["level"]["board"], read.json()["warnings"]) == ([["배", "#", "배"]], [])


def test_the_catalog_lists_the_bots_that_the_routes_take(api):
    bots = api.get("_catalog").json()["bots"]
    assert bots == ["random", "player", "greedy", "expert"]
    level = {"rules": "samegame", "size": [4, 4]}
    for bot in *bots, "player:0.05", "player:1":
        assert api.post("autoplay", json={"level": level, "bot": bot}).status_code == 200
    for bot, words in ("other", "unknown bot"), ("player:2", "from 0 to 1"), (1, "string"):
        refusal = api.post("autoplay", json={"level": level, "bot": bot})
        assert refusal.status_code == 422 and words in refusal.json()["error"]
