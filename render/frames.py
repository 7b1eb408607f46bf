"""Frames as the player reads them, with each recurring piece of markup sent once."""

import json
from collections.abc import Container, Sequence
from typing import Any

from render import plots, sizes, tables
from render.graphs import Drawing
from render.labels import Labeller
from render.pictures import pictures
from render.questions import marking
from render.typeset import Typesetter
from tracers.kit.frame import Backdrop, Columns, Frame, Graph, Matrices, Panel, Pictures, Plot, Table
from tracers.kit.phrases import Say
from tracers.kit.questions import Question


def encoded(content: Any) -> str:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


class Packer:
    """Replaces each piece of markup by its number in a pool."""

    def __init__(self, typesetter: Typesetter, widths: Sequence[float] = ()) -> None:
        self.typesetter, self.widths = typesetter, widths
        self.pool: dict[str, int] = {}
        self.backdrops: dict[str, tuple[Backdrop, list[Labeller]]] = {}

    def pooled(self, pieces: Sequence[str]) -> list[int]:
        return [self.pool.setdefault(piece, len(self.pool)) for piece in pieces]

    def frame(self, frame: Frame, next_question: Question | None) -> dict[str, Any]:
        packed = self.told([frame.words, *frame.asides], frame.spoilers)
        packed |= {"at": frame.at, "columns": self.columns(frame.columns)}
        return packed | {"question": self.question(next_question)} if next_question else packed

    def told(self, says: Sequence[Say], spoilers: Sequence[Say] = ()) -> dict[str, Any]:
        typesetter, space = self.typesetter, " " * (self.typesetter.language == "en")
        sentences = [typesetter.html(say) + space for say in says]
        sentences += [f'<span class="later">{typesetter.html(say)}{space}</span>' for say in spoilers]
        formulas = [
            f'<div class="formula{" later" * (place >= len(says))}">{typesetter.math(tex, display=True)}</div>'
            for place, say in enumerate([*says, *spoilers])
            for tex in typesetter.formulas(say)
        ]
        return {"sentence": self.pooled(sentences), "formulas": self.pooled(formulas)}

    def question(self, question: Question) -> dict[str, Any]:
        own_picture = {} if question.columns is None else {"columns": self.columns(question.columns)}
        return self.told([question.ask]) | marking(question, self.typesetter) | own_picture

    def columns(self, columns: Columns) -> list[list[dict[str, Any]]]:
        return [
            [*map(self.panel, column, sizes.bodies(column, width / sum(self.widths), sizes.STAGE))]
            for column, width in zip(columns, self.widths, strict=True)
        ]

    def panel(self, panel: Panel, bodies: Sequence[sizes.Size], bare: bool = False) -> dict[str, Any]:
        """`bodies` are its sizes on a wide screen and on a narrow one. A `bare` plot has no axes."""
        typesetter, note = self.typesetter, self.typesetter.html(panel.note)
        packed: dict[str, Any] = {"kind": "markup"}
        match panel:
            case Plot(_, ground):
                if ground.id not in self.backdrops:
                    areas = bodies if bare else [sizes.inside_axes(ground, body) for body in bodies]
                    self.backdrops[ground.id] = ground, [Labeller(ground, area, typesetter) for area in areas]
                marks = [*panel.marks, *panel.spoilers]
                places = [labeller.places(marks) for labeller in self.backdrops[ground.id][1]]
                packed = {"kind": "plot", "backdrop": ground.id, "safe": len(panel.marks)}
                pieces = [encoded(plots.labelled(mark, ground.box, places, typesetter)) for mark in marks]
                note = f"{plots.legend([*ground.marks, *marks], typesetter)} {typesetter.html(ground.note)} {note}"
            case Graph():
                drawing = Drawing(panel, typesetter)
                packed = {"kind": "graph", "box": drawing.view_box(), "tree": panel.tree, "editable": panel.editable}
                pieces = drawing.elements()
            case Table():
                pieces = tables.table(panel, typesetter)
            case Matrices():
                pieces = tables.matrices(panel, typesetter)
            case Pictures():
                pieces = pictures(panel, typesetter)
        title, note_number = self.pooled([typesetter.html(panel.title), note.strip()])
        return packed | {"title": title, "note": note_number, "pieces": self.pooled(pieces)}

    def packed_backdrops(self, without: Container[str]) -> dict[str, Any]:
        return {id: plots.backdrop(*held, self.typesetter) for id, held in self.backdrops.items() if id not in without}
