"""Inputs of a given size for any lesson, new for each seed."""

import csv
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from inputs.errors import InputError
from inputs.files import Grid, grid_of
from inputs.generate import Recipe, generate
from inputs.settings import Amount, Whole
from tracers.catalog import Entry
from tracers.solve import Problem, solve

SIZES = (200, 2_000, 20_000)


def cases(random: Random, rows: int) -> Grid:
    """Three categories and two numbers decide the class, and one label in ten is wrong."""
    table: list[list[object]] = [["shape", "colour", "size", "weight", "age", "class"]]
    for _ in range(rows):
        shape, colour, size = (random.choice(values) for values in ("abc", "defg", "hi"))
        weight, age = round(random.gauss(60, 10), 1), random.randrange(18, 80)
        score = (shape == "a") + (colour in "de") + (weight > 62) + (size == "h" and age < 40)
        table.append([shape, colour, size, weight, age, "yes" if (score >= 2) != (random.random() < 0.1) else "no"])
    return grid_of(table)


def texts(random: Random, rows: int) -> Grid:
    def word(topic: int) -> str:
        rank = int(3000 * random.random() ** 3)
        return "".join(Random(rank + 3000 * topic * (rank % 4 == 0)).choices("abcdefghijklmnoprstu", k=6))

    messages = ([" ".join(word(row % 2) for _ in range(12)), ("ham", "spam")[row % 2]] for row in range(rows))
    return grid_of([["text", "label"], *messages])


def categories(random: Random, rows: int) -> Grid:
    return grid_of([*row[:3], row[-1]] for row in cases(random, rows))


def outcomes(random: Random, rows: int) -> Grid:
    table = ([f"y{row}", random.randrange(10), random.randrange(2)] for row in range(rows - 1))
    return grid_of([["outcome", "f1", "f2"], *table, ["target", 4, 0.3]])


def strings(random: Random, rows: int) -> Grid:
    return grid_of(["".join(random.choices("acgt", k=20))] for _ in range(rows))


def documents(random: Random, rows: int) -> Grid:
    return grid_of(row[:1] for row in texts(random, rows)[1:])


# By lesson, or else by kind of input.
MAKERS: dict[str, Callable[[Random, int], Grid]] = {
    "max-entropy": outcomes,
    "maxent-training": categories,
    **{make.__name__: make for make in (cases, texts, strings, documents)},
}
# Classes that overlap make the most work, but these lessons are meant for ones that do not.
SEPARABLE = ("perceptron", "perceptron-dual", "hard-margin")


def seeded(entry: Entry, rows: int, seed: str) -> Grid | None:
    """None where the lesson has no input of that size."""
    kind, noise = entry.lesson.kind, 0.55 if entry.id in SEPARABLE else 1.5
    if make := MAKERS.get(entry.id, MAKERS.get(kind.name)):
        grid = make(Random(seed), rows)
    else:
        grid = generate(kind.shapes[0], Recipe(rows, noise, seed), kind.labelled) if kind.shapes else ()
    with suppress(InputError):  # Past the lesson's own limit.
        return grid if grid and solve(Problem(entry.id, "en", grid)) else None
    return None


def saved(grid: Grid, path: Path) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(grid)
    return path


def other_setting(problem: Problem) -> tuple[str, str] | None:
    """A typed setting, and a value for it that the lesson takes."""
    for name, declared in problem.entry.settings.items():
        if not isinstance(declared.parse, Amount | Whole):
            continue
        for text in sorted({"3", "2", "1/2"} - {problem.texts().get(name, declared.default)}):
            with suppress(InputError):
                solve(replace(problem, changes=((name, text),)))
                return name, text
    return None
