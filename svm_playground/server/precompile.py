"""Fill numba's disk cache with what the first picture did not need.

The server runs this in a process of its own, because compiling holds the GIL and would stall pages.
"""

import os
from typing import Any

import numpy as np
from scipy import sparse

import svm


def main() -> None:
    random = np.random.default_rng(0)
    X = random.normal(size=(2_000, 4))
    y = X[:, 0] + random.normal(size=len(X)) > 0
    wide = sparse.random_array((len(X), 5_000), density=0.002, format="csr", rng=random)
    svm.grid_search(svm.SVC(), X[:100], y[:100], {"C": [1, 10]})
    list(svm.trace(svm.SVC(), X[:20], y[:20]))
    svm.contributions(svm.SVC().fit(X[:100], y[:100]), X[:1], X[:2])
    tables: list[Any] = [X, wide]
    for data in tables:
        svm.SVC().fit(data[:600], np.arange(600) % 4).predict(data[:1])
        for kernel in ("rbf", "linear", "poly"):
            for rows in (100, len(X)):
                svm.SVC(kernel=kernel).fit(data[:rows], y[:rows]).decision_function(data)
    svm.NuSVC().fit(X, y)
    svm.NuSVC().fit(wide, y)
    svm.SVC(kernel="linear").fit(sparse.csr_array(X), y)
    svm.grid_search(svm.SVR(), X, X[:, 0], {"C": [1, 10]}, cv=2)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    main()
