"""The whole course as static pages: LANGUAGE/LESSON/EXAMPLE.html, with their scripts in shared/."""

import html
from collections.abc import Callable, Iterator, Mapping

from render.bundle import Bundle
from render.compared import ComparisonBundle
from render.exports.pages import has_plots, page, scripts, styles
from render.home import home_bundle
from render.player_files import FILES
from render.typeset import Typesetter
from tracers.assets import LANGUAGE_NAMES, LANGUAGES
from tracers.catalog import catalog
from tracers.comparison import presets, ready_made
from tracers.solve import Problem, solve

COMPARE = "compare"
FRONT_DOOR = """<!doctype html><meta charset="utf-8"><title>ML Replay</title><link rel="icon" href="data:,">
<script>location.replace((navigator.language.startsWith("zh") ? "zh" : "en") + "/index.html")</script>
<a href="zh/index.html">中文</a> <a href="en/index.html">English</a>
"""


def site(lessons: list[str], progress: Callable[[float], object]) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content."""
    folders = {id: catalog()[id].examples for id in lessons}
    comparisons = {
        id: words for id, words in presets().items() if all(run["lesson"] in lessons for run in words["runs"])
    }
    folders |= {COMPARE: comparisons} if comparisons else {}
    pages = [(language, folder, id) for language in LANGUAGES for folder in folders for id in folders[folder]]
    firsts = {folder: f"{folder}/{next(iter(examples))}.html" for folder, examples in folders.items()}
    letters = set("".join(LANGUAGE_NAMES.values()))

    def written(language: str, path: str, title: str, links: str, module: str, bundle: str) -> tuple[str, bytes]:
        letters.update(bundle, title, links)
        root = "../" * (1 + path.count("/"))
        other = next(each for each in LANGUAGES if each != language)
        head = f'<link rel="stylesheet" href="{root}shared/player.css"><script src="{root}shared/player.js"></script>'
        head += f'<script defer src="{root}shared/plotly.js"></script>' * has_plots(bundle)
        heading = f'<nav>{links}<a href="{root}{other}/{path}">{LANGUAGE_NAMES[other]}</a></nav>'
        return f"{language}/{path}", page(title, language, head, heading, module, bundle).encode()

    for done, (language, folder, id) in enumerate(pages, 1):
        typesetter = Typesetter(language)
        if folder == COMPARE:
            title, bundle = typesetter.word("compare"), ComparisonBundle(ready_made(id, language)).whole()
        else:
            title, bundle = (
                catalog()[folder].words["title"][language],
                Bundle(solve(Problem(folder, language, id))).whole(),
            )
        links = menu(typesetter.word("examples"), example_links(folders[folder], typesetter))
        for name, group in catalog()[folder].links.items() if folder in lessons else ():
            titles = {f"../{firsts[each.id]}": each.words["title"][language] for each in group if each.id in lessons}
            links += menu(typesetter.word(name), titles)
        links += f'<a href="../index.html">{typesetter.word("home")}</a>'
        yield written(language, f"{folder}/{id}.html", title, links, "player", bundle)
        progress(done / len(pages))
    for language in LANGUAGES:
        links = f'<a href="{firsts[COMPARE]}">{Typesetter(language).word("compare")}</a>' if comparisons else ""
        bundle = home_bundle(language, tuple((id, firsts[id]) for id in lessons)).decode()
        yield written(language, "index.html", "ML Replay", links, "home", bundle)
    fonts: dict[str, bytes] = {}

    def beside(name: str, content: bytes) -> str:
        fonts[f"shared/{name}"] = content
        return name

    yield "shared/player.css", styles(letters, beside).encode()
    yield from fonts.items()
    yield "shared/player.js", scripts().encode()
    yield "shared/plotly.js", FILES["plotly.js"]()
    yield "index.html", FRONT_DOOR.encode()


def example_links(examples: Mapping[str, Mapping[str, Mapping[str, str]]], typesetter: Typesetter) -> dict[str, str]:
    return {f"{id}.html": typesetter.prose_text(words["title"][typesetter.language]) for id, words in examples.items()}


def menu(name: str, links: Mapping[str, str]) -> str:
    items = "".join(f'<a href="{address}">{html.escape(title)}</a>' for address, title in links.items())
    return f'<details name="menu"><summary>{name}</summary><div>{items}</div></details>' if links else ""
