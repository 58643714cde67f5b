"""Why? Which columns matter, how one pushes f(x), and why one row gets its answer."""

from functools import partial

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.why.cells import role_of, values_of
from svm_playground.experiment.why.columns import Influence, influence_of
from svm_playground.experiment.why.explainer import Explainer
from svm_playground.figures.why import MAX_BARS, importance_chart, push_chart
from svm_playground.tables import Column, counted
from svm_playground.tables.limits import quoted
from svm_playground.text import markdown, number
from svm_playground.ui.model.plot_tools import side_chart
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.why import row
from svm_playground.ui.widgets import html, inputs
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.results import result_of

MAX_CHOICES = 200
HEIGHT = 320


def show(workspace: Workspace, result: Result) -> None:
    with st.container():
        small = result.settings.is_toy
        found = result_of(workspace, "influence", influence_of, Explainer.of(result), small=small)
        influence = found.latest if found.running else found.value
        if influence and influence.data.features == result.split.train.data.features:
            _columns(workspace, influence, stale=found.running)
    with st.container(key="section-why-row"):
        row.selected_row(workspace, result)


def _columns(workspace: Workspace, influence: Influence, *, stale: bool) -> None:
    if not influence.importance.any():
        st.markdown("f(x) is the same for every row, so no column matters to this model.")
        return
    with st.container():
        if column := influence.dominating:
            _question(workspace, influence, column)
    left, right = st.columns(2, gap="medium", vertical_alignment="top")
    with left:
        title = f"Which {'words' if influence.is_one_text else 'columns'} matter"
        with st.container(height=40, border=False, vertical_alignment="center"):
            html.subheading(title)
        figure = importance_chart(influence)
        height = min(HEIGHT, 110 + 36 * len(figure["data"][0]["y"]))
        chart(figure, "importance", title, height=height, lazy=True, stale=stale)
        st.caption(markdown(_basis(influence)))
    with right:
        _push(workspace, influence)


def _question(workspace: Workspace, influence: Influence, column: Column) -> None:
    sizes, target = influence.importance, quoted(influence.data.target)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        text = (
            f"{quoted(sizes.index[0])} dominates, with {sizes.iloc[0] / sizes.sum():.0%} of all "
            f"the push. Is it known before {target} is? If not, the score flatters the model."
        )
        st.markdown(f":material/help: {markdown(text)}", width="stretch")
        roles = tuple((dict(workspace.settings.roles) | {column.name: "drop"}).items())
        only = tuple(name for name in workspace.settings.only if name != column.name)
        leave_out = partial(workspace.change, target=influence.data.target, roles=roles, only=only)
        st.button(markdown(f"Leave {column.name} out"), key="leave-out", on_click=leave_out)


def _push(workspace: Workspace, influence: Influence) -> None:
    names, result = list(influence.importance.index[:MAX_CHOICES]), influence.explainer.result
    name = workspace.page.why_column if workspace.page.why_column in names else names[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="content"):
            html.subheading("The push of")
        inputs.dropdown(
            "Column",
            "why-column",
            {each: each for each in names},
            name,
            lambda chosen: workspace.change(why_column=chosen),
            label_visibility="collapsed",
        )
    machine = result.machine_index(workspace.page.pair)
    figure = push_chart(influence, name, machine, workspace.selected)
    side_chart(workspace, figure, "push", f"How {name} pushes f(x)", HEIGHT)
    st.caption(markdown(_push_caption(influence, name, machine)))


def _basis(influence: Influence) -> str:
    shares, train = influence.shares, influence.explainer.result.split.train
    rows = counted(len(train), "training row")
    rows = (
        f"all {rows}" if len(influence.rows) == len(train) else f"{len(influence.rows)} of {rows}"
    )
    notes = [f"{row.accuracy(shares)} Shapley values, for {rows}."]
    if (machines := shares.base.shape[1]) > 1:
        notes.append(f"Sizes are averaged over the {machines:,} two-class models.")
    if not influence.is_one_text and len(influence.importance) > MAX_BARS:
        notes.append(f"These are the {MAX_BARS} strongest columns.")
    return " ".join([*notes, "They describe the model, not cause and effect."])


def _push_caption(influence: Influence, name: str, machine: int) -> str:
    role, machines = role_of(influence.data, name), influence.explainer.result.machines
    notes = [f"For {machines[machine].title}."] if len(machines) > 1 else []
    if role == "text":
        return " ".join([*notes, "The words that push hardest, in the rows that hold them."])
    some, pushes = influence.pushes(name, machine)
    values = values_of(influence.data, name).iloc[some]
    notes.append("Each mark is a row; click one to see why. The spread comes from other columns.")
    if role == "category" and values.nunique() > MAX_BARS:
        notes.append(f"These are its {MAX_BARS} commonest values.")
    if (gaps := values.isna().to_numpy()).any():
        rows, mean = counted(int(gaps.sum()), "row"), number(pushes[gaps].mean(), 3)
        notes.append(f"Not drawn: {rows} where it is missing, with a mean push of {mean}.")
    return " ".join(notes)
