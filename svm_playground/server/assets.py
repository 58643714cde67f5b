"""The scripts that pages load, served by the app itself so that it works without a network."""

from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from svm_playground.paths import ASSETS
from svm_playground.server import hosting

_plotly = Path(getattr(find_spec("plotly"), "origin", "")).parent / "package_data" / "plotly.min.js"
_FILES = {path.name: path for path in sorted(ASSETS.glob("*.js"))} | {"plotly.js": _plotly}
_stamps = [(path.stat().st_mtime_ns, path.stat().st_size) for path in _FILES.values()]

# The address changes whenever a file does, so browsers may keep each one for good.
ADDRESS = f"scripts/{sha256(repr(_stamps).encode()).hexdigest()[:12]}"


async def _serve(request: Request) -> Response:
    path = _FILES.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    # "identity" keeps the server from spending 0.2 s of a core on gzip for each new visitor.
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable",
        "Content-Encoding": "identity",
    }
    return Response(path.read_bytes(), headers=headers, media_type="text/javascript")


ROUTE = Route(f"{hosting.base_path()}/{ADDRESS}/{{name}}", _serve)
