"""A formula's tree as LaTeX, in its variables or with numbers in their place."""

from collections.abc import Sequence
from fractions import Fraction
from typing import assert_never

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.optimisation.expression import (
    Call,
    Expression,
    Named,
    Power,
    Product,
    Sum,
    Variable,
    power,
    size,
    split,
    term,
)
from algorithms.optimisation.function import Function
from tracers.kit.phrases import Factor, Joined, Lit, Say, Tex, Value

LEGIBLE = 45  # Nodes in a formula that fits on a line.
CALLS = {
    "sqrt": r"\sqrt{@u}",
    "abs": r"\left|@u\right|",
    "exp": "e^{@u}",
    "sign": r"\operatorname{sign}\left(@u\right)",
}


def variable(j: int, dimension: int) -> Tex:
    return Tex("x" if dimension == 1 else f"x_{j + 1}")


def plain(values: Vector | Matrix) -> Value:
    """With one variable, vectors and matrices are just numbers."""
    return values.item() if values.size == 1 else values


def precise(values: Vector, digits: int = 10) -> Value:
    """A point with more digits than usual, unless its fractions are short."""

    def written(value: Number) -> Value:
        short = isinstance(value, Fraction) and max(value.denominator, abs(value.numerator) // 100) < 100_000
        return (
            value if short or not 1e-4 <= abs(value) < 10 ** min(digits - 1, 9) else Tex(f"{float(value):.{digits}g}")
        )

    return written(values[0]) if len(values) == 1 else tuple(map(written, values))


def shown(template: str, /, **slots: Value) -> Say:
    """A displayed formula with no sentence of its own."""
    return Say("descent_formula", line=Tex(template, **slots))


def partial(j: int, dimension: int) -> Tex:
    return Tex("f'(x)" if dimension == 1 else rf"\partial f / \partial x_{j + 1}")


def slopes(function: Function, x: Vector, g: Vector) -> list[Say]:
    """The gradient at x, one partial derivative to a line."""
    return [
        shown("@name = @working", name=partial(j, len(x)), working=worked(function.first[j], x, g[j]))
        for j in range(len(x))
    ]


def factor(values: Vector | Matrix) -> Value:
    return Factor(values.item()) if values.size == 1 else values


def symbolic(expression: Expression, dimension: int) -> Value:
    return Writer([variable(j, dimension) for j in range(dimension)], r" \, ").write(expression)


def worked(expression: Expression, x: Vector, value: Value, symbols: bool = True) -> Value:
    """In symbols, then with the numbers, then the value; as much of that as says something and fits."""
    length, forms = size(expression), []
    if symbols and not isinstance(expression, Fraction) and length <= LEGIBLE / 2:
        forms.append(symbolic(expression, len(x)))
    if 1 < length <= LEGIBLE:
        forms.append(Writer(list(x)).write(expression))
    return Joined(" = ", (*forms, Lit(value)))


def bracketed(value: Value) -> Tex:
    return Tex(r"\left(@inside\right)", inside=value)


class Writer:
    def __init__(self, variables: Sequence[Value], times: str = r" \times ") -> None:
        self.variables, self.times = variables, times

    def write(self, expression: Expression) -> Value:
        match expression:
            case Fraction():
                return expression
            case Named(name):
                return Tex(r"\pi " if name == "pi" else "e")
            case Variable(j):
                return self.variables[j]
            case Sum(terms):
                pieces = [self.write(terms[0])]
                for coefficient, factors in map(split, terms[1:]):
                    pieces += [Tex("-" if coefficient < 0 else "+"), self.factor(term(abs(coefficient), factors))]
                return Joined(" ", tuple(pieces))
            case Power(base, exponent) if not is_divisor(expression):
                return Tex("{@base}^{@exponent}", base=self.base(base), exponent=self.write(exponent))
            case Product() | Power():
                return self.product(*split(expression))
            case Call(name, argument):
                return Tex(CALLS.get(name, rf"\{name}\left(@u\right)"), u=self.write(argument))
            case _:
                assert_never(expression)

    def factor(self, expression: Expression) -> Value:
        written = self.write(expression)
        if isinstance(expression, Sum) or (isinstance(expression, Product) and expression.coefficient < 0):
            return bracketed(written)
        return Factor(written) if isinstance(expression, Variable | Fraction) else written

    def base(self, expression: Expression) -> Value:
        written = self.write(expression)
        if isinstance(expression, Variable | Fraction):
            return Factor(written, base=True)
        return written if isinstance(expression, Named) else bracketed(written)

    def product(self, coefficient: Fraction, factors: Sequence[Expression]) -> Value:
        above = [factor for factor in factors if not is_divisor(factor)]
        below = [power(f.base, -split(f.exponent)[0]) for f in factors if isinstance(f, Power) and is_divisor(f)]
        if below:
            top, bottom = Fraction(abs(coefficient.numerator)), Fraction(coefficient.denominator)
            body: Value = Tex(
                r"\frac{@top}{@bottom}",
                top=self.write(term(top, tuple(above))),
                bottom=self.write(term(bottom, tuple(below))),
            )
        else:
            shown = [*[abs(coefficient)] * (abs(coefficient) != 1), *above]
            # 3 · 2^x must not read as 32^x.
            numbers = sum(isinstance(f.base if isinstance(f, Power) else f, Fraction) for f in shown)
            body = Joined(r" \times " if numbers > 1 else self.times, tuple(map(self.factor, shown)))
        return Tex("-@body", body=body) if coefficient < 0 else body


def is_divisor(expression: Expression) -> bool:
    return isinstance(expression, Power) and isinstance(expression.exponent, Fraction) and expression.exponent < 0
