"""Formulas as trees, and their derivatives. The builders tidy as they go, keeping terms in the order written."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never


@dataclass(frozen=True)
class Named:
    name: str  # "pi" or "e"


@dataclass(frozen=True)
class Variable:
    j: int


@dataclass(frozen=True)
class Sum:
    terms: tuple["Expression", ...]


@dataclass(frozen=True)
class Product:
    coefficient: Fraction
    factors: tuple["Expression", ...]  # A divisor is a negative power.


@dataclass(frozen=True)
class Power:
    base: "Expression"
    exponent: "Expression"


@dataclass(frozen=True)
class Call:
    name: str
    argument: "Expression"


Expression = Fraction | Named | Variable | Sum | Product | Power | Call
ZERO, ONE, MINUS = Fraction(0), Fraction(1), Fraction(-1)


def split(expression: Expression) -> tuple[Fraction, tuple[Expression, ...]]:
    """A term's coefficient, and its other factors."""
    if isinstance(expression, Product):
        return expression.coefficient, expression.factors
    return (expression, ()) if isinstance(expression, Fraction) else (ONE, (expression,))


def term(coefficient: Fraction, factors: tuple[Expression, ...]) -> Expression:
    if not (coefficient and factors):
        return coefficient
    return factors[0] if coefficient == 1 and len(factors) == 1 else Product(coefficient, factors)


def add(*parts: Expression) -> Expression:
    like: dict[tuple[Expression, ...], Fraction] = {}
    for part in parts:
        for coefficient, factors in map(split, part.terms if isinstance(part, Sum) else (part,)):
            like[factors] = like.get(factors, ZERO) + coefficient
    terms = tuple(term(coefficient, factors) for factors, coefficient in like.items() if coefficient)
    return Sum(terms) if len(terms) > 1 else terms[0] if terms else ZERO


def multiply(*parts: Expression, cancel: bool = True) -> Expression:
    """Whole powers of one base are merged. Without `cancel`, x/x stays, and so stays undefined at 0."""
    total, powers = ONE, dict[tuple[Expression, bool], Fraction]()
    for coefficient, factors in map(split, parts):
        total *= coefficient
        for factor in factors:
            base, times = factor, ONE
            if isinstance(factor, Power) and (whole := whole_exponent(factor)) is not None:
                base, times = factor.base, Fraction(whole)
            key = base, cancel or times > 0
            powers[key] = powers.get(key, ZERO) + times
    merged = (base if times == 1 else Power(base, times) for (base, _), times in powers.items() if times)
    return term(total, tuple(sorted(merged, key=reading_order)))


def reading_order(factor: Expression) -> tuple[int, int]:
    """π first, then variables, then brackets, then functions."""
    base = factor.base if isinstance(factor, Power) and isinstance(factor.exponent, Fraction) else factor
    return (1, base.j) if isinstance(base, Variable) else ({Named: 0, Fraction: 0, Sum: 2}.get(type(base), 3), 0)


def power(base: Expression, exponent: Expression) -> Expression:
    if isinstance(exponent, Fraction):
        if exponent in (0, 1):
            return base if exponent else ONE
        if isinstance(base, Fraction) and exponent.denominator == 1:
            return base**exponent.numerator
    return Call("exp", exponent) if base == Named("e") else Power(base, exponent)


def whole_exponent(raised: Power) -> int | None:
    exponent = raised.exponent
    return exponent.numerator if isinstance(exponent, Fraction) and exponent.denominator == 1 else None


def derivative(expression: Expression, j: int) -> Expression:
    match expression:
        case Fraction() | Named():
            return ZERO
        case Variable():
            return ONE if expression.j == j else ZERO
        case Sum(terms):
            return add(*(derivative(part, j) for part in terms))
        case Product(coefficient, factors):
            slopes = [(i, derivative(factor, j)) for i, factor in enumerate(factors)]
            return add(*(spread(coefficient, *factors[:i], slope, *factors[i + 1 :]) for i, slope in slopes if slope))
        case Power(base, exponent):
            along, up = derivative(base, j), derivative(exponent, j)
            return add(
                multiply(exponent, power(base, add(exponent, MINUS)), along) if along else ZERO,
                multiply(Call("ln", base), expression, up) if up else ZERO,
            )
        case Call():
            inner = derivative(expression.argument, j)
            return multiply(inner, outer_derivative(expression)) if inner else ZERO
        case _:
            assert_never(expression)


def spread(coefficient: Fraction, *factors: Expression) -> Expression:
    """A product, multiplied out if it is a number times a sum of several products."""
    if len(factors) == 1 and isinstance(whole := factors[0], Sum) and coefficient != 1:
        return add(*(multiply(coefficient, part) for part in whole.terms))
    return multiply(coefficient, *factors)


def outer_derivative(call: Call) -> Expression:
    u = call.argument
    match call.name:
        case "sin":
            return Call("cos", u)
        case "cos":
            return multiply(MINUS, Call("sin", u))
        case "tan":
            return power(Call("cos", u), Fraction(-2))
        case "arctan":
            return power(add(ONE, power(u, Fraction(2))), MINUS)
        case "sinh":
            return Call("cosh", u)
        case "cosh":
            return Call("sinh", u)
        case "tanh":
            return add(ONE, multiply(MINUS, call, call))
        case "exp":
            return call
        case "ln":
            return power(u, MINUS)
        case "sqrt":
            return multiply(ONE / 2, power(call, MINUS))
        case "abs":
            return Call("sign", u)
    return ZERO  # Of sign.


def parts_of(expression: Expression) -> Iterator[Expression]:
    """Every node of the tree."""
    yield expression
    match expression:
        case Sum(parts):
            pass
        case Product(coefficient, factors):
            parts = (coefficient, *factors)
        case Power(base, exponent):
            parts = (base, exponent)
        case Call(_, argument):
            parts = (argument,)
        case _:
            return
    for part in parts:
        yield from parts_of(part)


def size(expression: Expression) -> int:
    return sum(1 for _ in parts_of(expression))


def degree(expression: Expression, dividing: bool = False) -> float:
    """Of a polynomial with rational coefficients, or with `dividing` of a ratio of two. Otherwise infinite."""
    match expression:
        case Fraction() | Variable():
            return isinstance(expression, Variable)
        case Sum(terms):
            return max(degree(part, dividing) for part in terms)
        case Product(_, factors):
            return sum(degree(part, dividing) for part in factors)
        case Power(base) if (whole := whole_exponent(expression)) and (dividing or whole > 0):
            return abs(whole) * degree(base, dividing)
    return math.inf
