"""Kernel functions, and the maps φ behind them. A kernel gives K(x, z) for every row x of X and z of Z."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np

from algorithms.arithmetic import Matrix, Number, Vector, is_exact, like

GAUSSIAN_DEGREE = 12  # Where the Gaussian kernel's endless map is cut off.


@dataclass(frozen=True)
class Monomial:
    """One coordinate of φ: √weight times a product of input coordinates."""

    factors: tuple[int, ...]
    weight: Fraction

    def product(self, X: Matrix) -> Number:
        return X[..., list(self.factors)].prod(axis=-1)


def monomials(features: int, degree: int, scale: Fraction) -> Iterator[Monomial]:
    """The terms of scale · (x·z)^degree, by the multinomial theorem."""
    for factors in combinations_with_replacement(range(features), degree):
        orders = math.factorial(degree) // math.prod(map(math.factorial, Counter(factors).values()))
        yield Monomial(factors, scale * orders)


def squared_distances(X: Matrix, Z: Matrix) -> Matrix:
    # Expanding the square would lose the digits of points far from the origin.
    if len(X) == 1 and Z.shape[1] > 2 and not is_exact(Z):
        return np.einsum("ij,ij->i", offsets := Z - X, offsets)[None]
    return np.asarray(sum(np.subtract.outer(x, z) ** 2 for x, z in zip(X.T, Z.T, strict=True)))


@dataclass(frozen=True)
class Polynomial:
    degree: int
    constant: Fraction = Fraction(1)

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        return X @ Z.T if self is linear else (X @ Z.T + like(X, self.constant)) ** self.degree

    def gram_rows(self, X: Matrix) -> Callable[[int], Vector]:
        return lambda i: self(X[i : i + 1], X)[0]

    def diagonal(self, X: Matrix) -> Vector:
        return ((X * X).sum(axis=1) + like(X, self.constant)) ** self.degree

    def dimension(self, features: int) -> int:
        return math.comb(features + self.degree - (self.constant == 0), self.degree)

    def terms(self, features: int) -> Iterator[Monomial]:
        for k in range(0 if self.constant else self.degree, self.degree + 1):
            yield from monomials(features, k, math.comb(self.degree, k) * self.constant ** (self.degree - k))

    def mapped(self, X: Matrix) -> Matrix:
        """φ of every row, in floats."""
        return np.column_stack([math.sqrt(term.weight) * term.product(X) for term in self.terms(X.shape[1])])


@dataclass(frozen=True)
class Gaussian:
    sigma: Fraction

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        return np.exp(-squared_distances(X, Z) / float(2 * self.sigma**2))

    def gram_rows(self, X: Matrix) -> Callable[[int], Vector]:
        """By expanding the square, which takes one matrix product. Where that cancels, the distance is redone."""
        centred, width = X - np.median(X, axis=0), float(2 * self.sigma**2)
        norms = (centred * centred).sum(axis=1)

        def row(i: int) -> Vector:
            sizes = norms + norms[i]
            squares = sizes - centred @ (2 * centred[i])
            near = np.flatnonzero(squares <= sizes / 1000)
            squares[near] = ((X[near] - X[i]) ** 2).sum(axis=1)
            return np.exp(squares / -width)

        return row

    def diagonal(self, X: Matrix) -> Vector:
        return np.ones(len(X))

    def terms(self, features: int) -> Iterator[Monomial]:
        """The opening terms of exp(x·z/σ²). Every coordinate of φ(x) also carries the factor K(x, 0)."""
        for k in range(GAUSSIAN_DEGREE + 1):
            yield from monomials(features, k, 1 / (math.factorial(k) * self.sigma ** (2 * k)))


Kernel: TypeAlias = Polynomial | Gaussian
linear = Polynomial(1, Fraction(0))
