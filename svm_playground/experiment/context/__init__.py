"""What a held-out score is worth: its interval, its rivals, and what casts doubt on it."""

from svm_playground.experiment.context.beside import (
    Recall,
    mean_error,
    random_split_score,
    rare_recall,
    split_sentence,
)
from svm_playground.experiment.context.doubts import Doubt, doubts_of
from svm_playground.experiment.context.intervals import interval_of, interval_text
from svm_playground.experiment.context.rivals import Rival, rivals_of, rivals_sentence, rivals_table

__all__ = [
    "Doubt",
    "Recall",
    "Rival",
    "doubts_of",
    "interval_of",
    "interval_text",
    "mean_error",
    "random_split_score",
    "rare_recall",
    "rivals_of",
    "rivals_sentence",
    "rivals_table",
    "split_sentence",
]
