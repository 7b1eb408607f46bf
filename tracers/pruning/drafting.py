"""Fresh trees for the methods that seldom cut a split whose leaves vote differently."""

from random import Random

from inputs.drafts import Rows, count_tree


def with_a_poor_split(random: Random, splits: int, most: int) -> Rows:
    """The last split only sets a row or two apart from their own class."""
    header, *rows = count_tree(random, splits, validation=False, most=most)
    order = random.choice((1, -1))
    rows[-2][2:] = [many := random.randint(3, most), random.randint(1, min(many - 1, 3))][::order]
    rows[-1][2:] = [random.randint(1, 2), 0][::order]
    for row in reversed(rows):
        if below := [child for child in rows if child[1] == row[0]]:
            row[2:] = [sum(child[column] for child in below) for column in (2, 3)]
    return [header, *rows]
