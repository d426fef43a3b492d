import signal
import socket
import subprocess
import sys

import httpx
from playwright.sync_api import expect

from tilelab._cli.app import run


def test_serve_prints_its_address_opens_the_file_and_stops_on_ctrl_c(browser, tmp_path):
    (tmp_path / "grid.txt").write_text("1 1\n2 2\n")
    command = ["serve", tmp_path / "grid.txt", "--rules", "link", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "tilelab", *command], **pipes) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            page = browser.new_page()
            page.goto(url)
            expect(page.locator("#play .piece")).to_have_count(4)
            assert httpx.get(f"{url}api/_status", trust_env=False).json()["compiling"] is False
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1]
        finally:
            server.kill()


def test_a_port_in_use_is_reported(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(["serve", "--no-browser", "--port", str(taken.getsockname()[1])]) == 2
    assert "is in use" in capsys.readouterr().err
