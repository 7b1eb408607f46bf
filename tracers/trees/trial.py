"""A candidate split, hung under its node in the picture of the tree."""

import heapq
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.trees.scoring import Score
from algorithms.trees.tree import Feature, Node
from tracers.kit.folding import SIBLINGS
from tracers.kit.frame import Edge, Graph, Vertex
from tracers.kit.phrases import Say, Symbol, Value
from tracers.kit.trees import answer, counts_text
from tracers.trees.workings import filled

SPARE_IDS = 1_000_000  # Beyond any node's id.


def with_trial(graph: Graph, node: Node, score: Score, rivals: Sequence[Feature], title: Say) -> Graph:
    """The groups borrow the places of the node's children-to-be, so that the rest of the tree hardly moves.

    Nor does it move from one candidate to the next: the node has room for any of the `rivals`.
    """
    branches = filled(score)
    places = [edge.target for edge in graph.edges if edge.source == node.id]
    if len(places) > len(branches):  # Spread out, so that they hang evenly.
        places = [places[at] for at in np.linspace(0, len(places) - 1, len(branches)).round().astype(int)]
    places += range(SPARE_IDS, SPARE_IDS + SIBLINGS)
    trial = dict(zip(places[: max(SIBLINGS, len(places) - SIBLINGS)], enumerate(branches, 1), strict=False))
    vertices = {vertex.id: vertex for vertex in graph.vertices}
    edges = {edge.target: edge for edge in graph.edges}

    def changed(id: int, lines: Sequence[Value], room: Sequence[Value]) -> Vertex:
        old = vertices.get(id, Vertex(id, ()))
        return replace(old, lines=lines, state="focus" if id == node.id else "", room=[*old.lines, *old.room, *room])

    question = Say("question", name=score.test.feature.name)
    longest = [Say("question", name=name) for name in heapq.nlargest(2, (rival.name for rival in rivals), key=len)]
    counts = vertices[node.id].lines[1]
    vertices[node.id] = changed(node.id, [question, counts], longest)
    # Thresholds differ in length from cut to cut.
    room = ["≤ 0.0000"] if rivals and score.test.threshold is not None else []
    for id, (i, branch) in trial.items():
        vertices[id] = changed(id, [Symbol("D", i), counts_text(score.counts[branch])], room)
        edges[id] = Edge(node.id, id, answer(score.test, branch), "focus")
    note = graph.note if len(trial) == len(branches) else Say("excerpt", shown=len(trial), size=len(branches))
    return replace(graph, title=title, vertices=[*vertices.values()], edges=[*edges.values()], note=note)
