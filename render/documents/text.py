"""A document as the command line prints it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from render.documents.outline import Heading, Paragraph, Part, plain
from render.typeset import Typesetter
from tracers.kit.frame import Table
from tracers.kit.phrases import Tex


def as_text(parts: Iterable[Part], typesetter: Typesetter) -> str:
    text, lines = typesetter.text, list[str]()
    for part in parts:
        match part:
            case Heading():
                lines += ["", text(part.value)]
            case Paragraph():
                lines += ["", " ".join(filter(None, map(text, part.values)))]
            case Tex():
                lines.append(f"     {text(part)}")
            case Table():
                rows = [part.header, *(row.cells for row in part.rows), *[[part.note]] * bool(part.note)]
                lines += ["", *aligned([[text(plain(cell)) for cell in row] for row in rows])]
    return printable("\n".join(lines).strip())


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    def width(text: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)

    whole = (row for row in rows if len(row) == len(rows[0]))
    widths = [max(map(width, column)) for column in zip(*whole, strict=True)]
    for row in rows:
        yield "".join(f"  {text}{' ' * (room - width(text))}" for text, room in zip(row, widths, strict=False)).rstrip()


def printable(text: str) -> str:
    """Control characters in the learner's text would be commands to a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)
