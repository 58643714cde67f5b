"""What is saved from each page of the app."""

from collections.abc import Callable
from typing import NamedTuple

from svm_playground.experiment import Experiment
from svm_playground.jobs import Report
from svm_playground.settings import PageState
from svm_playground.web_page import animations, sliders
from svm_playground.web_page.report import report_page


class Saving(NamedTuple):
    name: str  # of the file
    description: str
    make: Callable[[Experiment, PageState, Report], bytes]


def _report(experiment: Experiment, page: PageState, report: Report) -> bytes:
    return report_page(experiment, report, pair=page.pair)


def _report_with_cells(experiment: Experiment, page: PageState, report: Report) -> bytes:
    return report_page(experiment, report, cells=True, pair=page.pair)


PLAYS = "with its slider and play button"
CONTENTS = "A report: the score and its doubts, the picture, what matters, the data and settings."
REPORT = Saving("report", CONTENTS, _report)
REPORT_WITH_CELLS = Saving("report", CONTENTS, _report_with_cells)
MODEL = Saving("model", "This model, with sliders that still work.", sliders.model_page)
COMPARE = Saving("compare", "These models, with sliders that still work.", sliders.compare_page)
SWEEP = Saving("sweep", f"This sweep, {PLAYS}.", animations.sweep_page)
SOLVER = Saving("smo", f"The steps of SMO, {PLAYS}.", animations.solver_page)
LIFT = Saving("lift", f"The lift, {PLAYS}.", animations.lift_page)
STRAIGHTENING = Saving(
    "straighten",
    f"The animation from the plane to the margin view, {PLAYS}.",
    animations.straightening_page,
)


def saving_for(page_name: str, page: PageState, is_toy: bool) -> Saving:
    if page_name == "kernels":
        return LIFT if page.trick == "lift" else STRAIGHTENING
    if animation := {"sweeps": SWEEP, "solver": SOLVER}.get(page_name):
        return animation
    if not is_toy:
        return REPORT
    return COMPARE if page_name == "compare" else MODEL
