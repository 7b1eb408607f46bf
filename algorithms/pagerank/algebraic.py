"""PageRank by solving (I − dM)R = (1 − d)/n · 1 (Li Hang, section 21.2.3)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

import numpy as np

from algorithms.arithmetic import Index, Indices, Matrix, Number, Vector, denoised, eye, is_exact, like
from algorithms.linear_algebra.elimination import Divided, RowOperation, Swapped, eliminate
from algorithms.pagerank.iteration import Transition
from algorithms.pagerank.structure import diagnose

SHOWN_EQUATIONS = 5  # Of a large system.


@dataclass(frozen=True)
class Built:
    pages: Indices  # The rows and columns that this and later steps hold: all of a hand-sized graph's.
    M: Matrix


@dataclass(frozen=True)
class Formed:
    B: Matrix  # I − dM
    b: Vector
    augmented: Matrix = field(repr=False)


@dataclass(frozen=True)
class Normalised:
    """With d = 1 one equation follows from the others, and gives way to ΣR = 1."""

    page: Index
    augmented: Matrix


@dataclass(frozen=True)
class Solved:
    R: Vector
    total: Number
    determinant: Number | None  # Of a hand-sized system.
    inverse: Matrix | None


@dataclass(frozen=True)
class Checked:
    R: Vector
    again: Vector  # dMR + (1 − d)/n
    residual: Number


@dataclass(frozen=True)
class Undetermined:
    """With d = 1, each trap has a stationary distribution of its own."""

    traps: tuple[Indices, ...] = field(repr=False)


Step = Built | Formed | Normalised | RowOperation | Solved | Checked | Undetermined


def solve_ranks(M: Transition, d: Vector, invert: bool) -> Iterator[Step]:
    """`d` is a one-element array, whose arithmetic the run takes on. Only an exact run with d < 1 inverts."""
    n, (damping,), small = M.size, d, is_exact(d)
    traps = diagnose(M).traps if damping == 1 else ()
    pages = list(range(n)) if small else opening_equations(M)
    part = np.ix_(pages, pages)
    B = M.matrix(d)
    yield Built(tuple(pages), B[part])
    B *= -damping
    B[np.diag_indices(n)] += 1
    b = like(d, [1] * n) * (1 - damping) / n
    invert = invert and small and damping < 1
    augmented = np.column_stack([B[part], eye(d, n) if invert else b[pages]])
    yield Formed(B[part], b[pages], augmented)
    if len(traps) == 1:
        # The equations of a trap's pages are among the dependent ones; another page's need not be.
        page = traps[0][-1]
        B[page], b[page] = like(d, 1), like(d, 1)
        augmented = np.column_stack([B[part], b[pages]])
        yield Normalised(page, augmented)
    determinant, operations = like(d, 1), eliminate(augmented, len(pages))
    for operation in operations if small else takewhile(lambda first: first.column == 0, operations):
        determinant *= operation.divisor if isinstance(operation, Divided) else 1 - 2 * isinstance(operation, Swapped)
        augmented = operation.matrix
        yield operation
    if len(traps) > 1:
        yield Undetermined(traps)
        return
    inverse = augmented[:, n:] if invert else None
    if small:
        R = augmented[:, n] if inverse is None else inverse @ b
    else:
        R = np.linalg.solve(B, b)
        R = denoised(R, R.max()) if damping == 1 else R
    yield Solved(R, R.sum(), determinant if small else None, inverse)
    again = damping * M.times(R) + (1 - damping) / n
    yield Checked(R, again, np.abs(again - R).max())


def opening_equations(M: Transition) -> list[int]:
    """A page with many links, then pages that it links to. The order of the equations is free."""
    first = int(np.argmax(M.degrees))
    return list(islice(dict.fromkeys([first, *M.onward[first], *range(SHOWN_EQUATIONS)]), SHOWN_EQUATIONS))
