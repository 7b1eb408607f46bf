"""Seeded functions, each both as a learner would type it and in Python."""

import numpy as np


def smooth_bowl(seed):
    """The settings f and start of a strictly convex function that is not quadratic, and the function."""
    random = np.random.default_rng(seed)
    a, b, c, u, v = random.integers(1, 5, 5).tolist()
    text = f"{a}(x1 - {u})^2 + {b}(x2 + {v})^2 + x1x2 + exp((x1 - x2)/{c + 1})"

    def f(x):
        return a * (x[0] - u) ** 2 + b * (x[1] + v) ** 2 + x[0] * x[1] + np.exp((x[0] - x[1]) / (c + 1))

    return {"f": text, "start": ", ".join(map(str, random.integers(-4, 5, 2)))}, f
