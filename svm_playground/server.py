"""What the server does besides running pages. It imports little, so that it listens at once."""

import gc
import importlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from svm_playground import jobs

solver_ready = threading.Event()
_started = threading.Lock()


def warm_up() -> None:
    """Import and compile what the first picture needs, in the background and only once."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_first_picture, daemon=True).start()


def _first_picture() -> None:
    try:
        from svm_playground.experiment import Experiment
        from svm_playground.settings import Settings

        Experiment(Settings()).picture()
        importlib.import_module("svm_playground.ui.shell")
    finally:
        solver_ready.set()
    gc.freeze()  # the libraries' objects live for good; later collections need not visit them


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    warm_up()
    yield
    jobs.cancel_all()
