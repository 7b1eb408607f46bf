"""Texts as vectors of word counts. Nearly all counts are 0, so only the others are kept."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from algorithms.arithmetic import Matrix, Vector

Words = Sequence[str]


@dataclass(frozen=True, eq=False)
class Bags:
    """Entry e says that word `word[e]` has the value `count[e]` in text `text[e]`."""

    size: int  # How many texts.
    vocabulary: Mapping[str, int]
    text: Vector
    word: Vector
    count: Vector

    def per_text(self, values: Vector) -> Vector:
        """A value for each entry, added up by text."""
        return np.bincount(self.text, values, self.size)

    def only(self, words: Words) -> "Bags":
        position = np.full(len(self.vocabulary), -1)
        position[[self.vocabulary[word] for word in words]] = range(len(words))
        kept = position[self.word] >= 0
        return Bags(self.size, vocabulary_of([words]), self.text[kept], position[self.word[kept]], self.count[kept])

    def block(self, words: Iterable[int], texts: Iterable[int]) -> Matrix:
        """Part of the term-document matrix, which has a row for each word."""
        rows, columns = np.fromiter(words, np.intp), np.fromiter(texts, np.intp)
        row, column = np.full(len(self.vocabulary), -1), np.full(self.size, -1)
        row[rows], column[columns] = range(len(rows)), range(len(columns))
        i, j = row[self.word], column[self.text]
        part, inside = np.zeros((len(rows), len(columns)), self.count.dtype), (i >= 0) & (j >= 0)
        part[i[inside], j[inside]] = self.count[inside]
        return part


def vocabulary_of(texts: Iterable[Words]) -> dict[str, int]:
    """Each distinct word's position, in order of first appearance."""
    return {word: position for position, word in enumerate(dict.fromkeys(chain.from_iterable(texts)))}


def bags_of(texts: Sequence[Words], vocabulary: Mapping[str, int]) -> Bags:
    """Words outside the vocabulary are dropped."""
    word = np.fromiter(map(vocabulary.get, chain.from_iterable(texts), repeat(-1)), np.int64)
    text = np.repeat(np.arange(len(texts)), [len(words) for words in texts])
    places, count = np.unique((text * len(vocabulary) + word)[word >= 0], return_counts=True)
    return Bags(len(texts), vocabulary, *np.divmod(places, len(vocabulary) or 1), count)
