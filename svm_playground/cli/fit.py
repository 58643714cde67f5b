"""`svm-playground fit`: the Playground's model and figures for a file."""

from argparse import Namespace
from dataclasses import replace

from svm_playground.cli import console, inputs, outputs, text, tune
from svm_playground.cli.options import UsageError
from svm_playground.cli.report import fit_report
from svm_playground.experiment import Experiment, Files, Result
from svm_playground.experiment.result import silence_convergence_warnings
from svm_playground.settings.table import DECISION
from svm_playground.tables import features_of


def run(given: Namespace) -> None:
    silence_convergence_warnings()
    _check_options(given)
    _expand_shorthands(given)
    tune.check_options(given)
    settings = inputs.settings_of(given)
    outputs.check(given)
    with console.progress() as progress:
        train = inputs.read(given.file, given)
        test, new = (
            path and inputs.read(path, given, like=train.table, own=own)
            for path, own in (
                (given.test, given.test_option),
                (given.predict, given.predict_option),
            )
        )
        experiment = Experiment(settings, Files(train, test), given.time_limit)
        _check_task(given, experiment)
        for path, upload in ((given.test, test), (given.predict, new)):
            if upload:
                with inputs.naming(path):  # a faulty column should not cost a fit
                    features_of(upload.table, experiment.plan())
        tuning = None
        if given.tune:
            experiment, tuning = tune.tuned(given, experiment, progress)
        result = experiment.result(progress)
        if settings.costs and result.has_two_classes:
            experiment.out_of_fold(progress)  # raises if there are too few rows to weigh them
        found = fit_report(experiment, _idle_options(given, result), tuning, progress)
        found = replace(found, prediction=outputs.write_all(given, experiment, new, progress))
    written = [str(path) for name in outputs.WRITTEN if (path := getattr(given, name))]
    found = replace(found, written=tuple(written))
    if given.json:
        console.say_json(found.as_json())
    else:
        console.say(*text.lines(found))


def _check_options(given: Namespace) -> None:
    if bool(given.out) != bool(given.predict):
        raise UsageError("--predict NEW and --out FILE go together: the rows, and where they go.")
    if given.probabilities and not given.out:
        raise UsageError("--probabilities adds columns to the file of --predict NEW --out FILE.")
    if given.test and given.holdout:
        raise UsageError("Give --test or --holdout, not both: a test file is the held-out rows.")
    if given.threshold and given.costs:
        raise UsageError("Give --threshold or --costs, not both: the costs decide the threshold.")
    if given.time_limit is not None and not given.time_limit > 0:
        raise UsageError("--time-limit must be a number of seconds above 0.")


def _expand_shorthands(given: Namespace) -> None:
    if given.large == "linear":
        if given.kernel not in (None, "linear"):
            raise UsageError("--large linear means the linear kernel on all rows. Drop --kernel.")
        given.kernel, given.large = "linear", "all"
    if given.nu and not given.model:
        given.model = "nu"
    if given.model == "one-class":
        given.task = "outliers"


def _check_task(given: Namespace, experiment: Experiment) -> None:
    plan, settings = experiment.plan(), experiment.settings
    for_classes = {"--probabilities": given.probabilities, "--C inf": settings.hard}
    for flag, is_given in for_classes.items():
        if is_given and plan.task == "regression":
            raise UsageError(
                f"{flag} is for classes, and {plan.target} is predicted as a number. "
                "Leave it out, or add --task classification."
            )


def _idle_options(given: Namespace, result: Result) -> list[str]:
    """The options that were given and play no part in this model."""
    used = result.settings.parameters(result.split.task)
    if len(result.split.classes) <= 2:
        used.discard("strategy")
    if result.has_two_classes:
        used.update(DECISION)
    names = (
        *DECISION,
        "kernel",
        "gamma",
        "degree",
        "coef0",
        "epsilon",
        "nu",
        "balanced",
        "strategy",
    )
    return [f"--{name}" for name in names if getattr(given, name) and name not in used]
