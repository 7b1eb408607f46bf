"""Photographs and heat maps as pieces of HTML."""

import base64
import io

import numpy as np
from numpy.typing import NDArray

from render.typeset import Typesetter
from tracers.kit.frame import Pictures

COARSE_PIXELS = 64  # Up to this size each pixel is a matrix entry, and is shown as a sharp square.


def image(pixels: NDArray[np.uint8]) -> str:
    from PIL import Image  # Only one chapter needs it.

    coarse, file = max(pixels.shape[:2]) <= COARSE_PIXELS, io.BytesIO()
    form = "png" if coarse else "jpeg"
    Image.fromarray(pixels).save(file, form, quality=88)
    source = f"data:image/{form};base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'<img class="{"coarse" * coarse}" alt="" src="{source}">'


def pictures(panel: Pictures, typesetter: Typesetter) -> list[str]:
    shown = (f"<div>{image(pixels)}<span>{typesetter.html(caption)}</span></div>" for caption, pixels in panel.images)
    return ['<div class="pictures">', *shown, "</div>"]
