"""Expected values: Li Hang, examples 21.1 and 21.2; small chains worked by hand; networkx; powers of the matrix."""

import json
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from algorithms.pagerank.iteration import Iterated
from algorithms.pagerank.walk import Hopped, Placed, Stranded
from inputs.errors import InputError
from tests.graphs import links, random_graph
from tests.support import documents, floats, fractions, result, run, said, status, steps, windows


@pytest.mark.parametrize(
    ("example", "first", "others", "limit"),
    [
        ("pagerank-21.1", "3/8 5/16 11/32 21/64 43/128", "5/24 11/48 7/32 43/192 85/384", "1/3 2/9 2/9 2/9"),
        ("pagerank-21.2", "1/8 5/48 7/96 31/576 5/128", "5/24 7/48 31/288 5/64 197/3456", "0 0 0 0"),
    ],
)
def test_the_books_iterates(example, first, others, limit):
    played = run("random-walk", example)
    expected = [[a, b, b, b] for a, b in zip(fractions(first), fractions(others), strict=True)]
    assert [list(step.R) for step in steps(played, Iterated)[:5]] == expected
    assert list(result(played)["limit"]) == fractions(limit)


def test_a_dead_end_strands_the_surfer_and_drains_the_chances():
    played = run("random-walk", "pagerank-21.2")
    assert [step.R.sum() for step in steps(played, Iterated)[:5]] == fractions("3/4 13/24 19/48 83/288 121/576")
    assert [step.page for step in steps(played, Stranded)] == [2]
    assert "no stationary distribution" in said(played)


def test_a_period_has_a_stationary_vector_but_no_limit():
    played = run("random-walk", "pagerank-periodic")
    assert [list(step.R) for step in steps(played, Iterated)[:2]] == [fractions("2/3 1/6 1/6"), fractions("1/3 " * 3)]
    assert (status(played), result(played)["period"], result(played)["limit"]) == ("diverged", 2, None)
    assert list(result(played)["long_run"]) == fractions("1/2 1/4 1/4")
    assert status(run("random-walk", "pagerank-periodic", start="2,1,1")) == "done"


@pytest.mark.parametrize(("start", "limit"), [("A", "0 0 3/5 4/15 2/15"), ("b", "0 0 1/5 8/15 4/15")])
def test_with_two_traps_the_start_decides(start, limit):
    played = run("random-walk", "two-traps", start=start)
    found = result(played)
    assert json.loads(documents(played)[2])["result"]["traps"] == found["traps"]
    assert (list(found["limit"]), found["traps"]) == (fractions(limit), [["C"], ["D", "E"]])


def test_the_surfer_follows_links_and_the_shares_approach_the_limit():
    played = run("random-walk")
    path = ["ABCD"[step.page] for step in steps(played, Placed | Hopped)]
    assert all(list(hop) in links("AB AC AD BA BD CA DB DC") for hop in pairwise(path))
    assert floats(result(played)["visit_shares"]) == pytest.approx([1 / 3, 2 / 9, 2 / 9, 2 / 9], abs=0.02)


def test_a_kings_share_is_its_share_of_the_moves():
    line = np.array([2, 3, 3, 3, 2])
    assert result(run("random-walk", "king"))["limit"] == pytest.approx((np.outer(line, line).ravel() - 1) / 144)


@pytest.mark.parametrize("start", ["Z", "1,2", "0,0,0,0", "1,-1,1,1"])
def test_a_bad_start_is_named(start):
    with pytest.raises(InputError) as raised:
        run("random-walk", start=start)
    assert raised.value.key == "bad_walk_start"


@pytest.mark.parametrize("seed", range(24))
def test_traps_periods_and_the_long_run_on_random_graphs(seed):
    pages = (5, 7, 25)[seed % 3]
    graph, grid = random_graph(pages, 2 * pages, seed)
    found = result(run("random-walk", grid, hops=0))
    traps = [trap for trap in nx.attracting_components(graph) if graph.subgraph(trap).size()]
    assert {*map(frozenset, found["traps"])} == {frozenset(trap) for trap in traps if len(trap) < len(graph)}
    assert (found["period"] == 1) == all(nx.is_aperiodic(graph.subgraph(trap)) for trap in traps)
    A = nx.to_numpy_array(graph, found["nodes"]).T
    lazy = (np.eye(len(A)) + A / np.maximum(A.sum(axis=0), 1)) / 2  # Has the same long run, and no period.
    assert floats(found["long_run"]) == pytest.approx(np.linalg.matrix_power(lazy, 2**20).mean(axis=1), abs=1e-7)


def test_practice_hides_the_line_that_names_the_period():
    _, loaded = windows(run("random-walk", "pagerank-periodic"))
    (line,) = (line for _, line in loaded[-1]["lines"] if "Repeats every" in line)
    assert '<span class="spoiler">Repeats every' in line
