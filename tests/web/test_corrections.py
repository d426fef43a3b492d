"""What the page does with a reading. The tests give the readings, so none depends on the reader."""

import io
from urllib.parse import parse_qs, urlsplit

from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.web.driving import board, marked, press
from tests.web.test_scan import deliver
from tilelab import Game, Level
from tilelab._scan.following import near_together

SIDE = 40
NEEDS_RULES = {
    "error": "which game?",
    "messages": {"/error": {"code": "scan_needs_rules", "params": {}}},
}
PIXEL = "canvas => [...canvas.getContext('2d').getImageData(48, 48, 1, 1).data].slice(0, 3)"


def reading(rows, rules="link", x=0, y=0, **meta):
    grid = {"x": x, "y": y, "cell_width": SIDE, "cell_height": SIDE}
    meta = {"doubtful": [], "grid": grid, "image": {"width": 240, "height": 240}} | meta
    return {"level": {"rules": rules, "board": [row.split() for row in rows], "meta": meta}}


def scan(page, *answers, picture=None):
    """Drop a picture, whose scans get these answers in turn. Returns the queries, as they come."""
    queries, stream = [], io.BytesIO()

    def answer(route):
        body = answers[len(queries)]
        queries.append(parse_qs(urlsplit(route.request.url).query))
        route.fulfill(status=422 if "error" in body else 200, json=body)

    page.route("**/api/scan*", answer)
    (picture or Image.new("RGB", (240, 240), "teal")).save(stream, "PNG")
    deliver(page, "drop", stream.getvalue())
    return queries


def correct(page, at, choice, view="shot"):
    page.locator(f'.{view} [data-at="{at}"]').click()
    page.locator(".picker").get_by_role("button", name=choice, exact=True).click()


def expect_tiles(page, texts):
    expect(page.locator(".shot small")).to_have_text(texts.split())


def test_the_rules_are_asked_for_and_the_next_picture_chooses_its_own(visit):
    page, rules = visit(), ".scanner [name=rules]"
    tap, link = reading(["1 1", "2 2"], "samegame"), reading(["1 2", "1 2"], rules_guessed=True)
    queries = scan(page, NEEDS_RULES, tap)
    expect(page.locator(".scanner .question")).to_contain_text("which game this is")
    page.locator(rules).select_option("samegame")
    expect_tiles(page, "1 1 2 2")
    expect(page.locator(".scanner")).not_to_contain_text("It looks like")
    later = scan(page, link)
    expect_tiles(page, "1 2 1 2")
    expect(page.locator(rules)).to_have_value("link")
    expect(page.locator(".scanner")).to_contain_text("It looks like")
    assert queries + later == [{}, {"rules": ["samegame"]}, {}]


def test_odd_counts_in_a_picture_are_a_misread_and_no_verdict(visit):
    page = visit()
    scan(page, reading(["1 1 2", "3 3 4"]))
    press(page, "Solve")
    expect(page.locator("#watch .verdict")).to_contain_text("Correct the reading first")
    expect(page.locator("#watch .verdict")).to_contain_text("probably misread: look at 0,2 1,2")


def test_corrections_outlast_other_rows_and_kinds_and_a_reload(visit):
    page = visit()
    first = reading(["1 2 3", "1 2 4", "5 5 5"], x=SIDE, y=SIDE, doubtful=[[1, 2]])
    higher = reading(["1 1 1", "2 3 4", "2 3 5"], x=SIDE, doubtful=[[2, 2]])
    scan(page, first, higher)
    expect(page.locator(".scanner")).to_contain_text("3 kinds have an odd number")
    expect(page.locator(".kinds .odd [data-at]")).to_have_count(5)
    correct(page, "1,2", "Tile 3", "kinds")
    correct(page, "2,0", "Empty")
    expect_tiles(page, "1 2 3 1 2 3 5 5")
    expect(page.locator(".scanner .warning")).to_have_count(0)

    press(page, "Mark the board")
    picture = page.locator(".cropper")
    picture.drag_to(picture, source_position={"x": 5, "y": 5})
    for _ in "before a reload", "after it":
        expect_tiles(page, "1 1 1 2 3 4 2 3 4")
        expect(page.locator(".scanner")).to_contain_text("One corrected cell does not fit")
        expect(page.locator(".shot .doubtful")).to_have_count(0)
        page.reload()
    page.locator('.kinds [data-kind="1"] > button').click()
    press(page, "Wall")
    press(page, "Solve")
    expect(page.locator(".verdict")).to_have_text("Solved in 3 moves.")
    page.reload()
    press(page, "Correct the reading")
    expect_tiles(page, "# # # 2 3 4 2 3 4")
    press(page, "Undo")
    expect_tiles(page, "1 1 1 2 3 4 2 3 4")
    press(page, "Close")
    press(page, "Open")
    press(page, "Back to the last screenshot")
    expect_tiles(page, "1 1 1 2 3 4 2 3 4")


def test_the_cells_of_a_photograph_lie_on_its_perspective(visit):

    def place(u, v):
        """A point of the unit square, on a screen that turns away to the right."""
        return [(10 + 400 * u) / (1 + u), (10 + 200 * v) / (1 + u)]

    colors = {(0, 0): (255, 0, 0), (0, 1): (0, 255, 0), (1, 0): (0, 0, 255), (1, 1): (255, 255, 0)}
    picture = Image.new("RGB", (240, 240))
    for (row, col), color in colors.items():
        ImageDraw.Draw(picture).circle(place(col / 2 + 0.25, row / 2 + 0.25), 4, color)
    corners = [place(0, 0), place(1, 0), place(1, 1), place(0, 1)]
    page = visit()
    scan(page, reading(["1 2", "1 2"], corners=corners), picture=picture)
    for (row, col), color in colors.items():
        assert page.locator(f'.kinds [data-at="{row},{col}"] canvas').evaluate(PIXEL) == [*color]


def test_a_verdict_and_a_hint_own_up_to_doubtful_tiles_wherever_they_fall(visit):
    page = visit()
    scan(page, reading(["1 2", "3 3", "3 3"], "samegame", doubtful=[[0, 1]]))
    press(page, "Solve")
    expect(page.locator(".verdict .warning")).to_contain_text("rests on a doubtful cell")
    assert marked(page, "doubtful") == [(0, 1)]
    press(page, "Step forward")
    expect(page.locator("#watch .cell.doubtful")).to_have_attribute("data-at", "2,1")

    scan(page, reading(["1 2", "1 2"], doubtful=[[1, 0]]))
    expect_tiles(page, "1 2 1 2")
    press(page, "Play")
    expect(page.locator("#play .photo")).to_have_count(4)
    press(page, "Hint")
    expect(page.locator(".notices")).to_contain_text("rests on a doubtful cell")
    expect(page.locator("#play .cell.doubtful")).to_have_attribute("data-at", "1,0")


def test_a_match_3_picture_is_promised_nothing(visit):
    page, rows = visit(), ["1 2 1 3", "3 1 4 2", "2 4 3 4"]
    scan(page, reading(rows, "line", specials=[[0, 0]], doubtful=[[0, 0]]))
    expect(page.locator(".scanner")).to_contain_text("looks special is read as a plain colour")
    press(page, "Solve")
    expect(page.locator(".verdict b")).to_contain_text("on average, over many made-up refills")
    expect(page.locator(".transport output")).to_have_text("0 / 1")
    expect(page.locator(".verdict")).to_contain_text("looks special")
    expect(page.locator(".verdict.good")).to_have_count(0)
    assert board(page) == [row.split() for row in rows]
    press(page, "Play from here")
    expect(page.locator("#play .photo")).to_have_count(12)
    press(page, "Hint")
    expect(page.locator(".notices")).to_contain_text("new tiles are unknown")


def test_the_page_gets_a_pictures_link_pairs_in_the_order_to_follow(api):
    dealt = Game(Level(rules="link", size=(6, 8), colors=6), 1).board
    level = reading([" ".join(row) for row in dealt])["level"]
    plain, ordered = (
        api.post(route, json={"level": level}).json()["moves"]
        for route in ("solve", "_solve?search=1")
    )
    start = Game(Level(**level))
    moves = Level(**level, moves=plain).moves
    assert Level(**level, moves=ordered).moves == tuple(near_together(start, moves)) != moves
