"""What the lessons on a typed function share: the start, the move, the ending and the verdict on it."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.optimisation.function import Function
from algorithms.optimisation.gradient import Searched
from algorithms.optimisation.iteration import Ended, Moved, Started, Stop, last_move
from algorithms.optimisation.objective import State, norm
from algorithms.optimisation.stationary import Examined, examined
from inputs.settings import Amount, Whole, setting, vector
from tracers.kit.frame import Backdrop, Frame, Panel, Plot, Row
from tracers.kit.lesson import Outcome, Replay
from tracers.kit.marks import Dots, Mark, Role, Stroke
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, dot
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.optimisation.landscape import Landscape, Spot, slice_plot
from tracers.optimisation.notation import factor, partial, plain, precise, shown, slopes, symbolic, worked
from tracers.optimisation.progress import LANDMARKS, exponents, move_count, progress_backdrop, record_moves, sampled
from tracers.optimisation.start import remarks_on_start, starting_state

PRACTISED = 4  # Later moves only repeat the same sums with longer numbers.
KINDS = "minimum", "maximum", "saddle"
Told = tuple[str, list[Say]]  # A pseudocode line, and what is said.


@dataclass(frozen=True)
class DescentSettings:
    start: tuple[Fraction, ...] | None = setting(vector)
    tolerance: Fraction = setting(Amount(0, 1000), "1e-6")
    iterations: int = setting(Whole(1, 100_000), "5000")


class DescentReplay(Replay):
    """A subclass calls `follow` with its optimiser's steps, and explains those that are its own."""

    widths = (3, 2)
    header: Sequence[tuple[Value, float]] = (
        (Tex("k"), 0.9),
        (Tex(r"\lambda_{k-1}"), 1.8),
        (Tex("x^{(k)}"), 4.2),
        (Tex("f(x^{(k)})"), 2.9),
    )
    root = False  # Whether the goal is f = 0.

    def __init__(self, function: Function, settings: DescentSettings, in_fractions: bool) -> None:
        self.function, self.settings = function, settings
        self.start = starting_state(function, settings.start, in_fractions)
        self.stop = Stop(float(settings.tolerance), settings.iterations)
        self.handles = {"start": self.start.x[None]}
        self.formula = symbolic(function.expression, function.dimension)
        self.givens_said = {"f": self.formula, "x": plain(self.start.x), "eps": float(settings.tolerance)}
        self.visited: list[State] = [self.start]  # Every point, shown or not.

    def follow(self, steps: Iterable[Any]) -> None:
        def noted() -> Iterator[Any]:
            for step in examined(self.function, steps, self.root):
                if isinstance(step, Moved):
                    self.visited.append(step)
                yield step

        self.trace = record_moves(noted(), 100, Moved, Ended | Examined)
        self.end: Ended | None = self.trace.last(Ended)
        self.verdict: Examined | None = self.trace.last(Examined)

    @abstractmethod
    def explain(self, step: Any) -> Told: ...

    @abstractmethod
    def beside(self, step: State) -> Sequence[Panel]:
        """The panels to the right of the landscape."""

    @abstractmethod
    def marks(self, step: State, view: Landscape) -> list[Mark]:
        """What the step adds to the path on the landscape."""

    @abstractmethod
    def ask(self, step: Any) -> Question | None: ...

    def made(self, step: State) -> bool:
        """Whether the step belongs to the move that led to its point, and not to the next one."""
        return isinstance(step, Moved)

    def frame(self, step: State) -> Frame:
        match step:
            case Started():
                at, says = "start", self.opening(step)
            case Ended():
                at, says = "stop", self.ending(step)
            case Examined():
                at, says = "stop", self.examination(step)
            case _:
                at, says = self.explain(step)
        return Frame(says[0], at, [[self.picture(step)], self.beside(step)], says[1:])

    def frame_at(self, index: int) -> Frame:
        """Where the steps of a move were left out, its gradient is worked with the move itself."""
        frame, step = super().frame_at(index), self.trace.steps[index]
        if isinstance(step, Moved) and self.trace.omitted[index]:
            given = Say("descent_given", g=plain(step.previous.g))
            return replace(frame, asides=(given, *frame.asides))
        return frame

    def opening(self, step: Started) -> list[Say]:
        function, n = self.function, self.function.dimension
        said = Say("started", x=plain(step.x), value=worked(function.expression, step.x, step.f, symbols=False))
        rules = [shown("@name = @rule", name=partial(j, n), rule=symbolic(function.first[j], n)) for j in range(n)]
        return [said, *remarks_on_start(function, self.settings.start), *rules]

    def measured(self, k: int) -> Tex:
        """What the stopping test looks at after k moves."""
        if self.stop.measure is last_move and k:
            return Tex(r"\|x^{(@k)} - x^{(@j)}\|", k=k, j=k - 1)
        return Tex("|f(x^{(@k)})|" if self.root else r"\|g_{@k}\|", k=k)

    def ending(self, end: Ended) -> list[Say]:
        slots = {"k": end.k, "x": plain(end.x), "f": end.f, "name": self.measured(end.k), "eps": self.stop.tolerance}
        slots |= {"measure": Lit(end.measure), "earlier": end.repeats, "g": plain(end.g)}
        if end.reason == "undefined":
            if end.target is None or (end.target == end.x).all():
                return [Say("descent_no_hessian", **slots)]
            slots["target"] = plain(end.target)
        if end.reason != "converged":
            return [Say(f"descent_{end.reason}", **slots)]
        said = Say("descent_converged" if end.k else "descent_at_once", **slots)
        if self.root:
            return [said, shown(r"x^* \approx @x", x=Lit(precise(end.x, 13)))]
        return [said, *slopes(self.function, end.x, end.g)]

    def examination(self, step: Examined) -> list[Say]:
        if step.limit is None or step.kind == "plateau":
            return [Say("descent_no_root" if self.root else "descent_plateau", x=plain(step.x))]
        said = Say(f"descent_{step.kind}", x=plain(step.limit))
        if step.H is None or step.eigenvalues is None:
            return [said, Say("descent_by_values")]
        if len(step.x) == 1:
            return [
                said,
                Say("descent_by_curvature", working=worked(self.function.second[0], step.limit, step.H[0, 0])),
            ]
        return [said, Say("descent_by_eigenvalues", H=step.H, values=Lit(list(step.eigenvalues)))]

    def search(self, step: Searched) -> Say:
        """An exact line search: by formula on a quadratic, otherwise by trial."""
        slots = {"k": step.k, "length": Lit(step.length), "x": plain(step.x), "p": factor(step.p)}
        if not self.function.quadratic:
            return Say("descent_searched", **slots)
        H = self.function.hessian(step.x)
        working = {"top": dot(step.g, step.p), "slope": step.g @ step.p, "bend": step.p @ H @ step.p}
        return Say("descent_solved_search", H=H, row=step.p, column=step.p[:, None], **working, **slots)

    def move(self, step: Moved) -> Say:
        before = step.previous
        return Say(
            "descent_rose" if step.f - before.f > 1e-12 * abs(before.f) else "descent_moved",
            k=step.k,
            j=before.k,
            old=plain(before.x),
            length=Factor(step.length),
            p=factor(step.p),
            x=Lit(plain(step.x)),
            was=before.f,
            f=step.f,
        )

    @cached_property
    def views(self) -> list[tuple[int, Landscape]]:
        """Each with the move from which it is shown. A curve gets a close-up when its first moves dwarf the rest."""
        places = np.array([state.x for state in self.visited], dtype=float)
        if self.end and self.end.reason in ("diverged", "unbounded", "undefined"):
            places = places[:4]
        distances = np.hypot.reduce(np.abs(places - places[0]), axis=1)
        usual = max(np.median(distances[:3]), distances[-1] * (len(places) == len(self.visited)))
        places = places[distances <= 12 * usual]
        if self.verdict and self.verdict.limit is not None:
            places = np.vstack([places, self.verdict.limit.astype(float)])
        views = [(0, Landscape(self.function, places, self.root))]
        if self.function.dimension == 1 and self.verdict and len(places) > 10:
            for k in range(1, 4):
                close = Landscape(self.function, places[k:], self.root, "close-up")
                if 20 * close.box.size[1] < views[0][1].box.size[1] < 2000 * close.box.size[1]:
                    return [*views, (k, close)]
        return views

    @cached_property
    def drawn(self) -> list[int]:
        return sampled(len(self.visited))

    def picture(self, step: State) -> Plot:
        first, view = [entry for entry in self.views if entry[0] <= step.k - self.made(step)][-1]
        path = view.at(*(self.visited[k] for k in self.drawn if first <= k < step.k), step)
        pixels = (path / view.box.size * 200).round()
        path = path[np.append((pixels[:-1] != pixels[1:]).any(axis=1), True)]
        marks = [
            *self.marks(step, view),
            Stroke("path", view.trail(self.route(path)), "focus", 1.8),
            Dots("visited", path[: min(len(path) - 1, 12)], "focus", size=6),
            Dots("here", path[-1:], "focus", size=12, labels=[Say("descent_point", k=step.k)]),
        ]
        if isinstance(step, Examined) and step.limit is not None:
            found = view.at(replace(step, x=step.limit, f=self.function.heights(step.limit.astype(float)[None])[0]))
            role: Role = "good" if step.kind == "minimum" else "bad"
            marks.append(Dots("limit", found, role, "ring", 22, name=Say(f"descent_kind_{step.kind}")))
        title = Say("descent_contours" if view.flat else "descent_close_up" if first else "descent_curve")
        return Plot(title, view.backdrop, marks)

    def route(self, points: Matrix) -> Matrix:
        """The line that joins the points on the plot."""
        return points

    def current_move(self, step: State) -> Moved | None:
        """The move that the step is part of. At the end of a run, the last one."""
        planning = not (self.made(step) or isinstance(step, Ended | Examined))
        move = self.visited[step.k + planning] if step.k + planning < len(self.visited) else None
        return move if isinstance(move, Moved) else None

    def slice(self, step: State, p: Vector, others: Sequence[Spot] = ()) -> Plot:
        """φ(λ) for the step's move, with its length once that is known. `p` serves where no move was made."""
        move, spots = self.current_move(step), list[Spot]([(0, "muted", "0")])
        origin, length = (move.previous, move.length) if move else (step, getattr(step, "length", 0))
        p = move.p if move else p if p.any() else np.eye(len(p))[0]
        if length and (isinstance(step, Searched) or step.k > origin.k):
            spots += [(length, "focus", Say("descent_length", length=length)), *others]
        reach = max([1.75 * float(length), *(float(spot[0]) for spot in others)]) or self.stride(p)
        return slice_plot(Say("descent_slice"), self.function, origin.x, p, reach, spots)

    def stride(self, p: Vector) -> float:
        """A length along p that crosses half of the plot."""
        return self.views[0][1].box.size[0] / 2 / max(norm(p), 1e-100)

    def history(self, states: Sequence[State]) -> Matrix:
        values = [self.stop.measure(state, getattr(state, "previous", None)) for state in states]
        return exponents(values, self.stop.tolerance)

    @cached_property
    def measures(self) -> Matrix:
        return self.history(self.visited)

    def rivals(self) -> list[Mark]:
        """Other runs for the plot of progress."""
        return []

    @cached_property
    def progress_ground(self) -> Backdrop:
        bar = math.log10(self.stop.tolerance or 1e-16)
        limit = Stroke("limit", [[0, bar], [max(len(self.visited) - 1, 4), bar]], "good", 1, True, Tex(r"\varepsilon"))
        line = Stroke("run", self.measures[self.drawn], "focus", 1.5)
        return progress_backdrop([limit, *self.rivals(), line], "log₁₀")

    def progress(self, step: State) -> Plot:
        name = "move" if self.stop.measure is last_move else "residual" if self.root else "gradient"
        dot_now = Dots("now", self.measures[step.k], "focus", size=9)
        return Plot(Say(f"descent_progress_{name}"), self.progress_ground, [dot_now])

    def question(self, step: State) -> Question | None:
        if isinstance(step, Examined):
            if step.kind not in KINDS or step.limit is None:
                return None
            options = [Option(Say(f"descent_kind_{kind}")) for kind in KINDS]
            options[0] = replace(options[0], slip=Say("descent_slip_stationary"))
            ask = Say("descent_ask_kind", f=self.formula, x=plain(step.limit))
            return Pick(ask, options, [KINDS.index(step.kind)])
        return self.ask(step) if step.k - self.made(step) < PRACTISED else None

    def ask_length(self, step: Searched) -> Question | None:
        if not self.function.quadratic:
            return None
        ask = Say("descent_ask_length", f=self.formula, x=plain(step.x), g=plain(step.g), p=plain(step.p))
        slips = [(Say("descent_slip_half"), [2 * step.length]), (Say("descent_slip_length_sign"), [-step.length])]
        return Fill(ask, [(Tex(r"\lambda"), step.length)], slips)

    def ask_move(self, step: Moved) -> Fill:
        x, g = step.previous.x, step.previous.g
        ask = Say("descent_ask_move", x=plain(x), p=plain(step.p), length=step.length, g=plain(g))
        slips = [(Say("descent_slip_uphill"), [x - step.length * step.p]), (Say("descent_slip_whole"), [x + step.p])]
        return Fill(ask, [(Tex("x^{(@k)}", k=step.k), plain(step.x))], slips)

    def cells(self, step: Started | Moved) -> Sequence[Value]:
        return [step.length if isinstance(step, Moved) else None, plain(step.x), step.f]

    def line(self, step: State) -> Row | None:
        match step:
            case Started() | Moved():
                return Row([step.k, *self.cells(step)])
            case Ended():
                return Row([Say(f"descent_line_{step.reason}")], "" if step.reason == "converged" else "bad")
            case Examined():
                return Row([Say(f"descent_line_{step.kind}")], "good" if step.kind == "minimum" else "bad")
        return None

    def decision(self, step: State) -> tuple[Value, Value] | None:
        if step is self.trace.steps[-1]:
            return move_count(step.k, self.outcome().status == "done")
        compared = isinstance(step, Moved) and step.k in LANDMARKS
        return (Say("descent_value_at", k=step.k), float(step.f)) if compared else None

    def phase(self, step: State) -> Say:
        if isinstance(step, Started | Ended | Examined):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        k = step.k - self.made(step)
        return Say("descent_phase", k=k) if k < 6 else Say("descent_phase_later", k=6)

    def finish(self) -> Outcome:
        end, verdict = self.end, self.verdict
        assert end
        found: dict[str, Number] = {"reason": end.reason, "iterations": end.k, "path": [s.x for s in self.visited]}
        if verdict:
            found |= {"kind": verdict.kind, "stationary_point": verdict.limit}
        if verdict.kind == "minimum" if verdict else self.root and end.reason in ("converged", "stalled"):
            answer = {"x": precise(end.x, 13 if self.root else 8), "f": end.f, "iterations": end.k}
            return Outcome("done", {"x": end.x, "f": end.f, "gradient": end.g, **found}, answer)
        found["last_x"] = end.x
        if end.reason in ("diverged", "unbounded", "cycle"):
            return Outcome("diverged", found)
        return Outcome("stopped" if end.reason == "budget" else "no-solution", found)
