"""What new labelled rows would do to the support vectors. It is for reading, and raises no alarm.

Rows of the very same data move both figures a long way, so no threshold on them can tell drift.
"""

from dataclasses import dataclass, replace

import numpy as np

from svm_playground.experiment import models
from svm_playground.experiment.arrays import Report, no_progress, stacked, subsample
from svm_playground.experiment.predict.prediction import Prediction
from svm_playground.experiment.result import fit
from svm_playground.experiment.split import Rows

MAX_NEW_ROWS = 10_000


@dataclass(frozen=True)
class Refit:
    """The first three count the old rows that are support vectors before, after, or both times."""

    lost: int
    kept: int
    gained: int
    n_old: int
    n_new: int
    n_support: int  # of the refitted model, among old and new rows
    stop_reason: str

    @property
    def overlap(self) -> float:
        """Jaccard's: two empty sets are the same set."""
        either = self.lost + self.kept + self.gained
        return self.kept / either if either else 1.0

    @property
    def share_before(self) -> float:
        return (self.lost + self.kept) / self.n_old

    @property
    def share_after(self) -> float:
        return self.n_support / (self.n_old + self.n_new)


def refit(
    prediction: Prediction, report: Report = no_progress, time_limit: float | None = None
) -> Refit | None:
    """Fit old and new rows together, keeping the preparation and γ. None without labels or α."""
    result, labelled = prediction.result, prediction.labelled
    if labelled is None or not result.machines:
        return None
    split, old = result.split, result.split.train
    new = labelled.take(subsample(len(labelled.y), MAX_NEW_ROWS))
    data = replace(
        old.data,
        X=stacked(old.data.X, new.X),
        y=np.concatenate([old.data.y, new.y]),
        rows=np.arange(len(old) + len(new.y)),
    )
    both = Rows(data, stacked(old.Z, prediction.rows.Z[new.rows]))
    settings = replace(result.settings, gamma=models.gamma_of(result.settings, split))
    again = fit(replace(split, train=both, test=None), settings, report, time_limit=time_limit)
    before, after = set(result.support), set(again.support[again.support < len(old)])
    lost, kept, gained = len(before - after), len(before & after), len(after - before)
    return Refit(lost, kept, gained, len(old), len(new.y), len(again.support), again.stop_reason)
