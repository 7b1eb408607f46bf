"""Expected values: Li Hang, example 21.3, by the method of section 21.2.3. test_pagerank.py compares with networkx."""

from fractions import Fraction

import numpy as np
import pytest

from algorithms.linear_algebra.elimination import RowOperation
from algorithms.pagerank.algebraic import Formed
from inputs.errors import InputError
from tests.graphs import links
from tests.support import fractions, result, run, said, status, steps

RANKS = fractions("15/148 19/148 95/148 19/148")


def test_the_system_and_its_solution():
    played = run("pagerank-algebraic")
    (formed,) = steps(played, Formed)
    assert list(formed.B.ravel()) == fractions("1 -2/5 0 0  -4/15 1 0 -2/5  -4/15 0 1/5 -2/5  -4/15 -2/5 0 1")
    assert list(formed.b) == [Fraction(1, 20)] * 4
    operations = steps(played, RowOperation)
    assert list(operations[0].after) == fractions("0 67/75 0 -2/5 19/300")
    assert all(list(step.matrix[:, :4] @ RANKS) == list(step.matrix[:, 4]) for step in operations)
    assert (list(result(played)["ranks"]), result(played)["determinant"]) == (RANKS, Fraction(259, 1875))


def test_the_inverse():
    found = result(run("pagerank-algebraic", "inverse"))
    assert list(found["inverse"].ravel()) == fractions(
        "45/37 150/259 0 60/259  20/37 375/259 0 150/259  100/37 580/259 5 750/259  20/37 190/259 0 335/259"
    )
    assert list(found["ranks"]) == RANKS


def test_a_leak_is_chosen_and_reported():
    played = run("pagerank-algebraic", links("AB AC AD BA BD DB DC"), d="4/5", dead_ends="leak")
    assert result(played)["total"] == Fraction(18, 37)
    assert "leaked" in said(played, -3)


@pytest.mark.parametrize(
    ("pairs", "ranks"),
    [("AB AC BA CA", "1/2 1/4 1/4"), ("AB AC AD BA BD CA DB DC", "1/3 2/9 2/9 2/9"), ("AA BA CB", "1 0 0")],
)
def test_without_damping_the_sum_fixes_the_scale(pairs, ranks):
    assert list(result(run("pagerank-algebraic", links(pairs), d=1))["ranks"]) == fractions(ranks)


def test_two_traps_have_no_unique_solution():
    played = run("pagerank-algebraic", "two-traps")
    assert (status(played), result(played)["traps"]) == ("no-solution", [["C"], ["D", "E"]])


def test_a_large_undamped_ring_is_uniform():
    ring = [["from", "to"], *([i, (i + 1) % 50] for i in range(50))]
    assert result(run("pagerank-algebraic", ring, d=1))["ranks"] == pytest.approx(np.full(50, 1 / 50))


def test_too_many_pages_are_refused():
    with pytest.raises(InputError) as raised:
        run("pagerank-algebraic", [["from", "to"], *([i, i + 1] for i in range(3000))])
    assert raised.value.key == "too_many_equations"
