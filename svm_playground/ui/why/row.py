"""Why this row: its contributions, and the support vectors most like it."""

import numpy as np
import streamlit as st

from svm_playground.experiment import MachineFacts, Result
from svm_playground.experiment.export.files import written_rows
from svm_playground.experiment.margin_view import sides_of
from svm_playground.experiment.row_text import cells_of, shortened
from svm_playground.experiment.split import Rows
from svm_playground.experiment.why.cells import role_of, texts_of
from svm_playground.experiment.why.explainer import Explainer, Shares
from svm_playground.experiment.why.row import (
    Reasons,
    leading_position,
    reasons_for,
    reasons_for_number,
)
from svm_playground.figures.style import style_of
from svm_playground.figures.why import reasons_chart
from svm_playground.tables import Dataset
from svm_playground.text import class_name, markdown, number
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import html, inputs
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.results import Outcome, result_of

MAX_COLUMNS = 3
MAX_TEXT = 500  # characters


def selected_row(workspace: Workspace, result: Result, default: int | None = None) -> None:
    """For the row that is selected in the plots, or one whose number is typed."""
    place = default if workspace.selected is None else workspace.selected
    if place is None:
        place = int(result.split.train.data.rows[leading_position(result, result.train.f)])

    def choose(typed: int | None) -> None:
        workspace.selected = None if typed is None else typed - 1

    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="content"):
            html.subheading("Why this row")
        look = {"min_value": 1, "label_visibility": "collapsed", "width": 140}
        inputs.number_box("Row", "why-row", place + 1, choose, **look)
        st.caption("Type its number, or click it in a plot.")
    explainer, small = Explainer.of(result), result.settings.is_toy
    found = result_of(workspace, "reasons", reasons_for_number, explainer, place, small=small)
    _show(found, result, workspace.page.pair, is_new=False)


def why_row(workspace: Workspace, result: Result, rows: Rows, position: int) -> None:
    """For one of some new rows."""
    html.subheading("Why this row")
    found = result_of(workspace, "new reasons", reasons_for, Explainer.of(result), rows, position)
    _show(found, result, None, is_new=True)


def accuracy(shares: Shares) -> str:
    """The words before “Shapley values”."""
    if shares.error is None:
        return "Exact"
    return f"A sampled estimate, to about ±{number(shares.error, 1)}, of the"


def _show(found: Outcome[Reasons], result: Result, pair: int | None, *, is_new: bool) -> None:
    reasons = found.latest if found.running else found.value
    if not reasons or reasons.explainer.result.split.source is not result.split.source:
        return
    if reasons.explainer.model is not result.model:
        result = reasons.explainer.result
    predicted = result.predictions(reasons.f[None])[0]
    machine = reasons.machine_for(predicted, pair)
    is_labelled = not is_new and result.split.task != "outliers"
    verdict = _verdict(reasons, result, predicted, machine, is_labelled)
    st.markdown(markdown(_name(reasons, is_new) + verdict))
    for name in reasons.columns(machine)[:MAX_COLUMNS]:
        if role_of(reasons.data, name) == "text":
            text = texts_of(reasons.data, name)[0]
            st.caption(markdown(f"{name}: {text[:MAX_TEXT]}{'…' if text[MAX_TEXT:] else ''}"))
    left, right = st.columns(2, gap="medium")
    with left:
        figure = reasons_chart(reasons, machine, result.threshold)
        height = 70 + 24 * len(figure["layout"]["yaxis"]["tickvals"])
        alt = "This row's contributions"
        chart(figure, "reasons", alt, height=height, lazy=True, stale=found.running)
        st.caption(markdown(_basis(reasons, result)))
    if result.machines:
        with right:
            _alike(reasons, result.machines[machine], machine, is_labelled)


def _name(reasons: Reasons, is_new: bool) -> str:
    """Its number, and its own name if its table has a column of those."""
    data = reasons.data
    row = data.rows[0] + 1
    if is_new:  # the table of predictions counts empty rows too
        row = written_rows(Rows(data, reasons.prepared), np.arange(1)).index[0]
    cells = cells_of(data, 0, 1) if data.table and not data.table.is_sparse else []
    unused = {c.name for c in data.plan.columns if c.role == "drop"} if data.plan else set()
    own = "".join(f" ({name} {shortened(text)})" for name, text in cells if name in unused)
    return f"Row {row:,}{own}"


def _verdict(
    reasons: Reasons, result: Result, predicted: object, machine: int, is_labelled: bool
) -> str:
    data, f = reasons.data, number(reasons.f[machine], 3)
    if result.split.is_regression:
        truth = f"; it is {number(data.y[0])}" if is_labelled else ""
        return f": {data.target} is predicted as {number(reasons.f[0])}{truth}."
    if len(reasons.f) > 1:
        rival = next(side for side in sides_of(result, machine) if side != predicted)
        f = f"{f} against {class_name(rival) if rival else 'the rest'}"
    if result.threshold:
        f += f" and the threshold at {number(result.threshold)}"
    truth = ""
    if is_labelled:
        truth = " That is right" if predicted == data.y[0] else f" It is {class_name(data.y[0])}"
        truth += "." if reasons.position is None else "; the model was trained on it."
    return f" is predicted as {class_name(str(predicted))}, with f(x) = {f}.{truth}"


def _basis(reasons: Reasons, result: Result) -> str:
    count = len(reasons.explainer.background)
    text = (
        f"{accuracy(reasons.shares)} Shapley values. They add up to this row's f(x) less its mean "
        f"over {count} typical training rows."
    )
    if result.split.task == "outliers" and reasons.position in result.support:
        text += " The row's support for itself is left out."
    return text


def _alike(reasons: Reasons, machine: MachineFacts, index: int, is_labelled: bool) -> None:
    alike, split = reasons.alike(machine), reasons.explainer.result.split
    if not len(alike.rows):
        st.caption("The model has no other support vectors.")
        return
    names, vectors = reasons.columns(index)[:MAX_COLUMNS], split.train.data.take(alike.rows)

    def cells(data: Dataset) -> list[list[str]]:
        columns = [map(shortened, texts_of(data, name)) for name in names]
        return [list(row) for row in zip(*columns, strict=True)]

    def target(data: Dataset, k: int, is_known: bool = True) -> list[html.Cell]:
        if split.task == "outliers" or not is_known:
            return [""] if data.target else []
        return [number(data.y[k]) if split.is_regression else style_of(split, data.y[k])]

    rows = [["this", *target(reasons.data, 0, is_labelled), *cells(reasons.data)[0], "", ""]]
    for k, own in enumerate(cells(vectors)):
        numbers = number(alike.kernel[k], 3), number(alike.pulls[k], 3)
        rows.append([f"{vectors.rows[k] + 1:,}", *target(vectors, k), *own, *numbers])
    st.markdown("**The support vectors most like it**")
    header = ["row", *([vectors.target] if vectors.target else []), *names, "K", "pull"]
    html.table(header, rows, prose=True)
    st.caption(
        "K is the kernel's value with this row, and f(x) is b plus the pulls of all the support "
        "vectors. These are the hard cases, so they need not be typical of the rows around them."
    )
