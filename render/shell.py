"""The parts of the player that stay the same through a run, as HTML."""

import html
from functools import cache

from render import tables
from render.controls import controls, presenter_bar, stage
from render.documents.outline import data_table
from render.palette import class_shape
from render.typeset import Typesetter
from tracers.assets import Words, shared_words
from tracers.catalog import find_lesson
from tracers.gestures import tools
from tracers.kit.phrases import Tex
from tracers.solve import Run

MODES = ("practise", "ask", "present", "compare", "export")


def shell(run: Run, typesetter: Typesetter) -> str:
    replay, words, say = run.replay, run.problem.entry.words, typesetter.word
    phases = [replay.phase_at(index) for index in range(len(replay.trace.steps))]
    heading = f"{words['title'][typesetter.language]} · {title(run, typesetter)}"
    widths = " ".join(f"minmax(1.9em,{width}fr)" for _, width in replay.header)
    header = "".join(f"<span>{typesetter.html(name)}</span>" for name, _ in replay.header)
    code = "".join(
        f'<li data-line="{line["id"]}" style="--indent:{line.get("indent", 0)}">'
        f"{typesetter.prose(line[typesetter.language])}</li>"
        for line in words["code"]
    )
    return f"""
<div class="screen">
{presenter_bar(heading, len(replay.widths), ["formulas", "solution", "pseudocode"], typesetter)}{stage(replay.widths)}
<div class="told" tabindex="0"><p class="sentence" aria-live="polite"><span data-practice="verdict"></span><span
class="said"></span></p><div class="formulas" data-part="formulas"></div>{practice(run, typesetter)}</div>
{controls(phases, MODES, typesetter)}
<div class="side"><section class="worked" data-part="solution" style="--widths:{widths}">
<div class="problem">{statement(run, typesetter)}</div>
<div class="tabs"><button data-tab="solution" aria-pressed="true">{say("solution")}</button>
<button data-tab="data" aria-pressed="false">{say("data")}</button></div>
<div class="solution" data-pane="solution" tabindex="0"><div class="heads">{header}</div><div class="lines"></div></div>
<div class="data" data-pane="data" tabindex="0" hidden>{data_pane(run, typesetter)}</div>
</section>
<ol class="code" data-part="pseudocode" tabindex="0" aria-label="{say("pseudocode")}">{code}</ol></div>
</div>
<template class="toolbar">{toolbar(run, typesetter)}</template>"""


def practice(run: Run, typesetter: Typesetter) -> str:
    say = typesetter.word
    fresh = f'<button class="live" data-act="fresh">{say("practice_fresh")}</button>' * bool(
        run.problem.entry.lesson.fresh
    )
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


def title(run: Run, typesetter: Typesetter) -> str:
    example = run.problem.example
    return typesetter.prose(example["title"][typesetter.language]) if example else typesetter.word("own_data")


def statement(run: Run, typesetter: Typesetter) -> str:
    example, language = run.problem.example, typesetter.language
    source = f'<p class="source">{typesetter.prose(example["source"][language])}</p>' if example else ""
    shortened = f" {typesetter.word('thinned_run')}" if any(run.replay.trace.omitted) else ""
    return f"<h2>{title(run, typesetter)}</h2><p>{typesetter.html(run.replay.problem)}{shortened}</p>{source}"


def data_pane(run: Run, typesetter: Typesetter) -> str:
    table = data_table(run.data.table)
    notes = [*map(typesetter.message, run.data.table.notes), typesetter.text(table.note)]
    return "".join(tables.table(table, typesetter)) + f'<p class="source">{html.escape(" ".join(notes))}</p>'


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
    words = find_lesson(lesson).words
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
