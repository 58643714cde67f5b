"""From options to the settings and files that a page would have."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from svm_playground.cli.options import DELIMITERS, UsageError
from svm_playground.experiment import Upload
from svm_playground.settings import KINDS, UPLOAD, Settings, Setup
from svm_playground.tables import DataError, ReadOptions, Table, read_table
from svm_playground.tables.limits import quoted

ROLES = ("number", "category", "text", "date", "calendar", "drop")
YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


def settings_of(given: Namespace) -> Settings:
    texts = {
        name: text if isinstance(text, str) else ",".join(text)
        for name, text in vars(given).items()
        if name in KINDS and isinstance(text, str | list)
    }
    if texts.get("C", "").lower() in ("inf", "infinity"):
        del texts["C"]
        texts["hard"] = "1"
    texts["roles"] = json.dumps(dict(map(_role, given.role)))
    try:
        return Setup.of(UPLOAD).parsed(**texts).settings
    except ValueError as error:
        raise UsageError(str(error)) from error


def read(
    path: Path, given: Namespace, like: Table | None = None, own: Sequence[str] = ()
) -> Upload:
    """The reading options hold for every file, except those that say where in FILE its table is.

    `own` are this file's alone, as NAME=VALUE.
    """
    chosen = {f.name: getattr(given, f.name) for f in fields(ReadOptions) if f.name in given}
    options = replace(ReadOptions(**chosen), missing=tuple(given.missing))
    if like:
        options = replace(options, sheet=None, skip_rows=None)
    for text in own:
        options = _with_option(options, text)
    with naming(path):
        source = path.read_bytes() if path.is_fifo() else path
        table = read_table(source, like, name=path.name, options=options)
    if table.is_sparse and given.role:
        raise UsageError(f"{path} is in LIBSVM format, whose features are all used. Drop --role.")
    return Upload(b"", options, table)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """There may be three files, so an error has to say which one it is about."""
    try:
        yield
    except DataError as error:
        if f"{path}:" in str(error) or quoted(path.name) in str(error):
            raise
        raise DataError(f"{path}: {error}", *error.remedies) from error


def _with_option(options: ReadOptions, text: str) -> ReadOptions:
    name, has_value, value = text.partition("=")
    name = name.replace("-", "_")
    parsers: dict[str, Callable[[str], Any]] = {
        **dict.fromkeys(("sheet", "encoding", "decimal"), str),
        **dict.fromkeys(("header", "day_first", "keep_rows"), YES_OR_NO.__getitem__),
        "delimiter": lambda mark: DELIMITERS.get(mark, mark),
        "skip_rows": int,
        "missing": lambda cell: (*options.missing, cell),
    }
    if name not in parsers or not has_value:
        raise UsageError(
            f"A file's option is NAME=VALUE, where NAME is one of {', '.join(parsers)}."
        )
    try:
        return replace(options, **{name: parsers[name](value)})
    except (KeyError, ValueError):
        wanted = "a whole number" if name == "skip_rows" else "yes or no"
        raise UsageError(f"The option {name} takes {wanted}, not {quoted(value)}.") from None


def _role(text: str) -> tuple[str, str]:
    name, _, role = text.rpartition("=")
    if not name or role not in ROLES:
        raise UsageError(f"--role takes COLUMN=ROLE, where ROLE is one of {', '.join(ROLES)}.")
    return name, role
