"""The plan for a table's columns: what each is, what is done with it, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd
import pyarrow as pa

from svm_playground.tables.labels import label_text
from svm_playground.tables.limits import (
    MAX_CLASSES,
    DataError,
    Remedy,
    StrayCell,
    counted,
    listed,
    quoted,
)
from svm_playground.tables.plan.calendar import repeating_parts
from svm_playground.tables.plan.leaks import find_leak
from svm_playground.tables.plan.profile import Profile, profile_columns
from svm_playground.tables.plan.target import Task, guess_target, guess_task
from svm_playground.tables.read.numbers import first_non_number
from svm_playground.tables.table import Kind, Table, kind_of

Role = Literal["number", "category", "text", "date", "calendar", "drop", "target"]
Scaling = Literal["standard", "minmax", "none"]

MAX_CATEGORIES = 200  # one-hot columns for one feature; rarer values share the last
MAX_DENSE_COLUMNS = 500
MAX_DENSE_CELLS = 50_000_000
SPARSE_FEATURES = "features"  # the name of the one `Column` for all features of a sparse table

ALLOWED: dict[Kind, tuple[Role, ...]] = {
    "number": ("number", "category", "drop"),
    "text": ("category", "text", "drop"),
    "date": ("date", "calendar", "drop"),
}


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

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the features that it becomes."""
        return tuple(f"{self.name} ({part})" for part in self.parts) or (self.name,)

    def treatment_with(self, scaling: Scaling) -> str:
        """What is done with the column. `treatment` itself assumes that numbers are scaled."""
        if scaling == "none" and self.role in ("number", "date"):
            return _numeric_treatment(self.role, self.missing, "not scaled")
        return self.treatment


@dataclass(frozen=True)
class Plan:
    target: str  # "" when the task is to find outliers
    task: Task
    columns: tuple[Column, ...]
    stays_sparse: bool = False  # LIBSVM data too wide to write out with its zeros

    @property
    def used(self) -> tuple[Column, ...]:
        """The columns that become features."""
        return tuple(column for column in self.columns if column.role not in ("drop", "target"))

    @property
    def with_stray_cells(self) -> list[str]:
        """The columns that are left out, and would be numbers but for a few cells."""
        return [c.name for c in self.columns if c.role == "drop" and c.kind == "text" and c.stray]


def propose(
    table: Table,
    target: str | None = None,
    task: Task | None = None,
    roles: Mapping[str, Role] | None = None,
) -> Plan:
    """Give every column a role, choosing whatever of target, task and roles is not given.

    The task "outliers" has no target; one that is given is left out of the features.
    """
    roles = roles or {}
    profiles = {profile.name: profile for profile in profile_columns(table.frame)}
    if target is None:
        target = next((name for name, role in roles.items() if role == "target"), None)
    if target is None and task != "outliers":
        free = [profile for name, profile in profiles.items() if name not in roles]
        has_header = table.reading.header is not False
        target = guess_target(free or list(profiles.values()), has_header=has_header).name
    for name in (target, *(() if table.is_sparse else roles)):
        if name is not None and name not in profiles:
            raise DataError(
                f"There is no column {quoted(name)}. Choose from {listed([*profiles])}."
            )
    if target is None or task == "outliers":
        if table.is_sparse:
            target = table.columns[0]
        roles = {**roles, target: "drop"} if target else roles
        predicted, task = None, "outliers"
    else:
        predicted = profiles[target]
        task = task or guess_task(predicted, trust_name=not table.is_sparse)
    target = predicted.name if predicted else ""

    columns = {
        name: _target_column(p, task)
        if p is predicted
        else _feature_column(p, roles.get(name), predicted, task)
        for name, p in profiles.items()
    }
    if table.matrix is not None:
        return _sparse_plan(target, columns[table.columns[0]], task, *table.matrix.shape)
    if all(column.role in ("drop", "target") for column in columns.values()):
        columns |= _fallback_features(profiles, columns, roles)
    return Plan(target, task, tuple(columns.values()))


def check_kind(name: str, values: "pd.Series[Any]", kind: Kind) -> None:
    """Refuse a column that has to be numbers or dates and is not."""
    if kind_of(values) == kind or values.isna().all():
        return
    odd = first_non_number(pa.array(values.astype("str"))) or values.dropna().iloc[0]
    raise StrayCell(
        f"Column {quoted(name)} cannot be used as {kind}s: it holds {quoted(odd)}. "
        "Correct such cells, count them as missing, or use the column in another way.",
        str(odd),
    )


def _target_column(target: Profile, task: Task) -> Column:
    name, levels = quoted(target.name), target.values.dropna().unique()
    if not len(levels):
        raise DataError(f"The target {name} is empty. Choose another column.")
    if task == "regression":
        check_kind(target.name, target.values, "number")
    if len(levels) == 1:
        what = "class" if task == "classification" else "value"
        raise DataError(
            f"The target {name} has only one {what}, {quoted(label_text(levels[0]))}, so there is "
            "nothing to learn. Choose another target, or add rows with another.",
            Remedy.TARGET,
        )
    if task == "classification" and len(levels) > MAX_CLASSES:
        cause = f"The target {name} has {len(levels):,} classes and the limit is {MAX_CLASSES}."
        if target.kind == "number":
            fix = "Choose regression, or choose another target."
            raise DataError(f"{cause} {fix}", Remedy.TARGET, Remedy.TASK)
        raise DataError(f"{cause} Merge the rare ones, or choose another target.", Remedy.TARGET)
    treatment = f"{len(levels)} classes" if task == "classification" else "predicted as a number"
    reason = "This is what the model predicts."
    if target.missing:
        reason += f" Left out for lack of it: {counted(target.missing, 'row')}."
    return Column(
        target.name, target.kind, target.missing, "target", ("target",), treatment, reason
    )


def _sparse_plan(target: str, label: Column, task: Task, n_rows: int, width: int) -> Plan:
    is_wide = width > MAX_DENSE_COLUMNS or n_rows * width > MAX_DENSE_CELLS
    treatment = "kept sparse, scaled without centring" if is_wide else "scaled"
    reason = f"{counted(width, 'numeric feature')}; entries that the file leaves out are zeros."
    features = Column(SPARSE_FEATURES, "sparse", 0, "number", ("number",), treatment, reason)
    return Plan(target, task, (label, features), is_wide)


def _feature_column(
    feature: Profile, chosen: Role | None, target: Profile | None, task: Task
) -> Column:
    role, reason = _usual_role(feature)
    leak = find_leak(feature, target, task) if target and role not in ("drop", "text") else None
    if leak == "copy":
        role, reason = "drop", "It is the target over again, so it gives the answer away."
    elif leak:
        reason = "On its own it gives the target away. Leave it out unless it is known beforehand."
    allowed = ALLOWED[feature.kind]
    if chosen and chosen not in (role, "target"):
        if chosen in ("number", "date", "calendar"):
            check_kind(feature.name, feature.values, "number" if chosen == "number" else "date")
        if chosen not in allowed:
            raise DataError(
                f"Column {quoted(feature.name)} cannot be used as {chosen}. "
                f"Choose from {listed(allowed)}."
            )
        role, reason = chosen, f"Your choice. {reason if leak else ''}".strip()
    parts = repeating_parts(feature.values) if role == "calendar" else ()
    if role == "calendar" and not parts:
        role, reason = "drop", "It has no hour, weekday or month that varies and comes round again."
    treatment = f"one-hot of its {', '.join(parts)}" if parts else _treatment(feature, role)
    use = role, allowed, treatment, reason, bool(leak), feature.stray, parts
    return Column(feature.name, feature.kind, feature.missing, *use)


def _usual_role(feature: Profile) -> tuple[Role, str]:
    if feature.distinct == 0:
        return "drop", "It is empty."
    if feature.distinct == 1 and not (feature.kind == "text" and feature.missing):
        return "drop", f"Its only value is {quoted(label_text(feature.present[0]))}."
    if feature.looks_like_dates:
        return "drop", "It looks like dates, but their order of day and month is unclear or mixed."
    if feature.is_identifier:
        return "drop", "It identifies rows rather than describes them."
    if feature.kind == "date":
        return "date", "Dates, as points in time."
    if feature.kind == "number":
        if feature.has_id_name and feature.is_whole and feature.name.lower().endswith("id"):
            return "category", "Its numbers are codes, not amounts."
        if feature.stray:
            return "number", f"Numbers. If {feature.stray} is no real value, count it as missing."
        return "number", "Numbers."
    if feature.stray_text:
        odd = quoted(feature.stray_text)
        return "drop", f"Numbers, but for cells such as {odd}. Correct or count them as missing."
    if feature.is_free_text:
        return "text", "Free text."
    return "category", "Labels that repeat."


def _treatment(feature: Profile, role: Role) -> str:
    match role:
        case "number" | "date":
            return _numeric_treatment(role, feature.missing, "scaled")
        case "text":
            return "TF-IDF of its words"
        case "category":
            is_capped = feature.distinct > MAX_CATEGORIES
            treatment = f"one-hot, {MAX_CATEGORIES} commonest values" if is_capped else "one-hot"
            return treatment + (", missing as its own value" if feature.missing else "")
    return "left out"


def _numeric_treatment(role: Role, missing: int, scaled: str) -> str:
    years = "counted in years, " if role == "date" else ""
    gaps = ", gaps filled with the median" if missing else ""
    return years + scaled + gaps


def _fallback_features(
    profiles: dict[str, Profile], columns: dict[str, Column], roles: Mapping[str, Role]
) -> dict[str, Column]:
    """When every column would be dropped, use a counter as a number, and names as text."""
    features = {}
    for name, column in columns.items():
        profile = profiles[name]
        if column.role == "target" or name in roles or profile.has_id_name or profile.stray_text:
            continue
        role: Role | None = None
        if profile.kind == "number" and profile.distinct > 1:
            role = "number"
        elif profile.is_identifier and any(" " in text for text in profile.present[:20]):
            role = "text"
        if role:
            reason = "No other column can be a feature."
            features[name] = replace(
                column, role=role, treatment=_treatment(profile, role), reason=reason
            )
    if features:
        return features
    cause = "No column is left to learn from."
    dropped = [column for column in columns.values() if column.role == "drop"][:3]
    if not dropped:
        raise DataError(f"{cause} Check the delimiter, or add a column.", Remedy.DELIMITER)
    why = " ".join(f"{quoted(column.name)}: {column.reason}" for column in dropped)
    remedies = [Remedy.MISSING] if any(column.stray for column in dropped) else []
    raise DataError(f"{cause} {why} Use at least one as a feature.", Remedy.ROLE, *remedies)
