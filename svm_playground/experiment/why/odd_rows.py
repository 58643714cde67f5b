"""Every row of a table without a target, from the oddest to the most usual."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from svm_playground.experiment.arrays import Floats, Ints, stacked
from svm_playground.experiment.export.files import csv_file, written_rows
from svm_playground.experiment.predict.prediction import answers
from svm_playground.experiment.quality import beside, original_rows
from svm_playground.experiment.result import Result, values_in_chunks
from svm_playground.experiment.split import Rows
from svm_playground.experiment.why.row import distance_order
from svm_playground.jobs import Report, no_progress
from svm_playground.tables import ODD


@dataclass(frozen=True, eq=False)
class OddRows:
    result: Result
    rows: Rows  # the training rows, and then any that a sample left out
    f: Floats  # of each; a training row's lacks its own term
    order: Ints  # the oddest first

    @property
    def n_odd(self) -> int:
        return int(np.sum(self.result.predictions(self.f[:, None]) == ODD))

    def number_at(self, rank: int) -> int:
        """The place in the table, from 0, of the row of that rank, from 0."""
        return int(self.rows.data.rows[self.order[rank]])

    def first(self, count: int) -> pd.DataFrame:
        """The oddest rows as they were read, numbered as the plots number them."""
        return self._ranked(original_rows(self.rows, self.order[:count]))

    def file(self) -> bytes:
        """Every row in order, with its cells and its number as the user's file has them."""
        return csv_file(self._ranked(written_rows(self.rows, self.order)))

    def _ranked(self, frame: pd.DataFrame) -> pd.DataFrame:
        f = self.f[self.order[: len(frame)]]
        ours = {"rank": np.arange(len(f)) + 1, "row": frame.index.to_numpy()}
        return beside(frame, ours | answers(self.result, f[:, None]))


def odd_rows(result: Result, report: Report = no_progress) -> OddRows:
    split = result.split
    rows, f = split.train, result.train.f[:, 0]
    if len(rows) < split.available:
        report(0.0, "Scoring the rows outside the sample")
        source = split.source.data
        data = source.take(np.flatnonzero(~np.isin(source.rows, rows.data.rows)))
        rest = Rows(data, split.preparer.transform(data.X))
        f = np.append(f, values_in_chunks(result.model, rest, report))
        places = source.rows.searchsorted(np.append(rows.data.rows, data.rows))
        rows = Rows(source.take(places), stacked(rows.Z, rest.Z))
    # Far from every support vector the kernel is 0 and f is flat, so distance breaks those ties.
    level = np.round(f / (np.abs(f).max() or 1.0), 9)
    distance = distance_order(rows.Z, np.asarray(rows.Z.mean(axis=0)).reshape(1, -1))
    return OddRows(result, rows, f, np.lexsort([-distance, level]))
