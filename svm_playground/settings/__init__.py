"""The tables of settings and page state, and the links and scene files that store them."""

from svm_playground.settings.page_state import PageState
from svm_playground.settings.setup import KINDS, Setup
from svm_playground.settings.table import (
    DATA_TITLES,
    KERNEL_TITLES,
    STAGES,
    UPLOAD,
    Settings,
    Stage,
)

__all__ = [
    "DATA_TITLES",
    "KERNEL_TITLES",
    "KINDS",
    "STAGES",
    "UPLOAD",
    "PageState",
    "Settings",
    "Setup",
    "Stage",
]
