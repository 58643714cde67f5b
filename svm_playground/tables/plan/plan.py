"""The plan for a table's columns: what each is, what is done with it, and why."""

from dataclasses import dataclass
from typing import Literal

from svm_playground.tables.plan.target import Task
from svm_playground.tables.table import Kind

Role = Literal["number", "category", "text", "date", "calendar", "drop", "target"]
Scaling = Literal["standard", "minmax", "none"]

NO_CATEGORY = "(missing)"


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    missing: int
    role: Role
    allowed: tuple[Role, ...]
    treatment: str
    reason: str
    gives_away: bool = False
    stray: str | None = None  # a cell among its numbers that may stand for "missing"
    parts: tuple[str, ...] = ()  # of a date in the calendar role, such as "hour"
    gap: str = NO_CATEGORY  # the category of an empty cell

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the features that it becomes."""
        return tuple(f"{self.name} ({part})" for part in self.parts) or (self.name,)

    def treatment_with(self, scaling: Scaling) -> str:
        """What is done with the column. `treatment` itself assumes that numbers are scaled."""
        if scaling == "none" and self.role in ("number", "date"):
            return numeric_treatment(self.role, self.missing, "not scaled")
        return self.treatment


@dataclass(frozen=True)
class Plan:
    target: str  # "" when the task is to find outliers
    task: Task
    columns: tuple[Column, ...]
    stays_sparse: bool = False  # LIBSVM data too wide to write out with its zeros
    runners_up: tuple[str, ...] = ()  # other likely targets, if the target is only a guess

    @property
    def is_guess(self) -> bool:
        return bool(self.runners_up)

    @property
    def roles(self) -> tuple[tuple[str, Role], ...]:
        """With these, the target and the task, `propose` repeats the plan and guesses nothing."""
        if any(column.kind == "sparse" for column in self.columns):
            return ()
        return tuple((c.name, c.role) for c in self.columns if c.role != "target")

    @property
    def used(self) -> tuple[Column, ...]:
        """The columns that become features."""
        return tuple(column for column in self.columns if column.role not in ("drop", "target"))

    @property
    def with_stray_cells(self) -> list[str]:
        """The columns that are left out, and would be numbers but for a few cells."""
        return [c.name for c in self.columns if c.role == "drop" and c.kind == "text" and c.stray]


def numeric_treatment(role: Role, missing: int, scaled: str) -> str:
    years = "counted in years, " if role == "date" else ""
    gaps = ", gaps filled with the median" if missing else ""
    return years + scaled + gaps
