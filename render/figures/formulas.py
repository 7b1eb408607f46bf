"""Displayed formulas as outlines. ziamath lays them out; words inside them are left to matplotlib's fonts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html.entities import html5
from typing import Any

from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from ziamath.config import config
from ziamath.zmath import Math

from render.figures.canvas import Canvas, tint, width_of
from render.mathml import mathml
from render.typeset import STAND_IN, Typesetter, restored
from tracers.kit.phrases import Tex

SIZE = 19
WORDS = 0.85  # Their size, beside the mathematics.
STAND_IN_WORDS = re.compile(f"<mtext[^>]*>([^<]*{STAND_IN.pattern}[^<]*)</mtext>")
CODES = {"moveTo": Path.MOVETO, "lineTo": Path.LINETO, "qCurveTo": Path.CURVE3, "curveTo": Path.CURVE4}
config.svg2 = False  # Plain paths, without references to symbols.


@dataclass(frozen=True)
class Piece:
    """A stretch of a formula that is not broken across lines. Its baseline starts at (0, 0)."""

    outline: Path
    words: Sequence[tuple[float, float, float, str]]  # Left, baseline, size and text.
    width: float
    above: float
    below: float

    def draw(self, canvas: Canvas, x: float, y: float) -> None:
        canvas.add(PathPatch(self.outline.transformed(Affine2D().translate(x, y)), color=tint("ink"), linewidth=0))
        for left, baseline, size, text in self.words:
            canvas.text(x + left, y + baseline - 0.35 * size, text, size, tint("ink"))


def pieces(formula: Tex, typesetter: Typesetter) -> list[Piece]:
    texts: list[str] = []
    markup = mathml(typesetter.latex(formula, typesetter.decimals, texts), True)
    return [piece(part, tuple(texts)) for part in markup.split("<wbr>")]


@lru_cache(maxsize=512)
def piece(markup: str, texts: tuple[str, ...]) -> Piece:
    words: dict[str, str] = {}

    def gap(found: re.Match[str]) -> str:
        """A coloured space, which can be found again in the drawing."""
        key = f"#{len(words) + 1:06}"
        words[key] = restored(found[1], list(texts), str)
        space = f'<mspace width="{width_of(words[key], 0.75 * WORDS):.3f}em" height="0.5em" mathbackground="{key}"/>'
        # A blank glyph makes ziamath recolour whatever it drew last, so that must be something else.
        return f'<mrow>{space}<mspace mathbackground="white"/></mrow>'

    markup = re.sub(r"&(?!amp;|lt;|gt;)(\w+;)", lambda name: html5[name[1]], markup)
    markup = re.sub("[\u2061-\u2064]", "", STAND_IN_WORDS.sub(gap, markup))
    drawing = Math(markup.replace("<math>", '<math display="block">'), size=SIZE).svgxml()
    outlines, placed = [], []
    for shape in drawing.iter():
        if shape.tag == "path":
            outlines.append(outline(shape.attrib["d"]))
        elif shape.tag == "rect":
            x, y, width, height = (float(shape.attrib[name]) for name in ("x", "y", "width", "height"))
            if width and (text := words.get(shape.get("fill", ""))):
                placed.append((x, y + height, width / width_of(text, 1), text))
            else:
                outlines.append(outline(f"M{x} {y}h{width}v{height}h{-width}z"))
    left, top, width, height = map(float, drawing.attrib["viewBox"].split())
    return Piece(Path.make_compound_path(*outlines), placed, left + width, -top, top + height)


def outline(data: str) -> Path:
    pen = RecordingPen()
    parse_path(data, pen)
    steps: list[Any] = [(point, CODES[name]) for name, points in pen.value for point in points]
    return Path([point for point, _ in steps] or [(0, 0)], [code for _, code in steps] or [Path.MOVETO])


def lines(formula: Sequence[Piece], width: float) -> list[list[Piece]]:
    broken: list[list[Piece]] = [[]]
    for part in formula:
        if broken[-1] and sum(earlier.width for earlier in broken[-1]) + part.width > width:
            broken.append([])
        broken[-1].append(part)
    return broken
