"""Timings in Chromium: from the input event's own time stamp to just after the paint that shows its result."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser, Page

from tests.browsing import at_step, open_lesson, serving, steps_of

PRESSES, PAUSE_MS = 9, 500  # Long enough for the last step's motion to end.
# `state` lists what the page shows. The watch stops once every part of it is new.
STOPWATCH = """([state, event]) => {
    const read = new Function(`return ${state}`);
    const before = read();
    window.timed = new Promise((done, fail) => addEventListener(event, ({ timeStamp }) => {
        setTimeout(() => fail(new Error("nothing changed")), 30000);
        const stop = () => done(performance.now() - timeStamp);
        const look = () => {
            if (!read().every((part, i) => part && part !== before[i])) return requestAnimationFrame(look);
            // Neither can run until this frame is painted.
            scheduler.postTask(stop, { priority: "user-blocking" });
            requestAnimationFrame(stop);
        };
        requestAnimationFrame(look);
    }, { capture: true, once: true }));
}"""
OPENED = """(selector) => new Promise((done) => {
    const look = () => document.querySelector(selector) ? done(performance.now()) : requestAnimationFrame(look);
    look();
})"""
TOOLBAR = ".st-key-player [data-step]"  # Streamlit has drawn the rest of the page around the player.
LINE = "document.querySelector('.js-line')?.getAttribute('d')"
BASELINE = f"[{LINE}, ...['.katex', 'tbody'].map((part) => document.querySelector(part)?.textContent)]"
STEP = "[document.querySelector('[data-player]').dataset.step]"
RUN = "[document.querySelector('.said:not(:empty)')]"


def timed(page: Page, state: str, event: str, act: Callable[[], None]) -> float:
    page.evaluate(STOPWATCH, [state, event])
    act()
    return page.evaluate("timed")


def repeated(page: Page, state: str, event: str, act: Callable[[int], None], presses: int = PRESSES) -> float:
    times = []
    for press in range(presses):
        page.wait_for_timeout(PAUSE_MS + 3 * press)  # Not in time with the screen's refresh.
        times.append(timed(page, state, event, lambda: act(press)))  # noqa: B023
    return median(times)


def opening(page: Page, address: str, selector: str) -> float:
    page.goto(address, wait_until="commit")
    return page.evaluate(OPENED, selector)


@contextmanager
def new_page(browser: Browser) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(90_000)
        yield context.new_page()


def first_visit(browser: Browser, address: str, selector: str) -> float:
    """With nothing in the browser's cache."""
    times = []
    for _ in range(5):
        with new_page(browser) as page:
            times.append(opening(page, address, selector))
    return median(times)


def warm_up(page: Page, address: str, selector: str) -> None:
    for _ in range(4):  # Chromium takes three visits to cache compiled scripts.
        opening(page, address, selector)
        page.wait_for_timeout(700)


def baseline(browser: Browser) -> dict[str, dict[int, float]]:
    """By rows, where 0 is a textbook's three."""
    script = Path(__file__).with_name("baseline.py")
    quiet = ["--server.headless=true", "--browser.gatherUsageStats=false", "--logger.hideWelcomeMessage=true"]
    command = [sys.executable, "-m", "streamlit", "run", script, *quiet, "--server.address=127.0.0.1", "--server.port"]
    found: dict[str, dict[int, float]] = defaultdict(dict)
    # From an empty folder, so that Streamlit's defaults apply and not ours.
    with TemporaryDirectory() as folder, serving(command, folder) as address, new_page(browser) as page:
        warm_up(page, address, ".js-line")
        found["open"][0] = median(opening(page, address, ".js-line") for _ in range(9))
        found["first visit"][0] = first_visit(browser, address, ".js-line")
        for rows in (0, 200, 2_000):
            opening(page, f"{address}/?rows={rows or 3}", ".katex")
            page.get_by_role("button", name="Next").hover()
            found["step"][rows] = repeated(page, BASELINE, "pointerup", lambda _: click(page), 21)
            found["tab MB"][rows] = megabytes("--type=renderer")
            opening(page, f"{address}/?rows={rows or 3}&slider=1", ".slider-rail-touch-rect")
            page.wait_for_timeout(1000)
            found["slider"][rows] = slider(page)
    return found


def click(page: Page) -> None:
    page.mouse.down()
    page.mouse.up()


def slider(page: Page) -> float:
    rail = page.locator(".slider-rail-touch-rect").bounding_box()
    assert rail

    def press(number: int) -> None:
        page.mouse.click(rail["x"] + rail["width"] * (number + 2) / 25, rail["y"] + 8)

    return repeated(page, f"[{LINE}]", "pointerdown", press, 21)


def floor(page: Page, link: str) -> float:
    """A step with every panel hidden: the wait for the screen's refresh."""
    open_lesson(page, link)
    page.add_style_tag(content=".told, .stage, .side { display: none !important; }")
    return repeated(page, STEP, "keydown", lambda _: page.keyboard.press("ArrowRight"), 31)


def lesson(page: Page, link: str, data: Path | None, setting: tuple[str, str] | None) -> dict[str, float]:
    found = {}
    if data is None:
        found["open"] = opening(page, link, "[data-step]")
        found["toolbar"] = page.evaluate(OPENED, TOOLBAR)
    else:
        open_lesson(page, link)
        page.locator(".st-key-editing label").click()
        page.set_input_files("input[type=file]", data)
        page.wait_for_selector(".problem h2:text('Your data')")
        page.locator(".st-key-editing label").click()
        page.wait_for_selector("input[type=file]", state="detached")
    at_step(page, 1)
    page.wait_for_timeout(500)
    last = steps_of(page) - 1

    def press(number: int) -> None:  # To and fro, where the run is short.
        page.keyboard.press("ArrowLeft" if number // last % 2 else "ArrowRight")

    found["step"] = repeated(page, STEP, "keydown", press)
    if setting:
        page.keyboard.press("Home")
        page.get_by_role("button", name="Settings").click()
        page.locator(f"[class*='st-key-setting-{setting[0]}-'] input").fill(setting[1])
        page.wait_for_timeout(300)
        found["setting"] = timed(page, RUN, "keydown", lambda: page.keyboard.press("Enter"))
    return found | {"tab MB": megabytes("--type=renderer"), "server MB": megabytes("--no-browser")}


def megabytes(argument: str) -> float:
    """Held by the largest of the processes that the benchmark started with this argument."""
    held = [0]
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            held.append(child.memory_info().rss * (argument in " ".join(child.cmdline())))
    return max(held) / 1e6
