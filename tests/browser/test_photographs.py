import base64
import io

import numpy as np
from PIL import Image

from tests.browser.test_own_data import open_editor, upload
from tests.browsing import expect, scrub, steps_of
from tests.inputs.test_pictures import CORNERS, corners, phone_photograph


def test_a_phone_photograph_is_uploaded_upright_and_rebuilt(page):
    open_editor(page, "low-rank")
    upload(page, phone_photograph(), "IMG_0001.JPG")
    expect(page.locator(".problem")).to_contain_text("480×1080")
    expect(page.locator(".st-key-editor")).to_contain_text("3024 pixels wide and 4032 high")
    expect(page.locator(".stDataFrame")).to_have_count(0)
    scrub(page, steps_of(page))
    source = page.locator(".pictures img").nth(1).get_attribute("src")
    rebuilt = np.asarray(Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2])))).astype(int)
    assert rebuilt.shape == (480, 360, 3)
    assert corners(rebuilt) == CORNERS

    upload(page, phone_photograph()[:5000], "cut-short.jpg")
    expect(page.locator(".mlr-error")).to_contain_text("damaged or incomplete")
    expect(page.locator(".problem")).to_contain_text("480×1080")
