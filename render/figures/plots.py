"""Plots and pictures, on matplotlib's own axes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from render.figures.canvas import Canvas, Room, font, one_line, tint
from render.labels import Labeller, Place
from render.palette import CLASS_SHAPES, class_shape, lettering
from render.typeset import Typesetter
from tracers.kit.frame import Pictures, Plot
from tracers.kit.marks import Area, Dots, Mark, Stroke

CLASS_MARKERS = dict(zip(CLASS_SHAPES, "oXs^D", strict=True))
MARKERS = {"ring": "o", "box": "s", "star": "*", "centre": (6, 1, 0), "none": ""}


def plot(canvas: Canvas, room: Room, panel: Plot, typesetter: Typesetter) -> None:
    ground, box = panel.backdrop, panel.backdrop.box
    left, bottom = (6 if title == "" else space for title, space in zip(ground.axes[::-1], (58, 42), strict=True))
    inner = Room(room.left + left, room.top, room.width - left - 6, room.height - bottom)
    axes, size = canvas.axes(inner), box.size
    if ground.equal:
        size = np.array([inner.width, inner.height]) * max(size / (inner.width, inner.height))
    labeller, moving = Labeller(ground, (inner.width, inner.height), typesetter), [*panel.marks, *panel.spoilers]
    for layer, marks, places in ((2, ground.marks, labeller.fixed), (5, moving, labeller.places(moving))):
        for mark in marks:
            draw(axes, mark, layer)
            if isinstance(mark, Dots) and mark.labels:
                write(axes, mark, places[mark.id], typesetter)
    low, high = box.centre - size / 2, box.centre + size / 2
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), frame_on=False, axisbelow=True)
    axes.grid(color=tint("grid"))
    axes.tick_params(length=0, labelsize=11, labelcolor=tint("muted"))
    for axis, title in zip((axes.xaxis, axes.yaxis), ground.axes, strict=True):
        axis.set_visible(title != "")
        name = one_line(typesetter.text(title))
        axis.set_label_text(name, fontproperties=font(), fontsize=12, color=tint("muted"), parse_math=False)


def draw(axes: Axes, mark: Mark, layer: int) -> None:
    xy, ink = np.asarray(mark.xy, dtype=float).reshape(-1, 2), tint(mark.role)
    match mark:
        case Area():
            for ring in np.split(xy, np.flatnonzero(np.isnan(xy).any(axis=1))):
                axes.fill(*ring[np.isfinite(ring).all(axis=1)].T, color=ink, alpha=mark.opacity, lw=0, zorder=layer)
        case Stroke():
            axes.plot(*xy.T, color=ink, linewidth=mark.width, linestyle="--" if mark.dashed else "-", zorder=layer + 1)
        case Dots():
            marker = CLASS_MARKERS[class_shape(mark.role)] if mark.shape == "class" else MARKERS[mark.shape]
            hollow = mark.shape in ("ring", "box")
            face, edge, line = ("none", ink, 2) if hollow else (ink, "white", mark.size / 14)
            size = mark.size * (1.4 if mark.shape == "star" else 1)
            axes.plot(*xy.T, ls="", marker=marker, ms=size, mfc=face, mec=edge, mew=line, zorder=layer + 2)


def write(axes: Axes, dots: Dots, places: Sequence[Place | None], typesetter: Typesetter) -> None:
    for point, label, place in zip(
        np.asarray(dots.xy, dtype=float).reshape(-1, 2).tolist(), dots.labels, places, strict=False
    ):
        if place:
            across, up = ("center", "left", "right")[place.side[0]], ("center", "bottom", "top")[place.side[1]]
            text = one_line(typesetter.text(label, decimals=True))
            written = axes.annotate(text, point, place.gap, textcoords="offset points", ha=across, va=up, zorder=9)
            written.set(fontproperties=font(), fontsize=13, color=tint(lettering(dots.role)), parse_math=False)


def pictures(canvas: Canvas, room: Room, panel: Pictures, typesetter: Typesetter) -> None:
    width = room.width / len(panel.images)
    for place, (caption, pixels) in enumerate(panel.images):
        left = room.left + place * width
        axes = canvas.axes(Room(left + 4, room.top, width - 8, room.height - 22))
        axes.imshow(pixels, cmap="gray", vmin=0, vmax=255)
        axes.set_axis_off()
        canvas.text(left + width / 2, room.top + room.height - 10, typesetter.text(caption), 12, tint("ink"), "center")
