"""Using the page as a person does, and reading what it shows."""

import json

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).filter(visible=True).last.click()


def cell(page, at):
    return page.locator(f'main:not([hidden]) .cell[data-at="{at[0]},{at[1]}"]')


def marked(page, mark):
    found = page.locator(f"main:not([hidden]) .cell.{mark}")
    return [
        tuple(at)
        for at in found.evaluate_all("cells => cells.map(c => JSON.parse(`[${c.dataset.at}]`))")
    ]


def at_rest(page):
    expect(page.locator("main:not([hidden]) .cells")).to_have_attribute("aria-busy", "false")


def board(page):
    return page.locator("main:not([hidden]) [role=row]").evaluate_all(
        "rows => rows.map(row => [...row.children].map(cell => cell.dataset.text))"
    )


def figure(page, name):
    return page.locator(f'main:not([hidden]) [data-figure="{name}"] b')


def paste(page, level, action):
    """Enter a level, or any text, in the Open dialog, and press one of its buttons."""
    press(page, "Open")
    page.locator("dialog textarea").fill(level if isinstance(level, str) else json.dumps(level))
    press(page, action)


def start(page, level):
    paste(page, level, "Play")
    expect(page.locator("dialog")).to_have_count(0)
    at_rest(page)


def click_move(page, move):
    for at in move if isinstance(move[0], tuple | list) else [move]:
        cell(page, at).click()
    at_rest(page)


def saved(page, button, folder):
    with page.expect_download() as download:
        press(page, button)
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def open_files(page, texts):
    """Choose files, given by name, in the Open dialog."""
    press(page, "Open")
    files = [
        {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}
        for name, text in texts.items()
    ]
    page.locator("dialog input[type=file]").set_input_files(files)
