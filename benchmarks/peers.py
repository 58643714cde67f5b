"""The three implementations that are timed, all with the same settings."""

import importlib.util
import logging
from typing import Any

import sklearn.svm

import svm
from benchmarks.workloads import Workload

LIBRARIES: dict[str, Any] = {"ours": svm, "LIBSVM": sklearn.svm}
if importlib.util.find_spec("sklearnex"):
    LIBRARIES["oneDAL"] = importlib.import_module("sklearnex.svm")
    logging.getLogger("sklearnex").setLevel(logging.ERROR)
else:
    print("oneDAL is not installed (pip install scikit-learn-intelex), so it is left out.")

PEERS = list(LIBRARIES)[1:]


def estimator(library: str, workload: Workload) -> Any:
    return getattr(LIBRARIES[library], workload.estimator)(**workload.parameters)


def values(model: Any, X: Any) -> Any:
    """f(x), or with several classes each pair's."""
    if not hasattr(model, "decision_function"):
        return model.predict(X)
    model.decision_function_shape, model.break_ties = "ovo", False
    return model.decision_function(X)
