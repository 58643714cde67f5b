"""What `fit` has found. `--json` prints these fields by name, so never rename one."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from svm_playground.experiment import Result, quality
from svm_playground.experiment.advice import Fix, advise
from svm_playground.experiment.predict.drift import Drift
from svm_playground.experiment.predict.prediction import Prediction

LEFT_OUT_IF_NONE = ("train_mse", "classes", "confusion", "tuning", "prediction")


@dataclass(frozen=True)
class FileReport:
    name: str
    read_as: str


@dataclass(frozen=True)
class ClassReport:
    label: str  # "class" in JSON
    n: int
    precision: float
    recall: float
    f1: float
    auc: float | None


@dataclass(frozen=True)
class AdviceReport:
    evidence: str
    fix: str | None  # the options that answer it


@dataclass(frozen=True)
class CellReport:
    numbers: dict[str, float]  # in JSON, each is a key of its own
    cv_score: float
    standard_error: float
    n_support: float


@dataclass(frozen=True)
class TuningReport:
    metric: str
    folds: int
    recommended: CellReport | None
    peak: CellReport | None
    notes: list[str]


@dataclass(frozen=True)
class DriftedFeature:
    feature: str
    evidence: str
    p: float


@dataclass(frozen=True)
class PredictionReport(FileReport):
    n_rows: int
    n_scored: int
    score: float | None
    notes: tuple[str, ...]
    drifted: bool | None
    verdict: str
    drifted_features: list[DriftedFeature]


@dataclass(frozen=True, kw_only=True)
class FitReport:
    files: list[FileReport]
    target: str
    task: str
    left_out: dict[str, str]
    model: str
    kernel: str
    numbers: dict[str, float]
    scale: str
    seed: int
    n_train: int
    n_test: int
    n_features: int
    metric: str
    train_score: float
    test_score: float | None
    baseline_score: float
    train_mse: float | None = None
    test_mse: float | None = None
    classes: list[ClassReport] | None = None
    confusion: list[list[int]] | None = None
    n_support: int | None = None
    margin_width: float | None = None
    iterations: int | None = None
    duality_gap: float | None = None
    converged: bool
    stop_reason: str
    notes: list[str]
    advice: list[AdviceReport]
    tuning: TuningReport | None = None
    prediction: PredictionReport | None = None
    written: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        found = asdict(self, dict_factory=_json_object)
        absent = [name for name in LEFT_OUT_IF_NONE if found[name] is None]
        if self.train_mse is None:
            absent.append("test_mse")
        return {name: value for name, value in found.items() if name not in absent}


def fit_report(result: Result, idle_options: list[str], tuning: TuningReport | None) -> FitReport:
    split = result.split
    tables = [data.table for data in (split.source.data, split.source.test) if data and data.table]
    columns = split.train.data.plan.columns if split.train.data.plan else ()
    notes = [*(note for table in tables for note in table.notes), *split.notes]
    if len(split.train) < split.available:
        notes.append("To fit on every row, add --large all.")
    notes += [f"{c.name}: {c.reason}" for c in columns if c.gives_away and c.role != "drop"]
    notes += [f"{flag} has no effect on this model." for flag in idle_options]
    return FitReport(
        files=[FileReport(table.name, table.describe()) for table in tables],
        target=split.train.data.target,
        task=split.task,
        left_out={c.name: c.reason for c in columns if c.role == "drop"},
        model=result.title,
        kernel=result.settings.kernel if result.kind.has_kernel else "linear",
        numbers=result.numbers,
        scale=result.settings.scaling,
        seed=result.settings.seed,
        n_train=len(split.train),
        n_test=len(split.test) if split.test else 0,
        n_features=split.train.Z.shape[1],
        metric="r2" if split.is_regression else "accuracy",
        train_score=result.train.score,
        test_score=result.test.score if result.test else None,
        baseline_score=result.baseline_score,
        converged=not result.stop_reason,
        stop_reason=result.stop_reason,
        notes=notes,
        advice=[AdviceReport(a.evidence, _flags(a.fix, bool(tuning))) for a in advise(result)],
        tuning=tuning,
        **(
            _errors(result)
            if split.is_regression
            else _by_class(result)
            if split.task == "classification"
            else {}
        ),
        **(_solver_figures(result) if result.kind.has_kernel else {}),
    )


def prediction_report(prediction: Prediction, drift: Drift) -> PredictionReport:
    scored = prediction.scored
    return PredictionReport(
        name=prediction.table.name,
        read_as=prediction.table.describe(),
        n_rows=prediction.table.n_rows,
        n_scored=len(scored.y) if scored else 0,
        score=scored.score if scored else None,
        notes=prediction.notes,
        drifted=bool(drift.drifted) if drift.has_enough_rows else None,
        verdict=drift.verdict,
        drifted_features=[DriftedFeature(c.feature, c.evidence, c.p) for c in drift.drifted],
    )


def _errors(result: Result) -> dict[str, Any]:
    return {"train_mse": result.train.mse, "test_mse": result.test.mse if result.test else None}


def _by_class(result: Result) -> dict[str, Any]:
    scored = result.test or result.train
    found = quality.confusion(result.split.classes, scored)
    aucs = {curve.label: curve.auc for curve in quality.roc_curves(result, scored)}
    rows = zip(found.classes, found.counts, found.precision, found.recall, found.f1, strict=True)
    classes = [
        ClassReport(label, int(counts.sum()), precision, recall, f1, aucs.get(label))
        for label, counts, precision, recall, f1 in rows
    ]
    return {"classes": classes, "confusion": found.counts.tolist()}


def _solver_figures(result: Result) -> dict[str, Any]:
    machines = result.machines
    return {
        "n_support": len(result.support),
        "margin_width": machines[0].width if len(machines) == 1 and result.split.classes else None,
        "iterations": sum(int(machine.solved.iterations) for machine in machines),
        "duality_gap": float(np.max([machine.gap for machine in machines])),
    }


def _json_object(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in fields:
        found |= value if name == "numbers" else {"class" if name == "label" else name: value}
    return found


def _flags(fix: Fix | None, tuned: bool) -> str | None:
    """The options that do what the page's button does. What a search has chosen is left be."""
    if fix is None or (tuned and fix.changes.keys() & {"C", "gamma", "epsilon"}):
        return None
    special = {"scaling": "--scale {}", "balanced": "--balanced", "hard": "--C 1000"}
    return " ".join(
        special.get(name, f"--{name} {{:g}}").format(value) for name, value in fix.changes.items()
    )
