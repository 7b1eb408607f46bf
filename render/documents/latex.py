"""A document as LaTeX. One with Chinese in it needs XeLaTeX and ctex; any other also compiles with pdfLaTeX."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from render.documents.outline import Heading, Paragraph, Part, plain
from render.documents.source import Source
from render.sizes import text_width
from render.typeset import Typesetter
from tracers.kit.frame import Table
from tracers.kit.phrases import Tex, Value

CHINESE = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]")
PREAMBLE = r"""\usepackage[a4paper,margin=2cm]{geometry}
\usepackage{amsmath,amssymb,array,longtable,booktabs}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setcounter{MaxMatrixCols}{20}
\raggedright
"""
# What pylatexenc has no command for, or one that needs another package.
SYMBOLS = {"✓": r"\checkmark", "✗": r"\times", "✖": r"\times", "●": r"\bullet", "★": r"\bigstar", "√": r"\surd"}
SYMBOLS |= {"−": "-", "′": "{}'", '"': "{}''", "<": "<", ">": ">", "|": "|"}
SCRIPTS = {"<sub>": "textsubscript", "<super>": "textsuperscript"}
MOST_COLUMNS = 12  # A wider table goes on below itself.


class Latex(Source):
    def escaped(self, text: str) -> str:
        return re.sub(r"[^A-Za-z0-9 ,.:;()=+*/'?!-]|(?<=-)-", lambda found: self.letter(found[0]), text)

    def letter(self, letter: str) -> str:
        from pylatexenc.latexencode import unicode_to_latex  # Only this format pays for it.

        if CHINESE.match(letter) or letter in "[]-“”":
            return f"{{{letter}}}" if letter.isascii() else letter
        if letter in SYMBOLS:
            return rf"\ensuremath{{{SYMBOLS[letter]}}}"
        if script := SCRIPTS.get(unicodedata.decomposition(letter).partition(" ")[0]):
            return rf"\{script}{{{self.escaped(unicodedata.normalize('NFKC', letter))}}}"
        if unicodedata.category(letter)[0] in "CZ":
            return " "
        return unicode_to_latex(letter, replacement_latex_protection="braces-all", unknown_char_warning=False)

    def escaped_in_formula(self, text: str) -> str:
        return self.escaped(text)

    def bold(self, source: str) -> str:
        return rf"\textbf{{{source}}}"

    def table(self, header: Sequence[Value], rows: Sequence[Sequence[Value]]) -> str:
        whole = [row for row in [header, *rows] if len(row) == len(header)]
        needs = [
            min(max(text_width(self.typesetter.text(plain(cell))) for cell in column), 260) + 24
            for column in zip(*whole, strict=True)
        ]
        total = max(sum(needs), 640)
        columns = "".join(
            rf">{{\raggedright\arraybackslash}}p{{\dimexpr{need / total:.3f}\linewidth-2\tabcolsep}}" for need in needs
        )

        def line(row: Sequence[Value]) -> str:
            cells = " & ".join(f"{{}}{self.inline(plain(cell))}" for cell in row)
            span = rf"\multicolumn{{{len(header)}}}{{p{{{0.95 * sum(needs) / total:.3f}\linewidth}}}}{{{cells}}}"
            return (span if len(row) == 1 < len(header) else cells) + r" \\"

        top = [rf"\begin{{longtable}}[l]{{{columns}}}", r"\toprule", line(header), r"\midrule\endhead"]
        return "\n".join([*top, *map(line, rows), r"\bottomrule", r"\end{longtable}"])

    def block(self, part: Part) -> str:
        match part:
            case Heading(value, level):
                return rf"\{'sub' * (level - 1)}section*{{{self.inline(value)}}}"
            case Paragraph(values):
                return " ".join(filter(None, map(self.inline, values)))
            case Tex():  # Inline, so that a long formula breaks across lines.
                return rf"{{\leftskip=2em\lineskip=4pt $\displaystyle {self.formula(part)}$\par}}"
            case Table():
                parts = (slice(start, start + MOST_COLUMNS) for start in range(0, len(part.header), MOST_COLUMNS))
                tables = [self.table(part.header[some], [row.cells[some] for row in part.rows]) for some in parts]
                return "\n".join([*tables, self.inline(part.note)])
        return ""


def as_latex(parts: Iterable[Part], typesetter: Typesetter) -> str:
    body = "\n\n".join(filter(None, map(Latex(typesetter).block, parts)))
    kind = "[fontset=fandol]{ctexart}" if CHINESE.search(body) else "{article}"
    head = f"% !TeX program = xelatex\n\\documentclass{kind}\n{PREAMBLE}"
    return f"{head}\\begin{{document}}\n{body}\n\\end{{document}}\n"
