"""A document as one HTML page, made for printing."""

from collections.abc import Iterable

from render import palette, tables
from render.documents.outline import Heading, Paragraph, Part
from render.graphs import Drawing
from render.typeset import Typesetter
from tracers.assets import ASSETS
from tracers.kit.frame import Graph, Table
from tracers.kit.phrases import Tex


def as_page(parts: Iterable[Part], typesetter: Typesetter) -> str:
    styles = "".join((ASSETS / name).read_text(encoding="utf-8") for name in ("player/panels.css", "paper.css"))
    return (
        f'<!doctype html><html lang="{typesetter.language}"><meta charset="utf-8"><title>ML Replay</title>'
        f'<style>{palette.stylesheet()}{styles}</style><body class="mlr">\n'
        + "\n".join(element(part, typesetter) for part in parts)
        + "</body></html>\n"
    )


def element(part: Part, typesetter: Typesetter) -> str:
    match part:
        case Heading(value, level):
            return f"<h{level}>{typesetter.html(value)}</h{level}>"
        case Paragraph(values):
            return f"<p>{' '.join(map(typesetter.html, values))}</p>"
        case Tex():
            return f'<div class="formula">{typesetter.math(part, display=True)}</div>'
        case Table():
            return "".join(tables.table(part, typesetter)) + f"<p>{typesetter.html(part.note)}</p>"
        case Graph():
            drawing = Drawing(part, typesetter)
            box = drawing.view_box()
            return (
                f'<svg class="graph {"tree" if part.tree else "network"}" viewBox="{" ".join(map(str, box))}" '
                f'style="max-width:{box[2]}px">{"".join(drawing.elements())}</svg><p>{typesetter.html(part.note)}</p>'
            )
