from itertools import combinations

import numpy as np
import pytest

from render.labels import HEIGHT, Labeller
from render.sizes import text_width
from render.typeset import Typesetter
from tracers.kit.frame import Backdrop
from tracers.kit.geometry import Box
from tracers.kit.marks import Dots

SIZE = (300, 200)


def labeller(*marks):
    """One unit of the data is one pixel."""
    return Labeller(Backdrop("plane", Box(0, SIZE[0], 0, SIZE[1]), ("x", "y"), marks), SIZE, Typesetter("en"))


def test_twin_points_are_named_on_different_sides():
    places = labeller(Dots("twins", [[150, 100]] * 4, 0, labels=list("abcd"))).fixed["twins"]
    assert len({place.side for place in places}) == 4


def test_a_label_in_a_corner_turns_inwards():
    assert labeller(Dots("far", [[298, 198]], 0, labels=["Shanghai"])).fixed["far"][0].side == (-1, -1)


def test_a_step_labels_around_the_backdrop():
    ground = labeller(Dots("point", [[150, 100]], 0, labels=["a"]))
    assert ground.places([Dots("centre", [[150, 100]], 1, labels=["m"])])["centre"][0] != ground.fixed["point"][0]


@pytest.mark.parametrize("seed", range(20))
def test_a_crowd_shows_only_labels_that_can_be_read(seed):
    xy, name = np.random.default_rng(seed).normal((150, 100), 15, (40, 2)), "word"
    places, size = (
        labeller(Dots("crowd", xy, 0, labels=[name] * 40)).fixed["crowd"],
        np.array([text_width(name), HEIGHT]),
    )
    centres = [point + place.gap + size / 2 * place.side for point, place in zip(xy, places, strict=True) if place]
    assert 5 < len(centres) < 40
    assert all(np.maximum(size - abs(a - b), 0).prod() <= size.prod() / 6 for a, b in combinations(centres, 2))
