"""Data and settings in; a split, a fitted model, its scores and its picture out."""

from svm_playground.experiment.machines import AlphaGroup, MachineFacts
from svm_playground.experiment.picture import Picture
from svm_playground.experiment.result import Result
from svm_playground.experiment.split import Split
from svm_playground.experiment.stages import Experiment
from svm_playground.tables.uploads import Files, Upload

__all__ = [
    "AlphaGroup",
    "Experiment",
    "Files",
    "MachineFacts",
    "Picture",
    "Result",
    "Split",
    "Upload",
]
