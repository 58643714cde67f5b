"""Fits drawn at random, beside LIBSVM. Read the worst ten: they show where the solver is slow.

Set the environment variable SEED for other problems.
"""

import itertools
import os
import statistics
import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import scale

from benchmarks.fit import SAME, SMALL
from benchmarks.measure import best_time, milliseconds, print_header, print_row, ratio
from benchmarks.peers import estimator, values
from benchmarks.workloads import Workload, tf_idf
from svm_playground.server.precompile import main as precompile

PROBLEMS, MEAN_TARGET, WORST_TARGET = 200, 15.0, 3.0
ENOUGH = 30  # LIBSVM is stopped once it has had this many times our time


@dataclass(frozen=True)
class Outcome:
    workload: Workload
    ours: float
    theirs: float
    stopped: bool  # LIBSVM was, so its time is a lower bound
    is_right: bool

    @property
    def gain(self) -> float:
        return self.theirs / self.ours


def _log_uniform(random: np.random.Generator, low: int, high: int) -> int:
    return round(np.exp(random.uniform(np.log(low), np.log(high))))


def _features(random: np.random.Generator, hidden: Any) -> tuple[Any, str]:
    """Columns of several kinds that each say something about the `hidden` factors."""
    rows, width = len(hidden), _log_uniform(random, 1, 300)
    X = hidden @ random.normal(size=(hidden.shape[1], width)) + random.normal(size=(rows, width))
    kind = random.choice(["numbers", "one-hot", "text", "sparse"], p=[0.5, 0.2, 0.2, 0.1])
    X, name = (X, f"{width} numbers") if kind == "numbers" else (X[:, :8], f"{kind} and numbers")
    if random.random() < 0.3:
        X[:, 0], name = np.exp(2 * scale(X[:, 0])), f"{name}, skewed"
    if random.random() < 0.2:
        X[random.integers(rows, size=3)] *= 30
        name += ", outliers"
    X = scale(X)
    if kind == "one-hot":
        sizes = [_log_uniform(random, 2, 60) for _ in range(random.integers(1, 12))]
        scores = (hidden @ random.normal(size=(hidden.shape[1], size)) for size in sizes)
        picks = (score + random.gumbel(size=score.shape) for score in scores)
        X = np.hstack([X, *(pick == pick.max(axis=1, keepdims=True) for pick in picks)])
    elif kind == "text":
        words, topic = tf_idf(rows, _log_uniform(random, 2000, 50_000), _log_uniform(random, 8, 80))
        by_topic = words[np.argsort(topic)][hidden[:, 0].argsort().argsort()]
        X = sparse.hstack([by_topic, X[:, : random.integers(4)]], format="csr")
    elif kind == "sparse":
        wide = hidden @ random.normal(size=(hidden.shape[1], _log_uniform(random, 50, 1000)))
        X = sparse.csr_matrix(np.hstack([X, scale(wide) * (random.random(wide.shape) < 0.04)]))
    return X, name


def draw(seed: int, number: int) -> Workload:
    random = np.random.default_rng([seed, number])
    rows, classes = _log_uniform(random, 400, 6000), random.choice([0, 2, 2, 2, 3, 5, 10, 20])
    hidden = random.normal(size=(rows, random.integers(2, 9)))
    mixture = random.normal(size=(hidden.shape[1], classes or 1))
    scores = np.sin(hidden @ mixture / 2) + hidden[:, :1] * random.normal(size=classes or 1)
    scores = scale(scores + random.choice([0.02, 0.2, 0.7]) * random.normal(size=scores.shape))
    y = (scores + random.normal(size=classes) / 4).argmax(axis=1) if classes else scores[:, 0]
    X, name = _features(random, hidden)
    kernel = str(random.choice(["rbf", "linear", "poly", "sigmoid"], p=[0.6, 0.2, 0.12, 0.08]))
    parameters: dict[str, Any] = {"kernel": kernel, "C": 2.0 ** random.integers(-5, 16)}
    if kernel != "linear":
        parameters["gamma"] = 2.0 ** random.integers(-15, 4)
    if kernel == "poly":
        parameters |= {"degree": int(random.integers(2, 5)), "coef0": 1}
    name = f"#{number}: {rows:,} rows, {name}" + (f", {classes} classes" if classes > 2 else "")
    return Workload(name, lambda: (X, y), parameters, "SVC" if classes else "SVR")


def _measure(workload: Workload) -> Outcome:
    X, y = workload.load()
    model = estimator("ours", workload).set_params(time_limit=10)
    ours = best_time(partial(model.fit, X, y), budget=0.05, runs=3)
    for max_iter in (20_000 * 5**k for k in range(7)):
        peer = estimator("LIBSVM", workload).set_params(max_iter=max_iter)
        theirs = best_time(partial(peer.fit, X, y), budget=0.05, runs=3)
        if not peer.fit_status_ or theirs.seconds > ENOUGH * ours.seconds:
            break
    # LIBSVM keeps kernel values in float32, so where the two differ the duality gap decides.
    f, other = (values(each, X[:: len(y) // 30]) for each in (model, peer))
    is_same = np.abs(f - other).max() < SAME * max(1, np.abs(f).max())
    is_proven = all(m.primal - m.dual <= 0.01 * abs(m.primal) for m in model.machines_)
    is_right = model.converged_ and (is_same or is_proven)
    return Outcome(workload, ours.seconds, theirs.seconds, bool(peer.fit_status_), is_right)


def main() -> bool:
    precompile()
    seed = int(os.environ.get("SEED", "0"))
    with warnings.catch_warnings(action="ignore"):
        drawn = (_measure(draw(seed, number)) for number in itertools.count())
        outcomes = list(itertools.islice((it for it in drawn if it.theirs > SMALL), PROBLEMS))
    outcomes.sort(key=lambda it: (it.is_right, it.gain))
    print_header(["problem", "setting", "ours ms", "LIBSVM ms", "× LIBSVM", "answer"])
    wrong = sum(not it.is_right for it in outcomes)
    for it in outcomes[: 10 + wrong]:
        times = milliseconds(it.ours), "over " * it.stopped + milliseconds(it.theirs)
        gain, answer = ratio(it.gain, WORST_TARGET), "right" if it.is_right else "unfinished"
        print_row([it.workload.name, it.workload.setting, *times, gain, answer])
    mean = statistics.geometric_mean(it.gain for it in outcomes)
    slow = sum(it.gain < WORST_TARGET for it in outcomes)
    print(
        f"\nGeometric mean of {PROBLEMS} with seed {seed}: {ratio(mean, MEAN_TARGET)}; {slow} are "
        f"under {WORST_TARGET:g}×. LIBSVM was stopped in {sum(it.stopped for it in outcomes)}."
    )
    return mean >= MEAN_TARGET and not slow and not wrong
