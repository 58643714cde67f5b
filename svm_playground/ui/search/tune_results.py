"""The parts of the tuning page: the maps, the cell that is picked on them, and the final score."""

from dataclasses import dataclass, replace

import streamlit as st

from svm_playground.experiment import Experiment, Picture
from svm_playground.experiment.plane import without_surface
from svm_playground.experiment.search.axes import Cell
from svm_playground.experiment.search.cells import KernelGrid, SearchPass
from svm_playground.experiment.search.tuning import Tuning
from svm_playground.figures import small_plots, tune_maps
from svm_playground.figures.explain import residual_chart
from svm_playground.jobs import Report
from svm_playground.settings import KERNEL_TITLES, KINDS
from svm_playground.settings.table import DECISION
from svm_playground.tables import counted
from svm_playground.text import number
from svm_playground.ui.model import summary
from svm_playground.ui.model.panels import export
from svm_playground.ui.model.panels.quality import class_report
from svm_playground.ui.model.slices import view_switch
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.chart import Tool, chart
from svm_playground.ui.widgets.component import Event
from svm_playground.ui.widgets.problems import show_problem
from svm_playground.ui.widgets.results import result_of

HELD_OUT = 0.2
PLATEAU = "The plateau is within one standard error of the peak, so its cells are as good as tied"


@dataclass(frozen=True, eq=False)
class MapChoice:
    """One map: a pass, a kernel and, for regression, an ε or a ν."""

    found: SearchPass
    grid: KernelGrid
    layer: int
    title: str


def views_of(tuning: Tuning) -> dict[str, MapChoice]:
    views = {}
    for name, found in zip(("Coarse", "Fine"), tuning.passes, strict=False):
        for grid in found.grids:
            kernel = [KERNEL_TITLES[grid.axes.kernel]] if len(found.grids) > 1 else []
            symbol = KINDS[grid.axes.layer_name].label
            tubes = [[f"{symbol} = {number(value)}"] for value in grid.axes.layers]
            for layer, tube in enumerate(tubes or [[]]):
                key = f"coarse_{grid.axes.kernel}_{layer}" if found is tuning.coarse else "fine"
                words = [name] if tuning.fine else []
                views[key] = MapChoice(found, grid, layer, ", ".join([*words, *kernel, *tube]))
    return views


def view_key(workspace: Workspace, tuning: Tuning) -> str:
    """The map that was asked for, or else the coarse one that holds the recommendation."""
    if workspace.page.grid_map in views_of(tuning):
        return workspace.page.grid_map
    cell = tuning.recommended if tuning.coarse.fraction == 1 else None
    grid = tune_maps.grid_of(tuning.coarse, cell)
    return f"coarse_{grid.axes.kernel}_{tune_maps.layer_of(grid, cell)}"


def map_picker(workspace: Workspace, tuning: Tuning) -> None:
    titles = {key: view.title for key, view in views_of(tuning).items()}
    if len(titles) > 1:
        pick = controls.segments if len(titles) == 2 else controls.select
        pick(workspace, "grid_map", titles, view_key(workspace, tuning))


def selected_cell(workspace: Workspace, tuning: Tuning) -> Cell | None:
    if not workspace.page.grid_cell:
        return None
    shown = views_of(tuning)[view_key(workspace, tuning)].found
    cells = (cell for found in (shown, *tuning.passes) for cell in found.cells())
    return next((cell for cell in cells if cell.key == workspace.page.grid_cell), None)


def maps_and_boundary(
    workspace: Workspace, tuning: Tuning, picture: Picture | None, cell: Cell | None
) -> None:
    view = views_of(tuning)[view_key(workspace, tuning)]
    drawn = tuning, view.found, view.grid, view.layer, selected_cell(workspace, tuning)

    def pick(event: Event) -> None:
        if tapped := tune_maps.cell_at(view.grid, view.layer, event["x"], event["y"]):
            workspace.change(grid_cell=tapped.key)

    figures = {f"Cross-validated {view.found.validation.metric.title}": tune_maps.score_map(*drawn)}
    if workspace.model.has_kernel:
        figures["Support vectors, share of rows"] = tune_maps.support_map(*drawn)
    height = f"max(230px, min(100vh - {435 - 15 * workspace.page.present}px, 30vw))"
    *columns, last = st.columns(len(figures) + 1)
    for column, key, (title, figure) in zip(
        columns, ("score", "support"), figures.items(), strict=False
    ):
        with column:
            html.subheading(title)
            alt = f"{title}, over C and γ"
            chart(figure, f"{key}-map", alt, height=height, on_event=pick, tools=[Tool("cell")])
    with last:
        if picture and cell:
            html.subheading(tune_maps.describe(cell))
            figure = small_plots.without_legend(
                small_plots.frame(picture, workspace.page.pair, scale=0.6)
            )
            chart(figure, "cell-plot", "The model of the selected cell", height=height)
            if picture.plane.is_slice:
                view_switch(workspace, picture)
            if picture.problem:
                show_problem(picture.problem)
            elif picture.result and picture.result.stop_reason:
                summary.unfinished(picture.result)


def picture_of(workspace: Workspace, cell: Cell | None, slot: str) -> Picture | None:
    """The cell's model, fitted on all the training rows."""
    if cell is None:
        return None
    experiment = workspace.experiment.without("search", *DECISION).changed(**cell.values)
    return result_of(workspace, slot, _flat_picture, experiment, small=experiment.is_small).value


def _flat_picture(experiment: Experiment, report: Report) -> Picture:
    flat = without_surface(experiment.settings, experiment.split())
    return replace(experiment, settings=flat).picture(report)


def cell_table(workspace: Workspace, tuning: Tuning) -> None:
    metric = tuning.coarse.validation.metric
    cells = {
        "★\N{NO-BREAK SPACE}Recommended": tuning.recommended,
        "▲ Peak": None if tuning.coarse.sample_rows else tuning.peak,
        "◯ Selected": selected_cell(workspace, tuning),
    }

    def row(name: str, cell: Cell) -> list[str]:
        scored = f"{metric.text(cell.score)} ± {number(cell.error, 2)}"
        scored += ", on a sample" if cell.sampled else ""
        has_support = cell.converged and workspace.model.has_kernel
        return [
            name,
            f"{KERNEL_TITLES[cell.kernel]}, {tune_maps.describe(cell)}",
            scored if cell.converged else "did not converge",
            f"{cell.support:,.0f}" if has_support else "none",
        ]

    header = ["Cell", "setting", f"cross-validated {metric.title}", "support vectors"]
    html.table(header, (row(name, cell) for name, cell in cells.items() if cell))


def rule(tuning: Tuning) -> str:
    if tuning.coarse.sample_rows:
        return f"{PLATEAU}. The best cell that was scored on all rows is recommended."
    return f"{PLATEAU}; the one with most neighbours on it is recommended."


def use_button(workspace: Workspace, cell: Cell, is_recommended: bool) -> None:
    in_use = cell.applied(workspace.settings) == workspace.settings
    label = "Use the recommendation" if is_recommended else "Use the selected cell"
    st.button(
        "In use on every page" if in_use else label,
        key="use-cell",
        help="Carries this kernel and its numbers to the other pages.",
        icon=":material/check:" if in_use else None,
        type="primary",
        disabled=in_use,
        on_click=lambda: workspace.change(**cell.values),
        width="stretch",
    )
    if not is_recommended:
        back = lambda: workspace.change(grid_cell="")  # noqa: E731
        st.button("Back to the recommendation", type="tertiary", on_click=back, width="stretch")


def edge_notice(workspace: Workspace, tuning: Tuning) -> None:
    if not tuning.edges:
        return
    ends = [
        f"the {'largest' if side > 0 else 'smallest'} {'C' if name == 'grid_c' else 'γ'}"
        for name, side in tuning.edges.items()
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(f"The best cell lies on the grid's edge, at {' and '.join(ends)}.")
        if wider := tuning.extension:
            st.button("Extend the grid", on_click=lambda: workspace.change(**wider))


def final_score(workspace: Workspace, picture: Picture | None) -> None:
    """The recommended model on rows that took no part in the search."""
    if not (result := picture and picture.result):
        return
    if result.test is None:
        st.caption("No rows are held out, and the best of many cross-validated scores flatters.")
        if not workspace.settings.holdout:
            label = f"Hold out {HELD_OUT:.0%} for a final score"
            st.button(label, on_click=lambda: workspace.change(holdout=HELD_OUT))
        return
    html.subheading(
        f"Final score of the recommendation, on {counted(len(result.test.y), 'held-out row')}"
    )
    html.facts([*summary.scores(result), summary.baseline(result), summary.support_count(result)])
    if result.split.is_regression:
        chart(residual_chart(result, None), "residuals", "Residuals against predictions")
    else:
        class_report(result, result.test, "Held-out")
    html.subheading("Take the recommended model away")
    export.show(workspace, result)
