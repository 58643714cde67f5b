"""Starting and stopping: the solver is made ready while the server already listens."""

import asyncio
import functools
import gc
import importlib
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from svm_playground import jobs
from svm_playground.server import hosting, session_cleanup, streamlit_internals
from svm_playground.server.store import Store

LOADING_SECONDS = 3  # any longer, and numba was compiling rather than loading its cache

solver_ready = threading.Event()
_started = threading.Lock()
_stopping = threading.Event()


@functools.cache
def store() -> Store:
    return Store.open(hosting.is_hosted())


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    streamlit_internals.skip_repl_check()
    streamlit_internals.never_look_up_own_address()
    warm_up()
    print(*hosting.welcome(), sep="\n", flush=True)
    work = _compile_the_rest(), session_cleanup.keep_clean(store())
    tasks = [asyncio.create_task(each) for each in work]
    yield
    _stopping.set()
    for task in tasks:
        task.cancel()
    jobs.cancel_all()
    session_cleanup.save_all(store())
    store().close()


def warm_up() -> None:
    """Import and compile what the first picture needs, in the background and only once."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_first_picture, daemon=True).start()


def _first_picture() -> None:
    gc.disable()  # importing makes many objects and no garbage
    try:
        from svm_playground.experiment import Experiment
        from svm_playground.experiment.result import silence_convergence_warnings
        from svm_playground.settings import Settings

        silence_convergence_warnings()
        Experiment(Settings()).picture()
        for module in ("sidebar", "model.model_screen"):
            importlib.import_module(f"svm_playground.ui.{module}")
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
