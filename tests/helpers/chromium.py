"""Starts a real browser."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.helpers.command import need


@contextmanager
def chromium(*flags):
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    need(path, "no browser: install chromium")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--mute-audio"]
        yield playwright.chromium.launch(executable_path=path, args=[*quiet, *flags])
