"""Cost-complexity pruning for one given α: Li Hang's algorithm 5.4."""

from collections.abc import Iterator
from typing import Any

from algorithms.arithmetic import Number, less
from algorithms.pruning.ccp import Retracted, Started, Tried, retract
from algorithms.pruning.walk import AsLeaf, AsSubtree, occupied
from tracers.kit.frame import Panel, Row
from tracers.kit.lesson import Outcome
from tracers.kit.phrases import Lit, Say, Tex, Value
from tracers.kit.questions import Fill, Question
from tracers.pruning.costs import CostReplay, crossing
from tracers.pruning.replay import Told
from tracers.pruning.subject import Subject

Step = Started | AsSubtree | AsLeaf | Tried | Retracted


class RetractingReplay(CostReplay):
    header = (
        (Say("node"), 3),
        (Tex(r"C_\alpha(T_B)"), 2),
        (Tex(r"C_\alpha(T_A)"), 2),
        (Say("pruning_decision"), 1.6),
    )

    def __init__(self, subject: Subject, cost: str, alpha: Number) -> None:
        super().__init__(subject, cost)
        self.alpha = subject.number(alpha)
        steps: Iterator[Any] = retract(self.root, self.C, self.alpha)
        self.play(steps)
        self.problem = Say("problem_fixed", tree=subject.described, cost=Say(f"cost_{cost}"), alpha=alpha)

    def told(self, step: Step) -> Told:
        node, alpha = step.node, self.alpha
        if isinstance(step, Started):
            terms, loss = self.leaf_costs(node.leaves()), Lit(step.cost + alpha * step.leaves)
            said = Say("fixed_started", terms=terms, alpha=alpha, L=step.leaves, loss=loss)
            return "fixed", said, self.empty_leaves()
        if isinstance(step, AsSubtree):
            terms, L = self.leaf_costs(node.children), len(occupied(node.children))
            said = Say("fixed_subtree", where=self.name(step), terms=terms, alpha=alpha, L=L, sum=Lit(step.as_subtree))
            return "fixed", said, []
        if isinstance(step, AsLeaf):
            said = Say(
                "fixed_leaf", worked=self.worked_cost(node), C=self.C[node.id], alpha=alpha, sum=Lit(step.as_leaf)
            )
            return "fixed", said, []
        if isinstance(step, Tried):
            return "fixed", self.verdict(step), [self.compared(step, before=step.loss_before, after=step.loss_after)]
        best = step.best
        least = best.cost + alpha * best.leaves
        missed = Say("fixed_missed", L=best.leaves, C=best.cost, alpha=alpha, least=least, loss=step.loss)
        said = Say("fixed_finished", loss=step.loss)
        return "fixed", said, [*self.ending(), missed if less(least, step.loss) else Say("fixed_least")]

    def workings(self, step: Step, asking: bool) -> list[Panel]:
        node = step.node
        if isinstance(step, Started | Retracted):
            table = self.cost_table(Say("every_leaf"), node.leaves(step.pruned))
            return [table, self.scores(isinstance(step, Retracted))]
        leaves, table = occupied(node.children), self.cost_table(Say("its_leaves"), node.children)
        if not isinstance(step, Tried):
            return [table]
        below = sum(self.C[leaf.id] for leaf in leaves)
        return [table, crossing(self.C[node.id], below, len(leaves), self.alpha)]

    def question(self, step: Step) -> Question | None:
        if isinstance(step, Tried):
            return self.prune_or_keep(step)
        if not isinstance(step, AsSubtree | AsLeaf):
            return None
        slips: list[tuple[Say, list[Value]]]
        if isinstance(step, AsSubtree):
            ask, blank = "ask_fixed_subtree", (Tex(r"C_\alpha(T_t)"), step.as_subtree)
            slips = [(Say("slip_one_alpha"), [step.as_subtree - self.alpha * (len(occupied(step.node.children)) - 1)])]
        else:
            ask, blank = "ask_fixed_leaf", (Tex(r"C_\alpha(t)"), step.as_leaf)
            slips = [(Say("slip_one_alpha"), [self.C[step.node.id]]), *self.cost_slips(step.node, self.alpha)]
        said = Say(ask, where=self.name(step), alpha=self.alpha, cost=Say(f"cost_{self.cost}"))
        return Fill(said, [blank], slips, columns=self.columns(step, asking=True))

    def line(self, step: Step) -> Row | None:
        return self.logged(step, step.loss_before, step.loss_after) if isinstance(step, Tried) else None

    def finish(self) -> Outcome:
        outcome, end = super().finish(), self.trace.steps[-1]
        best = {"leaves": end.best.leaves, "loss": end.best.cost + self.alpha * end.best.leaves}
        result = {**outcome.result, "alpha": self.alpha, "loss": end.loss, "true_minimum": best}
        return Outcome("done", result, {**outcome.answer, "loss": end.loss})
