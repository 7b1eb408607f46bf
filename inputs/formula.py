"""A typed formula into a tree. Only the tokens listed here are known, and nothing is ever executed."""

import re
from collections.abc import Iterator
from fractions import Fraction

from algorithms.optimisation.expression import (
    MINUS,
    Call,
    Expression,
    Named,
    Variable,
    add,
    multiply,
    parts_of,
    power,
    size,
)
from algorithms.optimisation.function import FLOATS, FUNCTIONS, Function, evaluator
from inputs.errors import InputError, quoted
from inputs.numbers import as_fraction, half_width

CHARACTERS, DEPTH, EXPONENT = 300, 20, 100
NODES = 250, 500, 2500  # In the formula, its gradient and its Hessian.
LARGEST, LONGEST = 1e30, 10**120  # A constant's size, and its denominator.

CALLS = {name: name for name in FUNCTIONS if name != "sign"} | {"log": "ln", "atan": "arctan"}
VARIABLES = {"x": 0, "y": 1, "x1": 0, "x2": 1, "x_1": 0, "x_2": 1}
NAME = re.compile("|".join(sorted([*CALLS, *VARIABLES, "pi", "e"], key=len, reverse=True)))
TOKEN = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)|([a-z_][a-z0-9_]*)|\*\*|[-+*/^()]|(\S)", re.ASCII)
SIGNS = str.maketrans("×·⋅∗÷[]{}【】₁₂", "****/()()()12") | str.maketrans({"π": " pi ", "√": " sqrt "})
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
HEADING = re.compile(r"^\s*(?:[fg]\s*(?:\([^()]*\))?|y|z)\s*=|=\s*0\s*$")


def parse(text: str) -> Function:
    if len(text) > CHARACTERS:
        raise InputError("formula_too_long", limit=CHARACTERS)
    tokens = list(tokens_of(text))
    if not tokens:
        raise InputError("no_formula")
    names = set(tokens) & set(VARIABLES)
    if names & {"x", "y"} and names - {"x", "y"}:
        raise InputError("formula_mixed_variables")
    reader = Reader(tokens)
    expression = reader.sum()
    if reader.next:
        raise reader.unexpected()
    if is_constant(expression):
        raise InputError("formula_constant")
    check_size([expression], NODES[0])
    function = Function(expression, 1 + max(VARIABLES[name] for name in names))
    check_size(function.first, NODES[1])
    check_size(function.second, NODES[2])
    return function


def tokens_of(text: str) -> Iterator[str]:
    plain = " ".join(half_width(text).lower().translate(SIGNS).split())
    plain = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda raised: f"^({raised[0].translate(RAISED)})", HEADING.sub("", plain))
    for token in TOKEN.finditer(plain):
        _, word, stranger = token.groups()
        if stranger:
            raise InputError("formula_character", text=stranger if stranger.isprintable() else "\ufffd")
        names = NAME.findall(word) if word else [token[0].replace("**", "^")]  # x1x2 is two names.
        if word and "".join(names) != word:
            raise InputError("formula_unknown_name", text=quoted(word), options=list(CALLS))
        yield from names


def is_constant(expression: Expression) -> bool:
    return not any(isinstance(part, Variable) for part in parts_of(expression))


def check_size(expressions: list[Expression], most: int) -> None:
    if sum(map(size, expressions)) > most:
        raise InputError("formula_too_involved")


def checked(expression: Expression) -> Expression:
    """Refuses a constant that has no value, or whose digits would run away in the next operation."""
    for part in parts_of(expression):
        if isinstance(part, Fraction) and (abs(part) > LARGEST or part.denominator > LONGEST):
            raise InputError("formula_huge", limit=EXPONENT)
    try:
        if is_constant(expression) and abs(evaluator(expression, FLOATS)(())) > LARGEST:
            raise OverflowError
    except OverflowError:
        raise InputError("formula_huge", limit=EXPONENT) from None
    except (ValueError, ZeroDivisionError):
        raise InputError("formula_no_value") from None
    return expression


def raised(base: Expression, exponent: Expression) -> Expression:
    if is_constant(exponent) and abs(evaluator(exponent, FLOATS)(())) > EXPONENT:
        raise InputError("formula_huge", limit=EXPONENT)
    try:
        return checked(power(base, exponent))
    except ZeroDivisionError:
        raise InputError("formula_no_value") from None


class Reader:
    """Recursive descent, one method for each level of precedence."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens, self.at, self.depth = tokens, 0, 0

    @property
    def next(self) -> str:
        return self.tokens[self.at] if self.at < len(self.tokens) else ""

    def take(self, *wanted: str) -> str:
        found = self.next if self.next in wanted else ""
        self.at += bool(found)
        return found

    def unexpected(self) -> InputError:
        if self.tokens.count("(") != self.tokens.count(")"):
            return InputError("formula_brackets")
        before = "".join(self.tokens[: self.at])[-30:]
        if not self.next:
            return InputError("formula_unfinished", before=before)
        return InputError("formula_unexpected" if before else "formula_opening", text=quoted(self.next), before=before)

    def sum(self) -> Expression:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else multiply(MINUS, self.product(), cancel=False))
        return checked(add(*terms))

    def product(self) -> Expression:
        """Left to right, with or without the sign: 1/2x is half of x."""
        factors = [self.signed()]
        while (sign := self.take("*", "/")) or self.next == "(" or self.next[:1].isalpha():
            factors.append(raised(self.signed(), MINUS) if sign == "/" else self.signed())
        return checked(multiply(*factors, cancel=False))

    def signed(self) -> Expression:
        """−x^2 is −(x²), and 2^3^2 is 2⁹."""
        self.depth += 1
        if self.depth > DEPTH:
            raise InputError("formula_too_involved")
        if sign := self.take("+", "-"):
            found = self.signed() if sign == "+" else multiply(MINUS, self.signed(), cancel=False)
        else:
            found = self.atom()
            found = raised(found, self.signed()) if self.take("^") else found
        self.depth -= 1
        return found

    def atom(self) -> Expression:
        if self.take("("):
            inside = self.sum()
            if not self.take(")"):
                raise self.unexpected()
            return inside
        if name := self.take(*CALLS):
            return checked(Call(CALLS[name], self.argument()))
        if name := self.take(*VARIABLES, "pi", "e"):
            return Variable(VARIABLES[name]) if name in VARIABLES else Named(name)
        if self.next[:1].isdigit() or self.next[:1] == ".":
            return as_fraction(self.take(self.next))
        raise self.unexpected()

    def argument(self) -> Expression:
        """Without brackets, as in sin 2x, it runs to the next sign or function."""
        if self.next == "(":
            return self.atom()
        factors = [self.signed()]
        while self.next in (*VARIABLES, "pi", "e"):
            factors.append(self.signed())
        return checked(multiply(*factors, cancel=False))
