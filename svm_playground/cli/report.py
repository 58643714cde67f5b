"""What `fit` has found. `--json` prints these fields by name, so never rename one."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from svm_playground.experiment import Experiment, Result, context, quality
from svm_playground.experiment.advice import Advice, advise
from svm_playground.experiment.predict.drift import Drift
from svm_playground.experiment.predict.prediction import Prediction
from svm_playground.jobs import Report
from svm_playground.tables import ODD

LEFT_OUT_IF_NONE = ("train_mse", "classes", "confusion", "odd_rows", "tuning", "prediction")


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
    gain: str = ""  # what they gained when they were tried


@dataclass(frozen=True)
class SplitReport:
    kind: str
    column: str | None


@dataclass(frozen=True)
class RivalReport:
    model: str
    test_score: float
    auc: float | None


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
    metric: str | None
    train_score: float | None
    test_score: float | None
    baseline_score: float | None
    split: SplitReport
    split_note: str
    random_split_score: float | None
    test_interval: tuple[float, float] | None
    test_mean_error: float | None
    rare_recall: context.Recall | None
    rivals: list[RivalReport]
    rivals_note: str
    doubts: list[str]
    threshold: float
    odd_rows: list[int] | None = None  # numbered from 1, the oddest first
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


def fit_report(
    experiment: Experiment, idle_options: list[str], tuning: TuningReport | None, report: Report
) -> FitReport:
    result = experiment.result(report)
    split, has_target = result.split, result.split.task != "outliers"
    tables = [data.table for data in (split.source.data, split.source.test) if data and data.table]
    columns = split.train.data.plan.columns if split.train.data.plan else ()
    notes = [*(note for table in tables for note in table.notes), *split.notes]
    if len(split.train) < split.available:
        notes.append("To fit on every row, add --large all.")
    if has_target and split.rule.kind == "random" and (hint := split.source.structure.hint):
        notes.append(f"{hint} Add --split group:COLUMN.")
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
        metric={"regression": "r2", "classification": "accuracy"}.get(split.task),
        train_score=result.train.score if has_target else None,
        test_score=result.test.score if result.test else None,
        baseline_score=result.baseline_score if has_target else None,
        threshold=result.threshold,
        converged=not result.stop_reason,
        stop_reason=result.stop_reason,
        notes=notes,
        advice=[_advice(item, bool(tuning)) for item in advise(result, report)],
        tuning=tuning,
        **_context(experiment, result, report),
        **BY_TASK[split.task](result),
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


def _context(experiment: Experiment, result: Result, report: Report) -> dict[str, Any]:
    split = result.split
    at_random = context.random_split_score(experiment, report)
    rivals = context.rivals_of(split, result.settings.balanced, report)
    doubts = context.doubts_of(split)
    return {
        "split": SplitReport(split.rule.kind, split.rule.column or None),
        "split_note": context.split_sentence(result, at_random),
        "random_split_score": at_random,
        "test_interval": context.interval_of(result),
        "test_mean_error": context.mean_error(result),
        "rare_recall": context.rare_recall(result),
        "rivals": [RivalReport(each.title, each.score, each.auc) for each in rivals],
        "rivals_note": context.rivals_sentence(result, rivals),
        "doubts": [f"{d.text} Use {d.option}." if d.option else d.text for d in doubts],
    }


def _odd_rows(result: Result) -> dict[str, Any]:
    order = np.argsort(result.train.f[:, 0], kind="stable")
    odd = order[result.train.predicted[order] == ODD]
    return {"odd_rows": (result.split.train.data.rows[odd] + 1).tolist()}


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


BY_TASK = {"regression": _errors, "classification": _by_class, "outliers": _odd_rows}


def _solver_figures(result: Result) -> dict[str, Any]:
    machines = result.machines
    return {
        "n_support": len(result.support),
        "margin_width": machines[0].width if result.has_two_classes else None,
        "iterations": sum(int(machine.solved.iterations) for machine in machines),
        "duality_gap": float(np.max([machine.gap for machine in machines])),
    }


def _json_object(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in fields:
        found |= value if name == "numbers" else {"class" if name == "label" else name: value}
    return found


def _advice(item: Advice, tuned: bool) -> AdviceReport:
    """With the options that do what the page's button does. What a search has chosen is left be."""
    fix = item.fix
    if fix is None or (tuned and fix.changes.keys() & {"C", "gamma", "epsilon"}):
        return AdviceReport(item.evidence, None)
    special = {"scaling": "--scale {}", "balanced": "--balanced", "hard": "--C 1000"}
    flags = [special.get(name, f"--{name} {{:g}}").format(v) for name, v in fix.changes.items()]
    return AdviceReport(item.evidence, " ".join(flags), fix.gain)
