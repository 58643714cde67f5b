"""Contributions for a fitted result: what the players are, and what a row is compared with."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

import svm
from svm.shapley import without_own_term
from svm.shapley.explanation import columns_differing
from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Estimator, Floats, Ints, Matrix
from svm_playground.experiment.result import Result, without_noise
from svm_playground.experiment.split import Rows, dense
from svm_playground.jobs import Report
from svm_playground.tables import output_sources

BACKGROUND_ROWS = 64
WORKING = "Working out the contributions"
WORK = 1e9  # of `svm.explain`: about a second


@dataclass(frozen=True, eq=False)
class Shares:
    """Each player's share of f(x) − `base`. A player is a column, or one word of a text column."""

    columns: "pd.Index[Any]"  # of each player; those of one column are neighbours
    words: "pd.Index[Any]"  # of each player; missing unless it is a word
    values: Floats  # (rows, players, machines)
    is_present: Floats  # (rows, players): whether the row holds that word
    base: Floats  # (rows, machines)
    error: float | None  # the typical standard error of the larger values, if they are sampled

    @cached_property
    def column_names(self) -> list[str]:
        return list(self.columns.unique())

    @cached_property
    def by_column(self) -> Floats:
        """(rows, columns, machines), with a text column's words added up."""
        return np.add.reduceat(self.values, np.flatnonzero(~self.columns.duplicated()), axis=1)


@dataclass(frozen=True)
class Explainer:
    """Equal for the same fit whatever its threshold, so that moving that redoes nothing."""

    model: Estimator
    result: Result = field(compare=False)

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(result.model, result)

    @cached_property
    def background(self) -> Ints:
        """Training rows spread evenly over the model's answers, so that their mean f is typical."""
        scored = self.result.train
        keys: list[Any] = [scored.f[:, 0]]
        if scored.f.shape[1] > 1:
            keys.append(pd.factorize(scored.predicted, sort=True)[0])
        count = min(BACKGROUND_ROWS, len(scored.f))
        return np.lexsort(keys)[((np.arange(count) + 0.5) * len(scored.f) / count).astype(np.intp)]

    @cached_property
    def differing(self) -> float:
        """About how many players two rows differ on."""
        Z = self.result.split.train.Z
        return min(len(self._players[0]), columns_differing(Z, Z[self.background]))

    @property
    def work_for_a_row(self) -> float:
        """Of an exact explanation, in the units of `WORK`."""
        vectors = 0 if self.result.settings.kernel == "linear" else len(self.result.support)
        return len(self.background) * (vectors + 32) * self.differing

    def shares(self, part: Rows, rows: Ints, report: Report, budget: float) -> Shares:
        """Of these rows of `part`. With no target, a training row goes without its own term."""
        result, (names, player_of) = self.result, self._players
        X = self._inputs(part, rows)
        background = self._inputs(result.split.train, self.background)
        groups = player_of.tolist() if len(names) < len(player_of) else None

        def explained(model: Estimator, some: Matrix) -> svm.Explanation:
            report(0.0, WORKING)
            return svm.explain(
                self._on_inputs(model),
                some,
                background,
                groups,
                budget=budget * some.shape[0] / len(rows),
                progress=lambda state: report(state.fraction, WORKING),
            )

        found = explained(self.model, X)
        values, base = found.values, np.tile(found.base, (len(rows), 1))
        if result.split.task == "outliers" and part is result.split.train:
            for k in np.flatnonzero(np.isin(rows, result.support)):
                own = explained(without_own_term(self.model, rows[k]), X[[k]])
                values[k, found.players.searchsorted(own.players)], base[k] = own.values, own.base
        values[..., [k for k, machine in enumerate(result.machines) if machine.is_flat]] = 0
        base, error = without_noise(base, result.machines), None
        if found.error is not None:
            error = float(np.average(found.error, weights=np.abs(values) + 1e-300))
        first_columns = np.unique(player_of, return_index=True)[1][found.players]
        names = names.iloc[found.players]
        columns, words = pd.Index(names["column"]), pd.Index(names["word"])
        return Shares(columns, words, values, dense(X[:, first_columns]) != 0, base, error)

    def _inputs(self, part: Rows, rows: Ints) -> Matrix:
        """The prepared rows, but before any PCA: components are not the user's columns."""
        if self.result.settings.large != "pca":
            return part.Z[rows]
        return self.result.split.preparer[:-1].transform(part.data.take(rows).X)

    def _on_inputs(self, model: Estimator) -> Any:
        if self.result.settings.large != "pca":
            return model
        return lambda X: estimators.values(model, self.result.split.preparer[-1].transform(X))

    @cached_property
    def _players(self) -> tuple[pd.DataFrame, Ints]:
        """Each player's column and word, and each prepared column's player."""
        settings, split = self.result.settings, self.result.split
        data, preparer = split.train.data, split.preparer
        if settings.only and data.table and data.table.is_sparse:
            sources: list[tuple[str, str | None]] = [(name, None) for name in settings.only]
        else:
            sources = output_sources(data, preparer[0] if settings.large == "pca" else preparer)
        names = pd.DataFrame(sources, columns=["column", "word"], dtype=object)
        is_first = ~names.duplicated().to_numpy()
        return names[is_first], np.cumsum(is_first) - 1
