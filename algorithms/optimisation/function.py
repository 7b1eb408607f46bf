"""A typed formula as an objective. Its tree is walked, and no text is ever run."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, assert_never

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, is_exact
from algorithms.optimisation.expression import (
    Call,
    Expression,
    Named,
    Power,
    Product,
    Sum,
    Variable,
    degree,
    derivative,
    parts_of,
)
from algorithms.optimisation.objective import Halt, Objective

Evaluator = Callable[[Sequence[Any]], Any]
EXACT_DEGREE = 12  # Beyond it, fractions are too long to read after one step.
# Each function for one number, and for an array.
FUNCTIONS: dict[str, tuple[Callable[[float], float], Callable[[Any], Any]]] = {
    "sin": (math.sin, np.sin),
    "cos": (math.cos, np.cos),
    "tan": (math.tan, np.tan),
    "arctan": (math.atan, np.arctan),
    "sinh": (math.sinh, np.sinh),
    "cosh": (math.cosh, np.cosh),
    "tanh": (math.tanh, np.tanh),
    "exp": (math.exp, np.exp),
    "ln": (math.log, np.log),
    "sqrt": (math.sqrt, np.sqrt),
    "abs": (abs, np.abs),
    "sign": (lambda u: float(np.sign(u)), np.sign),
}


@dataclass(frozen=True, eq=False)
class Arithmetic:
    number: Callable[[Any], Any]
    power: Callable[[Any, Any], Any]
    functions: Mapping[str, Callable[[Any], Any]]


FRACTIONS = Arithmetic(Fraction, pow, {})
FLOATS = Arithmetic(float, math.pow, {name: pair[0] for name, pair in FUNCTIONS.items()})
ARRAYS = Arithmetic(np.float64, np.power, {name: pair[1] for name, pair in FUNCTIONS.items()})


def evaluator(expression: Expression, arithmetic: Arithmetic) -> Evaluator:
    match expression:
        case Fraction() | Named():
            value = arithmetic.number(getattr(math, expression.name) if isinstance(expression, Named) else expression)
            return lambda x: value
        case Variable(j):
            return lambda x: x[j]
        case Sum(terms):
            parts = [evaluator(part, arithmetic) for part in terms]
            return lambda x: sum([part(x) for part in parts])
        case Product(coefficient, factors):
            parts, first = [evaluator(part, arithmetic) for part in factors], arithmetic.number(coefficient)
            return lambda x: math.prod([part(x) for part in parts], start=first)
        case Power(_, exponent):
            base, up, raised = evaluator(expression.base, arithmetic), evaluator(exponent, arithmetic), arithmetic.power
            if isinstance(exponent, Fraction) and exponent.denominator > 1 and exponent.denominator % 2:
                # An odd root of a negative number is real.
                sign, odd = arithmetic.functions["sign"], exponent.numerator % 2
                return lambda x: sign(u := base(x)) ** odd * raised(abs(u), up(x))
            return lambda x: raised(base(x), up(x))
        case Call(name, argument):
            outer, inner = arithmetic.functions[name], evaluator(argument, arithmetic)
            return lambda x: outer(inner(x))
        case _:
            assert_never(expression)


class Function(Objective):
    def __init__(self, expression: Expression, dimension: int) -> None:
        self.expression, self.dimension = expression, dimension
        self.quadratic = degree(expression) <= 2
        self.rational = degree(expression, dividing=True) <= EXACT_DEGREE  # Whether x may be in fractions.
        self.smooth = not any(isinstance(part, Call) and part.name == "abs" for part in parts_of(expression))
        self.first = [derivative(expression, j) for j in range(dimension)]
        self.evaluators: dict[tuple[int, bool], list[Evaluator]] = {}

    @cached_property
    def second(self) -> list[Expression]:
        """The Hessian, row by row."""
        pairs = [(i, j) for i in range(self.dimension) for j in range(self.dimension)]
        upper = {(i, j): derivative(self.first[i], j) for i, j in pairs if i <= j}
        return [upper[min(pair), max(pair)] for pair in pairs]

    def derivatives(self, order: int, x: Vector) -> list[Number]:
        key = order, is_exact(x)
        try:
            if key not in self.evaluators:
                formulas = self.second if order == 2 else self.first if order else [self.expression]
                self.evaluators[key] = [evaluator(formula, FRACTIONS if key[1] else FLOATS) for formula in formulas]
            point = x.tolist()
            values = [evaluate(point) for evaluate in self.evaluators[key]]
        except (ValueError, ZeroDivisionError):
            raise Halt("undefined", x) from None
        except OverflowError:
            raise Halt("diverged", x) from None
        if not all(abs(value) < 10**100 for value in values):
            raise Halt("diverged", x)
        return values

    def value(self, x: Vector) -> Number:
        return self.derivatives(0, x)[0]

    def gradient(self, x: Vector) -> Vector:
        return np.array(self.derivatives(1, x), dtype=x.dtype)

    def hessian(self, x: Vector) -> Matrix:
        return np.array(self.derivatives(2, x), dtype=x.dtype).reshape(self.dimension, -1)

    @cached_property
    def over_arrays(self) -> Evaluator:
        return evaluator(self.expression, ARRAYS)

    def heights(self, points: Matrix) -> Vector:
        """f at every row, in floats. NaN outside the domain."""
        with np.errstate(all="ignore"):
            values = self.over_arrays(list(points.T)) + np.zeros(len(points))
            return np.where(np.abs(values) < 1e100, values, np.nan)
