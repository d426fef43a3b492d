import os
import shutil
import threading

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tilelab._web.server import Server

#: Long, because a first answer may wait for kernels to compile. Tests wait on conditions.
PATIENCE_SECONDS = int(os.environ.get("PAGE_PATIENCE", "300"))
#: Small, since the browser draws without a graphics card.
DESKTOP = {"width": 1120, "height": 600}
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Each new window would otherwise load pages for its own address bar, which takes a second.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
    "AutofillServerCommunication,MediaRouter,OptimizationHints,PaintHolding,Translate",
]


@pytest.fixture(scope="package")
def url():
    server = Server("127.0.0.1", 0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    yield server.url
    server.stop()
    thread.join()


@pytest.fixture(scope="package")
def api(url):
    with httpx.Client(base_url=f"{url}api/", timeout=PATIENCE_SECONDS, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    """One for each module, since Playwright keeps an event loop running on the tests' thread."""
    path = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "the page's tests need Chromium on PATH (on Debian: apt-get install chromium)"
        )
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=BROWSER_FLAGS)


@pytest.fixture
def visit(browser, url):
    """Opens the page as a new user. The test fails on a console error or an outside request."""
    contexts, faults = [], []

    def note_error(message):
        # Chromium logs every refusal, and bad input is meant to get this one.
        if message.type == "error" and "status of 422" not in message.text:
            faults.append(message.text)

    def note_request(request):
        if not request.url.startswith((url, "blob:", "data:")):
            faults.append(request.url)

    def open_page(mode="play", **options):
        usual = {"reduced_motion": "reduce", "locale": "en-GB", "viewport": DESKTOP}
        contexts.append(browser.new_context(**usual | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("console", note_error)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note_request)
        page.goto(f"{url}#{mode}")
        page.locator(f"#{mode} .cell").first.wait_for(state="attached")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
