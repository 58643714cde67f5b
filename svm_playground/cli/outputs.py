"""The files that `fit` writes, and the checks that come before any long work."""

import os
from argparse import Namespace
from pathlib import Path

from svm_playground.cli.options import UsageError
from svm_playground.cli.report import PredictionReport, prediction_report
from svm_playground.experiment import Experiment, Result, Upload
from svm_playground.experiment.export import files
from svm_playground.experiment.export.script import script_of
from svm_playground.experiment.predict.drift import drift_of
from svm_playground.experiment.predict.prediction import chances, predict
from svm_playground.experiment.predict.ranking import order_of, rank_columns
from svm_playground.experiment.probabilities import calibrate
from svm_playground.jobs import Report

READ = ("file", "test", "predict")
WRITTEN = ("save", "script", "rows", "out", "report")
NOT_CSV = (".xlsx", ".xls", ".ods", ".json", ".parquet", ".tsv", ".gz", ".zip")


def check(given: Namespace) -> None:
    if given.top is not None and (given.top < 1 or not given.out):
        raise UsageError("--top takes a number from 1, and ranks the rows of --predict NEW.")
    if given.refit and given.test:
        raise UsageError("With --test, every row of FILE is fitted already. Drop --refit.")
    taken = {name: path for name in READ if (path := getattr(given, name))}
    for name in WRITTEN:
        if (path := getattr(given, name)) is None:
            continue
        for other, its_path in taken.items():
            if _is_same(path, its_path):
                what = "an input file" if other in READ else f"the file of --{other}"
                raise UsageError(f"--{name} {path} would overwrite {what}. Choose another name.")
        if name in ("rows", "out") and path.suffix.lower() in NOT_CSV:
            raise UsageError(f"--{name} writes CSV, which Excel opens too. End its name in .csv.")
        if fault := _fault(path):
            raise ValueError(f"Cannot write {path}: {fault}. Choose another place for --{name}.")
        taken[name] = path


def write_all(
    given: Namespace, experiment: Experiment, new: Upload | None, progress: Report
) -> PredictionReport | None:
    """Write every file that was asked for, and report on any predictions."""
    result = scored = experiment.result(progress)
    if given.top and order_of(result) is None:
        raise UsageError("--top needs one order of the rows, which several classes do not give.")
    if given.refit and scored.test:
        result = experiment.on_all_rows().result(progress)
    if given.save:
        write(given.save, files.model_file(result))
    if given.script:
        paths = [str(path.resolve()) for path in (given.file, given.test) if path]
        write(given.script, script_of(scored, paths, None if result is scored else result).encode())
    if given.rows:
        write(given.rows, files.csv_file(files.fitted_rows(result)))
    if given.report:
        from svm_playground.web_page.report import report_page  # plotly is slow to import

        write(given.report, report_page(experiment, progress, cells=given.report_cells))
    return _write_predictions(given, result, new, progress) if new else None


def _write_predictions(
    given: Namespace, result: Result, new: Upload, progress: Report
) -> PredictionReport:
    prediction = predict(result, new.table, progress)
    extra = chances(prediction, calibrate(result, progress)) if given.probabilities else {}
    if given.top and (order := order_of(result)):
        extra |= rank_columns(prediction, order, given.top)
    write(given.out, files.csv_file(files.predicted_rows(prediction, extra)))
    drift = drift_of(result.split.train.data, prediction.rows.data, report=progress)
    return prediction_report(prediction, drift)


def write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}.") from error


def _is_same(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()


def _fault(path: Path) -> str:
    """Find out by opening the file, which also finds one that Excel holds, and leave no trace."""
    if not path.parent.is_dir():
        return f"there is no folder {path.parent}"
    existed = os.path.lexists(path)
    try:
        if not path.is_fifo():
            path.open("ab").close()
    except OSError as error:
        return str(error.strerror).lower()
    if not existed:
        path.unlink()
    return ""
