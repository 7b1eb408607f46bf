"""The hard-margin lesson."""

from dataclasses import dataclass
from random import Random
from typing import assert_never

import numpy as np

from algorithms.support_vectors.hard_margin import (
    Chosen,
    Cornered,
    DualStep,
    Inseparable,
    Levelled,
    Measured,
    Narrowed,
    OnEdge,
    Paired,
    PrimalStep,
    Reduced,
    Step,
    Tried,
    Verified,
    hard_margin,
)
from algorithms.support_vectors.lagrange import Shared, Solution
from inputs import drafts
from inputs.kinds.points import LABELLED_POINTS, LabelledPoints
from inputs.settings import Choice, setting
from tracers.kit.frame import Cell, Columns, Frame, Panel, Row, Table
from tracers.kit.geometry import apart
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, dot, joined, linear, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Option, Pick, Question
from tracers.kit.recording import in_time
from tracers.support_vectors.landscapes import DualSurface, NormalPlane
from tracers.support_vectors.margins import MarginReplay
from tracers.support_vectors.pictures import band
from tracers.support_vectors.working import beside, signed_sum


@dataclass(frozen=True)
class Settings:
    method: str = setting(Choice("dual", "primal"), "dual")


class HardMarginReplay(MarginReplay):
    def __init__(self, data: LabelledPoints, settings: Settings) -> None:
        self.by_dual = settings.method == "dual"
        super().__init__(data, hard_margin(data.X, data.y, self.by_dual, in_time))
        self.problem = Say(f"problem_{settings.method}", n=len(data.X))
        if end := self.trace.last(Measured):
            self.solution = end.solution
        self.reduced: Reduced = self.trace.last(Reduced)
        if self.reduced:
            names = [self.alpha(i) for i in self.reduced.others]
            self.surface = DualSurface(self.reduced, self.trace.last(Levelled).stationary, names)
        self.paired: Paired = self.trace.last(Paired)
        flat = self.paired and self.plane.dimension == 2
        self.normals = NormalPlane(self.paired.differences, self.solution.w) if flat else None

    def opening(self) -> list[Mark]:
        if self.plane.dimension != 2 or not self.trace.last(Measured):
            return []
        X, y, best = (values.astype(float) for values in (self.data.X, self.data.y, self.solution.w))
        for turn in 0.8 * 0.7 ** np.arange(12):
            for w in (best + side * turn * best[::-1] * [-1, 1] for side in (1, -1)):
                top, bottom = (X @ w)[y > 0].min(), (X @ w)[y < 0].max()
                if top - bottom > 0.7:
                    return band(self.plane, 2 * w / (top - bottom), -(top + bottom) / (top - bottom))
        return []

    def frame(self, step: Step) -> Frame:
        if isinstance(step, Shared):
            return self.shared_frame(step)
        if isinstance(step, DualStep):
            return self.dual_frame(step)
        if isinstance(step, PrimalStep):
            return self.primal_frame(step)
        match step:
            case Inseparable():
                return self.inseparable(step)
            case Narrowed(support=rows):
                others = len(self.data.X) - len(rows)
                key = "all_touch" if not others else "narrowed" if self.by_dual else "narrowed_primal"
                said = Say(key, points=self.names(rows), count=others)
                return Frame(said, "solve", [[self.picture(None, rows)], [self.constraints(None, rows)]])
            case Verified():
                i, found = int(np.argmax(step.margins)), self.solution
                slots = {"y": Factor(self.data.y[i]), "products": dot(found.w, self.data.X[i]), "b": Factor(found.b)}
                said = Say(
                    "verified", x=self.plane.name(i), points=self.names(step.support), margin=step.margins[i], **slots
                )
                idle = np.flatnonzero((step.margins == 1) & (found.alpha == 0)).tolist()
                asides = [Say("idle", points=self.names(idle))] * bool(idle) + [Say("multipliers")] * (not self.by_dual)
                return Frame(said, "check", [[self.picture(found, [i], self.supporters(found))], [self.kkt(i)]], asides)
            case Measured(solution=found):
                slots = {"squares": self.squares(found.w), "norm": 2 * step.objective, "total": found.alpha.sum()}
                said = Say(
                    "measured", width=Lit(step.width), objective=step.objective, line=linear(found.w, found.b), **slots
                )
                return Frame(said, "check", [[self.picture(found, (), self.supporters(found))], [self.kkt()]])
            case _:
                assert_never(step)

    def inseparable(self, step: Inseparable) -> Frame:
        shared, y = step.overlap, self.data.y
        weights = dict(zip(shared.rows, shared.weights, strict=True))
        positive, negative = (
            total((beside(a, self.plane.name(i)) for i, a in weights.items() if y[i] == sign), 5) for sign in (1, -1)
        )
        place = self.plane.project(shared.point)
        spokes = Stroke("spokes", apart([place[0], self.plane.xy[i]] for i in weights), "bad", 1.3, True)
        picture = self.picture(None, (), spokes, Dots("shared", place, "bad", "star", 16))
        said = Say("inseparable", positive=positive, negative=negative, point=Lit(shared.point))
        table = self.table(Say("weights"), [self.coordinates(), (Tex(r"\lambda_i"), weights.get)], shared.rows)
        return Frame(said, "solve", [[picture], [table]], [Say("unbounded")] * self.by_dual)

    def s(self) -> Tex:
        others = self.reduced.others
        return signed_sum([*self.quadratic(self.reduced.H, others, 2), *((-2, self.alpha(i)) for i in others)])

    def dual_frame(self, step: DualStep) -> Frame:
        reduced, seen = self.reduced, self.trace.all(Levelled | OnEdge)
        names = [self.alpha(i) for i in reduced.others]
        point = {"names": tuple(names) if names[1:] else names[0], "lone": self.alpha(reduced.lone)}
        point["sum"] = total(names)
        asides, line, focus = [], None, [*reduced.others, reduced.lone]
        match step:
            case Reduced():
                X = self.data.X
                w = total(beside(self.alpha(i), X[i] - X[step.lone]) for i in step.others)
                said, plot = Say("reduced", s=Lit(self.s()), w=w, **point), self.surface.plot()
            case Levelled(stationary=found):
                slopes = [Tex("@sum - 2 = 0", sum=signed_sum(zip(row, names, strict=True))) for row in reduced.H]
                key = "no_stationary" if not found else "feasible" if step.feasible else "infeasible"
                values = None if not found else found.point if names[1:] else found.point[0]
                said = Say(key, slopes=joined(r", \qquad ", slopes), values=Lit(values), **point)
                plot, line = self.surface.plot([step]), found.solution if found else None
            case OnEdge(lowest=found):
                slots = {"half": step.curvature / 2, "curvature": step.curvature, "best": Lit(found.point.sum())}
                said = Say("edge", zero=self.alpha(step.zero), a=self.alpha(step.moving), value=found.value, **slots)
                upto = next(k for k, other in enumerate(seen) if other is step)
                plot, line, focus = self.surface.plot(seen[: upto + 1]), found.solution, [step.moving, reduced.lone]
            case Chosen(best=found):
                slots = {"edges": list(step.edges), "value": found.value, "alpha": Lit(found.solution.alpha)}
                said = Say("chosen_edge" if step.edges else "chosen", total=found.point.sum(), **slots, **point)
                asides = [Say("tied_edges")] * step.tie
                plot, focus = self.surface.plot(seen, found), [*found.solution.support]
            case _:
                assert_never(step)
        return Frame(said, "solve", [[self.picture(line, focus)], [plot]], asides)

    def on_w(self, difference: np.ndarray) -> Tex:
        terms = [(value, Tex(f"w_{{{k + 1}}}")) for k, value in enumerate(difference)]
        return Tex(r"@sum \ge 2", sum=signed_sum(terms, 4))

    def pairs(self) -> Table:
        found = zip(self.paired.pairs, self.paired.differences, strict=True)
        rows = [Row([self.names(pair), self.on_w(d)]) for pair, d in found]
        return Table(Say("pairs"), ["", Tex(r"w \cdot (x_i - x_j) \ge 2")], rows)

    def primal_frame(self, step: PrimalStep) -> Frame:
        line: Solution | None = None
        asides, w = [], None
        match step:
            case Paired():
                focus = step.pairs[0]
                written = joined(r", \qquad ", map(self.on_w, step.differences), 4)
                first, second = map(self.score, focus)
                said = Say("paired", first=first, second=second, written=Lit(written), points=self.names(focus))
            case Tried(pair=focus, difference=d):
                line, w = step.solution, step.w
                said = Say("tried", points=self.names(focus), d=d, squares=self.squares(d), w=Lit(w))
                asides = [Say("holds")]
                if step.broken is not None:
                    asides = [Say("breaks", x=self.plane.name(step.broken), margin=line.margins[step.broken])]
            case Cornered(tight=focus):
                w = step.w
                tight = joined(r", \qquad ", (Tex("@score = 1", score=self.score(i)) for i in focus[:5]), 4)
                said, line = Say("cornered", points=self.names(focus), tight=tight, w=Lit(w)), self.solution
            case _:
                assert_never(step)
        panel = self.normals.plot(w) if self.normals else self.pairs()
        return Frame(said, "solve", [[self.picture(line, focus)], [panel]], asides)

    def offset_panel(self, j: int) -> Panel:
        return self.multipliers([j]) if self.by_dual else self.constraints(None, [j])

    def kkt(self, *focus: int) -> Table:
        alpha, margins = self.solution.alpha, self.solution.margins
        columns = [
            (Tex(r"\alpha_i"), alpha.__getitem__),
            (Tex("y_i g(x_i)"), lambda i: Cell(margins[i], "good" if margins[i] == 1 else "")),
            (Tex(r"\alpha_i (y_i g - 1)"), lambda i: alpha[i] * (margins[i] - 1)),
        ]
        return self.table(Say("kkt"), columns, focus, self.solution.support)

    def question(self, step: Step) -> Question | None:
        if isinstance(step, Shared):
            return self.shared_question(step)
        match step:
            case Reduced(H=H) if len(H) == 2:
                a, b = map(self.alpha, step.others)
                ask = Say("ask_reduced", a=a, b=b, lone=self.alpha(step.lone))
                halves = [H[0, 0] / 2, H[1, 1] / 2, H[0, 1]]
                slips = [(Say("slip_no_half"), [2 * value for value in halves])]
                columns: Columns = [[self.picture()], [self.table(Say("svm_plane"), [self.coordinates()], step.others)]]
                return Fill(ask, list(zip(map(Tex, "pqr"), halves, strict=True)), slips, (), columns)
            case Levelled(stationary=found) if found:
                blanks = list(zip(map(self.alpha, self.reduced.others), found.point, strict=True))
                return Fill(Say("ask_stationary", s=self.s()), blanks)
            case OnEdge(lowest=found):
                ask = Say("ask_edge", s=self.s(), zero=self.alpha(step.zero))
                clipped = self.trace.last(Levelled).stationary
                kept = clipped.point[self.reduced.others.index(step.moving)] if clipped else None
                slips = [(Say("slip_clipped"), [kept, None])] if kept not in (None, found.point.sum()) else []
                return Fill(ask, [(self.alpha(step.moving), found.point.sum()), (Tex("s"), found.value)], slips)
            case Tried(pair=pair) if self.plane.dimension <= LONGEST_ANSWER:
                ask = Say("ask_shortest", written=self.on_w(step.difference), points=self.names(pair))
                return Fill(ask, [(Tex("w"), step.w)], [(Say("slip_one"), [step.w / 2])])
            case Verified() if self.data.hand_sized:
                options = [Option(self.plane.name(i), xy) for i, xy in enumerate(self.plane.xy)]
                idle = np.flatnonzero(step.margins > 1).tolist() or [len(options)]
                return Pick(Say("ask_idle"), [*options, Option(Say("svm_none"))], idle)
            case Measured(width=width, objective=objective):
                slips = [(Say("slip_half_width"), [float(width) / 2]), (Say("slip_no_root"), [2 / objective])]
                return Fill(Say("ask_width", w=self.solution.w), [(Say("answer_width"), width)], slips)
        return None

    def line(self, step: Step) -> Row | None:
        cells: list[Value]
        match step:
            case Inseparable():
                return Row([Say("inseparable_line")], "bad")
            case Narrowed():
                cells = [Tex("y g = 1"), self.names(step.support)]
            case Reduced():
                cells = [Tex("s"), self.s()]
            case Levelled(stationary=found):
                return Row([Tex(r"\nabla s = 0"), found.point if found else "—"], "" if step.feasible else "bad")
            case OnEdge(lowest=found):
                cells = [Tex("@a = 0", a=self.alpha(step.zero)), Tex("s @at = @s", at=found.point, s=found.value)]
            case Chosen():
                cells = [Tex(r"\alpha"), step.best.solution.alpha]
            case Paired():
                cells = [Say("without_b"), joined(r", \qquad ", map(self.on_w, step.differences), 4)]
            case Tried() | Cornered():
                return Row([Tex("w"), step.w], "bad" if isinstance(step, Tried) and step.broken is not None else "")
            case Verified():
                cells = [Tex("y_i g(x_i)"), step.margins]
            case Measured():
                cells = [Tex(r"2 / \|w\|"), step.width]
            case _:
                return self.shared_line(step)
        return Row(cells)

    def phase(self, step: Step) -> Say:
        if isinstance(step, Shared):
            return self.shared_phase(step)
        return Say("phase_end" if isinstance(step, Verified | Measured | Inseparable) else "svm_phase_solve")

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        return (Tex("w, b"), [step.solution.w, step.solution.b]) if isinstance(step, Measured) else None

    def finish(self) -> Outcome:
        end = self.trace.steps[-1]
        if isinstance(end, Inseparable):
            return Outcome("no-solution", {"separable": False, "shared_point": end.overlap.point})
        result, answer = self.answer()
        return Outcome("done", result | {"separable": True, "objective": end.objective}, answer | {"width": end.width})


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    return drafts.labelled_points(random, 3, -1, 4), {}


def worthwhile(replay: HardMarginReplay) -> bool:
    """As in the book, the stationary point is not allowed. All the fractions are small."""
    levelled = replay.trace.last(Levelled)
    if not levelled or not levelled.stationary or levelled.feasible:
        return False
    return all(value.denominator <= 10 for value in (*levelled.stationary.point, *replay.solution.alpha))


LESSON = Lesson(LABELLED_POINTS, Settings, HardMarginReplay, Fresh(draft, worthwhile, 20))
