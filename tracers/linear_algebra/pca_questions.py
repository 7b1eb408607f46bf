"""What the PCA lesson asks, and its fresh problems."""

import math
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from algorithms.arithmetic import is_exact
from algorithms.linear_algebra.pca import (
    Centred,
    Chosen,
    Component,
    Covaried,
    Loaded,
    Projected,
    Restored,
    Solved,
    Standardised,
    Step,
    Stored,
    Turned,
)
from inputs import drafts
from tracers.kit.frame import Columns
from tracers.kit.phrases import Say, Symbol, Tex, Value
from tracers.kit.questions import LONGEST_ANSWER, Fill

if TYPE_CHECKING:
    from tracers.linear_algebra.pca import PcaReplay


def question(replay: "PcaReplay", step: Step) -> Fill | None:
    solved, k, m, letter = replay.solved, replay.chosen.k, replay.m, replay.letter
    on_paper, values, first = replay.data.hand_sized and m <= LONGEST_ANSWER, solved.eigenvalues, solved.units[0]
    solvable = on_paper and (m == 2 or (m == 3 and is_exact(first.direction)))
    matrix: Columns = [[replay.picture.axes(0)], [replay.block.panel([replay.block(letter, replay.S)])]]
    slips: list[tuple[Say, list[Value]]]
    match step:
        case Centred() if on_paper:
            return Fill(Say("ask_mean"), [(Tex(r"\bar x"), step.mean)])
        case Covaried(row=i) if on_paper:
            X, other = replay.data.X, 2 * replay.n - 1 - step.divisor
            slips = [
                (Say("slip_divisor", used=other, divisor=step.divisor), [step.S[i] * step.divisor / other]),
                (Say("slip_undivided", divisor=step.divisor), [step.S[i] * step.divisor]),
                (Say("slip_uncentred"), [X[:, i] @ X / step.divisor]),
            ]
            return Fill(Say("ask_covariance", i=i + 1), [(Say("row_name", i=i + 1), step.S[i])], slips)
        case Standardised() if on_paper and all(step.deviations[:2]):
            slips = [(Say("slip_variances"), [step.R[0, 1] / (step.divisors[0] * step.divisors[1])])]
            return Fill(Say("ask_correlation"), [(Tex("r_{12}"), step.R[0, 1])], slips)
        case Turned(degrees=45) if on_paper and m == 2:
            ask = Say("ask_variance", S=Tex(letter))
            slips = [(Say("slip_long_direction"), [2 * step.variance])]
            return Fill(ask, [(Say("variance"), step.variance)], slips, columns=matrix)
        case Solved() if solvable:
            slips = [(Say("slip_rising"), [tuple(values[::-1])])]
            return Fill(
                Say("ask_eigenvalues", S=Tex(letter)), [(Tex(r"\lambda"), tuple(values))], slips, columns=matrix
            )
        case Component(i=i, multiplicity=1) if solvable:
            ask, a = Say("ask_component", i=i + 1, value=step.eigenvalue), solved.units[i].floats()
            slips = [(Say("slip_not_unit"), [sign * step.direction]) for sign in (1, -1)]
            return Fill(ask, [(Symbol("a", i + 1), tuple(step.a))], slips, [[-a]], matrix)
        case Chosen():
            roots = np.sqrt(np.array(values, dtype=float))
            ask = Say("ask_share", value=values[0], total=solved.total)
            return Fill(ask, [(Tex(r"\eta_1"), step.shares[0])], [(Say("slip_deviations"), [roots[0] / roots.sum()])])
        case Loaded() if replay.S[0, 0]:
            entry = first.entries()[0]
            ask = Say("ask_loading", value=values[0], entry=entry, variance=replay.S[0, 0])
            return Fill(ask, [(Tex(r"\rho"), step.loadings[0, 0])], [(Say("slip_entry"), [entry])])
        case Projected(row=row) if on_paper and row < 2:
            ask = Say("ask_score", x=replay.picture.plane.name(row), z=step.z, a=tuple(first.entries()))
            slips = [(Say("slip_uncentred"), [replay.data.X[row].astype(float) @ first.floats()])]
            return Fill(ask, [(Symbol("y", 1), step.y[0])], slips)
        case Restored() if on_paper and k == 1 and not replay.scaled:
            mean, name = replay.centred.mean, replay.picture.plane.name(0)
            ask = Say("ask_restored", x=name, y=step.scores[0, 0], a=tuple(first.entries()), mean=mean)
            return Fill(ask, [(Tex(r"\hat x"), step.restored[0])], [(Say("slip_no_mean"), [step.restored[0] - mean])])
        case Stored():
            ask = Say("ask_stored", n=replay.n, m=m, k=k)
            return Fill(ask, [(Say("numbers"), step.total)], [(Say("slip_means_unstored"), [step.scores_and_axes])])
    return None


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    """Points with a whole mean, whose covariance matrix is not diagonal and has rational eigenvalues."""
    count = random.choice((4, 5))
    while True:
        Z = drafts.whole_matrix(random, count - 1, 2, 3)
        Z.append([-sum(column) for column in zip(*Z, strict=True)])
        a, b, c = (sum(z[i] * z[j] for z in Z) for i, j in ((0, 0), (0, 1), (1, 1)))
        tidy = b and a * c > b * b and math.sqrt((a - c) ** 2 + 4 * b * b).is_integer()
        if tidy and len(set(map(tuple, Z))) == count:
            mean = [random.randint(2, 7), random.randint(2, 7)]
            return [["x1", "x2"], *np.add(Z, mean).tolist()], {"k": "1"}
