"""What the five pruning lessons show alike: the tree with its inequalities, the decisions and the outcome."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from algorithms.arithmetic import Number, less
from algorithms.pruning import walk
from algorithms.pruning.walk import AsLeaf, AsSubtree, Decided, Finished, Held, Started, errors, occupied, size
from algorithms.trees.tree import Node
from tracers.kit.frame import Cell, Columns, Frame, Graph, Panel, Row, State, Table, excerpt
from tracers.kit.lesson import Outcome, Replay
from tracers.kit.phrases import Say, Tex, Value, total
from tracers.kit.questions import Pick, either_or
from tracers.kit.recording import record
from tracers.kit.trees import TreeView, condition, tied_classes
from tracers.pruning.subject import Subject

T = TypeVar("T")
Told = tuple[str, Say, Sequence[Say]]  # The pseudocode line, the sentence and its asides.
Jottings = Iterable[tuple[Node, Value]]
MOST_NAMED, DETAILED_NODES, LONGEST_SUMMARY = 6, 40, 80
WHOLE_TABLE, EXCERPT = 16, 7  # Rows. Half a column shows seven.


def sign(a: Number, b: Number) -> str:
    return "<" if less(a, b) else ">" if less(b, a) else "="


def brief(value: Number, digits: int = 3) -> str:
    """Short enough for a node of the tree."""
    return f"{float(value):.{digits}g}" if value < 10 ** (digits - 1) else f"{float(value):.1f}".removesuffix(".0")


def inequality(a: Number, b: Number, between: str = "") -> str:
    """With as many digits as it takes to tell the two apart."""
    digits = next((d for d in range(3, 12) if brief(a, d) != brief(b, d)), 3) if sign(a, b) != "=" else 3
    return f"{brief(a, digits)} {between or sign(a, b)} {brief(b, digits)}"


def in_view(items: Sequence[T], seen: int = EXCERPT) -> Sequence[T]:
    """All the rows of a table that can be worked by hand, and of a longer one as many as can be seen."""
    return items if len(items) <= WHOLE_TABLE else items[:seen]


def summed(terms: Iterable[Number], most: int = 12) -> Value:
    """A long sum drops its zeros first, since 0 + 0 + ⋯ + 0 = 16 would look wrong."""
    listed = list(terms)
    return total(listed if len(listed) <= most else filter(None, listed), most)


def listing(title: Value, header: Sequence[Value], rows: Sequence[Row], count: int, *footer: Row) -> Table:
    return Table(title, header, [*rows, *footer], excerpt(len(rows), count))


class PruningReplay(Replay):
    widths = (12, 8)
    room: ClassVar[str] = "0.000 vs 0.000"  # What an inner node leaves space for.

    def __init__(self, subject: Subject, root: Node | None = None) -> None:
        self.subject, self.root, self.classes = subject, root or subject.root, subject.classes
        self.tree = subject.view(self.root)
        self.givens = [self.tree.graph(Say("pruning_before"), self.root, {})]
        self.times: dict[int, int] = {}  # By a step's identity: steps hold arrays, so they are no keys.
        self.jotted: dict[int, list[tuple[int, Value]]] = defaultdict(list)

    def play(self, steps: Iterable[Any], milestones: Any = Decided, closing: Any = Finished) -> None:
        """Steps that a long run leaves out still write their numbers on the tree."""

        def jotting() -> Iterator[Any]:
            for time, step in enumerate(steps):
                self.times[id(step)] = time
                for node, text in self.jottings(step):
                    self.jotted[node.id].append((time, text))
                yield step

        small = self.subject.data.hand_sized or len(walk.children_first(self.root)) <= DETAILED_NODES
        self.trace = record(jotting(), small, 1500, milestones, closing)

    @abstractmethod
    def told(self, step: Any) -> Told: ...

    @abstractmethod
    def workings(self, step: Any, asking: bool) -> Sequence[Panel]:
        """The panels beside the tree. While `asking`, they leave out what the step works out."""

    def frame(self, step: Any) -> Frame:
        at, words, asides = self.told(step)
        return Frame(words, at, self.columns(step), asides)

    def columns(self, step: Any, asking: bool = False) -> Columns:
        return [[self.picture(step, asking)], self.workings(step, asking)]

    def sides(self, step: Any) -> tuple[Number, Number]:
        """Of a decision's inequality: the leaf's, then the subtree's."""
        return step.as_leaf, step.as_subtree

    def jottings(self, step: Any) -> Jottings:
        """What a step writes under the nodes' counts."""
        if isinstance(step, walk.AtLeaf):
            yield step.node, brief(step.as_leaf)
        elif isinstance(step, AsSubtree):
            yield step.node, f"… vs {brief(step.as_subtree)}"
        elif isinstance(step, AsLeaf | Decided):
            yield step.node, inequality(*self.sides(step), "vs" * isinstance(step, AsLeaf))

    def scene(self, step: Any) -> tuple[TreeView, Node]:
        """The tree as it stands, and the step's node in it."""
        if step is self.trace.steps[-1]:
            root = walk.trimmed(self.root, step.pruned)  # What is left can be drawn larger, and may need no folding.
            return self.subject.view(root), root
        return self.tree, step.node

    def states(self, step: Any, node: Node) -> dict[int, State]:
        if isinstance(step, Started | Finished):
            return {}
        if isinstance(step, AsLeaf):
            return {below.id: "focus" if below is node else "dim" for below in node.walk(step.pruned)}
        if isinstance(step, Decided):
            return {node.id: "focus"}
        return {below.id: "focus" for below in self.counted(node.walk(step.pruned))}

    def counted(self, nodes: Iterable[Node]) -> list[Node]:
        """Those that the method takes into account."""
        return occupied(nodes)

    def title(self, step: Any) -> Say:
        if isinstance(step, Decided):
            return Say("pruning_verdict", inequality=inequality(*self.sides(step)), decision=self.choice(step))
        if isinstance(step, Started | Finished):
            return Say("pruning_before" if isinstance(step, Started) else "pruning_after")
        return Say("legend")

    def picture(self, step: Any, asking: bool = False) -> Graph:
        (tree, focus), now = self.scene(step), self.times[id(step)] - asking
        graph = tree.graph(self.title(step), focus, self.states(step, focus), step.pruned)
        inner = {edge.source for edge in graph.edges}

        def latest(id: int) -> Value:
            return next((text for time, text in reversed(self.jotted.get(id, ())) if time <= now), "")

        vertices = [
            replace(v, lines=[*v.lines, latest(v.id)], room=[*v.room, self.room if v.id in inner else self.room[:5]])
            for v in graph.vertices
        ]
        return replace(graph, vertices=vertices)

    def called(self, node: Node, in_prose: bool = True) -> Value:
        """As in the picture and, in a grown tree, with the condition that leads to it."""
        tag = self.tree.tag(node)
        if self.tree.names:
            return Say("pruning_typed", tag=tag) if in_prose else tag
        about = condition(node) if node.parent else Say("root")
        return Say("pruning_node" if in_prose else "pruning_cell", tag=tag, about=about)

    def name(self, step: Any) -> Value:
        return self.called(step.node)

    def short(self, node: Node) -> Cell:
        return Cell(self.called(node, in_prose=False), "wrap")

    def choice(self, step: Any) -> Say:
        return Say("pruning_prune" if step.prune else "pruning_keep")

    def decision(self, step: Any) -> tuple[Value, Value] | None:
        if isinstance(step, Decided):
            return self.fate(step, step.prune)
        return (Say("pruning_left"), len(occupied(self.final[1]))) if step is self.trace.steps[-1] else None

    def fate(self, step: Any, prune: bool) -> tuple[Value, Value]:
        """The node and what becomes of it. Runs may number it differently, so it goes by its last few conditions."""
        names = [self.tree.name(step.node, most) for most in (1, 2, 3)]
        name = next((name for most, name in enumerate(names[:2], 1) if self.namesakes[most, str(name)] <= 1), names[2])
        return name, Say("pruning_cut" if prune else "pruning_keep")

    @cached_property
    def namesakes(self) -> Counter[tuple[int, str]]:
        inner = [node for node in self.root.walk() if node.children and node.parent]
        return Counter((most, str(self.tree.name(node, most))) for node in inner for most in (1, 2))

    def logged(self, step: Any, *numbers: Value) -> Row:
        """A line of the decision log."""
        return Row([self.short(step.node), *numbers, Cell(self.choice(step), "good" if step.prune else "")])

    def verdict(self, step: Decided) -> Say:
        """The lesson's own entry pruned, kept or tie."""
        key = "tie" if sign(*self.sides(step)) == "=" else "pruned" if step.prune else "kept"
        return Say(key, where=self.name(step), label=self.classes[step.node.label])

    def compared(self, step: Decided, **slots: Value) -> Say:
        left, right = self.sides(step)
        return Say("compared", leaf=left, relation=Tex(sign(left, right)), subtree=right, **slots)

    def vote_tie(self, node: Node) -> list[Say]:
        return [Say("vote_tie")] * tied_classes(node.counts)

    def empty_leaves(self) -> list[Say]:
        leaves = self.root.leaves()
        empty = len(leaves) - len(self.counted(leaves))
        return [Say("pruning_empty", count=empty)] * (empty > 0)

    def prune_or_keep(self, step: Decided, slip: Say | None = None, **slots: Value) -> Pick:
        ask = Say("ask_prune", where=self.name(step), leaf=step.as_leaf, subtree=step.as_subtree, **slots)
        return either_or(ask, Say("pruning_prune"), Say("pruning_keep"), step.prune, slip)

    def phase(self, step: Any) -> Say:
        if isinstance(step, Started | Finished):
            return Say("phase_start" if isinstance(step, Started) else "phase_end")
        return Say("pruning_phase", branch=self.tree.name(step.node.path()[:2][-1]))

    @cached_property
    def final(self) -> tuple[TreeView, list[Node], Held | None]:
        """The tree after the last step, its leaves and their validation rows."""
        return self.tree, self.root.leaves(self.trace.steps[-1].pruned), self.subject.held

    def accuracy(self, leaves: Iterable[Node], held: Held | None) -> Number:
        return 1 - walk.validation_errors(leaves, held) / Fraction(self.subject.validation_size) if held else None

    def scores(self, finished: bool) -> Table:
        """The tree before pruning and, once it is known, after."""
        trees = [(self.root.leaves(), self.subject.held), *([self.final[1:]] if finished else [])]
        N = Fraction(round(size(self.root)))
        rows = [
            Row([Say("answer_leaves_left"), *(len(occupied(leaves)) for leaves, _ in trees)]),
            Row([Say("pruning_training"), *(1 - sum(map(errors, leaves)) / N for leaves, _ in trees)]),
        ]
        if self.subject.held:
            rows.append(Row([Say("answer_validation_accuracy"), *(self.accuracy(*tree) for tree in trees)]))
        header = [None, Say("pruning_before"), Say("pruning_after")][: len(trees) + 1]
        rows = [Row([Cell(row.cells[0], "wrap"), *row.cells[1:]]) for row in rows]
        return Table(Say("pruning_scores"), header, rows)

    def ending(self) -> list[Say]:
        _, leaves, held = self.final
        grown, left = len(occupied(self.root.leaves())), len(occupied(leaves))
        says = [Say("pruning_same_size" if grown == left else "pruning_shrank", before=grown, after=left)]
        if held:
            before, after = self.accuracy(self.root.leaves(), self.subject.held), self.accuracy(leaves, held)
            key = "pruning_same_score" if sign(before, after) == "=" else "pruning_scored"
            says.append(Say(key, before=before, after=after))
        return says

    def finish(self) -> Outcome:
        tree, leaves, held = self.final
        was_inner, pruned = {node.id for node in self.root.walk() if node.children}, self.trace.steps[-1].pruned
        cut, left = [leaf for leaf in leaves if leaf.id in was_inner], len(occupied(leaves))
        named: Value = [self.called(node, in_prose=False) for node in cut]
        if len(cut) > (MOST_NAMED if self.subject.data.hand_sized else 1):
            named = Say("pruning_many", count=len(cut))
        answer: dict[str, Value] = {
            "pruned_nodes": named or Say("pruning_none"),
            "leaves_left": left,
            "tree": tree.summary(pruned, LONGEST_SUMMARY)
            if self.subject.data.hand_sized or left < 5
            else Say("leaf_count", count=len(leaves)),
        }
        result = tree.facts(pruned) | {"pruned": cut, "occupied_leaves": left}
        if held:
            result["accuracy_before"] = self.accuracy(self.root.leaves(), self.subject.held)
            result["accuracy"] = answer["validation_accuracy"] = self.accuracy(leaves, held)
        return Outcome("done", result, answer)


def some_of_each(replay: PruningReplay) -> bool:
    """Worth setting as a problem: the root stays, some subtree goes, and no vote is tied."""
    decisions = replay.trace.all(Decided)
    if any(tied_classes(node.counts) for node in replay.root.walk()):
        return False
    return any(step.prune for step in decisions) and replay.root.id not in replay.trace.steps[-1].pruned
