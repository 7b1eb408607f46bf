"""The examples' data, from assets/data: written out (csv), seeded (shape) or a dependency's (plotly, package)."""

import csv
import gzip
from functools import cache
from typing import Any

from inputs.files import Grid, grid_of, read_csv
from inputs.generate import Recipe, generate
from inputs.kinds.kind import Kind
from inputs.settings import settle
from tracers.assets import Words, files_in, package_file, read_words


def file_of(name: str) -> Words:
    return next(file for file in files_in("data") if name in file)


@cache
def glossary(name: str | None, language: str) -> dict[str, str]:
    """A data set's names and values in the other language, with their translations."""
    pairs = read_words("words/glossary") | (file_of(name).get("glossary", {}) if name else {})
    return pairs if language == "en" else {english: chinese for chinese, english in pairs.items()}


@cache
def dataset(name: str, language: str, kind: Kind[Any]) -> Grid:
    source = file_of(name)[name]
    source = source.get(language, source)  # Texts are written separately for each language.
    if "package" in source:
        return kind.from_file(package_file(source["package"], source["file"]).read_bytes(), None)
    if "shape" in source:
        grid = generate(source["shape"], settle(Recipe, source["recipe"]), source.get("labelled", False))
    elif "plotly" in source:
        with gzip.open(package_file("plotly", f"package_data/datasets/{source['plotly']}.csv.gz"), "rt") as file:
            rows = [[record[column] for column in source["columns"]] for record in csv.DictReader(file)]
        grid = grid_of([source["columns"].values(), *(row for row in rows if row[-1] != source.get("without"))])
    else:
        grid = read_csv(source["csv"])
    return translated(grid, glossary(name, language))


def translated(grid: Grid, words: dict[str, str]) -> Grid:
    return tuple(tuple(words.get(cell, cell) for cell in row) for row in grid)
