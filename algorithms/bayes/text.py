"""Naive Bayes on bags of words, in the multinomial and the Bernoulli model."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from algorithms.arithmetic import NOISE, Index, IndexArray, Matrix, Number, Vector, is_exact
from algorithms.bag_of_words import Bags, Words, bags_of, vocabulary_of
from algorithms.bayes.decision import Verdict, decide, ln, smoothed


@dataclass(frozen=True)
class Model:
    bernoulli: bool
    bags: Bags
    sizes: Vector  # Messages per class.
    prior: Vector
    counts: Matrix  # By class, then word: its occurrences or, in the Bernoulli model, the messages that have it.
    totals: Vector  # What those counts are out of: the class's words, or its messages.
    outcomes: int  # Of one draw: any word, or present and absent.
    P: Matrix


@dataclass(frozen=True)
class Split:
    words: Words  # Of the first message.
    model: Model = field(repr=False)


@dataclass(frozen=True)
class Listed:
    size: int
    words_in_all: int


@dataclass(frozen=True)
class Vectorised:
    vector: dict[str, int]  # Of the first message, without its zeros.


@dataclass(frozen=True)
class Counted:
    k: Index
    messages: int
    prior: Number
    total: int


@dataclass(frozen=True)
class Queried:
    vector: dict[str, int]
    unknown: Words
    log_scores: Sequence[float]


@dataclass(frozen=True)
class Weighed:
    word: str
    times: int
    counts: Vector
    probabilities: Vector
    logs: Sequence[float]  # What it adds to each class's log score.
    log_scores: Sequence[float]


@dataclass(frozen=True)
class Absent:
    """In the Bernoulli model, all the words that the message lacks."""

    words: int
    logs: Sequence[float]
    log_scores: Sequence[float]


@dataclass(frozen=True)
class Multiplied:
    """The same scores without logarithms."""

    factors: int
    float_product: Vector
    underflowed: bool


@dataclass(frozen=True)
class Decided:
    verdict: Verdict


@dataclass(frozen=True)
class Tested:
    trained_on: int
    rows: IndexArray
    predicted: IndexArray  # Position K stands for no decision.
    confusion: Matrix  # By true class, then prediction.
    right: int
    baseline: int  # How many the commonest training class would get right.


Step = Split | Listed | Vectorised | Counted | Queried | Weighed | Absent | Multiplied | Decided | Tested


def text_bayes(texts: Sequence[Words], y: Vector, query: Words, bernoulli: bool, lam: Number) -> Iterator[Step]:
    model = fit(texts, y, bernoulli, lam)
    yield Split(texts[0], model)
    yield Listed(len(model.bags.vocabulary), int(model.bags.count.sum()))
    yield Vectorised(vector_of(texts[0], model))
    for k, size in enumerate(model.sizes.tolist()):
        yield Counted(k, size, model.prior[k], int(model.totals[k]))
    yield from classify(model, query)


def fit(texts: Sequence[Words], y: Vector, bernoulli: bool, lam: Number) -> Model:
    bags, sizes = bags_of(texts, vocabulary_of(texts)), np.bincount(y)
    K, V = len(sizes), len(bags.vocabulary)
    counts = (
        np.bincount(y[bags.text] * V + bags.word, None if bernoulli else bags.count, K * V).astype(int).reshape(K, V)
    )
    totals, outcomes = (sizes, 2) if bernoulli else (counts.sum(axis=1), V)
    P = smoothed(counts, totals[:, None], outcomes, lam)
    return Model(bernoulli, bags, sizes, smoothed(sizes, len(y), K, 0 * lam), counts, totals, outcomes, P)


def vector_of(words: Words, model: Model) -> dict[str, int]:
    return {word: 1 if model.bernoulli else n for word, n in Counter(words).items() if word in model.bags.vocabulary}


def classify(model: Model, query: Words) -> Iterator[Step]:
    vocabulary, x, scores = model.bags.vocabulary, vector_of(query, model), ln(model.prior)
    yield Queried(x, [word for word in dict.fromkeys(query) if word not in vocabulary], scores.tolist())
    for word, times in x.items():
        P = model.P[:, vocabulary[word]]
        logs = times * ln(P)
        scores = scores + logs
        yield Weighed(word, times, model.counts[:, vocabulary[word]], P, logs.tolist(), scores.tolist())
    present = [vocabulary[word] for word, times in x.items() for _ in range(times)]
    factors = np.column_stack([model.prior, model.P[:, present]])
    if model.bernoulli and len(x) < len(vocabulary):
        lacking = 1 - np.delete(model.P, present, axis=1)
        logs = ln(lacking).sum(axis=1)
        scores, factors = scores + logs, np.hstack([factors, lacking])
        yield Absent(lacking.shape[1], logs.tolist(), scores.tolist())
    # Below the smallest normal float, a product may stick at a tiny value instead of reaching 0.
    product = factors.astype(float).prod(axis=1)
    product[product < np.finfo(float).tiny] = 0
    underflowed = bool(np.any((product == 0) & (scores > -math.inf)))
    yield Multiplied(factors.shape[1], product, underflowed)
    yield Decided(decide(scores, factors.prod(axis=1) if is_exact(factors) and not underflowed else None))


def log_scores(model: Model, bags: Bags) -> Matrix:
    """Of many messages at once, by message and then class."""

    def total(present: Vector, absent: Vector) -> Vector:
        return absent.sum() + bags.per_text((present - absent)[bags.word] * (1 if model.bernoulli else bags.count))

    columns = []
    for prior, P in zip(ln(model.prior), model.P, strict=True):
        logs = np.array([ln(P), ln(1 - P) if model.bernoulli else np.zeros(len(P))])
        zero = np.isinf(logs)  # Counted apart, since ∞ − ∞ is no number.
        columns.append(np.where(total(*zero.astype(int)) > 0, -math.inf, prior + total(*np.where(zero, 0, logs))))
    return np.column_stack(columns)


def every_nth(y: Vector, n: int) -> Vector:
    """Marks each class's nth message, its 2nth, and so on."""
    marked = np.zeros(len(y), dtype=bool)
    for k in range(y.max() + 1):
        marked[np.flatnonzero(y == k)[n - 1 :: n]] = True
    return marked


def hold_out(texts: Sequence[Words], y: Vector, held: Vector, bernoulli: bool, lam: float) -> Tested:
    """Learn everything again, the vocabulary too, without the held rows, and classify those."""
    rows, training = np.flatnonzero(held), np.flatnonzero(~held)
    model = fit([texts[i] for i in training.tolist()], y[training], bernoulli, lam)
    scores, K = log_scores(model, bags_of([texts[i] for i in rows.tolist()], model.bags.vocabulary)), len(model.sizes)
    best = scores.max(axis=1, keepdims=True)
    predicted = np.where(np.isinf(best[:, 0]), K, np.argmax(scores >= best - NOISE * np.abs(best), axis=1))
    confusion = np.bincount(y[rows] * (K + 1) + predicted, minlength=K * (K + 1)).reshape(K, K + 1)
    baseline = int(np.sum(y[rows] == model.sizes.argmax()))
    return Tested(len(training), rows, predicted, confusion, int(confusion.trace()), baseline)
