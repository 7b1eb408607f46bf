"""Raw material for fresh problems: small tables of tidy numbers, drawn from a seeded generator."""

from itertools import permutations, product
from random import Random
from typing import Any

Rows = list[list[Any]]


def lattice_points(random: Random, count: int, low: int, high: int) -> list[tuple[int, ...]]:
    """Distinct points with whole coordinates."""
    return random.sample(list(product(range(low, high + 1), repeat=2)), count)


def points(random: Random, count: int, low: int = 0, high: int = 9) -> Rows:
    return [["x1", "x2"], *map(list, lattice_points(random, count, low, high))]


def labelled_points(random: Random, count: int, low: int = 0, high: int = 5) -> Rows:
    """Both classes appear. Nothing makes them separable."""
    labels = [1, -1, *random.choices((1, -1), k=count - 2)]
    random.shuffle(labels)
    places = lattice_points(random, count, low, high)
    return [["x1", "x2", "y"], *([*place, label] for place, label in zip(places, labels, strict=True))]


def cases(random: Random, count: int, values: tuple[int, ...] = (2, 2, 3)) -> Rows:
    """Features A, B, … with that many values each, and a class that depends on some of them."""
    letters = "ABCDEF"[: len(values)]
    pulls = [[random.uniform(-1, 1) for _ in range(size)] for size in values]
    rows: Rows = [["ID", *letters, "y"]]
    for number in range(1, count + 1):
        drawn = [random.randrange(size) for size in values]
        score = sum(pull[value] for pull, value in zip(pulls, drawn, strict=True))
        cells = (f"{letter.lower()}{value + 1}" for letter, value in zip(letters, drawn, strict=True))
        rows.append([number, *cells, "yes" if score > 0 else "no"])
    return rows


def count_tree(random: Random, splits: int, validation: bool, most: int = 9) -> Rows:
    """A binary tree of class counts, with at most `most` rows of a class in a leaf."""
    parents, leaves = [-1], [0]
    for _ in range(splits):
        parent = leaves.pop(random.randrange(min(len(leaves), 3)))
        leaves += [len(parents), len(parents) + 1]
        parents += [parent, parent]
    counts = [[0] * (4 if validation else 2) for _ in parents]
    for node in reversed(range(1, len(parents))):
        if node in leaves:
            many = random.randint(2, most)
            pairs = [(many, random.randrange(min(many, 4))), (random.randint(0, 4), random.randint(0, 3))]
            # Siblings vote for different classes, or their split would be pointless.
            counts[node] = [count for pair in pairs[: 1 + validation] for count in pair[:: 1 if node % 2 else -1]]
        counts[parents[node]] = [a + b for a, b in zip(counts[parents[node]], counts[node], strict=True)]
    header = ["node", "parent", "yes", "no", *(["validation yes", "validation no"] if validation else [])]
    return [header, *([f"t{n + 1}", f"t{up + 1}" if n else "", *counts[n]] for n, up in enumerate(parents))]


def links(random: Random, pages: int, count: int) -> Rows:
    return [["from", "to"], *map(list, sorted(random.sample(list(permutations("ABCDEFGH"[:pages], 2)), count)))]


def whole_matrix(random: Random, rows: int, columns: int, most: int = 5) -> Rows:
    return [[random.randint(-most, most) for _ in range(columns)] for _ in range(rows)]
