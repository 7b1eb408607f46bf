"""When to leave a run of the perceptron that cannot end, or that would not end today."""

from algorithms.arithmetic import Matrix, Number, Vector
from algorithms.perceptron.separability import overlap, prospect
from algorithms.perceptron.steps import Inseparable, Unfinished

FUTILE_UPDATES = 100  # How long to watch a run that is known never to end.
SLOW_UPDATES = 2000  # How long to watch one that only the features' units keep from ending.
HOPELESS_BOUND = 10**10


class Patience:
    """Without `most`, separable data is followed to the end unless its units put that out of reach."""

    def __init__(self, X: Matrix, y: Vector, most: int | None) -> None:
        self.X, self.y, self.most, self.proof = X, y, most, overlap(X, y)
        self.seen: dict[tuple[Number, ...], int] = {}

    def ending(self, k: int, w: Vector, b: Number, margins: Vector) -> Inseparable | Unfinished | None:
        """The last step, if the run should be left after its k-th update."""
        if self.proof:
            earlier = self.seen.setdefault((*w, b), k)
            if earlier < k or k == (self.most or FUTILE_UPDATES):
                return Inseparable(k, w, b, margins, self.proof, earlier if earlier < k else None)
        elif k == (self.most or SLOW_UPDATES):
            ahead = prospect(self.X, self.y)
            if self.most or (ahead.blames_units and (ahead.bound is None or ahead.bound > HOPELESS_BOUND)):
                return Unfinished(k, w, b, margins, ahead)
        return None
