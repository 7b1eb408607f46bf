"""When to leave a run of the perceptron that cannot end, or that would not end today."""

from dataclasses import dataclass

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.neighbours.knn import scaling
from algorithms.perceptron.separability import Overlap, novikoff, overlap

FUTILE_UPDATES = 100  # How long to watch a run that is known never to end.
SLOW_UPDATES = 2000  # How long to watch one that only the features' units keep from ending.
HOPELESS_BOUND = 10**10


@dataclass(frozen=True)
class Prospect:
    """What can be promised about separable data. A bound is None where floats cannot resolve it."""

    separator: Vector | None  # (w, b)
    bound: Number | None
    rescaled_bound: Number | None  # With every feature mapped to 0–1.

    @property
    def blames_units(self) -> bool:
        return bool(self.rescaled_bound and (self.bound is None or self.bound > 1000 * self.rescaled_bound))


def prospect(X: Matrix, y: Vector) -> Prospect:
    least, ranges = scaling(X, True)
    given, rescaled = novikoff(X, y), novikoff((X - least) / ranges, y)
    separator = rescaled.direction.copy() if rescaled else None
    if separator is not None:
        separator[:-1], separator[-1] = in_given_units(separator[:-1], separator[-1], least, ranges)
    return Prospect(separator, given and given.bound, rescaled and rescaled.bound)


def in_given_units(w: Vector, b: Number, least: Vector, ranges: Vector) -> tuple[Vector, Number]:
    """The same hyperplane, from one that was found for (x − least) / ranges."""
    return w / ranges, b - (w / ranges) @ least


class Patience:
    """Without `most`, separable data is followed to the end unless its units put that out of reach."""

    def __init__(self, X: Matrix, y: Vector, most: int | None) -> None:
        self.X, self.y, self.most, self.proof = X, y, most, overlap(X, y)
        self.seen: dict[tuple[Number, ...], int] = {}

    def futile(self, k: int, w: Vector, b: Number) -> tuple[Overlap, int | None] | None:
        """The proof of inseparability once enough has been seen, with any earlier update that left this w and b."""
        if self.proof is None:
            return None
        if (earlier := self.seen.setdefault((*w, b), k)) < k:
            return self.proof, earlier
        return (self.proof, None) if k == (self.most or FUTILE_UPDATES) else None

    def exhausted(self, k: int) -> Prospect | None:
        if k != (self.most or SLOW_UPDATES):
            return None
        ahead = prospect(self.X, self.y)
        hopeless = ahead.blames_units and (ahead.bound is None or ahead.bound > HOPELESS_BOUND)
        return ahead if self.most or hopeless else None
