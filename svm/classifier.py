"""What SVC and NuSVC share: a dual for each pair of classes, and the vote among them."""

from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from svm.arrays import Floats, Indices
from svm.base import BaseSVM
from svm.dual import Dual, Machine
from svm.expansion import Group, class_pairs, vote
from svm.inputs import check_class_weight

NO_PROBABILITY = (
    "There is no `probability` parameter and no `predict_proba`. For probabilities, use "
    "sklearn.calibration.CalibratedClassifierCV(model, ensemble=False)."
)


class BaseClassifier(ClassifierMixin, BaseSVM):  # type: ignore[misc]
    decision_function_shape: str
    break_ties: bool

    def __new__(cls, *_: Any, **parameters: Any) -> Self:
        if "probability" in parameters:
            raise TypeError(NO_PROBABILITY)
        return object.__new__(cls)

    def set_params(self, **parameters: Any) -> Any:
        if "probability" in parameters:
            raise ValueError(NO_PROBABILITY)
        return super().set_params(**parameters)

    @property
    def predict_proba(self) -> Any:
        """Absent. Use `CalibratedClassifierCV`."""
        raise AttributeError(NO_PROBABILITY)

    def _pair_duals(self, y: Any, weights: Floats, C: float, class_weight: Any) -> list[Dual]:
        """Set `classes_` and `class_weight_`, and state the ordinary dual of each pair."""
        if not (y.dtype.kind in "biu" or (y.dtype.kind == "f" and (y == y.round()).all())):
            check_classification_targets(y)
        classes = np.unique(y)
        labels = classes.searchsorted(y)
        class_weight = check_class_weight(class_weight, classes, labels)
        weights = weights * class_weight[labels]
        members = (labels == np.arange(len(classes))[:, None]) & (weights > 0)
        present = members.any(axis=1)
        self.classes_, self.class_weight_ = classes[present], class_weight[present]
        if len(self.classes_) < 2:
            weighted = " with a weight above zero" if len(classes) > 1 else ""
            names = "".join(f", {name!r}" for name in self.classes_.tolist())
            raise ValueError(
                f"There is {'only one' if names else 'no'} class{weighted}{names}. "
                "Add rows of a second class, or choose another target."
            )
        if len(self.classes_) == 2:
            (rows,) = weights.nonzero()
            return [Dual.classification(rows, members[present][1, rows], C * weights[rows])]
        # All the pairs end to end, each class by class as PairGram expects, and then cut apart.
        sides = [side.nonzero()[0] for side in members[present]]
        pairs = class_pairs(len(sides))
        parts = [sides[side] for pair in pairs for side in pair]
        rows, sizes = np.concatenate(parts), [len(part) for part in parts]
        second = np.tile([False, True], len(pairs)).repeat(sizes)
        joined = Dual.classification(rows, second, (C * weights)[rows])
        cuts = pairwise([0, *accumulate(sizes)][::2])
        return [joined.part(slice(*cut), pair) for cut, pair in zip(cuts, pairs, strict=True)]

    def _set_support(self, machines: tuple[Machine, ...], count: int) -> tuple[Group, ...]:
        n_classes = len(self.classes_)
        pairs = np.array(class_pairs(n_classes))
        rows = np.concatenate([machine.rows for machine in machines])
        values = np.concatenate([machine.beta for machine in machines])
        (used,) = values.nonzero()
        pair = np.cumsum([len(machine.rows) for machine in machines]).searchsorted(used, "right")
        rows, values = rows[used], values[used]
        side = (values > 0).astype(np.intp)
        # LIBSVM's layout: a row has one β for each class other than its own.
        beta, label = np.zeros((n_classes - 1, count)), np.full(count, -1)
        beta[pairs[pair, 1 - side] - (1 - side), rows] = values
        label[rows] = pairs[pair, side]
        support = np.flatnonzero(label >= 0)
        support = support[np.argsort(label[support], kind="stable")]
        beta, label = beta[:, support], label[support]
        self.support_ = support.astype(np.int32)
        self.n_support_ = np.bincount(label, minlength=n_classes).astype(np.int32)
        self.dual_coef_ = beta if n_classes == 2 else -beta
        self.n_iter_ = np.array([machine.iterations for machine in machines], dtype=np.int32)
        if n_classes == 2:
            return (Group(np.arange(len(support)), np.arange(1), beta),)
        serves = pairs.ravel().argsort(kind="stable").reshape(n_classes, -1) // 2
        ends = [0, *accumulate(self.n_support_.tolist())]
        return tuple(
            Group(np.arange(first, last), served, beta[:, first:last])
            for (first, last), served in zip(pairwise(ends), serves, strict=True)
        )

    def decision_function(self, X: Any) -> Floats:
        """f(x) for two classes; otherwise a score for each class, or each pair with 'ovo'."""
        return self._from_values(X, self._decision)

    def _decision(self, values: Floats) -> Floats:
        if len(self.classes_) == 2:
            return values[..., 0]
        if self.decision_function_shape == "ovo":
            return -values
        return vote(values, len(self.classes_))

    def predict(self, X: Any) -> Any:
        """The class of each row."""
        winners = self._from_values(X, self._winner)
        return self.classes_[winners]

    def _winner(self, values: Floats) -> Indices:
        if len(self.classes_) == 2:
            return (values[:, 0] > 0).astype(np.intp)
        scores = vote(values, len(self.classes_))
        return np.asarray((scores if self.break_ties else scores.round()).argmax(axis=1))
