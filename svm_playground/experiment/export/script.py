"""A script that repeats a result with pandas and scikit-learn alone.

Text from users enters it only through `repr`, and never in a comment.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn import svm as libsvm
from sklearn.base import clone
from sklearn.multiclass import OneVsRestClassifier

import svm
from svm_playground.experiment.arrays import Estimator
from svm_playground.experiment.predict.prediction import template
from svm_playground.experiment.result import Result
from svm_playground.experiment.split import Split, divide, kernel_rows, strata_of
from svm_playground.settings import UPLOAD, Settings
from svm_playground.tables import TOYS, Dataset, code_of, reading_code

HEADER = '"""An SVM from SVM Playground. It needs pandas 3 and scikit-learn."""'
IMPORT = re.compile(r"^((?:import|from) .*)\n", re.MULTILINE)


def script_of(result: Result, paths: Sequence[str] = ()) -> str:
    """`paths` say where the training and test files are; by default, in the working folder."""
    settings, split = result.settings, result.split
    toy = TOYS.get(settings.data)
    parts = [
        [toy.code(settings.size, settings.noise, settings.seed)]
        if toy
        else _files(settings, split, paths),
        _division(settings, split),
        _assignment("prepare", clone(split.preparer)),
        _edits(settings, split) if split.train is not split.reference else [],
        _fit(result),
        _scores(result),
    ]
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
        return reading_code(data.table, data.plan, constant)

    data, test = split.source.data, split.source.test
    paths = paths or [part.name for part in (data, test) if part]
    lines = [f"FILE = {paths[0]!r}"] if settings.data == UPLOAD else []
    if test:
        lines += [f"TEST_FILE = {paths[1]!r}", reading(test, "TEST_FILE"), "X_test, y_test = X, y"]
    return [*lines, reading(data, "FILE")]


def _division(settings: Settings, split: Split) -> list[str]:
    """Statements that leave the positions of the rows in `train` and `test`."""
    data, train = split.source.data, np.arange(len(split.source.data.y))
    lines = ["train = np.arange(len(y))"]

    def set_apart(name: str, n: int) -> None:
        nonlocal train
        stay, _ = divide(data.take(train), n, settings.seed)
        lone = train[strata_of(data.take(train))[2]].tolist()
        strata = "" if split.is_regression else ", stratify=y[train]"
        options = f"test_size={len(train) - len(stay)}, random_state={settings.seed}{strata}"
        step = [f"train, {name} = train_test_split(train, {options})"]
        if lone:
            step.insert(0, f"lone = {lone}  # each is its class's only row, so it stays")
            step.insert(1, "train = train[~np.isin(train, lone)]")
            step.append("train = np.append(train, lone)")
        lines.extend(["from sklearn.model_selection import train_test_split", *step])
        train = train[stay]

    fitted = split.reference.data.rows
    available = split.available if split.train is split.reference else len(fitted)
    if n_held := len(train) - available:
        set_apart("test", n_held)
    if len(fitted) < available:
        lines.append("# Fit on a sample. Without the rest of this paragraph, all rows are used.")
        set_apart("_", available - kernel_rows(template(data)))
        if len(train) < len(fitted):
            rescued = np.searchsorted(data.rows, fitted[len(train) :]).tolist()
            lines.append(f"train = np.append(train, {rescued})  # so that no class is left out")
    if split.test and len(split.test) < n_held and not settings.is_toy:
        chosen = f"np.random.default_rng(0).choice(len(test), {len(split.test)}, replace=False)"
        lines.append(f"test = test[np.sort({chosen})]")
    return lines


def _edits(settings: Settings, split: Split) -> list[str]:
    placed = {
        p.id: ([p.x], p.y) if split.is_regression else ([p.x, p.y], p.label)
        for p in settings.placed
    }
    held = "test" if len(split.reference) < settings.size else "[]"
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
    return [*lines, "model = make_pipeline(prepare, svm).fit(X_train, y_train)"]


def _in_scikit_learn(model: Estimator, n_classes: int) -> Estimator:
    if isinstance(model, OneVsRestClassifier):
        return OneVsRestClassifier(_in_scikit_learn(model.estimator, 2))
    if not isinstance(model, svm.SVC | svm.SVR):
        return model
    given = model.get_params()
    names = ["kernel", "C", "tol", *svm.KERNELS[given["kernel"]].parameters]
    parameters = {name: given[name] for name in names}
    if isinstance(model, svm.SVR):
        return libsvm.SVR(**parameters, epsilon=model.epsilon)
    weights = model.class_weight
    if isinstance(weights, dict):  # of an edited toy, whose labels are numbers
        weights = {int(label): float(weight) for label, weight in weights.items()}
    return libsvm.SVC(**parameters, class_weight=weights, break_ties=n_classes > 2)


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
