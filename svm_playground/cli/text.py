"""What `fit` has found, for people. The names and the rounding are those of the pages."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from svm_playground.cli.console import table
from svm_playground.cli.report import FitReport
from svm_playground.experiment.context import interval_text
from svm_playground.settings import KINDS
from svm_playground.tables import counted
from svm_playground.tables.limits import listed
from svm_playground.text import class_name, number, score

MAX_ODD_ROWS = 10


def lines(found: FitReport) -> list[str]:
    unfinished = f"UNFINISHED: this is not the optimum. {found.stop_reason}"
    advice = [
        f"Advice: {item.evidence}" + (f" Try {item.fix}. {item.gain}".rstrip() if item.fix else "")
        for item in found.advice
    ]
    paragraphs = [
        [*(f"{file.name}: {file.read_as}" for file in found.files), *found.notes],
        _tuning(found),
        [] if found.converged else [unfinished],
        table([*_model(found), *_scores(found)]),
        [found.split_note] if found.split_note else [],
        [f"Doubt: {doubt}" for doubt in found.doubts],
        _classes(found),
        _rivals(found),
        advice,
        _prediction(found),
        [f"Wrote {path}" for path in found.written],
    ]
    return [line for paragraph in paragraphs if paragraph for line in ("", *paragraph)][1:]


def _tuning(found: FitReport) -> list[str]:
    if not (search := found.tuning):
        return []
    write = number if search.metric == "MSE" else score
    rows = [
        (
            name,
            _values(cell.numbers),
            f"{write(cell.cv_score)} ± {write(cell.standard_error)}",
            f"{cell.n_support:,.0f}" if found.n_support is not None else "none",
        )
        for name, cell in (("Recommended", search.recommended), ("Peak", search.peak))
        if cell
    ]
    header = "Tuning", "", f"{search.folds}-fold CV {search.metric}", "support vectors"
    return [*table([header, *rows]), *search.notes]


def _values(numbers: dict[str, float]) -> str:
    return ", ".join(f"{KINDS[name].label} = {number(value)}" for name, value in numbers.items())


def _model(found: FitReport) -> list[tuple[str, str]]:
    left_out = defaultdict(list)
    for name, reason in found.left_out.items():
        left_out[reason].append(name)
    features = f"{found.n_features:,} after preparation, scaling: {found.scale}"
    return [
        ("Target", f"{found.target} ({found.task})" if found.target else "none: finding odd rows"),
        ("Features", features),
        *(("Left out", f"{listed(names)}: {reason}") for reason, names in left_out.items()),
        ("Model", f"{found.model}, {_values(found.numbers)}"),
        ("Rows", f"{found.n_train:,} training, {found.n_test:,} held out"),
        *([("Threshold", f"f(x) = {number(found.threshold)}")] if found.threshold else []),
    ]


def _scores(found: FitReport) -> list[tuple[str, str]]:
    metric = _metric(found)
    recall = found.rare_recall
    entries: list[tuple[str, Any, Callable[[Any], str]]] = [
        ("Odd rows", found.odd_rows, _odd_rows),
        (f"Training {metric}", found.train_score, lambda v: _share(found, v, found.n_train)),
        (f"Held-out {metric}", found.test_score, lambda v: _share(found, v, found.n_test)),
        ("95% interval", found.test_interval, interval_text),
        ("Mean error", found.test_mean_error, lambda value: number(value, 3)),
        (
            f"Recall of {class_name(recall.label) if recall else ''}",
            recall,
            lambda r: f"{r.share} ({r.found:,} of {r.of:,})",
        ),
        (f"Baseline {metric}", found.baseline_score, score),
        ("Training MSE", found.train_mse, number),
        ("Held-out MSE", found.test_mse, number),
        ("Support vectors", found.n_support, "{:,}".format),
        ("Margin width", found.margin_width, number),
        ("Iterations", found.iterations, "{:,}".format),
        ("Duality gap", found.duality_gap, lambda value: number(value, 2)),
    ]
    return [(name, write(value)) for name, value, write in entries if value is not None]


def _odd_rows(rows: list[int]) -> str:
    first = ", ".join(map(str, rows[:MAX_ODD_ROWS]))
    return f"{len(rows):,}; the oddest are rows {first}" if rows else "0"


def _rivals(found: FitReport) -> list[str]:
    if not found.rivals:
        return []
    has_auc = found.rivals[0].auc is not None
    rows = [
        [each.model, *(score(s) for s in (each.test_score, each.auc) if s is not None)]
        for each in found.rivals
    ]
    header = ["Rivals on the same rows", _metric(found), *(["AUC"] if has_auc else [])]
    return [*table([header, *rows]), *filter(None, [found.rivals_note])]


def _classes(found: FitReport) -> list[str]:
    if found.classes is None:
        return []
    where = "Held-out" if found.n_test else "Training"
    rows = [
        [
            entry.label,
            f"{entry.n:,}",
            *map(score, (entry.precision, entry.recall, entry.f1)),
            "" if entry.auc is None else score(entry.auc),
        ]
        for entry in found.classes
    ]
    return table([[f"{where} rows", "count", "precision", "recall", "F1", "AUC"], *rows])


def _prediction(found: FitReport) -> list[str]:
    if not (new := found.prediction):
        return []
    said = [f"{new.name}: {new.read_as}", *new.notes]
    said.append(f"Predicted {counted(new.n_rows, 'row')}.")
    if new.score is not None:
        said.append(f"New rows' {_metric(found)}: {_share(found, new.score, new.n_scored)}")
    evidence = [(f"  {c.feature}", c.evidence) for c in new.drifted_features[:20]]
    return [*said, new.verdict, *table(evidence)]


def _metric(found: FitReport) -> str:
    return "R²" if found.metric == "r2" else "accuracy"


def _share(found: FitReport, value: float, n: int) -> str:
    right = f" ({round(value * n):,} of {n:,})" if found.metric == "accuracy" else ""
    return score(value) + right
