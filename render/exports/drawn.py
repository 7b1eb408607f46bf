"""Exports that matplotlib draws."""

import io
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from render.figures.sheet import step_figure
from render.typeset import Typesetter
from tracers.solve import Run

ARTIST = threading.Lock()  # Laying out formulas is not safe in two threads at once.
STEP_MS, LAST_STEP_MS = 2400, 6000


@contextmanager
def drawing() -> Iterator[None]:
    with ARTIST, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # It is drawn as a box.
        yield


def drawn(run: Run, indices: Iterable[int], form: str, typesetter: Typesetter) -> bytes:
    file = io.BytesIO()

    def each(use: Callable[[Figure], object]) -> None:
        for index in indices:
            with drawing():
                use(step_figure(run, index, typesetter))

    if form == "pdf":
        with PdfPages(file, metadata={"Creator": "ML Replay"}) as pages:
            each(pages.savefig)
    elif form == "gif":
        frames: list[Image.Image] = []
        each(lambda figure: frames.append(paletted(figure)))
        durations = [*[STEP_MS] * (len(frames) - 1), LAST_STEP_MS]
        frames[0].save(file, "gif", save_all=True, append_images=frames[1:], duration=durations, loop=0, optimize=False)
    else:
        each(lambda figure: figure.savefig(file, format=form, dpi=120))
    return file.getvalue()


def paletted(figure: Figure) -> Image.Image:
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombytes("RGBA", size, pixels).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
