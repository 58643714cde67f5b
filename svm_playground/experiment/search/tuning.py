"""The search behind Tune and `fit --tune`, and what it recommends. Held-out rows take no part."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from svm import KERNELS
from svm_playground.experiment import estimators
from svm_playground.experiment.search import cells, walk
from svm_playground.experiment.search.axes import Axes, Cell
from svm_playground.experiment.search.cells import KernelGrid, SearchPass
from svm_playground.experiment.search.cluster import on_cluster
from svm_playground.experiment.search.validation import Validation, validation
from svm_playground.experiment.split import Split
from svm_playground.experiment.stages import Experiment
from svm_playground.jobs import Report, no_progress
from svm_playground.settings import KINDS, Settings
from svm_playground.settings.fields import Range
from svm_playground.settings.table import DECISION, SWEEP
from svm_playground.tables import Task, counted

STEP = 2  # between the coarse grid's exponents, so ×4
GAMMA_REACH = 8  # of the default range, in powers of two either side of "scale"
EPSILON_SHARES = (0.05, 0.15, 0.45)  # of the target's standard deviation
NU_SHARES = (0.95, 0.85, 0.7, 0.55, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02)  # of the largest feasible ν
TUBE_NUS = (0.8, 0.5, 0.2)
SMALL_WORK = 1e8  # cells × rows², up to which the full grid takes about a second
COARSE_TIME = 0.8  # roughly the coarse pass's share of the whole time, if a fine one follows
# The settings that a search ignores.
UNUSED = ("view", "kernel", "C", "gamma", "epsilon", "nu", "hard", *SWEEP, *DECISION)
NOTHING_CONVERGED = (
    "No cell of the grid converged, so there is nothing to recommend. "
    "Scale the features, or search smaller values of C and γ."
)


@dataclass(frozen=True, eq=False)
class Tuning:
    """A search as far as it has come."""

    settings: Settings  # those it was started with
    coarse: SearchPass
    fine: SearchPass | None = None

    @property
    def passes(self) -> tuple[SearchPass, ...]:
        return (self.coarse, self.fine) if self.fine else (self.coarse,)

    @property
    def deciding(self) -> SearchPass:
        """The pass that the recommendation comes from."""
        fine = self.fine
        return fine if fine and fine.fraction == 1 and fine.recommended else self.coarse

    @property
    def recommended(self) -> Cell | None:
        return self.deciding.recommended

    @property
    def peak(self) -> Cell | None:
        peaks = [cell for cell in (self.deciding.peak, self.deciding.rival) if cell]
        return max(peaks, key=lambda cell: cell.score, default=None)

    @property
    def tuned(self) -> Settings:
        """The settings with the recommendation in place."""
        if self.recommended is None:
            raise ValueError(NOTHING_CONVERGED)
        return self.recommended.applied(self.settings)

    @property
    def edges(self) -> dict[str, int]:
        """The ranges on whose end the whole plateau lies: −1 for the low end and 1 for the high."""
        if self.coarse.fraction < 1 or not (grid := self._best_grid):
            return {}
        across, _, up = np.nonzero(self.coarse.plateau(grid))
        ranges = {"grid_c": (grid.axes.C, across), "grid_gamma": (grid.axes.gamma, up)}
        return {
            name: 1 if at[0] else -1
            for name, (powers, at) in ranges.items()
            if len(powers) > 1 and set(at.tolist()) in ({0}, {len(powers) - 1})
        }

    @property
    def extension(self) -> dict[str, tuple[float, float]]:
        """The ranges that reach two steps past `edges`, where there is room for that."""
        wider: dict[str, tuple[float, float]] = {}
        for name, side in self.edges.items():
            limits, (low, high) = cast(Range, KINDS[name]).each, self.ranges[name]
            low, high = low - 2 * STEP * (side < 0), high + 2 * STEP * (side > 0)
            if limits.low <= low and high <= limits.high:
                wider[name] = low, high
        return wider

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """Those of C and γ that were searched."""
        return ranges_of(self.coarse.validation.split, self.coarse.validation.settings)

    @property
    def notes(self) -> list[str]:
        coarse, notes = self.coarse, list(self.coarse.validation.notes)
        if coarse.sample_rows:
            exact = sum(not cell.sampled for cell in coarse.cells())
            notes.append(
                f"{counted(exact, 'cell')} had all {len(coarse.validation.data.y):,} rows. The "
                f"others had samples of {coarse.sample_rows:,}, which tend to score lower."
            )
        if self.settings.is_hard(coarse.validation.split.task):
            notes.append("The search is over C, so it sets the hard margin aside.")
        return notes

    @property
    def _best_grid(self) -> KernelGrid | None:
        peak = self.coarse.peak
        return next((g for g in self.coarse.grids if peak and g.axes.kernel == peak.kernel), None)


def tune(
    experiment: Experiment, report: Report = no_progress, scheduler: str | None = None
) -> Tuning:
    """Search the experiment's grid, here or on the Dask cluster at `scheduler`.

    Small data, or any if asked, gets the full grid and then a finer one around its choice.
    Each `report` is given the `Tuning` so far.
    """
    report(0.0, "Preparing the folds")
    settings, folds = experiment.settings, validation_of(experiment)
    wide = coarse_axes(folds.split, settings)
    work = sum(math.prod(axes.shape) for axes in wide) * len(folds.data.y) ** 2
    search = cells.search if settings.grid_full or work <= SMALL_WORK else walk.search

    def show(tuning: Tuning) -> None:
        coarse, fine = tuning.coarse, tuning.fine
        if coarse.sample_rows:
            is_walking = coarse.fraction >= walk.SAMPLE_TIME
            status = "The best cells, on all rows" if is_walking else "Every cell, on a sample"
            report(coarse.fraction, status, tuning)
        elif fine:
            report(COARSE_TIME + (1 - COARSE_TIME) * fine.fraction, "A finer grid", tuning)
        else:
            report(COARSE_TIME * coarse.fraction, "Every cell, on all rows", tuning)

    with on_cluster(scheduler):
        coarse = search(folds, wide, lambda so_far: show(Tuning(settings, so_far)))
        tuning, centre = Tuning(settings, coarse), coarse.recommended
        if coarse.sample_rows or centre is None or not centre.axes.C:
            return tuning
        fine = cells.search(
            folds,
            [_around(centre, tuning.ranges)],
            lambda so_far: show(replace(tuning, fine=so_far)),
            rival=coarse.peak,
        )
    return replace(tuning, fine=fine)


def validation_of(experiment: Experiment) -> Validation:
    """Only a search of the linear kernel alone gets every row of a large file."""
    kernel = max(kernels_of(experiment.settings, experiment.task), key=lambda key: key != "linear")
    return validation(experiment.changed(kernel=kernel).split(), experiment.settings)


def kernels_of(settings: Settings, task: Task) -> tuple[str, ...]:
    return (
        (settings.grid_kernels or ("rbf",)) if settings.model_for(task).has_kernel else ("linear",)
    )


def scale_power(split: Split, settings: Settings) -> int:
    """The power of two nearest to the γ that “scale” stands for."""
    return round(math.log2(estimators.gamma_of(replace(settings, gamma="scale"), split)))


def ranges_of(split: Split, settings: Settings) -> dict[str, tuple[float, float]]:
    """The first and last exponents of C and γ. Unless it is given, γ's range suits the data."""
    gammas = settings.grid_gamma
    if not gammas:
        limits = cast(Range, KINDS["grid_gamma"]).each
        centre = max(scale_power(split, settings), limits.low + GAMMA_REACH)
        centre = min(centre, limits.high - GAMMA_REACH)
        gammas = centre - GAMMA_REACH, centre + GAMMA_REACH
    Cs = settings.grid_c or Settings.grid_c
    return {"grid_c": (Cs[0], Cs[-1]), "grid_gamma": (gammas[0], gammas[-1])}


def coarse_axes(split: Split, settings: Settings) -> list[Axes]:
    ranges, used = ranges_of(split, settings), settings.model_for(split.task).parameters
    Cs, gammas = (tuple(range(int(low), int(high) + 1, STEP)) for low, high in ranges.values())
    epsilons = _epsilons(split, settings) if "epsilon" in used else ()
    nus = _nus(split, settings) if "nu" in used else ()
    return [
        Axes(
            kernel,
            Cs if "C" in used else (),
            gammas if "gamma" in KERNELS[kernel].parameters else (),
            epsilons,
            nus,
        )
        for kernel in kernels_of(settings, split.task)
    ]


def _epsilons(split: Split, settings: Settings) -> tuple[float, ...]:
    return settings.grid_epsilon or _shares(EPSILON_SHARES, float(np.std(split.reference.data.y)))


def _nus(split: Split, settings: Settings) -> tuple[float, ...]:
    if settings.grid_nu:
        return settings.grid_nu[::-1]
    if split.is_regression:
        return TUBE_NUS
    return _shares(NU_SHARES, estimators.largest_nu(settings, split))[::-1]


def _shares(shares: Sequence[float], whole: float) -> tuple[float, ...]:
    """Rounded to two figures, and rising."""
    return tuple(sorted({float(f"{share * whole:.2g}") for share in shares}))


def _around(centre: Cell, ranges: dict[str, tuple[float, float]]) -> Axes:
    """Steps of ×2 about a cell, as far as its coarse neighbours, within the ranges."""

    def near(powers: tuple[int, ...], name: str) -> tuple[int, ...]:
        around = (power + step for power in powers for step in range(-STEP, STEP + 1))
        return tuple(power for power in around if ranges[name][0] <= power <= ranges[name][1])

    axes = centre.axes
    return axes._replace(C=near(axes.C, "grid_c"), gamma=near(axes.gamma, "grid_gamma"))
