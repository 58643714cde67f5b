"""The files that leave the app: the fitted pipeline, and rows as CSV."""

import codecs
import copy
import io
from dataclasses import replace
from typing import Any

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from sklearn.pipeline import Pipeline

from svm_playground.experiment.arrays import Estimator, Ints, Labels
from svm_playground.experiment.predict.prediction import Prediction, answers
from svm_playground.experiment.quality import beside, original_rows, row_facts
from svm_playground.experiment.result import Result
from svm_playground.experiment.split import Rows
from svm_playground.tables.saved import Cleaner, OddRowsPipeline

FORMULA = r"\s*[-=+@]"
# A sign before one number in any style, a telephone number, or nothing at all.
HARMLESS = r"\s*(?:[-+] ?[$€£¥]?[\d.,' \xa0]*(?:[eE][-+]?\d+)? ?[%€]?|-+)\s*"


def model_file(result: Result) -> bytes:
    """The fitted pipeline for `joblib.load`. For a table it starts by cleaning raw rows."""
    data = result.split.train.data
    steps = replace(result, model=_without_time_limit(result.model)).pipeline.steps
    if data.table and data.plan:
        steps.insert(0, ("clean", Cleaner.of(data.table, data.plan)))
    file = io.BytesIO()
    joblib.dump((OddRowsPipeline if data.task == "outliers" else Pipeline)(steps), file, compress=3)
    return file.getvalue()


def _without_time_limit(model: Estimator) -> Estimator:
    """The limit keeps a page alive. It must not cut short a refit of the saved model."""
    model = copy.copy(model)
    if hasattr(model, "estimator"):
        model.estimator = _without_time_limit(model.estimator)
    elif hasattr(model, "time_limit"):
        model.time_limit = None
    return model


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
            frame = written_rows(part, np.arange(len(part)))
            ours = {"row": frame.index.to_numpy()} | ours | answers(result, scored.f)
            frames.append(beside(frame, ours).sort_index())
    return pd.concat(frames, ignore_index=True)


def predicted_rows(
    prediction: Prediction, extra: dict[str, Labels] | None = None, most: int | None = None
) -> pd.DataFrame:
    """One row for each of the file's, as written, with the answers and any `extra` in front.

    The index is the position in the table. A row that is empty or no data has −1 and no answer.
    """
    table = prediction.table
    if table.written is None:
        return chosen_rows(prediction, np.arange(table.n_rows)[:most], extra)
    positions = np.full(len(table.written.cells), -1)
    positions[table.written.positions] = np.arange(table.n_rows)
    positions = positions[:most]
    frame = chosen_rows(prediction, positions[positions >= 0], extra)
    if len(frame) == len(positions):
        return frame
    lines = np.arange(len(positions))
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(bool), "boolean")).reindex(positions)
    frame[frame.columns[0]] = lines + 1
    for name, cells in table.written.take(lines).items():
        frame[name] = cells.array
    return frame


def chosen_rows(
    prediction: Prediction, rows: Ints, extra: dict[str, Labels] | None = None
) -> pd.DataFrame:
    """Some rows of data, in the order given and indexed by it."""
    frame = written_rows(prediction.rows, rows)
    written = prediction.table.written
    ours = {"row": 1 + (written.positions[rows] if written else rows)}
    ours |= answers(prediction.result, prediction.f[rows])
    ours |= {name: values[rows] for name, values in (extra or {}).items()}
    return beside(frame.set_axis(rows), ours)


def written_rows(part: Rows, rows: Ints) -> pd.DataFrame:
    """Some rows with their cells as the file has them, indexed by row number from 1."""
    data = part.data
    table, places = data.table, data.rows[rows]
    if table is None or not (table.written or table.is_sparse):
        return original_rows(part, rows)
    if table.written:
        frame = table.written.take(table.written.positions[places])
    else:
        frame = table.frame.iloc[places].reset_index(drop=True)
    if table.matrix is not None and data.plan and not data.plan.stays_sparse:
        frame = frame.join(pd.DataFrame(table.matrix[places].toarray(), columns=table.columns[1:]))
    return frame.set_axis(pd.Index(places + 1, name="row"))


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
    """Text, with an apostrophe before whatever starts like a formula and could be one."""
    text = values.astype("str")
    if not (is_suspect := text.str.match(FORMULA)).any():
        return text
    return text.mask(is_suspect & ~text.str.fullmatch(HARMLESS), "'" + text)
