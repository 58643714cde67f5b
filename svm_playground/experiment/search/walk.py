"""The search that spends its time where a cell can win.

Every cell is scored on a sample of each fold's training rows. From the best of them, a walk on all
rows moves to a neighbouring cell for as long as one scores better on the same folds.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from sklearn.base import clone

from svm.search import Fold, search_folds, svm_in
from svm_playground.experiment.arrays import Floats, Ints
from svm_playground.experiment.search import cells
from svm_playground.experiment.search.axes import Axes, Place
from svm_playground.experiment.search.cells import KernelGrid, Progress, SearchPass
from svm_playground.experiment.search.validation import Validation, standard_error, time_limit

SAMPLE_SHARE, MIN_SAMPLE, MAX_SAMPLE = 1 / 8, 350, 800  # of a fold's training rows
ROWS_OF_A_CLASS, MAX_FOR_CLASSES = 12, 2_000  # a sample grows, this far, to hold that many
SAMPLE_TIME = 0.3  # roughly the sample's share of the whole time
MAX_FINISHED = 2  # neighbours in one step that get the other folds
AS_GOOD = 0.5  # scores this many standard errors apart, or less, count as equal
AS_GOOD_IF_UNLIKE = 0.1  # folds of groups or times differ far more than two cells do on them
# Good cells lie on a ridge from a high γ to a high C, so some steps follow it.
STEPS = (
    *((c, 0, g) for c, g in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1), (2, -1))),
    (0, 1, 0),
    (0, -1, 0),
)


def search(validation: Validation, searched: Sequence[Axes], progress: Progress) -> SearchPass:
    """Walk each kernel's grid. If a sample would be most of the rows, every cell gets them all."""
    folds = cells.prepared_folds(validation, searched, progress)
    rows = sample_rows(validation, searched[0])
    if 2 * rows > max(len(fold.y) for fold in folds):
        return cells.search(validation, searched, progress, folds)

    def marked(found: SearchPass) -> SearchPass:
        grids = tuple(replace(grid, sampled=grid.done) for grid in found.grids)
        return replace(found, grids=grids, fraction=SAMPLE_TIME * found.fraction, sample_rows=rows)

    random = np.random.default_rng(validation.settings.seed)
    small = [_sampled(fold, rows, validation.split.is_regression, random) for fold in folds]
    landscape = marked(cells.search(validation, searched, lambda p: progress(marked(p)), small))

    def so_far() -> SearchPass:
        done = sum(walk.fraction for walk in walks) / len(walks)
        fraction = 1.0 if done == 1 else SAMPLE_TIME + (1 - SAMPLE_TIME) * done
        return replace(landscape, grids=tuple(walk.grid for walk in walks), fraction=fraction)

    walks = [_Walk(validation, folds, grid, lambda: progress(so_far())) for grid in landscape.grids]
    for walk in walks:
        walk.run()
    return so_far()


def sample_rows(validation: Validation, axes: Axes) -> int:
    """Enough rows to show the landscape and every class; fewer if the grid has several layers."""
    rows = min(max(SAMPLE_SHARE * validation.training_rows, MIN_SAMPLE), MAX_SAMPLE)
    if not validation.split.is_regression:
        sizes = np.unique(validation.data.y, return_counts=True)[1]
        # With many classes, one tiny class hardly moves the score.
        share = np.quantile(sizes, 0.5, method="lower") / sizes.sum()
        rows = max(rows, min(ROWS_OF_A_CLASS / share, MAX_FOR_CLASSES))
    return int(round(rows / math.sqrt(axes.shape[1]), -1))


def _sampled(fold: Fold, rows: int, is_regression: bool, random: np.random.Generator) -> Fold:
    """Each side keeps to its own rows, so no group, copy or later row crosses the fold."""

    def some(y: Floats, count: int) -> Ints:
        """In the classes' proportions, with none left out."""
        classes = np.zeros(len(y), int) if is_regression else np.unique(y, return_inverse=True)[1]
        sizes = np.bincount(classes)
        order = np.lexsort((random.random(len(y)), classes))
        rank = np.arange(len(y)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return np.sort(order[rank < count / len(y) * sizes[classes[order]]])

    train, test = some(fold.y, rows), some(fold.y_test, 2 * rows)
    model = clone(fold.model)
    if hasattr(svm_in(model), "time_limit"):
        svm_in(model).time_limit = time_limit(rows)
    parts = fold.Z[train], fold.y[train], fold.Z_test[test], fold.y_test[test]
    return Fold(model, *parts, fold.metric, None)


class _Walk:
    """One kernel's walk. `grid` starts as the sample's scores and gains those of all rows."""

    def __init__(
        self,
        validation: Validation,
        folds: list[Fold],
        grid: KernelGrid,
        poll: Callable[[], object],
    ) -> None:
        self.validation, self.folds, self.grid, self.poll = validation, folds, grid, poll
        shape = (*grid.axes.shape, len(folds))
        self.scores = np.full(shape, np.nan)  # NaN too where a fit failed
        self.support, self.tried = np.zeros(shape), np.zeros(shape, bool)
        self.is_over = False
        self.are_alike = validation.split.rule.kind == "random"  # the folds

    @property
    def fraction(self) -> float:
        """A rough share: most walks take as long as about seven cells."""
        return 1.0 if self.is_over else 1 - 0.8 ** (self.tried.sum() / len(self.folds))

    def run(self) -> None:
        start, *others = self._starts()
        every = list(range(len(self.folds)))
        self._fit([start], every)
        trial = self._trial_folds(start)
        least_gain = AS_GOOD if self.are_alike else AS_GOOD_IF_UNLIKE
        here, worth_a_step = start, least_gain
        while True:
            near = [p for p in (*others, *self._around(here)) if not self.tried[p].any()]
            self._fit(list(dict.fromkeys(near)), trial)
            self._fit(self._promising(here, trial), [k for k in every if k not in trial])
            best = self._best() or here
            if best == here or self._gain(best, here) <= worth_a_step * self._error(here):
                break
            here, worth_a_step = best, 2 * least_gain  # later steps gain less and cost more
        self.is_over = True

    def _starts(self) -> list[Place]:
        """The quickest cell near the sample's peak; and an ordinary one, in case it misleads."""
        grid, (across, layers, gammas) = self.grid, self.grid.axes.shape
        near_one = np.abs(np.subtract(grid.axes.C, 1)).argmin() if grid.axes.C else across // 4
        ordinary = int(near_one), layers // 2, gammas // 2
        if not grid.usable.any():
            return [ordinary]
        score = np.where(grid.usable, grid.score, -np.inf)
        floor = score.max() - AS_GOOD * grid.error.flat[score.argmax()]
        near = (place for place in grid.axes.places() if score[place] >= floor)
        return [min(near, key=lambda place: (place[0], -score[place])), ordinary]

    def _trial_folds(self, start: Place) -> list[int]:
        """The two on which a neighbour is tried first. Random folds are alike, so any will do.

        Folds of groups or of times are not, and the worst of them decide the mean.
        """
        if self.are_alike:
            return [len(self.folds) - 2, len(self.folds) - 1]
        return sorted(np.argsort(self.scores[start])[:2].tolist())

    def _around(self, place: Place) -> list[Place]:
        near = np.add(place, STEPS)
        inside = ((near >= 0) & (near < self.grid.axes.shape)).all(axis=1)
        return [(c, e, g) for c, e, g in near[inside].tolist()]

    def _promising(self, here: Place, trial_folds: list[int]) -> list[Place]:
        """The cells that most beat `here` on the trial folds, and have had no others yet."""
        trial = self.scores[..., trial_folds].mean(axis=3)
        to_beat = trial[here] if np.isfinite(self.scores[here]).all() else -np.inf
        better = (trial > to_beat) & ~self.tried.all(axis=3)
        places = [place for place in self.grid.axes.places() if better[place]]
        return sorted(places, key=lambda place: -trial[place])[:MAX_FINISHED]

    def _best(self) -> Place | None:
        means = self.scores.mean(axis=3)
        scored = (place for place in self.grid.axes.places() if np.isfinite(means[place]))
        return max(scored, key=lambda place: means[place], default=None)

    def _gain(self, place: Place, over: Place) -> float:
        return float(np.nan_to_num(np.mean(self.scores[place] - self.scores[over]), nan=np.inf))

    def _error(self, place: Place) -> float:
        return float(np.nan_to_num(self.grid.error[place]))

    def _fit(self, places: list[Place], columns: list[int]) -> None:
        """Fit these cells on these folds, and put those that have had every fold in the grid."""
        if not (places and columns):
            return
        params = cells.params_of(self.validation, self.grid.axes, places)
        found = search_folds([self.folds[k] for k in columns], params, lambda _: self.poll())
        scores = np.where(found.converged, found.fold_scores, np.nan)
        for place, own, support in zip(places, scores, found.n_support, strict=True):
            self.scores[place][columns], self.support[place][columns] = own, support
            self.tried[place][columns] = True
        grid, whole, means = self.grid, self.tried.all(axis=3), self.scores.mean(axis=3)
        self.grid = replace(
            grid,
            score=np.where(whole, means, grid.score),
            error=np.where(whole, standard_error(self.scores), grid.error),
            support=np.where(whole, self.support.mean(axis=3), grid.support),
            converged=np.where(whole, np.isfinite(means), grid.converged),
            sampled=grid.sampled & ~whole,
        )
