"""The string kernel of gapped subsequences (Li Hang, section 7.3.3)."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, islice

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Vector, is_exact, sqrt

ALL_SHARED, SOME_SHARED = 20, 8  # With more shared subsequences than the first, only the second are worked out.
OCCURRENCES = 4  # How many of a subsequence are listed.
GRAM_STRINGS = 30
BATCH_CELLS = 250_000
DIGIT = 2**128  # Larger than any coefficient for strings of hand size.

Polynomial = dict[int, int]  # Each power of λ, with its coefficient.


@dataclass(frozen=True)
class Amount:
    value: Number
    polynomial: Polynomial | None  # In an exact run.


@dataclass(frozen=True)
class Started:
    choices: tuple[int, int]  # Ways to pick n positions of s, and of t.
    shared: Sequence[str]
    complete: bool  # Whether those are all that the two share.


@dataclass(frozen=True)
class Weighed:
    """One entry of a string's feature vector."""

    occurrences: Sequence[Indices]  # The first few.
    count: int
    phi: Amount


@dataclass(frozen=True)
class Shared:
    u: str
    in_s: Weighed
    in_t: Weighed
    product: Amount


@dataclass(frozen=True)
class Summed:
    total: Amount


@dataclass(frozen=True)
class Extended:
    length: int
    E: Matrix  # The weight of the matching pairs of this length that end at each s(i) and t(j).
    total: Amount
    polynomials: Sequence[Sequence[Polynomial]] | None = field(repr=False)


@dataclass(frozen=True)
class Measured:
    row: Index
    itself: Amount


@dataclass(frozen=True)
class Normalised:
    cosine: Number | None  # None where a string is shorter than n.


@dataclass(frozen=True)
class Tabulated:
    gram: Matrix


@dataclass(frozen=True)
class Ranked:
    """Every string against s."""

    kernels: Vector
    own: Vector  # Each string's kernel with itself.
    cosines: Sequence[Number]  # 0 for a string shorter than n.
    order: Indices  # Of the others, the most alike first.


Step = Started | Shared | Summed | Extended | Measured | Normalised | Tabulated | Ranked


def string_kernel(strings: Sequence[str], pair: tuple[int, int], n: int, lam: Number) -> Iterator[Step]:
    s, t = (strings[row] for row in pair)
    shared = list(islice(shared_subsequences(s, t, n), ALL_SHARED + 1))
    complete = len(shared) <= ALL_SHARED
    if not complete:  # Those without gaps weigh most, so they make the best samples.
        runs = [u for i in range(len(s) - n + 1) if (u := s[i : i + n]) in t]
        shared = list(dict.fromkeys(runs + shared))[:SOME_SHARED]
    yield Started((math.comb(len(s), n), math.comb(len(t), n)), shared, complete)
    for u in shared:
        yield compare(u, s, t, lam)
    if complete:
        yield Summed(amount(lambda x: sum(phi(u, s, x) * phi(u, t, x) for u in shared), lam))
    for length, (E,) in enumerate(endings([(s, t)], n, DIGIT if is_exact(lam) else lam), 1):
        yield extended(length, E, lam)
    own = [kernel(string, string, n, lam) for string in (s, t)]
    yield from map(Measured, pair, own)
    yield Normalised(cosine(kernel(s, t, n, lam).value, own[0].value, own[1].value))
    if 2 < len(strings) <= GRAM_STRINGS:
        yield Tabulated(gram(strings, n, lam))
    if len(strings) > 2:
        yield ranked(strings, pair[0], n, lam)


def shared_subsequences(s: str, t: str, n: int) -> Iterator[str]:
    """In alphabetical order."""
    longest = [[0] * (len(t) + 1) for _ in range(len(s) + 1)]  # That s[i:] and t[j:] share. It rules out dead ends.
    for i in reversed(range(len(s))):
        for j in reversed(range(len(t))):
            longest[i][j] = longest[i + 1][j + 1] + 1 if s[i] == t[j] else max(longest[i + 1][j], longest[i][j + 1])

    def continuations(u: str, i: int, j: int) -> Iterator[str]:
        if len(u) == n:
            yield u
        elif len(u) + longest[i][j] >= n:
            for letter in sorted(set(s[i:]) & set(t[j:])):
                yield from continuations(u + letter, s.index(letter, i) + 1, t.index(letter, j) + 1)

    return continuations("", 0, 0)


def occurrences(u: str, s: str, start: int = 0) -> Iterator[tuple[int, ...]]:
    if not u:
        yield ()
    for i in range(start, len(s)) if u else ():
        if s[i] == u[0]:
            rests = occurrences(u[1:], s, i + 1)
            if (first := next(rests, None)) is None:
                return  # A later start would leave even less room.
            yield (i, *first)
            yield from ((i, *rest) for rest in rests)


def phi(u: str, s: str, lam: Number) -> Number:
    """The sum of λ to the power of the span, over every occurrence of u in s."""
    begun, total = [1] + [0] * (len(u) - 1), 0 * lam  # begun[m] weighs the occurrences so far of u's first m letters.
    for letter in s:
        total += lam * begun[-1] * (letter == u[-1])
        begun[1:] = [lam * (begun[m] + begun[m - 1] * (letter == u[m - 1])) for m in range(1, len(u))]
    return total


def compare(u: str, s: str, t: str, lam: Number) -> Shared:
    def weighed(string: str) -> Weighed:
        first = list(islice(occurrences(u, string), OCCURRENCES))
        return Weighed(first, phi(u, string, 1), amount(lambda x: phi(u, string, x), lam))

    return Shared(u, weighed(s), weighed(t), amount(lambda x: phi(u, s, x) * phi(u, t, x), lam))


def endings(pairs: Sequence[tuple[str, str]], n: int, lam: Number) -> Iterator[Matrix]:
    """The tables E₁ to Eₙ, by pair, then i, then j. Each takes time proportional to its size."""
    s, t = (np.array(side).reshape(len(pairs), 1).view(np.uint32) for side in zip(*pairs, strict=True))
    match = (s[:, :, None] == t[:, None, :]) & (s[:, :, None] > 0)  # Shorter strings are padded with zeros.
    E = match.astype(float if isinstance(lam, float) else object) * lam**2
    yield E
    for _ in range(n - 1):
        E = earlier(earlier(E, 1, lam), 2, lam) * match
        yield E


def earlier(E: Matrix, axis: int, lam: Number) -> Matrix:
    """At each position i along the axis, the sum over a < i of λ^(i − a) times entry a."""
    E = np.ascontiguousarray(np.moveaxis(E, axis, 0))
    sums = np.zeros_like(E)
    for i in range(1, len(E)):
        sums[i] = lam * (sums[i - 1] + E[i - 1])
    return np.moveaxis(sums, 0, axis)


def totals(pairs: Sequence[tuple[str, str]], n: int, lam: Number) -> Vector:
    """The kernel of each pair. Pairs of about the same size are worked together."""
    by_size = defaultdict(list)
    for at, (s, t) in enumerate(pairs):
        by_size[len(s) // 8 + 1, len(t) // 8 + 1].append(at)
    values = np.zeros(len(pairs), float if isinstance(lam, float) else object)
    for (rows, columns), members in by_size.items():
        for batch in np.array_split(members, math.ceil(len(members) * rows * columns * 64 / BATCH_CELLS)):
            *_, E = endings([pairs[at] for at in batch], n, lam)
            values[batch] = E.sum(axis=(1, 2))
    return values


def kernels(pairs: Sequence[tuple[str, str]], n: int, lam: Number) -> Vector:
    if not is_exact(lam):
        return totals(pairs, n, lam)
    return np.array([evaluated(digits(total), lam).value for total in totals(pairs, n, DIGIT)])


def kernel(s: str, t: str, n: int, lam: Number) -> Amount:
    return amount(lambda x: totals([(s, t)], n, x)[0], lam)


def amount(f: Callable[[Number], Number], lam: Number) -> Amount:
    """f is a polynomial with whole coefficients, so they are the digits of its value at a large enough base."""
    return evaluated(digits(f(DIGIT)), lam) if is_exact(lam) else Amount(float(f(lam)), None)


def digits(number: int) -> Polynomial:
    polynomial, power = {}, 0
    while number:
        number, polynomial[power] = divmod(number, DIGIT)
        power += 1
    return {power: coefficient for power, coefficient in polynomial.items() if coefficient}


def evaluated(polynomial: Polynomial, lam: Number) -> Amount:
    return Amount(sum((coefficient * lam**power for power, coefficient in polynomial.items()), 0 * lam), polynomial)


def extended(length: int, E: Matrix, lam: Number) -> Extended:
    if not is_exact(lam):
        return Extended(length, E, Amount(float(E.sum()), None), None)
    polynomials = [list(map(digits, row)) for row in E]
    values = np.array([[evaluated(entry, lam).value for entry in row] for row in polynomials])
    return Extended(length, values, evaluated(digits(E.sum()), lam), polynomials)


def cosine(between: Number, first: Number, second: Number) -> Number | None:
    return sqrt(min(between / first * between / second, between**0)) if first and second else None


def gram(strings: Sequence[str], n: int, lam: Number) -> Matrix:
    values = kernels(list(combinations_with_replacement(strings, 2)), n, lam)
    K, upper = np.zeros((len(strings), len(strings)), values.dtype), np.triu_indices(len(strings))
    K[upper] = K.T[upper] = values
    return K


def ranked(strings: Sequence[str], row: int, n: int, lam: Number) -> Ranked:
    between, own = kernels([(strings[row], t) for t in strings], n, lam), kernels([(t, t) for t in strings], n, lam)
    cosines = [cosine(k, own[row], itself) or 0 for k, itself in zip(between, own, strict=True)]
    # Rounded, so that equal similarities keep the order of the rows.
    order = sorted((i for i in range(len(strings)) if i != row), key=lambda i: -float(f"{float(cosines[i]):.12g}"))
    return Ranked(between, own, cosines, tuple(order))
