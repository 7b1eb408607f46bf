"""A short cut through SMO's long tail, in floats.

Most of its rounds only refine the free multipliers, after it has all but settled which those are. Given that,
they solve a linear system.
"""

import numpy as np

from algorithms.support_vectors.dual import KEPT_ENTRIES, Dual, State


def by_active_set(dual: Dual, state: State, tolerance: float) -> State | None:
    """Put the free points on their margins, move the misfits between the sets, and repeat while they grow fewer."""
    y, C, alpha = dual.y, dual.C, state.alpha
    free, misfits = dual.free(alpha), len(y)
    while 0 < (size := int(free.sum())) * len(y) <= KEPT_ENTRIES:
        K, fixed = np.array([dual.row(i) for i in np.flatnonzero(free).tolist()]), np.where(free, 0, alpha * y)
        system = np.ones((size + 1, size + 1))
        system[:size, :size], system[size, size] = K[:, free], 0
        try:
            found = np.linalg.solve(system, np.append(y[free] - K @ fixed, -fixed.sum()))
        except np.linalg.LinAlgError:  # A point is there twice.
            return None
        alpha = alpha.copy()
        alpha[free] = y[free] * found[:size]
        state = dual.afresh(alpha, float(found[size]))
        wrong = np.where(free, ~dual.free(alpha), state.violation > tolerance / 100)
        if not wrong.any():
            return state if dual.solved_by(state, tolerance) else None
        if wrong.sum() >= misfits:
            return None
        alpha, free, misfits = np.clip(alpha, 0, C), free ^ wrong, wrong.sum()
    return None
