"""What the server does besides running pages: the player's files, further frames, and start-up."""

import gc
import gzip
import hashlib
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from importlib.metadata import version
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from pages.runs import RUNS
from render.home import home_bundle
from render.player_files import FILES, OWN_FILES
from tracers.assets import LANGUAGES, package_file
from tracers.catalog import catalog
from tracers.solve import Problem

PREFIX = "_mlreplay"
MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "ttf": "font/ttf"}


@cache
def static_folder() -> str:
    """Named for its contents, so that browsers may keep it for ever."""
    contents = b"".join(read() for read in OWN_FILES.values()) + (version("plotly") + version("ziamath")).encode()
    return f"{PREFIX}/static/{hashlib.sha256(contents).hexdigest()[:12]}"


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(FILES[name](), 6)


def gzipped(request: Request, content: bytes, media_type: str, caching: str) -> Response:
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding", "X-Content-Type-Options": "nosniff"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(gzip.decompress(content), headers=headers, media_type=media_type)
    return Response(content, headers=headers | {"Content-Encoding": "gzip"}, media_type=media_type)


def static_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in FILES:
        return Response(status_code=404)
    return gzipped(
        request, compressed(name), MEDIA_TYPES[name.rpartition(".")[2]], "public, max-age=31536000, immutable"
    )


def window(request: Request) -> Response:
    played, number = RUNS.find(request.path_params["key"]), request.path_params["number"]
    if played is None or number >= len(played.bundle.starts):
        return Response(status_code=404)
    return gzipped(request, played.window(number), "application/json", "no-store")


@cache
def lesson_html() -> str:
    """Streamlit's own page, told where its server is. Left to guess, it first tries /LESSON and logs two errors."""
    page = package_file("streamlit", "static/index.html").read_text(encoding="utf-8")
    # Its "connection error" dialog would cover a player that steps on without the server.
    hint = """<script>window.__streamlit = {
        BACKEND_BASE_URL: new URL(".", location).href,
        HOST_CONFIG: { allowedOrigins: [location.origin], useExternalAuthToken: false, blockErrorDialogs: true },
    }</script>"""
    return page.replace("<head>", f"<head>{hint}", 1).replace("<title>Streamlit</title>", "<title>ML Replay</title>")


def lesson_page(request: Request) -> Response:
    return HTMLResponse(lesson_html(), headers={"Cache-Control": "no-cache"})


def routes() -> list[Route]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")  # Streamlit prefixes only its own routes.
    return [
        Route(f"{base}/{PREFIX}/static/{{version}}/{{name}}", static_file),
        Route(f"{base}/{PREFIX}/frames/{{key}}/{{number:int}}", window),
        *(Route(f"{base}/{lesson}", lesson_page) for lesson in ["", *catalog(), "worksheets", "compare"]),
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
