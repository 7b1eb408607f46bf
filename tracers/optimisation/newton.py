"""The lesson on Newton's method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random

import numpy as np

from algorithms.arithmetic import Matrix, Vector
from algorithms.optimisation.expression import size
from algorithms.optimisation.iteration import Ended, Moved, Started, residual
from algorithms.optimisation.line_search import fixed
from algorithms.optimisation.newton import Modelled, Solved, Tangent, newton, newton_root
from algorithms.optimisation.objective import State, norm
from algorithms.optimisation.stationary import Examined, polished
from inputs.errors import InputError
from inputs.kinds.formulas import FORMULA, Formula
from inputs.settings import Amount, Choice, setting
from tracers.kit.frame import Block, Matrices, Panel, Row, Table
from tracers.kit.lesson import Fresh, Lesson
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value
from tracers.kit.questions import Fill, Question
from tracers.optimisation.descent import DescentReplay, DescentSettings, Told
from tracers.optimisation.drafts import polynomial, tidy
from tracers.optimisation.landscape import Landscape
from tracers.optimisation.notation import LEGIBLE, factor, plain, precise, shown, slopes, symbolic, worked

DIGIT_ROWS = 4


@dataclass(frozen=True)
class Settings(DescentSettings):
    tolerance: Fraction = setting(Amount(0, 1000), "1e-10")
    goal: str | None = setting(Choice("root", "minimum"))


class NewtonReplay(DescentReplay):
    header = ((Tex("k"), 0.7), (Tex("x^{(k)}"), 3.8), (Tex("f(x^{(k)})"), 3), (Say("size"), 2.3))

    def __init__(self, data: Formula, settings: Settings) -> None:
        function = data.function
        self.root = settings.goal == "root" if settings.goal else function.dimension == 1
        if self.root and function.dimension == 2:
            raise InputError("root_of_two")
        super().__init__(function, settings, function.rational)
        self.problem = Say("problem_root" if self.root else "problem_minimum", **self.givens_said)
        if self.root:
            self.stop = replace(self.stop, measure=residual)
            self.follow(newton_root(function, self.start.x, self.stop))
        else:
            self.follow(newton(function, self.start.x, fixed(1), self.stop))

    @cached_property
    def limit(self) -> Vector | None:
        """What the run converges to, from which errors are measured."""
        if self.verdict or not (self.end and self.root and self.end.reason in ("converged", "stalled")):
            return self.verdict.limit if self.verdict else None
        return polished(self.function, self.end.x, root=True) if self.end.f else self.end.x

    def ending(self, end: Ended) -> list[Say]:
        if end.reason != "singular":
            return super().ending(end)
        if self.root:
            return [Say("level_tangent", x=plain(end.x), f=end.f, g=plain(end.g))]
        H = self.function.hessian(end.x)
        return [Say("singular" if len(H) == 2 else "no_bend", x=plain(end.x), H=plain(H), g=plain(end.g))]

    def explain(self, step: Tangent | Modelled | Moved) -> Told:
        function, x = self.function, step.x
        match step:
            case Tangent():
                value = shown("f(x) = @working", working=worked(function.expression, x, step.f))
                return "tangent", [Say("tangent", k=step.k, x=self.point(step)), value, *slopes(function, x, step.g)]
            case Solved():
                return "solve", self.solving(step)
            case Modelled():
                said = Say("parabola" if len(x) == 1 else "quadric", k=step.k, x=plain(x))
                return "model", [said, *slopes(function, x, step.g), self.bends(step)]
        old = step.previous
        slots = {"k": step.k, "j": old.k, "old": self.point(old), "x": Lit(self.point(step))}
        if self.root:
            return "cross", [Say("crossed", f=Factor(old.f), g=factor(old.g), **slots)]
        rose = [Say("rose")] * bool(step.f - old.f > 1e-12 * abs(old.f))
        return "move", [Say("jumped", p=factor(step.p), was=old.f, f=step.f, **slots), *rose]

    def bends(self, step: Modelled) -> Say:
        second = self.function.second
        if len(step.x) == 1:
            return shown("f''(x) = @working", working=worked(second[0], step.x, step.H[0, 0]))
        if self.function.quadratic or sum(map(size, second)) > 1.5 * LEGIBLE:
            return shown("H = @H", H=Lit(step.H))
        rules = np.array([symbolic(entry, 2) for entry in second], dtype=object).reshape(2, 2)
        return shown("H = @rules = @H", rules=rules, H=Lit(step.H))

    def route(self, points: Matrix) -> Matrix:
        """To a root, each move goes down a tangent to the axis, and then back to the curve."""
        if not self.root:
            return points
        route = np.repeat(points, 2, axis=0)[1:]
        route[1::2, 1] = 0
        return route

    def point(self, state: State) -> Value:
        """Four places would hide every move after the first few."""
        return precise(state.x, 12 if len(state.x) == 1 else 7)

    def solving(self, step: Solved) -> list[Say]:
        H, eigenvalues = step.H, np.linalg.eigvalsh(step.H.astype(float))
        warning = [Say("not_bowl")] * bool(eigenvalues[0] < -1e-12 * abs(eigenvalues[-1]))
        if len(H) == 1:
            return [Say("vertex", k=step.k, g=factor(step.g), H=factor(H), p=Lit(step.p[0])), *warning]
        (a, b), (_, d) = H
        slots = {"k": step.k, "H": H, "g": step.g[:, None], "p": Lit(step.p[:, None])}
        if abs(a * d - b * b) <= 1e-14 * abs(a * d):
            return [Say("trough", **slots), *warning]
        entries = {"a": Factor(a), "b": Factor(b, base=True), "d": Factor(d)}
        return [Say("centre", det=a * d - b * b, swapped=np.array([[d, -b], [-b, a]]), **entries, **slots), *warning]

    def marks(self, step: State, view: Landscape) -> list[Mark]:
        if isinstance(step, Started | Ended | Examined):
            return []
        base = step.previous if isinstance(step, Moved) else step
        if self.root:
            if not isinstance(step, Moved):
                return [view.tangent(base)]
            foot = view.bounded([step.x[0], 0])
            return [view.tangent(base), Dots("target", foot, "good", "star", 13, name=Say("crossing"))]
        H = self.function.hessian(base.x)
        marks: list[Mark] = [Stroke("model", self.model(base, H, view), "model", 1.8, name=Say("quadratic_model"))]
        if isinstance(step, Solved | Moved):
            target = view.at(replace(base, x=base.x + step.p, f=base.f + base.g @ step.p / 2))
            marks.append(Dots("target", target, "good", "star", 15, name=Say("stationary")))
        return marks

    def model(self, here: State, H: Matrix, view: Landscape) -> Matrix:
        """The quadratic model's graph or, with two variables, its contour through the point."""
        if not view.flat:
            return view.parabola(here, H[0, 0])
        x, g, H = here.x.astype(float), here.g.astype(float), H.astype(float)
        if np.linalg.det(H) > 1e-12 * abs(H[0, 0] * H[1, 1]):
            p = np.linalg.solve(H, -g)
            return view.ellipse(x + p, H, p @ H @ p)
        offsets = view.mesh - x
        return view.contours(offsets @ g + (offsets @ H * offsets).sum(axis=1) / 2, [0], 70)

    def beside(self, step: State) -> Sequence[Panel]:
        return [self.errors(step) if len(step.x) == 1 else self.system(step), self.progress(step)]

    def error(self, state: State) -> Value:
        if self.limit is None:
            return "—"
        error = norm(state.x.astype(float) - self.limit.astype(float))
        return 0 if error < 1e-15 * norm(self.limit) else float(f"{error:.2g}")

    def errors(self, step: State) -> Table:
        recent = self.visited[max(step.k + 1 - DIGIT_ROWS, 0) : step.k + 1]
        rows = [
            Row([s.k, precise(s.x.astype(float), 13), self.error(s)], "focus" if s.k == step.k else "") for s in recent
        ]
        return Table(Say("errors"), [Tex("k"), Tex("x^{(k)}"), Tex("|x^{(k)} - x^*|")], rows)

    def system(self, step: State) -> Matrices:
        """Hp = −g, with a question mark for whatever is still to be found."""
        unknown, lit = [["?"], ["?"]], frozenset({(0, 0), (1, 0)} if isinstance(step, Solved) else ())
        base = step if isinstance(step, Modelled) else getattr(self.current_move(step), "previous", None)
        if base is None or isinstance(step, Started):
            blocks: list[Value] = [[["?", "?"], ["?", "?"]], unknown, unknown]
        else:
            p = step.p if isinstance(step, Solved) else self.visited[step.k].x - base.x
            blocks = [
                self.function.hessian(base.x),
                unknown if type(step) is Modelled else p[:, None],
                -base.g[:, None],
            ]
        H, p_block, g = blocks
        terms = [Block(Tex("H"), H), Block(Tex("p"), p_block, lit), Tex("="), Block(Tex("-g"), g)]
        error = Say("error", error=self.error(step)) if self.limit is not None else None
        return Matrices(Say("system"), terms, error)

    def ask(self, step: State) -> Question | None:
        x, slots = step.x, {"f": self.formula, "x": plain(step.x), "g": plain(step.g)}
        match step:
            case Tangent():
                return Fill(Say("ask_tangent", **slots), [(Tex("f(x)"), step.f), (Tex("f'(x)"), step.g[0])])
            case Solved():
                slips = [(Say("slip_sign"), [-step.p]), (Say("slip_multiplied"), [-step.H @ step.g])]
                return Fill(Say("ask_step", H=plain(step.H), **slots), [(Tex("p"), plain(step.p))], slips)
            case Modelled():
                names = ["H"] if len(x) == 1 else ["H_{11}", "H_{12}", "H_{22}"]
                bends = zip(map(Tex, names), step.H[np.triu_indices(len(x))], strict=True)
                return Fill(Say("ask_model", **slots), [(Tex("g"), plain(step.g)), *bends])
            case Moved(previous=old) if self.root:
                slips = [(Say("slip_sign"), [old.x - step.p]), (Say("slip_inverted"), [old.x - old.g / old.f])]
                ask = Say("ask_crossing", x=old.x[0], f=old.f, g=old.g[0])
                return Fill(ask, [(Tex("x^{(@k)}", k=step.k), x[0])], slips)
        return None

    def cells(self, step: Started | Moved) -> Sequence[Value]:
        return [plain(step.x), step.f, self.error(step)]


def draft(random: Random) -> tuple[list[list[str]], dict[str, str]]:
    """A cubic's root or minimum, or a cubic in x1 tied to a parabola in x2."""
    a, b, x = random.choice([-2, -1, 1, 1, 2, 3]), random.randint(-6, 6), random.randint(-2, 2)
    # The lower terms leave a small residual at the start, so that two or three short steps suffice.
    residual, slope = random.choice([-3, -2, -1, 1, 2, 3]), random.choice([-6, -4, -3, -2, 2, 3, 4, 6])
    goal, start = random.choice(["root", "minimum"]), str(x)
    if goal == "minimum":
        b = random.randint(2, 6) - 3 * a * x
    c = (slope if goal == "root" else residual) - 3 * a * x**2 - 2 * b * x
    d = residual - a * x**3 - b * x**2 - c * x if goal == "root" else random.randint(-9, 9)
    terms = [(a, "x^3"), (b, "x^2"), (c, "x"), (d, "")]
    if goal == "minimum" and a * x > 0 and random.random() < 0.7:
        tie, y = random.choice([-2, 2]), random.randint(-2, 2)
        pulls = [(residual - 3 * a * x**2 - tie * y, "x1"), (random.choice([-2, 0, 2]) - tie * x - 2 * y, "x2")]
        terms, start = [(a, "x1^3"), (tie, "x1x2"), (1, "x2^2"), *pulls, (d, "")], f"{x}, {y}"
    return [], {"f": polynomial(terms), "start": start, "goal": goal, "tolerance": "1/10"}


def worthwhile(replay: NewtonReplay) -> bool:
    return len(replay.visited) >= 3 and replay.finish().status == "done" and tidy(replay.visited, 120)


LESSON = Lesson(FORMULA, Settings, NewtonReplay, Fresh(draft, worthwhile, 12))
