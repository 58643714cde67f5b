"""The files that leave the app: the fitted pipeline, and rows as CSV."""

import codecs
import copy
import io
import math
from operator import methodcaller
from typing import Any

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from svm_playground.experiment.arrays import Estimator, Labels
from svm_playground.experiment.predict.prediction import Prediction, answers
from svm_playground.experiment.quality import beside, original_rows, row_facts
from svm_playground.experiment.result import Result
from svm_playground.experiment.split import Rows
from svm_playground.tables import Dataset
from svm_playground.tables.plan.plan import NO_CATEGORY
from svm_playground.tables.read.missing import MissingCells

FORMULA = r"\s*[-=+@]"
NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"


def model_file(result: Result) -> bytes:
    """The fitted pipeline for `joblib.load`. It holds nothing of `datasets` or of this package."""
    steps = result.pipeline.set_params(model=_without_time_limit(result.model)).steps
    if labels := _labels_as_pandas_reads_them(result.split.train.data):
        steps.insert(0, ("labels", FunctionTransformer(methodcaller("replace", labels))))
    file = io.BytesIO()
    joblib.dump(Pipeline(steps), file, compress=3)
    return file.getvalue()


def _without_time_limit(model: Estimator) -> Estimator:
    """The limit keeps a page alive. It must not cut short a refit of the saved model."""
    model = copy.copy(model)
    if hasattr(model, "estimator"):
        model.estimator = _without_time_limit(model.estimator)
    elif hasattr(model, "time_limit"):
        model.time_limit = None
    return model


def _labels_as_pandas_reads_them(data: Dataset) -> dict[str, dict[Any, Any]]:
    """Categories are fitted as text. A gap, a code or a truth value must not pass as unseen.

    Nor must a -999 that was counted as missing pass as a number.
    """
    X: Any = data.X
    words = data.table.reading.missing if data.table else ()
    gaps = [math.nan, *words, *MissingCells(words).numbers]
    labels: dict[str, dict[Any, Any]] = {}
    for column in data.plan.used if data.plan else ():
        if column.role == "number" and words:
            labels[column.name] = dict.fromkeys(gaps, math.nan)
        elif column.role == "text":
            labels[column.name] = dict.fromkeys(gaps, "")
        elif column.role == "category":
            levels = pd.Series(X[column.name].unique())
            known = {float(level): level for level in levels[levels.str.fullmatch(NUMBER)]}
            truths = {level == "True": level for level in levels if level in ("True", "False")}
            labels[column.name] = {**dict.fromkeys(gaps, NO_CATEGORY), **(known or truths)}
    return labels


def fitted_rows(result: Result) -> pd.DataFrame:
    """The training rows with their α, group and slack, then the held-out rows, all predicted."""
    split, frames = result.split, []
    facts = {name: values.to_numpy() for name, values in row_facts(result).items()}
    for name, part, scored in (
        ("training", split.train, result.train),
        ("held-out", split.test, result.test),
    ):
        if part and scored:
            ours: dict[Any, Labels] = {"set": np.full(len(part), name)}
            if result.kind.has_kernel:
                blank = np.full(len(part), np.nan)
                ours |= facts if part is split.train else dict.fromkeys(facts, blank)
            frame = _with_answers(part, ours | answers(result, scored.f))
            frames.append(frame.sort_index())
    return pd.concat(frames, ignore_index=True)


def predicted_rows(
    prediction: Prediction, chances: dict[str, Labels] | None = None, most: int | None = None
) -> pd.DataFrame:
    """The new rows in their file's order, with the model's answers and any `chances` in front."""
    ours = answers(prediction.result, prediction.f[:most])
    ours |= {name: values[:most] for name, values in (chances or {}).items()}
    return _with_answers(prediction.rows, ours)


def _with_answers(part: Rows, ours: dict[str, Labels]) -> pd.DataFrame:
    """As many of the rows as `ours` has values for."""
    data, first = part.data, np.arange(len(ours["predicted"]))
    if data.table and data.plan and data.plan.stays_sparse:  # too wide to write out
        frame = data.table.frame.iloc[data.rows[first]]
    else:
        frame = original_rows(part, first)
    return beside(frame.set_axis(data.rows[first]), {"row": data.rows[first] + 1} | ours)


def csv_file(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark by which Excel knows it, and with no text that would run as a formula."""
    columns = [
        pa.array(values if values.dtype.kind in "iufb" else _inert(values), from_pandas=True)
        for _, values in frame.items()
    ]
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    csv.write_csv(pa.table(columns, list(_inert(pd.Series(frame.columns)))), file)
    return file.getvalue()


def _inert(values: "pd.Series[Any]") -> "pd.Series[str]":
    """Text, with an apostrophe before whatever starts like a formula and is no plain number."""
    text = values.astype("str")
    if not (is_suspect := text.str.match(FORMULA)).any():
        return text
    return text.mask(is_suspect & ~text.str.fullmatch(NUMBER), "'" + text)
