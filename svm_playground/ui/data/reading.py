"""How a training, test or prediction file was read, and the controls that read it otherwise."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import streamlit as st

from svm_playground.experiment import Upload
from svm_playground.tables import DELIMITERS, ENCODINGS, Format, Reading, ReadOptions, quoted
from svm_playground.tables.read.encodings import is_unicode, readings_of
from svm_playground.tables.read.files import Choices, choices_for
from svm_playground.text import markdown
from svm_playground.ui.data import uploads
from svm_playground.ui.state.incoming import Slot
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls

Change = Callable[[ReadOptions], None]

AUTOMATIC = "[automatic]"  # no sheet can be called this
OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "format": ("Format", {name: name for name in get_args(Format)}),
    "encoding": ("Encoding", {name: name for name in ENCODINGS}),
    "delimiter": ("Cells separated by", DELIMITERS),
    "decimal": ("Decimal mark", {".": "point, 1.5", ",": "comma, 1,5"}),
    "header": ("First row", {True: "column names", False: "data"}),
    "skip_rows": ("Rows to skip", {n: str(n) for n in range(101)}),
    "day_first": ("Dates", {True: "day before month", False: "month before day"}),
    "keep_rows": ("Totals and footnotes", {False: "skipped", True: "kept as data"}),
}


def options(workspace: Workspace, slot: Slot, upload: Upload | None) -> None:
    """For the file that has just failed to open, if any, and for `upload`, which is in use."""
    if file := uploads.unread(slot):
        with st.expander(markdown(f"Read {file.name} another way"), expanded=True):
            key, retry = f"failed-{slot}", partial(uploads.retry, workspace, slot)
            if file.stray:
                _missing_button(file.options, retry, file.stray, f"missing-{key}")
            choices = workspace.cache.get(key, file, partial(choices_for, file.content))
            _controls(key, file.options, Reading(), choices, retry)
    if upload:
        table = upload.table
        choices = Choices(table.reading.sheets, table.excerpt)
        with st.expander(markdown(f"How {table.name} is read"), len(choices.sheets) > 1):
            reread = partial(uploads.reread, workspace, slot)
            _controls(slot, upload.options, table.reading, choices, reread)


def corrections(workspace: Workspace, slot: Slot, upload: Upload) -> None:
    """What needs a look without opening the options: a guessed encoding, and skipped rows."""
    table, reread = upload.table, partial(uploads.reread, workspace, slot)
    if table.excerpt:
        label = "The file is not Unicode. Its text should read"
        titles = _encoding_titles(table.excerpt, table.reading.encoding)
        choose = partial(_set, upload.options, reread, "encoding")
        controls.dropdown(label, _fresh(f"{slot}-sample"), titles, table.reading.encoding, choose)
    with st.container(horizontal=True):
        for group in table.skipped:
            st.button(
                f"Keep the rows {group.place}",
                key=f"keep-{slot}-{group.place}",
                type="tertiary",
                icon=":material/playlist_add:",
                on_click=reread,
                args=[replace(upload.options, **group.to_keep)],
            )


def offer_missing(workspace: Workspace, slot: Slot, upload: Upload, cell: str, key: str) -> None:
    """A button for the file in use, whatever has failed to open since."""
    _missing_button(upload.options, partial(uploads.reread, workspace, slot), cell, key)


def _missing_button(given: ReadOptions, change: Change, cell: str, key: str) -> None:
    st.button(
        markdown(f"Count {quoted(cell)} as missing"),
        key=key,
        help="Wherever it stands in the table.",
        type="tertiary",
        icon=":material/subdirectory_arrow_right:",
        on_click=change,
        args=[replace(given, missing=(*given.missing, cell))],
    )


def _controls(
    key: str, given: ReadOptions, found: Reading, choices: Choices, change: Change
) -> None:
    lists = dict(OPTIONS)
    if choices.sheets:
        lists = {"sheet": ("Sheet", {name: name for name in choices.sheets})} | lists
    if choices.excerpt:
        lists["encoding"] = "Encoding", _encoding_titles(choices.excerpt, found.encoding)
    with st.container(horizontal=True):
        for name, (label, titles) in lists.items():
            value, detected = getattr(given, name), getattr(found, name)
            if getattr(ReadOptions(), name) is None:
                is_found = value is None and detected is not None
                automatic = f"found: {titles.get(detected, detected)}" if is_found else "find out"
                titles = {AUTOMATIC: automatic} | titles
            shown, choose = (
                value if value in titles else AUTOMATIC,
                partial(_set, given, change, name),
            )
            controls.dropdown(label, _fresh(f"{key}-{name}"), titles, shown, choose, width=190)
        controls.multiselect(
            "Also count as missing",
            _fresh(f"{key}-missing"),
            list(given.missing),
            list(given.missing),
            lambda words: _set(given, change, "missing", tuple(words)),
            help="Cells that stand for no value in any column, beyond blanks, ? and NA.",
            placeholder="Type a cell, such as -999",
            accept_new_options=True,
            width=395,
        )


def _encoding_titles(excerpt: bytes, current: str | None) -> dict[str, str]:
    readings = readings_of(excerpt)
    if current and not is_unicode(current):
        readings.setdefault(current, excerpt.decode(current, "ignore"))
    return {encoding: f"{text} ({encoding})" for encoding, text in readings.items()}


def _set(given: ReadOptions, change: Change, name: str, value: Any) -> None:
    changes: dict[str, Any] = {name: None if value == AUTOMATIC else value}
    change(replace(given, **changes))


def _fresh(name: str) -> str:
    """A key that changes with every file, which resets its widget."""
    return f"reading-{name}-{session().uploads}"
