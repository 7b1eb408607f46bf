"""The low-rank approximation lesson."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Matrix, Number, sqrt
from algorithms.linear_algebra.low_rank import Added, Decomposed, Kept, Started, Step, low_rank
from algorithms.linear_algebra.spectrum import as_floats, equal_to, side_by_side
from algorithms.linear_algebra.svd import layers
from inputs import drafts
from inputs.errors import InputError
from inputs.kinds.matrices import NamedMatrix
from inputs.kinds.pictures import LONGEST_SIDE, MATRIX_OR_PICTURE, Picture
from inputs.settings import Amount, Whole, setting
from tracers.kit.frame import Cell, Frame, Panel, Pictures, Row, Table, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Factor, Lit, Say, Spoiler, Symbol, Tex, Value, product, total
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question, either_or
from tracers.kit.recording import record
from tracers.linear_algebra.blocks import Blocks, telling_entry
from tracers.linear_algebra.low_rank_pictures import Costs, Painter


@dataclass(frozen=True)
class Settings:
    k: int | None = setting(Whole(1, LONGEST_SIDE))
    tolerance: Fraction = setting(Amount(0, 1), "0.1")


def percent(share: float) -> float:
    return float(f"{100 * share:.3g}")


def brief(square: Number) -> Number:
    """A photograph's sums run to billions, where decimals are only clutter."""
    return round(square, 0) if isinstance(square, float) and square > 1e5 else square


class LowRankReplay(Replay):
    widths = (7, 4)
    header = ((Tex("k"), 1), (Tex(r"\sigma_k"), 2), (Say("error"), 2), (Say("numbers"), 2))

    def __init__(self, data: NamedMatrix | Picture, settings: Settings) -> None:
        self.data, self.A, (self.m, self.n), self.settings = data, data.A, data.A.shape, settings
        if settings.k and settings.k > min(self.m, self.n):
            raise InputError("more_than_rank", given=settings.k, most=min(self.m, self.n))
        if not self.A.any():
            raise InputError("no_layers")
        self.trace = record(low_rank(self.A, settings.k, settings.tolerance), True, 1, Added, Kept)
        decomposed, self.kept = self.trace.last(Decomposed), self.trace.last(Kept)
        self.factors, self.errors = decomposed.factors, [*map(brief, decomposed.squared_errors)]
        self.squares = [*map(brief, self.factors.eigenvalues)]
        self.last = self.trace.last(Added).k
        self.painter, self.block = Painter(data), Blocks(data.hand_sized)
        self.costs = Costs(self.errors, self.last, (self.m + self.n + 1) / self.A.size)
        self.original = self.painter.whole(self.A)
        goal = Say("goal_k", k=settings.k) if settings.k else Say("goal_error", share=float(100 * settings.tolerance))
        self.problem = Say("problem", m=self.m, n=self.n, goal=goal)

    def frame(self, step: Step) -> Frame:
        match step:
            case Started():
                return self.started(step)
            case Decomposed():
                return self.decomposed(step)
            case Added():
                return self.added(step)
            case Kept():
                return self.chosen(step)
            case _:
                assert_never(step)

    def started(self, step: Started) -> Frame:
        entries = self.A.ravel()[self.A.ravel() != 0]
        squares = [
            Tex("{@a}^2", a=Factor(a, True)) for a in (entries if len(entries) <= 9 else entries[[*range(9), -1]])
        ]
        said = Say("started", m=self.m, n=self.n, size=self.A.size, terms=total(squares, 9), sum=Lit(step.squared_norm))
        photo, pictures = self.painter.photo, self.pictures([(Tex("A"), self.original)])
        asides = [Say("colour" if photo.planes > 1 else "grey")] if photo else []
        matrix = self.block.panel([self.block("A", self.A)])
        left, right = (matrix, pictures) if self.data.hand_sized else (pictures, matrix)
        return Frame(said, "svd", [[left], [right, self.costs.plot(0, 0)]], asides)

    def decomposed(self, step: Decomposed) -> Frame:
        r, block, sigma = step.rank, self.block, step.singular_values
        said = Say("decomposed", rank=r, terms=total(self.squares[:r], 6), sum=self.errors[0])
        rows = [Row([i + 1, Cell(value, bar=float(value) / float(sigma[0]))]) for i, value in enumerate(sigma[:r][:14])]
        table = Table(Say("spectrum"), [Tex("i"), Tex(r"\sigma_i")], rows, excerpt(len(rows), r))
        left: Panel = self.pictures([(Tex("A"), self.original)])
        if self.data.hand_sized:
            U, V = (side_by_side(units[:r]) for units in (self.factors.u, self.factors.v))
            Sigma = [[sigma[i] if i == j else 0 for j in range(r)] for i in range(r)]
            left = block.panel([block("U_r", U), block(r"\Sigma_r", Sigma), block(r"V_r^{\mathsf T}", V.T)])
        return Frame(said, "svd", [[left], [table]])

    def added(self, step: Added) -> Frame:
        k, factors, block = step.k, self.factors, self.block
        layer, A_k = layers(factors, step.before, k), layers(factors, 0, k)
        error = Say(
            "error_now" if k == step.before + 1 else "error_after_several",
            k=k,
            previous=step.before,
            before=self.errors[step.before],
            gained=total(self.squares[step.before : k], 4),
            after=Lit(self.errors[k]),
            left=self.errors[k],
            sum=self.errors[0],
            share=percent(step.relative_error),
        )
        if k > step.before + 1:
            said = Say("added_several", first=step.before + 1, k=k)
        else:
            (i, j), u, v = telling_entry(layer), factors.u[k - 1].entries(), factors.v[k - 1].entries()
            entry = 0 if abs(layer[i, j]) < 1e-14 * float(factors.sigma[k - 1]) else layer[i, j]
            worked = product(factors.sigma[k - 1], u[i], v[j]) if entry else 0
            said = Say("added" if k > 1 else "added_first", k=k, i=i + 1, j=j + 1, terms=worked, entry=entry)
        asides = [error, *[Say("complete")] * (k == factors.rank)]
        if k == step.before + 1 < factors.rank and k in equal_to(factors.eigenvalues, k - 1):
            asides.append(Say("tied_layer", k=k, next=k + 1))
        if not self.data.hand_sized:
            return self.compared(said, "add", k, k, A_k, (Say("just_added"), self.painter.part(layer)), asides)
        outer = [factors.sigma[k - 1], block(f"u_{k}", u, [(i, 0)]), block(rf"v_{k}^{{\mathsf T}}", [v], [(0, j)])]
        terms = [*outer, "=", block(f"L_{k}", layer, [(i, j)])] if self.m <= 6 else outer
        terms += [",", block(f"A_{k}", A_k)] * (self.A.size <= 25)
        return self.worked(said, "add", k, k, A_k, terms, asides)

    def chosen(self, step: Kept) -> Frame:
        k, A_k, settings = step.k, layers(self.factors, 0, step.k), self.settings
        said = Say(
            "kept" if settings.k else "kept_enough",
            k=k,
            m=self.m,
            n=self.n,
            wanted=float(100 * settings.tolerance),
            left=self.errors[k],
            sum=self.errors[0],
            error=Lit(percent(step.relative_error)),
            stored=Lit(step.stored),
            original=step.original,
        )
        share = percent(step.stored / step.original)
        asides = [
            Say("saves" if k <= step.paying else "saves_nothing", share=share, paying=step.paying),
            *[Say("tied", k=k, next=k + 1)] * step.tied,
            *[Say("beyond_rank", rank=k)] * (k < (settings.k or 0)),
        ]
        missing = self.A - A_k if step.squared_error else 0 * self.A
        if not self.data.hand_sized:
            return self.compared(said, "keep", self.last, k, A_k, (Say("missing"), self.painter.part(missing)), asides)
        terms = [self.block(f"A_{k}", A_k), *[",", self.block(f"A - A_{k}", missing)] * (self.m <= 6)]
        return self.worked(said, "keep", self.last, k, A_k, terms, asides)

    def pictures(self, images: Sequence[tuple[Value, Matrix]]) -> Pictures:
        return Pictures(Say("the_picture" if self.painter.photo else "as_picture"), images, self.painter.note)

    def pair(self, k: int, A_k: Matrix) -> Pictures:
        return self.pictures([(Symbol("A", ""), self.original), (Symbol("A", k), self.painter.whole(A_k))])

    def worked(
        self, said: Say, at: str, known: int, k: int, A_k: Matrix, terms: Sequence[Value], asides: Sequence[Say]
    ) -> Frame:
        return Frame(said, at, [[self.block.panel(terms)], [self.pair(k, A_k), self.costs.plot(known, k)]], asides)

    def compared(
        self, said: Say, at: str, known: int, k: int, A_k: Matrix, part: tuple[Say, Matrix], asides: Sequence[Say]
    ) -> Frame:
        detail = Pictures(part[0], [(None, part[1])], Say("contrast"))
        return Frame(said, at, [[self.pair(k, A_k)], [detail, self.costs.plot(known, k)]], asides)

    def question(self, step: Step) -> Question | None:
        match step:
            case Added(k=k) if k % 2 and step.layer is not None and self.n <= LONGEST_ANSWER:
                sigma, i = self.factors.sigma[k - 1], telling_entry(step.layer)[0]
                u, v = (tuple(units[k - 1].entries()) for units in (self.factors.u, self.factors.v))
                ask, row = Say("ask_layer", k=k, i=i + 1, sigma=sigma, u=u, v=v), step.layer[i].astype(float)
                slips = [(Say("slip_no_sigma"), [row / float(sigma)]), (Say("slip_squared"), [row * float(sigma)])]
                return Fill(ask, [(Say("row_name", i=i + 1), step.layer[i])], slips)
            case Added(k=k) if k == step.before + 1 <= 3:
                before, sigma = self.errors[k - 1], self.factors.sigma[k - 1]
                ask, name = Say("ask_error", k=k, before=before, sigma=sigma), Tex(r"\|A - A_{@k}\|_F^2", k=k)
                if step.squared_error > before / 20:  # Otherwise the rounded numbers on the screen would not give it.
                    return Fill(ask, [(name, step.squared_error)], [(Say("slip_unsquared"), [before - float(sigma)])])
                return None
            case Added(k=k) if step.before <= self.kept.paying <= k:
                ask = Say("ask_pays", k=k, m=self.m, n=self.n)
                return either_or(ask, Say("fewer"), Say("not_fewer"), k <= self.kept.paying)
            case Kept(k=k):
                ask, slips = Say("ask_stored", k=k, m=self.m, n=self.n), [(Say("slip_no_values"), [step.stored - k])]
                return Fill(ask, [(Say("numbers"), step.stored)], slips)
        return None

    def line(self, step: Step) -> Row | None:
        match step:
            case Decomposed():
                return Row([0, "", "100%", 0])
            case Added(k=k):
                stored = Spoiler(step.stored)
                return Row([k, self.factors.sigma[k - 1], Say("percent", share=percent(step.relative_error)), stored])
            case Kept():
                return Row([Say("kept_line", k=step.k)], "good")
        return None

    def phase(self, step: Step) -> Say:
        return Say({Added: "phase_layers", Kept: "phase_keep"}.get(type(step), "phase_svd"))

    def finish(self) -> Outcome:
        kept, factors, k = self.kept, self.factors, self.kept.k
        A_k = None if self.painter.photo else layers(factors, 0, k)
        result = {
            "singular_values": factors.sigma,
            "rank": factors.rank,
            "k": k,
            "U_k": as_floats(factors.u[:k]),
            "Vt_k": as_floats(factors.v[:k]).T,
            "A_k": A_k,
            "error": float(sqrt(kept.squared_error)),
            "relative_error": kept.relative_error,
            "stored": kept.stored,
            "original": kept.original,
        }
        answer = {"k": k, "error": sqrt(kept.squared_error), "stored": kept.stored}
        if A_k is not None and self.data.hand_sized and self.n <= 4:
            answer["matrix"] = np.array(list(self.block("", A_k).entries), dtype=object)
        return Outcome("done", result, answer)


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    """Two layers of whole numbers, whose columns are perpendicular and whose rows are too."""

    def perpendicular(size: int) -> Matrix:
        while True:
            pair: Matrix = np.array(drafts.whole_matrix(random, 2, size, 2))
            if pair[0] @ pair[1] == 0 and np.count_nonzero(pair, axis=1).min() > 1:
                return pair

    return (perpendicular(random.choice((3, 4))).T @ perpendicular(2)).tolist(), {"k": "1"}


FRESH = Fresh(draft, lambda replay: not replay.kept.tied and replay.A.all(axis=1).any(), 5)
LESSON = Lesson(MATRIX_OR_PICTURE, Settings, LowRankReplay, FRESH)
