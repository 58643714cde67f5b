"""The numbers that a lesson can show, and make claims about. Each is read off a real fit."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from svm_playground.experiment import AlphaGroup, Experiment, MachineFacts, Result, editing
from svm_playground.experiment.holdout.rule import SplitRule
from svm_playground.experiment.margin_view import margin_view
from svm_playground.experiment.teaching import studies
from svm_playground.experiment.teaching.framing import reframed
from svm_playground.experiment.teaching.lifting import rise
from svm_playground.experiment.teaching.replay import replay
from svm_playground.experiment.teaching.similarity import similarity
from svm_playground.experiment.teaching.street import Street, handles_of, shaken
from svm_playground.models import DEFAULT
from svm_playground.settings import PageState
from svm_playground.tables import ODD
from svm_playground.text import number, score

STRAY = 1e-4  # how far from 0 the solver leaves the f of a point on the boundary

Measurement = Callable[[Result, PageState], float]


@dataclass(frozen=True)
class Measure:
    """One without a `label` refits the model, so it serves claims but is too slow to show."""

    of: Measurement
    label: str = ""
    text: Callable[[float], str] = number


def _machine(read: Callable[[MachineFacts], float]) -> Measurement:
    """A number of the two-class machine that is on show."""
    return lambda result, page: (
        read(machine) if (machine := result.machine(page.pair)) else math.nan
    )


def _rare_recall(result: Result, _: PageState) -> float:
    labels, sizes = np.unique(result.train.y, return_counts=True)
    rare, scored = labels[sizes.argmin()], result.test or result.train
    return float(np.mean(scored.predicted[scored.y == rare] == rare))


def _moved_by_pruning(result: Result, _: PageState) -> float:
    """The largest change in f at the training points once only the support vectors are left."""
    idle = np.delete(result.split.train.data.rows, result.support)
    pruned = Experiment(editing.remove(result.settings, idle.tolist())).result()
    return float(np.abs(pruned.model.machine_values(result.split.train.Z) - result.train.f).max())


def _street(*, yours: bool, read: Callable[[Street, Result, PageState], float]) -> Measurement:
    def measure(result: Result, page: PageState) -> float:
        picture = reframed(Experiment(result.settings).picture())
        handles = handles_of(picture, page.line)
        street = Street.through(handles, picture) if yours else Street.widest(picture)
        return read(street, result, page)

    return measure


def _crossings(street: Street, _: Result, page: PageState) -> float:
    return street.wrong(shaken(street.xy, page.jitter))


def _smo(read: Callable[[MachineFacts, MachineFacts], float]) -> Measurement:
    """A number of the machine at the scene's step, beside `SVC`'s own."""

    def measure(result: Result, page: PageState) -> float:
        moment = replay(Experiment(result.settings), page.pair).at(page.step)
        return read(moment.machine, result.machines[0])

    return measure


def _lifted_score(result: Result, page: PageState) -> float:
    stages = rise(Experiment(result.settings), page.lift_by, page.pair)
    return stages[round(page.lift * (len(stages) - 1))].result.train.score


def _cross_validated(result: Result, *, leaky: bool = False) -> float:
    return float(studies.fold_scores(result.settings, leaky=leaky).mean())


def _lead_over_logistic(result: Result, _: PageState) -> float:
    rival = replace(result, settings=result.settings.using("logistic"))
    return _cross_validated(result) - _cross_validated(rival)


def _plateau(result: Result) -> np.ndarray:
    """The plateau's cells, as rows of C's, ε's and γ's positions in the grid."""
    found = studies.plateau(Experiment(result.settings)).coarse
    return np.argwhere(found.plateau(found.grids[0]))


def _nu_clearance(result: Result, page: PageState) -> float:
    """How far ν lies inside the shares of bound and of all support vectors."""
    group, nu = result.machines[result.machine_index(page.pair)].group, result.numbers["nu"]
    return float(min(nu - np.mean(group == AlphaGroup.BOUND), np.mean(group > 0) - nu)) + 1e-9


def _moved_by_using_c(result: Result, _: PageState) -> float:
    """The largest change in f at the training points if ν gives way to the C that it stands for."""
    twin = Experiment(result.settings).changed(model=DEFAULT, C=result.machines[0].bound[0])
    return float(np.abs(twin.result().train.f - result.train.f).max())


def _known_groups(result: Result, _: PageState) -> float:
    """The share of held-out rows, in the split or its worst fold, whose group was trained on."""
    rule = SplitRule("group", Experiment(result.settings).structure().group)
    return max(
        float(rule.values(part.test.data).isin(rule.values(part.train.data)).mean())
        for part in (result.split, *studies.folds(result.split, result.settings))
        if part.test
    )


def _off_their_side(result: Result, page: PageState) -> float:
    """The rows that a straight line at 0 puts in another class than the model does."""
    rows, xy = margin_view(result, page.pair).train
    return float(
        np.sum((xy[:, 0] > 0) != (result.train.predicted[rows] == result.split.classes[1]))
    )


def _handed_over(result: Result, page: PageState) -> float:
    """The α that one of the step's pair has passed to the other, if that was all of it."""
    move = replay(Experiment(result.settings), page.pair).at(page.step).move
    before, after = np.abs(move.before), np.abs(move.after)
    return float(before.max()) if before.min() == 0 and np.allclose(before, after[::-1]) else 0.0


def _whole(value: float) -> str:
    return f"{value:,.0f}"


# fmt: off
MEASURES = {
    "training": Measure(lambda r, _: r.train.score, "Training {metric}", score),
    "held_out": Measure(lambda r, _: r.test.score if r.test else math.nan,
                        "Held-out {metric}", score),
    "baseline": Measure(lambda r, _: r.baseline_score, "Baseline {metric}", score),
    "training_mse": Measure(lambda r, _: r.train.mse if r.split.is_regression else math.nan,
                            "Training MSE"),
    "rare_recall": Measure(_rare_recall, "Recall of the rare class", score),
    "support_vectors": Measure(lambda r, _: len(r.support), "Support vectors", _whole),
    "support_share": Measure(lambda r, _: len(r.support) / len(r.split.train),
                             "Share that are support vectors", score),
    "free": Measure(_machine(lambda m: m.count(AlphaGroup.FREE)), "Free", _whole),
    "bound": Measure(_machine(lambda m: m.count(AlphaGroup.BOUND)), "Bound", _whole),
    "bound_share": Measure(_machine(lambda m: m.count(AlphaGroup.BOUND) / len(m.rows)),
                           "Share that are bound", score),
    "same_c": Measure(_machine(lambda m: m.bound.max()), "The same as C"),
    "outside": Measure(_machine(lambda m: int(np.sum(m.f < -STRAY))), "Outside", _whole),
    "flagged": Measure(lambda r, _: np.sum(r.train.predicted == ODD), "Flagged as odd", _whole),
    "width": Measure(_machine(lambda m: m.width), "Margin width"),
    "norm": Measure(_machine(lambda m: 2 / m.width), "‖w‖"),
    "intercept": Measure(_machine(lambda m: m.solved.intercept), "b"),
    "slack": Measure(_machine(lambda m: m.slack.sum()), "Total slack"),
    "largest_alpha": Measure(_machine(lambda m: np.abs(m.alpha).max()), "Largest α"),
    "primal": Measure(_machine(lambda m: m.primal), "Primal"),
    "dual": Measure(_machine(lambda m: m.dual), "Dual"),
    "gap": Measure(_machine(lambda m: m.gap), "Duality gap", lambda value: number(value, 2)),
    "kkt": Measure(_machine(lambda m: max(map(m.violation, AlphaGroup))), "Worst KKT violation"),
    "nearest": Measure(_machine(lambda m: (m.y * m.f).min()), "Lowest y·f(x)"),
    "machines": Measure(lambda r, _: len(r.machines), "Machines", _whole),
    "machine_rows": Measure(_machine(lambda m: len(m.rows)), "Rows this one sees", _whole),
    "moved_by_pruning": Measure(_moved_by_pruning),
    "moved_by_using_c": Measure(_moved_by_using_c),
    "nu_clearance": Measure(_nu_clearance),
    "last_point_f": Measure(_machine(lambda m: m.f[-1])),
    "last_point_rank": Measure(lambda r, _: np.sum(r.train.f <= r.train.f[-1])),
    "known_groups": Measure(_known_groups),
    "off_their_side": Measure(_off_their_side),
    "your_width": Measure(_street(yours=True, read=lambda street, *_: street.width)),
    "width_times_norm": Measure(_street(
        yours=False, read=lambda line, r, _: line.width * float(np.linalg.norm(r.model.coef_)))),
    "your_crossings": Measure(_street(yours=True, read=_crossings)),
    "best_crossings": Measure(_street(yours=False, read=_crossings)),
    "smo_shortfall": Measure(_smo(lambda now, best: best.dual - now.dual)),
    "smo_gap": Measure(_smo(lambda now, _: now.gap)),
    "smo_balance": Measure(_smo(lambda now, _: now.solved.beta.sum())),
    "smo_handed_over": Measure(_handed_over),
    "lifted_training": Measure(_lifted_score),
    "lowest_eigenvalue": Measure(
        lambda r, _: similarity(Experiment(r.settings), r.settings.kernel).lowest_eigenvalue),
    "cross_validated": Measure(lambda r, _: _cross_validated(r)),
    "leak": Measure(lambda r, _: _cross_validated(r, leaky=True) - _cross_validated(r)),
    "lead_over_logistic": Measure(_lead_over_logistic),
    "plateau_cells": Measure(lambda r, _: len(_plateau(r))),
    "plateau_tilt": Measure(lambda r, _: np.corrcoef(_plateau(r).T[::2])[0, 1]),
    "peak_log_c": Measure(
        lambda r, _: getattr(studies.plateau(Experiment(r.settings)).peak, "log_C", math.nan)),
    "peak_cells": Measure(
        lambda r, _: len(np.unique(studies.other_peaks(Experiment(r.settings)), axis=0))),
    "boundary_probability": Measure(
        lambda r, _: float(np.interp(0, *studies.platt_curve(r)))),
}
# fmt: on
