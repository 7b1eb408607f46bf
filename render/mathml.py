"""LaTeX into MathML, and MathML into a line of plain text."""

import html
import re
from functools import lru_cache
from xml.etree import ElementTree

from math_core import LatexToMathML

CONVERTER = LatexToMathML(fancy_error=False)
GROUPING = re.compile(
    r"\\(?:left|begin)\b|\\(?:right|end)\b|\\.|[{}]|,\\? (?!\\qquad)| (?:=|\+|-|\\qquad|\\Rightarrow|\\approx) "
)
# Stretchy brackets stand off from their contents, so they are kept for what is tall.
LOW_BRACKETS = re.compile(r"\\left\(((?:(?!\\(?:left|right|.?frac|sum|prod|sqrt|begin)).)*)\\right\)")
BETWEEN_EQUATIONS = re.compile(r'(?<=<mspace width="2em"/></math>)<wbr>')
SUBSCRIPTS = str.maketrans("0123456789+−ijkt", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₜ")
SUPERSCRIPTS = str.maketrans("0123456789+−()𝖳′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀ′*")
ACCENTS = {"¯": "\u0304", "‾": "\u0304", "˜": "\u0303", "~": "\u0303"}  # Any other is a hat.
SPACED = set("=<>≤≥≠≈←→⇒+−×∈")


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool) -> str:
    """Browsers never break a formula, so a long one comes in pieces that can wrap."""
    latex = LOW_BRACKETS.sub(r"{(\1)}", latex)
    markup = "<wbr>".join(
        CONVERTER.convert_with_local_state(piece, displaystyle=False) for piece in pieces(latex, 60 if display else 40)
    )
    return re.sub("<mo>(?=[′″])", '<mo class="prime">', markup.replace(' style="color:#FF0000;"', ' class="lit"'))


def kept_whole(markup: str) -> str:
    """Of several equations on a line, each moves to the next line whole before it breaks inside."""
    equations = BETWEEN_EQUATIONS.split(markup)
    return "".join(f'<span class="whole">{each}</span>' for each in equations) if len(equations) > 1 else markup


def pieces(latex: str, length: int) -> list[str]:
    cuts, depth = [0], 0
    for match in GROUPING.finditer(latex):
        depth += (match[0] in ("{", r"\left", r"\begin")) - (match[0] in ("}", r"\right", r"\end"))
        sign = match[0].strip("\\ ")
        long_enough = match.start() - cuts[-1] > (length if sign in ("+", "-", ",") else length / 3)
        if depth == 0 and match[0][0] in " ," and long_enough:
            cuts.append(match.end() if sign in ("qquad", ",") else match.start())
    return [
        ("{}" if latex[start : start + 1] == " " else "") + re.sub(", $", r",\\,", latex[start:end])
        for start, end in zip(cuts, [*cuts[1:], None], strict=True)
    ]


def linearised(markup: str) -> str:
    # HTML's named characters, which XML does not know, are all spaces or invisible operators here.
    xml = re.sub(r"<wbr>|&(?!amp;|lt;|gt;)([A-Za-z]+);", lambda name: " " * (name[1] == "nbsp"), markup)
    return re.sub(" +", " ", flat(ElementTree.fromstring(f"<mrow>{xml}</mrow>"))).strip()


def xml_text(text: str) -> str:
    return html.escape(re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text), quote=False)


def flat(element: ElementTree.Element) -> str:
    parts = [flat(child) for child in element]
    text = element.text or ""
    match element.tag:
        case "mo":
            if text == ",":
                return ", "
            return f" {text} " if text in SPACED and element.get("lspace") != "0" else text
        case "mspace":
            return "    " if element.get("width") in ("1em", "2em") else " " * ("width" in element.attrib)
        case "mfrac":
            return f"{bracketed(parts[0])}/{bracketed(parts[1])}"
        case "msqrt":
            return "√" + bracketed("".join(parts))
        case "msub" | "munder":
            return parts[0] + subscript(parts[1])
        case "mover" if element.get("accent"):
            return parts[0] + ACCENTS.get(parts[1], "\u0302")
        case "msup" | "mover":
            return parts[0] + script(parts[1], SUPERSCRIPTS, "^")
        case "msubsup" | "munderover":
            return parts[0] + subscript(parts[1]) + script(parts[2], SUPERSCRIPTS, "^")
        case "mtable":
            return "; ".join(parts)
        case "mtr":
            return ", ".join(parts)
    for at, child in enumerate(element[:-1]):  # 1/2x would read as 1/(2x).
        if child.tag == "mfrac" and parts[at + 1][:1].isalnum():
            parts[at] = f"({parts[at]})"
    return text + "".join(parts)


def bracketed(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[\w.√]+|\|\w+\|", text) else f"({text})"


def subscript(text: str) -> str:
    return script(text, SUBSCRIPTS, "_")


def script(text: str, small: dict[int, int], sign: str) -> str:
    tight = text.replace(" ", "")
    return tight.translate(small) if all(ord(letter) in small for letter in tight) else sign + bracketed(text)
