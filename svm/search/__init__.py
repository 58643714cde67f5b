"""Cross-validation over a grid of parameters, sharing every piece of work that can be shared."""

from svm.search.fold import Fold, prepare_folds, svm_in
from svm.search.grid import grid_search, search_folds
from svm.search.results import Search
from svm.search.scores import score

__all__ = [
    "Fold",
    "Search",
    "grid_search",
    "prepare_folds",
    "score",
    "search_folds",
    "svm_in",
]
