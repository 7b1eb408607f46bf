"""Data made from a seed. The same seed, which may be any text, gives the same table."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from inputs import limits
from inputs.files import Grid, grid_of
from inputs.settings import Amount, Whole, setting, words


@dataclass(frozen=True)
class Recipe:
    rows: int = setting(Whole(4, limits.ROWS), "60")
    noise: float = setting(Amount(0, 5), "0.5")
    seed: str = setting(words, "1")


def on_circle(angle: float, radius: float) -> tuple[float, float]:
    return radius * math.cos(angle), radius * math.sin(angle)


def blob(random: Random, group: int) -> tuple[float, float]:
    x, y = [(2, 2), (-2, -1), (3, -3)][group]
    return x + random.uniform(-0.5, 0.5), y + random.uniform(-0.5, 0.5)


def moon(random: Random, group: int) -> tuple[float, float]:
    x, y = on_circle(math.pi * random.random(), 4)
    return (x - 2, y - 1) if group == 0 else (2 - x, 1 - y)


def ring(random: Random, group: int) -> tuple[float, float]:
    return on_circle(math.tau * random.random(), 1 + 3 * group)


def quadrant(random: Random, group: int) -> tuple[float, float]:
    side = 2 if random.random() < 0.5 else -2
    return side, side if group else -side


def on_curve(random: Random, group: int) -> tuple[float, float]:
    x = random.uniform(0, math.tau)
    return x, 3 * math.sin(x)


SCATTERS: dict[str, Callable[[Random, int], tuple[float, float]]] = {
    "blobs": blob,
    "moons": moon,
    "rings": ring,
    "xor": quadrant,
    "curve": on_curve,
}


def generate(shape: str, recipe: Recipe, labelled: bool) -> Grid:
    random, noise = Random(recipe.seed), float(recipe.noise)
    if shape == "graph":
        return random_graph(random, recipe.rows)
    if shape == "matrix":
        return low_rank_matrix(random, recipe.rows, noise)
    groups, places = 3 if shape == "blobs" and not labelled else 2, 1 if recipe.rows <= limits.HAND_ROWS else 3
    rows: list[list[object]] = [["x", "y"] if shape == "curve" and not labelled else ["x1", "x2", "y"]]
    for row in range(recipe.rows):
        point = SCATTERS[shape](random, row % groups)
        rows.append([*(f"{random.gauss(value, noise):z.{places}f}" for value in point), 1 - 2 * (row % groups)])
    return grid_of(row if labelled else row[:2] for row in rows)


def random_graph(random: Random, links: int) -> Grid:
    """About three links a page, drawn towards the low-numbered pages as links are towards popular ones."""
    pages = max(4, links // 3)
    chosen: dict[tuple[int, int], None] = {}
    while len(chosen) < links:
        source, target = int(pages * random.random()), int(pages * random.random() ** 2)
        if source != target:
            chosen[source + 1, target + 1] = None
    return grid_of([("from", "to"), *sorted(chosen)])


def low_rank_matrix(random: Random, rows: int, noise: float) -> Grid:
    """Two strong directions, and noise."""
    columns = min(rows - 1, 6)
    directions = [(random.gauss(0, 2), random.gauss(0, 1)) for _ in range(columns)]
    weights = [(random.gauss(0, 1), random.gauss(0, 1)) for _ in range(rows)]
    return grid_of([f"{random.gauss(a * p + b * q, noise):z.1f}" for p, q in directions] for a, b in weights)
