"""Cross-validated scores over C × γ × ε, and the rule that picks a setting from them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import convolve

import svm
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.search.validation import Grid, Validation, standard_error
from svm_playground.settings import Settings

Flags = NDArray[np.bool_]
TIE = 1e-12  # means closer than this, relatively, differ only by the order of their sums


class Axes(NamedTuple):
    """One kernel's grid. C and γ are exponents of two; an axis that plays no part is empty."""

    kernel: str
    C: tuple[int, ...]
    gamma: tuple[int, ...] = ()
    epsilon: tuple[float, ...] = ()

    @property
    def shape(self) -> tuple[int, int, int]:
        """In the order of scikit-learn's `ParameterGrid`, which is alphabetical."""
        return len(self.C), len(self.epsilon) or 1, len(self.gamma) or 1

    def grid(self, with_kernel: bool) -> Grid:
        grid: dict[str, Sequence[Any]] = {
            "C": [2.0**power for power in self.C],
            "gamma": [2.0**power for power in self.gamma],
            "epsilon": self.epsilon,
            "kernel": [self.kernel] * with_kernel,
        }
        return {name: values for name, values in grid.items() if values}


@dataclass(frozen=True)
class Cell:
    """One setting, with its means over the folds."""

    kernel: str
    log_C: int
    log_gamma: int | None
    epsilon: float | None
    score: float
    error: float  # the standard error of `score`
    support: float
    converged: bool

    @property
    def axes(self) -> Axes:
        """The grid of this cell alone."""
        gamma = () if self.log_gamma is None else (self.log_gamma,)
        return Axes(
            self.kernel, (self.log_C,), gamma, () if self.epsilon is None else (self.epsilon,)
        )

    @property
    def key(self) -> str:
        """Names the cell in a link."""
        return "_".join(map(str, [self.kernel, *chain(*self.axes[1:])]))

    @property
    def values(self) -> dict[str, Any]:
        """The settings that this cell stands for. Very long decimals are cut to three figures."""
        values = {"kernel": self.kernel, "hard": False, "C": _short(2.0**self.log_C)}
        if self.log_gamma is not None:
            values["gamma"] = _short(2.0**self.log_gamma)
        return values if self.epsilon is None else values | {"epsilon": self.epsilon}

    def applied(self, settings: Settings) -> Settings:
        return replace(settings, **self.values)


@dataclass(frozen=True, eq=False)
class KernelGrid:
    """One kernel's results, indexed [C, ε, γ]."""

    axes: Axes
    score: Floats
    error: Floats
    support: Floats
    converged: Flags
    done: Flags

    @cached_property
    def usable(self) -> Flags:
        return self.converged & np.isfinite(self.score)

    def cell(self, c: int, e: int, g: int) -> Cell:
        kernel, Cs, gammas, epsilons = self.axes
        score, error, support = (float(a[c, e, g]) for a in (self.score, self.error, self.support))
        place = Cs[c], gammas[g] if gammas else None, epsilons[e] if epsilons else None
        return Cell(kernel, *place, score, error, support, bool(self.usable[c, e, g]))


@dataclass(frozen=True, eq=False)
class SearchPass:
    """A search, finished or not. `rival` is the peak of an earlier pass on the same folds."""

    validation: Validation
    grids: tuple[KernelGrid, ...]
    fraction: float
    rival: Cell | None = None

    @cached_property
    def peak(self) -> Cell | None:
        """The best cell; of several that tie, the one most surrounded by the others."""
        top = max(grid.score[grid.usable].max(initial=-np.inf) for grid in self.grids)
        return self._most_central(top - TIE * abs(top))

    @cached_property
    def floor(self) -> float:
        """The lowest score on the plateau: one standard error below the best."""
        peaks = [cell for cell in (self.peak, self.rival) if cell]
        best = max(peaks, key=lambda cell: cell.score, default=None)
        return best.score - best.error - TIE * abs(best.score) if best else np.inf

    def plateau(self, grid: KernelGrid) -> Flags:
        return grid.usable & (grid.score >= self.floor)

    @cached_property
    def recommended(self) -> Cell | None:
        return self._most_central(self.floor)

    def _most_central(self, floor: float) -> Cell | None:
        """Of the cells that reach `floor`, the one with most neighbours that do.

        Ties go to the smaller C, then the smaller γ, then the wider tube.
        """

        def ranked() -> Iterator[tuple[tuple[float, ...], KernelGrid, tuple[int, int, int]]]:
            for grid in self.grids:
                high, axes = grid.usable & (grid.score >= floor), grid.axes
                around = convolve(high.astype(int), np.ones((3, 3, 3), int), mode="constant")
                for c, e, g in np.argwhere(high).tolist():
                    gamma = axes.gamma[g] if axes.gamma else -np.inf
                    yield (-around[c, e, g], axes.C[c], gamma, -e), grid, (c, e, g)

        best = min(ranked(), key=lambda entry: entry[0], default=None)
        return best[1].cell(*best[2]) if best else None

    def cells(self) -> Iterator[Cell]:
        for grid in self.grids:
            places = product(*map(range, grid.axes.shape))
            yield from (grid.cell(*place) for place in places if grid.done[place])


def search(
    validation: Validation,
    searched: Sequence[Axes],
    progress: Callable[[SearchPass], object],
    rival: Cell | None = None,
) -> SearchPass:
    def as_pass(found: svm.Search) -> SearchPass:
        flags = found.converged.all(axis=1), found.done.all(axis=1)
        columns = found.mean_score, standard_error(found), found.n_support.mean(axis=1), *flags
        ends = np.cumsum([np.prod(axes.shape) for axes in searched])[:-1]
        by_kernel = zip(searched, *(np.split(column, ends) for column in columns), strict=True)
        grids = (
            KernelGrid(axes, *(a.reshape(axes.shape) for a in rest)) for axes, *rest in by_kernel
        )
        return SearchPass(validation, tuple(grids), float(found.done.mean()), rival)

    with_kernel = validation.kind.has_kernel
    wanted = [axes.grid(with_kernel) for axes in searched]
    return as_pass(validation.search(wanted, lambda found: progress(as_pass(found))))


def _short(value: float) -> float:
    return value if value >= 1 or float(f"{value:.4g}") == value else float(f"{value:.3g}")
