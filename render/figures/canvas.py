"""A figure to draw on in pixels, from the top left, with fonts that the dependencies carry."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.patches import FancyBboxPatch, Patch
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform

from render.documents.text import printable
from render.fonts import CHINESE, MATHEMATICS
from render.palette import PALETTE, colour
from tracers.kit.marks import Role

WIDTH, HEIGHT = 1200, 780
LEADING = 1.45
WORD = re.compile(r"[^\s\u2e80-\uffef]{1,40}[\s，。：；、？）]*|.[，。：；、？）]*", re.DOTALL)
rcParams["text.hinting"] = "no_hinting"  # Hinted letters are wider than they measure.
Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Room:
    left: float
    top: float
    width: float
    height: float

    def inset(self, side: float, top: float, bottom: float) -> "Room":
        return Room(self.left + side, self.top + top, self.width - 2 * side, self.height - top - bottom)


def tint(role: Role | str, strength: float = 1) -> Colour:
    """The light theme's colour, mixed with the white of the page."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(PALETTE[colour(role)][0]))  # type: ignore[arg-type]
    return red, green, blue


@cache
def font() -> FontProperties:
    for carried in (CHINESE, MATHEMATICS):
        fontManager.addfont(carried.path)
    return FontProperties(family=["DejaVu Sans", CHINESE.family, MATHEMATICS.family], size=100)


@lru_cache(maxsize=20_000)
def advance(letter: str) -> float:
    def ink(text: str) -> float:
        return text_to_path.get_text_width_height_descent(text, font(), ismath=False)[0] / 100

    return ink(f"|{letter}|") - ink("||")


def width_of(text: str, size: float) -> float:
    return size * sum(map(advance, one_line(text)))


def one_line(text: str) -> str:
    return printable(re.sub(r"[\n\t]", " ", re.sub("[\u2061-\u2064]", "", text)))


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines, used = [""], 0.0
    for word in WORD.findall(text):
        if lines[-1] and used + width_of(word.rstrip(), size) > width:
            lines, used = [*lines, ""], 0
        lines[-1] += word
        used += width_of(word, size)
    return lines


@dataclass(frozen=True)
class Canvas:
    """At 72 dots per inch, so that a pixel is also a point."""

    figure: Figure
    origin: tuple[float, float] = (0, 0)
    scale: float = 1

    @classmethod
    def blank(cls) -> "Canvas":
        return cls(Figure((WIDTH / 72, HEIGHT / 72), dpi=72, facecolor="white"))

    @property
    def transform(self) -> Transform:
        placed = Affine2D().scale(self.scale).translate(*self.origin)
        return placed.scale(1 / WIDTH, -1 / HEIGHT).translate(0, 1) + self.figure.transFigure

    def fitted(self, room: Room, width: float, height: float, largest: float = 1) -> "Canvas":
        """On which a drawing of this size sits in the middle of the room."""
        scale = min(room.width / width, room.height / height, largest)
        origin = room.left + (room.width - scale * width) / 2, room.top + (room.height - scale * height) / 2
        return replace(self, origin=origin, scale=scale)

    def text(self, x: float, y: float, text: str, size: float, ink: Colour, align: str = "left") -> None:
        """`y` is the middle of the line."""
        if text.strip():
            style: dict[str, Any] = {"fontproperties": font(), "fontsize": size * self.scale, "color": ink, "ha": align}
            self.figure.text(x, y + 0.35 * size, one_line(text), transform=self.transform, parse_math=False, **style)

    def add(self, patch: Patch) -> None:
        patch.set(transform=self.transform, linewidth=patch.get_linewidth() * self.scale)
        self.figure.add_artist(patch)

    def box(self, room: Room, radius: float = 0, **style: Any) -> None:
        shape = f"round,pad=0,rounding_size={radius}"
        style = {"facecolor": "none", "edgecolor": "none"} | style
        self.add(FancyBboxPatch((room.left, room.top), room.width, room.height, boxstyle=shape, **style))

    def axes(self, room: Room) -> Axes:
        bottom = HEIGHT - room.top - room.height
        return self.figure.add_axes((room.left / WIDTH, bottom / HEIGHT, room.width / WIDTH, room.height / HEIGHT))
