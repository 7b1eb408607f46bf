"""Documents to index: typed texts, or a term-document matrix with a row for each word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.bag_of_words import Bags, bags_of, vocabulary_of
from inputs import limits
from inputs.errors import InputError, Note
from inputs.files import Grid, read_text
from inputs.kinds.kind import Data, Kind
from inputs.kinds.texts import CLASS_HEADERS, NAME_HEADERS, SplitReading, named, text_table, texts_in
from inputs.numbers import is_number
from inputs.segmentation import words_of
from inputs.table import ROW_NUMBER_HEADERS, Row, TableReading, find_table, folded, looks_like_header
from inputs.text_files import file_reader, plain_lines, tidied

HAND_DOCUMENTS, HAND_TERMS = 12, 60
VOCABULARY = 50_000
WORD_HEADERS = {"word", "words", "term", "terms", "单词", "词", "词语", "词项", "單詞"}


@dataclass(frozen=True, eq=False)
class Documents(Data):
    names: list[str]
    texts: list[str] | None  # None where a matrix was given.
    bags: Bags
    segment: bool


def is_matrix(rows: Sequence[Sequence[str]]) -> bool:
    """Most rows hold several numbers, and little else."""
    rows = [cells for row in rows if (cells := list(filter(None, row)))]
    body = rows[1:][-20:] or rows
    numeric = sum(2 * sum(map(is_number, row)) >= max(len(row), 4) for row in body)
    return 2 * numeric > len(body) and not CLASS_HEADERS.intersection(map(folded, rows[0]))


def documents_from(text: str) -> Grid:
    lines = [line for line in tidied(text).split("\n") if line.strip()]
    sample = [re.split(r'[\s,;|，；"]+', line[:2000]) for line in lines[:1] + lines[1:][-20:]]
    return read_text(text) if is_matrix(sample) else plain_lines(text)


def read_documents(grid: Grid, reading: SplitReading) -> Documents:
    segment = reading.split == "auto"
    if reading.text is None and is_matrix(grid):
        return read_term_matrix(grid, reading.header, segment)
    table = text_table(grid, reading, labelled=False)
    texts = texts_in(table, reading, table.columns)
    if len(texts) < 2:
        raise InputError("one_document")
    words = [words_of(text, segment) for text in texts]
    bags = bags_of(words, vocabulary_of(words))
    limits.check("words", len(bags.vocabulary), VOCABULARY)
    table.notes.append(Note("documents"))
    given = next((column.cells for column in named(table.columns, NAME_HEADERS)), [""] * len(texts))
    return Documents(table, by_hand(bags), [name or f"d{j}" for j, name in enumerate(given, 1)], texts, bags, segment)


def heads_matrix(first: Row, body: Sequence[Row]) -> bool:
    """Also “word” above the words, when the documents are only numbered."""
    numbered = list(first[1:]) == [str(j) for j in range(1, len(first))]
    return (numbered and folded(first[0]) in WORD_HEADERS) or looks_like_header(first, body)


def read_term_matrix(grid: Grid, header: str, segment: bool) -> Documents:
    table = find_table(grid, TableReading(header, "auto"), heads_matrix)
    free = [
        column for column in table.columns if folded(column.name) not in ROW_NUMBER_HEADERS or not column.mostly_numbers
    ]
    columns, wordy = ([column for column in free if column.mostly_numbers == wanted] for wanted in (True, False))
    if not columns:
        raise InputError("no_words")
    X = table.numbers(columns, fractions=False, complaint="not_a_frequency")
    for i, j in np.argwhere(X < 0)[:1].tolist():
        raise columns[j].error("not_a_frequency", i)
    vocabulary = {f"w{i + 1}": i for i in range(len(X))}
    if wordy:
        naming = next(iter(named(wordy, WORD_HEADERS)), wordy[0])
        naming.require_filled()
        vocabulary = {}
        for i, name in enumerate(naming.cells):
            if vocabulary.setdefault(name, i) != i:
                raise naming.error("repeated_name", i)
        if unused := [column.name for column in wordy if column is not naming]:
            table.notes.append(Note("unused", columns=unused))
    text, word = np.nonzero(X.T)
    bags = Bags(len(columns), vocabulary, text, word, X[word, text])
    table.notes.append(Note("term_matrix", words=len(X), documents=len(columns)))
    names = [column.name if table.has_header else f"d{j}" for j, column in enumerate(columns, 1)]
    return Documents(table, by_hand(bags), names, None, bags, segment)


def by_hand(bags: Bags) -> bool:
    return bags.size <= HAND_DOCUMENTS and len(bags.vocabulary) <= HAND_TERMS


DOCUMENTS = Kind(
    "documents", SplitReading, read_documents, (), from_file=file_reader(documents_from), from_text=documents_from
)
