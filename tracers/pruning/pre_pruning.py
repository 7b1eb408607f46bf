"""The pre-pruning lesson."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, assert_never

from algorithms.pruning.pre_pruning import Decided, Rule, Step, Tried, Validated, pre_prune, right
from algorithms.pruning.walk import Finished, Started, occupied, size, trimmed
from algorithms.trees.grow import Split, split_again, split_of_counts
from algorithms.trees.scoring import Score
from algorithms.trees.tree import Node
from inputs import drafts, limits
from inputs.kinds.cases import Cases
from inputs.kinds.counts import TREE, CountTree
from inputs.settings import Amount, Choice, setting
from tracers.kit.frame import Cell, Graph, Panel, Row, State, Vertex
from tracers.kit.lesson import Fresh, Lesson, Outcome
from tracers.kit.phrases import Lit, Say, Tex, Value, total
from tracers.kit.questions import Fill, Question, either_or
from tracers.kit.recording import in_time, record
from tracers.kit.trees import TreeView, tied_classes
from tracers.pruning.arrivals import arrivals
from tracers.pruning.replay import PruningReplay, Told, sign
from tracers.pruning.subject import Subject, SubjectSettings
from tracers.trees import questions
from tracers.trees.growing import criterion_of, rules_for
from tracers.trees.narration import some, when
from tracers.trees.replay import SHORT_RUN
from tracers.trees.tables import score_table
from tracers.trees.workings import (
    ENTROPY,
    GINI,
    cut_name,
    formula,
    gain_working,
    gini_working,
    ratio_working,
    tally,
)

DEPTH, THRESHOLD = 2, Fraction(1, 10)  # Where the rule's own setting is left empty.


@dataclass(frozen=True)
class Method:
    rule: Any = setting(Choice("validation", "depth", "threshold"), "validation")
    ties: str = setting(Choice("prune", "keep"), "prune")


@dataclass(frozen=True)
class Settings(SubjectSettings, Method):
    epsilon: Any = setting(Amount(0, limits.LARGEST))


class PrePruningReplay(PruningReplay):
    widths = (11, 8)

    def __init__(self, data: Cases | CountTree, settings: Settings) -> None:
        depth = DEPTH if settings.max_depth is None else settings.max_depth
        epsilon = float(THRESHOLD if settings.epsilon is None else settings.epsilon)
        self.rule = Rule(
            settings.rule, {"depth": depth, "threshold": epsilon}.get(settings.rule), settings.ties == "prune"
        )
        # The limit on trial is lifted while the full tree grows. Any other still holds.
        growth = replace(
            settings,
            max_depth=None if settings.rule == "depth" else settings.max_depth,
            epsilon=0 if settings.rule == "threshold" else settings.epsilon or 0,
        )
        super().__init__(Subject(data, growth, needs_validation=settings.rule == "validation"))
        table, self.held = self.subject.table, self.subject.held
        self.rules = rules_for(table, growth, criterion_of(growth), by_hand=self.subject.exact) if table else None
        self.measure = GINI if self.rules and self.rules.criterion == "gini" else ENTROPY
        steps = list(in_time(pre_prune(self.root, self.best_split, self.rule, self.held)))
        self.trace = record(steps, len(steps) <= SHORT_RUN, 1500, Decided, Finished)
        self.verdicts = {step.node.id: step for step in steps if isinstance(step, Decided)}
        self.refused = {id for id, step in self.verdicts.items() if step.prune}
        self.header = (
            (Say("node"), 3),
            (Say("split"), 2.4),
            (Say(f"test_{settings.rule}"), 2.8),
            (Say("pruning_decision"), 1.7),
        )
        self.stated = Say(f"rule_{settings.rule}", limit=self.rule.limit, ties=Say(f"ties_{settings.ties}"))
        self.problem = Say("problem", n=size(self.root), rule=self.stated, source=self.source())

    def source(self) -> Say | None:
        if not self.held:
            return None
        thirds = self.subject.described.key == "subject_thirds"
        return Say("held_thirds" if thirds else "held", count=self.subject.validation_size)

    def best_split(self, node: Node) -> Split:
        table = self.subject.table
        if table and self.rules:
            return split_again(node, table.features, table.y, self.rules)
        return split_of_counts(node, self.subject.names)

    def question_of(self, split: Split) -> Value:
        return (
            cut_name(split.chosen.test) if self.subject.table else [self.tree.name(c) for c in split.node.children[:4]]
        )

    def told(self, step: Step) -> Told:
        node, where = step.node, self.name(step)
        label = self.classes[node.label]
        match step:
            case Started():
                return (
                    "start",
                    Say("started", tally=tally(node.counts, self.classes), label=label),
                    [*self.vote_tie(node), *self.subject.regrown],
                )
            case Tried(split=split):
                said = Say("tried" if self.subject.table else "tried_typed", where=where, split=self.question_of(split))
                tie = Say("grow_tie", features=some([feature.name for feature in split.tied]))
                return "try", said, [*when(len(split.tied) > 1, tie), *self.working(split.chosen)]
            case Validated():
                assert self.held
                leaves, N = node.children if step.divided else [node], self.subject.validation_size
                said = Say(
                    "divided" if step.divided else "undivided",
                    label=label,
                    n=self.held[node.id].sum(),
                    here=step.right_here,
                    elsewhere=step.right_elsewhere,
                    terms=total((right(leaf, self.held) for leaf in leaves), most=6),
                    N=N,
                    accuracy=Lit(step.accuracy),
                )
                rest = when(node.parent and not step.divided, Say("elsewhere", count=step.right_elsewhere))
                return "check", said, [*rest, *when(any(tied_classes(leaf.counts) for leaf in leaves), Say("vote_tie"))]
            case Decided():
                relation, outcome = sign(step.value, step.bar), "refused" if step.prune else "accepted"
                slots = {"value": step.value, "bar": step.bar, "relation": Lit(Tex(relation))}
                why = (
                    "validation_tie"
                    if self.rule.name == "validation" and relation == "="
                    else f"{self.rule.name}_{outcome}"
                )
                done = sum(not child.children for child in node.children) * (not step.prune)
                asides = [Say(outcome, label=label), *when(done, Say("final_children", count=done))]
                return "decide", Say(why, **slots), [*asides, Say(f"compared_{self.rule.name}", **slots)]
            case Finished():
                return "done", Say("finished"), self.against_full_tree()
            case _:
                assert_never(step)

    def working(self, score: Score) -> list[Say]:
        if self.measure is GINI:
            template = r"\operatorname{Gini}(D) - \operatorname{Gini}(D, A) = @before - @after = @fall"
            fall = formula(template, before=score.before, after=score.after, fall=Lit(score.gain))
            return [*gini_working(score), fall]
        return gain_working(score) if score.ratio is None else [*gain_working(score)[-2:], ratio_working(score)[1]]

    def against_full_tree(self) -> list[Say]:
        leaves, full = self.final[1], self.root.leaves()
        says = [Say("sizes", leaves=len(occupied(leaves)), full=len(occupied(full)))]
        if self.held:
            ours, theirs = self.accuracy(leaves, self.held), self.accuracy(full, self.held)
            says += [Say("accuracies", ours=ours, full=theirs), *when(sign(ours, theirs) == "<", Say("too_early"))]
        return says

    @cached_property
    def drawn(self) -> tuple[TreeView, dict[int, Node]]:
        """The tree as far as it is ever tried, with its nodes by id."""
        below = {child.id for node in self.root.walk() if node.id in self.refused for child in node.children}
        root = trimmed(self.root, below)
        return self.subject.view(root), {node.id: node for node in root.walk()}

    def picture(self, step: Step, asking: bool = False) -> Graph:
        """A refused split stays under its leaf as a ghost."""
        (tree, nodes), node = self.drawn, step.node
        finished, decided = isinstance(step, Finished), isinstance(step, Decided) and not asking
        # Ids follow the order of the walk.
        ghosts = {id for id in self.refused if finished or id < node.id + decided}
        states: dict[int, State] = {child.id: "dim" for id in ghosts for child in nodes[id].children}
        pruned = step.pruned - ghosts
        if not isinstance(step, Started | Finished):
            states[node.id] = "bad" if node.id in ghosts else "good" if decided else "focus"
            if isinstance(step, Validated) and not step.divided:
                ghosts.add(node.id)
            if not (isinstance(step, Tried) and asking):
                pruned = pruned - {node.id} | {child.id for child in node.children}
                states |= {
                    child.id: "dim" if node.id in ghosts else "" if decided else "focus" for child in node.children
                }
        graph = tree.graph(Say("growing"), nodes[node.id], states, pruned)

        def captioned(vertex: Vertex) -> Vertex:
            here, verdict = nodes[vertex.id], self.verdicts.get(vertex.id)
            if verdict is None:
                return vertex
            as_leaf, test = tree.captions(here)[0], self.test(verdict)
            refusal = Say("crossed_out", label=as_leaf, split=here.test.feature.name) if here.test else as_leaf
            settled = finished or vertex.id < node.id + decided
            first = (refusal if settled else as_leaf) if vertex.id in ghosts else vertex.lines[0]
            lines, role = (
                [first, vertex.lines[1], test if settled else ""],
                here.label if vertex.id in ghosts else vertex.role,
            )
            return replace(vertex, lines=lines, role=role, room=[*vertex.room, refusal, test])

        return replace(graph, vertices=[*map(captioned, graph.vertices)])

    def workings(self, step: Step, asking: bool) -> Sequence[Panel]:
        node = step.node
        if isinstance(step, Finished):
            return [arrivals(self, Say("final_leaves"), self.final[1]), self.scores(finished=True)]
        if isinstance(step, Started):
            return [arrivals(self, Say("as_a_leaf"), [node])]
        if isinstance(step, Validated) or (isinstance(step, Decided) and self.rule.name == "validation"):
            divided = isinstance(step, Decided) or step.divided
            return [
                arrivals(self, Say("as_split"), node.children, "errors" if asking or not divided else ""),
                arrivals(self, Say("as_a_leaf"), [node], "errors" if asking and not divided else ""),
            ]
        split = step.split
        scores = score_table(split.scores, self.measure, () if asking else split.tied, split.least_gain)
        if isinstance(step, Tried) and asking:
            return [scores]
        return [scores, arrivals(self, Say("as_split"), node.children, training=True)]

    def question(self, step: Step) -> Question | None:
        question: Question | None = None
        if isinstance(step, Tried):
            question = questions.ask_split(step.split, self.measure)
        elif isinstance(step, Validated):
            assert self.held
            N, reaching = self.subject.validation_size, self.held[step.node.id].sum()
            leaves = step.node.children if step.divided else [step.node]
            peeking = sum(self.held[leaf.id].max() for leaf in leaves)
            slips = [
                (Say("slip_local"), [step.right_here / (reaching or 1)]),
                (Say("slip_validation_vote"), [(step.right_elsewhere + peeking) / N]),
                (Say("slip_error_rate"), [1 - step.accuracy]),
            ]
            how = Say("if_split" if step.divided else "if_leaf")
            rest = Say("elsewhere", count=step.right_elsewhere) if step.node.parent else None
            ask = Say("ask_accuracy", how=how, N=N, rest=rest)
            question = Fill(ask, [(Tex(r"\mathrm{acc}"), step.accuracy)], slips)
        elif isinstance(step, Decided):
            facts = Say(f"facts_{self.rule.name}", value=step.value, bar=step.bar)
            return either_or(
                Say("ask_decision", facts=facts, rule=self.stated), Say("refuse"), Say("accept"), step.prune
            )
        return question and replace(question, columns=self.columns(step, asking=True))

    @staticmethod
    def test(step: Decided) -> Say:
        return Say("inequality", value=step.value, relation=sign(step.value, step.bar), bar=step.bar)

    def line(self, step: Step) -> Row | None:
        if not isinstance(step, Decided):
            return None
        verdict = Cell(Say("refuse" if step.prune else "accept"), "bad" if step.prune else "good")
        return Row([self.short(step.node), self.question_of(step.split), self.test(step), verdict])

    def decision(self, step: Step) -> tuple[Value, Value] | None:
        return self.fate(step, step.prune) if isinstance(step, Decided) else super().decision(step)

    def phase(self, step: Step) -> Say:
        if isinstance(step, Started | Finished):
            return super().phase(step)
        return Say("grow_phase", where=self.tree.name(step.node.path()[:2][-1]))

    def finish(self) -> Outcome:
        outcome = super().finish()
        fitted = sum(leaf.counts.tolist()[leaf.label] for leaf in self.final[1]) / Fraction(round(size(self.root)))
        return replace(
            outcome, result={**outcome.result, "training_accuracy": fitted}, answer={**outcome.answer, "fit": fitted}
        )


def worthwhile(replay: PrePruningReplay) -> bool:
    """Two splits are made and one is refused, and no vote is tied."""
    verdicts = [step.prune for step in replay.trace.all(Decided)]
    tied = any(tied_classes(node.counts) for node in replay.root.walk())
    return not tied and verdicts.count(False) >= 2 and any(verdicts)


FRESH = Fresh(lambda random: (drafts.count_tree(random, 4, validation=True), {}), worthwhile, 18)
LESSON = Lesson(TREE, Settings, PrePruningReplay, FRESH)
