"""What the lessons that call the solver share: recording a run, and sums written as on paper."""

from collections.abc import Iterable
from typing import Any

from algorithms.support_vectors.optimum import BeyondPrecision
from inputs.errors import InputError
from tracers.kit.phrases import Tex, Value
from tracers.kit.recording import Trace, record


def every_step(steps: Iterable[Any]) -> Trace:
    """These runs are short whatever the data, so nothing is left out."""
    try:
        return record(steps, True, 1, (), object)
    except BeyondPrecision:
        raise InputError("svm_beyond_precision") from None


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


def squared(value: Value) -> Tex:
    return Tex("{@value}^2", value=value)


def beside(first: Value, second: Value) -> Tex:
    return Tex(r"@first \, @second", first=first, second=second)
