"""Why one row gets its f(x): its contributions, and the support vectors most like it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import svm
from svm_playground.experiment.arrays import Floats, Ints, Matrix
from svm_playground.experiment.machines import AlphaGroup, MachineFacts
from svm_playground.experiment.margin_view import find_row, sides_of
from svm_playground.experiment.result import Result
from svm_playground.experiment.split import Rows, dense
from svm_playground.experiment.threshold import is_positive_flagged
from svm_playground.experiment.why.cells import texts_of
from svm_playground.experiment.why.explainer import WORK, Explainer, Shares
from svm_playground.jobs import Report, no_progress
from svm_playground.tables import Dataset, counted

MAX_STEPS = 10
MAX_ALIKE = 5


@dataclass(frozen=True)
class Step:
    label: str  # such as "Contract = Two year"; it holds the user's text
    push: float


@dataclass(frozen=True, eq=False)
class Alike:
    """Support vectors, the nearest first."""

    rows: Ints  # among the training rows
    kernel: Floats
    pulls: Floats  # β·K: each one's term in f(x)


@dataclass(frozen=True, eq=False)
class Reasons:
    explainer: Explainer
    data: Dataset  # the one row
    shares: Shares
    prepared: Matrix  # the row as the model sees it
    position: int | None  # among the training rows, if it is one

    @property
    def f(self) -> Floats:
        """By machine. For an odd training row it lacks the row's own term, as its rank does."""
        return np.asarray(self.shares.base[0] + self.shares.values[0].sum(axis=0))

    def machine_for(self, predicted: Any, preferred: int | None = None) -> int:
        """Of the machines that could say `predicted`: the preferred one, or the closest call."""
        if len(self.f) == 1:
            return 0
        leads = {}
        for machine, f in enumerate(self.f):
            if predicted in (sides := sides_of(self.explainer.result, machine)):
                leads[machine] = f if predicted == sides[1] else -f
        return preferred if preferred in leads else min(leads, key=leads.__getitem__)

    def columns(self, machine: int) -> list[str]:
        """The columns, strongest push first."""
        order = np.argsort(-np.abs(self.shares.by_column[0, :, machine]), kind="stable")
        return [self.shares.column_names[k] for k in order]

    def steps(self, machine: int) -> list[Step]:
        """From the base to f: the strongest pushes, then all the others together."""
        shares, pushes = self.shares, self.shares.values[0, :, machine]
        is_lacked = shares.words.notna() & (shares.is_present[0] == 0)
        (named,) = np.nonzero(~is_lacked)
        named = named[np.argsort(-np.abs(pushes[named]), kind="stable")]
        shown = named if len(named) <= MAX_STEPS else named[: MAX_STEPS - 1]
        steps = [Step(self._label(player), float(pushes[player])) for player in shown]
        if len(rest := named[len(shown) :]):
            kinds = {"column" if pd.isna(word) else "word" for word in shares.words[rest]}
            others = counted(len(rest), f"other {kinds.pop()}" if len(kinds) == 1 else "other")
            steps.append(Step(others, float(pushes[rest].sum())))
        if is_lacked.any():
            steps.append(Step("words that it lacks", float(pushes[is_lacked].sum())))
        return steps

    def alike(self, machine: MachineFacts) -> Alike:
        """Nearness is distance among the prepared features, which orders the RBF kernel too."""
        others = (machine.group > AlphaGroup.ZERO) & (machine.rows != self.position)
        rows, beta = machine.rows[others], machine.solved.beta[others]
        if not len(rows):
            return Alike(rows, beta, beta)
        Z, model = self.explainer.result.split.train.Z, machine.estimator
        nearest = np.argsort(distance_order(Z[rows], self.prepared), kind="stable")[:MAX_ALIKE]
        formula = model.kernel, model.gamma_, model.degree, model.coef0
        kernel = svm.kernel_matrix(Z[rows[nearest]], self.prepared, *formula)[:, 0]
        return Alike(rows[nearest], kernel, beta[nearest] * kernel)

    def _label(self, player: int) -> str:
        column, word = self.shares.columns[player], self.shares.words[player]
        if pd.isna(word):
            return f"{column} = {texts_of(self.data, column)[0]}"
        where = f"{column}: " if len(self.shares.column_names) > 1 else ""
        return where + (f"“{word}”" if word else "(no words)")


def reasons_for(
    explainer: Explainer, part: Rows, position: int, report: Report = no_progress
) -> Reasons:
    """For one of any prepared rows: training, held-out or new."""
    split, rows = explainer.result.split, np.array([position])
    own = position if part is split.train else None
    shares = explainer.shares(part, rows, report, WORK / 4)
    return Reasons(explainer, part.data.take(rows), shares, part.Z[rows], own)


def reasons_for_number(explainer: Explainer, number: int, report: Report = no_progress) -> Reasons:
    """For the row at that place in the data set's table, from 0, even if a sample left it out."""
    split = explainer.result.split
    if known := find_row(explainer.result, number):
        part, _, position = known
        return reasons_for(explainer, part, position, report)
    data = split.source.data
    if data.table is None or not len(found := np.flatnonzero(data.rows == number)):
        is_in_table = data.table and 0 <= number < data.table.n_rows
        fault = "has no target; Predict explains such rows" if is_in_table else "is not in the data"
        raise ValueError(f"Row {number + 1:,} {fault}. Choose another.")
    row = data.take(found)
    return reasons_for(explainer, Rows(row, split.preparer.transform(row.X)), 0, report)


def leading_position(result: Result, f: Floats) -> int:
    """Of rows with these f, one worth a first look: the oddest, or the most clearly flagged."""
    is_low = result.split.task == "outliers"
    if result.has_two_classes:
        is_low = not is_positive_flagged(result)
    return int(f[:, 0].argmin() if is_low else f[:, 0].argmax())


def distance_order(vectors: Matrix, row: Matrix) -> Floats:
    """Numbers that rise with each vector's distance from the row."""
    if isinstance(vectors, np.ndarray):
        return np.asarray(np.square(vectors - dense(row)).sum(axis=1))
    lengths = np.asarray(vectors.power(2).sum(axis=1)).ravel()
    return np.asarray(lengths - 2 * (vectors @ dense(row).ravel()))
