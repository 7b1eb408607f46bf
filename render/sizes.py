"""Estimates, in pixels, of what a browser will measure. The panels' sizes follow assets/player/player.css."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from tracers.kit.frame import Backdrop, Graph, Panel

Size = tuple[float, float]
STAGE, WHOLE_STAGE, GAP = (793, 410), (1135, 400), 8  # At 1366×768, with and without the worked example beside it.
POSTER = (200, 158)


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """Estimated, since the server may have no fonts."""
    return sum(
        13.2 if unicodedata.east_asian_width(letter) in "WF" else 4 if letter in " .,:il()|/" else 7.4
        for letter in text
    )


def margins(ground: Backdrop) -> dict[str, int]:
    return {"l": 6 if ground.axes[1] == "" else 46, "r": 6, "t": 4, "b": 4 if ground.axes[0] == "" else 36}


def inside_axes(ground: Backdrop, body: Size) -> Size:
    margin = margins(ground)
    return body[0] - margin["l"] - margin["r"], body[1] - margin["t"] - margin["b"]


def bodies(column: Sequence[Panel], share: float, stage: Size) -> list[tuple[Size, Size]]:
    """Of each panel in a column that has this share of the stage: on a laptop, and on a phone."""
    weights = [1 if row else 2.3 if isinstance(panel, Graph) else 1.15 for row, panel in enumerate(column)]
    height, frame = stage[1] - GAP * (len(column) - 1), 64 if len(column) == 1 else 47
    return [
        ((stage[0] * share - GAP, height * weight / sum(weights) - frame), (356, (250 if row else 300) - frame))
        for row, weight in enumerate(weights)
    ]
