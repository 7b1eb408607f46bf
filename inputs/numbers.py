"""Numbers as people type them."""

import re
from collections.abc import Iterable
from fractions import Fraction

from inputs import limits
from inputs.errors import InputError, quoted

# Not NFKC, which would read 2² as 22.
HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–—⁄。、\u3000", "---/., ")
PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
RATIO = re.compile(r"([+-]?\d+(?:\.\d+)?) ?/ ?([+-]?\d+(?:\.\d+)?)", re.ASCII)
GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:[{other} '’\xa0\u202f]\d{{3}})+(?:[{mark}]\d*)?", re.ASCII)
    for mark, other in (".,", ",.")
}
EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)


def half_width(text: str) -> str:
    return text if text.isascii() else text.translate(HALF_WIDTH)


def literal(text: str, mark: str = ".") -> str | None:
    """The number in `text` as Python writes it ("-1.5", "1/3"), or None. `mark` is the decimal mark."""
    if mark == "." and PLAIN.fullmatch(text):
        return text
    text = re.sub(r"^([+-]) ", r"\1", half_width(text).strip())
    if text.endswith("%"):
        share = literal(text[:-1].rstrip("%"), mark)
        return f"{share}/100" if share and "/" not in share else None
    if GROUPED[mark].fullmatch(text):
        text = re.sub(rf"[^\d+\-{mark}]", "", text)
    text = text.replace(mark, ".")
    if ratio := RATIO.fullmatch(text):
        return f"{ratio[1]}/{ratio[2]}" if float(ratio[2]) else None
    return text if PLAIN.fullmatch(text) else None


def is_number(text: str) -> bool:
    return bool(literal(text) or ("," in half_width(text) and literal(text, ",")))


def as_float(number: str) -> float:
    """The value of a literal, refused where it is out of range."""
    top, _, bottom = number.partition("/")
    value = float(top) / float(bottom) if bottom else float(top)
    is_zero = value == 0 and not top.lower().partition("e")[0].strip("+-.0")
    if not (is_zero or limits.SMALLEST <= abs(value) <= limits.LARGEST) or len(number) > limits.CELL_CHARACTERS:
        raise InputError("out_of_range", text=quoted(number))
    return value


def as_fraction(number: str) -> Fraction:
    if as_float(number) == 0:  # First, since Fraction("0e999999999") would build the power.
        return Fraction(0)
    top, _, bottom = number.partition("/")
    return Fraction(top) / Fraction(bottom or 1)


def decimal_mark(cells: Iterable[str]) -> str:
    """The decimal mark that a table's numbers use. 1,234 alone does not tell."""
    texts = [half_width(cell) for cell in cells]
    commas = [text for text in texts if "," in text and is_number(text)]
    if not commas:
        return "."
    if any(literal(text, ",") and not literal(text) for text in commas):
        return ","
    unsure = [text for text in commas if EITHER_WAY.fullmatch(text)]
    if len(unsure) < len(commas) or any("." in text and literal(text) for text in texts):
        return "."
    raise InputError("ambiguous_comma", text=unsure[0])
