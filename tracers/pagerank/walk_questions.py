"""What the random-walk lesson asks, and its fresh problems."""

import math
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from algorithms.pagerank.iteration import (
    ColumnFilled,
    Converged,
    Iterated,
    Received,
)
from algorithms.pagerank.structure import Diagnosed
from inputs import drafts
from tracers.kit.frame import Columns
from tracers.kit.phrases import Say, Symbol, Tex
from tracers.kit.questions import LONGEST_ANSWER, Fill, Option, Pick, Question

if TYPE_CHECKING:
    from tracers.pagerank.random_walk import Step, WalkReplay

NARRATED_ITERATIONS, PRACTISED_ITERATIONS = 2, 4  # Page by page, and at all.
ASKED_PAGES = 5  # The most for which the stationary distribution is asked.


def question(replay: "WalkReplay", step: "Step") -> Question | None:
    web, M = replay.web, replay.dense
    match step:
        case ColumnFilled():
            return web.column_question(step)
        case Received(i=i, t=t, iteration=iteration) if M is not None:
            R = iteration.previous
            slips = [
                (Say("web_slip_transposed"), [M[:, i] @ R]),
                (Say("web_slip_in_place"), [M[i] @ np.append(iteration.y[:i], R[i:])]),
                (Say("slip_undivided"), [R[list(step.sources)].sum()]),
            ]
            columns: Columns = [[web.graph(R, i)], [replay.product(iteration, i, True), replay.course.until(t - 1)]]
            blank = (web.entry(Symbol("R", t), i), step.value)
            return Fill(Say("ask_chance", page=replay.names[i], t=t), [blank], slips, columns=columns)
        case Iterated(t=t) if replay.n <= LONGEST_ANSWER and NARRATED_ITERATIONS < t <= PRACTISED_ITERATIONS:
            slips = [(Say("web_slip_transposed"), [M.T @ step.previous])]
            return Fill(Say("ask_vector", t=t, order=replay.names), [(Symbol("R", t), step.R)], slips)
        case Converged(limit=limit) if (
            limit is not None and step.unique and sum(limit) == 1 and replay.n <= ASKED_PAGES
        ):
            ask, columns = Say("ask_stationary", order=replay.names), [[web.graph(None)], [web.transition()]]
            return Fill(ask, [(Tex("R"), limit)], [(Say("slip_not_scaled"), [limit / limit.max()])], columns=columns)
        case Diagnosed() if M is not None:
            kinds = ["leak", "trap", "period", "none"]
            right = [*map(kinds.index, replay.faults() or ["none"])]
            options = [Option(Say(f"option_{kind}")) for kind in kinds]
            return Pick(Say("ask_fault"), options, right, [[web.graph(None)], [web.transition()]])
    return None


def draft(random: Random) -> tuple[drafts.Rows, dict[str, str]]:
    rows = drafts.links(random, 4, random.randint(7, 9))
    return rows, {"start": random.choice("ABCD"), "hops": "0", "tolerance": random.choice(["1/8", "1/10"])}


def worthwhile(replay: "WalkReplay") -> bool:
    """It settles after a few multiplications, on a tidy distribution that is not uniform."""
    if replay.faults() or replay.n < 4 or not 3 <= replay.end.t <= 5:
        return False
    return len(set(replay.end.limit)) > 1 and math.lcm(*(share.denominator for share in replay.end.limit)) <= 32
