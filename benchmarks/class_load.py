"""A class opening lessons. Each learner fetches a page and its first frames, then opens Streamlit's socket."""

import asyncio
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import quantiles

import psutil
from playwright.sync_api import Browser
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect
from websockets.typing import Subprotocol

from benchmarks.browser import new_page
from pages.downloads import PREFIX
from tests.browsing import open_lesson, serving
from tracers.assets import LANGUAGES
from tracers.catalog import catalog

LEARNERS, SECONDS = 100, 10
SOAK_ROUNDS, SOAK_LOADS = 6, 500
START_UP_SECONDS = 8  # A teacher starts the server a little before the class opens it.


def first_paint(address: str, link: str) -> None:
    with closing(HTTPConnection(address.removeprefix("http://"))) as server:
        server.request("GET", f"/{link}")
        if frames := re.search(rf"{PREFIX}/frames/\w+", server.getresponse().read().decode()):
            server.request("GET", f"/{frames[0]}/opening", headers={"Accept-Encoding": "gzip"})
            server.getresponse().read()


async def visit(address: str, random: Random, delay: float, stay: float) -> float:
    """Milliseconds from asking for a page to the end of its script."""
    entry = random.choice(list(catalog().values()))
    example = next(iter(entry.examples)) if random.random() < 0.7 else random.choice(list(entry.examples))
    asking = BackMsg()
    asking.rerun_script.page_name = entry.id
    asking.rerun_script.query_string = f"example={example}&lang={random.choice(LANGUAGES)}"
    await asyncio.sleep(delay)
    began, served = time.perf_counter(), False
    await asyncio.to_thread(first_paint, address, f"{entry.id}?{asking.rerun_script.query_string}")
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    async with connect(stream, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None) as socket:
        await socket.send(asking.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await socket.recv(decode=False))
            served |= message.delta.new_element.HasField("bidi_component")
            if message.HasField("script_finished"):
                break
        took = 1000 * (time.perf_counter() - began)
        assert served, asking
        await asyncio.sleep(stay)
    return took


def crowd(address: str, seed: str, count: int, seconds: float, stay: bool) -> list[float]:
    async def everyone() -> list[float]:
        delays = [Random(f"{seed} {number}").uniform(0, seconds) for number in range(count)]
        visits = (visit(address, Random(f"{seed} {delay}"), delay, stay * (seconds - delay)) for delay in delays)
        return await asyncio.gather(*visits)

    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop.
        return thread.submit(asyncio.run, everyone()).result()


@contextmanager
def new_server() -> Iterator[tuple[str, psutil.Process]]:
    with serving() as address:
        port = address.rpartition(":")[2]
        time.sleep(START_UP_SECONDS)
        yield address, next(child for child in psutil.Process().children() if child.cmdline()[-1:] == [port])


def summary(times: list[float], server: psutil.Process) -> str:
    cuts = quantiles(times, n=20)
    return f"median {cuts[9]:.0f} ms, p95 {cuts[18]:.0f} ms, {server.memory_info().rss / 1e6:.0f} MB"


def class_load(browser: Browser, seed: str, heavy: tuple[str, Path]) -> Iterator[str]:
    with new_server() as (address, server):
        yield f"{LEARNERS} learners, new server: {summary(crowd(address, seed, LEARNERS, SECONDS, True), server)}"
        for done in range(1, SOAK_ROUNDS + 1):
            times = crowd(address, f"{seed} {done}", SOAK_LOADS, SOAK_LOADS / 20, False)
            yield f"after {done * SOAK_LOADS} more page loads, 20 a second: {summary(times, server)}"
    with new_server() as (address, server), new_page(browser) as page:
        open_lesson(page, f"{address}/{heavy[0]}")
        page.locator(".st-key-editing label").click()
        page.set_input_files("input[type=file]", heavy[1])
        times = crowd(address, seed, LEARNERS, SECONDS, True)
        yield f"{LEARNERS} learners beside the largest {heavy[0]} run: {summary(times, server)}"
