"""Short ways to run a lesson, and to render all of it."""

import json
from fractions import Fraction

import numpy as np

from inputs.files import grid_of
from render.bundle import Bundle
from render.documents.markdown import as_markdown
from render.documents.outline import worked_solution
from render.documents.text import as_text
from render.facts import as_data
from render.typeset import Typesetter
from tracers.catalog import catalog
from tracers.solve import Problem, solve

HOSTILE = r"<b>a_b</b> $5 {x} \N 50% [l](u)"


def run(lesson, source=None, language="en", **settings):
    """`source` is an example's id, text as it would be pasted (with a line break), or rows."""
    entry = catalog()[lesson]
    if isinstance(source, str) and "\n" in source:
        source = entry.lesson.kind.from_text(source)
    elif source is None or isinstance(source, str):
        source = entry.example(source)["id"]
    else:
        source = grid_of(source)
    return solve(Problem(lesson, language, source, tuple((k.rstrip("_"), str(v)) for k, v in settings.items())))


def steps(played, kind):
    return played.replay.trace.all(kind)


def result(played):
    return played.replay.outcome().result


def status(played):
    return played.replay.outcome().status


def fractions(text):
    """Numbers separated by spaces, such as "15/148 0.5"."""
    return [Fraction(part) for part in text.split()]


def floats(values):
    return np.array(values, dtype=object).astype(float)


def said(played, index=-1):
    """What one step says."""
    frame = played.replay.frame_at(index % len(played.replay.trace.steps))
    typesetter = Typesetter(played.problem.language, played.problem.entry.words)
    return " ".join(map(typesetter.text, [frame.words, *frame.asides, *frame.spoilers]))


def windows(played):
    """The head, and every window of frames, as the player receives them."""
    bundle = Bundle(played)
    head = json.loads(bundle.opening())
    return head, [*head["windows"], *(json.loads(bundle.window(n)) for n in range(1, len(bundle.starts)))]


def documents(played):
    """The worked solution as text, as Markdown and as JSON."""
    typesetter = Typesetter(played.problem.language, played.problem.entry.words)
    parts = list(worked_solution(played, typesetter))
    return as_text(parts, typesetter), as_markdown(parts, typesetter), json.dumps(as_data(played), allow_nan=False)
