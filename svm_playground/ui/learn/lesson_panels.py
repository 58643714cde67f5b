"""What can stand `beside` or `below` a lesson's main plot, by the name that its file gives."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import streamlit as st

from svm import KERNELS
from svm_playground.experiment import Experiment, Result, estimators
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.holdout.rule import SplitRule
from svm_playground.experiment.teaching import studies
from svm_playground.experiment.teaching.street import Street, handles_of, shaken
from svm_playground.figures import studies as charts
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.style import ClassStyle
from svm_playground.jobs import Report
from svm_playground.settings import DATA_TITLES, Settings
from svm_playground.text import number, score
from svm_playground.ui.learn import stepper
from svm_playground.ui.learn.lesson_context import LessonContext
from svm_playground.ui.model import main_plot, plot_tools
from svm_playground.ui.model.panels import slack, theory
from svm_playground.ui.widgets import html
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.results import result_of

HEIGHT = 270
ODDEST = 5
EXAMPLES = {"cancer": "30 features", "messages": "sparse text"}


def small_plot(context: LessonContext) -> None:
    drawn = plot(context.picture, Overlay(context.workspace.page.pair, scale=0.75))
    chart(drawn, context.key("small"), "The model and its points", height=HEIGHT + 45)


def formula(context: LessonContext) -> None:
    st.latex(f"K(x, z) = {KERNELS[context.workspace.settings.kernel].latex}")


def streets(context: LessonContext) -> None:
    picture, page = context.picture, context.workspace.page
    both = Street.through(handles_of(picture, page.line), picture), Street.widest(picture)
    copies = shaken(picture.xy, page.jitter)
    rows = {
        "Width": [f"{each.width:.3f}" for each in both],
        "Points on the wrong side": [str(each.wrong(picture.xy)) for each in both],
    }
    if page.jitter:
        rows["Copies that cross"] = [str(each.wrong(copies)) for each in both]
    html.table(
        ["Street", "yours", "widest"],
        ([name, yours, best if page.best else "?"] for name, (yours, best) in rows.items()),
    )
    facts = [html.Fact("Yours, of the widest", f"{both[0].width / both[1].width:.0%}")]
    if page.best:
        width = context.machine.width
        facts += [html.Fact("The SVM's ‖w‖", number(2 / width)), html.Fact("2/‖w‖", f"{width:.3f}")]
    html.facts(facts)


def losses(context: LessonContext) -> None:
    figure = charts.three_losses(context.picture.split, context.machine, context.workspace.selected)
    alt = "Hinge, logistic and 0–1 loss"
    plot_tools.side_chart(context.workspace, figure, context.key("losses"), alt, HEIGHT)


def smo_step(context: LessonContext) -> None:
    if steps := stepper.recorded(context.workspace):
        moment = steps.at(context.workspace.page.step)
        stepper.story(steps, moment)
        stepper.charts(context.workspace, steps, moment, height=235)
        stepper.figures(steps, moment)


def gamma_curve(context: LessonContext) -> None:
    experiment = context.experiment("gamma", "view", "search")
    if results := result_of(context.workspace, "gammas", studies.by_gamma, experiment).latest:
        gamma = estimators.gamma_of(context.result.settings, context.picture.split)
        figure = charts.gamma_chart(results, gamma)
        chart(figure, context.key("gammas"), "Scores as γ grows", height=HEIGHT, lazy=True)


def fold_scores(context: LessonContext) -> None:
    settings = context.experiment("view", "search").settings
    scaled = replace(settings, scaling="standard") if settings.scaling == "none" else settings
    if scores := result_of(context.workspace, "folds", _scores_by_scaling, scaled).latest:
        figure = charts.fold_chart(scores, context.workspace.page.fold - 1)
        chart(figure, context.key("folds"), "Cross-validated scores by scaling", height=HEIGHT)


def _scores_by_scaling(scaled: Settings, report: Report) -> dict[str, Floats]:
    return {
        "Unscaled": studies.fold_scores(replace(scaled, scaling="none"), report),
        "Scaled inside each fold": studies.fold_scores(scaled, report),
        "Scaled first, which leaks": studies.fold_scores(scaled, report, leaky=True),
    }


def split_scores(context: LessonContext) -> None:
    experiment = context.experiment("view", "search")
    if scores := result_of(context.workspace, "splits", _scores_by_split, experiment).latest:
        alt = "Cross-validated scores, for each way of holding rows out"
        chart(charts.fold_chart(scores), context.key("splits"), alt, height=70 + 70 * len(scores))


def _scores_by_split(experiment: Experiment, report: Report) -> dict[str, Floats]:
    """A random split's, and the chosen one's if that is another."""
    titles = studies.titled([SplitRule(), experiment.split().rule])
    return {
        title: studies.fold_scores(replace(experiment.settings, split=text), report)
        for text, title in titles.items()
    }


def shares(context: LessonContext) -> None:
    experiment, pair = context.experiment("nu", "view", "search"), context.workspace.page.pair
    if results := result_of(context.workspace, "shares", studies.by_nu, experiment).latest:
        figure = charts.shares_chart(results, context.result.numbers["nu"], pair)
        alt = "ν between the shares of bound and of all support vectors"
        chart(figure, context.key("shares"), alt, height=HEIGHT, lazy=True)


def oddest(context: LessonContext) -> None:
    result, whole = context.result, context.machine.f
    if result.split.task != "outliers":
        raise ValueError("Only data without a target has oddest rows.")
    own, xy = result.train.f[:, 0], context.picture.xy
    html.table(
        ["Oddest points", "f(x)", "without its own term"],
        (
            [
                "({},\u00a0{})".format(*(number(at, 2) for at in xy[k])),
                *(f"{f[k]:z.2f}".replace("-", "−") for f in (whole, own)),
            ]
            for k in np.argsort(own)[:ODDEST]
        ),
    )


def machines(context: LessonContext) -> None:
    main_plot.machine_picker(context.workspace, context.result)
    html.table(
        ["Machine", "rows", "margin width"],
        (
            [each.title, f"{len(each.rows):,}", number(each.width)]
            for each in context.result.machines
        ),
    )


def probabilities(context: LessonContext) -> None:
    if found := result_of(context.workspace, "platt", _platt_curve, context.result).latest:
        alt = "The calibrated probability against f(x)"
        chart(charts.probability_chart(*found), context.key("platt"), alt, height=HEIGHT, lazy=True)


def _platt_curve(result: Result, report: Report) -> tuple[Result, Floats]:
    return result, studies.platt_curve(result, report)


def _rival_scores(settings: Settings, report: Report) -> list[list[float]]:
    return [studies.rivals(settings, report), *map(studies.rivals_on, EXAMPLES)]


def rivals(context: LessonContext) -> None:
    settings = context.experiment("kernel", "C", "gamma", "hard", "view", "search").settings
    if columns := result_of(context.workspace, "rivals", _rival_scores, settings).latest:
        titles = [f"{DATA_TITLES[key]}: {kind}" for key, kind in EXAMPLES.items()]
        styles = [
            ClassStyle(name, charts.RIVAL_COLOURS[k], "circle")
            for k, name in studies.RIVALS.items()
        ]
        html.table(
            ["", DATA_TITLES[settings.data], *titles],
            ([style, *map(score, row)] for style, *row in zip(styles, *columns, strict=True)),
        )
        st.caption(
            "Cross-validated accuracy, untuned. The messages are model-written and model-labelled."
        )


def costs(context: LessonContext) -> None:
    settings = context.experiment("edit", "view", "search").settings
    titles = {
        "fitting": "fit, ms",
        "support": "support vectors",
        "predicting": f"predict {studies.PREDICTED_ROWS:,} rows, ms",
    }
    if found := result_of(context.workspace, "costs", studies.costs, settings).latest:
        with st.container(key="side-by-side-costs", horizontal=True):
            for part, title in titles.items():
                figure = charts.cost_chart(found, part, title)
                chart(figure, context.key(part), f"{title}, as the rows grow", height=215)


PANELS: dict[str, Callable[[LessonContext], None]] = {
    "plot": small_plot,
    "formula": formula,
    "alphas": lambda context: main_plot.alphas(
        context.workspace, context.result, context.machine, HEIGHT - 20
    ),
    "loss": lambda context: slack.loss_curve(context.workspace, context.result, HEIGHT),
    "losses": losses,
    "kkt": lambda context: theory.kkt_table(context.machine),
    "streets": streets,
    "smo": smo_step,
    "gamma": gamma_curve,
    "folds": fold_scores,
    "splits": split_scores,
    "shares": shares,
    "oddest": oddest,
    "machines": machines,
    "probabilities": probabilities,
    "rivals": rivals,
    "costs": costs,
}
