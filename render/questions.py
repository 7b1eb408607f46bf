"""A question as the player asks it. All marking is decided here: the player only looks a reply up."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from render.numbers import WRITTEN_OUT
from render.typeset import Typesetter
from tracers.kit.phrases import Say, Value
from tracers.kit.questions import Fill, Pick, Question

TOLERANCE = 0.01
ROUNDING = 1e-9
Ranges = list[tuple[float, float]]


def accepted(number: Value, scale: float) -> Ranges:
    """Whole numbers exactly; others to within 1%, or below 10 also rounded to two significant digits."""
    value = float(number)
    if abs(value) <= ROUNDING * scale:  # Only rounding error, beside the vector's other entries.
        return [(-ROUNDING * scale, ROUNDING * scale)]
    whole = abs(value) < WRITTEN_OUT and math.isclose(value, round(value), rel_tol=1e-12)
    slack = abs(value) * (ROUNDING if whole else TOLERANCE)
    # A value such as 4.25 may be rounded either way.
    rounded = {float(f"{value * (1 + nudge):.2g}") for nudge in (-ROUNDING, ROUNDING)} if abs(value) < 10 else set()
    return [(value - slack, value + slack), *((near, near) for near in sorted(rounded) if abs(near - value) > slack)]


def blank(value: Value) -> list[Ranges] | None:
    if value is None:
        return None
    numbers = np.ravel(np.array(value, dtype=object))
    scale = max(abs(float(number)) for number in numbers)
    return [accepted(number, scale) for number in numbers]


def reply(values: Sequence[Value], right: bool, said: str) -> dict[str, Any]:
    return {"blanks": [blank(value) for value in values], "right": right, "said": said}


def pick(question: Pick, typesetter: Typesetter) -> dict[str, Any]:
    options, (followed, *tied), html = question.options, question.right, typesetter.html
    solution = options[followed].label
    buttons = (
        f'<button name="option" value="{number}">{html(option.label)}</button>' for number, option in enumerate(options)
    )
    slips = [(number, option.slip) for number, option in enumerate(options) if number not in question.right]
    return {
        "form": "".join(buttons),
        "replies": [
            reply([followed], True, html(Say("practice_right"))),
            *(reply([number], True, html(Say("practice_also", answer=solution))) for number in tied),
            *(reply([number], False, html(slip)) for number, slip in slips if slip),
        ],
        "shown": html(Say("practice_shown", answer=solution)),
        "points": [None if option.xy is None else np.asarray(option.xy, dtype=float).tolist() for option in options],
        "vertices": [None if option.vertex is None else int(option.vertex) for option in options],
    }


def fill(question: Fill, typesetter: Typesetter) -> dict[str, Any]:
    html, values = typesetter.html, [value for _, value in question.blanks]
    solution = [Say("practice_equals", name=name, value=value) for name, value in question.blanks]
    sizes = [np.size(np.array(value, dtype=object)) for value in values]
    boxes = (
        f'<label>{html(name)} = <input name="blank" size="{5 + 4 * size}" autocomplete="off" spellcheck="false" '
        f'placeholder="{", ".join("?" * size)}"></label>'
        for (name, _), size in zip(question.blanks, sizes, strict=True)
    )
    possible = [(slip, wrong) for slip, wrong in question.slips if all(map(is_finite, wrong))]
    return {
        "form": f'{"".join(boxes)}<button class="check">{typesetter.word("practice_check")}</button>',
        "replies": [
            reply(values, True, html(Say("practice_right"))),
            *(reply(other, True, html(Say("practice_also", answer=solution))) for other in question.also),
            *(reply(wrong, False, html(slip)) for slip, wrong in possible),
        ],
        "shown": html(Say("practice_shown", answer=solution)),
    }


def is_finite(value: Value) -> bool:
    return value is None or bool(np.isfinite(np.array(value, dtype=object).astype(float)).all())


def marking(question: Question, typesetter: Typesetter) -> dict[str, Any]:
    """The first reply that matches gives the verdict, and the very first is the replay's own."""
    parts = {name: typesetter.html(typesetter.part(question.ask, name)) for name in ("topic", "hint")}
    return parts | (pick(question, typesetter) if isinstance(question, Pick) else fill(question, typesetter))
