"""What `fit` has found, as plain data. `--json` prints it as it is, so never rename a key."""

from typing import Any

import numpy as np

from svm_playground.experiment import Result, models, quality
from svm_playground.experiment.advice import Fix, advise
from svm_playground.experiment.export.files import parameters
from svm_playground.experiment.predict.drift import Drift
from svm_playground.experiment.predict.prediction import Prediction

Figures = dict[str, Any]


def of_fit(result: Result, idle_options: list[str], *, tuned: bool) -> Figures:
    split, machines = result.split, result.machines
    tables = [data.table for data in (split.source.data, split.source.test) if data and data.table]
    columns = split.train.data.plan.columns if split.train.data.plan else ()
    notes = [*(note for table in tables for note in table.notes), *split.notes]
    if len(split.train) < split.available:
        notes.append("To fit on every row, add --large all.")
    notes += [f"{c.name}: {c.reason}" for c in columns if c.gives_away and c.role != "drop"]
    notes += [f"{flag} has no effect on this model." for flag in idle_options]
    return {
        "files": [{"name": table.name, "read_as": table.describe()} for table in tables],
        "target": split.train.data.target,
        "task": split.train.data.task,
        "left_out": {c.name: c.reason for c in columns if c.role == "drop"},
        "model": models.title_of(result.model),
        "kernel": result.settings.kernel if machines else "linear",
        **parameters(result),
        "scale": result.settings.scaling,
        "seed": result.settings.seed,
        "n_train": len(split.train),
        "n_test": len(split.test) if split.test else 0,
        "n_features": split.train.Z.shape[1],
        "metric": "r2" if split.is_regression else "accuracy",
        "train_score": result.train.score,
        **_held_out(result),
        "n_support": len(result.support) if machines else None,
        "margin_width": machines[0].width if len(machines) == 1 and split.classes else None,
        "iterations": sum(int(m.solved.iterations) for m in machines) if machines else None,
        "duality_gap": float(np.max([m.gap for m in machines])) if machines else None,
        "converged": not result.stop_reason,
        "stop_reason": result.stop_reason,
        "notes": notes,
        "advice": [{"evidence": a.evidence, "fix": _flags(a.fix, tuned)} for a in advise(result)],
    }


def of_prediction(prediction: Prediction, drift: Drift) -> Figures:
    scored = prediction.scored
    return {
        "name": prediction.table.name,
        "read_as": prediction.table.describe(),
        "n_rows": prediction.table.n_rows,
        "n_scored": len(scored.y) if scored else 0,
        "score": scored.score if scored else None,
        "notes": prediction.notes,
        "drifted": bool(drift.drifted) if drift.has_enough_rows else None,
        "verdict": drift.verdict,
        "drifted_features": [
            {"feature": change.feature, "evidence": change.evidence, "p": change.p}
            for change in drift.drifted
        ],
    }


def _held_out(result: Result) -> Figures:
    scored, test = result.test or result.train, result.test
    found: Figures = {
        "test_score": test.score if test else None,
        "baseline_score": result.baseline_score,
    }
    if result.split.is_regression:
        return found | {"train_mse": result.train.mse, "test_mse": test.mse if test else None}
    confusion = quality.confusion(result.split.classes, scored)
    aucs = {curve.label: curve.auc for curve in quality.roc_curves(result, scored)}
    found["classes"] = [
        {
            "class": label,
            "n": int(confusion.counts[k].sum()),
            "precision": confusion.precision[k],
            "recall": confusion.recall[k],
            "f1": confusion.f1[k],
            "auc": aucs.get(label),
        }
        for k, label in enumerate(confusion.classes)
    ]
    return found | {"confusion": confusion.counts.tolist()}


def _flags(fix: Fix | None, tuned: bool) -> str | None:
    """The options that do what the page's button does. What a search has chosen is left be."""
    if fix is None or (tuned and fix.changes.keys() & {"C", "gamma", "epsilon"}):
        return None
    special = {"scaling": "--scale {}", "balanced": "--balanced", "hard": "--C 1000"}
    return " ".join(
        special.get(name, f"--{name} {{:g}}").format(value) for name, value in fix.changes.items()
    )
