"""Support vector machines on one SMO solver, as scikit-learn estimators."""

from svm.compiled.kernels import KERNELS, Kernel
from svm.dual import Machine
from svm.estimators import SVC, SVR
from svm.expansion import vote
from svm.inputs import resolve_gamma
from svm.mesh import decision_grid, machine_grid
from svm.points import kernel_matrix
from svm.runner import Progress
from svm.search import Search, grid_search
from svm.tracing import Step, trace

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
    "grid_search",
    "kernel_matrix",
    "machine_grid",
    "resolve_gamma",
    "trace",
    "vote",
]
