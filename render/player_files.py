"""The files that the player is made of, for the server and for exported pages alike."""

import json
from collections.abc import Callable
from pathlib import Path

from render import palette
from render.fonts import MATHEMATICS
from tracers.assets import ASSETS, package_file

FOLDER = ASSETS / "player"
# Later ones override earlier ones.
STYLES = [FOLDER / f"{name}.css" for name in ("player", "panels", "practice", "reading", "compare", "presenter")]
OWN_FILES: dict[str, Callable[[], bytes]] = {
    **{path.name: path.read_bytes for path in sorted(FOLDER.glob("*.js"))},
    "palette.js": lambda: f"export default {json.dumps(palette.PALETTE)};".encode(),
    "player.css": lambda: b"".join(map(Path.read_bytes, STYLES)) + palette.stylesheet().encode(),
}
FILES = OWN_FILES | {
    "plotly.js": package_file("plotly", "package_data/plotly.min.js").read_bytes,
    "math.ttf": MATHEMATICS.path.read_bytes,
}
