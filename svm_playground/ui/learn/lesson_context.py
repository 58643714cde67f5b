"""What every view and panel of a lesson is given."""

from dataclasses import dataclass, replace

from svm_playground.experiment import Experiment, MachineFacts, Picture, Result
from svm_playground.experiment.teaching.studies import TIME_LIMIT
from svm_playground.ui.state.workspace import Workspace


@dataclass(frozen=True)
class LessonContext:
    workspace: Workspace
    picture: Picture
    reserved: int  # the pixels of the window's height that a view must leave

    def height(self, less: int = 0) -> str:
        return f"max(240px, 100vh - {self.reserved + less}px)"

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
