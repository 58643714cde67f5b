"""A script that repeats a result with pandas and scikit-learn alone.

Text from users enters it only through `repr`, and never in a comment.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn import svm as libsvm
from sklearn.base import clone, is_classifier
from sklearn.multiclass import OneVsRestClassifier

import svm
from svm_playground.experiment.arrays import Estimator
from svm_playground.experiment.result import Result
from svm_playground.experiment.split import Split
from svm_playground.experiment.split_code import split_code
from svm_playground.settings import UPLOAD, Settings
from svm_playground.tables import ODD, TOYS, Dataset, code_of, reading_code

HEADER = '"""An SVM from SVM Playground. It needs pandas 3 and scikit-learn."""'
OWN_KERNEL = {  # the factor K(x, x), given γ, coef0 and the degree
    "rbf": "",
    "linear": " * norms",
    "poly": " * ({0!r} * norms + {1!r}) ** {2}",
    "sigmoid": " * np.tanh({0!r} * norms + {1!r})",
}
IMPORT = re.compile(r"^((?:import|from) .*)\n", re.MULTILINE)


def script_of(result: Result, paths: Sequence[str] = (), refitted: Result | None = None) -> str:
    """`paths` say where the training and test files are; by default, in the working folder.

    `refitted` is the same model on all rows, which the script then ends by fitting.
    """
    settings, split = result.settings, result.split
    if refitted and settings.is_edited:
        return script_of(refitted)
    toy = TOYS.get(settings.data)
    parts = [
        [toy.code(settings.size, settings.noise, settings.seed)]
        if toy
        else _files(settings, split, paths),
        *_training(result),
        _odd_rows(result) if split.task == "outliers" else _scores(result),
    ]
    if refitted:
        parts += [["# The score is known, so the model is fitted again with no rows held out."]]
        parts += _training(refitted)
    body = "\n\n".join("\n".join(lines) for lines in parts) + "\n"
    imports = _merged({"import numpy as np", *IMPORT.findall(body)})
    body = re.sub(r"\n{3,}", "\n\n", IMPORT.sub("", body)).strip()
    return "\n".join([HEADER, "", *imports, "", body, ""])


def _merged(imports: set[str]) -> list[str]:
    """One line for each module."""
    names = defaultdict(list)
    for line in sorted(imports, key=lambda line: (line.startswith("from"), line)):
        start, _, name = line.partition(" import ")
        names[start].append(name)
    return [f"{start} import {', '.join(n)}" if any(n) else start for start, n in names.items()]


def _files(settings: Settings, split: Split, paths: Sequence[str]) -> list[str]:
    def reading(data: Dataset, constant: str) -> str:
        assert data.table and data.plan
        return reading_code(
            data.table,
            data.plan,
            constant,
            [split.rule.column] if data is split.source.data else (),
        )

    data, test = split.source.data, split.source.test
    paths = paths or [part.name for part in (data, test) if part]
    lines = [f"FILE = {paths[0]!r}"] if settings.data == UPLOAD else []
    if test:
        lines += [f"TEST_FILE = {paths[1]!r}", reading(test, "TEST_FILE"), "X_test, y_test = X, y"]
    return [*lines, reading(data, "FILE")]


def _training(result: Result) -> list[list[str]]:
    settings, split = result.settings, result.split
    return [
        split_code(settings, split),
        _assignment("prepare", clone(split.preparer)),
        _edits(settings, split) if split.train is not split.reference else [],
        _fit(result),
    ]


def _edits(settings: Settings, split: Split) -> list[str]:
    placed = {
        p.id: ([p.x], p.y) if split.is_regression else ([p.x, p.y], p.label)
        for p in settings.placed
    }
    held = code_of(split.test.data.rows.tolist() if split.test else []).expression
    return [
        "from sklearn.frozen import FrozenEstimator",
        "# Points edited by hand. The scaling stays that of the generated points.",
        "prepare = FrozenEstimator(prepare.fit(X[train]))",
        f"removed = {code_of(sorted(settings.removed)).expression}",
        "points = {n: (X[n], y[n]) for n in range(len(y)) if n not in removed}",
        f"points |= {code_of(placed).expression}",
        "X, y = map(np.array, zip(*points.values()))",
        f"test = np.isin(list(points), {held})",
        "train = ~test",
    ]


def _fit(result: Result) -> list[str]:
    split = result.split
    rows = "X.iloc" if hasattr(split.train.data.X, "iloc") else "X"
    lines = ["from sklearn.pipeline import make_pipeline"]
    if result.kind.has_kernel and split.target_scale != 1:
        lines.append("# C and tol are multiplied by the target's standard deviation, which is the")
        lines.append("# same as standardising the target.")
    if result.stop_reason:
        lines.append("# The app's fit was unfinished, so this may take long and score otherwise.")
    if result.settings.is_hard(split.task):
        lines.append("from math import inf")
    lines += _assignment("svm", _in_scikit_learn(clone(result.model), len(split.classes)))
    lines += ["", f"X_train, y_train = {rows}[train], y[train]"]
    if split.test and not split.source.test:
        lines.append(f"X_test, y_test = {rows}[test], y[test]")
    if not result.threshold:
        return [*lines, "model = make_pipeline(prepare, svm).fit(X_train, y_train)"]
    return [
        *lines,
        "from sklearn.model_selection import FixedThresholdClassifier",
        "model = FixedThresholdClassifier(",
        "    make_pipeline(prepare, svm),",
        f"    threshold={float(result.threshold)!r},  # on f(x), in place of 0",
        "    response_method='decision_function',",
        ").fit(X_train, y_train)",
    ]


def _in_scikit_learn(model: Estimator, n_classes: int) -> Estimator:
    if isinstance(model, OneVsRestClassifier):
        return OneVsRestClassifier(_in_scikit_learn(model.estimator, 2))
    if not isinstance(model, svm.BaseSVM):
        return model
    given, theirs = model.get_params(), getattr(libsvm, type(model).__name__)()
    names = {"kernel", "C", "nu", "epsilon", "class_weight", "tol"}
    names |= set(svm.KERNELS[given["kernel"]].parameters)
    parameters = {name: given[name] for name in names & set(given) & set(theirs.get_params())}
    if isinstance(weights := parameters.get("class_weight"), dict):  # an edited toy's are numbers
        parameters["class_weight"] = {int(label): float(w) for label, w in weights.items()}
    if is_classifier(theirs):
        parameters["break_ties"] = n_classes > 2
    return theirs.set_params(**parameters)


def _odd_rows(result: Result) -> list[str]:
    model, count = result.model, np.count_nonzero(result.train.predicted == ODD)
    own = OWN_KERNEL[model.kernel].format(float(model.gamma_), model.coef0, model.degree)
    return [
        "from scipy.sparse import csr_matrix",
        "# An odd row supports itself, so training rows are ranked without their own term.",
        *(["norms = csr_matrix(svm.support_vectors_).power(2).sum(axis=1).A1"] if own else []),
        "f = model.decision_function(X_train)",
        f"f[svm.support_] -= csr_matrix(svm.dual_coef_).toarray()[0]{own}",
        f"print('odd rows:', np.sum(f < 0))  # the app: {count}",
        "print('the oddest, by position:', np.arange(len(y))[train][np.argsort(f)[:10]])",
    ]


def _scores(result: Result) -> list[str]:
    dummy = "DummyRegressor" if result.split.is_regression else "DummyClassifier"
    metric, rows = "R2" if result.split.is_regression else "accuracy", "X_train, y_train"
    lines = [
        f"from sklearn.dummy import {dummy}",
        f"baseline = {dummy}().fit({rows})",
        f"print('training {metric}:', model.score({rows}))  # the app: {result.train.score:.4f}",
    ]
    if result.test:
        rows, score = "X_test, y_test", result.test.score
        lines.append(f"print('held-out {metric}:', model.score({rows}))  # the app: {score:.4f}")
    return [*lines, f"print('baseline {metric}:', baseline.score({rows}))"]


def _assignment(name: str, estimator: Estimator) -> list[str]:
    code = code_of(estimator)
    return [*code.imports, f"{name} = {code.expression}"]
