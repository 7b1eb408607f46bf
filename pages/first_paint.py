"""The HTML that a link answers with. A lesson whose run is ready is shown first, and Streamlit starts behind it."""

import html
import json
import re
from contextlib import suppress
from functools import cache

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from inputs.errors import InputError
from pages.desk import Desk
from pages.downloads import player_options, static_folder
from pages.runs import RUNS, Played, key_of
from render.player_files import OWN_FILES
from tracers.assets import ASSETS, nearest_language, package_file
from tracers.catalog import Entry
from tracers.solve import Problem

HEADERS = {"Cache-Control": "no-cache", "Vary": "Accept-Language"}
PATIENCE = 0.15  # Seconds, for an example that nobody has opened yet.
STREAMLIT_SCRIPT = re.compile(r'<script type="module" crossorigin src="([^"]+)"></script>')


@cache
def page_style() -> str:
    return f"<style>{(ASSETS / 'page.css').read_text(encoding='utf-8')}</style>"


def title_html(title: str) -> str:
    return f'<h1 class="mlr-title">{html.escape(title)}</h1>'


@cache
def streamlit_html() -> str:
    """Streamlit's own page, told where its server is. Left to guess, it first tries /LESSON and logs two errors."""
    page = package_file("streamlit", "static/index.html").read_text(encoding="utf-8")
    # Its "connection error" dialog would cover a player that steps on without the server.
    hint = """<script>window.__streamlit = {
        BACKEND_BASE_URL: new URL(".", location).href,
        HOST_CONFIG: { allowedOrigins: [location.origin], useExternalAuthToken: false, blockErrorDialogs: true },
    }</script>"""
    # Fetched together, and not each after the module that imports it.
    hint += "".join(
        f'<link rel="modulepreload" href="{static_folder()}/{name}">' for name in OWN_FILES if ".js" in name
    )
    return page.replace("</title>", f"</title>{hint}{page_style()}", 1).replace(
        "<title>Streamlit<", "<title>ML Replay<"
    )


def ready(problem: Problem) -> Played | None:
    """Any site can make a browser ask for a link, so a link starts only the examples, of which there are few."""
    if problem.example is None or problem.changes:
        return RUNS.find(key_of(problem))
    with suppress(TimeoutError, InputError):
        return RUNS.start(problem).result(PATIENCE)
    return None


def other_page(request: Request) -> Response:
    return HTMLResponse(streamlit_html(), headers=HEADERS)


def lesson_page(entry: Entry, request: Request) -> Response:
    query, page = request.query_params, streamlit_html()
    desk = Desk(entry, {}, nearest_language(query.get("lang") or request.headers.get("accept-language", "")))
    desk.open_link(query)
    if desk.complaint or not (played := ready(desk.problem())) or not (script := STREAMLIT_SCRIPT.search(page)):
        return other_page(request)
    options, files = player_options(played, desk.address(), editable=True), static_folder()
    head = f"""<link rel="stylesheet" href="{files}/player.css" id="mlr-styles">
<link rel="preload" href="{files}/math.ttf" as="font" crossorigin>
{f'<script defer src="{files}/plotly.js"></script>' * bool(played.bundle.opening_backdrops)}
<script type="module">import {{ showFirst }} from "./{files}/first.js";
showFirst().finally(() => import("{script[1]}"));</script>
<link rel="modulepreload" href="{script[1]}" fetchpriority="low">"""
    body = f"""<div class="mlr-first">{title_html(entry.words["title"][desk.language])}
<div data-options="{html.escape(json.dumps(options))}"></div></div></body>"""
    return HTMLResponse(page.replace(script[0], head).replace("</body>", body), headers=HEADERS)
