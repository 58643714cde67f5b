"""A fitted model's answers for new rows, which are matched to its features by column name."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Estimator, Floats, Labels
from svm_playground.experiment.probabilities import chance_columns
from svm_playground.experiment.result import Result, Scored, values_in_chunks, without_noise
from svm_playground.experiment.split import Rows, rows_with_gaps
from svm_playground.jobs import Report, no_progress
from svm_playground.tables import (
    MAX_CLASSES,
    DataError,
    Dataset,
    Plan,
    Table,
    counted,
    features_of,
    make_dataset,
)
from svm_playground.tables.limits import listed, quoted
from svm_playground.tables.plan.plan import NO_CATEGORY, Column


@dataclass(frozen=True, eq=False)
class Prediction:
    result: Result
    table: Table
    rows: Rows  # every row of the table, with the predictions standing in for its targets
    f: Floats
    labelled: Dataset | None  # the rows that carry a target
    notes: tuple[str, ...]

    @property
    def predicted(self) -> Labels:
        return self.rows.data.y

    @cached_property
    def scored(self) -> Scored | None:
        if self.labelled is None:
            return None
        rows = self.labelled.rows
        return Scored(self.labelled.y, self.f[rows], self.predicted[rows])

    @property
    def as_held_out(self) -> Result:
        """The model with the labelled new rows in the place of its held-out ones."""
        split = self.result.split
        classes = dict.fromkeys((*split.classes, *(self.labelled.classes if self.labelled else ())))
        return replace(self.result, split=replace(split, classes=tuple(classes)), test=self.scored)


def template(data: Dataset) -> Table:
    """The table like which a file of new rows is read. Toy data gets one made for it."""
    if data.table:
        return data.table
    frame = pd.DataFrame(np.asarray(data.X), columns=list(data.features))
    target = {data.target: data.y} if data.target else {}
    return Table.from_frame(frame.assign(**target), data.name)


def check_rows(data: Dataset, table: Table) -> None:
    """Raise the `DataError` that `predict` would, without a fit."""
    features_of(table, data.plan or _toy_plan(data))


def predict(result: Result, table: Table, report: Report = no_progress) -> Prediction:
    """Raises `DataError` if a feature is absent or unusable. A faulty target only earns a note."""
    report(0.0, "Predicting")
    train = result.split.train.data
    plan = train.plan or _toy_plan(train)
    X: Any = features_of(table, plan)
    labelled, label_notes = _labelled(result, table, plan)
    notes = (*table.notes, *_column_notes(table, plan), *_cell_notes(train, table, X), *label_notes)
    if not train.plan:
        X = X.to_numpy()
        labelled = labelled and replace(labelled, X=X[labelled.rows])

    n = table.n_rows
    data = replace(train, name=table.name, X=X, y=np.zeros(n), rows=np.arange(n), table=table)
    Z = result.split.preparer.transform(X)
    f = without_noise(values_in_chunks(result.model, Rows(data, Z), report), result.machines)
    rows = Rows(replace(data, y=result.predictions(f)), Z)
    return Prediction(result, table, rows, f, labelled, notes)


def answers(result: Result, f: Floats) -> dict[str, Labels]:
    """The prediction and what `decision_function` gives, as named columns."""
    model = result.model
    columns = {"predicted": result.predictions(f)}
    if result.split.is_regression:
        return columns
    if f.shape[1] == 1:
        return columns | {"decision value": f[:, 0]}
    scores = zip(model.classes_, estimators.class_scores(model, f).T, strict=True)
    return columns | {f"decision value ({label})": values for label, values in scores}


def chances(
    prediction: Prediction, calibrated: Estimator, report: Report = no_progress
) -> dict[str, Labels]:
    report(0.0, "Working out the probabilities")
    return chance_columns(calibrated, prediction.rows.data.X, prediction.predicted)


def _toy_plan(data: Dataset) -> Plan:
    columns = [Column(name, "number", 0, "number", (), "", "") for name in data.features]
    return Plan(data.target, data.task, tuple(columns))


def _labelled(result: Result, table: Table, plan: Plan) -> tuple[Dataset | None, list[str]]:
    if plan.target not in table.frame or table.frame[plan.target].isna().all():
        return None, []
    try:
        data = make_dataset(table, plan)
    except DataError as error:
        return None, [f"Not scored. {error}"]
    unseen = [label for label in data.classes if label not in result.split.classes]
    if unseen and (len(unseen) == len(data.classes) or len(unseen) > MAX_CLASSES):
        return None, [
            f"Not scored: {quoted(plan.target)} holds {listed(unseen)}, but the model's classes "
            f"are {listed(result.split.classes)}."
        ]
    notes = []
    if data.unlabelled:
        notes.append(f"Predicted but not scored: {counted(data.unlabelled, 'row')} with no target.")
    if known := _training_rows_among(data, result.split.train.data):
        notes.append(
            f"The score flatters: the model was fitted on {counted(known, 'row')} of these."
        )
    if unseen:
        notes.append(f"Scored as wrong: rows of {listed(unseen)}, which the model has never seen.")
    return data, notes


def _training_rows_among(new: Dataset, train: Dataset) -> int:
    """0 if the training rows often repeat each other, because new ones then will too."""
    if not (isinstance(new.X, pd.DataFrame) and isinstance(train.X, pd.DataFrame)):
        return 0
    ours, theirs = (pd.util.hash_pandas_object(X, index=False) for X in (train.X, new.X))
    count = int(theirs.isin(ours).sum())
    return count if count / len(theirs) > 0.1 + 2 * ours.duplicated().mean() else 0


def _column_notes(table: Table, plan: Plan) -> list[str]:
    known = {plan.target, *(column.name for column in plan.columns)}
    extra = [name for name in table.frame.columns if name not in known]
    if len(extra) == table.frame.shape[1]:
        return ["The file has no header, so its columns were matched to training's by position."]
    return [f"Not used, because training had no such column: {listed(extra)}."] if extra else []


def _cell_notes(train: Dataset, table: Table, X: Any) -> list[str]:
    notes = []
    if table.written and (others := len(table.written.cells) - table.n_rows):
        notes.append(f"Repeated without a prediction: {counted(others, 'empty or skipped row')}.")
    if not isinstance(X, pd.DataFrame):
        return notes
    if gaps := rows_with_gaps(X):
        notes.append(f"Filled in from the training rows: missing cells in {counted(gaps, 'row')}.")
    old: Any = train.X
    for column in train.plan.used if train.plan else ():
        if column.gap != NO_CATEGORY and any(table.frame.filter([column.name]).isna().any()):
            notes.append(f"Empty cells of {quoted(column.name)} count as {quoted(column.gap)}.")
        values = X[column.name] if column.role == "category" else None
        if values is not None and len(new := values[~values.isin(old[column.name].unique())]):
            notes.append(
                f"{quoted(column.name)} holds values that training never saw, in "
                f"{counted(len(new), 'row')}: {listed(list(new.unique()))}. They count as none of "
                "the known ones."
            )
    return notes
