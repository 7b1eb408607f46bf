"""The parts of the player that stay the same through a run, as HTML."""

import html
from functools import cache
from itertools import groupby

from render import tables
from render.documents.outline import data_table
from render.palette import class_shape
from render.typeset import Typesetter
from tracers.assets import Words, shared_words
from tracers.catalog import catalog
from tracers.gestures import tools
from tracers.kit.phrases import Tex
from tracers.solve import Run

ICONS = {
    "first": "M5 4v12M15 4l-7 6 7 6z",
    "back": "M13 4l-7 6 7 6",
    "play": "M6 4l10 6-10 6z",
    "next": "M7 4l7 6-7 6",
    "last": "M15 4v12M5 4l7 6-7 6z",
}
PAUSE_ICON = '<path d="M7 4v12M13 4v12"/>'
SPEEDS = (0.5, 1, 2, 4, 8)


def shell(run: Run, typesetter: Typesetter) -> str:
    replay, words, say = run.replay, run.problem.entry.words, typesetter.word
    columns = " ".join(f"minmax(0,{width}fr)" for width in replay.widths)
    widths = " ".join(f"minmax(1.9em,{width}fr)" for _, width in replay.header)
    header = "".join(f"<span>{typesetter.html(title)}</span>" for title, _ in replay.header)
    code = "".join(
        f'<li data-line="{line["id"]}" style="--indent:{line.get("indent", 0)}">'
        f"{typesetter.prose(line[typesetter.language])}</li>"
        for line in words["code"]
    )
    return f"""
<div class="screen">
<div class="stage" style="--columns:{columns}"></div>
<div class="told" tabindex="0"><p class="sentence" aria-live="polite"><span data-practice="verdict"></span><span
class="said"></span></p><div class="formulas"></div>{practice(run, typesetter)}</div>
{controls(run, typesetter)}
<div class="side"><section class="worked" style="--widths:{widths}">
<div class="problem">{statement(run, typesetter)}</div>
<div class="tabs"><button data-tab="solution" aria-pressed="true">{say("solution")}</button>
<button data-tab="data" aria-pressed="false">{say("data")}</button></div>
<div class="solution" data-pane="solution" tabindex="0"><div class="heads">{header}</div><div class="lines"></div></div>
<div class="data" data-pane="data" tabindex="0" hidden>{data_pane(run, typesetter)}</div>
</section>
<ol class="code" tabindex="0" aria-label="{say("pseudocode")}">{code}</ol></div>
</div>
<template class="toolbar">{toolbar(run, typesetter)}</template>"""


def practice(run: Run, typesetter: Typesetter) -> str:
    say = typesetter.word
    fresh = f'<button data-act="fresh">{say("practice_fresh")}</button>' if run.problem.entry.lesson.fresh else ""
    return f"""<form class="question" data-practice="form"><span data-practice="fields"></span>
<button type="button" data-act="reveal">{say("practice_show")}</button>
<button type="button" data-act="finish">{say("practice_finish")}</button>
<p data-practice="feedback" role="status"></p>
<p class="source" data-practice="tolerance">{say("practice_tolerance")}</p></form>
<div class="summary" role="status"><p><b>{say("practice_score")}</b><b data-practice="score"></b></p>
<p>{say("practice_first_wrong")}<button data-practice="slip"></button>
{say("practice_revisit")}<span data-practice="topics"></span></p>
<p><button data-act="again">{say("practice_again")}</button>{fresh}</p></div>
<template data-practice="wrong">{say("practice_wrong")}</template>
<template data-practice="unreadable">{say("practice_unreadable")}</template>"""


def statement(run: Run, typesetter: Typesetter) -> str:
    example, language = run.problem.example, typesetter.language
    title = typesetter.prose(example["title"][language]) if example else typesetter.word("own_data")
    source = f'<p class="source">{typesetter.prose(example["source"][language])}</p>' if example else ""
    shortened = f" {typesetter.word('shortened')}" if any(run.replay.trace.omitted) else ""
    return f"<h2>{title}</h2><p>{typesetter.html(run.replay.problem)}{shortened}</p>{source}"


def data_pane(run: Run, typesetter: Typesetter) -> str:
    table = data_table(run.data.table)
    notes = [*map(typesetter.message, run.data.table.notes), typesetter.text(table.note)]
    return "".join(tables.table(table, typesetter)) + f'<p class="source">{html.escape(" ".join(notes))}</p>'


def controls(run: Run, typesetter: Typesetter) -> str:
    say, count = typesetter.word, len(run.replay.trace.steps)
    buttons = "".join(
        f'<button data-act="{act}" title="{say(act)}" aria-label="{say(act)}"><svg viewBox="0 0 20 20">'
        f'<path d="{path}"/>{PAUSE_ICON * (act == "play")}</svg></button>'
        for act, path in ICONS.items()
    )
    speeds = "".join(f'<option value="{speed}"{" selected" * (speed == 1)}>{speed}×</option>' for speed in SPEEDS)
    return f"""<div class="controls">{buttons}
<div class="scrubber"><input type="range" min="1" max="{count}" aria-label="{say("step")}">
<div class="phases">{phases(run, typesetter)}</div></div>
<span class="count" style="min-width:{2 * len(str(count)) + 2}ch"></span>
<select data-speed title="{say("speed")}" aria-label="{say("speed")}">{speeds}</select>
<button data-act="decimals" title="{say("number_form")}" aria-label="{say("number_form")}">
<span class="as-fraction">½</span><span class="as-decimal">0.5</span></button>
<button class="mode" data-act="practise" aria-pressed="false" title="{say("practise_help")}">{say("practise")}</button>
</div>"""


def phases(run: Run, typesetter: Typesetter) -> str:
    count, marks = len(run.replay.trace.steps), []
    stretches = groupby(range(count), run.replay.phase_at)
    for _, members in stretches:
        first, *rest = members
        name = html.escape(typesetter.text(run.replay.phase_at(first)))
        share = (len(rest) + 1) / count
        shown = name if share > 0.012 * len(name.encode()) else ""
        marks.append(f'<span data-go="{first + 1}" title="{name}" style="width:{share:.3%}">{shown}</span>')
    return "".join(marks)


def toolbar(run: Run, typesetter: Typesetter) -> str:
    def button(tool: str) -> str:
        if group := tool.partition("-")[2]:
            name, help = f"+{class_shape(int(group))[1]}", "tool_add_class_help"
        else:
            name, help = typesetter.word(f"tool_{tool}"), f"tool_{tool}_help"
        return f'<button data-tool="{tool}" aria-pressed="false" title="{typesetter.word(help)}">{name}</button>'

    return f'<div class="tools">{"".join(map(button, tools(run)))}</div>'


def explained(entry: Words, typesetter: Typesetter) -> str:
    formulas = (typesetter.math(Tex(latex), display=True) for latex in entry.get("math", ()))
    return typesetter.prose(entry[typesetter.language]) + "".join(f'<div class="formula">{f}</div>' for f in formulas)


@cache
def notes(lesson: str, language: str) -> str:
    """The idea, the derivation, the conventions and the common mistakes."""
    words = catalog()[lesson].words
    typesetter = Typesetter(language, words)
    elements = "".join(
        f"<div><h3>{typesetter.word(part)}</h3>{explained(words[part], typesetter)}</div>"
        for part in ("model", "strategy", "algorithm")
    )
    lists = {
        "derivation": words["derivation"],
        "conventions": [*words["conventions"], shared_words()["rounding"]],
        "mistakes": words["mistakes"],
    }
    bodies = {"idea": f'<p>{explained(words["idea"], typesetter)}</p><div class="elements">{elements}</div>'} | {
        part: f"<ol>{''.join(f'<li>{explained(entry, typesetter)}</li>' for entry in entries)}</ol>"
        for part, entries in lists.items()
    }
    folds = "".join(
        f"<details{' open' * (part == 'idea')}><summary>{typesetter.word(part)}</summary>{body}</details>"
        for part, body in bodies.items()
    )
    return f'<div class="notes">{folds}</div>'
