"""What new labelled rows would do to the support vectors. It is for reading, and raises no alarm.

Rows of the very same data move both figures a long way, so no threshold on them can tell drift.
"""

from dataclasses import dataclass, replace

import numpy as np

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import stacked, subsample
from svm_playground.experiment.predict.prediction import Prediction
from svm_playground.experiment.split import Rows
from svm_playground.experiment.stages import Experiment
from svm_playground.jobs import Report, no_progress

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
    prediction: Prediction, time_limit: float | None = None, report: Report = no_progress
) -> Refit | None:
    """Fit old and new rows together, keeping the preparation and γ. None without labels or α."""
    result, labelled = prediction.result, prediction.labelled
    if labelled is None or not result.kind.has_kernel:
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
    settings = replace(result.settings, gamma=estimators.gamma_of(result.settings, split))
    again = Experiment(settings, time_limit=time_limit).fit(
        replace(split, train=both, test=None), report
    )
    before, after = set(result.support), set(again.support[again.support < len(old)])
    lost, kept, gained = len(before - after), len(before & after), len(after - before)
    return Refit(lost, kept, gained, len(old), len(new.y), len(again.support), again.stop_reason)
