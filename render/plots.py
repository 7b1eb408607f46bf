"""Plots as Plotly traces. Colours are palette keys, which the player looks up for its theme."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from render.labels import Labeller, Place, Places
from render.palette import class_shape, colour, lettering
from render.sizes import margins
from render.typeset import Typesetter
from tracers.kit.frame import Backdrop
from tracers.kit.geometry import Box
from tracers.kit.marks import Area, Dots, Mark, Stroke
from tracers.kit.phrases import Symbol, Value

SHAPES = {
    "ring": ("circle-open", "◯"),
    "star": ("star", "★"),
    "centre": ("hexagram", "✶"),
    "box": ("square-open", "□"),
    "none": ("circle", ""),
}


def label(value: Value, typesetter: Typesetter) -> str:
    """Plotly reads a little HTML, but no MathML and no classes."""
    return typesetter.html(value if isinstance(value, Symbol) else typesetter.text(value, decimals=True))


def trace(mark: Mark, box: Box, typesetter: Typesetter) -> dict[str, Any]:
    xy = np.asarray(mark.xy, dtype=float).reshape(-1, 2)
    x, y = (coordinates(xy[:, axis], box.size[axis]) for axis in (0, 1))
    common, tone = {"name": mark.id, "x": x, "y": y, "hoverinfo": "skip"}, colour(mark.role)
    match mark:
        case Area():
            return common | {"zorder": 0, "mode": "none", "fill": "toself", "fillcolor": f"{tone}/{mark.opacity}"}
        case Stroke():
            line = {"color": tone, "width": mark.width, "dash": "5px,4px" if mark.dashed else "solid"}
            return common | {"zorder": 1, "mode": "lines", "line": line}
    outline = {"width": 2.2} if mark.shape in ("ring", "box") else {"color": "paper", "width": mark.size / 12}
    marker = {"color": tone, "symbol": shape(mark)[0], "size": mark.size, "line": outline}
    dots = common | {"zorder": 2, "mode": "markers", "marker": marker | {"opacity": int(mark.shape != "none")}}
    if mark.hover:
        dots |= {"hoverinfo": "text+x+y", "hovertext": [label(value, typesetter) for value in mark.hover]}
    return dots


def labelled(mark: Mark, box: Box, places: Sequence[Places], typesetter: Typesetter) -> dict[str, Any]:
    """A trace for the player's own layer. `places` are for a wide screen and for a narrow one."""
    if not isinstance(mark, Dots) or not mark.labels:
        return trace(mark, box, typesetter)
    spans = (
        f'<span class="tone-{lettering(mark.role)}" style="{shift("wide", wide)}{shift("narrow", narrow)}">'
        f"{label(value, typesetter)}</span>"
        for value, wide, narrow in zip(mark.labels, *(each[mark.id] for each in places), strict=False)
    )
    return trace(mark, box, typesetter) | {"labels": "".join(spans)}


def shift(screen: str, place: Place | None) -> str:
    if place is None:
        return ""
    (right, up), (across, above) = place.side, place.gap
    return f"--{screen}:calc({50 * (right - 1)}% + {across:.0f}px) calc({-50 * (up + 1)}% - {above:.0f}px);"


def coordinates(values: np.ndarray, extent: float) -> list[float | None]:
    """Rounded to far less than a pixel, to keep frames small."""
    places = 4 - math.floor(math.log10(extent))
    return [round(value, places) if math.isfinite(value) else None for value in values.tolist()] or [None]


def shape(dots: Dots) -> tuple[str, str]:
    return class_shape(dots.role) if dots.shape == "class" else SHAPES[dots.shape]


def backdrop(ground: Backdrop, labellers: Sequence[Labeller], typesetter: Typesetter) -> dict[str, Any]:
    box = ground.box

    def axis(title: Value, low: float, high: float) -> dict[str, Any]:
        return {
            "title": {"text": label(title, typesetter), "standoff": 3},
            "range": [low, high],
            "fixedrange": True,
            "gridcolor": "grid",
            "zerolinecolor": "muted/0.45",
            "visible": title != "",
            "exponentformat": "power",
            "minexponent": 6,
        }

    layout = {
        "xaxis": axis(ground.axes[0], box.left, box.right),
        "yaxis": axis(ground.axes[1], box.bottom, box.top) | ({"scaleanchor": "x"} if ground.equal else {}),
        "font": {"color": "muted", "size": 12, "family": "STIX Two Math, serif"},
        "margin": margins(ground),
        "hovermode": "closest",
        "dragmode": False,
    }
    data = [trace(mark, box, typesetter) for mark in ground.marks]
    named = [replace(mark, shape="none", hover=()) for mark in ground.marks if isinstance(mark, Dots) and mark.labels]
    fixed = [labeller.fixed for labeller in labellers]
    labels = [labelled(mark, box, fixed, typesetter) | {"name": f"backdrop/{mark.id}", "zorder": 3} for mark in named]
    return {"data": data, "labels": labels, "layout": layout, "editable": ground.editable, "level": ground.level}


def legend_key(mark: Mark) -> str:
    if isinstance(mark, Stroke):
        return "╌" if mark.dashed else "━"
    return "▨" if isinstance(mark, Area) else shape(mark)[1]


def legend(marks: Sequence[Mark], typesetter: Typesetter) -> str:
    return " ".join(
        f'<span class="key"><span class="tone-{colour(mark.role)}">{legend_key(mark)}</span> '
        f"{typesetter.html(mark.name)}</span>"
        for mark in marks
        if mark.name is not None
    )
