"""What SVR and NuSVR share."""

from typing import Any

import numpy as np
from sklearn.base import RegressorMixin

from svm.arrays import Floats
from svm.base import BaseSVM
from svm.dual import Dual
from svm.inputs import target_scale


class BaseRegressor(RegressorMixin, BaseSVM):  # type: ignore[misc]
    scale_C: bool

    def _tube_dual(self, y: Any, weights: Floats, epsilon: float) -> Dual:
        try:
            y = np.asarray(y, dtype=np.float64)
        except ValueError as error:
            raise ValueError(f"Regression needs a target of numbers ({error}).") from None
        if not np.isfinite(y).all():
            raise ValueError("The target has missing or infinite values. Remove those rows.")
        rows = np.flatnonzero(weights)
        y, weights = y[rows], weights[rows]
        scale = target_scale(y, weights) if self.scale_C else 1
        return Dual.regression(rows, y, self.C * scale * weights, epsilon)

    def predict(self, X: Any) -> Floats:
        """f(x) at each row."""
        return self._decision(self.machine_values(X))
