"""One scene as somebody works on it: its settings and files, its edits, and its running fit."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from svm_playground.experiment import Experiment, Files, Picture, explain
from svm_playground.experiment.stages import StageCache
from svm_playground.jobs import Job, Jobs
from svm_playground.settings import UPLOAD, Settings
from svm_playground.tables import TOYS, Task

TIME_LIMIT = 20.0  # seconds that a fit runs before it is shown unfinished
MAX_UNDOS = 200


@dataclass(eq=False)
class Workspace:
    """A visitor has a main workspace, which every page shares; a lesson has one of its own."""

    name: str
    settings: Settings
    files: Files = field(default_factory=Files)
    jobs: Jobs = field(default_factory=Jobs)
    cache: StageCache = field(default_factory=StageCache)
    history: list[Settings] = field(default_factory=list)
    remembered: dict[str, Settings] = field(default_factory=dict)  # by data set, latest last
    extensions: int = 0
    token: str = field(default_factory=secrets.token_urlsafe)  # known to its own browser tab alone

    shown: Picture | None = None  # the latest finished picture
    ghost: Picture | None = None  # the one from before the last edit
    pruned: bool = False  # whether that edit kept only the support vectors
    drag: float = 0  # identifies the latest drag of a point
    selected: int | None = None
    probe: tuple[float, float] | None = None
    input_errors: dict[str, str] = field(default_factory=dict)  # about input, by control

    @property
    def experiment(self) -> Experiment:
        return Experiment(self.settings, self.files, TIME_LIMIT, self.extensions, self.cache)

    @property
    def plot_key(self) -> str:
        return f"{self.name}-plot"

    @property
    def has_table(self) -> bool:
        """Whether the data is a file or an example, rather than a toy or a file yet to come."""
        return bool(self.files.train) if self.settings.data == UPLOAD else not self.settings.is_toy

    @property
    def task(self) -> Task | None:
        """None while the data cannot be used."""
        if toy := TOYS.get(self.settings.data):
            return toy.task
        try:
            return self.experiment.plan().task
        except ValueError:
            return None

    def change(self, **values: Any) -> None:
        new = replace(self.settings, **values)
        if new.key("data") != self.settings.key("data") and self.settings.is_edited:
            self.checkpoint()  # the edits belong to the old points; Undo brings both back
            new = replace(new, removed=frozenset(), placed=())
        self.adopt(new)

    def adopt(self, new: Settings) -> None:
        old, self.settings = self.settings, new
        self.input_errors.clear()
        if new.key("data") != old.key("data"):
            self.selected = None
        if new.key("data", "split", "view") != old.key("data", "split", "view"):
            self.probe = None
        if new.key("data", "split", "model") != old.key("data", "split", "model"):
            self.ghost, self.pruned, self.extensions = None, False, 0

    def choose(self, data: str) -> None:
        """Move to another data set, as it was left if it has been used before."""
        self.remembered.pop(self.settings.data, None)
        self.remembered[self.settings.data] = self.settings
        self._start(self.settings.moved_to(self.remembered.get(data) or Settings.of(data)))

    def open(self, files: Files, settings: Settings | None = None) -> None:
        """Start on a new upload, or on a whole scene."""
        awaited = self.settings.data == UPLOAD and not self.files.train  # by a link: keep its model
        fresh = self.settings if awaited else self.settings.moved_to(Settings.of(UPLOAD))
        self.remembered[self.settings.data] = self.settings
        self.files = files
        self._start(settings or fresh)

    def checkpoint(self) -> None:
        """Call before an edit, so that it can be undone and the old boundary stays as a ghost."""
        self.history = [*self.history[-MAX_UNDOS:], self.settings]
        self.ghost, self.pruned = self.shown, False

    def undo(self) -> None:
        if self.history:
            self.ghost, self.pruned = self.shown, False
            self.adopt(replace(self.settings, **self.history.pop().values("data", "edit")))

    def go_on(self) -> None:
        self.extensions += 1

    def picture(self) -> Job[Picture]:
        """The job that draws the current settings. While it runs, `shown` is the one before."""
        experiment = self.experiment
        job: Job[Picture] = self.jobs.run(
            "picture",
            experiment.key("model", "view"),
            lambda job: experiment.picture(job.report),
            small=experiment.is_small,
        )
        if not job.running:
            self.shown = job.value
        return job

    def probe_in(self, picture: Picture) -> explain.Probe | None:
        machine = picture.result and picture.result.machine(self.settings.pair)
        return explain.probe(picture, machine, *self.probe) if machine and self.probe else None

    def _start(self, settings: Settings) -> None:
        self.adopt(settings)
        self.jobs.clear()
        self.cache, self.history, self.shown, self.ghost = StageCache(), [], None, None
