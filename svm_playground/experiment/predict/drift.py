"""Do new rows come from the same data as the training rows?

Each feature is checked for a shift by ranks, and for a change in some shares (of its common values,
its gaps, its tails) by Fisher's exact test. Neither assumes a distribution. Bonferroni's correction
makes them one test, which rows of the same data fail with a chance of at most `FALSE_ALARMS`.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special, stats
from sklearn.feature_extraction.text import CountVectorizer

from svm_playground.experiment.arrays import Floats, stacked, subsample
from svm_playground.jobs import Report, no_progress
from svm_playground.tables import Dataset
from svm_playground.tables.limits import listed, quoted
from svm_playground.tables.prepare import TOKEN
from svm_playground.tables.table import fullest
from svm_playground.text import number

FALSE_ALARMS = 0.01
MIN_ROWS = 20
MAX_ROWS = 5_000  # of each side: enough to find a shift of a tenth of a standard deviation
MAX_CELLS = 2_500_000
MAX_SPARSE_FEATURES = 500
MAX_VALUES = 30  # categories or words that are followed one by one
COMMON = 0.1  # the share of rows from which a number is also treated as a category


@dataclass(frozen=True)
class Change:
    """One feature, in training and now."""

    feature: str
    title: str  # of the quantity that the pairs below describe
    means: tuple[float, float]
    spreads: tuple[float, float]
    evidence: str  # the difference that is least likely to be chance
    p: float  # corrected for the number of features


@dataclass(frozen=True)
class Drift:
    changes: tuple[Change, ...]  # the most suspect first
    n_old: int
    n_new: int
    n_features: int  # of wide sparse data, only the fullest are checked

    @property
    def has_enough_rows(self) -> bool:
        return min(self.n_old, self.n_new) >= MIN_ROWS

    @property
    def drifted(self) -> tuple[Change, ...]:
        return tuple(c for c in self.changes if self.has_enough_rows and c.p < FALSE_ALARMS)

    @property
    def verdict(self) -> str:
        if not self.has_enough_rows:
            return (
                f"Too few rows to judge drift: that takes {MIN_ROWS} new and {MIN_ROWS} "
                f"training rows, and there are {self.n_new:,} and {self.n_old:,}."
            )
        if names := [change.feature for change in self.drifted]:
            return (
                f"The data has drifted: {listed(names)} {'differ' if names[1:] else 'differs'} "
                "from training by more than chance explains, so earlier scores may not hold."
            )
        which = "no feature"
        if len(self.changes) < self.n_features:
            which = f"none of the {len(self.changes):,} fullest of {self.n_features:,} features"
        return f"No drift found: {which} differs from training by more than chance explains."


@dataclass(frozen=True)
class _Views:
    """What is compared of one feature, over the old rows followed by the new ones."""

    name: str
    amounts: Floats | None = None
    unit: str = ""
    shares: dict[str, NDArray[np.bool_]] = field(default_factory=dict)


def drift_of(
    old: Dataset, new: Dataset, only: tuple[str, ...] = (), report: Report = no_progress
) -> Drift:
    """Compare every feature, or `only` some. The targets play no part."""
    n_features = len(only or old.features)
    width = min(n_features, MAX_SPARSE_FEATURES) if sparse.issparse(old.X) else n_features
    most = min(MAX_ROWS, MAX_CELLS // width)
    before, after = (data.take(subsample(len(data.y), most)) for data in (old, new))
    # Whatever is chosen by looking at the data is chosen from both sides together. Choosing from
    # the old rows alone would favour their accidents, which new rows would then seem to lack.
    pooled = _as_frame(stacked(before.X, after.X), old.features, only)
    changes = []
    for k, views in enumerate(_views_of(pooled, old)):
        report(k / pooled.shape[1], "Looking for drift")
        changes.append(_compare(views, len(before.y), pooled.shape[1]))
    changes.sort(key=lambda change: change.p)
    return Drift(tuple(changes), len(old.y), len(new.y), n_features)


def _as_frame(X: Any, features: tuple[str, ...], only: tuple[str, ...]) -> pd.DataFrame:
    if isinstance(X, sparse.csr_matrix):
        kept = [features.index(name) for name in only] or list(fullest(X, MAX_SPARSE_FEATURES))
        return pd.DataFrame(X[:, kept].toarray(), columns=[features[j] for j in kept])
    frame = pd.DataFrame(X, columns=list(features))
    return frame[list(only)] if only else frame


def _views_of(pooled: pd.DataFrame, old: Dataset) -> Iterator[_Views]:
    roles = {name: c.role for c in old.plan.used for name in c.features} if old.plan else {}
    readers = {"category": _category_views, "calendar": _category_views, "text": _text_views}
    for name in pooled.columns:
        yield readers.get(roles.get(name, ""), _number_views)(name, pooled[name])


def _number_views(name: str, column: "pd.Series[float]") -> _Views:
    x = column.to_numpy(float)
    present = x[~np.isnan(x)]
    shares = {f"{name} missing": np.isnan(x)}
    if len(present):
        levels, sizes = np.unique(present, return_counts=True)
        shares |= {f"{name} = {number(v, 6)}": x == v for v in levels[sizes >= COMMON * len(x)]}
        for tail in (0.05, 0.25):  # a change of spread moves these
            low, high = np.quantile(present, [tail, 1 - tail], method="nearest")
            shares[f"{name} outside {number(low, 6)} to {number(high, 6)}"] = (x < low) | (x > high)
    return _Views(name, x, shares=shares)


def _category_views(name: str, column: "pd.Series[str]") -> _Views:
    codes, levels = pd.factorize(column, sort=True)
    common = np.argsort(-np.bincount(codes), kind="stable")[:MAX_VALUES]
    shares = {f"{name} = {levels[k]}": codes == k for k in common}
    return _Views(name, shares=shares | {f"a rare value of {name}": ~np.isin(codes, common)})


def _text_views(name: str, column: "pd.Series[str]") -> _Views:
    counter = CountVectorizer(token_pattern=TOKEN)
    counts = counter.fit_transform(column)
    words, common = counter.get_feature_names_out(), fullest(counts, MAX_VALUES)
    shares = {
        f"{quoted(words[j]) if words[j] else 'no words'} in {name}": found > 0
        for j, found in zip(common, counts[:, common].toarray().T, strict=True)
    }
    return _Views(name, np.asarray(counts.sum(axis=1), float).ravel(), "length in words", shares)


def _compare(views: _Views, n_old: int, n_features: int) -> Change:
    p, what, members = _most_changed_share(views.shares, n_old)
    was, now = members[:n_old].mean(), members[n_old:].mean()
    evidence = f"Rows with {what}: {was:.0%} in training, {now:.0%} now."
    x, title = views.amounts, f"{views.name} ({views.unit})" if views.unit else views.name
    if x is None or np.isnan(x[:n_old]).all() or np.isnan(x[n_old:]).all():
        x, title = members.astype(float), what
        shift = None
    else:
        shift = _shift_p(x, n_old)
    old, new = (side[~np.isnan(side)] for side in (x[:n_old], x[n_old:]))
    means = float(old.mean()), float(new.mean())
    if shift is not None:
        if shift <= p:
            evidence = "{}: {} in training, {} now.".format(
                f"Mean {views.unit}".strip(), *_distinct_texts(*means)
            )
        p = 2 * min(p, shift)
    spreads = float(old.std()), float(new.std())
    return Change(views.name, title, means, spreads, evidence, p * n_features)


def _distinct_texts(a: float, b: float) -> tuple[str, str]:
    """Both numbers, with as many digits as it takes to show two of their difference."""
    digits = 2 + math.ceil(math.log10(max(abs(a), abs(b)) / abs(a - b))) if a != b else 0
    return number(a, max(digits, 3)), number(b, max(digits, 3))


def _shift_p(x: Floats, n_old: int) -> float:
    """Van der Waerden's test: rows are ranked, and the ranks replaced by normal quantiles.

    Tied rows share their scores, but the variance is that of untied ones. Corrected for ties, a
    column that is nearly all zeros would raise false alarms; this way the test errs on the quiet
    side there, and the shares take over.
    """
    is_new = (np.arange(len(x)) >= n_old)[~np.isnan(x)]
    _, level, ties = np.unique(x[~np.isnan(x)], return_inverse=True, return_counts=True)
    n, n_new = len(level), int(is_new.sum())
    scores = special.ndtri(np.arange(1, n + 1) / (n + 1))
    shared = np.add.reduceat(scores, np.cumsum(ties) - ties) / ties
    spread = np.sqrt(n_new * (n - n_new) / (n - 1) * np.mean(scores**2))
    return float(2 * special.ndtr(-abs(shared[level[is_new]].sum()) / spread))


def _most_changed_share(
    shares: dict[str, NDArray[np.bool_]], n_old: int
) -> tuple[float, str, NDArray[np.bool_]]:
    """Fisher's exact test on each share: the least p, corrected for their number, and its share."""
    members = np.array(list(shares.values()))
    n, total, found = members.shape[1], members.sum(axis=1), members[:, n_old:].sum(axis=1)
    law = n, total, n - n_old
    p = 2 * np.minimum(stats.hypergeom.cdf(found, *law), stats.hypergeom.sf(found - 1, *law))
    best, varying = int(p.argmin()), np.count_nonzero((total > 0) & (total < n))
    return float(p[best] * max(varying, 1)), list(shares)[best], members[best]
