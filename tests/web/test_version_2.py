"""Version 2 levels, through the API and on the page."""

from playwright.sync_api import expect

import tilelab
from tests.showcase import COLLAPSE, FLOW, PIECES, TIMED
from tests.web.driving import at_rest, board, cell, click_move, paste, press, saved, start
from tests.web.test_design import design, enter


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


def test_the_page_plays_watches_and_keeps_a_version_2_level(visit, tmp_path):
    page = visit()
    for level, unshown in (PIECES, "covers, floors"), (FLOW, "carpet, timers"), (COLLAPSE, ""):
        game = tilelab.Game(level.replace(seed=1))
        start(page, game.level.to_dict())
        notes = page.locator("#play .shortfalls").all_inner_texts()
        assert [unshown in note for note in notes] == [True] * bool(unshown)
        if level is PIECES:  # a booster fires on its second click
            click_move(page, ((1, 2), (1, 2)))
            game.play((1, 2))
        click_move(page, game.play(game.legal_moves()[-1]).move)
        assert board(page) == game.board

    paste(page, TIMED.replace(moves=[(0, 2)]).to_dict(), "Play")
    expect(page.locator("#play .ending")).to_contain_text("A timer ran out")
    press(page, "Try again")
    at_rest(page)
    press(page, "Solve from here")
    expect(page.locator(".verdict")).to_contain_text("score")
    press(page, "Levels")
    expect(page.locator("dialog option[value=collapse]")).to_have_text("Tap to collapse")

    page = design(visit, PIECES.to_dict())
    expect(page.locator(".settings .shortfalls")).to_contain_text("are kept")
    press(page, "Bomb")
    cell(page, (0, 0)).click()
    enter(page, "goal mailbox", "7")
    enter(page, "rows", "8")
    wanted = PIECES.to_dict() | {"name": "Pond"}
    wanted["goals"]["pieces"]["mailbox"] = 7
    changed = tilelab.Level(**wanted).replace(
        board=[["*b", *PIECES.board[0][1:]], *PIECES.board[1:], ["?"] * 7],
        covers=[*PIECES.covers, ["."] * 7],
        floors=[*PIECES.floors, ["."] * 7],
    )
    assert tilelab.load(saved(page, "Download", tmp_path)) == changed
