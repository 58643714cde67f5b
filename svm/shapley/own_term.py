"""A model as one of its training rows meets it: without the row's vote for itself."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np

from svm.arrays import is_sparse


def without_own_term(model: Any, row: int) -> Any:
    """A copy of one of our SVMs whose f(x) lacks the term β·K(training row `row`, x).

    It is for evaluating and explaining: its other attributes are those of the whole model.
    """
    (found,) = np.nonzero(model.support_ == row)
    if not len(found):
        return model
    expansion, groups = model._expansion, []
    beta = np.zeros(len(expansion.intercepts))
    for group in expansion.groups:
        is_own = group.vectors == found[0]
        beta[group.machines] += group.beta @ is_own
        groups.append(replace(group, beta=group.beta * ~is_own))
    w, vector = expansion.w, expansion.vectors[found]
    if w is not None:
        w = w - beta[:, None] * (vector.toarray() if is_sparse(vector) else vector)
    model = copy.copy(model)
    model._expansion = replace(expansion, groups=tuple(groups), w=w)
    return model
