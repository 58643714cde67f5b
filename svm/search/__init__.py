"""Cross-validation over a grid of parameters, sharing every piece of work that can be shared."""

from svm.search.grid import Search, grid_search
from svm.search.scores import score

__all__ = ["Search", "grid_search", "score"]
