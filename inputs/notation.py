"""Data written as a book or a program writes it, and not as a table. Each reader returns None for any other text."""

import re
from collections.abc import Iterator
from itertools import product

from inputs import limits
from inputs.numbers import half_width, is_number

Rows = list[list[str]]

LATEX_WRAPPING = re.compile(r"\\(?:begin|end)\{\w?matrix\}|\$")
OPENING = re.compile(r"\s*(?:\w{1,30} ?= ?(?=[{\[]|\(\(|np\.|array))?(?:np\.\w{1,10}|array)?")
PUNCTUATION = re.compile(r"(?:[\s,;{})\]]|[(\[](?=\s*[(\[]))*+")
GROUP = re.compile(
    r"(?:(?P<name>[^\W\d]\w{0,30}) ?[=:]? ?)?"
    r"(?:\((?P<round>[^()\[\]]*+)\)|\[(?P<square>[^()\[\]]*+)\])(?:\^?T\b|ᵀ)?"
    r"(?:[ \t,:]*+(?P<label>[^\s,;()\[\]{}=]++)(?=[ \t]*+(?:$|[\n,;)\]}])))?"
)
ARROW = re.compile(r"(<?-{1,3}>|<?=>|[→⟶↔⇄])")
PAGE = re.compile(r"[^,，、\s]+")


def rows_in(text: str) -> Iterator[list[str]]:
    for row in filter(str.strip, re.split(r"[;\n]", text, maxsplit=limits.LINES)):
        yield re.split(r" *, *| +", row.replace("\t", " ").strip(" ,"), maxsplit=2 * limits.COLUMNS)


def bracketed(text: str) -> Rows | None:
    """Such as [[1, 2], [3, 4]], [1 2; 3 4], a LaTeX matrix, T = {(2,3), (5,4)}, A(2,10) or ((3,3), +1)."""
    text = half_width(text).strip().rstrip(".")
    if "&" in text[:200] and "\\\\" in text:
        body = LATEX_WRAPPING.sub("", text.rpartition("=")[2])
        text = "[" + " ".join(body.replace("&", ",").replace("\\\\", ";").split()) + "]"
    elif "\n" not in text and re.match(r"[^;(\[]{0,999}\d[ ,]+[-+.\d][^;(\[]{0,999};", text):
        text = f"[{text}]"
    rows, at = Rows(), end_of(PUNCTUATION, text, end_of(OPENING, text, 0))
    while at < len(text) and len(rows) <= limits.LINES:
        group = GROUP.match(text, at)
        inside = [*rows_in(group["round"] or group["square"] or "")] if group else []
        if not group or not inside:
            return None
        name, label = ([group[part]] if group[part] else [] for part in ("name", "label"))
        if not rows:
            if sum(map(is_number, inside[0])) < 1 + bool(name or label):  # A cell such as a(1) is no point.
                return None
            if name and len(inside) == 1:
                rows.append(["#", *(f"x{j}" for j, _ in enumerate(inside[0], 1)), *["y"] * len(label)])
        rows += [[*name, *inside[0], *label]] if len(inside) == 1 else inside
        at = end_of(PUNCTUATION, text, group.end())
    return rows or None


def end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def arrows(text: str) -> Rows | None:
    """Links such as A -> B, A → B → C, A <-> B or A: B, C. A page may stand alone."""
    lines = [line.strip() for line in re.split(r"[;；\n]", text, maxsplit=limits.LINES) if line.strip()]
    if lines and all(re.fullmatch(r"[^,，\t:：]++[:：](?!//)[^:：]*+", line) for line in lines):
        lines = [re.sub("[:：]", "→", line) for line in lines]
    cut = [[part.strip() for part in ARROW.split(line, maxsplit=limits.LINES)] for line in lines]
    if not cut or 2 * sum(len(parts) > 1 for parts in cut) < len(cut):
        return None
    # Spaces lie within names, unless the names are letters or a line has several arrows.
    spaced = max(map(len, cut)) > 3 or all(
        len(word) < 3 for parts in cut for word in PAGE.findall(" ".join(parts[::2]))
    )
    longest = max(len(page) for parts in cut if len(parts) > 1 for page in parts[::2])
    titled = len(cut[0]) == 1 and len(lines[0]) > longest
    rows = [*cut[:titled], ["from", "to"]]
    for parts in cut[titled:]:
        for row in links_in(parts, r"[,，、\s]" if spaced else "[,，、]"):
            rows.append(row)
            limits.check("lines", len(rows), limits.LINES)
    return rows


def links_in(parts: list[str], gap: str) -> Iterator[list[str]]:
    """`parts` are lists of pages with arrows between them. The last of one list is the source of the next arrow."""
    lists = [[*filter(None, map(str.strip, re.split(gap, part, maxsplit=limits.LINES)))] for part in parts[::2]]
    sources = lists[0]
    if len(lists) == 1:
        yield from ([page] for page in sources)
    for at, (arrow, pages) in enumerate(zip(parts[1::2], lists[1:], strict=True), 2):
        targets = pages[:-1] if at < len(lists) and len(pages) > 1 else pages
        for source, target in product(sources or [""], targets or [""]):
            yield [source, target]
            if arrow[0] in "<↔⇄":
                yield [target, source]
        sources = pages[-1:]
