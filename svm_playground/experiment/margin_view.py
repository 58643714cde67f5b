"""Rows as the model sees them, whatever the number of features.

f(x) runs across, and the main remaining direction of the kernel's feature space runs up.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

import svm
from svm_playground.experiment import estimators, margin_axis
from svm_playground.experiment.arrays import Floats, Ints, Labels, Matrix, subsample
from svm_playground.experiment.plane import Span, spread_out
from svm_playground.experiment.result import Result, Scored
from svm_playground.experiment.sources import Source
from svm_playground.experiment.split import Rows

MAX_POINTS = 2_000  # training rows on a plot
MAX_HELD_OUT = 500
RARE_SHARE = 0.05  # of the points, that each side gets if it has the rows
AXIS_ROWS = 1_000  # enough to find the main direction
AXIS_CELLS = 500_000  # or fewer rows, if they are wide
FAR = 2.5  # a few rows may stretch an axis by this factor; past it they are left beyond the edge

IN_FEATURE_SPACE = "main remaining direction"
AMONG_FEATURES = "main remaining direction of the features"

# For each data set, how high its rows were last drawn. An eigenvector has no sign of its own, and
# any fixed rule would turn the picture over at some value of C.
_last_heights: WeakKeyDictionary[Source, dict[Hashable, tuple[Ints, Floats]]] = WeakKeyDictionary()


class Placed(NamedTuple):
    """Some of the training or held-out rows, by position, and where each is on the plot."""

    rows: Ints
    xy: Floats


@dataclass(frozen=True, eq=False)
class MarginView:
    train: Placed
    test: Placed
    available: int  # training rows that could be drawn
    extent: tuple[Span, Span]
    titles: tuple[str, str]  # the second is empty if rows are only spread out to be seen
    place: Callable[[Rows, Scored, Ints], Floats]  # any other rows
    sides: tuple[str | None, str | None] = (None, None)  # the classes of f < 0 and f > 0
    heights: margin_axis.Heights | None = None  # of any place in the model's space

    def place_of(self, result: Result, row_number: int | None) -> Floats:
        """Where the table's row is, drawn or not: one place, or none if it is of another class."""
        if (found := find_row(result, row_number)) is None:
            return np.empty((0, 2))
        part, scored, row = found
        return self.place(part, scored, row + _of_sides(scored.y[[row]], self.sides))

    @property
    def beyond(self) -> int:
        """How many of the points lie outside `extent`."""
        xy, (low, high) = np.vstack([self.train.xy, self.test.xy]), np.transpose(self.extent)
        return int(np.sum(((xy < low) | (xy > high)).any(axis=1)))


def margin_view(result: Result, pair: int) -> MarginView:
    """One machine's rows. A side's class is None where it stands for all the other classes."""
    split, column, sides = result.split, result.machine_index(pair), sides_of(result, pair)
    seen = _of_sides(result.train.y, sides)
    heights, title = _second_axis(result, pair, seen)
    sign = 1.0

    def place(part: Rows, scored: Scored, rows: Ints) -> Floats:
        f = scored.f[rows, column]
        if heights is None or not len(rows):
            return np.column_stack([f, spread_out(part.data.rows[rows])])
        whole = _whole_f(result, column)[rows] if part is split.train else f
        return np.column_stack([f, sign * heights(part.Z[rows], whole)])

    labels = result.train.predicted if split.task == "outliers" else result.train.y
    rows = seen[_drawn(labels[seen] == sides[1], MAX_POINTS)]
    xy = place(split.train, result.train, rows)
    if heights:
        key = result.title, sides
        sign = _steady_sign(split.source, key, split.train.data.rows[rows], xy[:, 1])
    train, test = Placed(rows, xy * [1, sign]), Placed(np.arange(0), np.empty((0, 2)))
    if split.test and result.test:
        rows = _of_sides(result.test.y, sides)
        rows = rows[subsample(len(rows), MAX_HELD_OUT)]
        test = Placed(rows, place(split.test, result.test, rows))
    across, up = np.vstack([train.xy, test.xy]).T
    # The farthest odd rows are the ones to look at, so none is left beyond the edge.
    span = round_span(across, (0.0, across.min()) if split.task == "outliers" else (-1.2, 1.2))
    if not span[0] <= result.threshold <= span[1]:
        span = round_span(np.array([*span, result.threshold]))
    steady = heights and (lambda Z, f: sign * heights(Z, f))
    extent = span, round_span(up)
    return MarginView(train, test, len(seen), extent, ("f(x)", title), place, sides, steady)


def find_row(result: Result, row_number: int | None) -> tuple[Rows, Scored, int] | None:
    """The part of the split that holds this row of the table, and its position there."""
    split = result.split
    held_out = split.test if split.source.test is None else None  # a test file has its own numbers
    for part, scored in ((split.train, result.train), (held_out, result.test)):
        if part and scored and len(rows := np.flatnonzero(part.data.rows == row_number)):
            return part, scored, int(rows[0])
    return None


def sides_of(result: Result, pair: int) -> tuple[str | None, str | None]:
    if machine := result.machine(pair):
        return machine.negative, machine.positive
    classes = [str(label) for label in result.model.classes_]
    if len(classes) == 2:
        return classes[0], classes[1]
    return None, classes[result.machine_index(pair)]


def round_span(values: Floats, including: tuple[float, ...] = ()) -> Span:
    """An axis for these values that ends on round numbers, so that most refits leave it alone."""
    low, high = _ends(np.append(values, including))
    near = _ends(np.append(np.quantile(values, [0.01, 0.99], method="nearest"), including))
    if 0 < FAR * (length := near[1] - near[0]) < high - low:
        low, high = max(low, near[0] - length / 4), min(high, near[1] + length / 4)
    length = high - low or abs(high) or 1.0
    step = 2.0 ** math.floor(math.log2(length / 10))
    pad = 0.03 * length
    return math.floor((low - pad) / step) * step, math.ceil((high + pad) / step) * step


def _ends(values: Floats) -> Span:
    return float(values.min()), float(values.max())


def _of_sides(labels: Labels, sides: tuple[str | None, str | None]) -> Ints:
    if sides[0] is None:
        return np.arange(len(labels))
    return np.flatnonzero((labels == sides[0]) | (labels == sides[1]))


def _drawn(is_positive: Labels, most: int) -> Ints:
    """A sample of the positions, in which a rare side still has enough points to be seen."""
    rare, common = sorted((np.flatnonzero(is_positive), np.flatnonzero(~is_positive)), key=len)
    rare = rare[subsample(len(rare), round(most * max(RARE_SHARE, len(rare) / len(is_positive))))]
    return np.union1d(rare, common[subsample(len(common), most - len(rare))])


def _second_axis(result: Result, pair: int, seen: Ints) -> tuple[margin_axis.Heights | None, str]:
    Z, machine, column = result.split.train.Z, result.machine(pair), result.machine_index(pair)
    rows = seen[subsample(len(seen), _axis_rows(Z))]
    Z, f = Z[rows], _whole_f(result, column)[rows]
    is_flat, title = bool(machine and machine.is_flat), IN_FEATURE_SPACE
    if (w := estimators.weights_of(result.model)) is not None:
        heights = margin_axis.among_features(Z, 0 * w[column] if is_flat else w[column])
    elif machine and machine.is_inner_product:
        model = machine.estimator
        parameters = {"gamma": model.gamma_, "degree": model.degree, "coef0": model.coef0}
        kernel = partial(svm.kernel_matrix, kernel=model.kernel, **parameters)
        norm = 0.0 if is_flat else math.sqrt(max(machine.solved.norm_squared, 0))
        heights = margin_axis.in_feature_space(kernel, Z, f, norm)
    else:  # there is no feature space, so leave out the direction in which f grows
        heights, title = margin_axis.among_features(Z, Z.T @ (f - f.mean())), AMONG_FEATURES
    return heights, title if heights else ""


def _whole_f(result: Result, column: int) -> Floats:
    """f at the training rows. For odd rows, `result.train.f` lacks each row's own term."""
    return result.machines[0].f if result.split.task == "outliers" else result.train.f[:, column]


def _axis_rows(Z: Matrix) -> int:
    width = Z.size / Z.shape[0]  # of a sparse matrix, the entries that are stored
    return int(np.clip(AXIS_CELLS / max(width, 1), AXIS_ROWS // 10, AXIS_ROWS))


def _steady_sign(source: Source, key: Hashable, ids: Ints, heights: Floats) -> float:
    """±1: as these rows were last drawn or, the first time, with their longer tail upwards."""
    known = _last_heights.setdefault(source, {})
    last_ids, last = known.get(key, (ids[:0], heights[:0]))
    _, here, there = np.intersect1d(ids, last_ids, return_indices=True)
    sign = math.copysign(1.0, float(heights[here] @ last[there]) or float(np.sum(heights**3)))
    known[key] = ids, sign * heights
    return sign
