from types import SimpleNamespace

import clarabel
import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_moons
from sklearn.preprocessing import scale


@pytest.fixture
def moons():
    X, y = make_moons(200, noise=0.15, random_state=42)
    return scale(X), y


def solve_qp(P, q, A, b, equalities=0):
    """Minimise ½xᵀPx + qᵀx; the first rows of Ax ≤ b hold with equality."""
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    cones = [clarabel.ZeroConeT(equalities), clarabel.NonnegativeConeT(len(b) - equalities)]
    P, A = sparse.csc_matrix(sparse.triu(P)), sparse.csc_matrix(A)
    solution = clarabel.DefaultSolver(P, q, A, b, cones, settings).solve()
    assert "Solved" in str(solution.status)
    return np.array(solution.x), solution.obj_val


def best_dual(K, y, bound, epsilon=None):
    """The optimum of the dual. y is ±1, or the target if `epsilon` is given."""
    if epsilon is None:
        sign, reward = y, np.ones(len(y))
    else:
        sign, reward = np.repeat([1.0, -1.0], len(y)), np.r_[y, -y] - epsilon
        K, bound = np.tile(K, (2, 2)), np.tile(bound, 2)
    eye = sparse.eye(len(sign))
    A, b = sparse.vstack([sign[None], -eye, eye]), np.r_[0, 0 * bound, bound]
    return -solve_qp(K * np.outer(sign, sign), -reward, A, b, equalities=1)[1]


def best_nu_dual(K, sign, reward, bound, total):
    """The α ≥ 0 that is optimal when each sign's variables sum to `total`."""
    eye, sums = sparse.eye(len(sign)), np.array([sign == side for side in np.unique(sign)], float)
    A, b = sparse.vstack([sums, -eye, eye]), np.r_[[total] * len(sums), 0 * bound, bound]
    return solve_qp(K * np.outer(sign, sign), -reward, A, b, equalities=len(sums))[0]


def best_line(X, y, C):
    """The optimum of the linear primal, for y = ±1. Columns are rescaled for Clarabel's sake."""
    X = X - X.mean(axis=0)
    unit = np.maximum(np.abs(X).max(axis=0), 1)
    count, eye = len(y), sparse.eye(len(y))
    P = sparse.diags(np.r_[1 / unit**2 / C, np.zeros(1 + count)])
    margins = -y[:, None] * np.c_[X / unit, np.ones(count)]
    A = sparse.bmat([[margins, -eye], [None, -eye]])
    q = np.r_[np.zeros(len(unit) + 1), np.ones(count)]
    return C * solve_qp(P, q, A, np.r_[-np.ones(count), np.zeros(count)])[1]


@pytest.fixture(scope="session")
def oracle():
    """Clarabel, an interior-point solver that shares nothing with SMO."""
    return SimpleNamespace(best_dual=best_dual, best_nu_dual=best_nu_dual, best_line=best_line)


@pytest.fixture(scope="session")
def violation():
    """The worst KKT violation of a two-class SVC, from its public attributes and a plain K."""

    def measure(model, K, y):
        beta, sign = np.zeros(len(y)), np.where(y == model.classes_[1], 1.0, -1.0)
        beta[model.support_] = model.dual_coef_[0]
        assert abs(beta.sum()) <= 1e-10 * np.abs(beta).sum()
        assert ((beta * sign >= 0) & (beta * sign <= model.C)).all()
        gradient = sign - K @ beta
        can_rise = beta < np.where(sign > 0, model.C, 0)
        can_fall = beta > np.where(sign > 0, 0, -model.C)
        return gradient[can_rise].max() - gradient[can_fall].min()

    return measure
