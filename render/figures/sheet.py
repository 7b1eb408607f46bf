"""One step on one page: its panels, its sentence and its formulas."""

from collections.abc import Sequence
from dataclasses import replace

from matplotlib.figure import Figure

from render.figures import formulas
from render.figures.canvas import HEIGHT, LEADING, WIDTH, Canvas, Room, tint, width_of, wrapped
from render.figures.graphs import graph
from render.figures.plots import pictures, plot
from render.figures.tables import matrices, table
from render.plots import legend_key
from render.typeset import Typesetter
from tracers.kit.frame import Frame, Graph, Matrices, Panel, Pictures, Plot, Table
from tracers.solve import Run

MARGIN, GAP = 20, 10
STAGE = Room(MARGIN, 50, WIDTH - 2 * MARGIN, 470)
TOLD = Room(MARGIN, STAGE.top + STAGE.height + GAP, STAGE.width, HEIGHT - MARGIN - STAGE.top - STAGE.height - GAP)
SENTENCE, NOTE = 16, 11


def step_figure(run: Run, index: int, typesetter: Typesetter) -> Figure:
    canvas, frame, language = Canvas.blank(), run.replay.frame_at(index), typesetter.language
    example = run.problem.example
    problem = typesetter.prose_text(example["title"][language]) if example else typesetter.word("own_data")
    canvas.text(MARGIN, 28, f"{run.problem.entry.words['title'][language]} · {problem}", 17, tint("ink"))
    canvas.text(WIDTH - MARGIN, 28, f"{index + 1} / {len(run.replay.trace.steps)}", 15, tint("muted"), "right")
    for panels, (left, width) in zip(frame.columns, shares(STAGE.left, STAGE.width, run.replay.widths), strict=True):
        heights = [2.3 if isinstance(part, Graph) and not place else 1 for place, part in enumerate(panels)]
        for part, (top, height) in zip(panels, shares(STAGE.top, STAGE.height, heights), strict=True):
            panel(canvas, Room(left, top, width, height), part, typesetter)
    told(canvas, frame, typesetter)
    return canvas.figure


def shares(start: float, length: float, weights: Sequence[float]) -> list[tuple[float, float]]:
    sizes = [(length - GAP * (len(weights) - 1)) * weight / sum(weights) for weight in weights]
    return [(start + sum(sizes[:place]) + GAP * place, size) for place, size in enumerate(sizes)]


def panel(canvas: Canvas, room: Room, part: Panel, typesetter: Typesetter) -> None:
    canvas.box(room, 8, edgecolor=tint("ink", 0.15))
    title = typesetter.text(part.title)
    size = min(14, (room.width - 20) / max(width_of(title, 1), 1))
    canvas.text(room.left + 10, room.top + 15, title, size, tint("ink"))
    room = room.inset(8, 30, 4 + footer(canvas, room.inset(10, 0, 4), part, typesetter))
    match part:
        case Plot():
            plot(canvas, room, part, typesetter)
        case Graph():
            graph(canvas, room, part, typesetter)
        case Table():
            table(canvas, room, part, typesetter)
        case Matrices():
            matrices(canvas, room, part, typesetter)
        case Pictures():
            pictures(canvas, room, part, typesetter)


def footer(canvas: Canvas, room: Room, part: Panel, typesetter: Typesetter) -> float:
    """Writes the legend and the note, and returns their height."""
    runs, notes = [], [part.note]
    if isinstance(part, Plot):
        notes.insert(0, part.backdrop.note)
        named = (mark for mark in [*part.backdrop.marks, *part.marks, *part.spoilers] if mark.name is not None)
        runs = [(f"{legend_key(mark)} {typesetter.text(mark.name)}   ", tint(mark.role)) for mark in named]
    note = " ".join(filter(None, map(typesetter.text, notes)))
    runs += [(line, tint("muted")) for line in wrapped(note, NOTE, room.width) if line]
    placed, x, row = [], 0.0, 0
    for text, ink in runs:
        if x and x + width_of(text.rstrip(), NOTE) > room.width:
            x, row = 0, row + 1
        placed.append((x, row, text, ink))
        x += width_of(text, NOTE)
    rows = max(row + bool(runs), 2 * isinstance(part, Plot))  # So that a plot keeps its size from step to step.
    for x, row, text, ink in placed:
        canvas.text(room.left + x, room.top + room.height - NOTE * LEADING * (rows - row - 0.5), text, NOTE, ink)
    return rows * NOTE * LEADING


def told(canvas: Canvas, frame: Frame, typesetter: Typesetter) -> None:
    canvas.box(TOLD, 8, facecolor=tint("ink", 0.035))
    room, says = TOLD.inset(14, 8, 8), [frame.words, *frame.asides, *frame.spoilers]
    sentence = " ".join(map(typesetter.text, says))
    displayed = [formulas.pieces(formula, typesetter) for say in says for formula in typesetter.formulas(say)]
    for scale in (1.15, 1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3):
        words = wrapped(sentence, SENTENCE, room.width / scale)
        lines = [line for formula in displayed for line in formulas.lines(formula, room.width / scale)]
        extents = [(max(part.above for part in line) + 9, max(part.below for part in line)) for line in lines]
        y = len(words) * SENTENCE * LEADING
        widest = max((part.width for line in lines for part in line), default=0)
        if scale * (y + sum(map(sum, extents))) <= room.height and scale * widest <= room.width:
            break
    canvas = replace(canvas, origin=(room.left, room.top), scale=scale)
    for number, text in enumerate(words):
        canvas.text(0, (number + 0.5) * SENTENCE * LEADING, text, SENTENCE, tint("ink"))
    for line, (above, below) in zip(lines, extents, strict=True):
        for place, part in enumerate(line):
            part.draw(canvas, sum(earlier.width for earlier in line[:place]), y + above)
        y += above + below
