"""How good is it?"""

import numpy as np
import streamlit as st

from svm_playground.experiment import Result, quality
from svm_playground.experiment.arrays import subsample
from svm_playground.experiment.probabilities import DISAGREES, Calibrated, calibrate, chance_columns
from svm_playground.experiment.result import Scored
from svm_playground.figures.explain import residual_chart
from svm_playground.figures.quality import confusion_chart, roc_chart
from svm_playground.figures.style import style_of
from svm_playground.text import score
from svm_playground.ui.model import plot_tools, summary
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.results import Outcome, result_of

MAX_ROWS = 2_000


def show(workspace: Workspace, result: Result) -> None:
    rows, scored = ("Held-out", result.test) if result.test else ("Training", result.train)
    st.markdown(
        f"{rows} {result.metric} is **{score(scored.score)}**, against "
        f"{score(result.baseline_score)} for always answering {summary.trivial_answer(result)}."
    )
    if not result.test:
        st.caption(
            "These are training rows, which flatter any model. Hold some out for a fair score."
        )
    if result.split.is_regression:
        figure = residual_chart(result, workspace.selected)
        plot_tools.side_chart(workspace, figure, "residuals", "Residuals against predictions")
        return
    class_report(result, scored, rows)
    controls.toggle(workspace, "probabilities")
    if workspace.page.probabilities:
        _probabilities(workspace, result)


def class_report(result: Result, scored: Scored, rows: str) -> None:
    """The confusion matrix, the ROC curve and each class's scores, for the `rows` so named."""
    split = result.split
    confusion = quality.confusion(split.classes, scored)
    left, right = st.columns(2, gap="medium")
    with left:
        html.subheading(f"{rows} confusion matrix")
        chart(confusion_chart(confusion), "confusion", "Confusion matrix", height=270, lazy=True)
    with right:
        html.subheading(f"{rows} ROC curve")
        figure = roc_chart(split, quality.roc_curves(result, scored))
        chart(figure, "roc", "ROC curve", height=270, lazy=True)
    by_class = zip(confusion.precision, confusion.recall, confusion.f1, strict=True)
    html.table(
        [f"{rows} rows", "count", "precision", "recall", "F1"],
        (
            [style_of(split, label), f"{counts.sum():,}", *map(score, scores)]
            for label, counts, scores in zip(split.classes, confusion.counts, by_class, strict=True)
        ),
    )


def calibration(workspace: Workspace, result: Result) -> Outcome[Calibrated]:
    return result_of(workspace, "calibrate", calibrate, result)


def _probabilities(workspace: Workspace, result: Result) -> None:
    if (calibrated := calibration(workspace, result).value) is None:
        return
    part, scored = result.split.test or result.split.train, result.test or result.train
    rows = subsample(len(part), MAX_ROWS)
    predicted = scored.predicted[rows]
    chances = chance_columns(calibrated, part.data.take(rows).X, predicted)
    disagrees = chances[DISAGREES]
    st.caption(
        f"Labels follow f(x). In {disagrees.sum():,} of these {len(rows):,} rows the most probable "
        "class is another one; they are marked and listed first."
    )
    ours = {"predicted": predicted, DISAGREES: disagrees} | chances
    frame = quality.beside(quality.original_rows(part, rows), ours)
    st.dataframe(frame.iloc[np.argsort(~disagrees, kind="stable")], height=280)
