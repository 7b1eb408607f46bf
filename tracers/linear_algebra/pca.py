"""The principal component analysis lesson."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never

import numpy as np

from algorithms.linear_algebra.pca import (
    Boxed,
    Centred,
    Choices,
    Chosen,
    Component,
    Covaried,
    Loaded,
    Projected,
    Restored,
    Solved,
    Standardised,
    Started,
    Step,
    Stored,
    Turned,
    pca,
    pca_of_covariance,
)
from algorithms.linear_algebra.spectrum import as_floats, side_by_side
from inputs.errors import InputError
from inputs.kinds.points import POINTS, Points
from inputs.limits import COLUMNS
from inputs.settings import Amount, Choice, Whole, setting
from tracers.kit.frame import Frame, Panel, Plot, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Symbol, Tex, Value, joined, product, total
from tracers.kit.questions import Question
from tracers.kit.recording import record
from tracers.linear_algebra import pca_uses as uses
from tracers.linear_algebra.blocks import Blocks, column, diagonal, row
from tracers.linear_algebra.eigenproblem import expansion, normalising, solution
from tracers.linear_algebra.pca_geometry import Geometry, scree
from tracers.linear_algebra.pca_input import is_covariance, transposed
from tracers.linear_algebra.pca_questions import draft, question
from tracers.linear_algebra.pca_tables import Tables

DOMINANT = 0.9  # One variable with this share of the variance is probably just in smaller units.


@dataclass(frozen=True)
class Settings:
    k: int | None = setting(Whole(1, COLUMNS))
    keep: Fraction = setting(Amount(0, 1, above=True), "0.8")
    scale: str = setting(Choice("no", "yes"), "no")
    divisor: str = setting(Choice("n-1", "n"), "n-1")
    layout: str = setting(Choice("auto", "rows", "columns", "covariance"), "auto")


class PcaReplay(Replay):
    widths = (1, 1)
    header = (("", 1), (Say("value"), 5))

    def __init__(self, data: Points, settings: Settings) -> None:
        self.given = is_covariance(data, settings.layout)
        self.editable = settings.layout != "columns"
        self.data = data = data if self.editable else transposed(data)
        X, (self.n, self.m) = data.X, data.X.shape
        if min(X.shape) < 2:
            raise InputError("pca_too_small", n=self.n, m=self.m)
        if not (X if self.given else X - X[0]).any():
            raise InputError("pca_no_variance")
        if settings.k and settings.k > self.m:
            raise InputError("pca_k_too_large", given=settings.k, most=self.m)
        self.settings, self.divisor = settings, self.n - (settings.divisor == "n-1")
        correlations = self.given and all(X.diagonal() == 1)
        choices = Choices(settings.scale == "yes" and not correlations, settings.k, settings.keep, data.axes)
        steps = pca_of_covariance(X, choices) if self.given else pca(X, self.divisor, choices)
        self.trace = trace = record(steps, True, 1, Projected, Boxed)
        self.centred, self.scaled, self.solved, self.chosen = map(trace.last, (Centred, Standardised, Solved, Chosen))
        self.covariance = X if self.given else trace.last(Covaried).S
        self.S = self.scaled.R if self.scaled else self.covariance
        self.letter = "R" if self.scaled or correlations else "S"
        Z = None if self.given else (self.scaled or self.centred).Z
        self.picture, self.tables = Geometry(data, Z, self.S, self.solved, bool(self.scaled)), Tables(data)
        self.block = Blocks(data.hand_sized)
        goal = Say("keep_k", k=settings.k) if settings.k else Say("keep_share", share=float(100 * settings.keep))
        kind = "given" if self.given else "scaled" if self.scaled else "plain"
        self.problem = Say(f"problem_{kind}", n=self.n, m=self.m, goal=goal)

    def frame(self, step: Step) -> Frame:
        picture, tables, block, X = self.picture, self.tables, self.block, self.data.X
        S, values = Tex(self.letter), self.solved.eigenvalues
        match step:
            case Started() if self.given:
                given = block("R" if all(X.diagonal() == 1) else "S", X)
                return self.show(Say("started_given"), "covariance", self.raw([]), block.panel([given]))
            case Started():
                said = Say("started", n=self.n, m=self.m)
                plot = picture.curves() if picture.long else self.raw([])
                return self.show(said, "centre", plot, tables.samples([("x", X)]))
            case Centred(mean, Z):
                terms = over_samples(self.n, 10, lambda i: Factor(X[i, 0]))
                said = Say("centred", terms=terms, n=self.n, first=mean[0], mean=Lit(mean), x=X[0], z=Z[0])
                constant = [Say("constant", names=[tables.names[j] for j in step.constant[:5]])] * bool(step.constant)
                table = tables.samples([("x", X), (r"z = x - \bar x", Z)])
                return self.show(said, "centre", self.raw([picture.mean(mean)]), table, constant)
            case Covaried():
                return self.covaried(step)
            case Standardised(R=R):
                said = Say("standardised", deviations=tuple(step.deviations))
                entry = Say("correlation", s=self.covariance[0, 1], d=product(*step.deviations[:2]), r=Lit(R[0, 1]))
                terms = [block("S", self.covariance), "→", block("R", R, [(0, 1), (1, 0)])]
                terms += [] if step.Z is None else [",", block("Z", step.Z)]
                asides = [entry if all(step.deviations[:2]) else Say("not_divided")]
                return self.show(said, "scale", Plot(picture.title, picture.centred, []), block.panel(terms), asides)
            case Turned(direction=u):
                (a, b), (_, c) = self.S[np.ix_(self.data.axes, self.data.axes)]
                terms = total([product(u[0] ** 2, a), product(2 * u[0] * u[1], b), product(u[1] ** 2, c)])
                p, q = (axis + 1 for axis in self.data.axes)
                slots = {"S": S, "s": Tex(self.letter.lower()), "p": p, "q": q}
                slots |= {"u": u, "degrees": step.degrees, "terms": terms, "length": u @ u}
                said = Say("turned" if step.degrees else "first_turned", **slots)
                asides = [Say("peak" if self.m == 2 else "slice"), Say("along", variance=Lit(step.variance), **slots)]
                curve = picture.by_angle(self.trace.all(Turned)[: step.degrees // 45 + 1], False)
                panels: list[Panel] = [curve, block.panel([block(self.letter, self.S)])] if self.m <= 4 else [curve]
                return Frame(said, "eigen", [[picture.trying(step)], panels], asides)
            case Solved():
                return self.eigenvalues(step)
            case Component():
                return self.component(step)
            case Chosen():
                return self.choice(step)
            case Loaded(loadings):
                j = int(np.argmax(step.communalities > 0))
                slots = {"j": j + 1, "value": values[0], "entry": Factor(self.solved.units[0].entries()[j])}
                squares = total((Tex("{@rho}^2", rho=Factor(rho, True)) for rho in loadings[j]), 4)
                said = Say(
                    "loaded",
                    s=Tex(self.letter.lower()),
                    variance=self.S[j, j],
                    rho=Lit(loadings[j, 0]),
                    squares=squares,
                    held=step.communalities[j],
                    **slots,
                )
                return self.show(said, "choose", picture.loadings(tables.names), tables.loadings(step, j))
            case Projected():
                return uses.projected(self, step)
            case Restored():
                return uses.restored(self, step)
            case Stored():
                return uses.stored(self, step)
            case Boxed():
                return uses.boxed(self, step)
            case _:
                assert_never(step)

    def covaried(self, step: Covaried) -> Frame:
        i, Z, hand_sized = step.row, self.centred.Z, self.data.hand_sized

        def entry(j: int) -> Say:
            terms = over_samples(self.n, 6, lambda t: product(Z[t, i], Z[t, j]))
            return Say("entry", i=i + 1, j=j + 1, divisor=step.divisor, terms=terms, value=Lit(step.S[i, j]))

        S = self.block("S", step.S, row(i), known=lambda a, _: a <= i or not hand_sized, rounded=False)
        panel = self.block.panel([self.block("Z", Z, column(i), rounded=False), "→", S])
        said, plot = Say("covaried", i=i + 1, divisor=step.divisor), self.raw([self.picture.mean(self.centred.mean)])
        return self.show(said, "covariance", plot, panel, [*map(entry, range(i, self.m)[:2])])

    def eigenvalues(self, step: Solved) -> Frame:
        S, asides = Tex(self.letter), [Say("dependent", rank=step.rank)] * (step.rank < self.m)
        if step.coefficients:
            said = Say("solved", S=S)
            asides[:0] = [
                expansion(self.letter, self.S, step.coefficients),
                solution(step.coefficients, step.eigenvalues),
            ]
        else:
            said = Say("solved_by_library", S=S, roots=Lit(joined(r",\ ", step.eigenvalues, 8)), total=step.total)
        if step.naive is not None:
            asides.append(Say("drowned", i=step.rank, naive=step.naive))
        panels: list[Panel] = [self.block.panel([self.block(self.letter, self.S, diagonal(), rounded=False)])]
        if self.m == 2:
            panels.insert(0, self.picture.by_angle(self.trace.all(Turned), True))
        return Frame(said, "eigen", [[self.picture.axes(0)], panels], asides)

    def component(self, step: Component) -> Frame:
        i, shifted = step.i, step.shifted
        said = Say("component", S=Tex(self.letter), i=i + 1, value=step.eigenvalue)
        asides = [Say("direction_flat" if step.eigenvalue == 0 else "direction_later" if i else "direction_first")]
        if step.multiplicity > 1:
            asides.append(Say("eigenvalue_repeated", count=step.multiplicity))
        asides += normalising(Symbol("a", i + 1), self.solved.units[i], step.equations, "a")
        panel: Panel = self.tables.weights(self.solved.units, i)
        if self.m <= 3:
            A = self.block("A", side_by_side(self.solved.units), column(i), known=lambda _, j: j <= i)
            panel = self.block.panel([self.block(rf"{self.letter} - \lambda_{{{i + 1}}} I", shifted), ",", A])
        plot = self.picture.weights(i) if self.picture.long else self.picture.axes(i + 1)
        return self.show(said, "eigen", plot, panel, asides)

    def choice(self, step: Chosen) -> Frame:
        k, values, variances = step.k, self.solved.eigenvalues, self.S.diagonal().astype(float)
        keep = None if self.settings.k else float(self.settings.keep)
        said = Say("chosen", k=k, wanted=100 * keep) if keep else Say("chosen_k", k=k)
        share = Say("share", value=values[0], total=self.solved.total, share=Lit(step.shares[0]))
        asides = [
            share,
            *[Say("shares_added", terms=total(step.shares[:k], 5), sum=Lit(step.cumulative[k - 1]))] * (k > 1),
        ]
        asides += [Say("tied", k=k, next=k + 1)] * step.tied
        if np.count_nonzero(variances) > 1 and (most := variances.max() / variances.sum()) > DOMINANT:
            asides.append(Say("dominant", name=self.tables.names[variances.argmax()], share=min(int(100 * most), 99)))
        return self.show(said, "choose", scree(step, keep), self.tables.shares(values, step), asides)

    def raw(self, marks: Sequence[Value]) -> Plot:
        return self.picture.raw(marks, self.editable)

    def show(self, said: Say, at: str, plot: Plot, panel: Panel, asides: Sequence[Say] = ()) -> Frame:
        return Frame(said, at, [[plot], [panel]], asides)

    def question(self, step: Step) -> Question | None:
        return question(self, step)

    def line(self, step: Step) -> Row | None:
        match step:
            case Centred():
                return Row([Tex(r"\bar x"), step.mean])
            case Covaried() if step.row == self.m - 1 <= 2:
                return Row([Tex("S"), step.S])
            case Standardised() if self.m <= 3:
                return Row([Tex("R"), step.R])
            case Solved():
                return Row([Tex(r"\lambda"), tuple(step.eigenvalues)])
            case Component():
                return Row([Symbol("a", step.i + 1), tuple(step.a)])
            case Chosen():
                most = 99.9 if step.k < self.solved.rank else 100  # Rounding must not hide a loss.
                share = min(round(100 * float(step.cumulative[step.k - 1]), 1), most)
                return Row([Say("chosen_line", k=step.k, share=share)])
            case Projected():
                return Row(
                    [self.picture.plane.name(step.row), Tex("y = @y", y=tuple(step.y) if step.y[1:] else step.y[0])]
                )
            case Restored():
                return Row([Say("error_line", error=step.squared_error)])
            case Stored():
                return Row([Say("stored_line", total=step.total, original=step.original)])
            case Boxed():
                return Row([Say("box_line", size=step.size)])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Centred | Covaried | Standardised):
            return Say("phase_covariance")
        if isinstance(step, Restored | Stored | Boxed):
            return Say("phase_uses")
        return Say({Turned: "phase_turn", Projected: "phase_project"}.get(type(step), "phase_components"))

    def finish(self) -> Outcome:
        solved, chosen, k = self.solved, self.chosen, self.chosen.k
        loaded, restored, stored, box = map(self.trace.last, (Loaded, Restored, Stored, Boxed))
        result = {
            "covariance": self.covariance,
            "correlation": self.S if self.letter == "R" else None,
            "eigenvalues": solved.eigenvalues,
            "variance_shares": chosen.shares,
            "components": as_floats(solved.units).T,
            "k": k,
            "loadings": loaded.loadings.T,
            "communalities": loaded.communalities,
        }
        answer = {"values": tuple(solved.eigenvalues), "k": k, "shares": chosen.shares[:k]}
        answer |= {f"a{j + 1}": tuple(solved.units[j].entries()) for j in range(2)}
        if self.given:
            return Outcome("done", result, answer | {"loadings": tuple(loaded.loadings[:, 0])})
        result |= {"mean": self.centred.mean, **vars(restored), "numbers_stored": stored, "box": box}
        return Outcome("done", result, answer | {"scores": tuple(restored.scores[:, 0])})


def over_samples(n: int, most: int, term: Callable[[int], Value]) -> Value:
    """A sum with a term for each sample. Past `most`, only the first two and the last are written."""
    return total(map(term, range(n)) if n <= most else [term(0), term(1), Tex(r"\cdots"), term(n - 1)])


LESSON = Lesson(POINTS, Settings, PcaReplay, Fresh(draft, lambda replay: replay.chosen.shares[0] > 0.7, 22))
