"""Files and pasted text into a grid of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from typing import Any

from inputs import limits
from inputs.errors import InputError, quoted
from inputs.notation import bracketed

# Cells as the learner sees them. Empty rows stay, so that messages can give their row numbers.
Grid = tuple[tuple[str, ...], ...]

SEPARATORS = [",", ";", "\t", "|", " ", "，", "；"]
MARKDOWN_RULES = re.compile(r"^(?:```\w*|\|(?: ?:?-{3,}:? ?\|)+) *$", re.MULTILINE)  # Of a table copied from notes.
TYPED_GAPS = str.maketrans("\u3000\xa0、", "  ,")
WIDE_GAP = r"\s{2,}"  # Between columns whose names hold single spaces.
OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"


def read_file(content: bytes, sheet: str | None = None) -> Grid:
    limits.check("bytes", len(content), limits.FILE_BYTES)
    if content.startswith(OLD_OFFICE_FILE):
        raise InputError("old_workbook")
    if not is_workbook(content):
        return read_text(decoded(content))
    return read_sheet(content, sheet)


def decoded(content: bytes) -> str:
    import chardet  # Imported late, like the other readers: the built-in examples need none of them.

    try:
        return content.decode(chardet.detect(content, max_bytes=limits.FILE_BYTES)["encoding"] or "")
    except (LookupError, UnicodeError):
        raise InputError("not_text" if content else "empty") from None


def read_text(text: str) -> Grid:
    from clevercsv.detect import Detector

    limits.check("bytes", len(text), limits.FILE_BYTES)
    if "\0" in text:
        raise InputError("not_text")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    limits.check("lines", text.count("\n"), limits.LINES)
    text = MARKDOWN_RULES.sub("", text)
    if rows := bracketed(text):
        return grid_of(rows)
    if not re.search("[,;\t|，；]", text):
        text = text.translate(TYPED_GAPS)
    lines = [line for line in text.split("\n") if line.strip()]
    if lines and lines[0].lower().startswith("sep="):  # Excel's own hint.
        text = text.replace(lines.pop(0), "", 1)
    if not lines:
        raise InputError("empty")
    # Any title is at the top, so the foot of the table shows its separator best.
    sample = "\n".join(" ".join(filter(None, line[:1000].split(" "))) for line in lines[-20:])
    from_spreadsheet = is_even(lines[-20:], "\t") and not re.search('[,;|"] ?\t|\t ?[,;|]', sample)
    dialect = Detector().detect(sample + "\n", delimiters=["\t"] if from_spreadsheet else SEPARATORS)
    separator = (dialect and dialect.delimiter) or ","
    if separator in ",，" and len({line.count(separator) for line in lines}) > 1:
        text, separator = text.replace("，", ","), ","  # Typed with the Chinese keyboard on and off.
    if separator == "\t" and len({line.count("\t") for line in lines}) > 1 and is_even(lines, r"\s+"):
        separator = " "  # Lined up by eye.
    if separator == " " and not is_even(lines, r"\s+") and is_even(lines, WIDE_GAP):
        text, separator = "\n".join(re.sub(WIDE_GAP, "\t", line.strip()) for line in text.split("\n")), "\t"
    if separator == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    return read_csv(text, separator)


def is_even(lines: Sequence[str], gap: str) -> bool:
    """Whether this pattern cuts every line into the same number of cells, and more than one."""
    counts = {len(re.split(gap, line.strip(), maxsplit=limits.COLUMNS + 2)) for line in lines}
    return len(counts) == 1 and counts != {1}


def read_csv(text: str, separator: str = ",") -> Grid:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return grid_of(reader)
    except csv.Error:
        raise InputError("long_cell", row=reader.line_num, limit=limits.TEXT_CHARACTERS) from None


def grid_of(rows: Iterable[Iterable[Any]]) -> Grid:
    """Any rows as a grid, refused as soon as they pass a limit."""
    grid: list[tuple[str, ...]] = []
    size = 0
    for row in rows:
        cells = ["" if cell is None else str(cell).strip().strip("\ufeff\u200b") for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        grid.append(tuple(cells))
        size += len(cells)
        limits.check("lines", len(grid), limits.LINES)
        limits.check("columns", len(cells), limits.COLUMNS + 2)  # A row name and a label are extra.
        limits.check("cells", size, limits.CELLS)
        if cells and max(map(len, cells)) > limits.TEXT_CHARACTERS:
            raise InputError("long_cell", row=len(grid), limit=limits.TEXT_CHARACTERS)
    while grid and not grid[-1]:
        grid.pop()
    return tuple(grid)


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def sheet_names(content: bytes) -> list[str]:
    """A workbook's sheets; none for a text file."""
    return [sheet.title for sheet in open_workbook(content).worksheets] if is_workbook(content) else []


def open_workbook(content: bytes) -> Any:
    import openpyxl

    try:
        unzipped = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist())
        limits.check("unzipped_bytes", unzipped, limits.WORKBOOK_BYTES)
        with warnings.catch_warnings(action="ignore"):  # They concern styles, which are not read.
            return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    except InputError:
        raise
    except Exception:  # A damaged workbook raises whatever its zip or XML parser does.
        raise InputError("bad_workbook") from None


def read_sheet(content: bytes, name: str | None) -> Grid:
    """The named sheet, or the only one that holds anything."""
    sheets = {sheet.title: sheet for sheet in open_workbook(content).worksheets}
    chosen = [title for title in sheets if name is None or title.casefold() == name.casefold()]
    if name and not chosen:
        raise InputError("unknown_sheet", text=quoted(name), options=list(sheets))
    grids: dict[str, Grid] = {}
    for title in chosen:
        sheets[title].reset_dimensions()  # Files often misstate their size.
        try:
            grid = grid_of(map(shown, row) for row in sheets[title].iter_rows(values_only=True))
        except InputError:
            raise
        except Exception:
            raise InputError("bad_workbook") from None
        if grid:
            grids[title] = grid
        if len(grids) > 1:
            raise InputError("choose_sheet", options=list(sheets))
    return next(iter(grids.values()), ())


def shown(cell: Any) -> Any:
    """A spreadsheet shows 15 digits, so 0.1 + 0.2 is 0.3 there."""
    return f"{cell:.15g}" if isinstance(cell, float) else cell
