"""A document as Markdown, with its formulas between dollar signs."""

import re
from collections.abc import Iterable, Iterator, Sequence

from render.documents.outline import Heading, Paragraph, Part, plain
from render.documents.source import Source
from render.typeset import Typesetter
from tracers.kit.frame import Graph, Table
from tracers.kit.phrases import Tex, Value

# Inside \text{…}, KaTeX and MathJax disagree on escapes, so these characters step out into the formula.
IN_FORMULA = {"\\": r"\backslash", "<": r"\lt", ">": r"\gt", "|": r"\vert", "~": r"\sim", "^": r"\hat{}", "*": r"\ast"}
IN_FORMULA |= {"[": r"\lbrack", "]": r"\rbrack", "`": r"\grave{}"} | {letter: f"\\{letter}" for letter in "$%&#_{}"}


class Markdown(Source):
    def escaped(self, text: str) -> str:
        # Also what would make a bare address a link.
        return re.sub(r"[\\`*_\[\]<>|$&#~@]|:(?=//)|(?<=www)\.", r"\\\g<0>", re.sub(r"[\x00-\x1f]", " ", text))

    def escaped_in_formula(self, text: str) -> str:
        text = re.sub(r"[\x00-\x1f]", " ", text)
        return "".join(rf"}}{{{IN_FORMULA[letter]}}}\text{{" if letter in IN_FORMULA else letter for letter in text)

    def bold(self, source: str) -> str:
        return f"<b>{source}</b>" if self.typesetter.language == "zh" else f"**{source}**"  # ** needs spaces around.

    def row(self, cells: Sequence[Value], width: int) -> str:
        texts = (self.inline(plain(cell)).replace(r"\|", r"{\Vert}" if is_tex(cell) else r"\|") for cell in cells)
        filled = [re.sub(r"(?<!\\)\|", r"{\\vert}", text) for text in texts]
        return f"| {' | '.join(filled + [''] * (width - len(filled)))} |"

    def branches(self, graph: Graph, id: int, label: Value, depth: int) -> Iterator[str]:
        vertex = next(vertex for vertex in graph.vertices if vertex.id == id)
        if vertex.state != "hidden":
            yield f"{'  ' * depth}- {' · '.join(filter(None, map(self.inline, [label, *vertex.lines])))}"
        for edge in graph.edges:
            if edge.source == id:
                yield from self.branches(graph, edge.target, edge.label, depth + 1)

    def block(self, part: Part) -> str:
        match part:
            case Heading(value, level):
                return f"{'#' * level} {self.inline(value)}"
            case Paragraph(values):
                return " ".join(filter(None, map(self.inline, values)))
            case Tex():
                return f"$$\n{self.formula(part)}\n$$"
            case Table(header=header):
                lines = [self.row(header, len(header)), "|" + " --- |" * len(header)]
                lines += [self.row(row.cells, len(header)) for row in part.rows]
                return "\n".join([*lines, "", self.inline(part.note)]).strip()
            case Graph(tree=True):
                (root,) = {vertex.id for vertex in part.vertices} - {edge.target for edge in part.edges}
                return "\n".join([*self.branches(part, root, None, 0), "", self.inline(part.note)]).strip()
        return ""  # A network is its table of links.


def is_tex(cell: Value) -> bool:
    return not isinstance(plain(cell), str | list)


def as_markdown(parts: Iterable[Part], typesetter: Typesetter) -> str:
    return "\n\n".join(filter(None, map(Markdown(typesetter).block, parts))) + "\n"
