"""Values as the source of a markup language whose formulas are LaTeX."""

import re
from abc import ABC, abstractmethod

import numpy as np

from render.typeset import Typesetter, restored, tokens
from tracers.kit.phrases import Factor, Joined, Lit, Prose, Say, Spoiler, Symbol, Tex, Value


class Source(ABC):
    def __init__(self, typesetter: Typesetter) -> None:
        self.typesetter = typesetter

    @abstractmethod
    def escaped(self, text: str) -> str: ...

    @abstractmethod
    def escaped_in_formula(self, text: str) -> str:
        """The text, where it stands inside \\text{…}."""

    @abstractmethod
    def bold(self, source: str) -> str: ...

    def inline(self, value: Value) -> str:
        match value:
            case Say():
                return self.inline(Prose(self.typesetter.says[value.key][self.typesetter.language], value.slots))
            case Prose():
                return "".join(self.token(token, value) for token in tokens(value.template))
            case Spoiler():
                return self.inline(value.value)
            case list():
                return self.typesetter.comma.join(map(self.inline, value))
            case Tex() | Joined() | Factor() | Lit() | Symbol():
                return f"${self.formula(value)}$"
            case np.ndarray() if value.ndim == 2:
                return f"${self.formula(value)}$"
        return self.escaped(self.typesetter.text(value))

    def token(self, token: str, prose: Prose) -> str:
        if token[0] == "$":
            formula, _, stop = token[1:].partition("$")
            return self.inline(Tex(formula, **prose.slots)) + stop
        if token[0] == "@":
            return self.inline(prose.slots[token[1:]])
        return self.bold(self.inline(Prose(token[2:-2], prose.slots))) if token[:2] == "**" else self.escaped(token)

    def formula(self, value: Value) -> str:
        texts: list[str] = []
        latex = re.sub(r"\\textcolor\{red\}", "", self.typesetter.latex(value, self.typesetter.decimals, texts))
        return restored(latex, texts, self.escaped_in_formula).strip()
