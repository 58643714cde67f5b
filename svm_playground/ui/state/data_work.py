"""The work on one data set, frozen, and a step that Undo can take back."""

from dataclasses import dataclass, field, replace
from typing import Self

from svm_playground.experiment import Files, Upload
from svm_playground.settings import UPLOAD, Settings, Setup
from svm_playground.settings.setup import PRIVATE
from svm_playground.tables.uploads import digest_of


@dataclass(frozen=True)
class DataWork:
    setup: Setup
    files: Files = field(default_factory=Files)
    prediction_file: Upload | None = None
    # The settings that went with other ways of reading the file, by a digest of the columns.
    other_readings: tuple[tuple[str, Settings], ...] = ()

    @property
    def key(self) -> str:
        """Its entry in the list of data sets."""
        return key_of(self.files.train) if self.files.train else self.setup.settings.data

    @property
    def uploads(self) -> list[Upload]:
        return [each for each in (self.files.train, self.files.test, self.prediction_file) if each]

    @property
    def awaits_file(self) -> bool:
        """Whether these settings came by a link, without the upload that they were made for."""
        return self.key == UPLOAD

    def with_files(self, files: Files, prediction_file: Upload | None) -> Self:
        """The same files read in another way. Each set of columns has its own target and roles."""
        old, new = (
            digest_of(each.train and each.train.table.columns) for each in (self.files, files)
        )
        settings = self.setup.settings
        readings = dict(self.other_readings) | {old: settings}
        afresh = settings.without(*PRIVATE, "task", "epsilon", "grid_epsilon", "view")
        setup = replace(self.setup, settings=readings.pop(new, afresh))
        return type(self)(setup, files, prediction_file, tuple(readings.items()))


@dataclass(frozen=True)
class Step:
    label: str
    shown: DataWork  # the data set that was on show before the step
    replaced: DataWork | None = None  # another, whose place the step took
    page_names: tuple[str, ...] = ()  # the page state that the step changed


def key_of(train: Upload) -> str:
    return f"{UPLOAD}-{train.identity}"
