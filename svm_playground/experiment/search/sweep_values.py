"""Round values for a sweep, over the range in which something happens."""

import math
from dataclasses import replace
from typing import cast

import numpy as np

from svm_playground.experiment import estimators
from svm_playground.experiment.split import Split
from svm_playground.settings import KINDS, Settings
from svm_playground.settings.fields import Number

MAX_VALUES = 40
MANY_ROWS = 2_000  # past this, or with many classes, a sweep takes fewer values
MANY_CLASSES = 6
DECADES = ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))
EVENLY_SPACED = ("epsilon", "nu")

Values = tuple[float, ...]


def values_of(name: str, settings: Settings, split: Split) -> tuple[Values, Values]:
    """Every value, rising, and those that get a small plot."""
    limits = cast(Number, KINDS[name])
    typed = tuple(value for value in settings.stills if limits.low <= value <= limits.high)
    is_heavy = len(split.train) > MANY_ROWS or len(split.classes) > MANY_CLASSES
    most = MAX_VALUES // 3 if is_heavy else MAX_VALUES
    if name == "epsilon":
        spread = float(np.std(split.reference.data.y)) or 1.0
        unit = 10.0 ** round(math.log10(spread))
        stills = typed or tuple(share * unit for share in (0.05, 0.1, 0.5, 1))
        values = _even(max(1.2 * spread, *stills), most)
    elif name == "nu":
        largest = estimators.largest_nu(settings, split)
        shares = (0.02, 0.05, 0.2, 0.5) if split.task == "outliers" else (0.1, 0.3, 0.5, 0.8)
        stills = typed or tuple(float(f"{share * largest:.2g}") for share in shares)
        values = tuple(value for value in _even(largest, most) if value < 0.99 * largest)
    else:
        low, high, shown = -2, 3, (-2, 0, 1, 3)
        if name == "gamma":
            scale = estimators.gamma_of(replace(settings, gamma="scale"), split)
            at = min(max(round(math.log10(scale)), -9), 7)
            low, high = at - 3, at + (2 if settings.kernel == "rbf" else 1)
            shown = (at - 2, at - 1, at, high)
        stills = typed or tuple(10.0**power for power in shown)
        low = min(low, math.floor(math.log10(stills[0])))
        values = _by_decade(low, max(high, math.ceil(math.log10(stills[-1]))), most)
    stills = tuple(map(_tidy, stills))
    every = {*map(_tidy, values), *stills}
    return tuple(sorted(value for value in every if limits.low <= value <= limits.high)), stills


def _even(top: float, most: int) -> Values:
    """From 0 to `top`."""
    steps = (lead * 10.0 ** math.floor(math.log10(top / most)) for lead in (1, 2, 5, 10))
    step = next(step for step in steps if top / step <= most)
    return tuple(k * step for k in range(int(top / step) + 1))


def _by_decade(low: int, high: int, most: int) -> Values:
    leads = next((each for each in DECADES if len(each) * (high - low) < most), (1,))
    return *(lead * 10.0**power for power in range(low, high) for lead in leads), 10.0**high


def _tidy(value: float) -> float:
    return float(f"{value:.12g}")
