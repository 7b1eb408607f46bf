"""What browsers fetch beside Streamlit's socket: the player's files, and frames."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import version

from starlette.requests import Request
from starlette.responses import Response

from pages.runs import RUNS, Played
from render.player_files import FILES, OWN_FILES

PREFIX = "_mlreplay"
MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "ttf": "font/ttf"}


@cache
def static_folder() -> str:
    """Named for its contents, so that browsers may keep it for ever."""
    contents = b"".join(read() for read in OWN_FILES.values()) + (version("plotly") + version("ziamath")).encode()
    return f"{PREFIX}/static/{hashlib.sha256(contents).hexdigest()[:12]}"


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(FILES[name](), 6)


def gzipped(request: Request, content: bytes, media_type: str, caching: str) -> Response:
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding", "X-Content-Type-Options": "nosniff"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(gzip.decompress(content), headers=headers, media_type=media_type)
    return Response(content, headers=headers | {"Content-Encoding": "gzip"}, media_type=media_type)


def static_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in FILES:
        return Response(status_code=404)
    return gzipped(
        request, compressed(name), MEDIA_TYPES[name.rpartition(".")[2]], "public, max-age=31536000, immutable"
    )


def window(request: Request) -> Response:
    played, number = RUNS.find(request.path_params["key"]), request.path_params["number"]
    if played is None or number >= len(played.bundle.starts):
        return Response(status_code=404)
    return gzipped(request, played.window(number), "application/json", "no-store")


def opening(request: Request) -> Response:
    played = RUNS.find(request.path_params["key"])
    return gzipped(request, played.opening, "application/json", "no-store") if played else Response(status_code=404)


def player_options(played: Played, address: dict[str, str], editable: bool) -> dict[str, object]:
    problem = played.bundle.run.problem
    return {
        "frames": f"{PREFIX}/frames/{played.key}",
        "problem": str(hash((problem.source, problem.changes))),
        "address": address,
        "editable": editable,
    }
