"""The one way in which a page gets the result of some work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar, TypeVarTuple

from svm_playground.jobs import Job, Report
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets.problems import show_error, show_problem

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """A job as this run of the page found it. The job itself may finish at any moment."""

    job: Job[T]
    running: bool
    failed: bool
    value: T | None  # the result, or as much of it as there is
    latest: T | None  # the result or, until there is one, the one before


def result_of(
    workspace: Workspace,
    slot: str,
    function: Callable[[*Arguments, Report], T],
    *arguments: *Arguments,
    small: bool = False,
    explain: Callable[[ValueError], object] = show_problem,
) -> Outcome[T]:
    """`function(*arguments, report)`, run once and remembered until the arguments change.

    While it runs, the page shows its progress and polls. If it fails, `explain` says why, here.
    """
    job = workspace.jobs.run(slot, function, *arguments, small=small)
    if job.running:
        session().waiting_for.append(job)
        return Outcome(job, True, False, job.value, job.previous)
    if isinstance(job.error, ValueError):
        explain(job.error)
    elif isinstance(job.error, MemoryError):
        show_error("This needs more memory than the computer has. Use fewer rows or features.")
    elif job.error:
        raise job.error
    return Outcome(job, False, job.error is not None, job.value, job.latest)
