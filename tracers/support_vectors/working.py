"""What the lessons that call the solver share: recording a run, and writing its results as on paper."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from algorithms.support_vectors.kernels import Gaussian, Kernel, squared_distances
from algorithms.support_vectors.optimum import BeyondPrecision
from inputs.errors import InputError
from inputs.kinds.points import LabelledPoints
from tracers.kit.phrases import Factor, Say, Tex, Value, total
from tracers.kit.plane import Plane
from tracers.kit.recording import Trace, record


def every_step(steps: Iterable[Any]) -> Trace:
    """These runs are short whatever the data, so nothing is left out."""
    try:
        return record(steps, True, 1, (), object)
    except BeyondPrecision:
        raise InputError("svm_beyond_precision") from None


def listed(plane: Plane, rows: Sequence[int]) -> Value:
    return Say("svm_so_many", count=len(rows)) if len(rows) > 8 else plane.names(rows) or Say("svm_none")


def memorised(data: LabelledPoints, kernel: Kernel | None, support: Sequence[int]) -> list[Say]:
    """A warning, where a Gaussian is so narrow that most pairs of points cannot see each other."""
    if not isinstance(kernel, Gaussian) or len(support) < max(0.8 * len(data.X), 10):
        return []
    sample = data.X[:: len(data.X) // 100 + 1].astype(float)
    typical = float(np.sqrt(np.median(squared_distances(sample, sample))))
    said = Say("svm_memorised", count=len(support), n=len(data.X), typical=float(f"{typical:.2g}"))
    return [said] * (typical > 3 * kernel.sigma)


def signed_sum(terms: Iterable[tuple[Value, Value]], most: int = 9, endless: bool = False) -> Tex:
    """Weighted terms, without zeros or weights of 1; a constant's term is None. Past `most` it trails off."""
    kept = [(weight, term) for weight, term in terms if weight != 0] or [(0, None)]
    template, slots = "", dict[str, Value]()
    for j, (weight, term) in enumerate(kept[:most]):
        template += " - " if weight < 0 else " + " if j else ""
        template += "" if term is not None and abs(weight) == 1 else f"@c{j} "
        template += "" if term is None else f"@t{j}"
        slots |= {f"c{j}": abs(weight), f"t{j}": term}
    return Tex(template.strip() + r" + \cdots" * (endless or len(kept) > most), **slots)


def kernel_sum(plane: Plane, weights: Iterable[tuple[int, Value]]) -> Value:
    """Σαᵢyᵢ K(xᵢ, x), from each support vector's row and its αᵢyᵢ."""
    return total((Tex(r"@a \, K(@x, x)", a=Factor(a), x=plane.name(i)) for i, a in weights), 5)


def squared(value: Value) -> Tex:
    return Tex("{@value}^2", value=value)


def beside(first: Value, second: Value) -> Tex:
    return Tex(r"@first \, @second", first=first, second=second)
