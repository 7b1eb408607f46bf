"""A comparison as the player reads it: a picture and a sentence for each run, and a table of their decisions."""

import html
from dataclasses import replace
from itertools import chain
from typing import Any

from inputs.settings import Choice
from render import alignment, sizes, tables
from render.alignment import Decision
from render.bundle import Windows
from render.controls import controls, presenter_bar, stage
from render.frames import Packer
from render.typeset import Typesetter
from tracers.comparison import Comparison
from tracers.kit.frame import Cell, Frame, Graph, Panel, Plot, excerpt, nearby
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say
from tracers.solve import solve

TAGS = "①②③④⑤"
MOST_ROWS = 20


def bare(tree: Graph) -> Graph:
    """Only the nodes in view, and only their names, so that a small panel stays legible."""
    shown = [replace(node, lines=node.lines[:1], room=()) for node in tree.vertices if node.state != "hidden"]
    ids = {node.id for node in shown}
    return replace(tree, vertices=shown, edges=[edge for edge in tree.edges if {edge.source, edge.target} <= ids])


class ComparisonBundle(Windows):
    def __init__(self, comparison: Comparison) -> None:
        self.words, self.runs = comparison.words, [solve(problem) for problem in comparison.problems]
        self.typesetters = [Typesetter(problem.language, problem.entry.words) for problem in comparison.problems]
        replays = [run.replay for run in self.runs]
        self.made = alignment.decisions(replays, self.typesetters)
        self.joint = alignment.lockstep(self.made, [len(replay.trace.steps) for replay in replays])
        self.parting = alignment.parting(self.made, self.joint)
        places = sorted((place, d.key) for made in self.made for place, d in enumerate(made))
        self.order = {key: place for place, key in places}  # Of the table's rows: by the last run to come to each.
        super().__init__(self.runs[0], len(self.joint))
        self.typesetter = Typesetter(self.language)
        self.labels = [f"{TAGS[number]} {self.label(number)}".strip() for number in range(len(self.runs))]
        self.columns = 2 if "overlay" in self.words or len(self.runs) == 3 else 3
        self.widths = [1.6, 1] if "overlay" in self.words else [1] * self.columns

    def label(self, number: int) -> str:
        """What sets this run apart from the others."""
        problem, problems = self.runs[number].problem, [run.problem for run in self.runs]
        entry, peers = problem.entry, [other for other in problems if other.lesson == problem.lesson]
        title = self.words.get("short", {}).get(entry.id) or entry.words["title"][self.language]
        parts = [title] if len(peers) < len(problems) else []
        for name, declared in entry.settings.items():
            own, *others = (each.texts().get(name, declared.default) for each in [problem, *peers])
            if isinstance(declared.parse, Choice) and len(set(others)) > 1:
                parts.append(entry.labels[name]["options"][declared.parse(name, own)][self.language])
            elif len(set(others)) > 1:
                parts.append(f"{name} = {own or self.typesetter.word('as_usual')}")
        return ", ".join(parts)

    def shell(self) -> str:
        parted = self.parting[0] if self.parting else self.count
        phases = [Say("phase_together")] * parted + [Say("phase_apart")] * (self.count - parted)
        title = self.words["title"][self.language] if self.words else self.typesetter.word("compare")
        return f"""<div class="screen compared{" many" * (len(self.runs) > 2)}">
{presenter_bar(title, self.columns, ["formulas"], self.typesetter)}{stage(self.widths)}
<div class="told" tabindex="0"><p class="sentence" aria-live="polite"><span class="said"></span></p>
<div class="formulas" data-part="formulas"></div></div>
{controls(phases, ["present"], self.typesetter)}</div>"""

    def contents(self, steps: range) -> dict[str, Any]:
        packers = [Packer(typesetter) for typesetter in self.typesetters]
        for packer in packers[1:]:
            packer.pool = packers[0].pool
        frames = [self.frame(step, packers) for step in steps]
        backdrops = {id: ground for packer in packers for id, ground in packer.packed_backdrops(set()).items()}
        return {"frames": frames, "pool": list(packers[0].pool), "backdrops": backdrops}

    def frame(self, step: int, packers: list[Packer]) -> dict[str, Any]:
        frames = [run.replay.frame_at(index) for run, index in zip(self.runs, self.joint[step], strict=True)]
        pictures = [self.picture(number, frame) for number, frame in enumerate(frames)]
        if "overlay" in self.words:
            pictures = [self.overlaid(pictures)]
        column = pictures[: 1 + (len(pictures) > 2)]  # Three pictures or more come in two rows.
        bodies = sizes.bodies(column, self.widths[0] / sum(self.widths), sizes.WHOLE_STAGE)[-1]
        panels = [packer.panel(picture, bodies) for packer, picture in zip(packers, pictures, strict=False)]
        panels.append(self.table(step, packers[0]))
        return {
            "sentence": packers[0].pooled([self.banner(step)]),
            "formulas": packers[0].pooled([self.voice(number, frame) for number, frame in enumerate(frames)]),
            "columns": self.arranged(panels),
        }

    def arranged(self, panels: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
        """Row by row, except that the table has the last column to itself where the pictures fill the others."""
        *pictures, table = panels
        if len(pictures) == 4:
            return [pictures[::2], pictures[1::2], [table]]
        return [panels[place :: self.columns] for place in range(self.columns)]

    def picture(self, number: int, frame: Frame) -> Panel:
        """The panel that stands for its lesson on the home page."""
        panel = frame.columns[self.runs[number].problem.entry.words["poster"].get("column", 0)][0]
        if isinstance(panel, Plot):
            ground = replace(panel.backdrop, id=f"{number}/{panel.backdrop.id}")
            return replace(panel, title=self.labels[number], backdrop=ground)
        if isinstance(panel, Graph) and panel.tree and len(self.runs) > 2:
            panel = bare(panel)
        return replace(panel, title=self.labels[number], note=None)

    def overlaid(self, pictures: list[Panel]) -> Panel:
        """One mark of every run, on the first run's plot."""
        first, marks = pictures[0], list[Mark]()
        for number, picture in enumerate(pictures):
            for mark in picture.marks if isinstance(picture, Plot) else ():
                if mark.id == self.words["overlay"] and isinstance(mark, Stroke):
                    marks.append(Stroke(f"path-{number}", mark.xy, number, 2.2))
                    marks.append(Dots(f"stops-{number}", mark.xy, number, size=8, name=self.labels[number]))
        title = self.words["title"][self.language]
        return Plot(title, first.backdrop, marks) if isinstance(first, Plot) else first

    def banner(self, step: int) -> str:
        about = self.typesetter.prose(self.words["about"][self.language]) if self.words else ""
        if self.parting is None:
            twins = self.runs[0].problem == self.runs[1].problem
            return f"{about * (step == 0)} {self.typesetter.html(Say('twins' if twins else 'never_part'))}"
        parted, decision = self.parting
        key = "not_yet_parted" if step < parted else "part_here" if step == parted else "parted"
        said = self.typesetter.html(Say(key, step=parted + 1, matter=decision.key))
        return f'{about * (step == 0)} <span class="{"bad" * (step == parted)}">{said}</span>'

    def voice(self, number: int, frame: Frame) -> str:
        packer = Packer(self.typesetters[number])
        told, pool = packer.told([frame.words, *frame.asides], frame.spoilers), list(packer.pool)
        words, formulas = ("".join(pool[piece] for piece in told[part]) for part in ("sentence", "formulas"))
        name = html.escape(self.labels[number])
        return f'<div class="voice" tabindex="0"><b>{name}</b> {words}<div class="formulas">{formulas}</div></div>'

    def table(self, step: int, packer: Packer) -> dict[str, Any]:
        settled: dict[str, dict[int, Decision]] = {}
        so_far = [
            [d for d in made if d.index <= index] for made, index in zip(self.made, self.joint[step], strict=True)
        ]
        for decision in chain(*so_far):
            settled.setdefault(decision.key, {})[decision.run] = decision
        latest = {(d.key, d.run) for made in so_far for d in made[-1:] if d.index == self.joint[step][d.run]}
        matters = sorted(settled, key=self.order.__getitem__)
        centre = max((matters.index(key) for key, _ in latest), default=max(len(matters) - 1, 0))
        shown = [matters[place] for place in nearby(len(matters), centre, MOST_ROWS)]
        heads = "".join(f"<th>{html.escape(label)}</th>" for label in self.labels)
        rows = [self.row(settled[matter], latest) for matter in shown]
        pieces = [f'<table class="decisions"><thead><tr><th></th>{heads}</tr></thead><tbody>', *rows, "</table>"]
        note = self.typesetter.html(Say("decisions_note", excerpt=excerpt(len(shown), len(matters))))
        title, note_number = packer.pooled([self.typesetter.word("decisions"), note])
        return {"kind": "markup", "title": title, "note": note_number, "pieces": packer.pooled(pieces)}

    def row(self, by_run: dict[int, Decision], latest: set[tuple[str, int]]) -> str:
        first, differs = next(iter(by_run.values())), len({d.verdict for d in by_run.values()}) > 1
        cells = (
            tables.cell(Cell(by_run[run].choice, "focus" if (first.key, run) in latest else ""), typesetter)
            if run in by_run
            else "<td>·</td>"
            for run, typesetter in enumerate(self.typesetters)
        )
        matter = f"<th>{'≠ ' * differs}{self.typesetters[first.run].html(first.matter)}</th>"
        return f'<tr class="{"bad" * differs}">{matter}{"".join(cells)}</tr>'
