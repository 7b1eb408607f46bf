"""A real server on loopback, and a real Chromium to look at it."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright import sync_api

ROOT = Path(__file__).parent.parent
PATIENCE = 30_000  # Milliseconds.
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command=(sys.executable, "-m", "mlreplay", "--no-browser", "--port"), cwd=ROOT, env=None):
    """`command` ends with the option that takes the port."""
    port = free_port()
    server = subprocess.Popen([*command, str(port)], cwd=cwd, env=env, stdout=subprocess.DEVNULL)
    try:
        while not answers(port):
            assert server.poll() is None, "the server did not start"
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


def answers(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def chromium_on_path():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def chromium():
    """The one on PATH, or else Playwright's own."""
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_on_path())


def step_of(page):
    return int(page.get_attribute("[data-player]", "data-step"))


def steps_of(page):
    return int(page.get_attribute("[data-player]", "data-steps"))


def at_step(page, step):
    page.wait_for_selector(f'[data-player][data-step="{step}"]')


def scrub(page, step):
    page.locator(".scrubber input").fill(str(step))
    at_step(page, step)


OVERFLOWING = """() => [...document.querySelectorAll('.screen .told, .screen .panel .body')].flatMap((part) => {
    const [wide, tall] = [part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight];
    const name = part.closest('.panel')?.querySelector('figcaption').textContent ?? 'sentence and formulas';
    const long = part.querySelector(':scope > table, .layer');
    const spills = (wide > 4 && !part.querySelector('.layer')) || (tall > 4 && !long);
    return spills ? [`${name}: ${wide}×${tall}`] : [];
})"""


def overflowing(page):
    """What does not fit on the screen without scrolling, apart from tables, which may be long."""
    return page.evaluate(OVERFLOWING)


def open_lesson(page, link):
    page.goto(link if "lang=" in link else f"{link}{'&' if '?' in link else '?'}lang=en")
    page.wait_for_selector(":is(.st-key-player, main[data-module]) [data-step]")  # Streamlit, if any, has started too.


def expect(locator):
    """Playwright's, with patience for a busy machine."""
    sync_api.expect.set_options(timeout=PATIENCE)
    return sync_api.expect(locator)


def pixel_of(page, x, y):
    """Where the first plot draws a point of the data's plane."""
    return page.evaluate(
        """([x, y]) => {
            const plot = document.querySelector('.plot .layer');
            const [{ left, top }, { xaxis, yaxis }] = [plot.getBoundingClientRect(), plot._fullLayout];
            return [left + xaxis._offset + xaxis.l2p(x), top + yaxis._offset + yaxis.l2p(y)];
        }""",
        [x, y],
    )
