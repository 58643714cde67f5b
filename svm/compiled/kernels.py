"""The kernels. To add one, give it a row in `KERNELS` and a branch in `apply_kernel`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from svm.arrays import Floats
from svm.compiled.jit import inner
from svm.compiled.simd import exp2, full, lanes, load, maximum, store, where

LINEAR, POLY, RBF, SIGMOID = range(4)
LOG2_E = 1 / math.log(2)


class Formula(NamedTuple):
    """A kernel and its parameters, as compiled code receives them. Codes are never saved."""

    code: int
    uses_distance: bool
    gamma: float
    degree: int
    coef0: float


@dataclass(frozen=True)
class Kernel:
    """A kernel: a function of either the dot product x·z or the squared distance ‖x − z‖²."""

    code: int
    title: str
    parameters: tuple[str, ...]
    latex: str
    uses_distance: bool = False
    positive_definite: Callable[[float], bool] = lambda coef0: True
    """Given coef0: is it sure to be an inner product? If not, margin and gap mean nothing."""

    def formula(self, gamma: float, degree: int, coef0: float) -> Formula:
        return Formula(self.code, self.uses_distance, float(gamma), int(degree), float(coef0))


KERNELS = {
    "linear": Kernel(LINEAR, "Linear", (), r"x \cdot z"),
    "poly": Kernel(
        POLY,
        "Polynomial",
        ("gamma", "degree", "coef0"),
        r"(\gamma \, x \cdot z + r)^d",
        positive_definite=lambda coef0: coef0 >= 0,
    ),
    "rbf": Kernel(RBF, "RBF", ("gamma",), r"\exp(-\gamma \|x - z\|^2)", uses_distance=True),
    "sigmoid": Kernel(
        SIGMOID,
        "Sigmoid",
        ("gamma", "coef0"),
        r"\tanh(\gamma \, x \cdot z + r)",
        positive_definite=lambda coef0: False,
    ),
}


@inner
def apply_kernel(formula: Formula, values: Floats, count: int) -> None:
    """Turn the first `count` vectors of dot products or squared distances into kernel values."""
    code, _, gamma, degree, coef0 = formula
    width = lanes(values)
    if code == RBF:
        for at in range(0, count * width, width):
            store(values, at, exp2(load(values, at) * (-gamma * LOG2_E)))
    elif code == POLY:
        for at in range(0, count * width, width):
            base = load(values, at) * gamma + coef0
            power = full(values, 1.0)
            remaining = degree
            while remaining:  # by repeated squaring
                if remaining & 1:
                    power *= base
                base *= base
                remaining >>= 1
            store(values, at, power)
    elif code == SIGMOID:
        for at in range(0, count * width, width):
            x = load(values, at) * gamma + coef0
            decay = exp2(maximum(x, 0.0 - x) * (-2 * LOG2_E))
            size = (1.0 - decay) / (1.0 + decay)  # tanh |x|
            store(values, at, where(x > 0.0, size, 0.0 - size))
