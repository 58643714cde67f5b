"""The quick way through a fold: kernel work is done once, and shared by every cell that can."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from svm.arrays import Floats, Matrix, aligned, as_matrix, is_sparse, padded
from svm.compiled.kernel_tiles import gather
from svm.compiled.kernels import KERNELS, LINEAR, Formula
from svm.compiled.newton import new_newton_budget
from svm.dual import Dual
from svm.estimators import SVC, SVR
from svm.expansion import vote
from svm.inputs import can_warm_start, is_clean, resolve_gamma
from svm.kernel_values import SourcePoints
from svm.runner import Runner
from svm.search import path
from svm.search.fold import Fold, Outcome, Params, svm_in

SHARED = {"C", "epsilon", "gamma", "kernel", "degree", "coef0"}
MATRICES_PER_TASK = 1.4  # a task holds one kernel matrix and a copy of part of it
MAX_SECONDS = 20.0  # seconds on one cell, after which an ordinary fit takes over


def can_share(model: Any, cells: Sequence[Params]) -> bool:
    """Whether these cells are all ordinary fits that differ in kernel, C and ε alone."""
    svm = svm_in(model)
    if not isinstance(svm, SVC | SVR) or svm.max_iter >= 0:
        return False
    return all(
        cell.keys() <= SHARED
        and cell.get("kernel", svm.kernel) in list(KERNELS)
        and cell.get("C", svm.C) < np.inf
        for cell in cells
    )


def megabytes(fold: Fold) -> float:
    """The size of one kernel matrix, from training rows to training and test rows."""
    return len(fold.y) * (len(fold.y) + len(fold.y_test)) * 8 / 2**20


class SharedKernelFold:
    """A fold whose cells share kernel matrices; if `keeps`, also their products or distances."""

    def __init__(self, fold: Fold, cells: Sequence[Params], keeps: bool) -> None:
        self.fold, self.keeps = fold, keeps
        svm = svm_in(fold.model)
        self.defaults = {name: getattr(svm, name, 0.0) for name in SHARED}
        self.tol, self.max_seconds = svm.tol, min(MAX_SECONDS, (svm.time_limit or np.inf) / 2)
        unit = type(svm)(**vars(svm) | {"C": 1.0, "gamma": 1.0})
        Z, self.duals = unit._prepare(fold.Z, fold.y, None)
        self.classes: Any = getattr(unit, "classes_", ())
        self.votes = len(self.duals) > 1 and svm is fold.model
        if len(self.duals) > 1 and not self.votes:  # one-vs-rest
            self.duals = [unit._prepare(Z, fold.y == own, None)[1][0] for own in self.classes]
        self.points = _stacked(Z, fold.Z_test)
        gammas = {cell.get("gamma", svm.gamma) for cell in cells}
        self.gammas = {gamma: resolve_gamma(gamma, Z) for gamma in gammas}
        self._products: dict[tuple[bool, bool], Floats] = {}
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_products": {}, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def fit_each(self, cells: Sequence[Params], poll: Callable[..., None]) -> list[Outcome]:
        """As `Fold.fit_each`, which gets cells that are slow, imprecise or need a cold start."""
        outcomes: list[Outcome] = []
        tables = [_initial_table(dual) for dual in self.duals]
        for formula, run in groupby(cells, self._formula):
            same_kernel = list(run)
            if not can_warm_start(self._value(same_kernel[0], "kernel"), formula.coef0):
                outcomes += self.fold.fit_each(same_kernel, poll)
                continue
            K = self._kernel(formula, poll)
            for epsilon, group in groupby(same_kernel, lambda cell: self._value(cell, "epsilon")):
                rising = list(group)
                Cs = np.array([self._value(cell, "C") for cell in rising], float)
                solved = list(self._solve_machines(K, tables, Cs, float(epsilon), poll))
                if unsolved := rising[len(solved) :]:
                    tables = [_initial_table(dual) for dual in self.duals]
                outcomes += solved + (self.fold.fit_each(unsolved, poll) if unsolved else [])
            del K
        return outcomes

    def _value(self, cell: Params, name: str) -> Any:
        return cell.get(name, self.defaults[name])

    def _formula(self, cell: Params) -> Formula:
        cell = self.defaults | cell
        gamma = 1.0 if cell["kernel"] == "linear" else self.gammas[cell["gamma"]]
        return KERNELS[cell["kernel"]].formula(gamma, cell["degree"], cell["coef0"])

    def _kernel(self, formula: Formula, poll: Callable[..., None]) -> Floats:
        kind = formula.uses_distance, formula.code == LINEAR
        if self.keeps:
            with self._lock:
                if kind not in self._products:
                    self._products = {kind: self._compute_products(*kind, poll)}
                products = self._products[kind]
        else:
            products = self._compute_products(*kind, poll)
        K = aligned(products.shape, np.float64, np.empty) if self.keeps else products
        path.to_kernel(formula, products, K)
        return K

    def _compute_products(
        self, distances: bool, is_linear: bool, poll: Callable[..., None]
    ) -> Floats:
        """Squared distances or dot products. A linear model is the same about any origin."""
        X = self.points
        X = X - X.mean(axis=0) if is_linear and not is_sparse(X) else X
        sources = SourcePoints(X, Formula(LINEAR, distances, max(self.gammas.values()), 1, 0.0))
        rows, columns = np.arange(len(self.fold.y)), np.arange(X.shape[0])
        out = aligned((len(rows), padded(len(columns))), np.float64, np.empty)
        sources.fill(rows, sources.points, columns, out, rows, Runner(1, progress=poll))
        return out

    def _solve_machines(
        self,
        K: Floats,
        tables: list[Floats],
        Cs: Floats,
        epsilon: float,
        poll: Callable[..., None],
    ) -> Iterator[Outcome]:
        """The outcomes for the first few `Cs`: those for which every machine was solved."""
        fold, count = self.fold, len(Cs)
        tests = np.arange(len(fold.y), len(fold.y) + len(fold.y_test))
        values = np.empty((len(tables), len(Cs), len(tests)))
        support = np.zeros((len(Cs), len(K)))
        for dual, table, own_values in zip(self.duals, tables, values, strict=True):
            rows, block = dual.rows, K
            if len(rows) < len(K):
                block = aligned((len(rows), padded(len(rows) + len(tests))), np.float64, np.empty)
                gather(K, rows, np.concatenate([rows, tests]), block, np.arange(len(rows)))
            sizes = np.zeros((len(Cs), len(rows)))
            count = self._solve_machine(block, table, Cs[:count], epsilon, own_values, sizes, poll)
            support[:, rows] += sizes
            if not count:
                return iter(())
        f = np.moveaxis(values[:, :count], 0, 2)
        f = vote(f, len(self.classes)) if self.votes else f if len(tables) > 1 else f[..., 0]
        assert fold.metric
        scores = fold.metric(fold.y_test, self.classes, f).tolist()
        return map(Outcome, scores, (support > 0).sum(axis=1).tolist(), [True] * count)

    def _solve_machine(
        self,
        K: Floats,
        table: Floats,
        Cs: Floats,
        epsilon: float,
        values: Floats,
        sizes: Floats,
        poll: Callable[..., None],
    ) -> int:
        """How many of `Cs` were solved. `table` is left at the first solution, for reuse."""
        K_beta, newton_budget, cell, spent = np.zeros(K.shape[1]), new_newton_budget(), 0, 0.0
        while cell < len(Cs):
            poll()  # which may wait for other work, so its time does not count
            began = time.perf_counter()
            reached = path.solve_path(
                K, table, K_beta, Cs, cell, epsilon, self.tol, newton_budget, values, sizes
            )
            spent = spent + time.perf_counter() - began if reached == cell else 0.0
            if reached == path.IMPRECISE or spent > self.max_seconds:
                break
            cell = reached
        table[path.BETA], table[path.SUMMED], table[path.PRESENT_C] = table[path.FIRST], 0.0, Cs[0]
        bounds = table[path.LOWER : path.WEIGHT]
        bounds[:] = np.sign(bounds) * (Cs[0] * table[path.WEIGHT])
        return cell


def _initial_table(dual: Dual) -> Floats:
    """The state of `path.solve_path` at β = 0, from a dual with C = 1."""
    zeros = np.zeros(len(dual.rows))
    return np.array(
        [zeros, dual.lower, dual.upper, dual.bound, dual.target, zeros, zeros, zeros + 1]
    )


def _stacked(Z: Matrix, Z_test: Any) -> Matrix:
    if not is_clean(Z_test):
        Z_test = as_matrix(check_array(Z_test, accept_sparse="csr", dtype=np.float64))
    if is_sparse(Z) or is_sparse(Z_test):
        return as_matrix(sparse.vstack([sparse.csr_array(Z), sparse.csr_array(Z_test)]))
    return np.vstack([Z, Z_test])
