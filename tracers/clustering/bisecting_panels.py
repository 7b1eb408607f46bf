"""The bisecting k-means lesson's plot, tables and tree of splits."""

from collections.abc import Iterable, Sequence

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.clustering.bisecting import Cluster, Kept, Partition
from algorithms.clustering.kmeans import Assigned
from inputs.kinds.points import Points
from tracers.clustering.hulls import coloured, outlines, sampling, with_headroom
from tracers.clustering.names import braced, centre, group
from tracers.kit.folding import unfolded
from tracers.kit.frame import Cell, Columns, Edge, Graph, Plot, Row, Table, Vertex, excerpt
from tracers.kit.marks import Dots
from tracers.kit.phrases import Say, Value, total


class Panels:
    def __init__(self, data: Points, k: int, root: Cluster, kept: Sequence[Kept]) -> None:
        self.data, self.k, self.root, self.kept, self.plane = data, k, root, kept, with_headroom(data)
        self.backdrop = self.plane.backdrop()
        splits = [(step.trials[0].clusters[step.best[0]], step) for step in self.kept]
        self.children = {whole: (step.clusters[step.best[0]], step.clusters[-1]) for whole, step in splits}
        self.parent = {half: whole for whole, halves in self.children.items() for half in halves}
        self.ids = {cluster: number for number, cluster in enumerate([self.root, *self.parent])}

    def listing(self, members: Vector, most: int = 8) -> Value:
        if len(members) > most or not self.data.hand_sized:
            return Say("size", count=len(members))
        return braced(map(self.plane.name, members))

    def picture(self, clusters: Sequence[Cluster], halves: Iterable[Vector] = (), trial: Matrix | None = None) -> Plot:
        plane = self.plane
        sites = plane.project([cluster.centre for cluster in clusters] if trial is None else trial)
        labels = [*map(group if trial is None else centre, range(len(sites)))] * self.data.hand_sized
        marks = [
            *coloured(plane, enumerate(cluster.members for cluster in clusters), self.k),
            outlines(plane, "halves", halves),
            Dots("centres", sites, "model", "centre", 13, labels, name=Say("centre")),
        ]
        return Plot(Say("plane"), self.backdrop, marks, sampling(plane))

    def overview(self, clusters: Partition) -> Columns:
        return [[self.picture(clusters)], [self.table(clusters), self.tree(clusters, None)]]

    def table(self, clusters: Sequence[Cluster], focus: int | None = None) -> Table:
        rows = [
            Row(
                [Cell(group(j), role=j), Cell(self.listing(c.members), "wrap"), Cell(c.centre, "wrap"), c.sse],
                "focus" if j == focus else "",
            )
            for j, c in enumerate(clusters)
        ]
        return Table(Say("clusters"), ["", Say("points"), Say("centre"), "SSE"], rows)

    def trials(self, round: int, last: int, focus: int | None, totals: bool = True) -> Table:
        """This round's trials, up to that of cluster `last`."""
        trials = self.kept[round - 1].trials if round <= len(self.kept) else ()
        rows = [
            Row(
                [
                    Cell(group(trial.cluster), role=trial.cluster),
                    trial.clusters[trial.cluster].sse,
                    total(half.sse for half in trial.halves),
                    trial.total if totals else "?",
                ],
                "focus" if trial.cluster == focus else "",
            )
            for trial in trials
            if trial.cluster <= last
        ]
        return Table(Say("trials", round=round), ["", Say("as_it_is"), Say("as_halves"), Say("total")], rows)

    def tree(self, clusters: Partition, focus: Cluster | None) -> Graph:
        def lineage(cluster: Cluster) -> list[Cluster]:
            return [*lineage(self.parent[cluster]), cluster] if cluster in self.parent else [cluster]

        born = {ancestor for cluster in clusters for ancestor in lineage(cluster)}
        shown = unfolded(lineage(focus or self.root), lambda cluster: self.children.get(cluster, ()))
        vertices = [
            Vertex(
                self.ids[c],
                [self.listing(c.members, 3), Say("sse", sse=c.sse)],
                "hidden" if c not in born else "focus" if c is focus else "",
                clusters.index(c) if c in clusters else None,
            )
            for c in shown
        ]
        edges = [
            Edge(self.ids[whole], self.ids[half], None, "" if half in born else "hidden")
            for whole, halves in shown.items()
            for half in halves
        ]
        return Graph(Say("tree"), vertices, edges, note=excerpt(len(born & set(shown)), len(born)))

    def coordinates(self, members: Vector) -> Table:
        return Table(Say("coordinates"), [], [Row([self.plane.name(row), self.data.X[row]]) for row in members])

    def distances(self, done: Assigned, members: Vector) -> Table:
        rows = [
            Row(
                [
                    self.plane.name(row),
                    *(Cell(d, "good") if j == done.labels[i] else d for j, d in enumerate(done.squared_distances[i])),
                ]
            )
            for i, row in enumerate(members[: 30 if self.data.hand_sized else 12])
        ]
        return Table(
            Say("distances", number=done.round), ["", centre(0), centre(1)], rows, excerpt(len(rows), len(members))
        )


def run_table(shown: Sequence[tuple[str, Number]], runs: Sequence[tuple[str, Number]]) -> Table:
    """Each run is a name and its SSE. The bars are to the scale of all `runs`, so that they stay put."""
    top = max(sse for _, sse in runs) or 1
    rows = [
        Row([Say(f"run_{name}"), Cell(sse, bar=float(sse / top))], "focus" if name == shown[-1][0] else "")
        for name, sse in shown
    ]
    return Table(Say("runs"), [], rows)
