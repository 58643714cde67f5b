"""The lessons, one TOML file each. docs/lessons.md says how to write one."""

from svm_playground.lessons.lesson import Lesson
from svm_playground.lessons.reading import Vocabulary, course

__all__ = ["Lesson", "Vocabulary", "course"]
