"""How the functions of this folder are compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
}
INNER_OPTIONS: Any = _OPTIONS | {"no_cpython_wrapper": True, "_nrt": False}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_FINGERPRINT = hashlib.sha256(_SOURCES).hexdigest()[:12]


_TIMER: Any = event.TimingListener()  # type: ignore[no-untyped-call]
event.register("numba:compiler_lock", _TIMER)  # type: ignore[no-untyped-call]


def seconds_compiling() -> float:
    """The time this process has spent on compiling, or on loading compiled code."""
    return float(_TIMER.duration) if _TIMER.done else 0.0


def _cached(function: Function, nogil: bool) -> Function:
    # numba notices a change to the function's own file only, not to the files of what it calls.
    # A fingerprint of the whole folder in the name, and so in the cache key, covers those too.
    function.__qualname__ += f"_{_FINGERPRINT}"
    try:
        return cast(Function, numba.njit(cache=True, nogil=nogil, **_OPTIONS)(function))
    except RuntimeError:  # no writable folder for the cache: compile in every process
        return cast(Function, numba.njit(nogil=nogil, **_OPTIONS)(function))


def compiled(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return _cached(function, nogil=True)


def brief(function: Function) -> Function:
    """Like `compiled`, but keep the GIL: getting it back would take longer than the call."""
    return _cached(function, nogil=False)


def inner(function: Function) -> Function:
    """Compile a function that only compiled code calls, and that allocates nothing.

    Leaving out the Python wrapper and reference counting makes it quicker to compile and to call.
    """
    return cast(Function, numba.njit(**INNER_OPTIONS)(function))
