"""The perceptron lesson."""

from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never

from algorithms.arithmetic import like
from algorithms.perceptron.primal import Bounded, Step, perceptron
from algorithms.perceptron.steps import Inseparable, Mistaken, Separated, Started, State, Unfinished, Updated
from inputs import drafts
from inputs.errors import InputError
from inputs.kinds.points import LABELLED_POINTS, LabelledPoints
from inputs.settings import setting, vector
from tracers.kit.frame import Frame, Panel, Row, Table, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.phrases import Lit, Say, Spoiler, Tex, dot, linear
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.kit.recording import record
from tracers.perceptron.charts import Mistakes, Scores, growth
from tracers.perceptron.line import HALF_TABLE, LineReplay, Settings, instructive, margin_cell


@dataclass(frozen=True)
class PrimalSettings(Settings):
    start: tuple[Fraction, ...] | None = setting(vector)


class PerceptronReplay(LineReplay):
    widths = (3, 2)

    def __init__(self, data: LabelledPoints, settings: PrimalSettings) -> None:
        super().__init__(data, settings)
        X, (n, features) = self.data.X, data.X.shape
        if settings.start and len(settings.start) != features + 1:
            raise InputError("bad_perceptron_start", given=len(settings.start), needed=features + 1)
        start = like(X, settings.start or [0] * (features + 1))
        steps = perceptron(X, data.y, self.eta, self.order, settings.updates, start)
        self.trace = record(steps, data.hand_sized, n, Updated, Separated | Bounded | Inseparable | Unfinished)
        self.problem = Say("problem_from" if start.any() else "problem", n=n, eta=self.eta, w=start[:-1], b=start[-1])
        self.lay_out(self.trace.all(Updated))
        self.states = self.trace.all(Started | Updated)
        self.chart: Scores | Mistakes | None = None if data.hand_sized else Mistakes(self.states)
        if n <= HALF_TABLE:
            self.chart = Scores(self.states, data.y, self.plane.names(range(n)))
        # The book's last column has room only for short numbers.
        self.written_out = features <= 2 and self.updates < 100 and all(map(is_short, self.states))
        columns = [Tex("k"), Say("perceptron_point"), Tex("w"), Tex("b"), Tex(r"w \cdot x + b")]
        widths = (0.7, 1.1, 2.3, 1, 4) if self.written_out else (1.3, 1.2, 4, 1.6)
        self.header = [*zip(columns, widths, strict=False)]

    def frame(self, step: Step) -> Frame:
        X, y, name = self.data.X, self.data.y, self.plane.name
        state = {"w": step.w, "b": step.b, "k": step.k}
        match step:
            case Started():
                said = Say("started" if not (step.w.any() or step.b) else "started_from", **state)
                return Frame(said, "start", self.panels(step), self.rescaling())
            case Mistaken(i=i):
                return self.mistaken(step, dot(step.w, X[i]), self.panels(step, i))
            case Updated(i=i):
                how = Say("added" if y[i] > 0 else "subtracted", x=name(i), k=step.k)
                return self.updated(
                    step, self.panels(step, i), how=how, point=X[i], oldW=step.previous_w, w=Lit(step.w)
                )
            case Separated():
                said = Say("separated", least=step.margins.min(), line=linear(step.w, step.b), **state)
                return Frame(said, "stop", self.panels(step), self.unscaling(step))
            case Bounded(novikoff=bound):
                said = Say(
                    "bounded", k=step.k, best=bound.direction, R=bound.R2, gamma=bound.gamma2, bound=Lit(bound.bound)
                )
                widest = self.other_line(bound.direction[:-1], bound.direction[-1], Say("widest"))
                return Frame(said, "stop", [[self.picture(step, None, widest)], growth(self.states, step, self.eta)])
            case Inseparable():
                return self.inseparable(step, self.beside(step))
            case Unfinished():
                return self.unfinished(step, self.beside(step))
            case _:
                assert_never(step)

    def panels(self, step: Step, focus: int | None = None) -> list[list[Panel]]:
        hide = isinstance(step, Updated)
        return [[self.picture(step, focus, *self.guides(step), hide=hide)], self.beside(step, focus, focus or 0, hide)]

    def beside(self, step: Step, focus: int | None = None, around: int = 0, hide: bool = False) -> list[Panel]:
        table = self.margins(step, focus, self.shown_rows(around), hide)
        return [table, self.chart.plot(step, hide)] if self.chart else [table]

    def margins(self, step: Step, focus: int | None, shown: range, hide: bool = False) -> Table:
        X, margins = self.data.X, step.margins
        rows = [
            Row(
                [self.plane.name(i), X[i] if X.shape[1] <= 3 else "…", self.label(i), margin_cell(margins[i], hide)],
                "focus" if i == focus else "",
            )
            for i in shown
        ]
        wrong = margins[margins <= 0]
        note = Say("tally", wrong=len(wrong), more=excerpt(len(shown), len(X)) or Say("loss", loss=abs(wrong.sum())))
        header = ["", Tex("x_i"), Tex("y_i"), Tex(r"y_i(w \cdot x_i + b)")]
        return Table(Say("margins", w=step.w, b=step.b), header, rows, Spoiler(note) if hide else note)

    def question(self, step: Step) -> Question | None:
        X, y, plane = self.data.X, self.data.y, self.plane
        if isinstance(step, Mistaken | Separated) and step.k:
            followed = [step.i] if isinstance(step, Mistaken) else []
            beside = self.beside(step, None, sum(followed), hide=True)
            return self.ask_mistake(Say("ask_mistake", w=step.w, b=step.b), step, followed, beside)
        if isinstance(step, Updated) and len(step.w) <= LONGEST_ANSWER:
            w, b, x, sign = step.previous_w, step.previous_b, X[step.i], y[step.i]
            ask = Say("ask_update", x=plane.name(step.i), point=x, y=sign, w=w, b=b, eta=self.eta)
            slips = [
                (Say("slip_no_label"), [w + self.eta * x, None]),
                (Say("slip_no_label"), [step.w, b + self.eta]),
                (Say("perceptron_slip_no_eta"), [w + sign * x, None]),
            ]
            return Fill(ask, [(Tex("w"), step.w), (Tex("b"), step.b)], slips)
        return None

    def line(self, step: Step) -> Row | None:
        match step:
            case Started() | Updated():
                point = self.plane.name(step.i) if isinstance(step, Updated) else None
                return Row([step.k, point, step.w, step.b, *[linear(step.w, step.b)] * self.written_out])
            case Separated():
                return Row([Say("perceptron_separated_line")], "good")
            case Bounded():
                return Row([Tex(r"k = @k \le (R/\gamma)^2 = @bound", k=step.k, bound=step.novikoff.bound)])
            case Inseparable() | Unfinished():
                return self.closing_line(step)
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Mistaken | Updated):
            return self.update_phase(step)
        return Say("phase_start" if isinstance(step, Started) else "phase_end")

    def solved(self, end: State) -> Outcome:
        answer = {"w": end.w, "b": end.b, "updates": end.k, **self.unscaled(end)}
        bound = {"novikoff": end.novikoff} if isinstance(end, Bounded) else {}
        return Outcome("done", {**answer, "separable": True, "margins": end.margins, **bound, **self.classes}, answer)


def is_short(state: State) -> bool:
    return all(len(f"{abs(float(value)):g}") <= 3 for value in (*state.w, state.b))


LESSON = Lesson(
    LABELLED_POINTS,
    PrimalSettings,
    PerceptronReplay,
    Fresh(lambda random: (drafts.labelled_points(random, 4, -2, 4), {}), instructive, 15),
)
