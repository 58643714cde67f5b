"""What can stand `beside` or `below` a lesson's main plot, by the name that its file gives."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from svm import KERNELS
from svm_playground.experiment import models
from svm_playground.experiment.arrays import Floats, Report
from svm_playground.experiment.teaching import studies
from svm_playground.experiment.teaching.street import Street, handles_of, shaken
from svm_playground.figures import studies as charts
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.style import Look
from svm_playground.settings import DATA_TITLES
from svm_playground.text import number, score
from svm_playground.ui.learn import stepper
from svm_playground.ui.learn.lesson_context import Scene
from svm_playground.ui.model import main_plot, plot_tools
from svm_playground.ui.model.panels import slack, theory
from svm_playground.ui.widgets import html
from svm_playground.ui.widgets.chart import chart

HEIGHT = 270
EXAMPLES = {"cancer": "30 features", "messages": "sparse text"}


def small_plot(scene: Scene) -> None:
    drawn = plot(scene.picture, Overlay(scene.workspace.settings.pair, scale=0.75))
    chart(drawn, scene.key("small"), "The model and its points", height=HEIGHT + 45)


def formula(scene: Scene) -> None:
    st.latex(f"K(x, z) = {KERNELS[scene.workspace.settings.kernel].latex}")


def streets(scene: Scene) -> None:
    picture, settings = scene.picture, scene.workspace.settings
    both = Street.through(handles_of(picture, settings.line), picture), Street.widest(picture)
    copies = shaken(picture.xy, settings.jitter)
    rows = {
        "Width": [f"{each.width:.3f}" for each in both],
        "Points on the wrong side": [str(each.wrong(picture.xy)) for each in both],
    }
    if settings.jitter:
        rows["Copies that cross"] = [str(each.wrong(copies)) for each in both]
    html.table(
        ["Street", "yours", "widest"],
        ([name, yours, best if settings.best else "?"] for name, (yours, best) in rows.items()),
    )
    facts = [html.Fact("Yours, of the widest", f"{both[0].width / both[1].width:.0%}")]
    if settings.best:
        width = scene.machine.width
        facts += [html.Fact("The SVM's ‖w‖", number(2 / width)), html.Fact("2/‖w‖", f"{width:.3f}")]
    html.facts(facts)


def losses(scene: Scene) -> None:
    figure = charts.three_losses(scene.picture.split, scene.machine, scene.workspace.selected)
    alt = "Hinge, logistic and 0–1 loss"
    plot_tools.side_chart(scene.workspace, figure, scene.key("losses"), alt, HEIGHT)


def smo_step(scene: Scene) -> None:
    if steps := stepper.recorded(scene.workspace):
        moment = steps.at(scene.workspace.settings.step)
        stepper.story(steps, moment)
        stepper.charts(scene.workspace, steps, moment, height=210)
        stepper.figures(steps, moment)


def gamma_curve(scene: Scene) -> None:
    split, settings = scene.picture.split, scene.result.settings
    key = replace(settings, gamma=1.0).key("data", "split", "edit", "model")
    if results := scene.study("gammas", key, partial(studies.by_gamma, split, settings)):
        figure = charts.gamma_chart(results, models.gamma_of(settings, split))
        chart(figure, scene.key("gammas"), "Scores as γ grows", height=HEIGHT, lazy=True)


def fold_scores(scene: Scene) -> None:
    settings = scene.result.settings
    scaled = replace(settings, scaling="standard") if settings.scaling == "none" else settings

    def work(report: Report) -> dict[str, Floats]:
        return {
            "Unscaled": studies.fold_scores(replace(settings, scaling="none"), report),
            "Scaled inside each fold": studies.fold_scores(scaled, report),
            "Scaled first, which leaks": studies.fold_scores(scaled, report, leaky=True),
        }

    if scores := scene.study("folds", scaled.key("data", "split", "model"), work):
        figure = charts.fold_chart(scores, scene.workspace.settings.fold - 1)
        chart(figure, scene.key("folds"), "Cross-validated scores by scaling", height=HEIGHT)


def machines(scene: Scene) -> None:
    main_plot.machine_picker(scene.workspace, scene.result)
    html.table(
        ["Machine", "rows", "margin width"],
        ([each.title, f"{len(each.rows):,}", number(each.width)] for each in scene.result.machines),
    )


def probabilities(scene: Scene) -> None:
    result = scene.result
    found = scene.study("platt", result, lambda tell: (result, studies.platt_curve(result, tell)))
    if found:
        alt = "The calibrated probability against f(x)"
        chart(charts.probability_chart(*found), scene.key("platt"), alt, height=HEIGHT, lazy=True)


def rivals(scene: Scene) -> None:
    settings = scene.result.settings

    def work(report: Report) -> list[list[float]]:
        return [studies.rivals(settings, report), *map(studies.rivals_on, EXAMPLES)]

    if columns := scene.study("rivals", settings.key("data", "split", "edit"), work):
        titles = [f"{DATA_TITLES[key]}: {kind}" for key, kind in EXAMPLES.items()]
        looks = [
            Look(name, charts.RIVAL_COLOURS[k], "circle") for k, name in studies.RIVALS.items()
        ]
        html.table(
            ["", DATA_TITLES[settings.data], *titles],
            ([look, *map(score, row)] for look, *row in zip(looks, *columns, strict=True)),
        )
        st.caption(
            "Cross-validated accuracy, untuned. The messages are model-written and model-labelled."
        )


def costs(scene: Scene) -> None:
    settings = scene.result.settings
    titles = {
        "fitting": "fit, ms",
        "support": "support vectors",
        "predicting": f"predict {studies.PREDICTED_ROWS:,} rows, ms",
    }
    key = settings.key("data", "split", "model")
    if found := scene.study("costs", key, partial(studies.costs, settings)):
        with st.container(key="abreast-costs", horizontal=True):
            for part, title in titles.items():
                figure = charts.cost_chart(found, part, title)
                chart(figure, scene.key(part), f"{title}, as the rows grow", height=215)


PANELS: dict[str, Callable[[Scene], None]] = {
    "plot": small_plot,
    "formula": formula,
    "alphas": lambda scene: main_plot.alphas(
        scene.workspace, scene.result, scene.machine, HEIGHT - 20
    ),
    "loss": lambda scene: slack.loss_curve(scene.workspace, scene.result, HEIGHT),
    "losses": losses,
    "kkt": lambda scene: theory.kkt_table(scene.machine),
    "streets": streets,
    "smo": smo_step,
    "gamma": gamma_curve,
    "folds": fold_scores,
    "machines": machines,
    "probabilities": probabilities,
    "rivals": rivals,
    "costs": costs,
}
