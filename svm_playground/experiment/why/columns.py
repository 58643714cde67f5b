"""Which columns matter, and how each pushes f(x), over a sample of the training rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from svm_playground.experiment.arrays import Floats, Ints, subsample
from svm_playground.experiment.why.explainer import WORK, Explainer, Shares
from svm_playground.jobs import Report, no_progress
from svm_playground.tables import Column, Dataset

MIN_ROWS, MAX_ROWS = 40, 500
MAX_VALUES = 5e6  # rows × players × machines
MIN_USES = 3  # of a word in the sample, before its push is worth showing
MIN_LEAD, MIN_SHARE = 2.0, 0.2  # of a dominating column: over the next one, and of all the push


@dataclass(frozen=True, eq=False)
class Influence:
    explainer: Explainer
    rows: Ints  # among the training rows
    shares: Shares

    @cached_property
    def data(self) -> Dataset:
        return self.explainer.result.split.train.data.take(self.rows)

    @cached_property
    def concerns(self) -> Floats:
        """(rows, machines): whether the row is of a class that the machine was fitted to."""
        machines = self.explainer.result.machines
        if len(machines) < 2:
            return np.ones(self.shares.base.shape, bool)
        return np.column_stack([np.isin(self.rows, machine.rows) for machine in machines])

    @cached_property
    def importance(self) -> "pd.Series[float]":
        """The mean size of each column's contribution, over all the machines, largest first."""
        return self._mean_size(self.shares.by_column, self.shares.column_names)

    @property
    def word_importance(self) -> "pd.Series[float]":
        """The same for each word. Its absence from a row is a contribution too."""
        is_word = self.shares.words.notna()
        return self._mean_size(self.shares.values[:, is_word], list(self.shares.words[is_word]))

    @property
    def is_one_text(self) -> bool:
        return len(self.importance) == 1 and bool(self.shares.words.notna().any())

    @property
    def dominating(self) -> Column | None:
        """The file's column that pushes far harder than any other, if it could be left out."""
        plan, sizes = self.data.plan, self.importance
        if not plan or plan.task == "outliers" or len(plan.used) < 2 or len(sizes) < 2:
            return None
        first, second, whole = sizes.iloc[0], sizes.iloc[1], sizes.sum()
        leads = first > max(MIN_LEAD * second, MIN_SHARE * whole)
        has_half = len(sizes) > 3 and first > whole / 2  # among fewer, half is no surprise
        if not (leads or has_half):
            return None
        return next(column for column in plan.used if sizes.index[0] in column.features)

    def pushes(self, column: str, machine: int) -> tuple[Ints, Floats]:
        """The positions in `data` that concern the machine, and the column's contribution there."""
        (some,) = np.nonzero(self.concerns[:, machine])
        return some, self.shares.by_column[some, self.shares.column_names.index(column), machine]

    def word_pushes(self, column: str, machine: int) -> "pd.Series[float]":
        """The mean contribution of each word in the rows that hold it, in rising order."""
        shares = self.shares
        holds = (shares.is_present * self.concerns[:, [machine]]) * (shares.columns == column)
        uses = holds.sum(axis=0)
        often = uses >= max(1, min(MIN_USES, uses.max()))
        means = (shares.values[..., machine] * holds).sum(axis=0)[often] / uses[often]
        return pd.Series(means, shares.words[often], float).sort_values(kind="stable")

    def _mean_size(self, values: Floats, names: list[str]) -> "pd.Series[float]":
        sizes = np.einsum("rpm,rm->p", np.abs(values), self.concerns) / self.concerns.sum()
        return pd.Series(sizes, names, float).sort_values(ascending=False, kind="stable")


def influence_of(explainer: Explainer, report: Report = no_progress) -> Influence:
    """On as many training rows as about a second's work allows."""
    train, machines = explainer.result.split.train, explainer.result.train.f.shape[1]
    players = min(train.Z.shape[1], 50 * explainer.differing)
    most = min(WORK / explainer.work_for_a_row, MAX_VALUES / (players * machines))
    rows = subsample(len(train), int(np.clip(most, MIN_ROWS, MAX_ROWS)))
    # Room for the exact values, or for four orders with each background row.
    budget = min(2 * WORK, 4 * len(rows) * explainer.work_for_a_row)
    return Influence(explainer, rows, explainer.shares(train, rows, report, budget))
