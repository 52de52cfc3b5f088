"""What the browser tests share. SCREENSHOTS names a folder in which `fits` saves each screen."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=int(os.environ.get("PATIENCE_MS", 90_000)))
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 380, "height": 740}
# Headless Chromium has no screen to keep awake, so the wake lock is counted and not taken.
WATCH = """window.spoken = [];
window.wakeLocks = 0;
if (isSecureContext) navigator.wakeLock.request = async () => (wakeLocks++, (window.lock = { released: false }));
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...when) {
  const loud = this.buffer.getChannelData(0).reduce((most, sample) => Math.max(most, sample), 0);
  spoken.push({ seconds: this.buffer.duration, running: this.context.state, loud });
  start.apply(this, when);
};"""
TOO_SMALL = """() => [...(document.querySelector(":modal") ?? document).querySelectorAll(
  "button, select, summary, nav a, a.button, label, input:not(label *)")]
  .filter((control) => control.checkVisibility() && !control.matches("label[for]"))
  .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
  .map((control) => control.outerHTML)"""


def pages_in(browser):
    """For a fixture: yields a function that opens a page, and then checks that none had an error or left loopback."""
    trouble, context = [], browser.new_context(viewport=LAPTOP)
    context.add_init_script(WATCH)
    context.on("weberror", lambda error: trouble.append(error.error.stack))
    context.on("response", lambda reply: reply.status >= 500 and trouble.append(reply.url))
    context.on(
        "request", lambda request: request.url.startswith(("http://127.0.0.1:", "blob:")) or trouble.append(request)
    )

    def opened(address):
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    yield opened
    context.close()
    assert trouble == [], trouble


def fits(page, name):
    """Checks that nothing spills out sideways, and that every control is big enough, on a phone and on a laptop."""
    page.wait_for_load_state()  # a page's text can be found before its styles have come
    for size in (PHONE, LAPTOP):
        page.set_viewport_size(size)
        spills = "[...document.querySelectorAll('html, dialog')].some((e) => e.scrollWidth > e.clientWidth)"
        if folder := os.environ.get("SCREENSHOTS"):
            whole = size is PHONE and not page.locator("dialog[open]").count()
            page.screenshot(path=Path(folder, f"{name}-{size['width']}.png"), full_page=whole)
        assert not page.evaluate(spills), (name, size)
        assert (small := page.evaluate(TOO_SMALL)) == [], (name, size, small)


def tab_to(page, selector):
    for _ in range(80):
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"{selector} cannot be reached by keyboard")


def type_into(page, selector, text):
    tab_to(page, selector)
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
