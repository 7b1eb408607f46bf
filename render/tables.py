"""Tables and matrices as pieces of HTML. Pieces that recur between frames are sent once."""

from render.palette import class_shape, colour
from render.typeset import Typesetter
from tracers.kit.frame import Block, Cell, Matrices, Row, Table
from tracers.kit.phrases import Spoiler, Value

ROOMY_LETTERS = 32  # Across matrices that can be set larger.
TALL = 16  # Rows, from which on they are set closer.


def cell(value: Value, typesetter: Typesetter, tag: str = "td") -> str:
    if not isinstance(value, Cell):
        return f"<{tag}>{typesetter.html(value)}</{tag}>"
    content, classes = typesetter.html(value.value), [str(value.state)]
    if isinstance(value.value, Spoiler):
        classes.append("spoilt")
    if value.role is not None:
        classes.append(f"toned tone-{colour(value.role)}")
        if isinstance(value.role, int) and value.bar is None:
            content = f"<small>{class_shape(value.role)[1]}</small> {content}"
    bar = "" if value.bar is None else f' style="--bar:{max(0, min(value.bar, 1)):.0%}"'
    return f'<{tag} class="{" ".join(classes).strip()}"{bar}>{content}</{tag}>'


def row(entry: Row, columns: int, typesetter: Typesetter) -> str:
    cells = "".join(cell(value, typesetter) for value in entry.cells)
    if len(entry.cells) == 1 < columns:
        return f'<tr class="wide {entry.state}"><td colspan="{columns}"{cells.removeprefix("<td")}</tr>'
    return f'<tr class="{entry.state}">{cells}</tr>' if entry.state else f"<tr>{cells}</tr>"


def table(panel: Table, typesetter: Typesetter) -> list[str]:
    header = "".join(cell(value, typesetter, "th") for value in panel.header)
    rows = [row(entry, len(panel.header), typesetter) for entry in panel.rows]
    tall = ' class="tall"' * (len(rows) >= TALL)
    return [f"<table{tall}><thead><tr>{header}</tr></thead><tbody>", *rows, "</tbody></table>"]


def block_cells(matrix: Block) -> list[list[Value]]:
    def marked(value: Value, place: tuple[int, int]) -> Value:
        return Cell(value, "focus") if place in matrix.lit else Cell(value, "dim") if place in matrix.dim else value

    return [[marked(value, (i, j)) for j, value in enumerate(entries)] for i, entries in enumerate(matrix.entries)]


def block(matrix: Block, typesetter: Typesetter) -> list[str]:
    def names(values: Value) -> str:
        return "".join(cell(value, typesetter, "th") for value in values)

    corner = "<th></th>" if matrix.row_names else ""
    head = f"<thead><tr>{corner}{names(matrix.column_names)}</tr></thead>" if matrix.column_names else ""
    rows = [
        f"<tr>{names(matrix.row_names[i : i + 1])}{''.join(cell(value, typesetter) for value in cells)}</tr>"
        for i, cells in enumerate(block_cells(matrix))
    ]
    return [f'<table class="matrix"><caption>{typesetter.html(matrix.name)}</caption>{head}<tbody>', *rows, "</table>"]


def matrices(panel: Matrices, typesetter: Typesetter) -> list[str]:
    blocks = [term for term in panel.terms if isinstance(term, Block)]
    columns = (
        column for term in blocks for column in [term.row_names, *zip(*term.entries, strict=False)] if len(column)
    )
    letters = (
        2 + max(len(typesetter.text(getattr(value, "value", value), True)) for value in column) for column in columns
    )
    roomy = all(len(list(term.entries)) <= 5 for term in blocks) and sum(letters) <= ROOMY_LETTERS
    pieces = [f'<div class="matrices{" roomy" * roomy}">']
    for term in panel.terms:
        pieces += block(term, typesetter) if isinstance(term, Block) else [f"<span>{typesetter.html(term)}</span>"]
    return [*pieces, "</div>"]
