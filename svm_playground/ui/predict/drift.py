"""The drift verdict, and the plots that stand behind it."""

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.predict.drift import FALSE_ALARMS, Drift, drift_of
from svm_playground.experiment.predict.prediction import Prediction
from svm_playground.experiment.predict.refit import refit
from svm_playground.figures.drift import MAX_FEATURES, feature_chart, overlap_chart, value_chart
from svm_playground.text import markdown, score
from svm_playground.ui.predict.predictions import is_small
from svm_playground.ui.state.workspace import TIME_LIMIT, Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.html import Fact
from svm_playground.ui.widgets.results import result_of


def verdict(workspace: Workspace, prediction: Prediction) -> Drift | None:
    result, small = prediction.result, is_small(workspace, prediction.table)
    old, new, only = result.split.train.data, prediction.rows.data, result.settings.only
    drift = result_of(workspace, "drift", drift_of, old, new, only, small=small).value
    if drift is None:
        return None
    if not drift.has_enough_rows:
        st.info(markdown(drift.verdict), icon=":material/help:")
    elif drift.drifted:
        st.warning(markdown(drift.verdict), icon=":material/warning:")
    else:
        st.success(markdown(drift.verdict), icon=":material/check_circle:")
    return drift


def evidence(workspace: Workspace, prediction: Prediction, drift: Drift) -> None:
    html.subheading("New rows against old ones")
    if changes := [(c.feature, c.evidence) for c in drift.drifted[:MAX_FEATURES]]:
        html.table(["Drifted", "What changed"], changes, prose=True)
    height = max(240, 80 + 28 * min(len(drift.changes), MAX_FEATURES))
    left, right = st.columns(2, gap="medium")
    with left:
        alt = "Each feature's mean and spread, in training and in the new rows"
        chart(feature_chart(drift), "drift-features", alt, height=height)
        caption = f"One test covers all features, with at most {FALSE_ALARMS:.0%} false alarms."
        if (count := len(drift.changes)) > MAX_FEATURES:
            caption = f"The {MAX_FEATURES} most changed of {count:,} features. {caption}"
        st.caption(caption)
    with right:
        _values(workspace, prediction, height)


def _values(workspace: Workspace, prediction: Prediction, height: int) -> None:
    result = prediction.result
    k, titles = result.machine_index(workspace.page.pair), _machine_titles(result)
    old, rows = (result.test, "held-out") if result.test else (result.train, "training")
    is_regression = result.split.is_regression
    title = (
        f"predicted {result.split.train.data.target}" if is_regression else "decision value f(x)"
    )
    figure = value_chart(old.f[:, k], prediction.f[:, k], rows, title, zero=not is_regression)
    chart(figure, "drift-values", f"f(x) of the new rows and the {rows} rows", height=height)
    if len(titles) > 1:
        controls.dropdown(
            "Decision values of",
            "drift-pair",
            dict(enumerate(titles)),
            k,
            lambda pair: workspace.change(pair=pair),
        )
    if not result.test and result.split.task != "outliers":
        st.caption("The model has seen its training rows, so they look clearer than new ones will.")


def _machine_titles(result: Result) -> list[str]:
    if result.kind.has_kernel or result.train.f.shape[1] == 1:
        return [machine.title for machine in result.machines]
    return [f"{label} vs the rest" for label in result.model.classes_]


def refitted(workspace: Workspace, prediction: Prediction) -> None:
    """How the support vectors would change if the labelled new rows joined the training rows."""
    if not (prediction.labelled and prediction.result.kind.has_kernel):
        return
    html.subheading("Refitted on old and new rows together")
    found = result_of(
        workspace,
        "refit",
        refit,
        prediction,
        TIME_LIMIT,
        small=is_small(workspace, prediction.table),
        explain=lambda problem: st.caption(markdown(f"They cannot be fitted together. {problem}")),
    ).value
    if found:
        left, right = st.columns(2, gap="medium", vertical_alignment="center")
        with left:
            overlap = "Jaccard's: old rows that are support vectors both times, over either time."
            share = "The share of the fitted rows that are support vectors."
            html.facts(
                [
                    Fact("Support vector overlap", score(found.overlap), overlap),
                    Fact("Their share before", f"{found.share_before:.1%}", share),
                    Fact("Their share after", f"{found.share_after:.1%}", share),
                ]
            )
        with right:
            if found.lost + found.kept + found.gained:
                alt = "Old rows that are support vectors before the refit, after it, or both times"
                chart(overlap_chart(found), "drift-overlap", alt, height=50)
        notes = ["These figures move even without drift, so they raise no alert."]
        if found.n_new < len(prediction.labelled.y):
            notes.append(f"The refit took a sample of {found.n_new:,} new rows.")
        if found.stop_reason:
            notes.append(f"The refit is unfinished. {found.stop_reason}")
        st.caption(markdown(" ".join(notes)))
