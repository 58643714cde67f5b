"""Support vector machines on one SMO solver, as scikit-learn estimators."""

from svm.compiled.kernels import KERNELS, Kernel
from svm.dual import Machine
from svm.estimators import SVC, SVR, fit_one_vs_rest
from svm.expansion import vote
from svm.inputs import resolve_gamma, target_scale
from svm.kernel_values import kernel_matrix
from svm.mesh import decision_grid, machine_grid
from svm.runner import Progress
from svm.search import Search, grid_search
from svm.search.scores import r_squared
from svm.tracing import Step, model_at, trace

__all__ = [
    "KERNELS",
    "SVC",
    "SVR",
    "Kernel",
    "Machine",
    "Progress",
    "Search",
    "Step",
    "decision_grid",
    "fit_one_vs_rest",
    "grid_search",
    "kernel_matrix",
    "machine_grid",
    "model_at",
    "r_squared",
    "resolve_gamma",
    "target_scale",
    "trace",
    "vote",
]
