"""A finished search as plain JSON data, for the store and for scene files."""

import hashlib
import math
from dataclasses import fields
from typing import Any

import numpy as np

from svm_playground.experiment.search.axes import Axes
from svm_playground.experiment.search.cells import KernelGrid, SearchPass
from svm_playground.experiment.search.tuning import Tuning, coarse_axes, validation_of
from svm_playground.experiment.search.validation import Validation
from svm_playground.experiment.stages import Experiment
from svm_playground.jobs import Report, no_progress

VERSION = 1
ARRAYS = [field.name for field in fields(KernelGrid)][1:]
FIXED = ("model", "degree", "coef0", "balanced", "strategy", "grid_full")


def as_data(found: Tuning) -> dict[str, Any]:
    def written(grid: KernelGrid) -> dict[str, Any]:
        arrays = {name: getattr(grid, name).ravel().tolist() for name in ARRAYS}
        plain = {name: [x if math.isfinite(x) else None for x in a] for name, a in arrays.items()}
        kernel, *values = grid.axes
        return {"axes": [kernel, *map(list, values)]} | plain

    return {
        "version": VERSION,
        "of": _description(found.coarse.validation),
        "features": _features_sum(found.coarse.validation),
        "sample_rows": found.coarse.sample_rows,
        "passes": [[written(grid) for grid in each.grids] for each in found.passes],
    }


def from_data(data: Any, experiment: Experiment, report: Report = no_progress) -> Tuning:
    """Raises ValueError unless `data` is whole, and of a search of these rows, folds and grid."""
    report(0.0, "Preparing the folds")
    folds, settings = validation_of(experiment), experiment.settings
    try:
        first, *rest = (tuple(map(_grid, grids)) for grids in data["passes"])
        coarse = SearchPass(folds, first, 1.0, sample_rows=int(data["sample_rows"]))
        fine = SearchPass(folds, rest[0][:1], 1.0, coarse.peak) if rest else None
        is_same = (
            (data["version"], data["of"]) == (VERSION, _description(folds))
            and math.isclose(data["features"], _features_sum(folds), rel_tol=1e-9)
            and [grid.axes for grid in first] == coarse_axes(folds.split, settings)
            and (fine is None or _lies_within(fine.grids[0].axes, coarse))
        )
    except (LookupError, TypeError, ValueError, OverflowError) as problem:
        raise ValueError("The stored search is damaged.") from problem
    if not is_same:
        raise ValueError("The stored search is of other rows or settings.")
    return Tuning(settings, coarse, fine)


def _grid(data: Any) -> KernelGrid:
    kernel, C, gamma, epsilon, nu = data["axes"]
    whole, real = ((*map(int, a),) for a in (C, gamma)), ((*map(float, a),) for a in (epsilon, nu))
    empty = KernelGrid.empty(Axes(kernel, *whole, *real))
    arrays = (np.array(data[name], getattr(empty, name).dtype) for name in ARRAYS)
    return KernelGrid(empty.axes, *(array.reshape(empty.axes.shape) for array in arrays))


def _lies_within(fine: Axes, coarse: SearchPass) -> bool:
    def covers(wide: tuple[int, ...], near: tuple[int, ...]) -> bool:
        return not near if not wide else wide[0] <= min(near) and max(near) <= wide[-1] + 1

    return any(
        fine.kernel == axes.kernel
        and covers(axes.C, fine.C)
        and covers(axes.gamma, fine.gamma)
        and {*fine.epsilon} <= {*axes.epsilon}
        and {*fine.nu} <= {*axes.nu}
        for axes in (grid.axes for grid in coarse.grids)
    )


def _description(folds: Validation) -> dict[str, Any]:
    """What the scores depend on, apart from the grid and the features."""
    parts = [folds.data.y.tolist(), [[side.tolist() for side in fold] for fold in folds.folds]]
    fixed = {name: getattr(folds.settings, name) for name in FIXED}
    rows = hashlib.sha256(repr(parts).encode()).hexdigest()
    return fixed | {"metric": folds.metric.key, "rows": rows}


def _features_sum(folds: Validation) -> float:
    """A weighted sum of the prepared rows. Unlike a hash, it survives a change of rounding."""
    Z = folds.split.train.Z
    rows, columns = (np.sqrt(np.arange(1, size + 1)) for size in Z.shape)
    return float(rows @ (abs(Z) @ columns))
