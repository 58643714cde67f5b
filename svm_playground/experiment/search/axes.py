"""The axes of a grid, and one cell of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import Any, NamedTuple

from svm_playground.settings import Settings

Place = tuple[int, int, int]  # a cell's indices: across, layer and γ


class Axes(NamedTuple):
    """One kernel's grid. C and γ are exponents of two; an axis that plays no part is empty.

    C runs across, or else ν, falling. A regression has a layer for each tube, the widest last.
    """

    kernel: str
    C: tuple[int, ...]
    gamma: tuple[int, ...] = ()
    epsilon: tuple[float, ...] = ()
    nu: tuple[float, ...] = ()

    @property
    def layers(self) -> tuple[float, ...]:
        return self.epsilon or (self.nu if self.C else ())

    @property
    def layer_name(self) -> str:
        return "epsilon" if self.epsilon else "nu"

    @property
    def shape(self) -> Place:
        return len(self.C or self.nu), len(self.layers) or 1, len(self.gamma) or 1

    def places(self) -> Iterator[Place]:
        across, layers, gammas = map(range, self.shape)
        return product(across, layers, gammas)

    def at(self, place: Place) -> "Axes":
        """The grid of that cell alone."""
        c, e, g = (slice(index, index + 1) for index in place)
        nu = self.nu[e if self.C else c]
        return Axes(self.kernel, self.C[c], self.gamma[g], self.epsilon[e], nu)

    def params(self, place: Place) -> dict[str, Any]:
        """That cell, by the names of the estimator's parameters."""
        _, C, gamma, epsilon, nu = self.at(place)
        powers = {name: 2.0 ** own[0] for name, own in (("C", C), ("gamma", gamma)) if own}
        return powers | {name: own[0] for name, own in (("epsilon", epsilon), ("nu", nu)) if own}


@dataclass(frozen=True)
class Cell:
    """One setting, with its means over the folds."""

    axes: Axes  # the grid of this cell alone
    score: float
    error: float  # the standard error of `score`
    support: float
    converged: bool
    sampled: bool = False  # whether it was fitted on a sample of each fold's training rows

    @property
    def kernel(self) -> str:
        return self.axes.kernel

    @property
    def log_C(self) -> int | None:
        return next(iter(self.axes.C), None)

    @property
    def log_gamma(self) -> int | None:
        return next(iter(self.axes.gamma), None)

    @property
    def key(self) -> str:
        """Names the cell in a link."""
        return "_".join(map(str, [self.kernel, *chain(*self.axes[1:])]))

    @property
    def values(self) -> dict[str, Any]:
        """The settings that this cell stands for. Very long decimals are cut to three figures."""
        params = self.axes.params((0, 0, 0))
        powers = {name: _short(params[name]) for name in ("C", "gamma") if name in params}
        return {"kernel": self.kernel, "hard": False} | params | powers

    def applied(self, settings: Settings) -> Settings:
        return replace(settings, **self.values)


def _short(value: float) -> float:
    return value if value >= 1 or float(f"{value:.4g}") == value else float(f"{value:.3g}")
