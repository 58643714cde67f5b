"""Runs an experiment's stages, redoing only those whose settings have changed."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar, cast

import numpy as np

from svm_playground.experiment import editing
from svm_playground.experiment.folds import OutOfFold, out_of_fold
from svm_playground.experiment.holdout.structure import Structure
from svm_playground.experiment.picture import Picture, chosen_picture
from svm_playground.experiment.plane import Plane, plane_of
from svm_playground.experiment.result import NeedsPoints, Result, fit
from svm_playground.experiment.sources import Source, generate, load, plan_of, table_of
from svm_playground.experiment.split import Split, is_large, split
from svm_playground.experiment.threshold import ranking_of
from svm_playground.jobs import Report, no_progress
from svm_playground.models import DEFAULT
from svm_playground.settings import STAGES, UPLOAD, Settings, Stage
from svm_playground.settings.table import DECISION
from svm_playground.tables import Plan, Table, Task
from svm_playground.tables.uploads import Files

T = TypeVar("T")

SMALL_ROWS = 5_000
SMALL_CELLS = 200_000


class StageCache:
    """The latest value of each stage. Two threads that want the same one compute it once."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[Hashable, Any]] = {}
        self._locks: dict[str, threading.Lock] = {}

    def get(self, stage: str, key: Hashable, compute: Callable[[], T]) -> T:
        with self._locks.setdefault(stage, threading.Lock()):
            if (value := self.peek(stage, key)) is None:
                value = compute()
                self._latest[stage] = key, value
            return cast(T, value)

    def peek(self, stage: str, key: Hashable) -> Any:
        known, value = self._latest.get(stage, (None, None))
        return value if known == key else None


@dataclass(frozen=True)
class Experiment:
    """Settings and files, frozen, so that it is safe to hand to another thread."""

    settings: Settings
    files: Files = field(default_factory=Files)
    time_limit: float | None = None
    extensions: int = 0  # how often the user has asked an unfinished fit to go on
    cache: StageCache = field(default_factory=StageCache, compare=False)

    def changed(self, **values: Any) -> Self:
        return replace(self, settings=replace(self.settings, **values), extensions=0)

    def without(self, *unused: str) -> Self:
        """The same for work that ignores these settings or stages, so that they never redo it."""
        drops_fit = any("model" in (name, STAGES.get(name)) for name in unused)
        extensions = 0 if drops_fit else self.extensions
        return replace(self, settings=self.settings.without(*unused), extensions=extensions)

    def key(self, *stages: Stage) -> Hashable:
        """Identifies the training rows, and the settings of any further `stages`."""
        extensions = self.extensions if "model" in stages else 0
        values = self.settings.key("data", "split", "edit", *stages)
        return self.files, values, self._large, extensions

    @property
    def task(self) -> Task:
        return self.settings.toy_task if self.settings.is_toy else self.plan().task

    @property
    def is_small(self) -> bool:
        """Whether preparing the data is a matter of milliseconds."""
        if self.settings.data != UPLOAD or not self.files.train:
            return True
        tables = [upload.table for upload in (self.files.train, self.files.test) if upload]
        rows = sum(table.n_rows for table in tables)
        return rows <= SMALL_ROWS and rows * len(tables[0].columns) <= SMALL_CELLS

    def table(self) -> Table:
        """The file or example as it was read. Toys have no table and no plan."""
        return table_of(self.settings, self.files)

    def plan(self) -> Plan:
        return self._planned()[0]

    def structure(self) -> Structure:
        """The table's columns of groups and of times."""
        return self._planned()[1]

    def source(self) -> Source:
        def compute() -> Source:
            if self.settings.is_toy:
                return generate(self.settings)
            test = self.files.test if self.settings.data == UPLOAD else None
            return load(self.table(), *self._planned(), test)

        return self.cache.get("source", (self.files, self.settings.key("data")), compute)

    def split(self) -> Split:
        return self.cache.get(
            f"edited {self._large}",
            self.key(),
            lambda: editing.edited(self._unedited(), self.settings),
        )

    def plane(self) -> Plane:
        key = self.files, self.settings.key("data", "split", "view")
        stage = f"plane {self._large}"
        plane = self.cache.get(stage, key, lambda: plane_of(self._unedited(), self.settings))
        if not self.settings.is_edited:
            return plane
        parts = [part for part in (self.split().train, self.split().test) if part is not None]
        return plane.covering(np.vstack([plane.place(part) for part in parts]))

    def result(self, report: Report = no_progress) -> Result:
        """The fitted model, with its labels cut at the threshold if it has two classes."""
        settings, fitted = self.settings, self._undecided()._fitted(report)
        if not (settings.threshold or settings.costs) or not fitted.has_two_classes:
            return fitted

        def compute() -> Result:
            cut = settings.threshold
            if settings.costs:
                with suppress(NeedsPoints):  # too few rows for folds, as Decide then says
                    ranking = ranking_of(fitted, self.out_of_fold(report).f, fitted.train.y)
                    cut = ranking.cheapest_cut(settings.costs)
            return fitted.cut_at(cut, settings)

        return self.cache.get("threshold", self.key("model"), compute)

    def out_of_fold(self, report: Report = no_progress) -> OutOfFold:
        """Each training row as a model that has not seen it finds it."""
        plain = self._undecided()
        return self.cache.get(
            "out of fold",
            (plain.key("model"), plain.settings.folds),
            lambda: out_of_fold(self.split(), plain.settings, report, self.time_limit),
        )

    def variant(self, name: str, **values: Any) -> Self:
        """`changed`, with stages of its own, so that both experiments stay quick."""
        return replace(self.changed(**values), cache=self.cache.get(name, name, StageCache))

    def on_all_rows(self) -> Self:
        """The same model with no rows held out, for use once its score is known."""
        return self.variant("all rows", holdout=0.0) if self.settings.holdout else self

    def fit(self, rows: Split, report: Report = no_progress, start: Result | None = None) -> Result:
        """This experiment's model on any rows, such as a fold. `start` is a fit to go on from."""
        limit = self.time_limit and self.time_limit * (1 + self.extensions)
        return fit(rows, self.settings, report, time_limit=limit, start=start)

    def picture(self, report: Report = no_progress) -> Picture:
        """Raises ValueError if the data is at fault; a fit that fails still has points to show."""
        report(0.0, "Preparing the data")
        plane = self.plane()
        try:
            result = self.result(report)
        except ValueError as problem:
            return Picture(self.split(), plane, problem=problem.with_traceback(None))
        return chosen_picture(result, plane, self.settings)

    @property
    def _large(self) -> str:
        """The setting `large`, except that the linear SVC and SVR are never fitted to a sample."""
        settings, upload = self.settings, self.files.train
        if settings.large != "sample" or settings.data != UPLOAD or not upload:
            return settings.large
        is_linear = settings.kernel == "linear" and settings.model == DEFAULT
        is_quick = is_linear and settings.task != "outliers"
        return "all" if is_quick and is_large(upload.table) else "sample"

    def _planned(self) -> tuple[Plan, Structure]:
        key = self.files, self.settings.key("data")
        return self.cache.get("plan", key, lambda: plan_of(self.settings, self.table()))

    def _undecided(self) -> Self:
        return replace(self, settings=self.settings.without(*DECISION))

    def _fitted(self, report: Report) -> Result:
        stage = f"{self.settings.model}-{self.settings.kernel}"  # Compare fits several at once

        def compute() -> Result:
            earlier = replace(self, extensions=self.extensions - 1)
            report(0.0, "Preparing the data")
            return self.fit(self.split(), report, self.cache.peek(stage, earlier.key("model")))

        return self.cache.get(stage, self.key("model"), compute)

    def _unedited(self) -> Split:
        key = self.files, self.settings.key("data", "split")
        settings = replace(self.settings, large=self._large)
        return self.cache.get(f"split {self._large}", key, lambda: split(self.source(), settings))
