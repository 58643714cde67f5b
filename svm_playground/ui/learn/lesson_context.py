"""What every view and panel of a lesson is given."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from svm_playground.experiment import Machine, Picture, Result
from svm_playground.experiment.arrays import Report
from svm_playground.jobs import Job
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets.fragment import follow

T = TypeVar("T")


@dataclass(frozen=True)
class Scene:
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
    def machine(self) -> Machine:
        if machine := self.result.machine(self.workspace.settings.pair):
            return machine
        raise ValueError("This panel needs an SVM of our own.")

    def study(self, name: str, key: Hashable, work: Callable[[Report], T]) -> T | None:
        """The result of some longer work, or the previous one until that is ready."""
        job: Job[T] = self.workspace.jobs.run(name, key, lambda job: work(job.report), small=False)
        follow(job)
        if not job.running:
            st.session_state[self.key(f"last-{name}")] = job.value
        latest: T | None = st.session_state.get(self.key(f"last-{name}"))
        return latest
