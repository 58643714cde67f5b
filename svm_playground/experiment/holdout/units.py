"""Hold out whole units, such as groups or sets of identical rows.

The exported script copies these functions, so they use NumPy and pandas alone.
"""

from typing import Any

import numpy as np
import pandas as pd


def copy_numbers(X: Any, y: Any) -> Any:
    """A number for each row, shared by the rows that are identical to it."""
    if hasattr(X, "tocsr"):  # a row of a sparse matrix is known by two random sums
        X = X @ np.random.default_rng(0).random((X.shape[1], 2))
    hashes = pd.util.hash_pandas_object(pd.DataFrame(X).set_index(np.asarray(y)))
    return pd.factorize(hashes)[0]


def group_numbers(values: Any) -> Any:
    """A number for each row's group. A row without a value is a group of its own."""
    numbers = pd.factorize(pd.Series(values))[0]
    return pd.factorize(np.where(numbers < 0, -1 - np.arange(len(numbers)), numbers))[0]


def moment_numbers(values: Any) -> Any:
    """Each row's moment, from 0 for the earliest. Rows without one count as the earliest."""
    if values.dtype.kind not in "ifM":  # such as 2024-9 and 2024-10
        values = values.str.replace(r"\d+", lambda match: match[0].zfill(9), regex=True)
    return np.maximum(pd.factorize(values, sort=True)[0], 0)


def unit_strata(units: Any, classes: Any) -> Any:
    """For each unit, the rarest class in it; or 0 for all, if no two units then share a stratum."""
    codes = pd.factorize(classes)[0]
    rarity = np.bincount(codes).argsort(kind="stable").argsort()
    rarest = pd.Series(rarity[codes]).groupby(units).min()
    return np.zeros(len(rarest), int) if rarest.is_unique else rarest.to_numpy()


def in_held_out_unit(units: Any, classes: Any, share: float, seed: int) -> Any:
    """Whether each row is held out: whole units, about `share` of each stratum, never all."""
    strata, sizes, held = unit_strata(units, classes), np.bincount(units), []
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    for stratum in np.unique(strata):
        members = shuffled[strata[shuffled] == stratum]
        wanted = share * sizes[members].sum()
        members = members[np.argsort(sizes[members] > 2 * wanted, kind="stable")]  # huge ones last
        if len(members) > 1:
            last = np.abs(np.cumsum(sizes[members[:-1]]) - wanted).argmin()
            held.extend(members[: last + 1])
    return np.isin(units, held)
