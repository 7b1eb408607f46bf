"""Links for the PageRank chapter's tests."""

import networkx as nx
import numpy as np


def links(text):
    """Pairs of one-letter pages, such as "AB BC"."""
    return [["from", "to"], *map(list, text.split())]


def random_graph(pages, count, seed):
    """A networkx graph and its rows. Self-links, repeated links and dead ends all occur."""
    pairs = [[f"p{a}", f"p{b}"] for a, b in np.random.default_rng(seed).integers(pages, size=(count, 2))]
    return nx.DiGraph(pairs), [["from", "to"], *pairs]
