"""Trees for the pruning lessons' tests, and every way to prune one."""

from itertools import product

import numpy as np

from inputs.generate import Recipe, generate
from inputs.settings import settle

FIVE_WAYS = "watermelon2-five-ways"
# The watermelon tree's inner nodes.
ROOT, HOLLOW, SHALLOW = "root", "navel = hollow", "navel = shallow"
BENT = f"{SHALLOW}/stem = bent"
DARK = f"{BENT}/colour = dark"


def named(played, node):
    name = played.replay.tree.name(node, 9)
    return name if isinstance(name, str) else "/".join(name) if node.parent else ROOT


def leaves_left(played):
    return [named(played, leaf) for leaf in played.replay.final[1] if leaf.counts.any()]


def random_counts(seed, classes=2, splits=6):
    """A typed tree with two or three children to a node, validation counts, and its inner counts left blank."""
    random = np.random.default_rng(seed)
    parents, leaves = [""], [0]
    for _ in range(splits):
        parent, width = leaves.pop(random.integers(len(leaves))), random.integers(2, 4)
        leaves += range(len(parents), len(parents) + width)
        parents += [f"n{parent}"] * width
    names = "ABCD"[:classes]
    rows = [["node", "parent", *names, *(f"validation {name}" for name in names)]]
    for number, parent in enumerate(parents):
        counts = random.integers(0, 4, 2 * classes)
        counts[random.integers(classes)] += random.integers(1, 9)
        rows.append([f"n{number}", parent, *(counts.tolist() if number in leaves else [""] * 2 * classes)])
    return rows


def noisy_points(seed, rows=150):
    return generate("moons", settle(Recipe, {"rows": str(rows), "noise": "1.6", "seed": str(seed)}), True)


def noisy_cases(seed, rows=90, gaps=0.0):
    """Four features of three values each, and a class that follows two of them most of the time."""
    random = np.random.default_rng(seed)
    X = random.choice(3, (rows, 4), p=[0.6, 0.25, 0.15])
    y = ((X[:, 0] + X[:, 1]) % 2 == 0) ^ (random.random(rows) < 0.25)
    cells = np.where(random.random(X.shape) < gaps, "?", np.array(list("pqr"))[X]).tolist()
    return [[*"ABCD", "y"], *([*row, "yes" if label else "no"] for row, label in zip(cells, y, strict=True))]


def prunings(node):
    """The leaves of every tree that pruning can leave."""
    yield [node]
    if node.children:
        for parts in product(*map(prunings, node.children)):
            yield [leaf for part in parts for leaf in part]
