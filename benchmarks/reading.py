"""`read_table`, which detects everything, beside `pandas.read_csv` given the right options."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measure import best_time, milliseconds, print_header, print_row
from svm_playground.tables import read_table

MEGABYTES = (10, 100)
MAX_TIMES_PANDAS = 3


def numbers(rows: int, width: int = 20) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(rows, width)) * 100
    return pd.DataFrame(values.round(4)).add_prefix("x")


def amounts(rows: int) -> pd.DataFrame:
    return (numbers(rows) * 1000).map("{:,.2f}".format)


def mixed(rows: int) -> pd.DataFrame:
    """Identifiers, counts, categories, quoted text, dates and numbers with gaps."""
    random = np.random.default_rng(0)
    frame = numbers(rows, 6)
    return frame.mask(random.random(frame.shape) < 0.05).assign(
        id=[f"C-{number:08}" for number in range(rows)],
        count=random.integers(1000, size=rows),
        town=random.choice(["Oslo", "Paris, TX", "São Paulo", "Zürich"], rows),
        plan=random.choice(["monthly", "yearly", "two years"], rows),
        day=pd.Timestamp("2020") + pd.to_timedelta(random.integers(1500, size=rows), "D"),
        churn=random.choice(["yes", "no"], rows),
    )


FILES: dict[str, tuple[Callable[[int], pd.DataFrame], dict[str, Any]]] = {
    "20 numbers": (numbers, {}),
    "1,000 numbers": (lambda rows: numbers(rows // 50, 1000), {}),
    "numbers between spaces": (numbers, {"sep": " "}),
    "numbers with thousands marks": (amounts, {"thousands": ","}),
    "mixed": (mixed, {}),
    "mixed, Windows-1252, decimal commas": (
        mixed,
        {"sep": ";", "decimal": ",", "encoding": "cp1252"},
    ),
}


def file_of(frame: pd.DataFrame, options: dict[str, Any], megabytes: int) -> bytes:
    """The frame's rows, repeated to about the size asked for."""
    writing = {name: value for name, value in options.items() if name != "thousands"}
    text = frame.to_csv(index=False, **writing).encode(options.get("encoding", "utf-8"))
    header, _, rows = text.partition(b"\n")
    return header + b"\n" + rows * round(megabytes * 2**20 / len(rows))


def with_pandas(data: bytes, options: dict[str, Any]) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(data), **options)


def main() -> bool:
    print_header(["file", "MB", "pandas ms", "read_table ms", "time against pandas"])
    read_table("a,b\n1,é\n".encode("cp1252"))  # loads the encoding models
    met = True
    for title, (make, options) in FILES.items():
        frame = make(10_000)
        for megabytes in MEGABYTES:
            data = file_of(frame, options, megabytes)
            peer = best_time(partial(with_pandas, data, options))
            ours = best_time(partial(read_table, data))
            pd.testing.assert_frame_equal(
                ours.result.to_frame().select_dtypes("number"), peer.result.select_dtypes("number")
            )
            times = ours.seconds / peer.seconds
            is_met = times <= MAX_TIMES_PANDAS
            met &= is_met
            verdict = f"{times:.2f}×" + ("" if is_met else " (miss)")
            print_row([title, megabytes, *map(milliseconds, (peer.seconds, ours.seconds)), verdict])
    return met
