"""What every view and panel of a lesson is given."""

from dataclasses import dataclass, replace

from svm_playground.experiment import Experiment, MachineFacts, Picture, Result
from svm_playground.experiment.teaching.studies import TIME_LIMIT
from svm_playground.settings import Settings
from svm_playground.ui.state.workspace import Workspace


@dataclass(frozen=True)
class LessonContext:
    workspace: Workspace
    picture: Picture
    start: Settings  # as the lesson opens
    reserved: float  # the lines of text that controls and panels take from a view's height

    def height(self, lines: float = 0) -> str:
        """For a chart with this many more lines of text around it. learn.css sets the room."""
        return f"max(220px, min(var(--room) - {self.reserved + lines}rem, 92cqw))"

    def key(self, name: str) -> str:
        return f"{self.workspace.name}-{name}"

    @property
    def result(self) -> Result:
        if self.picture.result is None:
            raise ValueError("There is no fitted model to show.")
        return self.picture.result

    @property
    def machine(self) -> MachineFacts:
        if machine := self.result.machine(self.workspace.page.pair):
            return machine
        raise ValueError("This panel needs an SVM of our own.")

    def experiment(self, *unused: str) -> Experiment:
        """The lesson's experiment, for a study that ignores these settings."""
        return replace(self.workspace.experiment, time_limit=TIME_LIMIT).without(*unused)
