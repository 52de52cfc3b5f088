"""Runs the real `referee` command."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

PATIENCE = float(os.environ.get("UNTIL_SECONDS", 120))
COMMAND = [sys.executable, "-m", "referee"]


def referee(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options)


@contextmanager
def running(*arguments, **options):
    """Yields the process and the address of its page."""
    command = [*COMMAND, *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, encoding="utf-8", **options) as process:
        try:
            yield process, next(found[1] for line in process.stdout if (found := re.search(r"page is at (\S+)", line)))
        finally:
            process.kill()


def until(condition, seconds=PATIENCE, poll=0.05):
    """Waits for something to come true, and returns it."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(poll)
    return answer


def refused(run, *words):
    """Checks for one plain sentence that has these words in it."""
    assert run.returncode == 1, run.stderr
    assert len(run.stderr.strip().splitlines()) == 1, run.stderr
    for word in words:
        assert word in run.stderr


def need(present, why):
    """Skips without something optional, except in CI, which installs it all."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why)
