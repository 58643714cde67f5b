"""The data and settings of the library's benchmarks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import datasets
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import scale

from benchmarks.measure import SHARED_DATA

Data = tuple[Any, Any]


@dataclass(frozen=True)
class Workload:
    name: str
    load: Callable[[], Data]
    parameters: dict[str, Any] = field(default_factory=dict)
    estimator: str = "SVC"

    @property
    def setting(self) -> str:
        rest = (f"{k}={v:g}" for k, v in self.parameters.items() if k != "kernel")
        kind = [] if self.estimator == "SVC" else [self.estimator]
        words = [*kind, self.parameters.get("kernel", "rbf"), *rest]
        return ", ".join(words).replace("gamma", "γ").replace("rbf", "RBF").replace("nu=", "ν=")


def available(workloads: list[Workload]) -> Iterator[tuple[Workload, Data]]:
    """Each workload with its data. Those whose file is not at hand are named and left out."""
    for workload in workloads:
        try:
            data = workload.load()
        except FileNotFoundError:
            print(f"| {workload.name} | left out: needs its file in ../shared/data |")
        else:
            yield workload, data


def moons(rows: int, noise: float = 0.3) -> Data:
    X, y = datasets.make_moons(rows, noise=noise, random_state=0)
    return scale(X), y


def generated(rows: int, features: int, classes: int = 2) -> Data:
    X, y = datasets.make_classification(
        rows, features, n_informative=10, n_classes=classes, flip_y=0.03, random_state=0
    )
    return scale(X), y


def blobs(rows: int, features: int, classes: int) -> Data:
    X, y = datasets.make_blobs(rows, features, centers=classes, cluster_std=6, random_state=0)
    return scale(X), y


def bundled(name: str) -> Data:
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return scale(X), y


def libsvm_file(name: str, standardise: bool) -> Data:
    X, y = datasets.load_svmlight_file(SHARED_DATA / name)
    return scale(X.toarray()) if standardise else X.toarray(), y


def csv_file(name: str) -> Data:
    table = pd.read_csv(SHARED_DATA / name, header=None)
    X = pd.get_dummies(table.iloc[:, :-1]).to_numpy(dtype=float)
    y = table.iloc[:, -1]
    return scale(np.ascontiguousarray(X)), (
        y.to_numpy() if y.dtype.kind in "if" else y.factorize()[0]
    )


def tf_idf(rows: int, words: int, length: int = 120) -> Data:
    """Documents of Zipf-distributed words, a few of which lean towards one of two topics."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=rows)
    frequency = np.exp(0.35 * rng.standard_normal((2, words))) / np.arange(10, words + 10)
    drawn = np.empty((rows, length), np.int32)
    for topic, weights in enumerate(frequency):
        shape = np.count_nonzero(y == topic), length
        drawn[y == topic] = rng.choice(words, shape, p=weights / weights.sum())
    starts = np.arange(0, drawn.size + 1, length, dtype=np.int32)
    counts = sparse.csr_matrix((np.ones(drawn.size), drawn.ravel(), starts), (rows, words))
    counts.sum_duplicates()
    return TfidfTransformer().fit_transform(counts), y


def _rbf(C: float, gamma: float) -> dict[str, Any]:
    return {"C": C, "gamma": gamma}


def _linear(C: float) -> dict[str, Any]:
    return {"kernel": "linear", "C": C}


POLY = {"kernel": "poly", "C": 1, "gamma": 0.05, "coef0": 1}
SIGMOID = {"kernel": "sigmoid", "C": 1, "gamma": 0.01}

FITS = [
    Workload("moons 20", lambda: moons(20), _rbf(10, 1)),
    Workload("moons 200", lambda: moons(200), _rbf(10, 1)),
    Workload("iris", lambda: bundled("iris"), {"C": 10}),
    Workload("breast cancer", lambda: bundled("breast_cancer"), {"C": 10}),
    Workload("moons 2,000", lambda: moons(2000), _rbf(10, 1)),
    Workload("moons 2,000", lambda: moons(2000), _rbf(1000, 1)),
    Workload("moons 20,000", lambda: moons(20_000), _rbf(10, 1)),
    Workload("moons 2,000", lambda: moons(2000), _linear(100)),
    Workload("generated 2,000 × 20", lambda: generated(2000, 20), _linear(10)),
    Workload("generated 5,000 × 20", lambda: generated(5000, 20), _rbf(10, 0.05)),
    Workload("generated 10,000 × 100", lambda: generated(10_000, 100), _rbf(1, 0.01)),
    Workload("digits, ten classes", lambda: bundled("digits"), {"C": 10}),
    Workload("svmguide1", lambda: libsvm_file("svmguide1", True), _rbf(2, 0.25)),
    Workload("magic04", lambda: csv_file("magic04.data"), _rbf(10, 0.1)),
    Workload("a9a, dense", lambda: libsvm_file("a9a", False), _rbf(1, 0.05)),
    Workload("abalone", lambda: csv_file("abalone.csv"), _rbf(10, 0.1), "SVR"),
    Workload("generated 5,000 × 20", lambda: generated(5000, 20), POLY),
    Workload("generated 5,000 × 20", lambda: generated(5000, 20), SIGMOID),
    Workload("TF-IDF 4,000 × 50,000", lambda: tf_idf(4000, 50_000), _linear(1)),
    Workload("TF-IDF 4,000 × 50,000", lambda: tf_idf(4000, 50_000), _rbf(10, 1)),
]

SHAPES = [
    Workload("moons 3,000 × 1", lambda: (moons(3000)[0][:, 1:], moons(3000)[1])),
    Workload("clean moons 100,000", lambda: moons(100_000, noise=0.1), _rbf(10, 2)),
    Workload("moons 5,000", lambda: moons(5000), _rbf(1, 100)),
    Workload("generated 700 × 30", lambda: generated(700, 30)),
    Workload("generated 2,000 × 1,000", lambda: generated(2000, 1000)),
    Workload("generated 2,000 × 200", lambda: generated(2000, 200), _linear(0.1)),
    Workload("generated 3,000 × 50, five classes", lambda: generated(3000, 50, 5), {"C": 10}),
    Workload("blobs 5,200 × 16, 26 classes", lambda: blobs(5200, 16, 26), {"C": 10}),
    Workload("digits, ten classes", lambda: bundled("digits"), _linear(1)),
]

LINEAR = [
    Workload("generated 10,000 × 20", lambda: generated(10_000, 20), _linear(1)),
    Workload("magic04", lambda: csv_file("magic04.data"), _linear(1)),
    Workload("a9a, dense", lambda: libsvm_file("a9a", False), _linear(1)),
    Workload("moons 50,000", lambda: moons(50_000), _linear(1)),
    Workload("generated 100,000 × 20", lambda: generated(100_000, 20), _linear(1)),
    Workload("generated 100,000 × 20", lambda: generated(100_000, 20), _linear(100)),
    Workload("generated 100,000 × 100", lambda: generated(100_000, 100), _linear(1)),
    Workload("blobs 100,000 × 50", lambda: blobs(100_000, 50, 2), _linear(1)),
    Workload("generated 1,000,000 × 20", lambda: generated(1_000_000, 20), _linear(1)),
    Workload("TF-IDF 100,000 × 50,000", lambda: tf_idf(100_000, 50_000), _linear(1)),
    Workload("short TF-IDF 100,000 × 50,000", lambda: tf_idf(100_000, 50_000, 20), _linear(1)),
]

NU_FITS = [
    Workload("moons 2,000", lambda: moons(2000), {"nu": 0.5}, "NuSVC"),
    Workload("moons 5,000", lambda: moons(5000), {"nu": 0.5, "kernel": "linear"}, "NuSVC"),
    Workload("generated 5,000 × 20", lambda: generated(5000, 20), {"nu": 0.3}, "NuSVC"),
    Workload("digits, ten classes", lambda: bundled("digits"), {"nu": 0.2}, "NuSVC"),
    Workload("magic04", lambda: csv_file("magic04.data"), {"nu": 0.4}, "NuSVC"),
    Workload("TF-IDF 2,000 × 50,000", lambda: tf_idf(2000, 50_000), {"nu": 0.5}, "NuSVC"),
    Workload("abalone", lambda: csv_file("abalone.csv"), {"nu": 0.5, "C": 10}, "NuSVR"),
    Workload("abalone", lambda: csv_file("abalone.csv"), {"kernel": "linear"}, "NuSVR"),
    Workload("generated 5,000 × 20", lambda: generated(5000, 20), {"nu": 0.3}, "NuSVR"),
    Workload("moons 5,000", lambda: moons(5000), {"nu": 0.5}, "OneClassSVM"),
    Workload("generated 5,000 × 20", lambda: generated(5000, 20), {"nu": 0.1}, "OneClassSVM"),
    Workload("magic04", lambda: csv_file("magic04.data"), {"nu": 0.05}, "OneClassSVM"),
]

MANY_CLASSES = [
    Workload("blobs 5,000 × 16, 50 classes", lambda: blobs(5000, 16, 50)),
    Workload("blobs 2,000 × 16, 100 classes", lambda: blobs(2000, 16, 100)),
    Workload("blobs 500 × 4, 100 classes", lambda: blobs(500, 4, 100)),
    Workload("blobs 2,000 × 16, 100 classes", lambda: blobs(2000, 16, 100), _linear(1)),
]

PREDICTIONS = [
    Workload("moons 200", lambda: moons(200), _rbf(10, 1)),
    Workload("moons 2,000", lambda: moons(2000), _rbf(10, 1)),
    Workload("generated 2,000 × 20", lambda: generated(2000, 20), _linear(1)),
    Workload("generated 5,000 × 20", lambda: generated(5000, 20), _rbf(10, 0.05)),
    Workload("generated 5,000 × 20", lambda: generated(5000, 20), POLY),
    Workload("generated 2,000 × 20", lambda: generated(2000, 20), SIGMOID),
    Workload("generated 2,000 × 100", lambda: generated(2000, 100), _rbf(1, 0.01)),
    Workload("generated 1,000 × 500", lambda: generated(1000, 500), {"C": 1}),
    Workload("digits, ten classes", lambda: bundled("digits"), {"C": 10}),
    Workload("abalone", lambda: csv_file("abalone.csv"), _rbf(10, 0.1), "SVR"),
    Workload("TF-IDF 500 × 50,000", lambda: tf_idf(500, 50_000), _rbf(10, 1)),
]

MESHES = [
    Workload("moons 200", lambda: moons(200), _rbf(10, 1)),
    Workload("moons 2,000", lambda: moons(2000), _rbf(10, 1)),
    Workload("moons 200", lambda: moons(200), _linear(1)),
    Workload("slice of generated 1,000 × 20", lambda: generated(1000, 20), _rbf(10, 0.05)),
    Workload("moons 200", lambda: moons(200), {"kernel": "poly", "coef0": 1}),
]

LARGE = [
    Workload("moons 100,000", lambda: moons(100_000), _rbf(1, 1)),
    Workload("generated 100,000 × 20", lambda: generated(100_000, 20), {"cache_size": 50}),
    Workload("TF-IDF 10,000 × 50,000", lambda: tf_idf(10_000, 50_000), _rbf(10, 1)),
]
