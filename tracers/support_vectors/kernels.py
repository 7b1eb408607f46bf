"""The kernel lesson."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Number
from algorithms.support_vectors.kernel_trick import (
    ByKernel,
    ByMap,
    Expanded,
    Lifted,
    Mapped,
    MapStep,
    OtherMap,
    Posed,
    Raised,
    Refuted,
    Scored,
    Spectrum,
    Step,
    Tabulated,
    Trained,
    kernel_trick,
)
from algorithms.support_vectors.kernels import Gaussian, Kernel, Polynomial, linear
from inputs import drafts
from inputs.errors import InputError, quoted
from inputs.kinds.points import LABELLED_POINTS, LabelledPoints
from inputs.settings import Amount, Choice, Whole, names, setting
from tracers.kit.frame import Frame, Panel, Row, Table
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Spoiler, Tex, Value, dot, joined, product, squared_distance
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question, either_or
from tracers.kit.recording import in_time
from tracers.support_vectors.kernel_panels import KernelPanels, feature, monomial
from tracers.support_vectors.working import every_step, kernel_sum, listed, memorised, signed_sum


@dataclass(frozen=True)
class Settings:
    kernel: str = setting(Choice("polynomial", "gaussian", "linear", "distance"), "polynomial")
    degree: int = setting(Whole(1, 6), "2")
    constant: Fraction = setting(Amount(0, 1e6), "1")
    sigma: Fraction = setting(Amount(1e-6, 1e9), "1")
    C: Fraction = setting(Amount(1e-9, 1e9), "10")
    pair: tuple[str, ...] | None = setting(names)


def chosen_pair(data: LabelledPoints, listed: tuple[str, ...] | None) -> tuple[int, int]:
    rows = data.roles.row_names
    if listed is None:
        return 0, 1
    if len(listed) != 2 or not set(listed) <= set(rows):
        raise InputError("kernel_bad_pair", text=quoted(",".join(listed)))
    return rows.index(listed[0]), rows.index(listed[1])


class KernelReplay(Replay):
    widths = (1, 1)
    header = ((Say("svm_stage"), 1.9), (Say("svm_working"), 4.1))

    def __init__(self, data: LabelledPoints, settings: Settings) -> None:
        self.data, self.settings, self.pair = data, settings, chosen_pair(data, settings.pair)
        known: dict[str, Kernel] = {
            "linear": linear,
            "polynomial": Polynomial(settings.degree, settings.constant),
            "gaussian": Gaussian(settings.sigma),
        }
        self.kernel = known.get(settings.kernel)
        if self.kernel is None and not np.ptp(data.X, axis=0).any():
            raise InputError("kernel_one_place")
        self.flat = isinstance(self.kernel, Polynomial) and self.kernel.degree == 1
        self.trace = every_step(kernel_trick(data.X, data.y, self.kernel, self.pair, settings.C, in_time))
        self.panels = KernelPanels(data, self.kernel, self.trace)
        self.name = self.panels.plane.name
        self.x, self.z = map(self.name, self.pair)
        self.formula = self.of_inner(Tex(r"x \cdot z" if isinstance(self.kernel, Polynomial) else r"\|x - z\|^2"))
        self.problem = Say(
            "problem" if self.kernel else "problem_test", K=self.formula, x=self.x, z=self.z, C=settings.C
        )

    def of_inner(self, inner: Value) -> Tex:
        """The kernel as a function of an inner product, or of a squared distance."""
        kernel = self.kernel
        if isinstance(kernel, Gaussian):
            return Tex(r"\exp\left(-@inner / @width\right)", inner=inner, width=Factor(2 * kernel.sigma**2, base=True))
        if kernel is None or kernel is linear:
            return Tex("@inner", inner=inner)
        template = r"\left(@inner" + " + @c" * bool(kernel.constant) + r"\right)^{@p}"
        return Tex(template, inner=inner, c=kernel.constant, p=kernel.degree)

    def working(self, i: int, j: int, inner: Number, value: Number) -> dict[str, Value]:
        X, by_product = self.data.X, isinstance(self.kernel, Polynomial)
        return {
            "x": self.name(i),
            "z": self.name(j),
            "what": Tex(r"@x \cdot @z" if by_product else r"\|@x - @z\|^2", x=self.name(i), z=self.name(j)),
            "terms": (dot if by_product else squared_distance)(X[i], X[j]),
            "inner": inner,
            "filled": self.of_inner(inner),
            "K": Lit(value),
        }

    def frame(self, step: Step) -> Frame:
        if isinstance(step, MapStep):
            return self.map_frame(step)
        panels, trained = self.panels, self.trace.last(Trained)
        match step:
            case Posed():
                said = Say("posed", K=self.formula, state=Say("separable" if step.separable else "inseparable"))
                return Frame(said, "map", [[panels.picture()], [panels.points()]])
            case ByKernel():
                said = Say("by_kernel", verdict=self.agreement(step), **self.working(*self.pair, step.inner, step.K))
                table = panels.features(3) if self.kernel else panels.points(None, self.pair)
                return Frame(said, "kernel", [[panels.picture(self.pair)], [table]])
            case Tabulated(i=i, j=j):
                said = Say("gram_all" if step.for_all else "gram_row", **self.working(i, j, step.inner, step.row[j]))
                return Frame(said, "gram", [[panels.picture([i, j])], [panels.gram(step)]])
            case Spectrum(eigenvalues=values):
                key = "indefinite" if not step.semidefinite else "semidefinite" if self.kernel else "undecided"
                said = Say(key, least=Lit(values[-1]), rank=step.rank, total=values.sum().round(9))
                part = [Say("first_rows", count=len(values))] * (len(values) < len(self.data.X))
                gram = panels.gram(self.trace.last(Tabulated), diagonal=True)
                return Frame(said, "test", [[gram], [panels.eigenvalues(step)]], part)
            case Refuted():
                x, z = map(self.name, step.pair)
                said = Say("refuted", x=x, z=z, K=step.K, square=Lit(step.square))
                return Frame(said, "test", [[panels.picture(step.pair)], [panels.points(None, step.pair)]])
            case Trained():
                warning = memorised(self.data, self.kernel, step.support)
                said = Say("trained", C=self.settings.C, support=listed(panels.plane, step.support), g=self.g())
                return Frame(said, "train", [[panels.picture((), step)], [panels.points(step)]], warning)
            case Raised():
                said = Say("raised_edge" if step.edge_on else "raised")
                sheet = [Say("sheet")] * (panels.plane.dimension == 2 and not step.edge_on)
                return Frame(said, "train", [[panels.picture((), trained)], [panels.raised(step)]], sheet)
            case Scored(i=i):
                pairs = list(zip(self.weights(), step.kernels, strict=True))
                if many := len(pairs) > 4:
                    pairs = sorted(pairs, key=lambda pair: -abs(pair[0] * pair[1]))[:4]
                terms = signed_sum([(np.sign(a), product(abs(a), K)) for a, K in pairs], 4 - many)
                slots = {"b": Factor(trained.b), "score": Lit(step.score), "mistakes": step.mistakes}
                said = Say("scored", x=self.name(i), terms=terms, n=len(self.data.X), **slots)
                return Frame(
                    said,
                    "predict",
                    [[panels.picture([i], trained)], [panels.points(trained, [i])]],
                    [Say("largest_first")] * many,
                )
            case _:
                assert_never(step)

    def weights(self) -> list[Number]:
        trained = self.trace.last(Trained)
        return [trained.alpha[i] * self.data.y[i] for i in trained.support]

    def g(self) -> Tex:
        trained = self.trace.last(Trained)
        terms = kernel_sum(self.panels.plane, zip(trained.support, self.weights(), strict=True))
        return Tex("@sum + @b", sum=terms, b=Factor(trained.b))

    def agreement(self, step: ByKernel) -> Say:
        expanded, by_map = self.trace.last(Expanded), self.trace.last(ByMap)
        if not expanded:
            return Say("no_map_known")
        if by_map.summed == expanded.dimension:
            return Say("agrees_flat" if self.flat else "agrees", count=expanded.dimension)
        return Say("completes", total=by_map.total, count=by_map.summed)

    def map_frame(self, step: MapStep) -> Frame:
        panels, expanded = self.panels, self.trace.last(Expanded)
        focus, at, asides = list(self.pair), "map", []
        panel: Panel
        match step:
            case Expanded(terms=terms):
                products = [Tex(f"{monomial(t)} {monomial(t, 'z')}") if t.factors else None for t in terms]
                series = signed_sum(zip((term.weight for term in terms), products, strict=True), 6)
                key = "expanded" if step.dimension else "expanded_gaussian"
                said = Say(key, K=self.formula, series=series, count=step.dimension, sigma=self.settings.sigma)
                focus, panel = [], panels.features(0)
            case Mapped(i=i):
                said = Say("mapped", x=self.name(i), point=self.data.X[i], phi=Lit(self.opening(step.phi)))
                if isinstance(self.kernel, Gaussian):  # The first coordinate is the common factor alone.
                    x = self.data.X[i]
                    asides = [Say("times_common", x=self.name(i), filled=self.of_inner(x @ x), factor=step.phi[0])]
                focus, panel = [i], panels.features(1 if step is self.trace.all(Mapped)[0] else 2)
            case Lifted(coordinates=chosen):
                template = r"\phi_{@k} = @phi" + r" \, K(x, 0)" * isinstance(self.kernel, Gaussian)
                axes = joined(
                    r", \qquad ", (Tex(template, k=k + 1, phi=feature(expanded.terms[k])) for k in sorted(chosen))
                )
                part = None if len(chosen) == expanded.dimension else Say("three_of_many")
                said = Say(
                    "lifted_edge" if step.edge_on else "lifted_flat" if self.flat else "lifted", axes=axes, part=part
                )
                focus, panel = [], panels.lifted(step)
            case ByMap():
                whole = step.summed == expanded.dimension
                added = signed_sum(((p, None) for p in step.products), 6, step.summed > len(step.products))
                slots = {"terms": added, "total": Lit(step.total), "count": step.summed}
                said = Say("by_map" if whole else "by_part_of_map", x=self.x, z=self.z, **slots)
                at, panel = "inner", panels.features(3)
            case OtherMap():
                added = signed_sum((p, None) for p in step.products)
                said = Say(f"other_map_{step.number}", x=self.x, z=self.z, terms=added, total=Lit(step.total))
                rows = [Row(cells) for cells in zip(step.phi_x, step.phi_z, step.products, strict=True)]
                at, panel = "inner", Table(Say("coordinates"), [self.x, self.z, Say("product")], rows)
            case _:
                assert_never(step)
        return Frame(said, at, [[panels.picture(focus)], [panel]], asides)

    def opening(self, values: Value) -> tuple[Value, ...]:
        """The coordinates of φ, or the first few."""
        whole = len(values) == self.trace.last(Expanded).dimension <= LONGEST_ANSWER
        return tuple(values) if whole else (*values[:4], "…")

    def question(self, step: Step) -> Question | None:
        X, expanded = self.data.X, self.trace.last(Expanded)
        match step:
            case Mapped(i=i) if expanded.dimension and expanded.dimension <= LONGEST_ANSWER:
                bare = [term.product(X[i]) for term in expanded.terms]
                doubled = [value * term.weight for value, term in zip(bare, expanded.terms, strict=True)]
                slips = [(Say("slip_root_weight"), [wrong]) for wrong in (bare, doubled)]
                ask = Say("ask_map", x=self.name(i), point=X[i])
                return Fill(ask, [(Tex(r"\phi(@x)", x=self.name(i)), tuple(step.phi))], slips)
            case ByMap() if expanded.dimension and expanded.dimension <= LONGEST_ANSWER:
                blank = Tex(r"\phi(@x) \cdot \phi(@z)", x=self.x, z=self.z), step.total
                columns: list[list[Panel]] = [[self.panels.picture(self.pair)], [self.panels.features(2)]]
                return Fill(Say("ask_by_map"), [blank], columns=columns)
            case ByKernel() if X.shape[1] <= LONGEST_ANSWER:
                i, j = self.pair
                ask = Say("ask_kernel", K=self.formula, x=self.x, z=self.z, first=X[i], second=X[j])
                inner = self.working(i, j, step.inner, step.K)["what"]
                blanks = [(inner, step.inner), (Tex("K"), step.K)]
                columns = [[self.panels.picture(self.pair)], [self.panels.points(None, self.pair)]]
                return Fill(ask, blanks, self.slips(step.inner), columns=columns)
            case Tabulated(i=i) if not step.for_all:
                ask = Say("ask_row", K=self.formula, x=self.name(i), points=list(X))
                return Fill(ask, [(Tex("K(@x, x_j)", x=self.name(i)), step.row)])
            case Spectrum():
                ask = Say("ask_definite", values=self.ends(step))
                return either_or(ask, Say("passes"), Say("fails"), step.semidefinite)
        return None

    def slips(self, inner: Number) -> list[tuple[Say, list[Value]]]:
        if isinstance(self.kernel, Gaussian):
            return [(Say("slip_no_two"), [inner, np.exp(-inner / float(self.kernel.sigma**2))])]
        if self.kernel and self.kernel.constant:
            return [(Say("slip_outside"), [inner, inner**self.kernel.degree + self.kernel.constant])]
        return []

    def ends(self, step: Spectrum) -> tuple[Value, ...]:
        values = step.eigenvalues
        return tuple(values) if len(values) <= LONGEST_ANSWER else (*values[:2], "…", values[-1])

    def line(self, step: Step) -> Row | None:
        match step:
            case Expanded():
                return Row([Tex(r"\dim \phi"), step.dimension or Tex(r"\infty")])
            case Mapped():
                return Row([Tex(r"\phi(@x)", x=self.name(step.i)), self.opening(step.phi)])
            case ByMap() | OtherMap():
                whole = isinstance(step, OtherMap) or step.summed == self.trace.last(Expanded).dimension
                return Row([Tex(r"\phi \cdot \phi") if whole else Say("partial_sum"), Spoiler(step.total)])
            case ByKernel():
                return Row([Tex("K(@x, @z)", x=self.x, z=self.z), step.K])
            case Tabulated() if not step.for_all:
                return Row([Tex("K(@x, x_j)", x=self.name(step.i)), step.row])
            case Spectrum():
                return Row([Tex(r"\lambda"), self.ends(step)], "" if step.semidefinite else "bad")
            case Refuted():
                return Row([Say("refuted_line")], "bad")
            case Trained():
                return Row([Tex(r"\alpha"), step.alpha])
            case Scored():
                return Row([Tex("g(@x)", x=self.name(step.i)), step.score])
        return None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Posed | MapStep | ByKernel):
            return Say("phase_map")
        return Say("phase_gram" if isinstance(step, Tabulated | Spectrum | Refuted) else "phase_machine")

    def finish(self) -> Outcome:
        K, spectrum, trained = self.trace.last(ByKernel).K, self.trace.last(Spectrum), self.trace.last(Trained)
        result = {"K": K, "eigenvalues": spectrum.eigenvalues, "positive_definite": bool(trained)}
        if not trained:
            return Outcome("no-solution", result, {"K": K})
        mistakes, expanded = self.trace.last(Scored).mistakes, self.trace.last(Expanded)
        result |= {
            "dimension": expanded.dimension,
            "alpha": trained.alpha,
            "b": trained.b,
            "support_vectors": np.add(trained.support, 1),
            "scores": self.trace.last(Raised).scores,
            "mistakes": mistakes,
            "positive": self.data.classes[0],
            "negative": self.data.classes[1],
        }
        short = expanded.dimension and expanded.dimension <= 3
        phi = {"phi": [*map(feature, expanded.terms)]} if short else {}
        support = self.panels.plane.names(trained.support)
        return Outcome("done", result, {**phi, "K": K, "support": support, "mistakes": mistakes})


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    """A point in each quadrant, with opposite quadrants in one class."""
    quadrants = random.sample([(1, 1), (1, -1), (-1, 1), (-1, -1)], 4)
    rows: drafts.Rows = [[a * random.randint(1, 2), b * random.randint(1, 2), a * b] for a, b in quadrants]
    return [["x1", "x2", "y"], *rows], {"constant": random.choice("01")}


def worthwhile(replay: KernelReplay) -> bool:
    """No line separates the points, but the kernel does."""
    return not replay.trace.steps[0].separable and not replay.trace.steps[-1].mistakes


LESSON = Lesson(LABELLED_POINTS, Settings, KernelReplay, Fresh(draft, worthwhile, 20), most_rows=5_000)
