"""SVM Playground. `plot` draws a fitted model as the app does, for use in a notebook."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svm_playground.notebook import plot

__all__ = ["plot"]


def __getattr__(name: str) -> Any:
    """On first use, so that the command starts without NumPy, scikit-learn or plotly."""
    if name != "plot":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from svm_playground.notebook import plot

    return plot
