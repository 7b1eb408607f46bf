"""A candidate split, hung under its node in the picture of the tree."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.trees.scoring import Score
from algorithms.trees.tree import Node
from tracers.kit.folding import SIBLINGS
from tracers.kit.frame import Edge, Graph, Vertex
from tracers.kit.phrases import Say, Symbol
from tracers.kit.trees import answer, counts_text
from tracers.trees.workings import filled

SPARE_IDS = 1_000_000  # Beyond any node's id.


def with_trial(graph: Graph, node: Node, score: Score) -> Graph:
    """The groups borrow the places of the node's children-to-be, so that the rest of the tree hardly moves."""
    branches = filled(score)
    places = [edge.target for edge in graph.edges if edge.source == node.id]
    places += range(SPARE_IDS, SPARE_IDS + SIBLINGS)
    trial = dict(zip(places[: max(SIBLINGS, len(places) - SIBLINGS)], enumerate(branches, 1), strict=False))
    vertices = {vertex.id: vertex for vertex in graph.vertices}
    edges = {edge.target: edge for edge in graph.edges}

    def changed(id: int, lines: Sequence[object]) -> Vertex:
        old = vertices.get(id, Vertex(id, ()))
        return replace(old, lines=lines, state="focus" if id == node.id else "", room=[*old.lines, *old.room])

    question = Say("question", name=score.test.feature.name)
    vertices[node.id] = changed(node.id, [question, vertices[node.id].lines[1]])
    for id, (i, branch) in trial.items():
        vertices[id] = changed(id, [Symbol("D", i), counts_text(score.counts[branch])])
        edges[id] = Edge(node.id, id, answer(score.test, branch), "focus")
    note = graph.note if len(trial) == len(branches) else Say("excerpt", shown=len(trial), size=len(branches))
    return replace(graph, title=Say("grow_trying"), vertices=[*vertices.values()], edges=[*edges.values()], note=note)
