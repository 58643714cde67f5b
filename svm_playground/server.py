"""What the server does besides running pages. It imports little, so that it listens at once."""

import asyncio
import gc
import importlib
import subprocess
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from svm_playground import jobs

GRACE_SECONDS = 90  # for a visitor to reconnect; under Streamlit's own disconnectedSessionTTL
SWEEP_SECONDS = 15
MOST_PREVIEW_BYTES = 20_000
LOADING_SECONDS = 3  # any longer, and numba was compiling rather than loading its cache

solver_ready = threading.Event()
_started = threading.Lock()
_stopping = threading.Event()
_last_seen: dict[str, float] = {}  # by session


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    warm_up()
    chores = [asyncio.create_task(chore()) for chore in (_compile_the_rest, _sweep)]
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
        importlib.import_module("svm_playground.ui.shell")
    except Exception:
        if not _stopping.is_set():  # imports fail once Python has begun to exit
            raise
    finally:
        solver_ready.set()
        gc.enable()


async def _compile_the_rest() -> None:
    """On the very first start, get the solver ready for large, sparse and searched data too."""
    while not solver_ready.is_set():
        await asyncio.sleep(1)
    from svm.compiled.jit import seconds_compiling

    if seconds_compiling() > LOADING_SECONDS:
        command = sys.executable, "-m", "svm_playground.precompile"
        compiler = subprocess.Popen(command, cwd=Path(__file__).parents[1])
        try:
            while compiler.poll() is None:
                await asyncio.sleep(1)
        finally:
            compiler.kill()


async def _preview(request: Request) -> Response:
    size = request.headers.get("content-length", "")
    if not (solver_ready.is_set() and size.isdecimal() and int(size) <= MOST_PREVIEW_BYTES):
        return Response(status_code=204)
    from svm_playground.ui import preview

    figure = await run_in_threadpool(preview.answer, await request.body())
    headers = {"Content-Encoding": "identity"}  # compressing it would take longer than sending it
    return Response(figure, 200 if figure else 204, headers, "application/json")


PREVIEW_ROUTE = Route("/preview", _preview, methods=["POST"])


def note_visitor() -> None:
    if context := get_script_run_ctx():
        _last_seen[context.session_id] = time.monotonic()


def free_departed(runtime: Runtime, now: float) -> None:
    """Drop the uploads, models and running fits of visitors who have left.

    Streamlit would keep them until some later visitor's leaving happened to push them out.
    """
    departed = False
    for session, seen in list(_last_seen.items()):
        if runtime.is_active_session(session):
            _last_seen[session] = now
        elif now - seen > GRACE_SECONDS:
            runtime.close_session(session)
            del _last_seen[session]
            departed = True
    if departed:
        gc.collect()  # a session is a reference cycle


async def _sweep() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        free_departed(Runtime.instance(), time.monotonic())
