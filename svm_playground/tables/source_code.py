"""Python source for literals and unfitted estimators.

Text from users enters it only through `repr`.
"""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sklearn.base import BaseEstimator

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


def literal(value: Any) -> str:
    return code_of(value).expression


def call(function: str, first: str, arguments: Mapping[str, Any]) -> str:
    return _wrap(f"{function}(", [first, *(f"{k}={v!r}" for k, v in arguments.items())], ")")
