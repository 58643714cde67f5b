"""Python source that repeats the reading and preparation with pandas and scikit-learn alone.

Text from users enters it only through `repr`.
"""

import inspect
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sklearn.base import BaseEstimator

from svm_playground.tables.built_in import EXAMPLES
from svm_playground.tables.dataset import EPOCH, USUAL, YEAR
from svm_playground.tables.plan.calendar import PARTS
from svm_playground.tables.plan.plan import NO_CATEGORY, Plan
from svm_playground.tables.read.numbers import NO_VALUE_LABELS
from svm_playground.tables.table import Conversion, ReadSteps, Table, kind_of

WIDTH = 92


@dataclass(frozen=True)
class Code:
    imports: tuple[str, ...]
    expression: str


def code_of(value: Any) -> Code:
    """An expression for a literal or an unfitted estimator, leaving out default parameters."""
    imports: set[str] = set()

    def write(value: Any) -> str:
        if isinstance(value, BaseEstimator):
            kind = type(value)
            imports.add(f"from {kind.__module__.partition('._')[0]} import {kind.__name__}")
            defaults = inspect.signature(kind).parameters
            changed = [
                f"{name}={write(given)}"
                for name, given in value.get_params(deep=False).items()
                if repr(given) != repr(defaults[name].default)
            ]
            return _wrap(f"{kind.__name__}(", changed, ")")
        if isinstance(value, dict):
            return _wrap("{", [f"{key!r}: {write(item)}" for key, item in value.items()], "}")
        if isinstance(value, list):
            return _wrap("[", map(write, value), "]")
        if isinstance(value, tuple) and len(value) > 1:
            return _wrap("(", map(write, value), ")")
        return repr(value)

    expression = write(value)
    return Code(tuple(sorted(imports)), expression)


def _wrap(opening: str, parts: Iterable[str], closing: str) -> str:
    """Bracketed parts on one line if they fit, and otherwise filled into indented lines."""
    parts = list(parts)
    if len(flat := ", ".join(parts)) <= WIDTH - 30 and "\n" not in flat:
        return opening + flat + closing
    lines: list[str] = []
    for part in parts:
        if lines and len(lines[-1]) + len(part) < WIDTH - 16 and "\n" not in lines[-1] + part:
            lines[-1] += f" {part},"
        else:
            lines.append(f"{part},")
    return "\n".join([opening, *lines]).replace("\n", "\n    ") + f"\n{closing}"


def _literal(value: Any) -> str:
    return code_of(value).expression


def _call(function: str, first: str, arguments: Mapping[str, Any]) -> str:
    return _wrap(f"{function}(", [first, *(f"{k}={v!r}" for k, v in arguments.items())], ")")


def reading_code(table: Table, plan: Plan, path_expression: str) -> str:
    """Statements, with their imports, that define `X` and `y` as `make_dataset` gives them.

    `path_expression` is source code for the file's path. A table without a file ignores it.
    """
    names = [column.name for column in plan.columns if column.role != "drop"]
    if table.steps is None:
        lines = _built_in(table, names)
    elif table.matrix is not None:
        lines = _libsvm(table, table.steps, path_expression)
    else:
        lines = _cells(table, table.steps, path_expression)
        lines += _conversions(table.steps, names)
    return "\n".join(["import pandas as pd", *lines, *_features(table, plan), ""])


def _built_in(table: Table, names: list[str]) -> list[str]:
    for example in EXAMPLES.values():
        if example.title == table.name and example.load().frame.equals(table.frame):
            return [example.code()]
    frame = table.frame[names]
    days = [name for name in names if kind_of(frame[name]) == "date"]
    plain = frame.astype(dict.fromkeys(days, "str")).astype(object).where(frame.notna(), None)
    lines = ["", f"table = pd.DataFrame({_literal(plain.to_dict('list'))})"]
    return lines + [f"table[{name!r}] = pd.to_datetime(table[{name!r}])" for name in days]


def _libsvm(table: Table, steps: ReadSteps, path: str) -> list[str]:
    lines = ["from sklearn.datasets import load_svmlight_file", ""]
    arguments = {"zero_based": True, **steps.arguments}
    if encoding := arguments.pop("encoding", None):
        lines = ["import io", *lines, f"with open({path}, encoding={encoding!r}) as file:"]
        lines.append("    text = io.BytesIO(file.read().encode())")
        path = "text"
    stop = table.first_index + len(table.columns) - 1
    return [
        *lines,
        f"X, labels = {_call('load_svmlight_file', path, arguments)}",
        f"X = X[:, {table.first_index}:{stop}]",
        f"table = pd.DataFrame({{{table.columns[0]!r}: labels}})",
    ]


def _cells(table: Table, steps: ReadSteps, path: str) -> list[str]:
    """Read every cell as text: pandas would guess kinds and missing values in its own way."""
    lines, reader = [""], "pd.read_csv"
    arguments = {"header": None, "dtype": "str", "na_filter": False, **steps.arguments}
    if table.reading.format == "workbook":
        lines.append("# pandas reads workbooks through the python-calamine package.")
        reader = "pd.read_excel"
    elif table.reading.format == "arff":
        lines = [
            "import io",
            "",
            f"with open({path}, encoding={table.reading.encoding!r}) as file:",
        ]
        lines.append(
            f"    rows = io.StringIO(''.join(file.readlines()[{arguments.pop('after')}:]))"
        )
        path, arguments = "rows", arguments | {"skip_blank_lines": False}
    else:
        arguments |= {"encoding": table.reading.encoding, "skip_blank_lines": False}
    lines.append(f"cells = {_call(reader, path, arguments)}")
    if steps.left_out:
        lines.append(f"cells = cells.drop(index={_literal(list(steps.left_out))})  # not data")
    return lines


def _conversions(steps: ReadSteps, names: list[str]) -> list[str]:
    positions = {steps.positions[name]: name for name in names}
    lines = [
        f"columns = {_literal(positions)}",
        "table = cells[list(columns)].rename(columns=columns).apply(lambda c: c.str.strip())",
    ]
    # Words that are missing in one column of numbers are missing in all, so these share a step.
    in_numbers = {w for c in steps.conversions.values() if c.kind == "number" for w in c.missing}
    groups: defaultdict[Conversion, list[str]] = defaultdict(list)
    for name in names:
        conversion = steps.conversions[name]
        missing = {"", *(in_numbers if conversion.kind == "number" else conversion.missing)}
        groups[replace(conversion, missing=tuple(sorted(missing)))].append(name)
    for conversion, group in groups.items():
        lines.append(f"for name in {_literal(group)}:")
        lines.append(f"    column = table[name].mask(table[name].isin({list(conversion.missing)}))")
        lines += [
            f"    column = column.str.replace({old!r}, {new!r}, regex=True)"
            for old, new in conversion.edits
        ]
        lines.append(f"    table[name] = {_converted(conversion)}")
    return lines


def _converted(conversion: Conversion) -> str:
    if conversion.kind == "number":
        return "column.astype(float)"
    if conversion.kind == "date":
        form = conversion.date_format
        return f"pd.to_datetime(column, format={form!r}, utc=True).dt.tz_localize(None)"
    return f"column.replace({dict(conversion.spellings)!r})" if conversion.spellings else "column"


def _features(table: Table, plan: Plan) -> list[str]:
    def labels(name: str) -> str:
        values = f"table[{name!r}]"
        if kind_of(table.frame[name]) != "number":
            return values
        return f"({values} + 0.0).map('{{:.15g}}'.format, na_action='ignore')"

    target = f"table[{plan.target!r}]"
    lines = ["", f"table = table[{target}.notna()]" if plan.target else "table = table"]
    if table.is_sparse:
        lines.append("X = X[table.index]")
        if not plan.stays_sparse:
            first = table.first_index
            names = f"[f'x{{j}}' for j in range({first}, {first + len(table.columns) - 1})]"
            lines.append(f"X = pd.DataFrame(X.toarray(), columns={names})")
    else:
        lines[-1] += ".reset_index(drop=True)"
        lines.append(f"X = table[{_literal([column.name for column in plan.used])}]")
        for column in plan.used:
            name = column.name
            if column.role == "date":
                years = f"1970 + (X[{name!r}] - pd.Timestamp({EPOCH!r})) / pd.Timedelta({YEAR!r})"
                lines.append(f"X[{name!r}] = {years}")
            elif column.role == "calendar":
                place = f"X.columns.get_loc({name!r})"
                for part, feature in zip(column.parts, column.features, strict=True):
                    text = f"X[{name!r}].dt.{PARTS[part].attribute}.astype('Int64').astype('str')"
                    lines.append(f"X.insert({place}, {feature!r}, {text}.fillna({NO_CATEGORY!r}))")
                lines.append(f"del X[{name!r}]")
            elif column.role != "number" and (column.kind != "text" or table.frame[name].hasnans):
                filler = column.gap if column.role == "category" else ""
                lines.append(f"X[{name!r}] = {labels(name)}.fillna({filler!r})")
            if column.role == "text" and table.frame[name].isin(NO_VALUE_LABELS).any():
                lines.append(f"X[{name!r}] = X[{name!r}].replace({list(NO_VALUE_LABELS)}, '')")
    if plan.task == "outliers":
        return [*lines, f"y = pd.Series({USUAL!r}, table.index).to_numpy(object)"]
    if plan.task == "regression":
        return [*lines, f"y = {target}.to_numpy(float)"]
    return [*lines, f"y = {labels(plan.target)}.to_numpy(object)"]
