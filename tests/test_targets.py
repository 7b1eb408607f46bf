"""Tables with several classes, or with a number to predict."""

from fractions import Fraction

import pytest

from inputs.errors import InputError
from inputs.files import read_text
from inputs.kinds.targets import CLASSIFIED_POINTS, REGRESSION
from inputs.settings import settle


def read(kind, text, **settings):
    return kind.read(read_text(text), settle(kind.reading, settings))


def test_three_classes_keep_their_order():
    data = read(CLASSIFIED_POINTS, "a,b,kind\n0,1,owl\n1,1,cat\n2,0,Owl\n3,3,dog")
    assert (data.classes, data.y.tolist()) == (("owl", "cat", "dog"), [0, 1, 0, 2])


def test_the_target_is_exact_and_can_be_any_column():
    data = read(REGRESSION, "y,x\n0.1,1\n1/3,2", label="y")
    assert (data.target, data.y.tolist(), data.X.tolist()) == ("y", [Fraction(1, 10), Fraction(1, 3)], [[1], [2]])


def test_the_features_tell_the_targets_decimal_mark():
    assert read(REGRESSION, "x;y\n0,5;1,234\n1,5;2,500").y.tolist() == [Fraction("1.234"), Fraction("2.5")]


def test_a_word_in_the_target_is_named():
    with pytest.raises(InputError) as raised:
        read(REGRESSION, "x,y\n1,2\n2,3\n3,many")
    assert (raised.value.key, raised.value.slots["row"]) == ("target_not_number", 4)
