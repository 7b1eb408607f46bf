"""The player's controls, and the presenter's bar."""

import html
from collections.abc import Sequence
from itertools import groupby

from render.typeset import Typesetter
from tracers.kit.phrases import Say

ICONS = {
    "first": "M5 4v12M15 4l-7 6 7 6z",
    "back": "M13 4l-7 6 7 6",
    "play": "M6 4l10 6-10 6z",
    "next": "M7 4l7 6-7 6",
    "last": "M15 4v12M5 4l7 6-7 6z",
}
PAUSE_ICON = '<path d="M7 4v12M13 4v12"/>'
SPEEDS = (0.5, 1, 2, 4, 8)
NEED_SERVER = ("compare", "export")
COLUMN_NAMES = {1: [], 2: ["left", "right"], 3: ["left", "middle", "right"]}


def controls(phases: Sequence[Say], modes: Sequence[str], typesetter: Typesetter) -> str:
    """`phases` has an entry for each step."""
    say, count = typesetter.word, len(phases)
    buttons = "".join(
        f'<button data-act="{act}" title="{say(act)}" aria-label="{say(act)}"><svg viewBox="0 0 20 20">'
        f'<path d="{path}"/>{PAUSE_ICON * (act == "play")}</svg></button>'
        for act, path in ICONS.items()
    )
    speeds = "".join(f'<option value="{speed}"{" selected" * (speed == 1)}>{speed}×</option>' for speed in SPEEDS)
    switches = "".join(
        f'<button class="{"live" * (mode in NEED_SERVER)}" data-act="{mode}" title="{say(f"{mode}_help")}">'
        f"{say(mode)}</button>"
        for mode in modes
    )
    return f"""<div class="controls">{buttons}
<div class="scrubber"><input type="range" min="1" max="{count}" aria-label="{say("step")}">
<div class="phases">{phase_marks(phases, typesetter)}</div></div>
<span class="count" style="min-width:{2 * len(str(count)) + 2}ch"></span>
<select data-speed title="{say("speed")}" aria-label="{say("speed")}">{speeds}</select>
<button data-act="decimals" title="{say("number_form")}"><span class="as-fraction">½</span><span
class="as-decimal">0.5</span></button>
<div class="modes">{switches}</div></div>"""


def phase_marks(phases: Sequence[Say], typesetter: Typesetter) -> str:
    marks, step = [], 1
    for phase, members in groupby(phases):
        name, length = html.escape(typesetter.text(phase)), len(list(members))
        share = length / len(phases)
        shown = name if share > 0.012 * len(name.encode()) else ""
        marks.append(f'<span data-go="{step}" title="{name}" style="width:{share:.3%}">{shown}</span>')
        step += length
    return "".join(marks)


def stage(widths: Sequence[float]) -> str:
    columns = (f'<div class="column" data-part="{n}" style="--width:{width}"></div>' for n, width in enumerate(widths))
    return f'<div class="stage">{"".join(columns)}</div>'


def presenter_bar(title: str, columns: int, parts: Sequence[str], typesetter: Typesetter) -> str:
    """`title` is HTML. Each switch hides the element whose data-part it names."""
    say = typesetter.word
    names = {str(place): name for place, name in enumerate(COLUMN_NAMES.get(columns, []))} | {p: p for p in parts}
    switches = "".join(f'<button data-hide="{part}">{say(f"part_{name}")}</button>' for part, name in names.items())
    leave = f'<button data-act="leave" title="{say("leave")}" aria-label="{say("leave")}">✕</button>'
    return f'<div class="bar"><b>{title}</b>{switches}{leave}</div>'
