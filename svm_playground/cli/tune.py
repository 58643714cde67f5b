"""`fit --tune`: the Tune page's search, run before the fit."""

from argparse import Namespace
from dataclasses import replace

from svm_playground.cli.options import UsageError
from svm_playground.cli.report import CellReport, TuningReport
from svm_playground.experiment import Experiment
from svm_playground.experiment.search.axes import Cell
from svm_playground.experiment.search.tuning import Tuning, tune
from svm_playground.experiment.search.validation import METRICS, NO_TARGET
from svm_playground.jobs import Report

RANGES = {"grid_c": ("C", "--log2c"), "grid_gamma": ("γ", "--log2g")}


def check_options(given: Namespace) -> None:
    flags = {name: f"--{name}" for name in ("scheduler", "folds", "metric")}
    flags["grid_full"] = "--full-grid"
    for name, flag in (flags | {name: flag for name, (_, flag) in RANGES.items()}).items():
        if getattr(given, name) and not given.tune:
            raise UsageError(f"{flag} belongs to the search. Add --tune.")
    for name, flag in (("C", "--log2c"), ("gamma", "--log2g")):
        if getattr(given, name) and given.tune:
            raise UsageError(
                f"--tune chooses {name}. Leave --{name} out, or set a range with {flag}."
            )


def tuned(
    given: Namespace, experiment: Experiment, report: Report
) -> tuple[Experiment, TuningReport]:
    """The experiment with the recommended settings, and what the search found."""
    settings, task = experiment.settings, experiment.task
    if task not in METRICS:
        raise UsageError(f"{NO_TARGET} Leave --tune out.")
    if settings.metric not in ("auto", *METRICS[task]):
        raise UsageError(f"For {task}, --metric is one of {', '.join(METRICS[task])}.")
    epsilons, nus = (() if isinstance(v, str) else (v,) for v in (settings.epsilon, settings.nu))
    settings = replace(
        settings, grid_kernels=(settings.kernel,), grid_epsilon=epsilons, grid_nu=nus
    )
    tuning = tune(replace(experiment, settings=settings), report, given.scheduler)
    return replace(experiment, settings=tuning.tuned), _report(tuning)


def _report(tuning: Tuning) -> TuningReport:
    validation = tuning.deciding.validation

    def described(cell: Cell | None) -> CellReport | None:
        if cell is None:
            return None
        numbers = {name: value for name, value in cell.values.items() if isinstance(value, float)}
        score = float(validation.metric.shown(cell.score))
        return CellReport(numbers, score, float(cell.error), float(cell.support))

    notes = tuning.notes
    for name, (low, high) in tuning.extension.items():
        symbol, flag = RANGES[name]
        notes.append(f"The peak is on the edge of the {symbol} range. Try {flag} {low:g} {high:g}.")
    found = described(tuning.recommended), described(tuning.peak)
    return TuningReport(validation.metric.title, len(validation.folds), *found, notes)
