"""The model's answers for new rows, and their scores."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from svm_playground.experiment import Experiment, Result
from svm_playground.experiment.export.files import chosen_rows, csv_file, predicted_rows
from svm_playground.experiment.predict.prediction import Prediction, chances, predict
from svm_playground.experiment.predict.ranking import Order, order_of, rank_columns, ranked
from svm_playground.experiment.probabilities import DISAGREES
from svm_playground.experiment.stages import SMALL_CELLS, SMALL_ROWS
from svm_playground.settings import KINDS
from svm_playground.tables import ODD, StrayCell, Table, counted
from svm_playground.text import markdown, number, score
from svm_playground.ui.data import reading
from svm_playground.ui.model import summary
from svm_playground.ui.model.panels.export import download, final_model
from svm_playground.ui.model.panels.quality import calibration, class_report
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.why.row import why_row
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.html import Fact
from svm_playground.ui.widgets.problems import show_problem
from svm_playground.ui.widgets.results import result_of

MAX_ROWS_SHOWN = 1_000
MAX_CELLS_SHOWN = 50_000


def fitted_model(workspace: Workspace) -> Result | None:
    experiment = workspace.experiment.without("search", "view")
    prompt = "There is no model yet. Add points on the Playground, or choose a data set."
    explain = partial(show_problem, prompt=prompt)
    result = result_of(
        workspace,
        "result",
        Experiment.result,
        experiment,
        small=experiment.is_small,
        explain=explain,
    ).value
    if result and result.stop_reason:
        summary.unfinished(result)
        st.button("Go on", on_click=workspace.go_on, type="primary")
    return result


def model_for(workspace: Workspace, scored: Result, table: Table | None) -> Result | None:
    """A refit on all rows has seen the held-out ones, so those are left to the scored model."""
    upload = workspace.prediction_file
    if scored.settings.is_toy or (upload and upload.table is table):
        return final_model(workspace, scored)
    if workspace.page.refit and scored.test:
        st.caption("The refit is for your own file and the downloads: it has seen these rows.")
    return scored


def is_small(workspace: Workspace, table: Table) -> bool:
    fits = table.n_rows <= SMALL_ROWS and table.n_rows * len(table.columns) <= SMALL_CELLS
    return fits and workspace.experiment.is_small


def prediction_for(workspace: Workspace, result: Result, table: Table) -> Prediction | None:
    small = is_small(workspace, table)

    def explain(problem: ValueError) -> None:
        show_problem(problem)
        if isinstance(problem, StrayCell) and (upload := workspace.prediction_file):
            reading.offer_missing(workspace, "predict", upload, problem.cell, "missing-predict")

    return result_of(
        workspace, "predict", predict, result, table, small=small, explain=explain
    ).value


def scores(prediction: Prediction, held_out: Result) -> None:
    """`held_out` is the model before any refit on all rows, which is the one that has a score."""
    result, facts = prediction.result, [Fact("New rows", f"{prediction.table.n_rows:,}")]
    if scored := prediction.scored:
        help = f"On the {counted(len(scored.y), 'new row')} with a target."
        facts.append(Fact(f"New {result.metric}", score(scored.score), help))
        if result.split.is_regression:
            facts.append(Fact("New MSE", number(scored.mse), help))
        facts.append(summary.baseline(prediction.as_held_out))
    if result.split.task == "outliers":
        facts.append(Fact("Odd among them", f"{np.mean(prediction.predicted == ODD):.1%}"))
    rows = "Held-out" if held_out.test else "Training"
    facts += [fact for fact in summary.scores(held_out) if fact.label.startswith(rows)]
    html.facts(facts)


def model_caption(result: Result) -> None:
    values = [f"{KINDS[name].label} = {number(value)}" for name, value in result.numbers.items()]
    values += [f"threshold {number(result.threshold)}"] if result.threshold else []
    split = result.split
    sample = "a sample of " if len(split.train) < split.available else ""
    rows = f"{sample}{counted(len(split.train), 'row')} of {split.source.data.name}"
    st.caption(markdown(f"The model: {', '.join([result.title, *values])}, fitted on {rows}."))


def by_class(workspace: Workspace, prediction: Prediction) -> None:
    if (scored := prediction.scored) is None or prediction.result.split.is_regression:
        return
    # Every look at a running job redraws the page, and a large ROC curve would slow that job.
    if is_small(workspace, prediction.table) or not session().waiting_for:
        class_report(prediction.as_held_out, scored, "New")


def answers(workspace: Workspace, prediction: Prediction) -> None:
    """The first rows or the highest, a button for all of them, and the reasons for one."""
    order, extra = order_of(prediction.result), _chances(workspace, prediction)
    table, ours = prediction.table, dict(extra or {})
    html.subheading("Predictions")
    # The table's own toolbar appears over the right end of this row, so that stays empty.
    with st.container(horizontal=True, vertical_alignment="bottom"):
        buttons = st.container(horizontal=True, width="content")
        top = _top(order) if order else None
        if prediction.result.split.task == "classification":
            controls.toggle(workspace, "probabilities")
    most = min(MAX_ROWS_SHOWN, MAX_CELLS_SHOWN // min(len(table.columns), 2_000))
    files = {"Predictions": partial(predicted_rows, prediction, ours)}
    if order and top:
        ours |= rank_columns(prediction, order, top)
        highest = ranked(prediction, order)[:top]
        files[f"Top {top:,}"] = partial(chosen_rows, prediction, highest, ours)
        frame, total = chosen_rows(prediction, highest[:most], ours), len(highest)
    else:
        frame, total = predicted_rows(prediction, ours, most), table.n_rows
    for title, rows in files.items() if extra is not None else ():
        with buttons.container(width=190):
            name = f"{title.lower().replace(' ', '_').replace(',', '')}.csv"
            download(workspace, f"{title} as CSV", name, partial(_csv_of, rows))

    selected = st.dataframe(
        frame,
        hide_index=True,
        placeholder="",
        height="content" if len(frame) < 6 else 212,
        key=f"predictions-{id(table)}-{top}",
        on_select="rerun",
        selection_mode="single-row",
    )["selection"]["rows"]
    notes = list(prediction.notes)
    if len(frame) < total:
        notes.append(f"Showing {len(frame):,} of {total:,} rows; the download has them all.")
    if extra:
        marked = counted(int(extra[DISAGREES].sum()), "row")
        notes.append(f"Labels follow f(x). Marked: {marked} where another class is more probable.")
    st.caption(markdown(" ".join([*notes, "Tick a row to see why it gets its prediction."])))
    with st.container(key="section-why"):
        for position in frame.index[[k for k in selected if k < len(frame)]]:
            if position >= 0:
                why_row(workspace, prediction.result, prediction.rows, int(position))


def _top(order: Order) -> int | None:
    return st.number_input(
        markdown(f"Take the N {order.title}"),
        min_value=1,
        value=None,
        step=10,
        key="predictions-top",
        placeholder="all rows, unranked",
        width=230,
    )


def _csv_of(rows: Callable[[], pd.DataFrame]) -> bytes:
    return csv_file(rows())


def _chances(workspace: Workspace, prediction: Prediction) -> dict[str, np.ndarray] | None:
    """None while they are on their way, and nothing if they cannot be had."""
    if not workspace.page.probabilities or prediction.result.split.task != "classification":
        return {}
    calibrated = calibration(workspace, prediction.result)
    if calibrated.value is None:
        return None if calibrated.running else {}
    small = is_small(workspace, prediction.table)
    found = result_of(workspace, "chances", chances, prediction, calibrated.value, small=small)
    return None if found.running else dict(found.value or {})
