"""What the SVD lesson asks, and its fresh problems."""

import math
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from algorithms.arithmetic import sqrt
from algorithms.linear_algebra.svd import Expanded, LeftVector, Multiplied, Product, RightVector, SingularValue, Step
from inputs import drafts
from tracers.kit.phrases import Say, Symbol, Tex
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question

if TYPE_CHECKING:
    from tracers.linear_algebra.svd import SvdReplay


def question(replay: "SvdReplay", step: Step) -> Question | None:
    A, factors = replay.A, replay.factors
    on_paper = replay.data.hand_sized and max(replay.m, replay.n) <= LONGEST_ANSWER
    solvable = on_paper and (replay.exact or replay.n == 2)
    match step:
        case Multiplied(row=i) if on_paper:
            slips = [(Say("slip_other_order"), [(A @ A.T)[i]])] if replay.m == replay.n else []
            return Fill(Say("ask_row", i=i + 1), [(Say("row_name", i=i + 1), step.W[i])], slips)
        case Expanded() if solvable:
            roots = tuple(step.eigenvalues)
            return Fill(Say("ask_eigenvalues"), [(Tex(r"\lambda"), roots)], [(Say("slip_rising"), [roots[::-1]])])
        case SingularValue(i=i) if i < min(factors.rank, LONGEST_ANSWER):
            ask, name = Say("ask_sigma", i=i + 1, eigenvalue=step.eigenvalue), Tex(r"\sigma_{@i}", i=i + 1)
            return Fill(ask, [(name, step.sigma)], [(Say("slip_no_root"), [step.eigenvalue])])
        case RightVector(i=i, multiplicity=1) if solvable:
            ask = Say("ask_right", i=i + 1, eigenvalue=factors.eigenvalues[i], W=replay.W)
            slips = [(Say("slip_not_unit"), [sign * step.direction]) for sign in (1, -1)]
            return Fill(ask, [(Symbol("v", i + 1), tuple(step.v))], slips, [[-factors.v[i].floats()]])
        case LeftVector(i=i) if on_paper and (i < factors.rank or replay.m == factors.rank + 1):
            u, blanks = factors.u[i].floats(), [(Symbol("u", i + 1), tuple(step.u))]
            if i == factors.rank:
                return Fill(Say("ask_completed", i=i + 1, A=A), blanks, also=[[-u]])
            slips = [(Say("slip_sign"), [-u]), (Say("slip_not_unit"), [u * float(factors.sigma[i])])]
            return Fill(
                Say("ask_left", i=i + 1, A=A, v=tuple(factors.v[i].entries()), sigma=factors.sigma[i]), blanks, slips
            )
        case Product(form="truncated") if on_paper and step.squared_error:
            error = [(Tex(r"\|A - A_{@k}\|_F", k=step.k), sqrt(step.squared_error))]
            return Fill(Say("ask_error", k=step.k), error, [(Say("slip_no_root"), [step.squared_error])])
    return None


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    """A 3 × 2 matrix whose AᵀA is not diagonal, and has whole eigenvalues."""
    while True:
        rows = drafts.whole_matrix(random, 3, 2)
        (a, b), (_, c) = (np.array(rows).T @ rows).tolist()
        if b and math.sqrt((a - c) ** 2 + 4 * b * b).is_integer():
            return rows, {}
