"""The primal, the dual and the KKT conditions, with this model's numbers."""

import math

import streamlit as st

from svm_playground.experiment import AlphaGroup, MachineFacts, Result
from svm_playground.text import number
from svm_playground.ui.model import summary
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import html

CLASSIFICATION = (
    r"\min_{w,b}\ \tfrac12\|w\|^2 + C\sum_i \xi_i",
    r"y_i f(x_i) \ge 1 - \xi_i,\quad \xi_i \ge 0",
    r"\max_\alpha\ \sum_i \alpha_i - \tfrac12 \sum_{i,j} \alpha_i \alpha_j y_i y_j K_{ij}",
    r"0 \le \alpha_i \le C,\quad \textstyle\sum_i \alpha_i y_i = 0",
)
REGRESSION = (
    r"\min_{w,b}\ \tfrac12\|w\|^2 + C\sum_i \xi_i",
    r"|y_i - f(x_i)| \le \varepsilon + \xi_i,\quad \xi_i \ge 0",
    r"\max_\beta\ \sum_i (y_i \beta_i - \varepsilon |\beta_i|)"
    r" - \tfrac12 \sum_{i,j} \beta_i \beta_j K_{ij}",
    r"\beta_i = \alpha_i - \alpha_i^*,\quad |\beta_i| \le C,\quad \textstyle\sum_i \beta_i = 0",
)
ONE_CLASS = (
    r"\min_{w,\rho}\ \tfrac12\|w\|^2 + \Big(\sum_i \xi_i - \nu n \rho\Big)",
    r"f(x_i) = w \cdot \phi(x_i) - \rho \ge -\xi_i,\quad \xi_i \ge 0",
    r"\max_\alpha\ 0 - \tfrac12 \sum_{i,j} \alpha_i \alpha_j K_{ij}",
    r"0 \le \alpha_i \le 1,\quad \textstyle\sum_i \alpha_i = \nu n",
)
PROBLEMS = {"classification": CLASSIFICATION, "regression": REGRESSION, "outliers": ONE_CLASS}
CONDITIONS = {
    "outliers": ("f(x) ≥ 0: on or inside the boundary", "f(x) = 0: on the boundary",
                 "f(x) ≤ 0: on the boundary or outside"),
    "classification": ("y·f(x) ≥ 1: on or outside its margin", "y·f(x) = 1: on its margin",
                       "y·f(x) ≤ 1: on or inside its margin, or on the wrong side"),
    "regression": ("|y − f(x)| ≤ ε: in the tube", "|y − f(x)| = ε: on its edge",
                   "|y − f(x)| ≥ ε: on its edge or outside"),
}  # fmt: skip


def show(workspace: Workspace, result: Result) -> None:
    if (machine := result.machine(workspace.page.pair)) is None:
        return
    primal, feasible, dual, box = PROBLEMS[result.split.task]
    half = machine.solved.norm_squared / machine.unit**2 / 2
    sums = (
        ("Primal", primal, feasible, half, machine.primal - half, machine.primal),
        ("Dual", dual, box, machine.dual + half, -half, machine.dual),
    )
    for column, (title, goal, limits, first, second, total) in zip(
        st.columns(2), sums, strict=True
    ):
        with column:
            html.subheading(title)
            sign = "-" if second < 0 else "+"
            line = f"= {_tex(first)} {sign} {_tex(abs(second))} = {_tex(total)}"
            st.latex(rf"\begin{{gathered}} {goal} \\ {limits} \\[4pt] {line} \end{{gathered}}")
    html.facts(summary.solver_facts(machine))
    kkt_table(machine)
    if result.kind.key == "nu":
        C = float(machine.bound.max())
        found = f"ε = {number(machine.epsilon)}" if machine.is_regression else f"C = {number(C)}"
        st.caption(f"This ν gives the same model as {found}, whose problem is shown.")
    if not machine.is_inner_product:
        st.caption("This kernel is not an inner product, so ‖w‖² and the primal mean nothing here.")
    if machine.unit != 1:
        st.caption("Objectives and α are those of the standardised target.")


def kkt_table(machine: MachineFacts) -> None:
    task = "classification" if machine.margin else "outliers"
    conditions = CONDITIONS["regression" if machine.is_regression else task]
    html.table(
        ["Group", "KKT condition", "points", "worst violation"],
        (
            [g.caption, conditions[g], f"{machine.count(g):,}", number(machine.violation(g), 2)]
            for g in AlphaGroup
        ),
        prose=True,
    )


def _tex(value: float) -> str:
    return rf"\text{{{number(value, 6)}}}" if math.isfinite(value) else r"\infty"
