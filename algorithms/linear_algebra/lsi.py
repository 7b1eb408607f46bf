"""Latent semantic indexing (Li Hang, section 17.2), with a query folded in."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from algorithms.arithmetic import Index, IndexArray, Matrix, Vector
from algorithms.bag_of_words import Bags, Words, bags_of
from algorithms.linear_algebra.spectrum import as_floats, signed
from algorithms.linear_algebra.svd import factorise

DENSE_WORK = 3e7  # Up to so many operations, the whole SVD is quicker than finding its leading part.
ONE_BY_ONE, SAMPLES = 12, 3  # With more documents than the first, only the second get steps of their own.
CONCEPTS = 4  # That get steps of their own.
NOISE = 1e-7  # Of a singular value or a coordinate, beside the size of what it comes from.


@dataclass(frozen=True)
class Space:
    X: Bags
    sigma: Vector  # All the singular values or, of a large matrix, the leading ones.
    U: Matrix  # Its first k columns.
    Y: Matrix  # ΣₖVₖᵀ, a column for each document.


@dataclass(frozen=True)
class Counted:
    words: int
    documents: int
    nonzero: int
    counts: Bags = field(repr=False)


@dataclass(frozen=True)
class Weighted:
    idf: Vector


@dataclass(frozen=True)
class Matched:
    """The query against the documents, word for word."""

    q: dict[str, float]
    unknown: Words
    cosines: Vector
    products: Vector = field(repr=False)
    lengths: Vector = field(repr=False)


@dataclass(frozen=True)
class Decomposed:
    sigma: Vector
    space: Space = field(repr=False)


@dataclass(frozen=True)
class Concept:
    i: Index
    sigma: float
    u: Vector
    v: Vector


@dataclass(frozen=True)
class Truncated:
    k: int
    squared_norm: float
    share: float
    error: float
    unique: bool  # Not where σₖ ties with the next.


@dataclass(frozen=True)
class Placed:
    j: Index
    y: Vector


@dataclass(frozen=True)
class Folded:
    y: Vector
    scaled: Vector  # Σₖ⁻¹Uₖᵀq, which goes with the columns of Vₖᵀ instead.


@dataclass(frozen=True)
class Compared:
    j: Index
    product: float
    lengths: tuple[float, float]
    cosine: float


@dataclass(frozen=True)
class Ranked:
    cosines: Vector
    order: IndexArray
    shares_words: Vector


@dataclass(frozen=True)
class Related:
    """One word's neighbours in the concept space."""

    word: Index
    cosines: Vector = field(repr=False)
    order: IndexArray = field(repr=False)
    together: Vector = field(repr=False)  # Per word, the documents that have both.
    stranger: Index | None  # The nearest word that it never meets.
    cosine: float | None


Step = Counted | Weighted | Matched | Decomposed | Concept | Truncated | Placed | Folded | Compared | Ranked | Related


def lsi(counts: Bags, query: Words, k: int, tf_idf: bool) -> Iterator[Step]:
    words, n = list(counts.vocabulary), counts.size
    yield Counted(len(words), n, len(counts.count), counts)
    X, asked = counts, bags_of([query], counts.vocabulary)
    if tf_idf:
        idf = inverse_frequencies(counts)
        X, asked = weighted(X, idf), weighted(asked, idf)
        yield Weighted(idf)
    q = asked.block(range(len(words)), [0])[:, 0].astype(float)
    products, lengths = X.per_text(X.count * q[X.word]), np.sqrt(X.per_text(X.count**2))
    unknown = [word for word in dict.fromkeys(query) if word not in counts.vocabulary]
    plain = cosines(products, lengths * np.linalg.norm(q))
    yield Matched({words[i]: q[i] for i in asked.word}, unknown, plain, products, lengths)

    sigma, U, V = leading(X, k)
    k = U.shape[1]
    space = Space(X, sigma, U, cleaned(sigma[:k, None] * V.T, lengths))
    yield Decomposed(sigma, space)
    yield from (Concept(i, sigma[i], U[:, i], V[:, i]) for i in range(min(k, CONCEPTS)))
    whole, kept = np.sum(lengths**2), np.sum(sigma[:k] ** 2)
    next_value = sigma[k] if k < len(sigma) else 0
    error = math.sqrt(max(whole - kept, next_value**2)) if next_value else 0.0
    yield Truncated(k, whole, min(kept / whole, 1.0), error, bool(sigma[k - 1] - next_value > NOISE * sigma[0]))
    yield from (Placed(j, space.Y[:, j]) for j in range(n if n <= ONE_BY_ONE else SAMPLES))

    y = cleaned(U.T @ q, np.linalg.norm(q))
    yield Folded(y, y / sigma[:k])
    if y.any():
        yield from rank(space, y, counts.per_text(np.isin(counts.word, asked.word)) > 0)
        yield related(space, counts, next(counts.vocabulary[word] for word in query if word in counts.vocabulary))


def document_frequencies(counts: Bags) -> Vector:
    return np.bincount(counts.word, minlength=len(counts.vocabulary))


def inverse_frequencies(counts: Bags) -> Vector:
    return np.log(counts.size / np.maximum(document_frequencies(counts), 1))


def weighted(counts: Bags, idf: Vector) -> Bags:
    return replace(counts, count=counts.count / counts.per_text(counts.count)[counts.text] * idf[counts.word])


def leading(X: Bags, k: int) -> tuple[Vector, Matrix, Matrix]:
    """Singular values, and the first k columns of U and V: fewer, if the rank is lower."""
    m, n = len(X.vocabulary), X.size
    if m * n * min(m, n) <= DENSE_WORK or min(m, n) <= k + 10:
        factors = factorise(X.block(range(m), range(n)).astype(float), thin=True)
        sigma, U, V = np.array(factors.sigma), as_floats(factors.u[:k]), as_floats(factors.v[:k])
    else:
        sigma, U, V = sparse_svd(X, max(k + 1, 6))
    sigma[sigma <= NOISE * sigma[0]] = 0
    k = min(k, int(np.count_nonzero(sigma)))
    return sigma, cleaned(U[:, :k], 1e-5), cleaned(V[:, :k], 1e-5)


def sparse_svd(X: Bags, count: int) -> tuple[Vector, Matrix, Matrix]:
    # Slow to import, and only large collections need it.
    from scipy.sparse import csr_array, linalg  # type: ignore[import-untyped]

    A = csr_array((X.count.astype(float), (X.word, X.text)), (len(X.vocabulary), X.size))
    U, sigma, Vt = linalg.svds(A, count, v0=np.random.default_rng(0).normal(size=min(A.shape)))
    order = np.argsort(-sigma)
    V = np.column_stack([signed(v) for v in Vt[order]])
    return sigma[order], U[:, order] * np.sign(np.sum(V * Vt[order].T, axis=0)), V


def cleaned(values: Matrix, size: Vector | float | np.floating) -> Matrix:
    """Rounding error has a direction too, and would get a cosine."""
    return np.where(np.abs(values) <= NOISE * size, 0.0, values)


def cosines(products: Vector, lengths: Vector) -> Vector:
    """0 for a vector of no length. Rounded, so that noise decides no tie."""
    return np.round(products / np.where(lengths > 0, lengths, 1), 10) + 0.0


def rank(space: Space, y: Vector, shares_words: Vector) -> Iterator[Compared | Ranked]:
    products, lengths, length = y @ space.Y, np.linalg.norm(space.Y, axis=0), float(np.linalg.norm(y))
    alike = cosines(products, lengths * length)
    order = np.argsort(-alike, kind="stable")
    for j in range(len(order)) if len(order) <= ONE_BY_ONE else sorted(order[:SAMPLES].tolist()):
        yield Compared(j, products[j] if alike[j] else 0.0, (length, lengths[j]), alike[j])
    yield Ranked(alike, order, shares_words)


def word_points(space: Space) -> Matrix:
    """UₖΣₖ, a row for each word."""
    return space.U * space.sigma[: space.U.shape[1]]


def related(space: Space, counts: Bags, word: int) -> Related:
    points = word_points(space)
    lengths = np.linalg.norm(points, axis=1)
    alike = cosines(points @ points[word], lengths * lengths[word])
    together = np.bincount(counts.word[np.isin(counts.text, counts.text[counts.word == word])], minlength=len(points))
    order = np.lexsort((-lengths.round(10), -alike))
    order = order[order != word]
    stranger = next(iter(order[(together[order] == 0) & (alike[order] > 0)].tolist()), None)
    return Related(word, alike, order, together, stranger, None if stranger is None else alike[stranger])
