"""The kernel trick (Li Hang, section 7.3): the map, one inner product both ways, the Gram matrix, and the machine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Vector, denoised, is_exact, like, sqrt
from algorithms.perceptron.separability import overlap
from algorithms.support_vectors.dual import State
from algorithms.support_vectors.kernels import Gaussian, Kernel, Monomial, Polynomial, squared_distances
from algorithms.support_vectors.lagrange import GRAM_CORNER, ONE_BY_ONE
from algorithms.support_vectors.optimum import Watch, optimum

LISTED, SUMMED = 12, 500  # Coordinates of φ that are shown, and that are added up.
TESTED = 200  # Rows of the Gram matrix whose eigenvalues are found.
SOLVED_EXACTLY = 10  # Rows.
BOOKS_KERNEL = Polynomial(2, Fraction(0))


@dataclass(frozen=True)
class Posed:
    separable: bool


@dataclass(frozen=True)
class Expanded:
    terms: Sequence[Monomial]
    dimension: int | None  # None where it is infinite.


@dataclass(frozen=True)
class Mapped:
    i: Index
    phi: Sequence[Number]


@dataclass(frozen=True)
class Lifted:
    coordinates: Indices  # The three of φ that tell the classes apart best, the most telling last.
    edge_on: bool
    points: Matrix = field(repr=False)


@dataclass(frozen=True)
class ByMap:
    products: Vector
    summed: int
    total: Number  # Of the first `summed` products.


@dataclass(frozen=True)
class ByKernel:
    inner: Number  # x·z, or ‖x − z‖² where the kernel is a function of that.
    K: Number


@dataclass(frozen=True)
class OtherMap:
    number: int
    phi_x: Sequence[Number]
    phi_z: Sequence[Number]
    products: Vector
    total: Number


@dataclass(frozen=True)
class Tabulated:
    i: Index
    j: Index
    inner: Number
    row: Vector  # As far as it is shown.
    for_all: bool


@dataclass(frozen=True)
class Spectrum:
    eigenvalues: Vector  # Descending.
    rank: int
    semidefinite: bool


@dataclass(frozen=True)
class Refuted:
    """In any feature space, this would be the squared distance between two points."""

    pair: Indices
    K: Number
    square: Number


@dataclass(frozen=True)
class Trained:
    alpha: Vector
    b: Number
    support: Indices
    state: State = field(repr=False)


@dataclass(frozen=True)
class Raised:
    scores: Vector  # g(xᵢ), a point's height above the separating plane in feature space, times ‖w‖.
    edge_on: bool


@dataclass(frozen=True)
class Scored:
    i: Index
    kernels: Vector  # With each support vector.
    score: Number
    mistakes: int


MapStep = Expanded | Mapped | Lifted | ByMap | OtherMap
Step = Posed | MapStep | ByKernel | Tabulated | Spectrum | Refuted | Trained | Raised | Scored


def kernel_trick(
    X: Matrix, y: Vector, kernel: Kernel | None, pair: tuple[int, int], C: Number, watch: Watch = iter
) -> Iterator[Step]:
    """Without a kernel, the squared distance is tried as one."""
    yield Posed(overlap(X, y) is None)
    if isinstance(kernel, Gaussian):
        X, y = X.astype(float), y.astype(float)
    K, (x, z) = kernel or squared_distances, (X[[i]] for i in pair)
    inner = (lambda A, B: A @ B.T) if isinstance(kernel, Polynomial) else squared_distances
    if kernel:
        yield from by_map(X, y, kernel, pair)
    yield ByKernel(inner(x, z)[0, 0], K(x, z)[0, 0])
    if kernel == BOOKS_KERNEL and X.shape[1] == 2:
        yield from other_maps(x[0], z[0])
    corner, many = X[:GRAM_CORNER], len(X) > ONE_BY_ONE
    for i in range(1 if many else len(X)):
        j = (i + 1) % len(corner)
        yield Tabulated(i, j, inner(X[[i]], X[[j]])[0, 0], K(X[[i]], corner)[0], many)
    yield spectrum(K(X[:TESTED], X[:TESTED]).astype(float))
    if kernel is None:
        far = int(np.argmax(distances := K(x, X)[0]))
        yield Refuted((pair[0], far), distances[far], -2 * distances[far])
    else:
        yield from machine(X, y, kernel, C, pair[0], watch)


def by_map(X: Matrix, y: Vector, kernel: Kernel, pair: tuple[int, int]) -> Iterator[MapStep]:
    terms = list(islice(kernel.terms(X.shape[1]), SUMMED))
    yield Expanded(terms[:LISTED], kernel.dimension(X.shape[1]) if isinstance(kernel, Polynomial) else None)
    ends = X[list(pair)]
    weights, values = like(X, [term.weight for term in terms]), unweighted(ends, kernel, terms)
    yield from (Mapped(i, rooted(weights[:LISTED], row[:LISTED])) for i, row in zip(pair, values, strict=True))
    Phi = unweighted(X.astype(float), kernel, terms[:LISTED]) * np.sqrt(weights[:LISTED].astype(float))
    chosen = most_telling(Phi, y.astype(float))
    yield from (Lifted(chosen, edge_on, Phi[:, chosen]) for edge_on in (False, True))
    products = weights * values[0] * values[1]
    yield ByMap(products[:LISTED], len(terms), products.sum())


def unweighted(X: Matrix, kernel: Kernel, terms: Sequence[Monomial]) -> Matrix:
    """Coordinates of φ without the roots of their weights, and so still rational."""
    values = like(X, np.column_stack([term.product(X) for term in terms]))
    return values * kernel(X, 0 * X[:1]) if isinstance(kernel, Gaussian) else values


def rooted(weights: Vector, values: Vector) -> list[Number]:
    if not is_exact(values):
        return (np.sqrt(weights) * values).tolist()
    return [sqrt(weight * value**2, value < 0) for weight, value in zip(weights, values, strict=True)]


def most_telling(Phi: Matrix, y: Vector) -> tuple[int, ...]:
    """Up to three columns, each the best addition to a least-squares fit of the labels."""
    rest = (Phi - Phi[0]) / np.maximum(np.ptp(Phi, axis=0), 1e-300)
    rest, chosen = rest - rest.mean(axis=0), list[int]()
    for _ in range(min(3, Phi.shape[1])):
        size = (rest * rest).sum(axis=0)
        gain = np.where(size > 1e-9, (y @ rest) ** 2 / np.maximum(size, 1e-9), -1.0).round(9)
        gain[chosen] = -2
        chosen.append(best := int(np.argmax(gain)))
        rest = rest - np.outer(rest[:, best], rest[:, best] @ rest) / max(size[best], 1e-9)
    return (*sorted(chosen[1:]), chosen[0])


def other_maps(x: Vector, z: Vector) -> Iterator[OtherMap]:
    """The second and third maps of example 7.3."""
    turned = np.array([[a * a - b * b, 2 * a * b, a * a + b * b] for a, b in (x, z)])
    doubled = np.array([[a * a, a * b, a * b, b * b] for a, b in (x, z)])
    for number, values, weight in ((2, turned, Fraction(1, 2)), (3, doubled, Fraction(1))):
        weights = like(x, [weight] * values.shape[1])
        products = weights * values[0] * values[1]
        yield OtherMap(number, rooted(weights, values[0]), rooted(weights, values[1]), products, products.sum())


def spectrum(gram: Matrix) -> Spectrum:
    values = np.linalg.eigvalsh(gram)[::-1]
    values = denoised(values, np.abs(values).max())
    return Spectrum(values, int(np.count_nonzero(values)), bool(values[-1] >= 0))


def machine(X: Matrix, y: Vector, kernel: Kernel, C: Number, i: int, watch: Watch) -> Iterator[Step]:
    if len(X) > SOLVED_EXACTLY:
        X, y = X.astype(float), y.astype(float)
    state = optimum(X, y, C, kernel, watch)
    scores = denoised(state.E + y, 1e3)
    yield Trained(state.alpha, state.b, state.support, state)
    yield from (Raised(scores, edge_on) for edge_on in (False, True))
    yield Scored(i, kernel(X[[i]], X[list(state.support)])[0], scores[i], int((y * scores <= 0).sum()))
