"""The two forms in which a learner keeps a problem: a link and a saved file.

Both carry a format version. Whatever an earlier release wrote must still open.
"""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from inputs import limits
from inputs.errors import InputError, quoted
from inputs.files import Grid, grid_of

FORMAT, VERSION = "mlreplay-problem", 1


@dataclass(frozen=True)
class Saved:
    lesson: str
    grid: Grid
    settings: dict[str, str]


def to_link(grid: Grid) -> str | None:
    """The value of a link's `data` parameter, or None where the grid is too large for one."""
    if sum(map(len, grid)) > limits.LINK_BYTES // 4:
        return None
    content = json.dumps(grid, ensure_ascii=False, separators=(",", ":")).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
    fits = len(content) <= limits.LINK_BYTES and len(packed) <= limits.LINK_CHARACTERS
    return f"{VERSION}.{packed}" if fits else None


def from_link(text: str) -> Grid:
    version, _, packed = text.partition(".")
    if not re.fullmatch(r"[0-9]{1,4}", version) or len(packed) > limits.LINK_CHARACTERS:
        raise InputError("bad_link")
    check_version(int(version))
    unpacker = zlib.decompressobj()
    try:
        rows = json.loads(unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), limits.LINK_BYTES + 1))
    except (ValueError, zlib.error, RecursionError):
        raise InputError("bad_link") from None
    if not unpacker.eof or not is_grid(rows):
        raise InputError("bad_link")
    return grid_of(rows)


def to_file(lesson: str, grid: Grid, settings: Mapping[str, str]) -> bytes:
    content = {"format": FORMAT, "version": VERSION, "lesson": lesson, "settings": dict(settings), "rows": grid}
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()


def is_saved(content: bytes) -> bool:
    # Without its zero bytes, the mark shows in UTF-16 too.
    return f'"{FORMAT}"'.encode() in content.replace(b"\0", b"")


def from_file(content: bytes) -> Saved:
    limits.check("bytes", len(content), limits.SAVED_BYTES)
    try:
        saved = json.loads(content)
        check_version(saved["version"])
        lesson, rows, settings = saved["lesson"], saved["rows"], saved["settings"]
        valid = isinstance(lesson, str) and is_grid(rows) and is_grid([list(settings.values())])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        valid = False
    if not valid:
        raise InputError("bad_saved_file")
    return Saved(lesson, grid_of(rows), settings)


def check_version(version: object) -> None:
    if version != VERSION:
        raise InputError("newer_format", version=quoted(str(version)))


def is_grid(rows: Any) -> bool:
    return isinstance(rows, list) and all(
        isinstance(row, list) and all(isinstance(cell, str) and not re.search("[\ud800-\udfff]", cell) for cell in row)
        for row in rows
    )
