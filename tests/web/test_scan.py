import base64
import io

import pytest
from PIL import Image
from playwright.sync_api import expect

import tilelab
from tests.web.driving import board, marked, press, saved
from tilelab import Game, Level
from tilelab._render.picture import board_image

#: Hands the page a file, as a drop or a paste does.
DELIVER = """([how, bytes]) => {
  const data = new DataTransfer();
  const content = Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0));
  data.items.add(new File([content], "shot.png", { type: "image/png" }));
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(new (how === "drop" ? DragEvent : ClipboardEvent)(how, options));
}"""


@pytest.fixture(scope="module")
def shot():
    stream = io.BytesIO()
    board_image(Game(Level(rules="link", size=(6, 8), colors=6), 1)).save(stream, "PNG")
    return stream.getvalue()


def deliver(page, how, content):
    page.evaluate(DELIVER, [how, base64.b64encode(content).decode()])


def test_a_dropped_picture_is_corrected_and_solved_on_its_own_tiles(visit, shot):
    page, read = visit(), [list(row) for row in tilelab.scan(shot, rules="link").board]
    deliver(page, "drop", shot)
    page.locator(".scanner [name=rules]").select_option("link")
    twins = [(r, c) for r, row in enumerate(read) for c, kind in enumerate(row) if kind == "1"][:2]
    for row, col in twins:
        page.locator(f'.shot [data-at="{row},{col}"]').click()
        page.locator(".picker").get_by_label("Empty").click()
        read[row][col] = "."
    press(page, "Solve")
    expect(page.locator(".verdict b")).to_have_text("Solved in 23 moves.")
    expect(page.locator("#watch .piece img.photo")).to_have_count(46)
    assert board(page) == read

    expect(page.locator("#watch .cell.hinted")).to_have_count(2)
    game = Game(Level(read, rules="link"))
    game.play(marked(page, "hinted"))
    press(page, "Step forward")
    expect(page.locator(".transport output")).to_have_text("1 / 23")
    assert board(page) == game.board
    press(page, "Correct the reading")
    expect(page.locator(".shot button")).to_have_count(48)


def test_marking_the_board_chooses_between_two(visit):
    left, right = (board_image(Game(Level(rules="link", size=(n, 6)))) for n in (6, 4))
    both, stream = Image.new("RGB", (3 * left.width, left.height), "grey"), io.BytesIO()
    both.paste(left)
    both.paste(right, (2 * left.width, 0))
    both.save(stream, "PNG")
    page = visit()
    deliver(page, "paste", stream.getvalue())
    page.locator(".scanner [name=rules]").select_option("link")
    expect(page.locator(".scanner .spinner")).to_have_count(0)
    expect(page.locator(".shot button").first).to_be_visible()
    press(page, "Mark the board")
    picture = page.locator(".cropper")
    box = picture.bounding_box()
    start, end = {"x": box["width"] / 2, "y": 1}, {"x": box["width"] - 1, "y": box["height"] - 1}
    picture.drag_to(picture, source_position=start, target_position=end)
    expect(page.locator(".shot button")).to_have_count(24)


def test_a_reading_that_cannot_be_played_stays_open_to_be_corrected(visit):
    stream = io.BytesIO()
    board_image(Game(Level(rules="line", size=(7, 7), colors=5))).save(stream, "PNG")
    page = visit()
    deliver(page, "drop", stream.getvalue())
    page.locator(".scanner [name=rules]").select_option("line")
    for col in range(3):
        page.locator(f'.shot [data-at="0,{col}"]').click()
        page.locator('.picker [aria-label="Tile 1"]').click()
    press(page, "Solve")
    expect(page.locator(".scanner .problem")).to_contain_text("already holds a match")
    expect(page.locator(".shot button")).to_have_count(49)


def test_a_picture_pasted_into_open_is_given_gravity(visit, shot, tmp_path):
    page = visit()
    press(page, "Open")
    deliver(page, "paste", shot)
    page.locator(".scanner [name=rules]").select_option("link")
    page.locator(".scanner summary").click()
    page.locator(".scanner").get_by_label("Gravity").select_option("left")
    press(page, "Play")
    expect(page.locator("dialog")).to_have_count(0)
    assert tilelab.load(saved(page, "Save record", tmp_path)).options == {"gravity": "left"}
    deliver(page, "paste", shot)
    page.locator(".scanner [name=rules]").select_option("link")
    expect(page.locator(".scanner").get_by_label("Gravity")).to_have_value("none")


def test_a_refused_size_keeps_the_reading_and_its_corrections(visit, shot):
    page = visit()
    deliver(page, "drop", shot)
    page.locator(".scanner [name=rules]").select_option("link")
    corner, size = page.locator('.shot [data-at="0,0"]'), page.get_by_label("Rows × columns")
    corner.click()
    page.locator(".picker").get_by_label("Empty").click()
    refusals = {"8": "such as 8 × 18", "5000x2": "Rows × columns: ", "6x8x2": "such as 8 × 18"}
    for entered, words in refusals.items():
        size.fill(entered)
        size.press("Enter")
        expect(page.locator(".scanner .problem")).to_contain_text(words)
        expect(size).to_have_value(entered)
        expect(corner).to_have_accessible_name("Empty")
    size.fill("６ × 8")
    size.press("Enter")
    expect(page.locator(".scanner .problem")).to_have_count(0)
    expect(corner).to_have_accessible_name("Empty")


def test_a_pasted_file_that_is_no_picture_is_explained(visit, shot):
    page = visit()
    deliver(page, "paste", shot[:200])
    expect(page.locator(".scanner .problem")).not_to_be_empty()
    expect(page.locator(".scanner .primary")).to_be_disabled()


def test_the_route_chooses_the_rules_that_a_picture_shows(api):
    stream = io.BytesIO()
    board_image(Game(Level(rules="link", size=(6, 10), colors=15), 1)).save(stream, "PNG")
    level = api.post("scan", content=stream.getvalue()).json()["level"]
    assert (level["rules"], level["meta"]["rules_guessed"]) == ("link", True)


@pytest.mark.parametrize(
    "query", ["rules=chess", "rules=link&size=0x0", "rules=link&crop=9999,0,0,1"]
)
def test_bad_scan_requests_get_a_reason(api, shot, query):
    response = api.post(f"scan?{query}", content=shot)
    assert (response.status_code, bool(response.json()["error"])) == (422, True)
