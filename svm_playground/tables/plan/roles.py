"""`propose`: give each of a table's columns its role."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from svm_playground.tables.labels import label_text
from svm_playground.tables.limits import (
    MAX_CLASSES,
    MAX_DENSE_COLUMNS,
    DataError,
    Remedy,
    StrayCell,
    counted,
    listed,
    quoted,
)
from svm_playground.tables.plan.calendar import repeating_parts
from svm_playground.tables.plan.leaks import find_leak
from svm_playground.tables.plan.plan import NO_CATEGORY, Column, Plan, Role, numeric_treatment
from svm_playground.tables.plan.profile import Profile, profile_columns
from svm_playground.tables.plan.target import Task, guess_target, guess_task
from svm_playground.tables.read.numbers import NO_VALUE_LABELS, first_non_number
from svm_playground.tables.table import Kind, Table, kind_of

MAX_CATEGORIES = 200  # one-hot columns for one feature; rarer values share the last
MAX_DENSE_CELLS = 50_000_000
SPARSE_FEATURES = "features"  # the name of the one `Column` for all features of a sparse table

ALLOWED: dict[Kind, tuple[Role, ...]] = {
    "number": ("number", "category", "drop"),
    "text": ("category", "text", "drop"),
    "date": ("date", "calendar", "drop"),
}


def propose(
    table: Table,
    target: str | None = None,
    task: Task | None = None,
    roles: Mapping[str, Role] | None = None,
    reasons: Mapping[str, str] | None = None,
) -> Plan:
    """Give every column a role, choosing whatever of target, task and roles is not given.

    The task "outliers" has no target; one that is given is left out of the features. `reasons`
    explain those of `roles` that the user did not choose.
    """
    roles, has_header = (
        {} if table.is_sparse else dict(roles or {}),
        table.reading.header is not False,
    )
    profiles = {profile.name: profile for profile in profile_columns(table.frame)}
    if table.is_sparse:
        target = target or table.columns[0]
    settled = {**table.declared, **roles}
    target = target or _marked_target(roles) or _marked_target(settled)
    runners_up: tuple[str, ...] = ()
    if not target and task != "outliers":
        free = [profile for name, profile in profiles.items() if name not in settled]
        guess = guess_target(free or list(profiles.values()), has_header=has_header)
        target, runners_up = guess.name, guess.runners_up
    for name in (target, *roles):
        if name and name not in profiles:
            raise DataError(
                f"There is no column {quoted(name)}. Choose from {listed([*profiles])}."
            )
    predicted = None if task == "outliers" else profiles[target]
    if predicted:
        task = task or guess_task(predicted, trust_name=not table.is_sparse)
    elif target:
        roles[target] = "drop"
    task = task or "outliers"

    def feature(profile: Profile) -> Column:
        usual = _usual_role(profile, table.declared.get(profile.name), has_header=has_header)
        column = _feature_column(profile, usual, roles.get(profile.name), predicted, task)
        return replace(column, reason=(reasons or {}).get(profile.name, column.reason))

    columns = {
        name: _target_column(profile, task) if profile is predicted else feature(profile)
        for name, profile in profiles.items()
    }
    target = predicted.name if predicted else ""
    if table.matrix is not None:
        return _sparse_plan(target, columns[table.columns[0]], task, *table.matrix.shape)
    if all(column.role in ("drop", "target") for column in columns.values()):
        columns |= _fallback_features(profiles, columns, roles)
    return Plan(target, task, tuple(columns.values()), runners_up=runners_up)


def _marked_target(roles: Mapping[str, str]) -> str:
    return next((name for name, role in roles.items() if role == "target"), "")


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
    stray = target.stray if task == "regression" else None
    if stray:
        reason += f" If {stray} is no real value, count it as missing."
    column = Column(
        target.name, target.kind, target.missing, "target", ("target",), treatment, reason
    )
    return replace(column, stray=stray)


def _sparse_plan(target: str, label: Column, task: Task, n_rows: int, width: int) -> Plan:
    is_wide = width > MAX_DENSE_COLUMNS or n_rows * width > MAX_DENSE_CELLS
    treatment = "kept sparse, scaled without centring" if is_wide else "scaled"
    reason = f"{counted(width, 'numeric feature')}; entries that the file leaves out are zeros."
    features = Column(SPARSE_FEATURES, "sparse", 0, "number", ("number",), treatment, reason)
    return Plan(target, task, (label, features), is_wide)


def _feature_column(
    feature: Profile,
    usual: tuple[Role, str],
    chosen: Role | None,
    target: Profile | None,
    task: Task,
) -> Column:
    role, reason = usual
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
    return Column(feature.name, feature.kind, feature.missing, *use, _gap_label(feature, role))


def _gap_label(feature: Profile, role: Role) -> str:
    """A column without gaps that has a category such as None keeps its absences under that name."""
    if role == "category" and feature.kind == "text" and not feature.missing:
        found = feature.values[feature.values.isin(NO_VALUE_LABELS)].unique()
        if len(found) == 1:
            return str(found[0])
    return NO_CATEGORY


def _usual_role(feature: Profile, declared: str | None, *, has_header: bool) -> tuple[Role, str]:
    if declared == "drop":
        return "drop", "The file marks it as no feature."
    if feature.distinct == 0:
        return "drop", "It is empty."
    if feature.is_spilt(has_header):
        return "drop", "It has no name and is nearly empty: cells have run over into it."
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
            return numeric_treatment(role, feature.missing, "scaled")
        case "text":
            return "TF-IDF of its words"
        case "category":
            is_capped = feature.distinct > MAX_CATEGORIES
            treatment = f"one-hot, {MAX_CATEGORIES} commonest values" if is_capped else "one-hot"
            return treatment + (", missing as its own value" if feature.missing else "")
    return "left out"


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
