"""The page's main jobs in Firefox, driven by Marionette.

Playwright needs a build of its own, or commands that Firefox ESR does not have.
"""

import json
import os
import shutil
import socket

import pytest

import tilelab
from tests.showcase import PIECES
from tests.web.conftest import PATIENCE_SECONDS
from tilelab import Game, Level

try:
    from marionette_driver import Wait
    from marionette_driver.errors import StaleElementException
    from marionette_driver.marionette import Marionette
except ModuleNotFoundError:  # also from Python 3.13, which lacks the telnetlib that it imports
    Marionette = None

TURNED_OFF = """
    app.normandy.enabled app.shield.optoutstudies.enabled app.update.auto app.update.enabled
    browser.discovery.enabled browser.newtab.preload browser.newtabpage.enabled
    browser.newtabpage.activity-stream.feeds.system.topstories
    browser.newtabpage.activity-stream.feeds.topsites browser.newtabpage.activity-stream.telemetry
    browser.newtabpage.activity-stream.showSponsoredTopSites browser.region.update.enabled
    browser.safebrowsing.blockedURIs.enabled browser.safebrowsing.downloads.enabled
    browser.safebrowsing.downloads.remote.enabled browser.safebrowsing.malware.enabled
    browser.safebrowsing.phishing.enabled browser.search.suggest.enabled browser.search.update
    browser.topsites.contile.enabled browser.translations.enable browser.urlbar.quicksuggest.enabled
    datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled
    datareporting.usage.uploadEnabled dom.push.connection.enabled
    extensions.blocklist.enabled extensions.getAddons.cache.enabled
    extensions.systemAddon.update.enabled extensions.update.enabled
    identity.fxaccounts.enabled media.gmp-manager.updateEnabled
    messaging-system.rsexperimentloader.enabled network.captive-portal-service.enabled
    network.connectivity-service.enabled network.predictor.enabled network.prefetch-next
    toolkit.telemetry.enabled toolkit.telemetry.unified
"""
BLANKED = """
    app.normandy.api_url browser.region.network.url datareporting.healthreport.documentServerURI
    browser.safebrowsing.provider.mozilla.updateURL extensions.webservice.discoverURL
    media.gmp-manager.url toolkit.telemetry.server
"""
#: Firefox is to talk to the tests' server alone, which it reaches by address.
PREFERENCES = {
    **dict.fromkeys(TURNED_OFF.split(), False),
    **dict.fromkeys(BLANKED.split(), ""),
    "app.update.disabledForTesting": True,
    "network.dns.disabled": True,
    "network.http.speculative-parallel-limit": 0,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "security.OCSP.enabled": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "telemetry.fog.test.localhost_port": -1,
    "intl.accept_languages": "en-GB",
    "ui.prefersReducedMotion": 1,
}


class Page:
    """The page in Firefox. A selector means the last element on show that matches it."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def wait(self, condition, what):
        return Wait(self.driver, PATIENCE_SECONDS).until(lambda _: condition(), message=what)

    def find(self, selector, text=""):
        script = """const [selector, text] = arguments;
          return [...document.querySelectorAll(selector)].findLast((element) =>
            element.checkVisibility() && !element.disabled &&
            (!text || [element.textContent.trim(), element.ariaLabel].includes(text)))"""
        found = lambda: self.driver.execute_script(script, [selector, text])  # noqa: E731
        return self.wait(found, f"no {selector} {text}")

    def press(self, name):
        # The page may draw a button anew between the finding and the click.
        retrying = Wait(self.driver, PATIENCE_SECONDS, ignored_exceptions=StaleElementException)
        retrying.until(lambda _: self.find("button, a", name).click() or True)

    def click_cell(self, row, col):
        cell = self.find(f'main .cell[data-at="{row},{col}"]')
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.click(element=cell).perform()

    def paste(self, text, action):
        self.press("Open")
        area = self.find("dialog textarea")
        self.driver.execute_script("arguments[0].value = arguments[1]", [area, text])
        self.press(action)

    def shows(self, board):
        script = """return [...document.querySelectorAll("main:not([hidden]) [role=row]")]
          .map((row) => [...row.children].map((cell) => cell.dataset.text))"""
        self.wait(lambda: self.driver.execute_script(script) == board, f"no board {board}")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None or Marionette is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "these tests need marionette-driver, and Firefox on PATH (on Debian: firefox-esr)"
        )
    folder, downloads = map(tmp_path_factory.mktemp, ("firefox", "downloads"))
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with pytest.MonkeyPatch.context() as patch:
        # A release build ignores services.settings.server without this.
        patch.setenv("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1")
        driver = Marionette(
            bin=os.path.realpath(path),
            app="fxdesktop",
            port=port,
            headless=True,
            prefs=PREFERENCES | saving,
            workspace=str(folder),
            gecko_log=str(folder / "gecko.log"),
        )
    try:
        driver.start_session()
        yield Page(driver, downloads)
    finally:
        driver.cleanup()
        driver.instance.profile.cleanup()  # or it is tried as Python exits, and fails


@pytest.fixture
def page(firefox, url):
    firefox.driver.navigate(url)
    firefox.find("#play .cell")
    yield firefox
    assert [n.text for n in firefox.driver.find_elements("css selector", ".notice.error")] == []


def test_a_swap_a_link_and_a_version_2_move_are_played(page):
    for level in Level(rules="classic", size=(6, 6)), Level(rules="link", size=(4, 4)), PIECES:
        game = Game(level.replace(seed=1))
        page.paste(json.dumps(game.level.to_dict()), "Play")
        page.shows(game.board)
        page.find('#play .cells[aria-busy="false"]')
        pair = next(move for move in game.legal_moves() if isinstance(move[0], tuple))
        for cell in game.play(pair).move:
            page.click_cell(*cell)
        page.shows(game.board)


def test_a_grid_is_solved_and_watched(page):
    page.paste("1 2 3\n1 2 3", "Solve")
    page.find(".verdict", "Solved in 3 moves.")
    page.find(".transport output", "3 / 3")
    page.press("Step back")
    page.find(".transport output", "2 / 3")
    page.driver.actions.sequence("key", "keyboard").send_keys(" ").perform()
    page.shows([["."] * 3] * 2)


def test_a_file_is_opened_painted_measured_kept_and_downloaded(page, tmp_path):
    board = [["?"] * 5 for _ in range(5)]
    level = {"rules": "line", "board": board, "move_limit": 3, "goals": {"score": 200}}
    (path := tmp_path / "pond.json").write_text(json.dumps(level))
    page.press("Design")
    page.find("#design .cell")
    page.press("Open")
    picker = page.driver.find_element("css selector", "dialog [type=file]")
    page.driver.execute_script("arguments[0].hidden = false", [picker])  # or it takes no keys
    picker.send_keys(str(path))
    page.shows(board)
    page.press("Hole")
    page.click_cell(0, 0)
    board[0][0] = "#"
    page.shows(board)
    assert page.find('.report:not([data-state="stale"]) .total').text.endswith("%")
    page.driver.refresh()
    page.shows(board)
    page.press("Download")
    saved = page.downloads / "pond.json"
    page.wait(lambda: saved.exists() and saved.stat().st_size, "no download")
    assert tilelab.load(saved) == Level(**level)
