"""Expected values: Python's own arithmetic on the same formula, finite differences, and derivatives done by hand."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from algorithms.arithmetic import exact
from algorithms.optimisation.objective import Halt
from inputs.errors import InputError
from inputs.formula import parse
from inputs.kinds.formulas import FORMULA, FormulaReading
from render.typeset import Typesetter
from tracers.optimisation.notation import symbolic, worked

X = 0.7
REPEATABLE = settings(max_examples=120, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x^2", X**2),
        ("x**2", X**2),
        ("2x² − 3x⁻¹", 2 * X**2 - 3 / X),
        ("f(x) = （Ｘ＋１）×２", 2 * X + 2),
        ("x^2 - 2 = 0", X**2 - 2),
        ("-x^2", -(X**2)),
        ("2^3^2 x", 512 * X),
        ("2^-x", 2**-X),
        ("1/2x", X / 2),
        ("1e-2x", X / 100),
        ("x(x+1)(x-1)", X**3 - X),
        ("xe^x", X * math.exp(X)),
        ("sin 2x cos x", math.sin(2 * X) * math.cos(X)),
        ("sin(x)^2", math.sin(X) ** 2),
        ("log x + √x + πx", math.log(X) + math.sqrt(X) + math.pi * X),
        ("(-x)^(1/3)", -(X ** (1 / 3))),
    ],
)
def test_formulas_read_as_people_write_them(text, value):
    assert parse(text).value(np.array([X])) == pytest.approx(value)


@pytest.mark.parametrize("text", ["x1x2 + x2/3", "x_1*x_2 + x_2/3", "x₁x₂ + x₂÷3", "xy + y/3"])
def test_two_variables_stay_exact(text):
    function, x = parse(text), exact([2, 5])
    values = [function.value(x), *function.gradient(x), *function.hessian(x).ravel()]
    assert values == [Fraction(35, 3), 5, Fraction(7, 3), 0, 1, 1, 0]
    assert function.quadratic and all(type(value) is Fraction for value in values)


@pytest.mark.parametrize(
    ("text", "slope"),
    [
        ("x^4 - 3x^3 + 2", "4x³−9x²"),
        ("cos(x) - x^3", "−sin(x)−3x²"),
        ("ln(1 + x^2)", "(2x)/(1+x²)"),
        ("3(x - 1)^2", "6(x−1)"),
        ("x exp(-x)", "e^(−x)−xe^(−x)"),
    ],
)
def test_derivatives_read_as_they_would_on_paper(text, slope):
    assert "".join(Typesetter("en").text(symbolic(parse(text).first[0], 1)).split()).replace("\u2061", "") == slope


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("", "no_formula"),
        ("foo(x)", "formula_unknown_name"),
        ("x3", "formula_unknown_name"),
        ("__import__('math')", "formula_unknown_name"),
        ("x.real", "formula_character"),
        ("x + x2", "formula_mixed_variables"),
        ("9**9**9**9", "formula_huge"),
        ("x + ((1.0000001^100)^100)^100", "formula_huge"),
        ("x + exp(exp(9))", "formula_huge"),
        ("x^1000", "formula_huge"),
        ("1e999999999 x", "out_of_range"),
        ("x/0", "formula_no_value"),
        ("x + ln(-1)", "formula_no_value"),
        ("x - x", "formula_constant"),
        ("(x + 1", "formula_brackets"),
        ("x +", "formula_unfinished"),
        ("x 2", "formula_unexpected"),
        ("*x", "formula_opening"),
        ("(" * 100 + "x" + ")" * 100, "formula_too_involved"),
        ("x^" * 18 + "x", "formula_too_involved"),
        ("x+" * 200 + "x", "formula_too_long"),
    ],
)
def test_bad_formulas_get_a_message(text, key):
    with pytest.raises(InputError) as refused:
        parse(text)
    assert refused.value.key == key
    assert all(Typesetter(language).message(refused.value) for language in ("en", "zh"))


def test_the_domain_survives_tidying():
    with pytest.raises(Halt):
        parse("x^2/x").value(exact([0]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_holds_one_formula(encoding):
    grid = FORMULA.from_file("\nf(x1, x2) = x1² + 2x2\n".encode(encoding), None)
    assert FORMULA.read(grid, FormulaReading(None)).function.value(exact([3, 1])) == 11
    with pytest.raises(InputError):
        FORMULA.from_file("a,b\n1,2\n".encode(encoding), None)


OUTER = {name: getattr(math, name) for name in ("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "exp", "sqrt")}
OUTER |= {"ln": math.log, "abs": abs}
SIGNS = {"+": float.__add__, "-": float.__sub__, "*": float.__mul__, "/": float.__truediv__, "^": math.pow}
LEAVES = [("x1", lambda x: x[0]), ("x2", lambda x: x[1]), ("2", lambda x: 2.0), ("0.5", lambda x: 0.5)]


def applied(name, inner):
    return f"{name}({inner[0]})", lambda x: OUTER[name](inner[1](x))


def combined(sign, left, right):
    return f"({left[0]}){sign}({right[0]})", lambda x: SIGNS[sign](left[1](x), right[1](x))


FORMULAS = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: (
        st.builds(applied, st.sampled_from(list(OUTER)), inner)
        | st.builds(combined, st.sampled_from(list(SIGNS)), inner, inner)
    ),
    max_leaves=8,
)


@REPEATABLE
@given(FORMULAS)
def test_values_and_derivatives_of_random_formulas(formula):
    text, python = combined("+", formula, LEAVES[1])
    x, nudges = np.array([0.83, 1.37]), 1e-6 * np.eye(2)
    try:
        function, expected = parse(text), python(x.tolist())
        slopes = [(python((x + h).tolist()) - python((x - h).tolist())) / 2e-6 for h in nudges]
        bends = np.array([(function.gradient(x + h) - function.gradient(x - h)) / 2e-6 for h in nudges])
    except (InputError, Halt, ValueError, ArithmeticError):
        assume(False)
    assume(max(abs(expected), np.abs(bends).max()) < 1e4)
    assert [function.value(x), function.heights(x[None])[0]] == pytest.approx([expected] * 2)
    assert function.gradient(x) == pytest.approx(slopes, rel=1e-4, abs=1e-5)
    assert function.hessian(x) == pytest.approx(bends, rel=1e-4, abs=1e-5)
    assert "merror" not in Typesetter("en").math(worked(function.first[0], -x, 0))


PIECES = "x|y|x1|x2|e|pi|sin|ln|sqrt|0|9|.5|1e18|+|-|*|/|^|**|(|)|=|,|²|@|$|\\| "


@REPEATABLE
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_is_a_function_or_a_message(text):
    try:
        function = parse(text)
    except InputError as error:
        assert Typesetter("zh").message(error)
    else:
        assert "merror" not in Typesetter("en").math(symbolic(function.expression, function.dimension))
