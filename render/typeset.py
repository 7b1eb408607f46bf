"""Values into HTML or plain text, in one language. This is the one place where learners' text is escaped."""

import html
import re
from collections import ChainMap
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache

import numpy as np

from algorithms.arithmetic import Root
from inputs.errors import InputError, Note
from render.mathml import kept_whole, linearised, mathml, subscript, xml_text
from render.numbers import spelled
from tracers.assets import Words, input_words, shared_words
from tracers.kit.phrases import Factor, Joined, Lit, Prose, Say, Spoiler, Symbol, Tex, Value

SLOT = re.compile(r"@([A-Za-z][A-Za-z0-9]*)")
MARKUP = re.compile(r"(\$[^$]+\$[,.:;，。：；、？）]?|@[A-Za-z][A-Za-z0-9]*|\*\*[^*]+\*\*)")
STAND_IN = re.compile("[\ue000-\uf8ff]")
SCALARS = (Fraction, float, int, Root, np.number)
LONGEST_VECTOR = 12
RELATIONS = ("<", ">", "=", r"\le", r"\ge", r"\ne")


@cache
def tokens(template: str) -> list[str]:
    return [token for token in MARKUP.split(template) if token]


def either(fraction: str, decimal: str, tag: str = "span") -> str:
    """Both forms of something with numbers in it. The player's switch hides one."""
    return fraction if fraction == decimal else f'<{tag} class="q">{fraction}</{tag}><{tag} class="d">{decimal}</{tag}>'


def shortened(vector: Value) -> list[Value]:
    return list(vector) if len(vector) <= LONGEST_VECTOR else [*vector[:4], "…", vector[-1]]


class Typesetter:
    def __init__(self, language: str, lesson_words: Words | None = None, decimals: bool = False) -> None:
        self.language = language
        self.decimals = decimals  # For documents, which have no switch.
        self.says = ChainMap((lesson_words or {}).get("say", {}), shared_words())
        self.comma = "、" if language == "zh" else ", "

    def word(self, key: str, /, **slots: Value) -> str:
        """The page's own wording, which no lesson's entry of the same name replaces."""
        return self.prose_text(shared_words()[key][self.language], slots)

    def message(self, about: InputError | Note) -> str:
        """An error or a note on the input, as plain text."""
        entry = input_words("errors" if isinstance(about, InputError) else "notes")[about.key]
        return self.prose_text(entry[self.language], about.slots)

    def html(self, value: Value) -> str:
        match value:
            case None:
                return ""
            case str():
                return html.escape(value, quote=False)
            case Say():
                return self.prose(self.says[value.key][self.language], value.slots)
            case Prose():
                return self.prose(value.template, value.slots)
            case Spoiler():
                return f'<span class="spoiler">{self.html(value.value)}</span>'
            case Symbol(letter, below):
                return f"<i>{letter}</i><sub>{self.html(below)}</sub>"
            case list():
                return self.listed(value)
            case Tex() | Joined() | Factor() | Lit():
                return self.math(value)
            case np.ndarray() if value.ndim == 2:
                return self.math(value)
        return either(html.escape(self.text(value)), html.escape(self.text(value, decimals=True)))

    def listed(self, items: list[Value]) -> str:
        """A line may break after a comma, but not before it, nor inside a number or a short vector."""
        if len(items) < 2 or all(isinstance(item, str | Say | Prose | Symbol | int) for item in items):
            return self.comma.join(map(self.html, items))
        *others, last = map(self.html, items)
        parts = [*(item + self.comma.strip() for item in others), last]
        return self.comma[1:].join(f'<span class="whole">{part}</span>' for part in parts)

    def text(self, value: Value, decimals: bool = False) -> str:
        decimals |= self.decimals
        if isinstance(value, SCALARS):
            return spelled(value, decimals, latex=False)  # type: ignore[arg-type]
        match value:
            case None | str():
                return value or ""
            case Say():
                return self.prose_text(self.says[value.key][self.language], value.slots, decimals)
            case Prose():
                return self.prose_text(value.template, value.slots, decimals)
            case Spoiler():
                return self.text(value.value, decimals)
            case Symbol(letter, below):
                return letter + subscript(str(below))
            case list():
                return self.comma.join(self.text(item, decimals) for item in value)
            case tuple() | np.ndarray() if not isinstance(value, np.ndarray) or value.ndim == 1:
                return f"({', '.join(self.text(item, decimals) for item in shortened(value))})"
        texts: list[str] = []
        return linearised(restored(mathml(self.latex(value, decimals, texts), False), texts, xml_text))

    def prose(self, template: str, slots: Mapping[str, Value] | None = None) -> str:
        """The lesson's own words: $formulas$, **emphasis** and @slots."""
        slots, parts = slots or {}, list[str]()
        for token in tokens(template):
            if token[0] == "$":
                formula, _, stop = token[1:].partition("$")
                markup = self.math(Tex(formula, **slots))
                if parts and parts[-1].endswith("（"):
                    parts[-1], markup = parts[-1][:-1], f"（{markup}"
                # A line must not break between a formula and its punctuation.
                tied = (stop or markup[0] == "（") and len(formula) < 30
                parts.append(f'<span class="unbroken">{markup}{stop}</span>' if tied else markup + stop)
            elif token[0] == "@":
                parts.append(self.html(slots[token[1:]]))
            else:
                parts.append(f"<b>{self.prose(token[2:-2], slots)}</b>" if token[:2] == "**" else self.html(token))
        return "".join(parts)

    def prose_text(self, template: str, slots: Mapping[str, Value] | None = None, decimals: bool = False) -> str:
        slots, parts = slots or {}, []
        for token in tokens(template):
            if token[0] == "$":
                formula, _, stop = token[1:].partition("$")
                parts.append(self.text(Tex(formula, **slots), decimals) + stop)
            elif token[0] == "@":
                parts.append(self.text(slots[token[1:]], decimals))
            else:
                parts.append(self.prose_text(token[2:-2], slots, decimals) if token[:2] == "**" else token)
        return "".join(parts)

    def part(self, say: Say, name: str) -> Prose:
        """Something else that an entry holds, such as a question's hint."""
        return Prose(self.says[say.key][name][self.language], say.slots)

    def formulas(self, say: Say) -> list[Tex]:
        return [Tex(template, **say.slots) for template in self.says[say.key].get("math", ())]

    def math(self, value: Value, display: bool = False) -> str:
        def form(decimals: bool) -> str:
            texts: list[str] = []
            return restored(kept_whole(mathml(self.latex(value, decimals, texts), display)), texts, html.escape)

        return either(form(False), form(True))

    def latex(self, value: Value, decimals: bool, texts: list[str]) -> str:
        """Text is left as a stand-in character and added to `texts`, so that LaTeX never sees it."""

        def inner(part: Value) -> str:
            return self.latex(part, decimals, texts)

        if isinstance(value, SCALARS):
            return spelled(value, decimals, latex=True)  # type: ignore[arg-type]
        match value:
            case Tex():
                return SLOT.sub(lambda slot: inner(value.slots[slot[1]]), value.template)
            case Joined(operator, terms):
                return operator.join(map(inner, terms))
            case Symbol(letter, below):
                return f"{letter}_{{{inner(below)}}}"
            case Lit(part):
                lit = rf"\textcolor{{red}}{{{inner(part)}}}"
                return rf"\;{lit}\;" if inner(part) in RELATIONS else lit
            case Factor(number, base):
                text = inner(number)
                return bracketed(text) if text[0] == "-" or (base and ("\\" in text or "^" in text)) else text
            case list():
                return ", ".join(map(inner, value))
            case np.ndarray() if value.ndim == 2:
                rows = r" \\ ".join(" & ".join(map(inner, shortened(row))) for row in value[:LONGEST_VECTOR])
                return rf"\begin{{bmatrix}}{rows}\end{{bmatrix}}"
            case tuple() | np.ndarray():
                return bracketed(", ".join(map(inner, shortened(value))))
            case str() | Say() | Prose():
                texts.append(self.text(value, decimals))
                return rf"\text{{{chr(0xE000 + len(texts) - 1)}}}"
        raise TypeError(f"A frame cannot show {value!r}")


def bracketed(latex: str) -> str:
    return rf"\left({latex}\right)" if r"\frac" in latex else f"({latex})"


def restored(markup: str, texts: list[str], escape: Callable[[str], str]) -> str:
    return STAND_IN.sub(lambda found: escape(texts[ord(found[0]) - 0xE000]), markup) if texts else markup
