"""Training and held-out rows, prepared by a transformer that has seen the training rows only."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.pipeline import Pipeline

import svm
from svm_playground.experiment.arrays import Estimator, Floats, Matrix, subsample
from svm_playground.experiment.holdout.choice import rule_for
from svm_playground.experiment.holdout.rule import SplitRule, sample
from svm_playground.experiment.sources import Source
from svm_playground.settings import Settings
from svm_playground.tables import DataError, Dataset, Remedy, Table, Task, counted, make_preparer

MAX_KERNEL_ROWS = 30_000
MAX_KERNEL_WORK = 2e11  # rows² × features: a few seconds of kernel values


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows as they were read (`data`) and as the model sees them (`Z`)."""

    data: Dataset
    Z: Matrix

    def __len__(self) -> int:
        return len(self.data.y)


@dataclass(frozen=True, eq=False)
class Split:
    source: Source
    train: Rows
    test: Rows | None
    preparer: Estimator
    classes: tuple[str, ...]  # in the order that gives each its colour
    available: int  # training rows before any sampling
    target_scale: float  # the standard deviation that a standardised target is divided by, or 1
    reference: Rows  # the training rows before any editing: they set γ and the class weights
    rule: SplitRule = field(default_factory=SplitRule)

    @property
    def task(self) -> Task:
        return self.train.data.task

    @property
    def is_regression(self) -> bool:
        return self.task == "regression"

    @cached_property
    def notes(self) -> list[str]:
        """Every way in which the fitted rows differ from those of the file."""
        data, notes = self.source.data, []
        for part, where in ((data, ""), (self.source.test, " of the test file")):
            if part and part.unlabelled:
                notes.append(f"Left out: {counted(part.unlabelled, 'row')}{where} with no target.")
        if gaps := rows_with_gaps(data.X):
            notes.append(f"Kept: {counted(gaps, 'row')} with missing cells, which are filled in.")
        if len(self.train) < self.available:
            kind = "stratified" if self.task == "classification" else "random"
            notes.append(
                f"Fitted on a {kind} sample: {len(self.train):,} of {self.available:,} "
                "training rows."
            )
            if self.test and self.source.test is None:
                notes.append(f"Scored on {counted(len(self.test), 'held-out row')}.")
        return notes


def split(source: Source, settings: Settings) -> Split:
    train, test = source.data, source.test
    rule = rule_for(train, source.structure, settings)
    if train.task == "outliers":  # there is no score, and every row is to be ranked
        test = None
    elif test is None and settings.holdout:
        kept, held = rule.hold_out(train, settings.holdout, settings.seed)
        train, test = train.take(kept), train.take(held) if len(held) else None
    available = len(train.y)
    most = kernel_rows(train.table) if train.table else available
    if settings.large == "sample" and available > most:
        train = sample(train, most, settings.seed)
        if test and source.test is None:
            test = test.take(subsample(len(test.y), most))
    return replace(prepared(source, train, test, settings), available=available, rule=rule)


def prepared(source: Source, train: Dataset, test: Dataset | None, settings: Settings) -> Split:
    """These rows of `source`, such as the two parts of a fold, as the model sees them."""
    preparer = unfitted_preparer(train, settings)
    fitted = Rows(train, preparer.fit_transform(train.X))
    held_out = Rows(test, preparer.transform(test.X)) if test else None
    scaled = train.task == "regression" and settings.scales_target
    target_scale = svm.target_scale(train.y) if scaled else 1.0
    unseen = [name for name in (test.classes if test else ()) if name not in train.classes]
    classes = (*train.classes, *unseen)
    return Split(source, fitted, held_out, preparer, classes, len(fitted), target_scale, fitted)


def is_large(table: Table) -> bool:
    return table.n_rows > kernel_rows(table)


def kernel_rows(table: Table) -> int:
    """How many of these rows a kernel fit gets through in a few seconds."""
    width = len(table.columns) if table.matrix is None else table.matrix.nnz / table.n_rows
    return min(MAX_KERNEL_ROWS, int(round(math.sqrt(MAX_KERNEL_WORK / max(width, 1)), -3)))


def unfitted_preparer(data: Dataset, settings: Settings) -> Estimator:
    steps = [("prepare", make_preparer(data, settings.scaling))]
    if settings.only and data.table and data.table.is_sparse:  # other tables drop them in the plan
        kept = [data.features.index(name) for name in settings.only]
        steps.append(("keep", ColumnTransformer([("keep", "passthrough", kept)])))
    if settings.large == "pca":
        has_text = data.plan and any(column.role == "text" for column in data.plan.columns)
        if has_text or sparse.issparse(data.X):
            raise DataError(
                "PCA would make this sparse data dense. Choose a sample or the linear kernel.",
                Remedy.LARGE,
            )
        steps.append(("pca", PCA(0.95, svd_solver="covariance_eigh")))
    return steps[0][1] if len(steps) == 1 else Pipeline(steps)


def dense(Z: Matrix) -> Floats:
    return np.asarray(Z if isinstance(Z, np.ndarray) else Z.toarray(), dtype=float)


def rows_with_gaps(X: Matrix) -> int:
    return int(X.isna().any(axis=1).sum()) if hasattr(X, "isna") else 0
