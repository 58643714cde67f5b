"""The files that `fit` writes, and the checks that come before any long work."""

import os
from argparse import Namespace
from pathlib import Path

from svm_playground.cli.options import UsageError

READ = ("file", "test", "predict")
WRITTEN = ("save", "script", "rows", "out")
NOT_CSV = (".xlsx", ".xls", ".ods", ".json", ".parquet", ".tsv", ".gz", ".zip")


def check(given: Namespace) -> None:
    taken = {name: path for name in READ if (path := getattr(given, name))}
    for name in WRITTEN:
        if (path := getattr(given, name)) is None:
            continue
        for other, its_path in taken.items():
            if _is_same(path, its_path):
                what = "an input file" if other in READ else f"the file of --{other}"
                raise UsageError(f"--{name} {path} would overwrite {what}. Choose another name.")
        if name in ("rows", "out") and path.suffix.lower() in NOT_CSV:
            raise UsageError(f"--{name} writes CSV, which Excel opens too. End its name in .csv.")
        if fault := _fault(path):
            raise ValueError(f"Cannot write {path}: {fault}. Choose another place for --{name}.")
        taken[name] = path


def write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}.") from error


def _is_same(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()


def _fault(path: Path) -> str:
    """Find out by opening the file, which also finds one that Excel holds, and leave no trace."""
    if not path.parent.is_dir():
        return f"there is no folder {path.parent}"
    existed = os.path.lexists(path)
    try:
        if not path.is_fifo():
            path.open("ab").close()
    except OSError as error:
        return str(error.strerror).lower()
    if not existed:
        path.unlink()
    return ""
