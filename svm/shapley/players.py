"""Which player each column belongs to."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from svm.arrays import Indices


def players_of(groups: Any, width: int, names: Sequence[Any] = ()) -> Indices:
    """Each column's player, numbered from 0. `contributions` lists the forms of `groups`."""
    if groups is None:
        return np.arange(width)
    groups = list(groups.values() if isinstance(groups, Mapping) else groups)
    if all(np.ndim(group) == 1 or isinstance(group, set | frozenset) for group in groups):
        return _from_members(groups, width, list(names))
    if len(groups) != width or not all(np.isscalar(label) for label in groups):
        raise ValueError(
            f"groups must be lists of columns, or one label for each of the {width} columns."
        )
    labels = dict.fromkeys(groups)
    ordered = sorted(labels) if all(isinstance(label, Integral) for label in labels) else labels
    numbers = {label: number for number, label in enumerate(ordered)}
    return np.array([numbers[label] for label in groups], np.intp)


def _from_members(groups: list[Any], width: int, names: list[Any]) -> Indices:
    players = np.full(width, -1, np.intp)
    for number, members in enumerate(groups):
        if not len(members):
            raise ValueError(f"Group {number} has no columns. Give it some, or leave it out.")
        for member in members:
            column = names.index(member) if isinstance(member, str) and member in names else member
            if not isinstance(column, Integral) or not 0 <= int(column) < width:
                raise ValueError(
                    f"groups names {member!r}, which is not a column. Use positions from 0 to "
                    f"{width - 1}, or a DataFrame's column names."
                )
            if players[int(column)] >= 0:
                raise ValueError(f"groups names column {member!r} twice. Put it in one group.")
            players[int(column)] = number
    (alone,) = np.nonzero(players < 0)
    players[alone] = len(groups) + np.arange(len(alone))
    return players
