"""A hierarchy as a plot: the samples along the bottom, and each join as a bracket at its height."""

from collections.abc import Container, Iterable, Sequence

from algorithms.arithmetic import Matrix
from algorithms.clustering.hierarchy import Cut, Hierarchy, Join
from tracers.clustering.hulls import COLOURS
from tracers.clustering.names import group
from tracers.kit.frame import Backdrop, Plot
from tracers.kit.geometry import Box, apart
from tracers.kit.marks import Dots, Mark, Stroke
from tracers.kit.phrases import Say, Value

REDRAWN_JOINS = 150  # Of a large tree, whose whole is drawn once, faintly.
FINEST = 200  # A cluster narrower than the tree over this would be a pixel or two, and is drawn as one line.
NAMED_JOINS, LABEL_CHARACTERS = 11, 48


class Dendrogram:
    def __init__(self, tree: Hierarchy, names: Sequence[Value], axis: Say, height: float | None) -> None:
        """`names` label the samples. A large tree has none. A `height` that the learner chose is always drawn."""
        self.tree, self.n, self.height = tree, len(tree.order), height
        self.x = {cluster: float(start) for cluster, start in tree.start.items()}
        for whole, (a, b), _ in tree.joins:
            self.x[whole] = (self.x[a] + self.x[b]) / 2
        # The larger part keeps its whole's colour, so that k clusters have the first k colours.
        self.tone = {tree.root: 0}
        for count, (whole, parts, _) in enumerate(reversed(tree.joins), 1):
            larger, smaller = sorted(parts, key=lambda part: (-tree.size[part], tree.first[part]))
            self.tone[larger], self.tone[smaller] = self.tone[whole], count
        self.top = max(float(join.height) for join in tree.joins) or 1
        self.finest = self.n // FINEST
        visible = [join for join in tree.joins if tree.size[join.whole] > self.finest]
        self.redrawn = sorted(visible, key=lambda join: -tree.size[join.whole])[:REDRAWN_JOINS]
        self.names = [names[sample] for sample in tree.order] if names else []
        leaves = Dots("leaves", [(place, 0) for place in range(len(names))], "muted", size=6)
        ground = [leaves if names else Stroke("whole", self.brackets(visible), "muted", 0.5)]
        depth = 0.08 if not names else 0.24 if self.fit(names) else 0.38
        margin = 0.5 + self.n / 50
        self.box = Box(-margin, self.n - 1 + margin, -self.top * depth, 1.22 * self.top)
        self.backdrop = Backdrop("dendrogram", self.box, ("", axis), ground, level="height")

    def fit(self, names: Sequence[Value]) -> bool:
        """Whether the names fit side by side."""
        longest = max(len(name if isinstance(name, str) else f"x{name.subscript}") for name in names)
        return longest * self.n <= LABEL_CHARACTERS

    def labels(self, id: str, places: Iterable[int]) -> Dots:
        """Names that would touch go in two rows, and are cut short if they still would."""
        names = {place: self.names[place] for place in sorted(places) if self.names}
        level = bool(names) and self.fit(self.names)
        room = max(2 * LABEL_CHARACTERS // self.n, 3)
        short = [
            f"{name[: room - 1]}…" if isinstance(name, str) and len(name) > room else name for name in names.values()
        ]
        xy = [(place, -self.top * (0.13 + 0.16 * (place % 2) * (not level))) for place in names]
        return Dots(id, xy, "ink", "none", labels=short)

    def foot(self, cluster: int) -> tuple[float, float]:
        return self.x[cluster], float(self.tree.height[cluster])

    def brackets(self, joins: Iterable[Join]) -> Matrix:
        def end(part: int) -> tuple[float, float]:
            return self.foot(part) if self.tree.size[part] > self.finest else (self.x[part], 0)

        return apart(
            [end(a), (self.x[a], float(height)), (self.x[b], float(height)), end(b)] for _, (a, b), height in joins
        )

    def numbers(self, clusters: Iterable[int]) -> Dots:
        named = [c for c in dict.fromkeys(clusters) if self.tree.size[c] > 1 and len(self.tree.joins) <= NAMED_JOINS]
        return Dots("numbers", [*map(self.foot, named)], "ink", size=4, labels=[*map(group, named)])

    def knife(self, level: float | None) -> Stroke:
        ends = [] if level is None else [(x, min(level, 1.15 * self.top)) for x in (self.box.left, self.box.right)]
        return Stroke("cut", ends, "model", 1.6, True)

    def plot(self, marks: Sequence[Mark], clusters: Iterable[int]) -> Plot:
        """The order of the samples tells how they join, so practice names only those among these `clusters`."""
        reached = {self.tree.start[cluster] for cluster in clusters if self.tree.size[cluster] == 1}
        later = self.labels("later", set(range(len(self.names))) - reached)
        return Plot(
            Say("hierarchy_dendrogram"), self.backdrop, [*marks, self.labels("samples", reached)], None, [later]
        )

    def growing(self, made: Container[int], newest: Join | None = None, ringed: Sequence[int] = ()) -> Plot:
        """`made` holds the clusters whose joins are known so far."""
        joins = [join for join in self.redrawn if join.whole in made]
        known = [*ringed, *(cluster for join in joins for cluster in (join.whole, *join.parts))]
        return self.plot(
            [
                Stroke("made", self.brackets(joins), "ink", 1.6),
                Stroke("newest", self.brackets([newest] if newest else []), "focus", 3.5),
                self.knife(self.height),
                self.numbers(known),
                Dots("ringed", [*map(self.foot, ringed)], "focus", "ring", 13),
            ],
            known,
        )

    def cut(self, cut: Cut, level: float, ringed: Iterable[int] = ()) -> Plot:
        tree = self.tree
        marks: list[Mark] = [
            Stroke("made", self.brackets(join for join in self.redrawn if join.whole not in cut.kept), "ink", 1.6)
        ]
        for colour in sorted({self.tone[cluster] % COLOURS for cluster in cut.clusters}):
            ours = {label for label, cluster in enumerate(cut.clusters) if self.tone[cluster] % COLOURS == colour}
            inside = (j for j in self.redrawn if j.whole in cut.kept and cut.labels[tree.first[j.whole]] in ours)
            spans = ((tree.start[cut.clusters[label]], tree.size[cut.clusters[label]]) for label in sorted(ours)[:20])
            bars = apart([(start - 0.3, -self.top / 50), (start + size - 0.7, -self.top / 50)] for start, size in spans)
            marks += [
                Stroke(f"kept-{colour}", self.brackets(inside), colour, 2),
                Stroke(f"bar-{colour}", bars, colour, 4),
            ]
        return self.plot(
            [
                *marks,
                self.knife(level),
                self.numbers(join.whole for join in tree.joins),
                Dots("ringed", [*map(self.foot, ringed)], "focus", "ring", 13),
            ],
            tree.size,
        )
