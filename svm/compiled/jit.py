"""How the functions of this folder are compiled and cached."""

import hashlib
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import overload

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
}
_INNER_OPTIONS: Any = _OPTIONS | {"no_cpython_wrapper": True, "_nrt": False}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_FINGERPRINT = hashlib.sha256(_SOURCES).hexdigest()[:12]


class _Stopwatch(event.Listener):
    """Runs while any thread is compiling, or loading compiled code."""

    def __init__(self) -> None:
        self._lock, self._depth, self._total = threading.Lock(), 0, 0.0

    def on_start(self, _: object) -> None:
        with self._lock:
            self._total -= 0 if self._depth else time.perf_counter()
            self._depth += 1

    def on_end(self, _: object) -> None:
        with self._lock:
            if self._depth:  # 0 if this began before anyone was listening
                self._depth -= 1
                self._total += 0 if self._depth else time.perf_counter()

    def seconds(self) -> float:
        with self._lock:
            return self._total + (time.perf_counter() if self._depth else 0)


_STOPWATCH = _Stopwatch()
event.register("numba:compiler_lock", _STOPWATCH)  # type: ignore[no-untyped-call]
seconds_compiling = _STOPWATCH.seconds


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


def compiled_with_gil(function: Function) -> Function:
    """Like `compiled`, but keep the GIL: getting it back would take longer than the call."""
    return _cached(function, nogil=False)


def inner(function: Function) -> Function:
    """Compile a function that only compiled code calls, and that allocates nothing.

    Leaving out the Python wrapper and reference counting makes it quicker to compile and to call.
    """
    return cast(Function, numba.njit(**_INNER_OPTIONS)(function))


def by_layout(dense: Callable[..., Any], sparse: Callable[..., Any]) -> Callable[..., Any]:
    """One name for two functions; the type of the first argument picks one at compile time."""

    def either(*args: Any) -> None:
        raise NotImplementedError("only compiled code can call this")

    def pick(*args: Any) -> Callable[..., Any]:
        return dense if isinstance(args[0], numba.types.Array) else sparse

    overload(either, jit_options=_INNER_OPTIONS, strict=False)(pick)
    return either
