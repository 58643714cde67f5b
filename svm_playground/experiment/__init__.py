"""Data and settings in; a split, a fitted model, its scores and its picture out."""

from svm_playground.experiment.machines import Group, Machine
from svm_playground.experiment.picture import Picture
from svm_playground.experiment.result import Result
from svm_playground.experiment.sources import Files, Upload
from svm_playground.experiment.split import Split
from svm_playground.experiment.stages import Experiment

__all__ = ["Experiment", "Files", "Group", "Machine", "Picture", "Result", "Split", "Upload"]
