"""A coarse grid search, then a finer one around its best region. Held-out rows take no part."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, cast

import joblib
import numpy as np

from svm import KERNELS
from svm_playground.experiment.search import cells
from svm_playground.experiment.search.cells import Axes, Cell, SearchPass
from svm_playground.experiment.search.validation import validation
from svm_playground.experiment.split import Split
from svm_playground.experiment.stages import Experiment
from svm_playground.jobs import Report, no_progress
from svm_playground.settings import KINDS, Settings
from svm_playground.settings.fields import Range
from svm_playground.settings.table import SWEEP
from svm_playground.tables import Task

COARSE_ROWS = 5_000
STEP = 2  # between the coarse grid's exponents, so ×4
EPSILON_SHARES = (0.05, 0.15, 0.45)  # of the target's standard deviation
CONNECT_SECONDS = 10
UNUSED = (
    "view",
    "kernel",
    "C",
    "gamma",
    "epsilon",
    "hard",
    *SWEEP,
)  # settings that a search ignores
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
        """The ranges on whose end the coarse peak lies: −1 for the low end and 1 for the high."""
        if (peak := self.coarse.peak) is None or self.coarse.fraction < 1:
            return {}
        axes = next(grid.axes for grid in self.coarse.grids if grid.axes.kernel == peak.kernel)
        ranges = {"grid_c": (axes.C, peak.log_C), "grid_gamma": (axes.gamma, peak.log_gamma)}
        return {
            name: 1 if at == powers[-1] else -1
            for name, (powers, at) in ranges.items()
            if len(powers) > 1 and at in (powers[0], powers[-1])
        }

    @property
    def extension(self) -> dict[str, tuple[float, float]]:
        """The ranges that reach two steps past `edges`, where there is room for that."""
        wider = {}
        for name, side in self.edges.items():
            limits, (low, high) = cast(Range, KINDS[name]).each, getattr(self.settings, name)
            low, high = low - 2 * STEP * (side < 0), high + 2 * STEP * (side > 0)
            if limits.low <= low and high <= limits.high:
                wider[name] = low, high
        return wider

    @property
    def notes(self) -> list[str]:
        notes = list(self.coarse.validation.notes)
        if len(self.coarse.validation.data.y) < len(self.coarse.validation.split.train):
            notes[0] = f"Coarse pass: {notes[0][0].lower()}{notes[0][1:]} The fine pass uses all."
        if self.settings.is_hard(self.coarse.validation.split.task):
            notes.append("The search is over C, so it sets the hard margin aside.")
        return notes


def tune(
    experiment: Experiment, report: Report = no_progress, scheduler: str | None = None
) -> Tuning:
    """Search the experiment's grid, here or on the Dask cluster at `scheduler`.

    Each `report` is given the `Tuning` so far.
    """
    report(0.0, "Preparing the folds")
    split, settings = experiment.split(), experiment.settings
    some = validation(split, settings, COARSE_ROWS)
    is_sampled = len(some.data.y) < len(split.train)
    share = 0.4 if is_sampled else 0.8  # of the whole time, roughly, that the coarse pass takes

    def show(tuning: Tuning) -> None:
        latest, name = tuning.passes[-1], "Fine" if tuning.fine else "Coarse"
        done = share + (1 - share) * latest.fraction if tuning.fine else share * latest.fraction
        report(done, f"{name} pass on {len(latest.validation.data.y):,} rows", tuning)

    with _cluster(scheduler):
        wide = coarse_axes(split, settings)
        coarse = cells.search(some, wide, lambda so_far: show(Tuning(settings, so_far)))
        tuning = Tuning(settings, coarse)
        if (centre := coarse.recommended) is None:
            return tuning
        fine = cells.search(
            validation(split, settings) if is_sampled else some,
            [_around(centre, settings, reach=1 if is_sampled else STEP)],
            lambda so_far: show(replace(tuning, fine=so_far)),
            rival=None if is_sampled else coarse.peak,
        )
    return replace(tuning, fine=fine)


def kernels_of(settings: Settings, task: Task) -> tuple[str, ...]:
    return (
        (settings.grid_kernels or ("rbf",)) if settings.model_for(task).has_kernel else ("linear",)
    )


def epsilons_of(split: Split, settings: Settings) -> tuple[float, ...]:
    if not split.is_regression:
        return ()
    spread = float(np.std(split.reference.data.y))
    return settings.grid_epsilon or tuple(
        sorted({float(f"{s * spread:.2g}") for s in EPSILON_SHARES})
    )


def coarse_axes(split: Split, settings: Settings) -> list[Axes]:
    Cs, gammas = (
        tuple(range(int(low), int(high) + 1, STEP))
        for low, high in (settings.grid_c, settings.grid_gamma)
    )
    epsilons = epsilons_of(split, settings)
    return [
        Axes(kernel, Cs, gammas if "gamma" in KERNELS[kernel].parameters else (), epsilons)
        for kernel in kernels_of(settings, split.task)
    ]


def _around(centre: Cell, settings: Settings, reach: int) -> Axes:
    """Steps of ×2 about a cell, within the ranges that were asked for."""

    def near(at: int | None, ends: tuple[float, float]) -> tuple[int, ...]:
        powers = () if at is None else range(at - reach, at + reach + 1)
        return tuple(power for power in powers if ends[0] <= power <= ends[1])

    Cs, gammas = near(centre.log_C, settings.grid_c), near(centre.log_gamma, settings.grid_gamma)
    return centre.axes._replace(C=Cs, gamma=gammas)


@contextmanager
def _cluster(address: str | None) -> Iterator[None]:
    """Send joblib's tasks to the Dask scheduler at `address`, if there is one."""
    if not address:
        yield
        return
    try:
        import distributed
    except ImportError:
        raise ValueError(
            'A scheduler needs Dask. Install it with: pip install "dask[distributed]"'
        ) from None
    try:
        client: Any = cast(Any, distributed).Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as problem:
        raise ValueError(
            f"No Dask scheduler answers at {address} ({problem}). Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from None
    with client:
        if not client.nthreads():
            raise ValueError(
                f"The scheduler at {address} has no workers. Start some: `dask worker {address}`."
            )
        with joblib.parallel_config("dask"):
            yield
