"""One number as text or LaTeX, as a fraction or as a decimal."""

import math
from fractions import Fraction
from numbers import Integral

from algorithms.arithmetic import Root

Scalar = Fraction | float | int | Root
WRITTEN_OUT = 1e10  # A larger number shows four digits and a power of ten.
READABLE = 100_000  # A fraction with longer terms shows as a decimal.


def decimal(number: Scalar) -> str:
    """Four places, and at least four digits. Decimals that end soon after are shown whole."""
    if isinstance(number, Integral):
        return str(number)
    value = float(number)
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if value and not 1e-4 <= abs(value) < WRITTEN_OUT:
        digits, _, exponent = f"{value:.3e}".partition("e")
        return f"{digits.rstrip('0').rstrip('.')}e{int(exponent)}"
    places = 6 if round(value, 6) == value else max(4, 3 - math.floor(math.log10(abs(value))))
    places = min(places, 12 - len(str(int(abs(value)))))  # Further digits would be rounding noise.
    return f"{value:z.{places}f}".rstrip("0").rstrip(".")


def exact_parts(number: Scalar) -> tuple[int, int, int, int] | None:
    """(a, s, c, t) with |number| = a√s / (c√t), where that is short enough to read."""
    ratio = number.square if isinstance(number, Root) else number
    if not isinstance(ratio, Fraction) or ratio.denominator >= READABLE or abs(ratio.numerator) >= 100 * READABLE:
        return None
    if not isinstance(number, Root):
        return abs(ratio.numerator), 1, ratio.denominator, 1
    (a, s), (c, t) = without_squares(ratio.numerator), without_squares(ratio.denominator)
    return (a, s * t, c * t, 1) if s > 1 else (a, s, c, t)


def without_squares(n: int) -> tuple[int, int]:
    outside = next(k for k in range(math.isqrt(n), 0, -1) if n % (k * k) == 0)
    return outside, n // outside**2


def spelled(number: Scalar, decimals: bool, latex: bool) -> str:
    parts = None if decimals else exact_parts(number)
    if parts is None:
        text = decimal(number)
        digits, _, exponent = text.partition("e")
        if latex and exponent:
            return rf"10^{{{exponent}}}" if digits == "1" else rf"{digits} \times 10^{{{exponent}}}"
        return text.replace("∞", r"\infty ") if latex else text.replace("-", "−")
    top, bottom = (surd(whole, root, latex) for whole, root in (parts[:2], parts[2:]))
    sign = "" if float(number) >= 0 else "-" if latex else "−"
    if bottom == "1":
        return sign + top
    if latex:
        return rf"{sign}\frac{{{top}}}{{{bottom}}}"
    return f"{sign}{top}/({bottom})" if parts[2] > 1 and parts[3] > 1 else f"{sign}{top}/{bottom}"


def surd(whole: int, root: int, latex: bool) -> str:
    if root == 1:
        return str(whole)
    return ("" if whole == 1 else str(whole)) + (rf"\sqrt{{{root}}}" if latex else f"√{root}")
