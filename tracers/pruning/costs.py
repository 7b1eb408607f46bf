"""What both kinds of cost-complexity pruning share: a node's cost, worked out, and cost against α."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from algorithms.arithmetic import Number
from algorithms.pruning.ccp import Member, costs
from algorithms.pruning.walk import errors, occupied, size
from algorithms.trees.tree import Node
from tracers.kit.frame import Backdrop, Plot, Row, Table, nearby
from tracers.kit.geometry import NOTHING, Box, apart
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Symbol, Tex, Value, joined
from tracers.kit.trees import counts_text
from tracers.pruning.replay import EXCERPT, WHOLE_TABLE, PruningReplay, in_view, listing, summed
from tracers.pruning.subject import Subject
from tracers.trees.plots import rung, thinned

MOST_LINES, MOST_DOTS, MOST_POINTS = 6, 40, 200


class CostReplay(PruningReplay):
    def __init__(self, subject: Subject, cost: str) -> None:
        super().__init__(subject)
        self.cost, self.N = cost, subject.number(size(self.root))
        self.C = costs(self.root, cost, self.N)

    def worked_cost(self, node: Node) -> Value:
        n, counts = size(node), [count for count in node.counts.tolist() if count]
        if self.cost == "error":
            return Tex(r"\frac{e}{N} = \frac{@e}{@N}", e=errors(node), N=self.N)
        if self.cost == "gini":
            squares = joined(" - ", (Tex(r"(\tfrac{@k}{@n})^2", k=count, n=n) for count in counts), 5)
            return Tex(
                r"\frac{N_t}{N} \operatorname{Gini}(t) = \frac{@n}{@N} (1 - @squares)", n=n, N=self.N, squares=squares
            )
        terms = (Tex(r"@k \log_2 \tfrac{@k}{@n}", k=count, n=n) for count in counts)
        return Tex("N_t H_t = -@terms", terms=joined(" - ", terms, 5))

    def cost_slips(self, node: Node, plus: Number = 0) -> list[tuple[Say, list[Value]]]:
        """Classic wrong values of C(t), each with `plus` added."""
        C, n = self.C[node.id], size(node)
        if self.cost == "entropy":
            return [(Say("slip_natural_log"), [C * math.log(2) + plus]), (Say("slip_unscaled"), [C / n + plus])]
        return [(Say("slip_local_rate"), [C * self.N / n + plus]), (Say("slip_count"), [C * self.N + plus])]

    def leaf_costs(self, leaves: Sequence[Node]) -> Value:
        return summed((self.C[leaf.id] for leaf in occupied(leaves)), most=8)

    def cost_table(self, title: Say, leaves: Sequence[Node]) -> Table:
        leaves = occupied(leaves)
        rows = [Row([self.short(leaf), counts_text(leaf.counts), self.C[leaf.id]]) for leaf in in_view(leaves)]
        return listing(title, [Say("leaf"), Say("rows"), Tex("C(t)")], rows, len(leaves))


def line(cost: Number, leaves: int, box: Box) -> list[tuple[float, float]]:
    return [(0, float(cost)), (box.right, float(cost) + leaves * box.right)]


def loss_axes(box: Box) -> Backdrop:
    return Backdrop(f"loss-{box.right}-{box.top}", box, (Say("alpha"), Say("loss")))


def box_of(sequence: Sequence[Member]) -> Box:
    right = 1.3 * float(sequence[-1].alpha) or 1
    return Box(0, right, 0, 1.15 * (float(sequence[-1].cost) + right))


def crossing(as_leaf: Number, as_subtree: Number, leaves: int, alpha: Number = None, usual: Box | None = None) -> Plot:
    """One node's loss as a leaf and as a subtree. They meet at g(t), on the `usual` axes if that is plain there."""
    g = max(float(as_leaf - as_subtree), 0) / max(leaves - 1, 1)
    price = max(g, float(alpha or 0))
    loss = float(as_subtree) + leaves * price
    box = Box(0, rung(1.25 * price or float(as_leaf)), 0, rung(1.15 * loss))
    if usual and all(0.25 <= part <= 0.9 for part in (price, loss) / usual.size):
        box = usual
    marks: list[Mark] = [
        Stroke("leaf", line(as_leaf, 1, box), "focus", name=Say("one_leaf")),
        Stroke("subtree", line(as_subtree, leaves, box), "model", dashed=True, name=Say("subtree")),
        Dots("meeting", [g, float(as_leaf) + g], "ink", "ring", labels=["g"]),
    ]
    if alpha is not None:
        marks.append(Stroke("alpha", [(alpha, 0), (alpha, box.top)], "muted", 1, name=Tex(r"\alpha")))
    return Plot(Say("crossing"), loss_axes(box), marks)


def envelope(sequence: Sequence[Member], known: int, lit: Member | None) -> Plot:
    """The first `known` trees' losses against α, and the least of them."""
    box, trees = box_of(sequence), sequence[:known]
    right = box.right
    corners = [(float(tree.alpha), float(tree.cost + tree.alpha * tree.leaves)) for tree in trees]
    least = [*corners, line(trees[-1].cost, trees[-1].leaves, box)[1]]
    named = [(tree, a, b) for tree, (a, b) in zip(trees, pairwise(least), strict=True) if b[0] - a[0] > right / 16]
    spots = [
        (a[0] + (x := min(b[0] - a[0], right / 3) / 2), max(a[1] + x * tree.leaves - box.top / 9, box.top / 12))
        for tree, a, b in named
    ]
    marks: list[Mark] = [
        Stroke("lines", apart(line(tree.cost, tree.leaves, box) for tree in trees[-MOST_LINES:]), "muted", 1),
        Stroke("least", [*thinned(np.array(corners), MOST_POINTS), least[-1]], "model", 3, name=Say("least")),
        Dots("corners", corners if len(sequence) <= MOST_DOTS else NOTHING, "model", size=6),
        Dots("names", spots, "ink", "none", labels=[Symbol("T", tree.k) for tree, _, _ in named]),
    ]
    if lit:
        marks.append(Stroke("lit", least[lit.k : lit.k + 2], "focus", 5))
    return Plot(Say("envelope"), loss_axes(box), marks)


def members(trees: Sequence[Member], lit: Member | None, missed: Sequence[Number]) -> Table:
    """`missed` holds the validation errors that are known so far."""
    header = [None, Say("from_alpha"), Tex("|T|"), Tex("C(T)"), *[Say("errors")] * bool(missed)]
    rows = []
    for k in nearby(len(trees), lit.k if lit else 0, WHOLE_TABLE if len(trees) <= WHOLE_TABLE else EXCERPT - 1):
        cells = [Symbol("T", k), trees[k].alpha, trees[k].leaves, trees[k].cost, missed[k] if missed[k:] else "?"]
        rows.append(Row(cells[: len(header)], "focus" if lit and lit.k == k else ""))
    return listing(Say("sequence"), header, rows, len(trees))


def error_curve(title: Say, rates: Sequence[float], known: int, lit: Member, limit: float | None) -> Plot:
    """The validation error rate along the sequence."""
    xy, box = list(enumerate(rates[:known])), Box(-0.3, len(rates) - 0.7, 0, 1.25 * max(*rates, 0.1))
    marks: list[Mark] = [
        Stroke("missed", [*thinned(np.array(xy), MOST_POINTS), xy[-1]], "model"),
        Dots("trees", xy if len(rates) <= MOST_DOTS else NOTHING, "model", size=7),
        Dots("lit", xy[lit.k], "focus", "ring", 16),
    ]
    if limit is not None:
        marks.append(Stroke("limit", [(box.left, limit), (box.right, limit)], "muted", 1, True, Say("one_se")))
    return Plot(title, Backdrop("curve", box, (Say("k"), Say("rate"))), marks)
