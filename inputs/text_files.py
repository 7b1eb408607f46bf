"""Files of texts into a grid. Sentences are full of commas and spaces, and people seldom quote them."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from inputs import limits
from inputs.errors import InputError
from inputs.files import MARKDOWN_RULES, OLD_OFFICE_FILE, Grid, decoded, grid_of, is_workbook, read_file
from inputs.table import folded

SEPARATORS = ("\t", ",", ";", "|", "，", "；")
TEXT_HEADERS = {
    *("text", "texts", "message", "sms", "email", "subject", "body", "content", "document", "title", "sentence"),
    *("review", "comment", "string", "sequence"),
    *("文本", "内容", "消息", "短信", "邮件", "主题", "正文", "文档", "标题", "句子", "评论", "字符串", "序列", "內容"),
}
Rows = list[list[str]]


def file_reader(from_text: Callable[[str], Grid]) -> Callable[[bytes, str | None], Grid]:
    def read(content: bytes, sheet: str | None) -> Grid:
        if is_workbook(content) or content.startswith(OLD_OFFICE_FILE):
            return read_file(content, sheet)
        limits.check("bytes", len(content), limits.FILE_BYTES)
        return from_text(decoded(content))

    return read


def tidied(text: str) -> str:
    limits.check("bytes", len(text), limits.FILE_BYTES)
    if "\0" in text:
        raise InputError("not_text")
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
    limits.check("lines", text.count("\n"), limits.LINES)
    return re.sub(r'\A"?sep=."?$', "", MARKDOWN_RULES.sub("", text), flags=re.MULTILINE)


def labelled_lines(text: str) -> Grid:
    """Of all the ways to cut the lines, the one that leaves fewest without a label, and then has fewest labels."""

    def oddness(rows: Rows) -> tuple[float, int]:
        filled = [cells for cells in rows if any(cells)]
        whole = [cells for cells in filled if sum(map(bool, cells)) > 1]
        labels = (len(set(column)) for column in zip(*whole, strict=False) if any(column))
        return 1 - len(whole) / max(len(filled), 1), min(labels, default=0)

    text = tidied(text)
    return grid_of(min([*as_csv(text), *cut_once(text)], key=oddness))


def plain_lines(text: str) -> Grid:
    """A text on each line, unless tabs or a header show that the lines have columns."""
    lines = tidied(text).split("\n")
    filled = [line for line in lines if line.strip(",; \t")]
    heads = [[folded(cell.strip('" ')) for cell in re.split("[\t,;|，；]", line)] for line in filled[:3]]
    has_header = any(len(cells) > 1 and TEXT_HEADERS.intersection(cells) for cells in heads)
    if filled and (has_header or all("\t" in line.strip() for line in filled)):
        return next(map(grid_of, as_csv("\n".join(lines))), None) or labelled_lines(text)
    return grid_of([unquoted(line)] for line in lines)


def as_csv(text: str) -> Iterator[Rows]:
    """The readings as well-formed CSV, in which every row but a title has the same number of cells."""
    for separator in filter(text.__contains__, SEPARATORS):
        with suppress(csv.Error):
            reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
            rows = [[cell.strip() for cell in row] for row in reader]
            filled = [row for row in rows if any(row)]
            widths = [len(row) for row in filled if len(row) > 1]
            if len(set(widths)) == 1 and 2 * len(widths) > len(filled):
                yield rows


def cut_once(text: str) -> Iterator[Rows]:
    """Each line cut at its last separator, or at its first."""
    lines = text.split("\n")
    for marks in ("\t", ",，", ";；", "|"):
        for pattern in (f"(.*)[{marks}](.*)", f"(.*?)[{marks}](.*)"):
            cuts = (re.fullmatch(pattern, line.rstrip(marks + " ")) for line in lines)
            if marks == "\t" or any(map(text.__contains__, marks)):
                yield [
                    list(map(unquoted, cut.groups() if cut else [line])) for cut, line in zip(cuts, lines, strict=True)
                ]


def unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell
