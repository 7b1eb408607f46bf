"""Whatever must tell exact fractions from floats. The input array chooses the arithmetic."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Number: TypeAlias = Any  # A Fraction or a float. numpy's stubs would refuse their union.
Vector: TypeAlias = NDArray[Any]
Matrix: TypeAlias = NDArray[Any]

# Positions count from 0 in code. These aliases tell a printed step which fields to count from 1.
POSITION = "position"
Index: TypeAlias = Annotated[int, POSITION]
Indices: TypeAlias = Annotated[tuple[int, ...], POSITION]
IndexArray: TypeAlias = Annotated[NDArray[np.intp], POSITION]

NOISE = 1e-12  # Relative differences below this are rounding, and never decide a tie.
LONGEST_DENOMINATOR = 10**120


@dataclass(frozen=True)
class Root:
    """The number ±√square, kept exact for display."""

    square: Fraction
    negative: bool = False

    def __float__(self) -> float:
        return math.sqrt(self.square) * (-1 if self.negative else 1)


@dataclass(frozen=True)
class WentToFloats:
    """The step at which an exact run's denominators grew too long to carry."""


def exact(values: Any) -> NDArray[Any]:
    cells = np.array(values, dtype=object)
    # Python's own numbers, since a Fraction built on np.int64 overflows.
    plain = (cell.item() if isinstance(cell, np.generic) else cell for cell in cells.ravel().tolist())
    return np.array([*map(Fraction, plain)], dtype=object).reshape(cells.shape)


def is_exact(values: Any) -> bool:
    return isinstance(values, Fraction) or (isinstance(values, np.ndarray) and values.dtype == object)


def like(model: NDArray[Any], values: Any) -> Any:
    """A number or an array of them, in the arithmetic of `model`."""
    array = exact(values) if is_exact(model) else np.array(values, dtype=float)
    return array if array.ndim else array.item()


def zeros(model: NDArray[Any], *shape: int) -> NDArray[Any]:
    return np.full(shape, Fraction(0)) if is_exact(model) else np.zeros(shape)


def eye(model: NDArray[Any], size: int) -> Matrix:
    return like(model, np.eye(size, dtype=int))


def unwieldy(values: Vector) -> bool:
    return is_exact(values) and any(value.denominator > LONGEST_DENOMINATOR for value in values)


def sqrt(value: Number, negative: bool = False) -> Number:
    """±√value: a fraction where there is one, a Root for other exact values, otherwise a float."""
    sign = -1 if negative else 1
    if not isinstance(value, Fraction):
        return sign * math.sqrt(value)
    root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
    return sign * root if root * root == value else Root(value, negative)


def denoised(values: NDArray[Any], scale: Any) -> NDArray[Any]:
    """Floats that are only rounding error beside `scale` become 0."""
    return values if is_exact(values) else np.where(np.abs(values) <= NOISE * scale, 0.0, values)


def less(a: Number, b: Number) -> bool:
    """a < b, by more than rounding error."""
    return a < b if isinstance(a, Fraction) and isinstance(b, Fraction) else a < b - NOISE * abs(b)


def ties(values: NDArray[Any], best: Any) -> NDArray[np.bool_]:
    """Where `values` equal `best`, rounding aside."""
    return values == best if is_exact(values) else np.abs(values - best) <= NOISE * np.abs(best)


def largest(values: Vector) -> tuple[int, ...]:
    """Every position that ties for the maximum, lowest first."""
    return tuple(np.flatnonzero(ties(values, values.max())).tolist())
