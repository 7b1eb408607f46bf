"""An eigenproblem as it is written out on paper. The words are in assets/words/common/eigenproblem.toml."""

from collections.abc import Sequence
from itertools import combinations, groupby

import numpy as np

from algorithms.arithmetic import Matrix, Number, is_exact
from algorithms.linear_algebra.spectrum import Unit
from tracers.kit.phrases import Factor, Lit, Say, Tex, Value, combination, joined, product, total
from tracers.linear_algebra.blocks import abridged, lambda_minus, polynomial


def expansion(letter: str, A: Matrix, coefficients: Sequence[Number]) -> Say:
    """det(λI − A), by the way that suits the matrix."""
    slots: dict[str, Value] = {"A": Tex(letter), "polynomial": Lit(polynomial(coefficients))}
    if len(A) == 2:
        (p, b), (c, q) = lambda_minus(A)
        cross = Tex("{@b}^2", b=Factor(b, True)) if b == c else product(b, c)
        return Say("determinant_2", p=p, q=q, cross=cross, **slots)
    if not np.tril(A, -1).any() or not np.triu(A, 1).any():
        return Say("determinant_triangular", factors=factored(A.diagonal().tolist()), **slots)
    if len(A) > 3:
        return Say("determinant_long", **slots)
    minors = total(Factor(A[i, i] * A[j, j] - A[i, j] * A[j, i]) for i, j in combinations(range(3), 2))
    trace = total(map(Factor, A.diagonal()))
    return Say("determinant_3", trace=trace, minors=minors, det=Factor(-coefficients[3]), **slots)


def factored(roots: Sequence[Number]) -> Value:
    def factor(root: Number, count: int) -> Tex:
        return Tex(("(@p)" if root else "@p") + f"^{count}" * (count > 1), p=polynomial([1, -root]))

    return joined(" ", (factor(root, len(list(same))) for root, same in groupby(roots)))


def solution(coefficients: Sequence[Number], real: Sequence[Number], shown: Sequence[Value] = ()) -> Say:
    """The polynomial's roots, from their `real` parts. `shown` writes them out where some are complex."""
    roots = Lit(joined(r",\ ", shown or real, 8))
    if len(coefficients) == 3:
        _, b, c = coefficients
        under = b * b - 4 * c if is_exact(c) else (real[0] - real[1]) ** 2  # Rounding must not make it negative.
        return Say("roots_quadratic", minus=-b, b=Factor(b, True), c=Factor(c), under=under, roots=roots)
    if all(map(is_exact, real)):
        return Say("roots_factored", factors=factored(real), roots=roots)
    return Say("roots_numerical", roots=roots)


def equations(rows: Matrix, letter: str = "x") -> Value:
    """Each row times the unknown vector is 0."""
    unknowns = [f"{letter}^{{({j + 1})}}" for j in range(rows.shape[1])]
    return joined(r", \quad ", (Tex("@left = 0", left=combination(row, unknowns)) for row in rows), 4)


def normalising(name: Value, unit: Unit, rows: Matrix, letter: str = "x") -> list[Say]:
    """From the equations `rows`, where there are any, to a solution, and on to length 1."""
    x, entries = unit.direction, Lit(abridged(unit.entries()))
    solvable = len(rows) > 0
    if solvable and not is_exact(x):
        x = x / np.abs(x).max()  # As on paper: set one unknown to 1.
    slots = {"name": name, "letter": Tex(letter), "x": x, "entries": entries}
    solving = [Say("solving", equations=equations(rows, letter), take=Say("solving_take"), **slots)] * solvable
    if x @ x == 1 or not (solvable or is_exact(x)):
        return [*solving, Say("unit_already", **slots)]
    return [*solving, Say("unit_scaled", norm2=x @ x, **slots)]
