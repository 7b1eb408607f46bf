"""A matrix, or a photograph to be treated as one.

A picture is kept as a grid, so that it can be saved like any other problem: a row with MARK and its original
size, then its rows of pixels in hexadecimal RGB. Nothing else in the file survives, such as where it was taken.
"""

import io
import re
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from algorithms.arithmetic import Matrix
from inputs import limits
from inputs.errors import InputError, Note
from inputs.files import Grid, read_file
from inputs.kinds.kind import Data, Kind
from inputs.kinds.matrices import MATRIX, NamedMatrix, read_matrix
from inputs.roles import RoleReading
from inputs.settings import Choice, Whole, setting
from inputs.table import Column, Table

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_BYTES = 25_000_000
JPEG_PIXELS, OTHER_PIXELS = 70_000_000, 25_000_000  # Only a JPEG can be decoded at a fraction of its size.
LONGEST_SIDE = 800  # Of what is kept.
CELL_DIGITS = 48  # Eight pixels, which keeps the longest row within limits.COLUMNS.
MARK = "mlreplay-picture"

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
# Stricter than Pillow's own guess, which takes a table that starts with "BMI" for a bitmap.
SIGNATURE = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF.{4}WEBP|GIF8[79]a|BM.{4}\x00{4}|II\*\x00|MM\x00\*", re.DOTALL)


@dataclass(frozen=True)
class PictureReading(RoleReading):
    side: int = setting(Whole(2, LONGEST_SIDE), "480")
    colour: str = setting(Choice("yes", "no"), "yes")


@dataclass(frozen=True, eq=False)
class Picture(Data):
    A: Matrix  # Brightness from 0 to 255: the red, green and blue planes side by side, or one grey plane.
    planes: int

    def pixels(self, values: Matrix) -> NDArray[np.uint8]:
        """Any matrix of A's shape, as a picture."""
        planes = np.hsplit(values.astype(float).round().clip(0, 255).astype(np.uint8), self.planes)
        return np.dstack(planes) if self.planes > 1 else planes[0]


def is_picture(grid: Grid) -> bool:
    return bool(grid) and grid[0][:1] == (MARK,)


def picture_or_table(content: bytes, sheet: str | None = None) -> Grid:
    if content[4:8] == b"ftyp":  # HEIC, AVIF and videos.
        raise InputError("picture_format")
    if not SIGNATURE.match(content):
        return read_file(content, sheet)
    limits.check("bytes", len(content), PICTURE_BYTES)
    from PIL.Image import DecompressionBombError

    try:
        with warnings.catch_warnings(action="ignore"):  # They concern metadata, and a size that is checked here.
            image, size = opened(content)
    except InputError:
        raise
    except DecompressionBombError:
        raise too_many_pixels() from None
    except Exception:  # A damaged file raises whatever its decoder does.
        raise InputError("bad_picture") from None
    rows = (row.tobytes().hex() for row in np.asarray(image))
    cells = (tuple(row[at : at + CELL_DIGITS] for at in range(0, len(row), CELL_DIGITS)) for row in rows)
    return ((MARK, *map(str, size)), *cells)


def too_many_pixels() -> InputError:
    return InputError("too_many_pixels", jpeg=JPEG_PIXELS // 10**6, other=OTHER_PIXELS // 10**6)


def opened(content: bytes) -> tuple["Image", tuple[int, int]]:
    """The picture upright, reduced and in RGB, and the size that it had upright."""
    from PIL import Image, ImageOps

    image: Image.Image = Image.open(io.BytesIO(content), formats=FORMATS)
    width, height = image.size
    if width * height > (JPEG_PIXELS if image.format in ("JPEG", "MPO") else OTHER_PIXELS):
        raise too_many_pixels()
    image.draft(None, fitted(image.size, LONGEST_SIDE))
    ImageOps.exif_transpose(image, in_place=True)
    if (width - height) * (image.width - image.height) < 0:
        width, height = height, width
    if image.mode.startswith("I"):  # 16-bit grey, which convert() would clip.
        image = image.convert("I").point(lambda level: level / 257 + 0.5)
    image = reduced(image.convert("RGBA" if image.has_transparency_data else "RGB"), LONGEST_SIDE).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB"), (width, height)


def fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    width, height = (max(round(length * min(side / max(size), 1)), 1) for length in size)
    return width, height


def reduced(image: "Image", side: int) -> "Image":
    return image.resize(fitted(image.size, side), reducing_gap=3)


def pixels_of(grid: Grid) -> tuple[NDArray[np.uint8], tuple[int, int]]:
    """With the original size. A saved file or a link may hold anything."""
    try:
        width, height = map(int, grid[0][1:])
        pixels = np.array([np.frombuffer(bytes.fromhex("".join(row)), np.uint8).reshape(-1, 3) for row in grid[1:]])
    except ValueError:
        raise InputError("bad_picture") from None
    if not pixels.size:
        raise InputError("bad_picture")
    return pixels, (width, height)


def read_picture(grid: Grid, reading: PictureReading) -> Picture:
    from PIL import Image

    stored, (width, height) = pixels_of(grid)
    image = reduced(Image.fromarray(stored), reading.side)
    coloured = reading.colour == "yes" and bool((stored != stored[..., :1]).any())
    A = np.hstack([np.asarray(plane) for plane in (image if coloured else image.convert("L")).split()])
    columns = [Column(str(j + 1), j, [*map(str, cells)], range(len(A))) for j, cells in enumerate(A.T[:12].tolist())]
    notes = [
        Note("picture", width=width, height=height),
        *[Note("picture_reduced", width=image.width, height=image.height)] * (image.size != (width, height)),
        Note("picture_colour" if coloured else "picture_grey", rows=len(A), columns=A.shape[1], shown=len(columns)),
    ]
    return Picture(Table(columns, False, [], "point", notes), False, A.astype(float), 3 if coloured else 1)


def read_either(grid: Grid, reading: PictureReading) -> NamedMatrix | Picture:
    return read_picture(grid, reading) if is_picture(grid) else read_matrix(grid, reading)


MATRIX_OR_PICTURE: Kind[NamedMatrix | Picture] = Kind(
    "picture",
    PictureReading,
    read_either,
    MATRIX.shapes,
    from_file=picture_or_table,
    file_bytes=PICTURE_BYTES,
    has_cells=lambda grid: not is_picture(grid),
)
