"""What `fit` has found, for people. The names and the rounding are those of the pages."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from svm_playground.cli.console import table
from svm_playground.cli.report import Figures
from svm_playground.settings import KINDS
from svm_playground.tables import counted
from svm_playground.tables.limits import listed
from svm_playground.text import number, score

PARAMETERS = ("C", "gamma", "degree", "coef0", "epsilon")


def lines(found: Figures) -> list[str]:
    unfinished = f"UNFINISHED: this is not the optimum. {found['stop_reason']}"
    advice = [
        f"Advice: {item['evidence']}" + (f" Try {item['fix']}." if item["fix"] else "")
        for item in found["advice"]
    ]
    paragraphs = [
        [*(f"{file['name']}: {file['read_as']}" for file in found["files"]), *found["notes"]],
        _tuning(found),
        [] if found["converged"] else [unfinished],
        table([*_model(found), *_scores(found)]),
        _classes(found),
        advice,
        _prediction(found),
        [f"Wrote {path}" for path in found["written"]],
    ]
    return [line for paragraph in paragraphs if paragraph for line in ("", *paragraph)][1:]


def _tuning(found: Figures) -> list[str]:
    if not (search := found.get("tuning")):
        return []
    write = number if search["metric"] == "MSE" else score
    rows = [
        (
            name.capitalize(),
            _values(cell),
            f"{write(cell['cv_score'])} ± {write(cell['standard_error'])}",
            f"{cell['n_support']:,.0f}" if found["n_support"] is not None else "none",
        )
        for name in ("recommended", "peak")
        if (cell := search[name])
    ]
    header = "Tuning", "", f"{search['folds']}-fold CV {search['metric']}", "support vectors"
    return [*table([header, *rows]), *search["notes"]]


def _values(found: Figures) -> str:
    keys = [key for key in PARAMETERS if key in found]
    return ", ".join(f"{KINDS[key].label} = {number(found[key])}" for key in keys)


def _model(found: Figures) -> list[tuple[str, str]]:
    left_out = defaultdict(list)
    for name, reason in found["left_out"].items():
        left_out[reason].append(name)
    features = f"{found['n_features']:,} after preparation, scaling: {found['scale']}"
    return [
        ("Target", f"{found['target']} ({found['task']})"),
        ("Features", features),
        *(("Left out", f"{listed(names)}: {reason}") for reason, names in left_out.items()),
        ("Model", f"{found['model']}, {_values(found)}"),
        ("Rows", f"{found['n_train']:,} training, {found['n_test']:,} held out"),
    ]


def _scores(found: Figures) -> list[tuple[str, str]]:
    metric = _metric(found)
    entries: list[tuple[str, str, Callable[[Any], str]]] = [
        (f"Training {metric}", "train_score", lambda value: _share(found, value, found["n_train"])),
        (f"Held-out {metric}", "test_score", lambda value: _share(found, value, found["n_test"])),
        (f"Baseline {metric}", "baseline_score", score),
        ("Training MSE", "train_mse", number),
        ("Held-out MSE", "test_mse", number),
        ("Support vectors", "n_support", "{:,}".format),
        ("Margin width", "margin_width", number),
        ("Iterations", "iterations", "{:,}".format),
        ("Duality gap", "duality_gap", lambda value: number(value, 2)),
    ]
    return [(name, write(found[key])) for name, key, write in entries if found.get(key) is not None]


def _classes(found: Figures) -> list[str]:
    if "classes" not in found:
        return []
    where = "Held-out" if found["n_test"] else "Training"
    rows = [
        [
            entry["class"],
            f"{entry['n']:,}",
            *(score(entry[key]) for key in ("precision", "recall", "f1")),
            "" if entry["auc"] is None else score(entry["auc"]),
        ]
        for entry in found["classes"]
    ]
    return table([[f"{where} rows", "count", "precision", "recall", "F1", "AUC"], *rows])


def _prediction(found: Figures) -> list[str]:
    if not (new := found.get("prediction")):
        return []
    said = [f"{new['name']}: {new['read_as']}", *new["notes"]]
    said.append(f"Predicted {counted(new['n_rows'], 'row')}.")
    if new["n_scored"]:
        said.append(f"New rows' {_metric(found)}: {_share(found, new['score'], new['n_scored'])}")
    evidence = [(f"  {c['feature']}", c["evidence"]) for c in new["drifted_features"][:20]]
    return [*said, new["verdict"], *table(evidence)]


def _metric(found: Figures) -> str:
    return "R²" if found["metric"] == "r2" else "accuracy"


def _share(found: Figures, value: float, n: int) -> str:
    right = f" ({round(value * n):,} of {n:,})" if found["metric"] == "accuracy" else ""
    return score(value) + right
