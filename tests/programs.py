"""Running compilers and other programs that a test depends on."""

import os
import shutil
import subprocess

import pytest


def need(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this needs {missing} on PATH")


def run(*command, status=0, input=None):
    ended = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", input=input
    )
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended
