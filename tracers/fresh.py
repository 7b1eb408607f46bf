"""A new hand-sized problem from a seed, which may be any text."""

from contextlib import suppress
from random import Random

from inputs import limits
from inputs.errors import InputError
from inputs.files import grid_of
from inputs.table import folded
from tracers.catalog import Entry, catalog
from tracers.datasets import glossary, translated
from tracers.kit.recording import STEP_BUDGET, OverBudget
from tracers.solve import Problem, Run, localised, solve


def fresh_run(entry: Entry, language: str, seed: str) -> Run:
    """Seeds that differ only in case, width or spacing are the same seed."""
    fresh = entry.lesson.fresh
    if fresh is None:
        raise InputError("no_worksheet", options=on_paper())
    limits.check("characters", len(seed), limits.CELL_CHARACTERS)
    random, words = Random(f"{entry.id} {folded(seed)}".encode(errors="replace")), glossary(None, language)
    own = entry.words.get("glossary", {}) if language == "zh" else {}

    def reworded(text: str) -> str:
        """Word by word, so that a draft may hold sentences."""
        return " ".join(own.get(word, word) for word in text.split(" "))

    budget = STEP_BUDGET.set(fresh.most_steps)
    try:
        while True:
            rows, settings = fresh.draft(random)
            changes = tuple(sorted((name, localised(reworded(text), words)) for name, text in settings.items()))
            grid = translated(grid_of(map(reworded, row) for row in grid_of(rows)), words)
            with suppress(InputError, OverBudget):  # A draft may happen to have one class only.
                run = solve(Problem(entry.id, language, grid, changes))
                if fresh.worthwhile(run.replay):
                    return run
    finally:
        STEP_BUDGET.reset(budget)


def on_paper() -> list[str]:
    return [entry.id for entry in catalog().values() if entry.lesson.fresh]
