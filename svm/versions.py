"""The format of a pickled estimator, and the upgrade of earlier ones.

A pickle names the estimator's class, `Machine`, `Expansion`, `Group` and `check_version`, so those
keep their names and modules. To change what they hold, raise VERSION and add a step to `upgraded`.
"""

from typing import Any

from svm.dual import Machine
from svm.expansion import Expansion

VERSION = 2


def check_version(version: int) -> int:
    if version > VERSION:
        raise ValueError(
            f"This model was saved by a newer SVM Playground, in format {version}, and this one "
            f"reads formats up to {VERSION}. Upgrade SVM Playground to load it."
        )
    return version


class _Version(int):
    """Checked as it is unpickled, before any class that only a newer release has is looked up."""

    def __reduce__(self) -> tuple[Any, ...]:
        return check_version, (int(self),)


def with_version(state: dict[str, Any]) -> dict[str, Any]:
    return {"format_version": _Version(VERSION), **state}


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """An estimator's attributes as they are today, from those in a pickle of any version."""
    state = dict(state)
    if state.pop("format_version", 1) < 2:
        if "epsilon" in state:
            state.setdefault("scale_C", False)
        if "machines_" in state:
            old = dict(vars(state["_expansion"]))
            code, _, gamma, degree, coef0 = old.pop("formula")
            kernel = ("linear", "poly", "rbf", "sigmoid")[code]
            state["_expansion"] = Expansion(kernel, gamma, degree, coef0, **old)
            if callable(state["kernel"]):
                state["_kernel_rows"] = state["support_vectors_"], slice(None)
            state["machines_"] = tuple(  # version 1 recorded a time-out only in its message
                Machine(
                    **vars(machine),
                    out_of_time="time limit" in machine.stop_reason,
                    epsilon=state.get("epsilon", 0.0),
                )
                for machine in state["machines_"]
            )
    return state
