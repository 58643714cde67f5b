"""The route by which a browser asks for the main plot during a drag."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from svm_playground.server import hosting
from svm_playground.server.startup import solver_ready

MAX_PREVIEW_BYTES = 20_000


async def _preview(request: Request) -> Response:
    size = request.headers.get("content-length", "")
    if not (solver_ready.is_set() and size.isdecimal() and int(size) <= MAX_PREVIEW_BYTES):
        return Response(status_code=204)
    from svm_playground.ui.model import preview

    figure = await run_in_threadpool(preview.answer, await request.body())
    headers = {"Content-Encoding": "identity"}  # compressing it would take longer than sending it
    return Response(figure, 200 if figure else 204, headers, "application/json")


ROUTE = Route(f"{hosting.base_path()}/preview", _preview, methods=["POST"])
