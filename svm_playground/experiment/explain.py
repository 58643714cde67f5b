"""Why the model says what it says: each support vector's pull, and what an edit has changed."""

from dataclasses import dataclass

import numpy as np

import svm
from svm_playground.experiment.arrays import Floats, Ints
from svm_playground.experiment.machines import AlphaGroup, MachineFacts
from svm_playground.experiment.picture import Picture
from svm_playground.tables import counted
from svm_playground.text import number

STILL = 1e-3  # a change in f below this is the solver's tolerance


@dataclass(frozen=True, eq=False)
class Probe:
    """f at one place of the plot, as b plus the pull βᵢ K(xᵢ, x) of each support vector."""

    x: float
    y: float
    rows: Ints  # strongest pull first
    pulls: Floats
    intercept: float

    @property
    def f(self) -> float:
        return float(self.pulls.sum() + self.intercept)


def probe(picture: Picture, machine: MachineFacts, x: float, y: float) -> Probe:
    model, support = machine.estimator, machine.group > AlphaGroup.ZERO
    rows, pulls = machine.rows[support], machine.solved.beta[support]
    if len(rows):
        vectors, place = picture.split.train.Z[rows], picture.plane.point(x, y)[None]
        kernel = model.kernel, model.gamma_, model.degree, model.coef0
        pulls = pulls * svm.kernel_matrix(vectors, place, *kernel)[:, 0]
    order = np.argsort(-np.abs(pulls))
    return Probe(x, y, rows[order], pulls[order], machine.solved.intercept)


def after_pruning(before: Picture, after: Picture) -> str:
    """What happened when every point but the support vectors was deleted."""
    if not (before.mesh and after.mesh and before.result and after.result):
        return ""
    deleted = f"Deleted {counted(len(before.xy) - len(after.xy), 'point')} with α = 0."
    change = after.mesh.f - before.mesh.f
    still = STILL * max(1.0, float(np.abs(before.mesh.f).max()))
    if np.abs(change).max() < still:
        return f"{deleted} Nothing moved: they had no part in f(x)."
    if np.ptp(change, axis=(0, 1)).max() < still:
        shift = number(float(change.flat[np.abs(change).argmax()]), 3)
        return (
            f"{deleted} w is the same, but b moved by {shift}. No free support vector pins b, so "
            "it is the middle of a range, and the deleted points had helped to narrow that range."
        )
    return (
        f"{deleted} The model moved, because this fit was not a unique optimum: it was unfinished, "
        "or its kernel is not an inner product."
    )
