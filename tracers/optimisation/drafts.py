"""Functions for fresh problems."""

from collections.abc import Iterable
from fractions import Fraction
from random import Random

from algorithms.optimisation.objective import State


def polynomial(terms: Iterable[tuple[int, str]]) -> str:
    """Coefficients and what they multiply, written as a person would."""
    parts = (f"{'-' if c < 0 else '+'} {'' if abs(c) == 1 and of else abs(c)}{of}" for c, of in terms if c)
    return " ".join(parts).removeprefix("+ ")


def bowl(random: Random, tilted: bool = True) -> dict[str, str]:
    """The settings f and start, for a convex quadratic whose minimum has whole coordinates."""
    a, c = random.randint(1, 4), random.randint(1, 4)
    b = random.choice([b for b in range(-4, 5) if b and b * b < 4 * a * c]) if tilted else 0
    u, v = random.randint(-3, 3), random.randint(-3, 3)
    terms = [(a, "x1^2"), (b, "x1x2"), (c, "x2^2"), (-2 * a * u - b * v, "x1"), (-2 * c * v - b * u, "x2")]
    return {"f": polynomial(terms), "start": f"{u + random.randint(-3, 3)}, {v + random.randint(-3, 3)}"}


def tidy(states: Iterable[State], largest: int) -> bool:
    """No coordinate has a denominator beyond the largest."""
    return all(isinstance(value, Fraction) and value.denominator <= largest for state in states for value in state.x)
