"""The lesson on training a maximum-entropy model."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Matrix, Vector, largest
from algorithms.log_linear import scaling
from algorithms.log_linear.scaling import Directed, Ended, Expected, Moved, Predicted, Scaled, Started, State, Updated
from algorithms.optimisation.gradient import gradient_descent
from algorithms.optimisation.iteration import Stop
from algorithms.optimisation.line_search import exact_search, fixed
from algorithms.optimisation.objective import norm
from algorithms.optimisation.quasi_newton import BFGS, DFP, quasi_newton
from inputs.drafts import Rows
from inputs.kinds.cases import Cases
from inputs.kinds.constraints import CONSTRAINTS_OR_CASES, Constraints
from inputs.settings import Amount, Choice, Whole, names, setting
from tracers.kit.frame import Columns, Frame, Row
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Spoiler, Symbol, Tex, Value, product, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question
from tracers.kit.recording import record
from tracers.log_linear.entropy_sums import bare, ends
from tracers.log_linear.feature_functions import GivenFeatures, Indicators
from tracers.log_linear.max_entropy import subsets
from tracers.log_linear.scaling_panels import (
    bound_plot,
    expectations_table,
    known,
    likelihood_plot,
    model_table,
    unknown,
)


@dataclass(frozen=True)
class Settings:
    method: str = setting(Choice("iis", "gis", "gradient", "dfp", "bfgs"), "iis")
    tolerance: Fraction | None = setting(Amount(1e-12, 1))
    iterations: int = setting(Whole(1, 100_000), "3000")
    updates: str = setting(Choice("together", "in-turn"), "together")
    eta: Fraction | None = setting(Amount(0, 1e6, above=True))
    query: tuple[str, ...] | None = setting(names)


@dataclass(frozen=True)
class Classified(State):
    scores: Vector
    chances: Vector
    active: Matrix = field(repr=False)  # By class, which features are on.


Step = scaling.Step | Classified
Told = tuple[str, Say, list[Say]]


class TrainingReplay(Replay):
    widths = (1, 1)
    header = ((Tex("k"), 1), (Tex("w"), 5), (Tex("L(w)"), 2))

    def __init__(self, data: Constraints | Cases, settings: Settings) -> None:
        self.functions = Indicators(data) if isinstance(data, Cases) else GivenFeatures(data)
        self.settings, self.model, self.by_scaling = settings, self.functions.model, settings.method in ("iis", "gis")
        self.tolerance = float(settings.tolerance or (1e-4 if isinstance(data, Cases) else 1e-6))
        self.n = n = len(self.model.t)
        cases = self.functions if isinstance(self.functions, Indicators) else None
        self.query = cases.query(settings.query) if cases and settings.query else None
        self.unbounded = self.functions.unbounded
        small = data.hand_sized and n <= scaling.LARGEST_SHOWN and not self.unbounded
        self.trace = record(self.steps(), small, 1200, Moved, Ended | Classified)
        self.history, self.end = self.trace.all(Started | Moved), self.trace.last(Ended)
        self.problem = Say(
            "problem_cases" if cases else "problem_constraints",
            n=n,
            size=len(data.table) if cases else len(self.functions.outcomes),
            method=Say(f"method_{settings.method}"),
            tolerance=self.tolerance,
        )

    def steps(self) -> Iterator[Step]:
        model, obstacle = self.model, self.functions.obstacle
        if obstacle or (self.by_scaling and (model.flat.any(axis=0) & (model.t == 0)).any()):
            here, _ = scaling.start(model)
            yield from (Started(*here.state, model.targets), Ended(*here.state, obstacle or "boundary", 0.0))
            return
        for step in self.training():
            yield step
        if self.query is not None and isinstance(step, Ended):
            scores = self.query @ step.w
            yield Classified(*step.state, scores, np.exp(scores - np.logaddexp.reduce(scores)), self.query)

    def training(self) -> Iterator[scaling.Step]:
        model, settings, w = self.model, self.settings, np.zeros(self.n)
        if self.by_scaling:
            improved, in_turn = settings.method == "iis", settings.updates == "in-turn"
            return scaling.iterative_scaling(model, improved, in_turn, self.tolerance, settings.iterations)
        # The gradient of a feature with tiny values is tiny from the start.
        stop = Stop(self.tolerance, settings.iterations, lambda here, _: norm(here.g / np.minimum(model.scale, 1)))
        if settings.method == "gradient":
            search = fixed(settings.eta) if settings.eta else exact_search
            return scaling.by_optimiser(model, gradient_descent(model, w, search, stop))
        alpha = DFP if settings.method == "dfp" else BFGS
        return scaling.by_optimiser(model, quasi_newton(model, w, exact_search, stop, alpha))

    def frame(self, step: Step) -> Frame:
        at, said, asides = self.told(step)
        return Frame(said, at, self.columns(step), asides)

    def columns(self, step: Step, asking: bool = False) -> Columns:
        """Numbers that the next steps will work out are hidden, or after an update are hidden only in practice."""
        early, updated = isinstance(step, Started | Predicted), isinstance(step, Started | Moved | Updated)
        means = unknown if early or (asking and isinstance(step, Expected)) else Spoiler if updated else known
        chances = unknown if asking and isinstance(step, Predicted) else Spoiler if updated else known
        lit = step.feature if isinstance(step, Scaled) else 0 if isinstance(step, Started | Expected) else None
        if isinstance(step, Scaled) and step.counts.size and not asking:
            plot = bound_plot(self.model, step)
        else:
            plot = likelihood_plot(self.history, step.k)
        table = model_table(self.functions, step, chances, isinstance(step, Predicted))
        compared = expectations_table(self.functions, step, means, lit)
        return [[table, compared], [plot]] if self.n <= scaling.LARGEST_SHOWN else [[compared], [plot, table]]

    def told(self, step: Step) -> Told:
        functions = self.functions
        match step:
            case Started():
                if isinstance(functions, Indicators):
                    count, N = functions.counts[0], len(functions.data.y)
                    return "start", Say("started_cases", n=self.n, name=functions.names[0], count=count, N=N), []
                assert isinstance(functions, GivenFeatures)
                shifted = [Say("shifted", shifts=functions.shifts)] * bool(functions.shifts.any())
                return "start", Say("started", t=bare(step.empirical), L=step.log_likelihood), shifted
            case Predicted():
                return "predict", self.prediction(step), []
            case Expected():
                key = "expected_cases" if isinstance(functions, Indicators) else "expected"
                sums = [
                    Say("expectation", i=i + 1, terms=self.terms(step, i), E=Lit(step.model[i]))
                    for i in range(min(self.n, 2))
                ]
                return "expect", Say(key), sums
            case Scaled():
                refreshed = self.settings.updates == "in-turn" and step.feature > 0
                rest = self.n - step.feature - 1 if step.feature + 1 == scaling.worked_features(self.n) else 0
                asides = [Say("in_turn")] * refreshed + [Say("likewise", count=rest)] * bool(rest)
                return "solve", self.scaled(step), asides
            case Directed():
                return "solve", self.direction(step), []
            case Moved():
                return "update", *self.moved(step)
            case Updated():
                key = "skipped" if step.skipped else f"updated_{self.settings.method}"
                shown = [] if step.G is None or step.skipped else [Say("matrix", delta=step.delta, y=step.y, G=step.G)]
                return "update", Say(key), shown
            case Ended():
                return "done", *self.ending(step)
            case Classified():
                return "done", *self.classified(step)
            case _:
                assert_never(step)

    def classified(self, step: Classified) -> tuple[Say, list[Say]]:
        (best, *tied), query = largest(step.chances), list(self.settings.query or ())
        terms = total(map(Factor, step.w[step.active[best] > 0]), 6)
        slots = {
            "terms": terms,
            "score": step.scores[best],
            "scores": step.scores,
            "p": Lit(round(step.chances[best], 6)),
        }
        assert isinstance(self.functions, Indicators)
        unseen = len(set(self.functions.columns[step.active.any(axis=0)].tolist())) < len(query)
        said = Say("classified", query=query, label=self.functions.outcomes[best], **slots)
        return said, [*[Say("vote_tie")] * bool(tied), *[Say("unseen")] * unseen]

    def prediction(self, step: Predicted) -> Say:
        """For the first x."""
        if step.factors is not None:
            products = self.model.products(step.factors)[0]
            masses, Z = ends(products), products.sum()
        else:
            scores = self.model.F[0].astype(float) @ step.w
            masses, log_Z = [Tex("e^{@s}", s=score) for score in ends(scores.round(12))], np.logaddexp.reduce(scores)
            Z = math.exp(log_Z) if abs(log_Z) < 20 else Tex("e^{@s}", s=log_Z)
        key = "predicted_cases" if isinstance(self.functions, Indicators) else "predicted"
        y = self.functions.outcomes[0]
        return Say(key, masses=total(masses, 6), Z=Z, y=y, top=masses[0], p=Lit(step.first[0]))

    def terms(self, step: Expected, i: int) -> Value:
        """Of a model expectation."""
        P, F = step.P, self.model.F[:, :, i]
        if len(P) < len(F):
            P = self.model.evaluate(step.w)[0]
        pairs = [divmod(pair, F.shape[1]) for pair in ends(np.flatnonzero(F))]
        if isinstance(self.functions, Indicators):
            return total((product(self.model.shares[x], P[x, y]) for x, y in pairs), 5)
        return total((P[x, y] if F[x, y] == 1 else product(F[x, y], P[x, y]) for x, y in pairs), 6)

    def scaled(self, step: Scaled) -> Say:
        i, slots = step.feature + 1, {"t": step.empirical, "delta": Lit(step.delta)}
        if not step.counts.size:
            return Say("idle", i=i)
        if len(step.counts) == 1:
            key = "scaled" if self.settings.method == "iis" else "scaled_gis"
            return Say(key, i=i, M=step.counts[0], E=step.model, ratio=step.empirical / step.model, **slots)
        pairs = zip(ends(step.masses), ends(step.counts), strict=True)
        terms = (Tex(r"@a \, e^{@m \delta}" if m != 1 else r"@a \, e^{\delta}", a=a, m=m) for a, m in pairs)
        return Say("solved", i=i, terms=total(terms, 5), **slots)

    def direction(self, step: Directed) -> Say:
        gap, p = bare(step.g), Lit(bare(step.p))
        if self.n <= 2:
            gap = Tex("@model - @data = @g", model=bare(step.expectations), data=bare(self.model.targets), g=gap)
        if self.settings.method == "gradient":
            return Say("downhill", gap=gap, p=p)
        return Say("bent", gap=gap, product=p if step.G is None else Tex(r"-@G \, g = @p", G=step.G, p=p))

    def moved(self, step: Moved) -> tuple[Say, list[Say]]:
        before, L = step.previous, step.log_likelihood
        slots = {"L": L, "before": Factor(before.log_likelihood), "gain": L - before.log_likelihood, "k": step.k}
        sums = Say(
            "added" if self.n <= 2 else "new_weights",
            w=bare(before.w),
            delta=Factor(step.delta[0]) if self.n == 1 else step.delta,
            new=Lit(bare(step.w)),
        )
        if step.bound is not None:
            exactly = [] if step.factors is None else [Say("factors", factors=bare(step.factors))]
            return Say("moved"), [sums, *exactly, Say("gained", bound=step.bound, **slots)]
        key = "stepped" if self.settings.eta and self.settings.method == "gradient" else "searched"
        return Say(key, length=step.length), [sums, Say("changed", **slots)]

    def ending(self, step: Ended) -> tuple[Say, list[Say]]:
        if step.reason in ("infeasible", "boundary"):
            return Say(step.reason), []
        test = Tex(r"\max_i |\delta_i|" if self.by_scaling else r"\|g\|")
        slots = {
            "k": step.k,
            "test": test,
            "measure": step.measure,
            "tolerance": self.tolerance,
            "L": step.log_likelihood,
        }
        if self.unbounded:
            return Say("unbounded", **slots), []
        if step.reason != "converged":
            return Say("unfinished", **slots), []
        gap = scaling.shortfall(self.model, step.w) if isinstance(self.functions, Indicators) else 0
        return Say("converged", **slots), [Say("short_of_limit", gap=float(f"{gap:.1g}"))] * (gap > 0.001)

    def question(self, step: Step) -> Question | None:
        blank: tuple[Value, Value]
        slips: list[tuple[Say, list[Value]]]
        match step:
            case Predicted() if 0 < step.k <= 2 and self.n <= LONGEST_ANSWER:
                y = self.functions.outcomes[0]
                ask, blank = Say("ask_P", y=y), (Tex("P_w(@y)", y=y), step.first[0])
                score = float(self.model.flat[0] @ step.w)
                slips = [(Say("slip_unnormalised"), [math.exp(min(score, 500))])]
            case Expected() if step.k <= 2:
                ask, blank = Say("ask_expectation"), (Tex("E_P(f_1)"), step.model[0])
                slips = [(Say("slip_empirical"), [self.model.targets[0]])]
            case Scaled() if step.k <= 2 and 0 < len(step.counts) <= 2 and abs(step.delta) > 1e-9:
                ask, blank = (
                    Say("ask_delta", i=step.feature + 1, method=Say(f"method_{self.settings.method}")),
                    (Symbol("δ", step.feature + 1), step.delta),
                )
                if len(step.counts) == 2 and step.counts.tolist() != [1, 2]:
                    return None  # Not a quadratic.
                log_ratio = math.log(step.empirical / step.model)
                slips = [(Say("slip_upside_down"), [-step.delta]), (Say("slip_no_count"), [log_ratio])]
                slips.append((Say("slip_factor"), [math.exp(min(step.delta, 500))]))
            case Directed() if step.k <= 2 and self.n <= LONGEST_ANSWER:
                ask, blank, slips = Say("ask_gradient"), (Tex("g"), step.g), [(Say("slip_gradient_sign"), [-step.g])]
            case _:
                return None
        return Fill(ask, [blank], slips, columns=self.columns(step, asking=True))

    def line(self, step: Step) -> Row | None:
        return Row([step.k, self.weights(step), step.log_likelihood]) if isinstance(step, Started | Moved) else None

    def weights(self, step: State) -> Value:
        w = step.w.round(12)
        return bare(w) if self.n <= 2 else (*w[:2], "…")

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        return (step.k, self.weights(step)) if isinstance(step, Moved) else None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Ended | Classified):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        k = step.k + (not isinstance(step, Moved | Updated))
        return Say("phase_round", k=k) if k <= 3 else Say("phase_later")

    def finish(self) -> Outcome:
        end, functions = self.end, self.functions
        if end.reason in ("infeasible", "boundary"):
            return Outcome("no-solution" if end.reason == "infeasible" else "diverged", {"reason": end.reason})
        if end.reason != "converged" and not self.unbounded:
            return Outcome("stopped", {"reason": end.reason, "iterations": end.k})
        P = self.model.evaluate(end.w)[0]
        w = "last_w" if self.unbounded else "w"
        result = {"features": functions.names, "outcomes": functions.outcomes, w: end.w, "iterations": end.k}
        result |= {"log_likelihood": end.log_likelihood, "empirical": self.model.targets, "model": end.expectations}
        answer: dict[str, Value] = {"w": Say("no_weights")} if self.unbounded else {}
        answer |= {w: end.w if self.n <= 4 else (*end.w[:3], "…"), "rounds": end.k, "L": end.log_likelihood}
        if isinstance(functions, Indicators):
            result["P"] = P[functions.contexts]
        else:
            result["P"] = answer["P"] = P[0]
        if query := self.trace.last(Classified):
            best = largest(query.chances)[0]
            result |= {"query": query.chances, "class": functions.outcomes[best]}
            answer["query"] = Tex("P(@y) = @p", y=functions.outcomes[best], p=round(query.chances[best], 6))
        return Outcome("diverged" if self.unbounded else "done", result, answer)


def draft(random: Random) -> tuple[Rows, dict[str, str]]:
    """The two sets do not overlap, so that every round stays in fractions."""
    return subsets(random, 2, nested=False), {"tolerance": "1/10"}


def worthwhile(replay: TrainingReplay) -> bool:
    return bool(replay.end.k == 2 and (replay.history[0].expectations != replay.model.targets).all())


LESSON = Lesson(CONSTRAINTS_OR_CASES, Settings, TrainingReplay, Fresh(draft, worthwhile, 12))
