"""Matrices on the screen, for every lesson of the chapter."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arithmetic import Matrix, Number
from inputs.limits import HAND_COLUMNS
from tracers.kit.frame import Block, Matrices
from tracers.kit.phrases import Say, Tex, Value, combination

Place = tuple[int, int]
CORNER = 4  # Rows and columns, of a matrix that is not hand-sized.
MORE_ROWS, MORE_COLUMNS = "⋮", "⋯"


@dataclass(frozen=True)
class Blocks:
    hand_sized: bool

    def __call__(
        self,
        name: str | Tex,
        entries: Value,
        lit: Iterable[Place] = (),
        dim: Iterable[Place] = (),
        known: Callable[[int, int], bool] = lambda i, j: True,
        rounded: bool = True,
    ) -> Block:
        """`known` says which entries have been worked out. A vector becomes a column.

        Unless `rounded` is off, floats that are only rounding error beside the others show as 0.
        """
        most = HAND_COLUMNS if self.hand_sized else CORNER
        grid = np.array(entries[: most + 1], dtype=object)
        grid = grid.reshape(len(grid), -1)[:, : most + 1]
        noise = 1e-14 * max((abs(value) for value in grid.flat if isinstance(value, float)), default=0) * rounded
        for (i, j), value in np.ndenumerate(grid):
            grid[i, j] = "·" if not known(i, j) else 0 if isinstance(value, float) and abs(value) < noise else value
        grid[most:, :], grid[:, most:] = MORE_ROWS, MORE_COLUMNS
        return Block(Tex(name) if isinstance(name, str) else name, grid.tolist(), frozenset(lit), frozenset(dim))

    def panel(self, terms: Sequence[Value], title: Value = None) -> Matrices:
        """Blocks side by side read as a product, so put "," between those that are not."""
        last = [list(term.entries)[-1][-1] for term in terms if isinstance(term, Block)]
        cut = any(isinstance(entry, str) and entry in (MORE_ROWS, MORE_COLUMNS) for entry in last)
        return Matrices(title or Say("matrix_panel"), terms, Say("matrix_corner") if cut else None)


def row(*rows: int) -> list[Place]:
    return [(i, j) for i in rows for j in range(HAND_COLUMNS)]


def column(*columns: int) -> list[Place]:
    return [(i, j) for j, i in row(*columns)]


def diagonal(size: int = HAND_COLUMNS) -> list[Place]:
    return [(i, i) for i in range(size)]


def telling_entry(A: Matrix) -> Place:
    """The entry to work out as a sample: the largest of those that are always on the screen."""
    corner = np.abs(A[:CORNER, :CORNER].astype(float))
    i, j = np.unravel_index(np.argmax(corner), corner.shape)
    return int(i), int(j)


def abridged(vector: Value) -> tuple[Value, ...]:
    """For a formula. A vector too long to work by hand shows only its ends."""
    return tuple(vector) if len(vector) <= HAND_COLUMNS else (*vector[:2], "…", vector[-1])


def polynomial(coefficients: Sequence[Number]) -> Tex:
    powers = range(len(coefficients) - 1, -1, -1)
    return combination(coefficients, ({0: "", 1: r"\lambda"}.get(power, rf"\lambda^{power}") for power in powers))


def lambda_minus(A: Matrix) -> list[list[Value]]:
    """λI − A."""
    return [
        [combination([1, 0 - a], [r"\lambda", ""]) if i == j else 0 - a for j, a in enumerate(entries)]
        for i, entries in enumerate(A)
    ]
