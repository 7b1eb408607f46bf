"""The optimisers in more than two dimensions. Expected values: linear algebra, and scipy."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from algorithms.arithmetic import exact
from algorithms.optimisation.coordinate import coordinate_descent
from algorithms.optimisation.gradient import gradient_descent
from algorithms.optimisation.iteration import Stop
from algorithms.optimisation.line_search import backtracking, exact_search
from algorithms.optimisation.newton import newton
from algorithms.optimisation.objective import Objective
from algorithms.optimisation.quasi_newton import BFGS, DFP, quasi_newton

OPTIMISERS = {
    "gradient": lambda f, x: gradient_descent(f, x, exact_search, Stop()),
    "newton": lambda f, x: newton(f, x, backtracking, Stop()),
    "dfp": lambda f, x: quasi_newton(f, x, exact_search, Stop(), DFP),
    "bfgs": lambda f, x: quasi_newton(f, x, exact_search, Stop(), BFGS),
    "coordinate": lambda f, x: coordinate_descent(f, x, Stop()),
}


class Bowl(Objective):
    quadratic = True
    A, c = exact([[4, 1, 0], [1, 3, 1], [0, 1, 2]]), exact([1, 2, 3])

    def value(self, x):
        return x @ self.A @ x / 2 + self.c @ x

    def gradient(self, x):
        return self.A @ x + self.c

    def hessian(self, x):
        return self.A


class SoftMaximum(Objective):
    def __init__(self, seed):
        self.A = np.random.default_rng(seed).normal(size=(30, 5)) + 0.2

    def value(self, x):
        return logsumexp(self.A @ x)

    def gradient(self, x):
        return softmax(self.A @ x) @ self.A

    def hessian(self, x):
        centred = self.A - self.gradient(x)
        return centred.T * softmax(self.A @ x) @ centred


@pytest.mark.parametrize("alpha", [DFP, BFGS, Fraction(1, 3)])
def test_quasi_newton_finds_the_inverse_hessian_of_a_quadratic_in_n_moves(alpha):
    *_, update, end = quasi_newton(Bowl(), exact([0, 0, 0]), exact_search, Stop(0), alpha)
    assert (end.reason, end.k, list(end.g)) == ("converged", 3, [0, 0, 0])
    assert (update.G @ Bowl.A).tolist() == np.eye(3).tolist()
    assert alpha != BFGS or update.B.tolist() == Bowl.A.tolist()


@pytest.mark.parametrize("name", OPTIMISERS)
@pytest.mark.parametrize("seed", range(2))
def test_every_optimiser_agrees_with_scipy(name, seed):
    f = SoftMaximum(seed)
    *_, end = OPTIMISERS[name](f, np.ones(5))
    assert end.reason == "converged"
    assert end.x == pytest.approx(minimize(f.value, np.ones(5), jac=f.gradient, tol=1e-9).x, abs=1e-5)
