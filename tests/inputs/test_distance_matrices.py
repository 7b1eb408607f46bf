"""Distance matrices as people type them."""

from fractions import Fraction

import numpy as np
import pytest

from inputs.errors import InputError
from inputs.files import grid_of, read_text
from inputs.kinds.distances import DistanceReading, Distances, read_either
from inputs.kinds.points import Points
from inputs.settings import settle
from tests.support import run

D = [[0, 7, 2, 9], [7, 0, 5, 4], [2, 5, 0, 8], [9, 4, 8, 0]]


def read(text, **settings):
    return read_either(read_text(text.replace("|", "\n")), settle(DistanceReading, settings))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0,7,2,9|7,0,5,4|2,5,0,8|9,4,8,0", "1234"),
        (",A,B,C,D|A,0,7,2,9|B,7,0,5,4|C,2,5,0,8|D,9,4,8,0", "ABCD"),
        ("Miles|town,A,B,C,D|A,-,7,2,9|B,7,-,5,4|C,2,5,-,8|D,9,4,8,-", "ABCD"),
        (",1,2,3,4|1,0,7,2,9|2,7,0,5,4|3,2,5,0,8|4,9,4,8,0", "1234"),
        ("A B C D|A 0 7 2 9|B 7 0 5 4|C 2 5 0 8|D 9 4 8 0", "ABCD"),
        ("A,B,C,D|0,7,2,9|7,0,5,4|2,5,0,8|9,4,8,0", "ABCD"),
        ("0|7,0|2,5,0|9,4,8,0", "1234"),
        ("0|7 0|2 5 0|9 4 8 0", "1234"),
        ("7|2 5|9 4 8", "1234"),
        ("A|B,7|C,2,5|D,9,4,8", "ABCD"),
        ("A,0|B,7,0|C,2,5,0|D,9,4,8,0", "ABCD"),
        ("A B C|B 7|C 2 5|D 9 4 8", "ABCD"),
        ("town,A,B,C|B,7|C,2,5|D,9,4,8", "ABCD"),
        ("0,7,2,9|,0,5,4|,,0,8|,,,0", "1234"),
        ("0 7 2 9|  0 5 4|    0 8|      0", "1234"),
        (",B,C,D|A,7,2,9|B,,5,4|C,,,8", "ABCD"),
        ("0,7,2,9|0,0,5,4|0,0,0,8|0,0,0,0", "1234"),
        ("0,7,2,9|7,0,5,4|2,,0,8|9,4,8,0", "1234"),
        ("Source,survey|Unit,km|town,A,B,C,D|A,0,7,2,9|B,7,0,5,4|C,2,5,0,8|D,9,4,8,0", "ABCD"),
        ("B,A,D,C,town|7,0,9,2,A|0,7,4,5,B|5,2,8,0,C|4,9,0,8,D", "ABCD"),
        ("town,A,B,C,D,size|A,0,7,2,9,1|B,7,0,5,4,1|C,2,5,0,8,3|D,9,4,8,0,2", "ABCD"),
    ],
)
def test_every_way_of_writing_one_matrix(text, names):
    data = read(text)
    assert (data.D.tolist(), data.names) == (D, list(names))


@pytest.mark.parametrize("text", ["0,2|0,0|1,0", "0,1|1,0", "1,2,3|2,1,4|3,4,1", "x|1|2|4", "a,b,c|0,1,2|3,0,1|4,2,0"])
def test_points_stay_points(text):
    assert isinstance(read(text), Points)


def test_the_learner_has_the_last_word():
    assert isinstance(read("0,1|1,0", rows_are="distances"), Distances)
    assert isinstance(read("0,1,2|1,0,3|2,3,0", rows_are="points"), Points)


def test_twenty_rows_are_still_exact():
    line = np.arange(20)
    data = read_either(grid_of(np.abs(line - line[:, None]) / 10), settle(DistanceReading, {}))
    assert data.hand_sized
    assert data.D[0, 3] == Fraction(3, 10)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("0,7,2|7,0,5|2,6,0", "asymmetric"),
        ("0,7,2,9|7,1,5,4|2,5,0,8|9,4,8,0", "not_a_distance"),
        ("0|-7,0|2,5,0", "not_a_distance"),
        ("0|7,0|2,five,0", "distance_not_number"),
        ("0,7,2,9|7,0,,4|2,,0,8|9,4,8,0", "distance_missing"),
        ("B,A,C|A,7,0,2|B,0,7,5|C,5,2,0", "names_out_of_order"),
    ],
)
def test_mistakes_are_named(text, key):
    with pytest.raises(InputError) as raised:
        read(text)
    assert raised.value.key == key


@pytest.mark.parametrize("size", [101, 150])
def test_a_matrix_of_too_many_samples_is_told_so(size):
    text = "\n".join(",".join(str(abs(i - j)) for j in range(size)) for i in range(size))
    with pytest.raises(InputError, match="too_many_distances"):
        run("agglomerative", text)


def test_the_largest_matrix_may_have_names():
    names = [f"s{i}" for i in range(100)]
    rows = [["", *names], *([name, *(abs(i - j) for j in range(100))] for i, name in enumerate(names))]
    assert run("divisive", rows).data.names == names
