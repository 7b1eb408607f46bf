"""The home page: the course map, with a picture from a real run of each lesson, and the primer."""

from itertools import groupby

from render.frames import Packer, encoded
from render.shell import explained
from render.sizes import POSTER
from render.typeset import Typesetter
from tracers.assets import read_words
from tracers.catalog import catalog
from tracers.solve import Problem, solve


def home_bundle(language: str, addresses: tuple[tuple[str, str], ...] = ()) -> bytes:
    """`addresses` gives the lessons to list, with their links. Without it, all are listed as the app serves them."""
    links = dict(addresses) or {id: f"{id}?lang={language}" for id in catalog()}
    course, typesetter = read_words("words/course"), Typesetter(language)
    cards, posters = [], {}
    for chapter, entries in groupby((catalog()[id] for id in links), lambda entry: entry.words["chapter"]):
        for entry in entries:
            words, poster = entry.words, entry.words["poster"]
            run = solve(Problem(entry.id, language, poster["example"]))
            index = poster["step"] - 1 if poster["step"] > 0 else len(run.replay.trace.steps) + poster["step"]
            packer = Packer(Typesetter(language, words))
            picture = run.replay.frame_at(index).columns[poster.get("column", 0)][poster.get("panel", 0)]
            panel = packer.panel(picture, [POSTER, POSTER], bare=True)
            posters[entry.id] = {"panel": panel, "pool": list(packer.pool), "backdrops": packer.packed_backdrops(set())}
            cards.append(
                f'<a class="card" href="{links[entry.id]}" data-lesson="{entry.id}">'
                f'<div class="poster" inert></div><small>{course["chapters"][chapter][language]}</small>'
                f"<h3>{words['title'][language]}</h3><p>{typesetter.prose(words['summary'][language])}</p></a>"
            )
    primer = "".join(
        f"<section><h3>{topic['title'][language]}</h3>"
        + "".join(f"<div>{explained(part, typesetter)}</div>" for part in topic["parts"])
        + "</section>"
        for topic in course["primer"]
    )
    page = (
        f'<p class="welcome">{typesetter.prose(course["welcome"][language])}</p><div class="map">{"".join(cards)}</div>'
        f'<h2>{typesetter.word("primer")}</h2><div class="primer">{primer}</div>'
    )
    return encoded({"page": page, "posters": posters, "language": language}).encode()
