"""The cost-complexity pruning lesson."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import assert_never

import numpy as np

from algorithms.arithmetic import Number
from algorithms.pruning import ccp
from algorithms.pruning.ccp import Chosen, Cut, Fold, Linked, Listed, Member, Started, Step, Validated, Weakest
from algorithms.pruning.routing import held_counts
from algorithms.pruning.walk import children_first, size
from algorithms.trees.tree import Node
from inputs import drafts, limits
from inputs.errors import InputError
from inputs.kinds.cases import Cases
from inputs.kinds.counts import TREE, CountTree
from inputs.settings import Amount, Choice, Whole, setting
from tracers.kit.frame import Cell, Panel, Plot, Row, State, Table, excerpt
from tracers.kit.lesson import Fresh, Lesson, Outcome, Replay
from tracers.kit.phrases import Lit, Say, Symbol, Tex, Value, joined
from tracers.kit.questions import Fill, Option, Pick, Question
from tracers.kit.recording import in_time
from tracers.kit.trees import tied_classes
from tracers.pruning.costs import CostReplay, box_of, crossing, envelope, error_curve, members
from tracers.pruning.replay import EXCERPT, WHOLE_TABLE, Jottings, Told, brief, summed
from tracers.pruning.retracting import RetractingReplay
from tracers.pruning.subject import Subject, SubjectSettings
from tracers.trees.growing import grown_tree

MOST_OPTIONS = 8


@dataclass(frozen=True)
class Method:
    cost: str = setting(Choice(*ccp.COSTS), "error")
    alpha: Fraction | None = setting(Amount(0, limits.LARGEST))
    method: str = setting(Choice("auto", "weakest-link", "retract"), "auto")
    choose: str = setting(Choice("fewest", "one-se"), "fewest")
    folds: int = setting(Whole(2, 20), "5")


@dataclass(frozen=True)
class Settings(SubjectSettings, Method):
    pass


def folds_of(data: Cases, settings: Settings) -> Iterator[Fold]:
    """Rows are dealt to the folds in turn."""
    rows, folds = np.arange(len(data.y)), min(settings.folds, len(data.y))
    for fold in range(folds):
        root = grown_tree(data, rows[rows % folds != fold], settings)
        held = held_counts(root, rows[fold::folds], data.y, count(sum(1 for _ in root.walk())))
        N = float(size(root))
        yield Fold(root, ccp.costs(root, settings.cost, N), held, N / len(rows) if settings.cost == "entropy" else 1)


class WeakestLinkReplay(CostReplay):
    room = "g = 00/000"
    header = ((Say("tree"), 0.9), (Say("cut_at"), 2.6), (Tex(r"\alpha_k"), 2), (Tex("|T|"), 0.9), (Tex("C(T)"), 2))

    def __init__(self, subject: Subject, settings: Settings) -> None:
        super().__init__(subject, settings.cost)
        self.alpha, self.sequence = settings.alpha, [ccp.member(0, 0 * self.N, self.root, frozenset(), self.C)]
        self.last_price: dict[Node, Number] = {}  # The α at which each split goes.
        self.by = "unchosen" if settings.alpha is None else "alpha"
        steps = ccp.for_alpha(self.root, self.C, settings.alpha)
        if settings.alpha is None and (subject.held or subject.table):
            if subject.held:
                self.by, self.tested, judge = "held", subject.validation_size, ccp.hold_out(self.root, subject.held)
            elif subject.table:
                self.by, self.tested = "folds", len(subject.table.y)
                judge = ccp.cross_validation(in_time(folds_of(subject.table, settings)))
            steps = ccp.by_validation(self.root, self.C, judge, self.tested, settings.choose == "one-se")
        self.play(steps, Cut, Chosen | Listed)
        then = Say(f"by_{self.by}", alpha=settings.alpha, folds=min(settings.folds, round(self.N)))
        self.problem = Say("problem", tree=subject.described, cost=Say(f"cost_{self.cost}"), then=then)

    def jottings(self, step: Step) -> Jottings:
        if isinstance(step, Linked):
            yield step.node, Say("g_is", g=readable(step.link.g))
        elif isinstance(step, Cut):
            self.sequence.append(step.tree)  # A long run keeps only some of these steps, and the plot needs them all.
            going = (node for link in step.weakest for node in link.node.walk() if node.children)
            self.last_price = dict.fromkeys(going, step.tree.alpha) | self.last_price
            yield from ((up, "") for link in step.weakest for up in link.node.path()[:-1])
            yield from ((link.node, Say("g_is", g=readable(link.g))) for link in step.weakest)
        elif isinstance(step, Listed):
            yield from ((node, Say("alpha_is", alpha=readable(alpha))) for node, alpha in self.last_price.items())
        elif isinstance(step, Chosen) or (isinstance(step, Validated) and step.tree.k == 0):
            yield from ((node, "") for node in self.root.walk())  # The last g values belong to smaller trees.

    def states(self, step: Step, node: Node) -> dict[int, State]:
        if isinstance(step, Weakest):
            lit: dict[int, State] = {n.id: "dim" for weak in step.weakest for n in weak.walk(step.pruned)}
            return lit | {weak.id: "focus" for weak in step.weakest}
        if isinstance(step, Cut):
            return {link.node.id: "focus" for link in step.weakest}
        return super().states(step, node) if isinstance(step, Linked) else {}

    def title(self, step: Step) -> Say:
        if isinstance(step, Linked | Weakest):
            return Say("title_links", k=step.k)
        if isinstance(step, Cut | Validated | Chosen):
            return Say("title_member", k=step.tree.k, alpha=step.tree.alpha)
        return Say("title_listed" if isinstance(step, Listed) else "pruning_before")

    def names_of(self, nodes: list[Node], most: int = 4) -> Value:
        named = [*map(self.tree.tag, nodes)]
        return named if len(named) <= most else Say("pruning_many", count=len(named))

    def told(self, step: Step) -> Told:
        match step:
            case Started():
                terms = self.leaf_costs(self.root.leaves())
                said = Say("started", terms=terms, C=Lit(step.cost), L=step.leaves)
                return "start", said, [Say(f"about_{self.cost}", N=self.N), *self.empty_leaves()]
            case Linked(link=link):
                sums = Say(
                    "link_sums" if link.leaves > 1 else "link_chain",
                    worked=self.worked_cost(step.node),
                    C=link.as_leaf,
                    terms=self.leaf_costs(step.node.leaves(step.pruned)),
                    below=link.as_subtree,
                    L=link.leaves,
                    g=Lit(link.g),
                )
                return "link", Say("relinked" if step.k else "linked", where=self.name(step), L=link.leaves), [sums]
            case Weakest():
                values = joined(r",\ ", sorted(link.g for link in step.links), 7)
                said = Say(
                    "weakest", where=self.names_of([*step.weakest]), k=step.k + 1, values=values, alpha=Lit(step.alpha)
                )
                return "weakest", said, [*[Say("tied")] * (len(step.weakest) > 1), *[Say("free")] * (step.alpha == 0)]
            case Cut(tree=tree):
                link = step.weakest[0]
                said = Say(
                    "cut",
                    where=self.names_of([link.node for link in step.weakest]),
                    k=tree.k,
                    left=tree.leaves,
                    cost=tree.cost,
                    alpha=tree.alpha,
                    C=link.as_leaf,
                    below=link.as_subtree,
                    L=link.leaves,
                    at=self.tree.tag(link.node),
                )
                return "cut", said, []
            case Validated(tree=tree):
                key = "held" if self.by == "held" else "folds" if step.beta < math.inf else "folds_last"
                ends = [member.alpha for member in self.sequence[tree.k : tree.k + 2]]
                slots = {"low": ends[0], "high": ends[-1], "beta": step.beta, "n": self.tested, "k": tree.k}
                return "choose", Say(f"validated_{key}", terms=summed(step.parts), errors=Lit(step.errors), **slots), []
            case Listed():
                return "choose", Say("listed"), []
            case Chosen():
                return "choose", self.reason(step), self.ending()
            case _:
                assert_never(step)

    def reason(self, step: Chosen) -> Say:
        k = step.tree.k
        if not step.validation_errors:
            high = self.sequence[k + 1].alpha if self.sequence[k + 1 :] else math.inf
            return Say("chosen_alpha", k=k, low=step.tree.alpha, alpha=self.alpha, high=high)
        errors, fewest = step.validation_errors[k], min(step.validation_errors)
        if step.se is None:
            return Say("chosen_fewest", k=k, errors=errors)
        return Say("chosen_se", k=k, errors=errors, fewest=fewest, n=self.tested, se=step.se, limit=fewest + step.se)

    def workings(self, step: Step, asking: bool) -> list[Panel]:
        match step:
            case Started():
                return [self.cost_table(Say("every_leaf"), self.root.leaves()), self.scores(False)]
            case Linked() if asking:
                return [self.cost_table(Say("its_leaves"), step.node.leaves(step.pruned))]
            case Linked(link=link):
                plot = crossing(link.as_leaf, link.as_subtree, link.leaves, usual=box_of(self.sequence))
                return [self.links(step, [step.node]), plot]
            case Weakest():
                return [self.links(step, [*step.weakest]), envelope(self.sequence, step.k + 1, None)]
            case Cut(tree=tree):
                return [members(self.sequence[: tree.k + 1], tree, ()), envelope(self.sequence, tree.k + 1, tree)]
            case Validated():
                return [members(self.sequence, step.tree, step.so_far), self.curve(step.so_far, step.tree)]
            case Chosen() if step.validation_errors:
                missed = step.validation_errors
                return [members(self.sequence, step.tree, missed), self.curve(missed, step.tree, step.se)]
        lit = step.tree if isinstance(step, Chosen) else None
        return [members(self.sequence, lit, ()), envelope(self.sequence, len(self.sequence), lit)]

    def links(self, step: Linked | Weakest, lit: list[Node]) -> Table:
        links = sorted(step.links, key=lambda link: link.node.id)
        if len(links) > WHOLE_TABLE:
            nodes = set(lit)
            links = heapq.nsmallest(EXCERPT, links, key=lambda link: (link.node not in nodes, link.g))
        rows = [
            Row(
                [self.tree.tag(link.node), link.as_leaf, link.as_subtree, link.leaves, link.g],
                "focus" if link.node in lit else "",
            )
            for link in links
        ]
        header = [Tex("t"), Tex("C(t)"), Tex("C(T_t)"), Tex("|T_t|"), Tex("g(t)")]
        return Table(Say("links"), header, rows, excerpt(len(rows), len(step.links)))

    def curve(self, missed: tuple[Number, ...], lit: Member, se: float | None = None) -> Plot:
        end = self.trace.last(Chosen)
        rates = [float(errors) / self.tested for errors in (end.validation_errors if end else missed)]
        limit = None if se is None else min(rates) + se / self.tested
        return error_curve(Say(f"curve_{self.by}"), rates, len(missed), lit, limit)

    def question(self, step: Step) -> Question | None:
        match step:
            case Linked(link=link) if link.leaves > 1:
                rise, L = link.as_leaf - link.as_subtree, link.leaves
                wrong = self.cost_slips(step.node, -link.as_subtree)[0]
                grown = ccp.member(0, 0, step.node, frozenset(), self.C)
                slips: list[tuple[Say, list[Value]]] = [
                    (Say("slip_all_leaves"), [rise / L]),
                    (Say("slip_undivided"), [rise]),
                    (Say("slip_stale"), [(link.as_leaf - grown.cost) / (grown.leaves - 1)]),
                    (wrong[0], [wrong[1][0] / (L - 1)]),
                ]
                ask = Say("ask_link", where=self.name(step), cost=Say(f"cost_{self.cost}"), N=self.N)
                return Fill(ask, [(Tex("g(t)"), link.g)], slips, columns=self.columns(step, asking=True))
            case Weakest() if 1 < len(step.links) <= MOST_OPTIONS:
                links = sorted(step.links, key=lambda link: link.node.id)
                largest = max(link.g for link in links)
                options = [
                    Option(
                        self.called(link.node, in_prose=False),
                        vertex=link.node.id,
                        slip=Say("slip_largest") if link.g == largest else None,
                    )
                    for link in links
                ]
                return Pick(
                    Say("ask_weakest"), options, [i for i, link in enumerate(links) if link.node in step.weakest]
                )
            case Chosen() if 1 < len(step.sequence) <= MOST_OPTIONS:
                rule = "alpha" if not step.validation_errors else "fewest" if step.se is None else "se"
                options = [Option(Symbol("T", tree.k)) for tree in step.sequence]
                return Pick(Say(f"ask_{rule}", alpha=self.alpha, se=step.se), options, [step.tree.k])
        return None

    def line(self, step: Step) -> Row | None:
        if isinstance(step, Started):
            return Row([Symbol("T", 0), None, 0, step.leaves, step.cost])
        if isinstance(step, Linked) and self.subject.data.hand_sized:
            return Row([Say("line_link", at=self.tree.tag(step.node), g=step.link.g)])
        if isinstance(step, Cut):
            where, tree = self.names_of([link.node for link in step.weakest], 3), step.tree
            return Row([Symbol("T", tree.k), Cell(where, "wrap"), tree.alpha, tree.leaves, tree.cost])
        if isinstance(step, Validated):
            return Row([Say("line_errors", k=step.tree.k, errors=step.errors, n=self.tested)])
        return Row([Say("line_chosen", k=step.tree.k)], "good") if isinstance(step, Chosen) else None

    def phase(self, step: Step) -> Say:
        if isinstance(step, Linked | Weakest | Cut):
            return Say("phase_round", k=step.tree.k if isinstance(step, Cut) else step.k + 1)
        return Say("phase_start" if isinstance(step, Started) else "phase_choice")

    @cached_property
    def kept(self) -> set[int]:
        pruned = self.trace.steps[-1].pruned
        return {node.id for node in self.root.walk(pruned)} - pruned

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        """A node's fate in the chosen tree, given where the node is first met."""
        if not isinstance(self.trace.steps[-1], Chosen):
            return None
        if isinstance(step, Linked) and not step.k:
            return self.fate(step, step.node.id not in self.kept)
        return super().decision(step)

    def finish(self) -> Outcome:
        end, alphas = self.trace.steps[-1], [tree.alpha for tree in self.sequence]
        result: dict[str, Value] = {"alphas": alphas, "sequence": self.sequence, "chosen": None}
        answer: dict[str, Value] = {"alphas": alphas if len(alphas) <= MOST_OPTIONS else tuple(alphas)}
        if isinstance(end, Listed):
            return Outcome("done", result, answer | {"sizes": tuple(tree.leaves for tree in self.sequence)})
        outcome = super().finish()
        result |= {"chosen": end.tree.k, "alpha": end.tree.alpha, "validation_errors": end.validation_errors}
        return Outcome("done", {**outcome.result, **result}, {**outcome.answer, **answer})


def readable(g: Number) -> Value:
    return g if isinstance(g, Fraction) and g.denominator < 1000 else brief(g)


def replay(data: Cases | CountTree, settings: Settings) -> Replay:
    by_the_book = settings.method == "auto" and settings.cost == "entropy" and settings.alpha is not None
    if not by_the_book and settings.method != "retract":
        return WeakestLinkReplay(Subject(data, settings), settings)
    if settings.alpha is None:
        raise InputError("retract_needs_alpha")
    return RetractingReplay(Subject(data, settings), settings.cost, settings.alpha)


def worthwhile(replay: WeakestLinkReplay) -> bool:
    """Three rounds, every cut costs something, and a tree in the middle wins."""
    sequence, chosen = replay.sequence, replay.trace.steps[-1].tree
    tied = any(tied_classes(node.counts) for node in children_first(replay.root))
    return not tied and len(sequence) == 4 and sequence[1].alpha > 0 and 0 < chosen.k < 3


FRESH = Fresh(lambda random: (drafts.count_tree(random, 4, validation=True), {}), worthwhile, 22)
LESSON = Lesson(TREE, Settings, replay, FRESH)
