"""What the lesson on PageRank by elimination asks, and its fresh problems."""

from random import Random
from typing import TYPE_CHECKING

import numpy as np

from algorithms.linear_algebra.elimination import Divided, Subtracted
from algorithms.pagerank.algebraic import Formed, Solved
from inputs import drafts
from tracers.kit.frame import Columns
from tracers.kit.phrases import Say, Tex, Value
from tracers.kit.questions import LONGEST_ANSWER, Fill, Question

if TYPE_CHECKING:
    from tracers.pagerank.pagerank_algebraic import AlgebraicReplay, Step


def question(replay: "AlgebraicReplay", step: "Step") -> Question | None:
    size = len(replay.pages)
    match step:
        case Formed():
            i, _ = replay.sample_entry()
            part = slice(None) if size <= LONGEST_ANSWER else slice(LONGEST_ANSWER)
            M, unit = replay.built.M, np.arange(size) == i
            slips: list[tuple[Say, list[Value]]] = [
                (Say("slip_transposed"), [step.B[:, i][part], None]),
                (Say("slip_undamped"), [(unit - M[i])[part], None]),
                (Say("slip_no_identity"), [(step.B[i] - unit)[part], None]),
                (Say("slip_not_shared"), [None, 1 - replay.d]),
            ]
            order = [*map(replay.name, range(size))][part]
            ask = Say("ask_equation", page=replay.name(i), order=order, d=replay.d, n=replay.n)
            return Fill(ask, [(replay.row(i), step.B[i][part]), (Tex("b"), step.b[i])], slips)
        case Divided() | Subtracted():
            left, right = replay.visible(step.column)
            asked = [j for j in left + right if j > step.column and step.before[j] != step.after[j]][-3:]
            if not asked:
                return None
            before = step.matrix.copy()
            before[step.row] = step.before
            lit = {(step.pivot, step.column), (step.row, step.column)}
            columns: Columns = [[replay.graph(step.column, step.row)], [replay.system(before, lit, step.column)]]
            if isinstance(step, Divided):
                key, slips = "ask_divide", [(Say("slip_multiplied"), list(step.before[asked] * step.divisor))]
            else:
                key, slips = "ask_clear", [(Say("slip_sign"), list((2 * step.before - step.after)[asked]))]
            if asked[-1] == size and len(asked) > 1 and not replay.inverting:
                slips.append((Say("slip_right_side"), [*step.after[asked[:-1]], step.before[size]]))
            ask = Say(key, row=replay.row(step.row), pivot=replay.row(step.pivot), page=replay.name(step.column))
            return Fill(ask, [(replay.heading(j), step.after[j]) for j in asked], slips, columns=columns)
        case Solved() if step.inverse is not None and size <= LONGEST_ANSWER:
            slips = [(Say("slip_columns"), [step.inverse.T @ replay.formed.b])]
            return Fill(Say("ask_ranks", b=replay.formed.b[0], order=replay.names), [(Tex("R"), step.R)], slips)
    return None


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    return drafts.links(random, 4, random.randint(6, 8)), {"d": random.choice(["1/2", "3/5", "2/3", "3/4", "4/5"])}


def worthwhile(replay: "AlgebraicReplay") -> bool:
    """Every page has links, the ranks are not all alike, and no denominator is long."""
    if replay.n < 4 or not replay.M.degrees.all() or len(set(replay.solved.R)) < 3:
        return False
    return all(value.denominator < 150 for step in replay.operations for value in step.after)
