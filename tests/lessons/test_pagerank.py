"""Expected values: Li Hang, examples 21.1 to 21.4; small graphs worked by hand; networkx."""

import networkx as nx
import numpy as np
import pytest

from algorithms.pagerank.iteration import ColumnFilled, Iterated, Received, Started
from inputs.errors import InputError
from tests.graphs import links, random_graph
from tests.support import floats, fractions, result, run, said, status, steps


def rows(text):
    return [fractions(row) for row in text.split("|")]


# M, the iterates from R₁, and the limit.
BOOK = {
    "pagerank-21.1": (
        "0 1/2 1 0|1/3 0 0 1/2|1/3 0 0 1/2|1/3 1/2 0 0",
        "3/8 5/24 5/24 5/24|5/16 11/48 11/48 11/48|11/32 7/32 7/32 7/32|21/64 43/192 43/192 43/192",
        "1/3 2/9 2/9 2/9",
    ),
    "pagerank-21.2": (
        "0 1/2 0 0|1/3 0 0 1/2|1/3 0 0 1/2|1/3 1/2 0 0",
        "1/8 5/24 5/24 5/24|5/48 7/48 7/48 7/48|7/96 31/288 31/288 31/288|31/576 5/64 5/64 5/64",
        "0 0 0 0",
    ),
    "pagerank-21.3": (
        "0 1/2 0 0|1/3 0 0 1/2|1/3 0 1 1/2|1/3 1/2 0 0",
        "3/20 13/60 5/12 13/60|41/300 53/300 51/100 53/300|181/1500 707/4500 2543/4500 707/4500",
        "15/148 19/148 95/148 19/148",
    ),
    "pagerank-dead-end-damped": (
        "0 1/2 0 0|1/3 0 0 1/2|1/3 0 0 1/2|1/3 1/2 0 0",
        "3/20 13/60 13/60 13/60|41/300 53/300 53/300 53/300",
        "15/148 19/148 19/148 19/148",
    ),
}


def iterates(played, count):
    return [list(step.R) for step in steps(played, Iterated)[:count]]


@pytest.mark.parametrize("example", BOOK)
def test_the_books_iterates(example):
    M, expected, (limit,) = map(rows, BOOK[example])
    played = run("pagerank", example)
    assert steps(played, Started)[0].M.tolist() == M
    for column in steps(played, ColumnFilled):
        assert [column.entry * (i in column.targets) for i in range(4)] == [row[column.j] for row in M]
    assert iterates(played, len(expected)) == expected
    assert [step.value for step in steps(played, Received)[:8]] == expected[0] + expected[1]
    assert list(result(played)["ranks"]) == limit


def test_the_damped_matrix_and_the_stopping_point():
    played = run("pagerank", "pagerank-21.3")
    (start,) = steps(played, Started)
    assert start.dM.tolist() == rows("0 2/5 0 0|4/15 0 0 2/5|4/15 0 4/5 2/5|4/15 2/5 0 0")
    assert [start.teleport, result(played)["iterations"]] == fractions("1/20 24")


def test_the_books_power_method():
    played = run("pagerank", "pagerank-21.4")
    found = steps(played, Iterated)
    assert steps(played, Started)[0].A.tolist() == rows("1/20 1/20 9/10|19/40 1/20 1/20|19/40 9/10 1/20")
    ys = [[1, 0.575, 1.425], [0.955263, 0.403509, 0.746491], [0.774426, 0.535193, 0.894238]]
    assert floats([step.y for step in found[:3]]) == pytest.approx(np.array(ys), abs=1e-6)
    assert iterates(played, 3) == rows("40/57 23/57 1|1 460/1089 851/1089|33734/38953 23313/38953 1")
    assert floats(found[21].R) == pytest.approx([0.975808, 0.540541, 1], abs=1e-6)
    assert list(result(played)["ranks"]) == fractions("686/1769 380/1769 703/1769")


def test_damping_leaks_until_the_dead_end_is_repaired():
    leaking = run("pagerank", "pagerank-dead-end-damped")
    assert [result(leaking)["total"]] == fractions("18/37")
    assert "leaked" in said(leaking)
    repaired = run("pagerank", "pagerank-dead-end-damped", dead_ends="spread")
    assert iterates(repaired, 2) == rows("1/5 4/15 4/15 4/15|21/100 79/300 79/300 79/300")
    assert list(result(repaired)["ranks"]) == fractions("5/24 19/72 19/72 19/72")
    power = run("pagerank", "pagerank-dead-end-damped", method="power")
    assert "rescaling only hides" in said(power)
    assert floats(result(power)["ranks"]) == pytest.approx([0.199315, 0.266895, 0.266895, 0.266895], abs=2e-6)


def test_a_loose_tolerance_still_names_the_winner():
    assert "First place: C" in said(run("pagerank", "pagerank-21.3", tolerance="1/25"))
    assert "First place" not in said(run("pagerank", "pagerank-21.2"))


def test_a_period_needs_damping():
    undamped, damped = run("pagerank", "pagerank-periodic"), run("pagerank", "pagerank-periodic", d="17/20")
    assert iterates(undamped, 3) == rows("2/3 1/6 1/6|1/3 1/3 1/3|2/3 1/6 1/6")
    assert (status(undamped), result(undamped)["period"]) == ("diverged", 2)
    assert iterates(damped, 2) == rows("37/60 23/120 23/120|451/1200 749/2400 749/2400")
    assert list(result(damped)["ranks"]) == fractions("18/37 19/74 19/74")


@pytest.mark.parametrize("lesson", ["pagerank", "pagerank-algebraic"])
def test_a_chain_into_a_dead_end(lesson):
    found = result(run(lesson, links("AB BC")))
    assert floats(found["ranks"]) == pytest.approx([0.1844, 0.3412, 0.4744], abs=5e-5)
    assert found["total"] == 1


@pytest.mark.parametrize("lesson", ["pagerank", "pagerank-algebraic"])
def test_a_self_link_counts_and_a_repeated_link_counts_once(lesson):
    assert list(result(run(lesson, links("AA AB AB AB BA"), d="1/2"))["ranks"]) == fractions("3/5 2/5")


@pytest.mark.parametrize(
    ("lesson", "method"),
    [
        ("pagerank", "iterative"),
        ("pagerank", "power"),
        ("pagerank-algebraic", "elimination"),
        ("pagerank-algebraic", "inverse"),
    ],
)
@pytest.mark.parametrize(("pages", "d"), [(5, 0.85), (8, 0.5), (13, 0.85), (40, 0), (150, 0.95)])
def test_agrees_with_networkx(lesson, method, pages, d):
    graph, grid = random_graph(pages, 2 * pages, seed=pages)
    ours, theirs = result(run(lesson, grid, d=d, method=method)), nx.pagerank(graph, d, max_iter=5000, tol=1e-14)
    assert dict(zip(ours["nodes"], floats(ours["ranks"]), strict=True)) == pytest.approx(theirs, abs=1e-9)


def test_remarks_are_left_out_but_weights_are_refused():
    played = run("pagerank", "from,remark,to\nA,new,B\nB,old,A\nA.,typo,B")
    assert result(played)["nodes"] == ["A", "A.", "B"]
    assert {"not_links", "alike_pages"} <= {note.key for note in played.data.table.notes}
    with pytest.raises(InputError) as raised:
        run("pagerank", "from,to,weight\nA,B,2\nB,A,1")
    assert raised.value.key == "link_columns"
