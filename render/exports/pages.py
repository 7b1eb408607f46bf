"""The player in a page of its own, which needs no server and works from disk."""

import base64
import gzip
import html
import json
import re
from collections.abc import Callable
from functools import cache
from string import printable

from render.bundle import Windows
from render.fonts import CHINESE, MATHEMATICS
from render.player_files import FILES, OWN_FILES
from tracers.assets import ASSETS

# Browsers turn a formula's plain letters into these.
ITALICS = "ℎ" + "".join(map(chr, [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)]))


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


@cache
def scripts() -> str:
    """A page on disk may not import files, so the modules come as data, through an import map."""
    imports = {
        f"mlreplay/{name}": data_url(read().replace(b'from "./', b'from "mlreplay/'), "text/javascript")
        for name, read in OWN_FILES.items()
        if name.endswith(".js")
    }
    script = json.dumps({"type": "importmap", "text": json.dumps({"imports": imports})})
    return (
        f'document.head.append(Object.assign(document.createElement("script"), {script}));\n'
        'addEventListener("DOMContentLoaded", () => import("mlreplay/standalone.js"));'
    )


def styles(letters: set[str], font_url: Callable[[str, bytes], str]) -> str:
    """With fonts for these letters, since the reader's machine may have none."""
    text = "".join(letters)
    css = OWN_FILES["player.css"]().decode() + (ASSETS / "standalone.css").read_text(encoding="utf-8")
    chinese = "".join(re.findall("[\u2e80-\uffef]", text))
    fonts = {"math.ttf": MATHEMATICS.subset(text + printable + ITALICS), "chinese.otf": CHINESE.subset(chinese)}
    for name, content in fonts.items():
        css = css.replace(f'url("{name}")', f'url("{font_url(name, content)}")')
    return css


def page(title: str, language: str, head: str, heading: str, module: str, bundle: str) -> str:
    packed = data_url(gzip.compress(bundle.encode(errors="replace"), 6, mtime=0), "application/gzip")
    icon = data_url((ASSETS / "icon.svg").read_bytes(), "image/svg+xml")
    return f"""<!doctype html><html lang="{language}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)} · ML Replay</title><link rel="icon" href="{icon}">
{head}</head>
<body class="standalone"><header><h1>{html.escape(title)}</h1>{heading}</header>
<main data-module="{module}" data-bundle="{packed}"></main></body></html>
"""


def has_plots(bundle: str) -> bool:
    return '"kind":"plot"' in bundle


def single_page(windows: Windows, title: str, progress: Callable[[float], object]) -> str:
    bundle = windows.whole(progress)
    css = styles(set(bundle + title), lambda _, content: data_url(content, "font/otf"))
    plotly = f"<script>{FILES['plotly.js']().decode()}</script>" if has_plots(bundle) else ""
    return page(
        title, windows.language, f"<style>{css}</style>{plotly}<script>{scripts()}</script>", "", "player", bundle
    )
