"""The error-based pruning lesson."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import assert_never

from algorithms.pruning.confidence import BOUNDS, score_limit
from algorithms.pruning.ebp import (
    AsBranch,
    AsLeaf,
    AsSubtree,
    AtLeaf,
    Charge,
    Decided,
    Finished,
    Grafts,
    Raising,
    Started,
    Step,
    error_based_pruning,
    grafted,
)
from algorithms.pruning.routing import held_counts
from algorithms.pruning.walk import Held, errors, occupied, size
from algorithms.trees.tree import Node
from inputs.kinds.cases import Cases
from inputs.kinds.counts import TREE, CountTree
from inputs.settings import Amount, Choice, setting
from tracers.kit.frame import Cell, Panel, Row, State, Table
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.phrases import Lit, Say, Tex, Value, total
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.trees import TreeView
from tracers.pruning.drafting import with_a_poor_split
from tracers.pruning.limits import case_of, tail_plot, working, z_for
from tracers.pruning.replay import (
    Jottings,
    PruningReplay,
    Told,
    in_view,
    inequality,
    listing,
    sign,
    some_of_each,
)
from tracers.pruning.subject import Subject, SubjectSettings

DECISIONS = ("prune", "raise", "keep")


@dataclass(frozen=True)
class Method:
    cf: Fraction = setting(Amount(0.0001, 0.99), "0.25")
    bound: str = setting(Choice(*BOUNDS), "c45")
    raising: str = setting(Choice("on", "off"), "on")
    slack: Fraction = setting(Amount(0, 1000), "0")


@dataclass(frozen=True)
class Settings(SubjectSettings, Method):
    pass


class EbpReplay(PruningReplay):
    room = "00.0 vs 00.0"
    header = ((Say("node"), 3), (Say("one_leaf"), 1.7), (Say("subtree"), 1.7), (Say("pruning_decision"), 1.6))

    def __init__(self, data: Cases | CountTree, settings: Settings) -> None:
        super().__init__(subject := Subject(data, settings))
        self.cf, self.bound, self.slack = float(settings.cf), settings.bound, float(settings.slack)
        self.U = cache(lambda e, n: BOUNDS[self.bound](e, n, self.cf))
        raising = Raising(subject.table.y, subject.spare_ids) if subject.table and settings.raising == "on" else None
        self.views: dict[int, TreeView] = {}  # By the identity of a step's grafts.
        self.play(error_based_pruning(self.root, self.U, self.slack, raising))
        self.problem = Say(
            "problem",
            tree=subject.described,
            cf=self.cf,
            bound=Say(f"bound_{self.bound}"),
            raising=Say("with_raising") if raising else None,
        )

    def view(self, grafts: Grafts) -> TreeView:
        if grafts and id(grafts) not in self.views:
            self.views[id(grafts)] = self.subject.view(grafted(self.root, grafts))
        return self.views[id(grafts)] if grafts else self.tree

    def scene(self, step: Step) -> tuple[TreeView, Node]:
        if isinstance(step, Finished):
            return self.final[0], self.final[0].root
        if not step.grafts:
            return self.tree, step.node
        tree = self.view(step.grafts)
        return tree, next(node for node in tree.root.walk() if node.id == step.node.id)

    @cached_property
    def final(self) -> tuple[TreeView, list[Node], Held | None]:
        subject, end = self.subject, self.trace.steps[-1]
        root, held = grafted(self.root, end.grafts, end.pruned), subject.held
        if held and subject.table and end.grafts:
            held = held_counts(root, subject.validating, subject.table.y, subject.spare_ids)
        return subject.view(root), root.leaves(), held

    def sides(self, step: AsLeaf | Decided) -> tuple[float, float]:
        """The simpler choice that comes closest, and what it has to match."""
        if isinstance(step, Decided) and step.as_branch is not None:
            if step.prune:
                return step.as_leaf, min(step.as_subtree, step.as_branch) + self.slack
            if step.decision == "raise":
                return step.as_branch, step.as_subtree + self.slack
        return step.as_leaf, step.as_subtree + self.slack

    def jottings(self, step: Step) -> Jottings:
        if isinstance(step, Decided) and step.decision == "raise":
            yield from ((node, "") for node in step.grafts[step.node.id].walk())
        yield from super().jottings(step)

    def states(self, step: Step, node: Node) -> dict[int, State]:
        if isinstance(step, AsBranch):
            lifted = next(child for child in node.children if child.id == step.child.id)
            return {below.id: "focus" if lifted in below.path() else "dim" for below in node.walk(step.pruned)}
        if isinstance(step, AsSubtree):
            return {below.id: "focus" for below in occupied([node, *node.children])}
        return super().states(step, node)

    def title(self, step: Step) -> Say:
        if isinstance(step, Decided) and step.decision == "raise":
            return Say("raised_title", inequality=inequality(*self.sides(step)))
        return super().title(step)

    def choice(self, step: Decided) -> Say:
        return Say("raise") if step.decision == "raise" else super().choice(step)

    def fate(self, step: Decided, prune: bool) -> tuple[Value, Value]:
        where, fate = super().fate(step, prune)
        return where, Say("raise") if step.decision == "raise" else fate

    def told(self, step: Step) -> Told:
        match step:
            case Started():
                return "start", Say("started", cf=self.cf), self.empty_leaves()
            case AtLeaf() | AsLeaf():
                at, key = ("start", "at_leaf") if isinstance(step, AtLeaf) else ("leaf", "as_leaf")
                said = Say(key, where=self.name(step), e=step.charge.e, n=step.charge.n)
                return at, said, [working(step.charge, self.bound, self.cf)]
            case AsSubtree():
                terms = total(step.parts, most=7)
                return "subtree", Say("as_subtree", where=self.name(step), terms=terms, sum=Lit(step.as_subtree)), []
            case AsBranch():
                said = Say(
                    "as_branch",
                    child=self.called(step.child),
                    n=size(step.node),
                    terms=total((charge.predicted for charge in step.charges), most=7),
                    sum=Lit(step.as_branch),
                )
                return "branch", said, []
            case Decided():
                said = Say("raised", where=self.name(step)) if step.decision == "raise" else self.verdict(step)
                return "decide", said, [self.ranked(step), *[Say("slack", slack=self.slack)] * bool(self.slack)]
            case Finished():
                return "done", Say("finished", predicted=step.predicted, n=size(self.root)), self.ending()
            case _:
                assert_never(step)

    def ranked(self, step: Decided) -> Say:
        """The two or three estimates as one chain of inequalities."""
        choices = {"one_leaf": step.as_leaf, "raised_branch": step.as_branch, "subtree": step.as_subtree}
        order = sorted(((key, value) for key, value in choices.items() if value is not None), key=lambda pair: pair[1])
        chain: Value = None
        for place, (key, value) in enumerate(order):
            term = Tex(r"@value \; (@name)", value=value, name=Say(key))
            chain = Tex(f"@a {sign(order[place - 1][1], value)} @b", a=chain, b=term) if place else term
        return Say("compared", chain=chain)

    def workings(self, step: Step, asking: bool) -> list[Panel]:
        match step:
            case Started() | Finished():
                leaves = self.final[1] if isinstance(step, Finished) else self.root.leaves()
                known = isinstance(step, Finished)
                return [
                    self.charges(Say("every_leaf"), [*map(self.charge, occupied(leaves))], known),
                    self.scores(known),
                ]
            case AtLeaf():
                return [self.charges(Say("this_leaf"), [step.charge], not asking), tail_plot(step.charge, asking)]
            case AsSubtree():
                return [self.sums(step, asking), self.charges(Say("as_a_leaf"), [self.charge(step.node)], False)]
            case AsLeaf():
                return [self.sums(step, False), tail_plot(step.charge, asking)]
            case AsBranch():
                view = self.subject.view(step.branch)
                graph = replace(view.graph(Say("if_raised"), step.branch, {}), note=None)
                return [graph, self.charges(Say("raised_leaves"), step.charges, True)]
        return [self.sums(step, False), self.choices(step)]

    def charge(self, node: Node) -> Charge:
        n, e = size(node), errors(node)
        return Charge(node, n, e, self.U(e, n), n * self.U(e, n))

    def charges(self, title: Say, charges: Sequence[Charge], known: bool) -> Table:
        rows = [Row([self.short(c.node), c.n, c.e, *((c.U, c.predicted) if known else "??")]) for c in in_view(charges)]
        return listing(title, [Say("leaf"), Tex("n"), Tex("e"), Tex("U"), Tex("nU")], rows, len(charges))

    def sums(self, step: AsSubtree | AsLeaf | Decided, hide: bool) -> Table:
        children = list(zip(occupied(step.node.children), step.parts, strict=True))
        rows = [Row([self.short(child), size(child), part]) for child, part in in_view(children)]
        whole = Row([Say("pruning_total"), size(step.node), "?" if hide else step.as_subtree], "focus")
        return listing(
            Say("as_a_subtree"), [Say("pruning_child"), Tex("n"), Say("predicted")], rows, len(children), whole
        )

    def choices(self, step: Decided) -> Table:
        values = step.as_leaf, step.as_branch, step.as_subtree
        worst = max(value or 0 for value in values)
        rows = [
            Row([Say(name), Cell(value, bar=value / worst)], "focus" if decision == step.decision else "")
            for name, value, decision in zip(("one_leaf", "raised_branch", "subtree"), values, DECISIONS, strict=True)
            if value is not None
        ]
        return Table(Say("predicted"), [], rows)

    def question(self, step: Step) -> Question | None:
        slips: list[tuple[Say, list[Value]]]
        match step:
            case AtLeaf() | AsLeaf():
                n, e, U, z = step.charge.n, step.charge.e, step.charge.U, z_for(self.bound, self.cf)
                case = case_of(step.charge, self.bound)
                key = f"ask_{case}" if case in ("no_errors", "normal", "wilson") else "ask_given"
                ask, blank = Say(key, where=self.name(step), n=n, e=e, cf=self.cf, z=z, U=U), (Tex("nU"), step.as_leaf)
                slips = [(Say("slip_rate"), [U]), (Say("slip_observed"), [e])]
                if case == "no_errors":
                    slips.append((Say("slip_complement"), [n * (1 - (1 - self.cf) ** (1 / n))]))
                if case == "normal":
                    slips.append((Say("slip_continuity"), [n * score_limit(e, n, z)]))
            case AsSubtree():
                ask, blank = Say("ask_subtree", where=self.name(step)), (Tex("E(T_t)"), step.as_subtree)
                grown = sum(self.charge(leaf).predicted for leaf in occupied(step.node.leaves()))
                slips = [(Say("slip_pruned_child"), [grown]), (Say("slip_mean"), [step.as_subtree / size(step.node)])]
            case Decided() if step.as_branch is not None:
                ask = Say(
                    "ask_three", leaf=step.as_leaf, branch=step.as_branch, subtree=step.as_subtree, slack=self.slack
                )
                options = [Option(Say(key)) for key in ("pruning_prune", "raise", "pruning_keep")]
                return Pick(ask, options, [DECISIONS.index(step.decision)])
            case Decided():
                return self.prune_or_keep(step, slack=self.slack)
            case _:
                return None
        return Fill(ask, [blank], slips, columns=self.columns(step, asking=True))

    def line(self, step: Step) -> Row | None:
        if isinstance(step, AtLeaf):
            return Row([self.short(step.node), step.as_leaf, None, Cell(Say("leaf"), "dim")])
        if isinstance(step, AsBranch):
            return Row([Say("raised_branch"), None, step.as_branch, None])
        return self.logged(step, step.as_leaf, step.as_subtree) if isinstance(step, Decided) else None

    def finish(self) -> Outcome:
        outcome, end, decisions = super().finish(), self.trace.steps[-1], self.trace.all(Decided)
        answer = {**outcome.answer, "predicted": end.predicted}
        if len(decisions) == 1:  # As in the books' examples.
            answer |= {"root_subtree": decisions[0].as_subtree, "root_U": decisions[0].charge.U}
        return Outcome(
            "done",
            {**outcome.result, "predicted_errors": end.predicted, "raised": sorted(id + 1 for id in end.grafts)},
            answer,
        )


FRESH = Fresh(lambda random: (with_a_poor_split(random, 2, most=9), {}), some_of_each, 12)
LESSON = Lesson(TREE, Settings, EbpReplay, FRESH)
