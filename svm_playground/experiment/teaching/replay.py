"""SMO's steps on two classes, recorded once so that any moment can be shown."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

import svm
from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.machines import MachineFacts
from svm_playground.experiment.picture import Picture, picture_of
from svm_playground.experiment.plane import Plane, plane_of
from svm_playground.experiment.result import NeedsPoints, Result, result_of_model
from svm_playground.experiment.stages import Experiment
from svm_playground.experiment.teaching.framing import squared
from svm_playground.experiment.teaching.pairs import class_pairs, two_classes
from svm_playground.jobs import Report, no_progress
from svm_playground.models import DEFAULT
from svm_playground.settings import Settings
from svm_playground.settings.fields import Point
from svm_playground.settings.table import DECISION

MAX_STEPS = 10_000

FOUR_POINTS = Settings(
    data="separable",
    size=5,
    removed=frozenset({4}),
    placed=(Point(0, 0, 0, 0), Point(1, 2, 2, 0), Point(2, 2, 0, 1), Point(3, 3, 0, 1)),
    scaling="none",
    kernel="linear",
    C=1000.0,
)


@dataclass(frozen=True, slots=True)
class Move:
    """An `svm.Step` without its arrays. The pairs of numbers belong to i and j, in that order."""

    pair: tuple[int, int]
    gradients: tuple[float, float]  # before the step
    before: tuple[float, float]  # β
    after: tuple[float, float]
    curvature: float
    unclipped: float
    clipped: float
    primal: float
    dual: float
    remaining: float

    @property
    def is_clipped(self) -> bool:
        return self.clipped < self.unclipped


@dataclass(frozen=True, eq=False)
class Moment:
    """The state after `count` steps. `move` led to it or, at the very start, comes next."""

    count: int
    move: Move
    picture: Picture
    machine: MachineFacts

    @property
    def gradient(self) -> Floats:
        """y − Kβ: the intercept that would put each point exactly on its margin."""
        return self.machine.y - self.machine.f + self.machine.solved.intercept

    @property
    def violation(self) -> float:
        return self.move.remaining if self.count else 2.0  # at β = 0 the gradient is y = ±1

    def alphas(self, length: float) -> Floats:
        """The pair's two α if its step had this length."""
        y = self.machine.y[list(self.move.pair)]
        return np.asarray(y * (np.array(self.move.before) + np.array([length, -length])))


@dataclass(frozen=True, eq=False)
class Replay:
    result: Result  # what `SVC` itself finds on the same rows
    plane: Plane
    moves: tuple[Move, ...]
    nu: float | None = None  # if the C of these steps is the one that this ν stands for

    @property
    def finished(self) -> bool:
        return bool(self.moves[-1].remaining < self.result.model.tol)

    def at(self, step: int) -> Moment:
        count, result = min(step, len(self.moves)), self.result
        beta = np.zeros(len(result.split.train))
        for move in self.moves[:count]:
            beta[move.pair[0]], beta[move.pair[1]] = move.after
        model = svm.model_at(result.model, result.split.train.Z, result.train.y, beta)
        then = result_of_model(model, result.split, result.settings)
        picture = picture_of(then, self.plane) if count else Picture(result.split, self.plane)
        return Moment(count, self.moves[max(count - 1, 0)], picture, then.machines[0])


def replay(experiment: Experiment, pair: int = 0, report: Report = no_progress) -> Replay:
    """Raises ValueError if these rows cannot be fitted."""
    report(0.0, "Preparing the data")
    whole = experiment.split()
    if whole.is_regression:
        raise NeedsPoints("This target is a number, and stepping through SMO needs two classes.")
    if whole.task == "outliers":
        raise NeedsPoints("This data has no target, and stepping through SMO needs two classes.")
    if whole.train is not whole.reference and not class_pairs(whole):
        raise NeedsPoints("SMO needs points of two classes. Add some in the Playground.")
    gamma = estimators.gamma_of(experiment.settings, whole)
    has_kernel = experiment.settings.model_for(whole.task).has_kernel
    kernel = experiment.settings.kernel if has_kernel else "linear"
    own = experiment.without(*DECISION).changed(kernel=kernel, gamma=gamma, strategy="ovo")
    split, plain, nu = two_classes(whole, pair), own.changed(model=DEFAULT), None
    if "nu" in own.settings.parameters(whole.task):  # ν-SVC is SVC at a C that it finds
        nu = estimators.nu_of(experiment.settings, whole)
        C = float(own.changed(nu=nu).fit(split, report).machines[0].bound[0])
        plain = plain.changed(C=C, hard=False, balanced=False)
    result = plain.fit(split, report)

    moves: list[Move] = []
    gradient = result.machines[0].y
    beta = np.zeros_like(gradient)
    for step in islice(svm.trace(result.model, split.train.Z, result.train.y), MAX_STEPS):
        i, j = step.i, step.j
        ends = [(float(each[i]), float(each[j])) for each in (gradient, beta, step.beta)]
        lengths = step.curvature, step.unclipped, step.clipped
        moves.append(
            Move(
                (i, j), ends[0], ends[1], ends[2], *lengths, step.primal, step.dual, step.remaining
            )
        )
        beta, gradient = step.beta, step.gradient
        report(len(moves) / MAX_STEPS, "Recording the steps")
    alone = replace(split, reference=split.train)
    return Replay(result, squared(plane_of(alone, experiment.settings), alone), tuple(moves), nu)
