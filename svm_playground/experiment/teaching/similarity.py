"""What a kernel says about the points themselves, before anything is fitted."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

import svm
from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Floats, Ints, Labels, Matrix, subsample
from svm_playground.experiment.picture import Mesh, Picture
from svm_playground.experiment.split import dense
from svm_playground.experiment.stages import Experiment

MAX_MATRIX_ROWS = 120
MESH_COLUMNS = 90


@dataclass(frozen=True)
class Term:
    """One explicit feature, factor · x₁^a x₂^b, with its value at two points."""

    powers: tuple[int, ...]
    factor: float
    first: float
    second: float

    @property
    def product(self) -> float:
        return self.first * self.second


@dataclass(frozen=True, eq=False)
class ExplicitFeatures:
    """The polynomial kernel of two points, worked out both ways."""

    first: Floats
    second: Floats
    kernel_value: float
    terms: list[Term]

    @property
    def dot_product(self) -> float:
        return math.fsum(term.product for term in self.terms)


@dataclass(frozen=True, eq=False)
class Similarity:
    picture: Picture  # the points alone
    kernel: str
    gamma: float
    degree: int
    coef0: float
    anchor: int  # the chosen training row
    partner: int  # and the one chosen before it

    def between(self, A: Matrix, B: Matrix) -> Floats:
        values = svm.kernel_matrix(A, B, self.kernel, self.gamma, self.degree, self.coef0)
        if not np.abs(values).max() < 1e150:
            raise ValueError("The kernel overflows. Lower γ or the degree, or scale the features.")
        return values

    @cached_property
    def rows(self) -> Ints:
        """The matrix's training rows: by class, then from left to right on the plot."""
        split = self.picture.split
        rows = np.union1d(subsample(len(split.train), MAX_MATRIX_ROWS), [self.anchor])
        rank = pd.Index(split.classes).get_indexer(pd.Index(split.train.data.y[rows]))
        return rows[np.lexsort((self.picture.xy[rows, 0], rank))]

    @property
    def labels(self) -> Labels:
        return self.picture.split.train.data.y[self.rows]

    @cached_property
    def matrix(self) -> Floats:
        Z = self.picture.split.train.Z[self.rows]
        return self.between(Z, Z)

    def mean(self, *, same_class: bool) -> float:
        """Over pairs of different points; NaN if there is no such pair."""
        chosen = (self.labels[:, None] == self.labels) == same_class
        np.fill_diagonal(chosen, False)
        return float(self.matrix[chosen].mean()) if chosen.any() else math.nan

    @property
    def lowest_eigenvalue(self) -> float:
        """Negative only if the kernel is no inner product; rounding noise counts as 0."""
        values = np.linalg.eigvalsh(self.matrix)
        return float(values[0]) if abs(values[0]) > 1e-10 * np.abs(values).max() else 0.0

    @cached_property
    def field(self) -> Mesh:
        """K(anchor, x) for x all over the plot, with any other features held at the anchor's."""
        plane, point = self.picture.plane, self._point(self.anchor)
        xs, ys = (np.linspace(*span, MESH_COLUMNS) for span in plane.extent)
        # The kernel sees only lengths and angles, so three coordinates do for any number.
        spanning = np.vstack([point, plane.axes])
        centre, across, up = spanning @ np.linalg.qr(spanning.T)[0]
        x, y = self.picture.xy[self.anchor]
        places = centre + (xs - x)[None, :, None] * across + (ys - y)[:, None, None] * up
        values = self.between(places.reshape(-1, len(centre)), centre[None])
        return Mesh(xs, ys, values.reshape(len(ys), len(xs), 1))

    @cached_property
    def expansion(self) -> ExplicitFeatures:
        """(γ x·z + r)^d by the multinomial theorem, on the two features that add most to x·z."""
        if self.coef0 < 0:
            raise ValueError(
                "With a negative offset r this kernel is not an inner product, so it has no "
                "explicit features. Raise r to 0 or more."
            )
        x, z, d = self._point(self.anchor), self._point(self.partner), self.degree
        kept = np.sort(np.argsort(-np.abs(x * z), kind="stable")[:2])
        x, z = x[kept], z[kept]
        value, terms = float(self.between(x[None], z[None])[0, 0]), []
        for total in range(d + 1) if self.coef0 else [d]:
            for b in range(total + 1 if len(kept) == 2 else 1):
                powers = (total - b, b)[: len(kept)]
                ways = math.comb(d, total) * math.comb(total, b)
                factor = math.sqrt(ways * self.gamma**total * self.coef0 ** (d - total))
                first, second = (factor * float(np.prod(point**powers)) for point in (x, z))
                terms.append(Term(powers, factor, first, second))
        return ExplicitFeatures(x, z, value, terms)

    @property
    def feature_count(self) -> int:
        """How many explicit features the polynomial kernel stands for, on all of the data's."""
        width: int = self.picture.split.train.Z.shape[1]
        return math.comb(width + self.degree - (not self.coef0), self.degree)

    def _point(self, row: int) -> Floats:
        return dense(self.picture.split.train.Z[[row]]).ravel()


def similarity(
    experiment: Experiment, kernel: str, anchor: int = -1, partner: int = -1
) -> Similarity:
    """`anchor` and `partner` are the numbers of the chosen points; any others get stand-ins."""
    settings, split = experiment.settings, experiment.split()
    if not len(split.train):
        raise ValueError("There are no points to compare.")
    picture, rows = Picture(split, experiment.plane()), subsample(len(split.train), MAX_MATRIX_ROWS)
    left_to_right = rows[np.argsort(picture.xy[rows, 0], kind="stable")]

    def row_of(number: int, share: float) -> int:
        found = np.flatnonzero(split.train.data.rows == number)
        return int(found[0] if len(found) else left_to_right[int(share * len(rows))])

    chosen = row_of(anchor, 0.7), row_of(partner, 0.9)
    gamma = estimators.gamma_of(settings, split)
    return Similarity(picture, kernel, gamma, settings.degree, settings.coef0, *chosen)
