"""The table of settings, and the links and scene files that store them."""

from svm_playground.settings.table import (
    DATA_TITLES,
    KERNEL_TITLES,
    KINDS,
    PRIVATE,
    STAGES,
    UPLOAD,
    Settings,
    Stage,
)

__all__ = [
    "DATA_TITLES",
    "KERNEL_TITLES",
    "KINDS",
    "PRIVATE",
    "STAGES",
    "UPLOAD",
    "Settings",
    "Stage",
]
