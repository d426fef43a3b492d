"""Version 2 levels, through the API and on the page."""

import pytest

import tilelab
from tests.showcase import CASCADING, COLLAPSE, FLOW, PIECES, TIMED
from tests.web.driving import cell, start
from tilelab import Game, Level


def test_the_api_takes_taps_and_gives_the_new_grids(api):
    level, game = PIECES.to_dict(), tilelab.Game(PIECES)
    assert [1, 2] in api.post("moves", json={"level": level}).json()["moves"]
    answer = api.post("play", json={"level": level, "move": [1, 2]}).json()
    assert answer["events"] == [event.to_dict() for event in game.play((1, 2)).events]
    for key in "board", "covers", "floors", "carpet", "timers":
        assert answer["position"][key] == getattr(game, key)
    assert [g["piece"] for g in answer["position"]["goals"]] == [g.piece for g in game.goals]
    refused = api.post("play", json={"level": level, "move": [0, 0]}).json()
    assert (refused["legal"], refused["turn"], refused["events"]) == (False, None, [])

    record = TIMED.replace(moves=[(0, 2)])
    replayed = api.post("replay", json={"level": record.to_dict()}).json()
    assert replayed == tilelab.replay(record).to_dict()
    assert replayed["outcome"] == "exploded"
    old = {"level": {"rules": "line", "size": [5, 5]}}
    assert "covers" not in api.post("position", json=old).json()


#: For cells of PIECES, and then of FLOW. A random tile's colour is left to fill in.
LABELS = {
    "en-GB": (
        {
            (1, 1): "vase, 2 layers",
            (1, 2): "Propeller",
            (2, 0): "Tile {}, chain (lock)",
            (2, 1): "Tile, honey (shell)",
            (2, 5): "Tile {}, 冰, 2 layers (ice)",
            (4, 1): "Tile {}, jelly, 2 layers (floor)",
            (5, 5): "crate (heeds colour 2)",
            (6, 1): "safe, 6 layers (2×2)",
            (6, 6): "mailbox (endless)",
        },
        {
            (0, 1): "Tile {}, Flows down, Exit of portal 1",
            (0, 4): "Tile {}, Flows up, Exit",
            (2, 4): "Tile {}, Timer 9, Flows up",
            (5, 0): "Tile {}, Carpet, Flows down, Entry of portal 1",
        },
    ),
    "zh-CN": (
        {(2, 1): "方块, honey（外壳）", (6, 1): "safe，6 层（2×2）"},
        {(2, 4): "方块 {}, 倒计时 9, 向上流动", (5, 0): "方块 {}, 地毯, 向下流动, 传送门 1 的入口"},
    ),
}
#: Puts a board of its own on the page, which no answer of the server then puts right.
STAGE = """async ({ family, legend, chains, ...grids }) => {
  const { Look } = await import("/js/art/pieces.js");
  const { Board } = await import("/js/board/view.js");
  const { Animator } = await import("/js/board/animator.js");
  const dressed = (position) => {
    const board = new Board();
    board.dress(new Look(family, legend), { chains });
    board.show({ ...grids, ...position });
    return board;
  };
  const board = dressed();
  Object.assign(board.stage.style, { position: "fixed", inset: 0 });
  window.staged?.board.stage.remove();
  document.body.append(board.stage);
  board.stage.id = "staged";
  window.staged = { board, dressed, animator: new Animator(board) };
}"""
#: After each turn's events, the cells that differ from those of a new board at that position.
FOLLOW = """async (turns) => {
  const { board, dressed, animator } = staged;
  const drawn = (one) => [...one.grid.querySelectorAll(".cell")].map((element) => {
    const { piece } = one.cell(element.dataset.at.split(","));
    const { className, dataset, innerHTML } = piece?.element ?? {};
    const parts = [element.ariaLabel, element.innerHTML, className, dataset?.part, innerHTML];
    return [element.dataset.at, element.dataset.text, ...parts].join(" ");
  });
  animator.motion.speed = 1000;
  board.stage.hidden = true; // painting is the slow part
  const differences = [];
  for (const { events, position } of turns) {
    await animator.play(events, () => {});
    const fresh = dressed(position);
    const wanted = drawn(fresh);
    differences.push(...drawn(board).filter((text, index) => text !== wanted[index]));
    if (board.pieceLayer.children.length !== fresh.pieceLayer.children.length)
      differences.push("stray pieces");
  }
  return differences;
}"""
#: The points that each moving thing passes, as row, column and opacity.
WAYS = """(events) => {
  staged.animator.play(events, () => {});
  const moving = document.getAnimations().map(({ effect }) => effect);
  const way = (effect) => effect.getKeyframes().map(({ transform, opacity }) => {
    const [across, down] = transform.match(/-?[\\d.e-]+(?=%)/g).map(Number);
    const home = (name) => Number(effect.target.style.getPropertyValue(name));
    const point = [home("--r") + down / 100, home("--c") + across / 100];
    return [...point.map((value) => Math.round(value * 10) / 10), Number(opacity)].join(" ");
  });
  const ways = moving.filter(({ target }) => target.matches("#staged :is(.piece, .flight)"));
  return ways.map((effect) => way(effect).filter((point, n, all) => point !== all[n - 1]));
}"""


def stage(page, api, level):
    asked = {"level": level.to_dict()}
    explained, position = (api.post(route, json=asked).json() for route in ("_legend", "position"))
    page.evaluate(STAGE, asked["level"] | position | explained)


@pytest.mark.parametrize("locale", LABELS)
def test_every_piece_and_mark_has_a_label(visit, api, locale):
    page = visit(locale=locale)
    for level, wanted in zip((PIECES, FLOW), LABELS[locale], strict=True):
        stage(page, api, level)
        tiles = Game(level).board
        for (row, col), label in wanted.items():
            found = page.locator(f'#staged .cell[data-at="{row},{col}"]')
            assert found.get_attribute("aria-label") == label.format(tiles[row][col])


def test_play_shows_large_blocks_shells_timers_and_cubes(visit):
    page = visit()
    level = Level(
        ["bed bed bed bed:2 1", "bed bed bed bed 1", "1 2 3 1 2"],
        rules="collapse",
        pieces={"bed": {"size": [2, 2], "layers": 2}, "egg": {"kind": "shell"}},
        covers=[". . . . .", ". . . . .", ". egg . . ."],
        timers=["0 0 0 0 0", "0 0 0 0 0", "0 7 0 0 0"],
    )
    start(page, level.to_dict())
    side = cell(page, (0, 0)).bounding_box()["width"]
    blocks = page.locator("#play .is-piece > svg").filter(visible=True).all()
    assert [round(block.bounding_box()["width"] / side) for block in blocks] == [2, 2]
    assert page.locator("#play .cube .emblem").filter(visible=True).count() == 6
    assert page.locator("#play .timer").filter(visible=True).all_text_contents() == ["7"]
    assert cell(page, (2, 1)).get_attribute("aria-label") == "Tile, Timer 7, egg (shell)"


def test_a_half_made_block_is_drawn_as_broken(visit, api):
    page = visit()
    stage(page, api, PIECES)
    rows = [["safe", "safe", "safe"], ["safe", "safe:6", "?"]]
    page.evaluate("(board) => staged.board.show({ board })", rows)
    parts = page.locator("#staged .piece").evaluate_all("all => all.map((p) => p.dataset.part)")
    assert parts == ["whole", "rest", "broken", "rest", "rest", None]


def combination(pair):
    return Level(["? ? ? ? ?", f"? {pair} ? ?", *["? ? ? ? ?"] * 2], rules="modern", move_limit=1)


def test_the_events_alone_arrive_at_the_engines_position(visit, api):
    page = visit(reduced_motion="no-preference")
    bundled = ("40-chestnuts", "48-salt-mine", "49-clockwork", "50-harvest-fair")
    games = [(level, None) for level in (PIECES, FLOW, COLLAPSE, CASCADING)]
    games += [(tilelab.load(name), None) for name in bundled]
    games += [(TIMED, (0, 2)), (PIECES, (3, 0))]
    pairs = "*p *p", "*p *h", "*p *b", "*p *", "*b *b", "*h *b", "*h *v", "* *"
    games += [(combination(pair), ((1, 1), (1, 2))) for pair in pairs]
    kinds = set()
    for level, first in games:
        game, turns = Game(level, 1), []
        stage(page, api, game.record())
        while game.outcome == "playing" and len(turns) < 4:
            move = first if first and not turns else game.legal_moves()[-1]
            asked = {"level": game.record().to_dict(), "move": move}
            turns.append(api.post("play", json=asked).json())
            kinds |= {event.kind for event in game.play(move).events}
        assert page.evaluate(FOLLOW, turns) == [], level.name
    assert kinds >= {"tap", "fly", "cover", "floor", "carpet", "timer", "tick", "damage", "spread"}


def test_pieces_follow_the_flow_and_propellers_fly(visit, api):
    page = visit(reduced_motion="no-preference")

    def ways(**event):
        stage(page, api, FLOW)
        return page.evaluate(WAYS, [event | {"wave": 1}])

    [bend] = ways(kind="fall", cells=[[4, 2]], to=[[5, 3]])
    assert bend[:3] == ["4 2 1", "5 2 1", "5 3 1"]
    [jump] = ways(kind="fall", cells=[[5, 0]], to=[[0, 1]])
    assert jump[:4] == ["5 0 1", "5.4 0 0", "-0.4 1 0", "0 1 1"]

    stage(page, api, Level(rules="modern", size=(3, 4), flow=["< < < <"] * 3))
    spawn = {"kind": "spawn", "wave": 1, "cells": [[1, 2], [1, 3]], "tiles": ["1", "2"]}
    assert ["1 3.4 0", "1 3 1", "1 2 1"] in [way[:3] for way in page.evaluate(WAYS, [spawn])]

    stage(page, api, level := combination("*p *p"))
    events = [e.to_dict() for e in Game(level).play(((1, 1), (1, 2))).events if e.wave == 1]
    flights = [e["path"] for e in events if e["kind"] == "fly"]
    flown = page.evaluate(WAYS, [e for e in events if e["kind"] in ("fly", "fire")])
    assert len(flights) == 3
    assert [[way[0], way[-1]] for way in flown] == [[f"{r} {c} 1" for r, c in f] for f in flights]
