"""The lesson on DFP, BFGS and the Broyden family."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from algorithms.arithmetic import Matrix, eye
from algorithms.optimisation.gradient import Directed, Searched
from algorithms.optimisation.iteration import Moved, Started
from algorithms.optimisation.line_search import exact_search
from algorithms.optimisation.objective import Halt, State
from algorithms.optimisation.quasi_newton import BFGS, DFP, Updated, quasi_newton, rank_two
from algorithms.optimisation.secant import Checked, Corrected, Differenced, secant, taken_apart
from inputs.kinds.formulas import FORMULA, Formula
from inputs.settings import Amount, Choice, setting
from tracers.kit.frame import Block, Matrices, Panel, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.marks import Mark, Stroke
from tracers.kit.phrases import Lit, Say, Tex, Value, dot
from tracers.kit.questions import Fill, Question
from tracers.optimisation.descent import DescentReplay, DescentSettings, Told
from tracers.optimisation.drafts import bowl, tidy
from tracers.optimisation.landscape import Landscape
from tracers.optimisation.notation import factor, plain, slopes
from tracers.optimisation.start import short


@dataclass(frozen=True)
class Settings(DescentSettings):
    method: str = setting(Choice("dfp", "bfgs", "broyden"), "dfp")
    alpha: Fraction = setting(Amount(0, 1), "1/2")


class QuasiNewtonReplay(DescentReplay):
    def __init__(self, data: Formula, settings: Settings) -> None:
        function = data.function
        self.alpha = {"dfp": DFP, "bfgs": BFGS}.get(settings.method, settings.alpha)
        super().__init__(function, settings, function.quadratic and short(settings.alpha))
        self.method = "dfp" if self.alpha == DFP else "bfgs" if self.alpha == BFGS else "broyden"
        self.letter = Tex("B" if self.method == "bfgs" else "G")
        self.matrices = [eye(self.start.x, function.dimension)]  # The one in force after each move.
        steps = quasi_newton(function, self.start.x, exact_search, self.stop, self.alpha)
        self.follow(taken_apart(self.noting(steps), self.alpha))
        name = Say(f"method_{self.method}", alpha=self.alpha)
        self.problem = Say("problem", method=name, M=self.letter, **self.givens_said)

    def noting(self, steps: Iterable[Any]) -> Iterator[Any]:
        for step in steps:
            if isinstance(step, Updated):
                self.matrices.append(secant(step)[1])
            yield step

    def made(self, step: State) -> bool:
        return super().made(step) or isinstance(step, Differenced | Updated)

    def age(self, step: State) -> int:
        """How many updates the matrix has had."""
        return step.k - isinstance(step, Moved | Differenced)

    def opening(self, step: Started) -> list[Say]:
        return [*super().opening(step), Say(f"first_{self.letter.template}")]

    def explain(self, step: State) -> Told:
        slots: dict[str, Value] = {"k": step.k, "j": step.k - 1}
        match step:
            case Directed():
                given = {"M": self.matrices[step.k], "g": step.g[:, None], "p": Lit(plain(step.p))}
                said = Say(f"direction_{self.letter.template}", **given, **slots)
                first = [] if step.k else [Say("gradient"), *slopes(self.function, step.x, step.g)]
                return "direction", [*first, said]
            case Searched():
                return "length", [self.search(step)]
            case Differenced():
                old = self.visited[step.k - 1]
                slots |= {"x": plain(step.x), "oldX": factor(old.x), "g": plain(step.g), "oldG": factor(old.g)}
                said = Say("differences", delta=Lit(plain(step.delta)), y=Lit(plain(step.y)), **slots)
                skipped = [Say("skipped", curvature=step.curvature)] * step.skipped
                return "differences", [Say("new_gradient"), *slopes(self.function, step.x, step.g), said, *skipped]
            case Corrected():
                return "update", [self.correction(step)]
            case Checked():
                return "update", self.check(step)
        assert isinstance(step, Moved)
        return "length", [self.move(step)]

    def correction(self, step: Corrected) -> Say:
        old, new, u, v = secant(step)
        (first, second), image = step.parts, old @ u
        slots = {"k": step.k, "j": step.k - 1, "old": old, "new": Lit(new), "vu": v @ u}
        if self.method == "broyden":
            weights = {"alpha": self.alpha, "rest": 1 - self.alpha}
            V = eye(v, len(v)) - np.outer(v, u) / (v @ u)
            return Say("update_broyden", dfp=first, bfgs=second, w=plain(image), V=plain(V), **weights, **slots)
        outer = {"vv": np.outer(v, v), "ww": np.outer(image, image)}
        return Say(f"update_{self.method}", products=dot(v, u), w=plain(image), uw=u @ image, **outer, **slots)

    def check(self, step: Checked) -> list[Say]:
        _, new, u, _ = secant(step)
        slots = {"k": step.k, "j": step.k - 1, "M": new, "u": u[:, None], "product": Lit(plain(step.product))}
        said = Say(f"secant_{self.letter.template}", **slots)
        if not self.function.quadratic:
            return [said]
        H = self.function.hessian(step.x)
        learnt = np.allclose((step.G @ H).astype(float), np.eye(len(H)), rtol=0, atol=1e-12)
        return [said, *[Say(f"learnt_{self.letter.template}", H=plain(H))] * learnt]

    def marks(self, step: State, view: Landscape) -> list[Mark]:
        marks = self.curvatures(step, view)
        if isinstance(step, Directed | Searched):
            marks.append(view.pointer("steepest", step, -step.g, "muted", Tex("-g"), True))
            marks.append(view.pointer("direction", step, step.p, "good", Tex("p")))
        return marks

    def curvatures(self, step: State, view: Landscape) -> list[Mark]:
        """The curvature that the matrix stands for, beside the true one, both to one scale."""
        M = self.matrices[self.age(step)].astype(float)
        guess, true = M if self.method == "bfgs" else np.linalg.pinv(M), np.zeros_like(M)
        with suppress(Halt):
            true = self.function.hessian(step.x).astype(float)
        if view.flat:
            flattest = min([low for H in (guess, true) if (low := np.linalg.eigvalsh(H)[0]) > 0], default=0)
            shapes = [view.ellipse(step.x, H, flattest * (view.box.size[1] / 5.5) ** 2) for H in (guess, true)]
        else:
            shapes = [view.parabola(step, H[0, 0]) for H in (guess, true)]
        return [
            Stroke("guess", shapes[0], "model", 2, name=Say("guess", M=self.letter)),
            Stroke("true", shapes[1], "ink", 1.2, True, Say("true")),
        ]

    def beside(self, step: State) -> Sequence[Panel]:
        k, size = self.age(step), len(step.x)
        lit = frozenset(np.ndindex(size, size) if isinstance(step, Corrected) else ())
        block = Block(Tex("@M_{@k}", M=self.letter, k=k), self.matrices[k], lit)
        return [Matrices(Say(f"stands_{self.letter.template}"), [block]), self.slice(step, -step.g)]

    def ask(self, step: State) -> Question | None:
        match step:
            case Directed():
                M = self.matrices[step.k]
                slips = [(Say("slip_sign"), [-step.p]), (Say("slip_no_matrix"), [-step.g])]
                slips += [(Say("slip_multiplied"), [-M @ step.g])]
                ask = Say("ask_direction", f=self.formula, x=plain(step.x), letter=self.letter, M=plain(M))
                return Fill(ask, [(Tex("p"), plain(step.p))], slips)
            case Searched():
                return self.ask_length(step)
            case Moved():
                return self.ask_move(step)
            case Differenced():
                old = self.visited[step.k - 1]
                ask = Say("ask_differences", f=self.formula, x=plain(step.x), oldX=plain(old.x), oldG=plain(old.g))
                slips = [(Say("slip_order"), [-step.delta, -step.y]), (Say("slip_new_gradient"), [step.delta, step.g])]
                return Fill(ask, [(Tex(r"\delta"), plain(step.delta)), (Tex("y"), plain(step.y))], slips)
            case Corrected():
                return self.ask_update(step)
        return None

    def ask_update(self, step: Corrected) -> Fill:
        old, new, u, v = secant(step)
        slots = {"M": plain(old), "delta": plain(step.delta), "y": plain(step.y), "alpha": self.alpha}
        first, second = step.parts
        wrong: list[tuple[str, Matrix]] = [("slip_plus", old + first - second), ("slip_swapped", rank_two(old, v, u))]
        if self.method == "broyden":
            wrong = [("slip_unmixed", first), ("slip_unmixed", second), ("slip_weights", first + second - new)]
        blanks = [(Say("row", i=i + 1), plain(row)) for i, row in enumerate(new)]
        return Fill(Say(f"ask_{self.method}", **slots), blanks, [(Say(key), list(M)) for key, M in wrong])

    def line(self, step: State) -> Row | None:
        if isinstance(step, Corrected):
            return Row([Tex("@M_{@k} = @new", M=self.letter, k=step.k, new=plain(secant(step)[1]))])
        return super().line(step)

    def finish(self) -> Outcome:
        outcome = super().finish()
        return replace(outcome, result={**outcome.result, self.letter.template: self.matrices[-1]})


def draft(random: Random) -> tuple[list[list[str]], dict[str, str]]:
    return [], bowl(random) | {"method": random.choice(["dfp", "bfgs"])}


def worthwhile(replay: QuasiNewtonReplay) -> bool:
    """The first move misses, so that the updated matrix is needed."""
    entries = replay.matrices[min(1, len(replay.matrices) - 1)].ravel()
    return len(replay.visited) == 3 and tidy(replay.visited, 4) and all(entry.denominator <= 40 for entry in entries)


LESSON = Lesson(FORMULA, Settings, QuasiNewtonReplay, Fresh(draft, worthwhile, 15))
