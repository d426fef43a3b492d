"""The HTTP API's names. Every later release must keep them: add here, but never take away."""

import re
from pathlib import Path

import pytest

POSITION = (
    "family outcome score cleared max_combo moves_played moves_left shuffles_left "
    "goals goals.name goals.done goals.needed goals.color goals.piece board jelly locks "
    "covers floors carpet timers"
)
TURN = "cleared score waves capped"
FINDING = "kind message remedy cell cells"


def under(key, names):
    return " ".join([key, *(f"{key}.{name}" for name in names.split())])


#: What each route takes, with ! after what it needs, and what it answers.
ROUTES = {
    "position": ("level!", POSITION),
    "moves": ("level!", "moves turns paths board"),
    "play": (
        "level! move!",
        f"legal reason events {under('turn', TURN)} {under('position', POSITION)}",
    ),
    "replay": (
        "level!",
        "valid fault fault.move fault.reason outcome score cleared max_combo board jelly locks "
        "covers floors carpet timers " + under("turns", TURN),
    ),
    "verify": (
        "level! claims! seed",
        "warnings " + under("verdicts", "valid fault fault.move fault.reason outcome score"),
    ),
    "hint": ("level!", "move"),
    "winnable": ("level!", "moves_played"),
    "autoplay": ("level! bot time depth", "moves outcome score"),
    "solve": (
        "level! time nodes depth shuffles",
        "status moves score nodes seconds furthest reason needs_shuffle "
        + under("odd", "kinds count"),
    ),
    "check": ("level!", f"{under('errors', FINDING)} {under('warnings', FINDING)}"),
    "playtest": (
        "level! bot games time model",
        "games wins win_rate interval moves_played tiles_cleared mean_score "
        "curve examples complete",
    ),
    "playtest/game": ("level! game! bot", "level"),
    "tune": ("level! win_rate! bot vary time model", "level win_rate interval reached"),
    "write": ("level! format", "text"),
    "read": ("name rules empty wall encoding", "level warnings"),
    "scan": ("rules size crop", "level"),
}


@pytest.fixture(scope="module")
def described(api, url):
    return api.get(f"{url}openapi.json").json()


def keys_of(schema, models, path=""):
    if "$ref" in schema:
        schema = models[schema["$ref"].rpartition("/")[2]]
    for inner in [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        yield from keys_of(inner, models, path)
    for key, inner in schema.get("properties", {}).items():
        yield path + key, key in schema.get("required", ())
        yield from keys_of(inner, models, f"{path}{key}.")


def test_these_are_all_the_public_routes(described):
    found = {path: list(methods) for path, methods in described["paths"].items()}
    assert found == {f"/api/{route}": ["post"] for route in ROUTES}


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_keeps_its_keys(described, route):
    operation, models = (
        described["paths"][f"/api/{route}"]["post"],
        described["components"]["schemas"],
    )
    [body] = operation["requestBody"]["content"].values()
    query = [(each["name"], each["required"]) for each in operation.get("parameters", ())]
    takes = {key + "!" * needed for key, needed in [*keys_of(body["schema"], models), *query]}
    answer = operation["responses"]["200"]["content"]["application/json"]["schema"]
    answers = {key for key, _ in keys_of(answer, models)}
    assert (takes, answers) == tuple(set(names.split()) for names in ROUTES[route])


def test_the_manual_names_every_route_and_what_it_takes():
    page = (Path(__file__).parents[2] / "docs" / "http.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `/api/([a-z/]+)` \|(.*?)\|", page, re.MULTILINE))
    assert {route: {"level", *re.findall(r"`(\w+)`", row)} for route, row in rows.items()} == {
        route: {"level", *takes.replace("!", "").split()} for route, (takes, _) in ROUTES.items()
    }
