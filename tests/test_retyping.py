"""Typing a function over an example's."""

import pytest

from pages.desk import Desk
from tests.support import documents, result, run
from tracers.catalog import catalog
from tracers.solve import solve


def opened(lesson="gradient-descent", **link):
    desk = Desk(catalog()[lesson], {}, "en")
    desk.open_link({"example": "gradient-descent-quadratic"} | link)
    return desk


@pytest.mark.parametrize(
    ("f", "start"), [("x1^2 + 3x2^2", "4, 2"), ("(x - 1)^2", ""), ("x2^2 - x1 - ln(3 - x1)", ""), ("x1^2 +", "4, 2")]
)
def test_the_examples_start_stays_only_where_it_fits(f, start):
    desk = opened()
    desk.set("f", f)
    assert [desk.text(name) for name in ("f", "start", "eta")] == [f, start, "1/5"]
    assert desk.problem().example is None


def test_it_still_gives_way_to_a_later_function():
    desk = opened()
    for f in ("x1^2 + 3x2^2", "(x - 1)^2"):
        desk.set("f", f)
    assert result(solve(desk.problem()))["x"] == pytest.approx([1], abs=0.01)
    assert len(desk.shelf) == 1


def test_a_link_keeps_its_own_start_and_reopens_the_same_problem():
    desk = opened(start="1, 2, 3", f="x^2")
    assert desk.text("start") == "1, 2, 3"
    assert opened(**desk.address()).problem() == desk.problem()


def test_a_fresh_problem_can_be_typed_over():
    desk = opened()
    desk.load_fresh("1")
    desk.set("f", "(x - 1)^2")
    assert solve(desk.problem()).data.function.dimension == 1 and desk.source.seed is None


def test_the_command_line_drops_the_examples_title_too():
    played = run("newton", "newton-min-rosenbrock", f="(x - 3)^2")
    assert result(played)["x"] == pytest.approx([3])
    assert "Rosenbrock" not in documents(played)[0]
