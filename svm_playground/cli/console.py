"""Text for a terminal, whatever its encoding. Results go to stdout and all else to stderr."""

import codecs
import io
import json
import math
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from svm_playground.jobs import Report

SPELLED = {"α": "alpha", "γ": "gamma", "ε": "epsilon", "−": "-", "∞": "inf", "²": "2", "×": "x"}
SPELLED |= {"“": '"', "”": '"', "…": "..."}


def set_up() -> None:
    codecs.register_error("spell", _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell")


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    unknown = error.object[error.start : error.end]
    return "".join(SPELLED.get(char) or ascii(char)[1:-1] for char in unknown), error.end


def say(*lines: str) -> None:
    for line in lines:
        print(_plain(line))


def fail(message: str, status: int = 1) -> int:
    print(f"svm-playground: {_plain(message)}", file=sys.stderr)
    return status


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    """Lines in which the cells stand in columns."""
    rows = list(rows)
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def say_json(figures: dict[str, Any]) -> None:
    print(json.dumps(_finite(figures), indent=2, allow_nan=False))


@contextmanager
def progress() -> Iterator[Report]:
    """A bar that appears once work has taken half a second, and only on a terminal."""
    from tqdm import tqdm

    layout = "{percentage:3.0f}% |{bar:24}| {elapsed} {desc}"
    with tqdm(total=1, bar_format=layout, delay=0.5, miniters=0, leave=False, disable=None) as bar:

        def report(fraction: float, status: str, partial: object = None) -> None:
            bar.set_description_str(status, refresh=False)
            bar.update(min(fraction, 1.0) - bar.n)

        yield report


def _plain(text: str) -> str:
    """A file's text must not break a line or steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
