"""Support vector machines on one SMO solver, as scikit-learn estimators."""

from svm.base import BaseSVM
from svm.compiled.kernels import KERNELS, Kernel
from svm.dual import Machine
from svm.estimators import SVC, SVR, fit_one_vs_rest
from svm.expansion import vote
from svm.inputs import can_warm_start, resolve_gamma, target_scale
from svm.kernel_values import kernel_matrix
from svm.mesh import decision_grid, machine_grid
from svm.nu_estimators import NuSVC, NuSVR, OneClassSVM, largest_nu
from svm.runner import Progress
from svm.search import Search, grid_search
from svm.search.scores import r_squared
from svm.shapley import EstimateWarning, Explanation, contributions, explain
from svm.tracing import Step, model_at, trace

__all__ = [
    "KERNELS",
    "SVC",
    "SVR",
    "BaseSVM",
    "EstimateWarning",
    "Explanation",
    "Kernel",
    "Machine",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "Progress",
    "Search",
    "Step",
    "can_warm_start",
    "contributions",
    "decision_grid",
    "explain",
    "fit_one_vs_rest",
    "grid_search",
    "kernel_matrix",
    "largest_nu",
    "machine_grid",
    "model_at",
    "r_squared",
    "resolve_gamma",
    "target_scale",
    "trace",
    "vote",
]
