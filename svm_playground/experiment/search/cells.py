"""Cross-validated scores of every cell of a grid, and the rule that picks a setting from them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import convolve

import svm
from svm.search import Fold, search_folds
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.search.axes import Axes, Cell, Place
from svm_playground.experiment.search.validation import Validation, standard_error

Flags = NDArray[np.bool_]
TIE = 1e-12  # means closer than this, relatively, differ only by the order of their sums


@dataclass(frozen=True, eq=False)
class KernelGrid:
    """One kernel's results, indexed by `Place`."""

    axes: Axes
    score: Floats
    error: Floats
    support: Floats
    converged: Flags
    done: Flags
    sampled: Flags

    @classmethod
    def empty(cls, axes: Axes) -> "KernelGrid":
        return cls(axes, *np.full((3, *axes.shape), np.nan), *np.zeros((3, *axes.shape), bool))

    @cached_property
    def usable(self) -> Flags:
        return self.converged & np.isfinite(self.score)

    def cell(self, *place: int) -> Cell:
        c, e, g = place
        score, error, support = (float(a[place]) for a in (self.score, self.error, self.support))
        flags = bool(self.usable[place]), bool(self.sampled[place])
        return Cell(self.axes.at((c, e, g)), score, error, support, *flags)


@dataclass(frozen=True, eq=False)
class SearchPass:
    """A search, finished or not. `rival` is the peak of an earlier pass on the same folds."""

    validation: Validation
    grids: tuple[KernelGrid, ...]
    fraction: float
    rival: Cell | None = None
    sample_rows: int = 0  # that a sampled cell was fitted on in each fold; 0 if there are none

    @cached_property
    def peak(self) -> Cell | None:
        """The best cell; of several that tie, the one most surrounded by the others."""
        top = max(grid.score[self._contenders(grid)].max(initial=-np.inf) for grid in self.grids)
        return self._most_central(top - TIE * abs(top))

    @cached_property
    def floor(self) -> float:
        """The lowest score on the plateau: one standard error below the best."""
        peaks = [cell for cell in (self.peak, self.rival) if cell]
        best = max(peaks, key=lambda cell: cell.score, default=None)
        return best.score - best.error - TIE * abs(best.score) if best else np.inf

    def plateau(self, grid: KernelGrid) -> Flags:
        return self._contenders(grid) & (grid.score >= self.floor)

    @cached_property
    def recommended(self) -> Cell | None:
        """The middle of the plateau; or the peak, if too few cells have all rows to outline it."""
        return self.peak if self.sample_rows else self._most_central(self.floor)

    def cells(self) -> Iterator[Cell]:
        for grid in self.grids:
            yield from (grid.cell(*place) for place in grid.axes.places() if grid.done[place])

    def _contenders(self, grid: KernelGrid) -> Flags:
        """Scores from a sample count only until there is one from all rows."""
        has_exact = any((each.usable & ~each.sampled).any() for each in self.grids)
        return grid.usable & ~grid.sampled if has_exact or self.fraction == 1 else grid.usable

    def _most_central(self, floor: float) -> Cell | None:
        """Of the cells that reach `floor`, the one with most neighbours that do.

        Ties go to the smaller C or larger ν, then the smaller γ, then the wider tube.
        """

        def ranked() -> Iterator[tuple[tuple[float, ...], KernelGrid, Place]]:
            for grid in self.grids:
                high, axes = self._contenders(grid) & (grid.score >= floor), grid.axes
                around = convolve(high.astype(int), np.ones((3, 3, 3), int), mode="constant")
                for c, e, g in np.argwhere(high).tolist():
                    gamma = axes.gamma[g] if axes.gamma else -np.inf
                    yield (-around[c, e, g], c, gamma, -e), grid, (c, e, g)

        best = min(ranked(), key=lambda entry: entry[0], default=None)
        return best[1].cell(*best[2]) if best else None


Progress = Callable[[SearchPass], object]


def search(
    validation: Validation,
    searched: Sequence[Axes],
    progress: Progress,
    folds: Sequence[Fold] | None = None,
    rival: Cell | None = None,
) -> SearchPass:
    """Score every cell, on the validation's folds or on these that were made from them."""

    def as_pass(found: svm.Search) -> SearchPass:
        done = found.done.all(axis=1)
        flags = found.converged.all(axis=1), done, np.zeros_like(done)
        error = standard_error(found.fold_scores)
        columns = found.mean_score, error, found.n_support.mean(axis=1), *flags
        ends = np.cumsum([np.prod(axes.shape) for axes in searched])[:-1]
        by_kernel = zip(searched, *(np.split(column, ends) for column in columns), strict=True)
        grids = (
            KernelGrid(axes, *(a.reshape(axes.shape) for a in rest)) for axes, *rest in by_kernel
        )
        return SearchPass(validation, tuple(grids), float(found.done.mean()), rival)

    folds = folds or prepared_folds(validation, searched, progress)
    wanted = [cell for axes in searched for cell in params_of(validation, axes, axes.places())]
    return as_pass(search_folds(folds, wanted, lambda found: progress(as_pass(found))))


def prepared_folds(
    validation: Validation, searched: Sequence[Axes], progress: Progress
) -> list[Fold]:
    nothing_yet = SearchPass(validation, tuple(map(KernelGrid.empty, searched)), 0.0)
    return validation.prepared(lambda: progress(nothing_yet))


def params_of(validation: Validation, axes: Axes, places: Iterable[Place]) -> list[dict[str, Any]]:
    kernel = {"kernel": axes.kernel} if validation.kind.has_kernel else {}
    return [kernel | axes.params(place) for place in places]
