"""Training and held-out rows, prepared by a transformer that has seen the training rows only."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline

import svm
from svm_playground.experiment.arrays import Estimator, Floats, Ints, Matrix, subsample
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
            kind = "random" if self.is_regression else "stratified"
            notes.append(
                f"Fitted on a {kind} sample: {len(self.train):,} of {self.available:,} "
                "training rows."
            )
            if self.test and self.source.test is None:
                notes.append(f"Scored on {counted(len(self.test), 'held-out row')}.")
        return notes


def split(source: Source, settings: Settings) -> Split:
    train, test = source.data, source.test
    if test is None and settings.holdout:
        kept, held = divide(train, math.ceil(settings.holdout * len(train.y) - 1e-9), settings.seed)
        train, test = train.take(kept), train.take(held) if len(held) else None
    available = len(train.y)
    most = kernel_rows(train.table) if train.table else available
    if settings.large == "sample" and available > most:
        train = sample(train, most, settings.seed)
        if test and source.test is None:
            test = test.take(subsample(len(test.y), most))

    preparer = unfitted_preparer(train, settings)
    fitted = Rows(train, preparer.fit_transform(train.X))
    held_out = Rows(test, preparer.transform(test.X)) if test else None
    scaled = train.task == "regression" and settings.scales_target
    target_scale = svm.target_scale(train.y) if scaled else 1.0
    unseen = [name for name in (test.classes if test else ()) if name not in source.data.classes]
    classes = (*source.data.classes, *unseen)
    return Split(source, fitted, held_out, preparer, classes, available, target_scale, fitted)


def strata_of(data: Dataset) -> tuple[Ints, Ints, Ints]:
    """The rows that may be set apart and their classes; then those that are a class on their own.

    Regression has one stratum.
    """
    rows = np.arange(len(data.y))
    if data.task == "regression":
        return rows, np.zeros_like(rows), rows[:0]
    _, codes, sizes = np.unique(data.y, return_inverse=True, return_counts=True)
    is_lone = sizes[codes] == 1
    return rows[~is_lone], codes[~is_lone], rows[is_lone]


def divide(data: Dataset, n_apart: int, seed: int) -> tuple[Ints, Ints]:
    """The rows that stay and about `n_apart` others, class by class. A class of one row stays."""
    rows, strata, lone = strata_of(data)
    if len(rows) < 2:
        return np.concatenate([rows, lone]), np.arange(0)
    least, stratify = len(np.unique(strata)), strata if data.task == "classification" else None
    n_apart = min(max(n_apart, least), len(rows) - least)
    stay, apart = train_test_split(rows, test_size=n_apart, random_state=seed, stratify=stratify)
    return np.concatenate([stay, lone]), apart


def sample(data: Dataset, n: int, seed: int) -> Dataset:
    """About `n` rows in the classes' proportions, with no class left out."""
    rows, _ = divide(data, len(data.y) - n, seed)
    if data.task == "classification":
        lost = np.flatnonzero(~np.isin(data.y, np.unique(data.y[rows])))
        rows = np.concatenate([rows, lost[np.unique(data.y[lost], return_index=True)[1]]])
    return data.take(rows)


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
                "PCA would make this wide, sparse data dense. Choose a sample or the linear model.",
                Remedy.LARGE,
            )
        steps.append(("pca", PCA(0.95, svd_solver="covariance_eigh")))
    return steps[0][1] if len(steps) == 1 else Pipeline(steps)


def dense(Z: Matrix) -> Floats:
    return np.asarray(Z if isinstance(Z, np.ndarray) else Z.toarray(), dtype=float)


def rows_with_gaps(X: Matrix) -> int:
    return int(X.isna().any(axis=1).sum()) if hasattr(X, "isna") else 0
