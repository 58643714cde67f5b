"""The model's answers for new rows, and their scores."""

from functools import partial

import numpy as np
import streamlit as st

from svm_playground.experiment import Experiment, Result
from svm_playground.experiment.export.files import csv_file, predicted_rows
from svm_playground.experiment.predict.prediction import Prediction, chances, predict
from svm_playground.experiment.probabilities import DISAGREES
from svm_playground.experiment.stages import SMALL_CELLS, SMALL_ROWS
from svm_playground.settings import KINDS
from svm_playground.tables import Table, counted
from svm_playground.text import markdown, number, score
from svm_playground.ui.model import summary
from svm_playground.ui.model.panels.export import download
from svm_playground.ui.model.panels.quality import calibration, class_report
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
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


def is_small(workspace: Workspace, table: Table) -> bool:
    fits = table.n_rows <= SMALL_ROWS and table.n_rows * len(table.columns) <= SMALL_CELLS
    return fits and workspace.experiment.is_small


def prediction_for(workspace: Workspace, result: Result, table: Table) -> Prediction | None:
    small = is_small(workspace, table)
    return result_of(workspace, "predict", predict, result, table, small=small).value


def scores(prediction: Prediction) -> None:
    result, facts = prediction.result, [Fact("New rows", f"{prediction.table.n_rows:,}")]
    if scored := prediction.scored:
        help = f"On the {counted(len(scored.y), 'new row')} with a target."
        facts.append(Fact(f"New {result.metric}", score(scored.score), help))
        if result.split.is_regression:
            facts.append(Fact("New MSE", number(scored.mse), help))
        facts.append(summary.baseline(prediction.as_held_out))
    rows = "Held-out" if result.test else "Training"
    facts += [fact for fact in summary.scores(result) if fact.label.startswith(rows)]
    html.facts(facts)


def model_caption(result: Result) -> None:
    values = [f"{KINDS[name].label} = {number(value)}" for name, value in result.numbers.items()]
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
    """The first rows, and a button for all of them."""
    # The table's own toolbar appears over the right end of this row, so that stays empty.
    heading, button, switch = st.columns([1, 1.9, 4.3], vertical_alignment="center")
    with heading:
        html.subheading("Predictions")
    extra: dict[str, np.ndarray] | None = {}
    if not prediction.result.split.is_regression:
        with switch:
            controls.toggle(workspace, "probabilities")
        extra = _chances(workspace, prediction) if workspace.page.probabilities else {}
    with button:
        if extra is not None:
            download(
                workspace,
                "Predictions as CSV",
                "predictions.csv",
                lambda: csv_file(predicted_rows(prediction, extra)),
            )
    table = prediction.table
    most = min(MAX_ROWS_SHOWN, MAX_CELLS_SHOWN // min(len(table.columns), 2_000))
    frame = predicted_rows(prediction, extra, most)
    st.dataframe(
        frame, hide_index=True, placeholder="", height="content" if len(frame) < 6 else 212
    )
    notes = list(prediction.notes)
    if len(frame) < table.n_rows:
        notes.append(f"Showing {len(frame):,} of {table.n_rows:,} rows; the download has them all.")
    if extra:
        marked = counted(int(extra[DISAGREES].sum()), "row")
        notes.append(f"Labels follow f(x). Marked: {marked} where another class is more probable.")
    if notes:
        st.caption(markdown(" ".join(notes)))


def _chances(workspace: Workspace, prediction: Prediction) -> dict[str, np.ndarray] | None:
    """None while they are on their way, and nothing if they cannot be had."""
    calibrated = calibration(workspace, prediction.result)
    if calibrated.value is None:
        return None if calibrated.running else {}
    small = is_small(workspace, prediction.table)
    found = result_of(workspace, "chances", chances, prediction, calibrated.value, small=small)
    return None if found.running else dict(found.value or {})
