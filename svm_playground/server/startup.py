"""What the server does besides running pages. It imports little, so that it listens at once."""

import asyncio
import gc
import importlib
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit import delta_generator

from svm_playground import jobs
from svm_playground.server import session_cleanup

MAX_PREVIEW_BYTES = 20_000
LOADING_SECONDS = 3  # any longer, and numba was compiling rather than loading its cache

solver_ready = threading.Event()
_started = threading.Lock()
_stopping = threading.Event()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # To rule out a REPL, Streamlit's first element looks up every module's file: 0.1 s by then.
    vars(delta_generator).update(_use_warning_has_been_displayed=True)
    warm_up()
    chores = [asyncio.create_task(chore()) for chore in (_compile_the_rest, session_cleanup.sweep)]
    yield
    _stopping.set()
    for chore in chores:
        chore.cancel()
    jobs.cancel_all()


def warm_up() -> None:
    """Import and compile what the first picture needs, in the background and only once."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_first_picture, daemon=True).start()


def _first_picture() -> None:
    gc.disable()  # importing makes many objects and no garbage
    try:
        from svm_playground.experiment import Experiment
        from svm_playground.settings import Settings

        Experiment(Settings()).picture()
        importlib.import_module("svm_playground.ui.navigation")
    except Exception:
        if not _stopping.is_set():  # imports fail once Python has begun to exit
            raise
    finally:
        gc.freeze()  # they live for good, so no collection need ever visit them
        gc.enable()
        solver_ready.set()


async def _compile_the_rest() -> None:
    """On the very first start, get the solver ready for large, sparse and searched data too."""
    while not solver_ready.is_set():
        await asyncio.sleep(1)
    from svm.compiled.jit import seconds_compiling

    if seconds_compiling() > LOADING_SECONDS:
        command = sys.executable, "-m", "svm_playground.server.precompile"
        compiler = subprocess.Popen(command, cwd=Path(__file__).parents[2])
        try:
            while compiler.poll() is None:
                await asyncio.sleep(1)
        finally:
            compiler.kill()


async def _preview(request: Request) -> Response:
    size = request.headers.get("content-length", "")
    if not (solver_ready.is_set() and size.isdecimal() and int(size) <= MAX_PREVIEW_BYTES):
        return Response(status_code=204)
    from svm_playground.ui.model import preview

    figure = await run_in_threadpool(preview.answer, await request.body())
    headers = {"Content-Encoding": "identity"}  # compressing it would take longer than sending it
    return Response(figure, 200 if figure else 204, headers, "application/json")


PREVIEW_ROUTE = Route("/preview", _preview, methods=["POST"])
