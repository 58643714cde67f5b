"""Timing and tables for all benchmarks."""

import platform
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Generic, TypeVar

import joblib

Result = TypeVar("Result")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@dataclass(frozen=True)
class Timing(Generic[Result]):
    seconds: float
    result: Result


def best_time(work: Callable[[], Result], budget: float = 0.5, runs: int = 50) -> Timing[Result]:
    """The quickest of up to `runs` calls, stopping once they have taken `budget` seconds.

    Call `work` once beforehand if its first call compiles or loads something.
    """
    times: list[float] = []
    while not times or (len(times) < runs and sum(times) < budget):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return Timing(min(times), result)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.003 else 2}f}"


def ratio(value: float, target: float) -> str:
    """A speed-up, marked if it falls short."""
    return f"{value:,.{0 if value >= 20 else 1}f}×" + ("" if value >= target else " (miss)")


def print_row(cells: Iterable[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(titles: Sequence[str]) -> None:
    """Start a Markdown table, ready to paste into docs/benchmarks.md."""
    print_row(titles)
    print("|---" * len(titles) + "|")


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "scikit-learn"))
    return (
        f"{named[1] if named else platform.processor()}, {joblib.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, {libraries}"
    )
