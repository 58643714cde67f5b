"""How many Gauss–Legendre nodes the RBF kernel's Shapley integral needs.

With d players the integrand is a polynomial of degree d − 1, so ⌈d/2⌉ nodes are exact. Far fewer
are exact to rounding. On the Bernstein ellipse of radius exp(η), a factor t·a + (1 − t)·b with a
and b in [0, 1] is at most 1 + |a − b|(cosh η − 1)/2 in size. The product is therefore at most
M = exp(D(cosh η − 1)/2), where D = Σ|a − b|, and n nodes miss its integral over [0, 1] by at most
(32/15)·M·exp(−2nη)/(1 − exp(−2η)). With γ = "scale", D is a few units however wide the data is.
"""

import math
from functools import cache

import numpy as np
from scipy.special import roots_legendre

from svm.shapley.loops import Rules

ERROR = 1e-15


@cache
def _rules(most: int) -> Rules:
    sizes = [2]
    while _reach(sizes[-1]) < most:
        sizes.append(sizes[-1] + 2 * max(1, sizes[-1] // 8))
    nodes, weights = np.hstack([np.array(roots_legendre(n))[:, n // 2 :] for n in sizes])
    starts = np.cumsum([0, *sizes], dtype=np.intp) // 2
    return Rules(nodes.copy(), weights.copy(), starts, np.array([_reach(n) for n in sizes]))


def rules_for(players: int) -> Rules:
    """Rules up to one that serves for any values of so many players, since D ≤ players."""
    return _rules(2 ** players.bit_length())


def _reach(nodes: int) -> float:
    """The largest D at which so many nodes are sure to be within `ERROR`."""
    eta = np.geomspace(1e-3, 20, 400)
    log_bound = math.log(ERROR * 15 / 32) + 2 * nodes * eta + np.log1p(-np.exp(-2 * eta))
    return float(np.max(2 * log_bound / (np.cosh(eta) - 1)))
