"""What a release wrote must open in every later one. Add a case for each new format version; change none."""

import pytest

from inputs import stored
from inputs.errors import InputError
from inputs.files import grid_of
from tracers.catalog import catalog

GRID = (("身高", "y"), ("1/2", "是"), (), ("-3", "否"))
LINKS = ["1.eNqLjlZ6sWv1y9UzlHSUKpVidaKVDPWNgOxnM9aDeCABXWMg_-mEZUqxsQCbORBl"]
FILES = [
    '{"format":"mlreplay-problem","version":1,"lesson":"perceptron","settings":{"eta":"1/2","positive":"否"},'
    '"rows":[["身高","y"],["1/2","是"],[],["-3","否"]]}'
]


@pytest.mark.parametrize("link", LINKS)
def test_every_version_of_a_link_opens(link):
    assert stored.from_link(link) == GRID


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", FILES)
def test_every_version_of_a_file_opens(text, encoding):
    content = text.encode(encoding)
    assert catalog()["perceptron"].open_file(content, None) == (GRID, {"eta": "1/2", "positive": "否"})
    assert catalog()["smo"].open_file(content, None) == (GRID, {"positive": "否"})


def test_a_newer_version_says_so():
    with pytest.raises(InputError, match="newer_format"):
        stored.from_link("2" + LINKS[0][1:])
    with pytest.raises(InputError, match="newer_format"):
        stored.from_file(FILES[0].replace('"version":1', '"version":2').encode())


def test_a_large_problem_has_no_link():
    assert stored.to_link(grid_of([[n, n**3] for n in range(2000)])) is None
