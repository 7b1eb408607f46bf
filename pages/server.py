"""What the server does besides running pages: its routes, its guard, and start-up."""

import gc
import gzip
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from pages.downloads import PREFIX, compressed, opening, static_file, window
from pages.first_paint import lesson_page, other_page
from pages.runs import RUNS
from render.home import home_bundle
from render.player_files import FILES
from tracers.assets import LANGUAGES
from tracers.catalog import catalog
from tracers.solve import Problem


def routes() -> list[Route]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")  # Streamlit prefixes only its own routes.
    return [
        Route(f"{base}/{PREFIX}/static/{{version}}/{{name}}", static_file),
        Route(f"{base}/{PREFIX}/frames/{{key}}/{{number:int}}", window),
        Route(f"{base}/{PREFIX}/frames/{{key}}/opening", opening),
        *(Route(f"{base}/{id}", partial(lesson_page, entry)) for id, entry in catalog().items()),
        *(Route(f"{base}/{page}", other_page) for page in ("", "worksheets", "compare")),
    ]


async def refuse_foreign_sockets(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """Streamlit would refuse them too, but only after asking the internet for this machine's address."""
    if scope["type"] == "websocket":
        headers = Headers(scope=scope)
        origin = urlsplit(headers.get("origin", ""))
        trusted = {
            "localhost",
            "127.0.0.1",
            *(urlsplit(url).hostname for url in st.get_option("server.corsAllowedOrigins")),
        }
        if "origin" in headers and origin.netloc != headers.get("host") and origin.hostname not in trusted - {None}:
            return await send({"type": "websocket.close", "code": 1008})
    return await app(scope, receive, send)


MIDDLEWARE = [Middleware(lambda app: partial(refuse_foreign_sockets, app))]


@cache
def packed_home(language: str) -> bytes:
    return gzip.compress(home_bundle(language), 6, mtime=0)


def warm_up() -> None:
    """What the first visitors would otherwise wait for."""
    for name in FILES:
        compressed(name)
    for language in LANGUAGES:
        packed_home(language)
    for entry in catalog().values():
        for language in LANGUAGES:
            RUNS.start(Problem(entry.id, language, entry.example(None)["id"])).result()
    gc.collect()
    gc.freeze()  # So that no later collection pauses every learner to walk all this.


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    sys.setswitchinterval(0.001)  # A long run hands the interpreter to other learners' pages sooner.
    threading.Thread(target=warm_up, daemon=True).start()
    yield
