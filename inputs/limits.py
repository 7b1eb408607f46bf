"""Every limit on input. docs/input.md states them for users."""

from inputs.errors import InputError

FILE_BYTES = 5_000_000
SAVED_BYTES = 40_000_000  # A saved problem is larger than the file that it came from.
WORKBOOK_BYTES = 30_000_000  # Once unzipped.
ROWS = 20_000
LINES = 2 * ROWS + 100  # Room for a title, and for an empty line after every row.
COLUMNS = 100
CELLS = 400_000
CELL_CHARACTERS = 200
TEXT_CHARACTERS = 10_000  # Of a cell that holds a message or a document.
SETTING_CHARACTERS = 2_000
CATEGORIES = 100
CLASSES = 30
NODES = 20_000
TREE_DEPTH = 200
LARGEST, SMALLEST = 1e18, 1e-100
LINK_CHARACTERS = 4_000
LINK_BYTES = 100_000  # Once unpacked.
SEEDS = 500
PAGES = 200  # Of a handout or an animation.
RUN_SECONDS = 10

HAND_ROWS, HAND_COLUMNS = 30, 8
HAND_NODES = 12


def check(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"too_many_{what}", limit=f"{limit:,}")


def hand_sized(rows: int, columns: int) -> bool:
    return rows <= HAND_ROWS and columns <= HAND_COLUMNS
