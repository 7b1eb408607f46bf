import io
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from inputs import stored
from inputs.errors import InputError
from inputs.files import grid_of
from inputs.kinds.pictures import MARK, PICTURE_BYTES, PictureReading, picture_or_table, read_either
from inputs.settings import settle

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
CORNERS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)
UPRIGHT = CORNERS.repeat(32, axis=0).repeat(16, axis=1)


def file_of(pixels, form="png", mode=None, **options):
    file, image = io.BytesIO(), Image.fromarray(pixels)
    image.convert(mode or image.mode).save(file, form, **options)
    return file.getvalue()


def exif(orientation):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation], tags[ExifTags.Base.Artist] = orientation, "a private name"
    return tags


def phone_photograph():
    """Twelve million pixels, taken upright and so stored on its side."""
    return file_of(np.rot90(CORNERS).repeat(1512, axis=0).repeat(2016, axis=1), "jpeg", exif=exif(6))


def read(grid, **reading):
    return read_either(grid, settle(PictureReading, reading))


def seen(content, **reading):
    picture = read(picture_or_table(content), **reading)
    return picture.pixels(picture.A).astype(int)


def corners(pixels):
    return pytest.approx(pixels[np.ix_([0, -1], [0, -1])], abs=6)


@pytest.mark.parametrize(
    ("form", "mode"),
    [("jpeg", "RGB"), ("jpeg", "CMYK"), ("png", "P"), ("png", "RGBA"), ("webp", "RGB"), ("gif", "P"), ("bmp", "RGB")],
)
def test_formats(form, mode):
    assert corners(seen(file_of(UPRIGHT, form, mode))) == CORNERS


# What a camera stores for an upright scene, by the EXIF standard.
STORED = {
    1: UPRIGHT,
    2: UPRIGHT[:, ::-1],
    3: UPRIGHT[::-1, ::-1],
    4: UPRIGHT[::-1],
    5: UPRIGHT.swapaxes(0, 1),
    6: np.rot90(UPRIGHT),
    7: UPRIGHT[::-1, ::-1].swapaxes(0, 1),
    8: np.rot90(UPRIGHT, -1),
}


@pytest.mark.parametrize("form", ["jpeg", "png", "webp", "tiff"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(orientation, form):
    content = file_of(STORED[orientation], form, exif=exif(orientation))
    assert picture_or_table(content)[0] == (MARK, "32", "64")
    assert seen(content).shape == UPRIGHT.shape
    assert corners(seen(content)) == CORNERS


def test_a_phone_photograph_is_reduced_and_can_be_saved():
    grid = picture_or_table(phone_photograph())
    picture = read(grid)
    assert grid[0] == (MARK, "3024", "4032")
    assert picture.A.shape == (480, 3 * 360)
    assert corners(picture.pixels(picture.A).astype(int)) == CORNERS
    assert read(grid, side="800", colour="no").A.shape == (800, 600)
    saved = stored.to_file("low-rank", grid, {})
    assert stored.from_file(saved).grid == grid
    assert b"private" not in saved


def test_the_widest_picture_fits_in_a_saved_file():
    grid = picture_or_table(file_of(np.zeros((900, 900), np.uint8)))
    assert stored.from_file(stored.to_file("low-rank", grid, {})).grid == grid


def test_grey_sixteen_bit_and_transparent_pixels():
    assert seen(file_of(np.array([[0, 100, 255]], np.uint8), mode="RGB")).tolist() == [[0, 100, 255]]
    assert seen(file_of(np.array([[0, 25700, 65535]], np.uint16))).tolist() == [[0, 100, 255]]
    assert seen(file_of(np.array([[(0, 0, 0, 0), (*RED, 255)]], np.uint8))).tolist() == [[[*WHITE], [*RED]]]


def test_a_table_is_still_a_table():
    assert read(picture_or_table(b"BMI,age\n20,30\n25,40\n")).A.tolist() == [[20, 30], [25, 40]]


def claiming(width, height):
    """A small PNG whose header gives another size."""
    content = file_of(UPRIGHT)
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (lambda: claiming(5001, 5000), "too_many_pixels"),
        (lambda: claiming(60_000, 60_000), "too_many_pixels"),
        (lambda: file_of(UPRIGHT).ljust(PICTURE_BYTES + 1), "too_many_bytes"),
        (lambda: file_of(UPRIGHT, "jpeg")[:-80], "bad_picture"),
        (lambda: b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "picture_format"),
    ],
)
def test_files_that_are_refused(content, key):
    with pytest.raises(InputError, match=key):
        picture_or_table(content())


@pytest.mark.parametrize("rows", [[], [[], ["000000"]], [["zz"]], [["00"]], [["000000"], ["000000", "000000"]]])
def test_a_damaged_saved_picture(rows):
    with pytest.raises(InputError, match="bad_picture"):
        read(grid_of([[MARK, 1, 1], *rows]))
