"""A file that has arrived, and what it comes to once it has been read and proved usable."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from svm_playground.capacity import UPLOADS_MB
from svm_playground.experiment import Experiment, Files, Upload
from svm_playground.experiment.predict.prediction import check_rows
from svm_playground.experiment.stages import StageCache
from svm_playground.jobs import Report, no_progress
from svm_playground.settings import UPLOAD, Settings, scene
from svm_playground.tables import MAX_BYTES, DataError, ReadOptions, make_dataset, quoted
from svm_playground.tables.uploads import bytes_in_memory
from svm_playground.ui.state import scenes
from svm_playground.ui.state.data_work import DataWork
from svm_playground.ui.state.workspace import Workspace

Slot = Literal["train", "test", "predict"]
MEMORY_PER_BYTE = 4  # a file and its table take about this many times the file's size


@dataclass(frozen=True)
class Incoming:
    name: str
    content: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    slot: Slot = "train"
    is_in_use: bool = False  # whether it is the slot's own file, to be read with other options
    stray: str = ""  # the cell for which it was refused, if it was


@dataclass(frozen=True)
class NewTable:
    upload: Upload
    cache: StageCache  # what checking it has computed
    problem: ValueError | None  # why no model can be fitted on it as it stands


Arrival = NewTable | DataWork | scenes.Opened


def upload_in(work: DataWork, slot: Slot) -> Upload | None:
    uploads = {"train": work.files.train, "test": work.files.test, "predict": work.prediction_file}
    return uploads[slot]


def read(file: Incoming, work: DataWork, cache: StageCache, _: Report = no_progress) -> Arrival:
    """What the file means for `work`. Raises ValueError if it will not do; changes nothing."""
    if not file.is_in_use and (len(file.content) <= MAX_BYTES or scene.is_scene(file.content)):
        _check_memory(MEMORY_PER_BYTE * len(file.content))
    arrival = _arrival(file, work, cache)
    if not file.is_in_use:
        _check_memory(0)  # a packed file shows its size only once it has been read
    return arrival


def _arrival(file: Incoming, work: DataWork, cache: StageCache) -> Arrival:
    if scene.is_scene(file.content):
        return scenes.opened(scene.read(file.content))
    if file.slot == "train":
        if file.is_in_use and work.files.train:
            return _with_train(work, work.files.train.read_again(None, file.options))
        return _new_table(file)
    upload = Upload.read(file.name, file.content, file.options, scenes.table_like(work))
    experiment = Experiment(work.setup.settings, work.files, cache=cache)
    if file.slot == "predict":
        check_rows(experiment.source().data, upload.table)
        return replace(work, setup=work.setup.changed(new_rows="file"), prediction_file=upload)
    make_dataset(upload.table, experiment.plan())
    return replace(work, files=replace(work.files, test=upload))


def take_in(workspace: Workspace, file: Incoming, arrival: Arrival) -> None:
    """A new table joins the list of data sets, and takes over only if it is usable."""
    label = "Reading the file in another way" if file.is_in_use else "Opening a file"
    if isinstance(arrival, scenes.Opened):
        scenes.open_scene(workspace, arrival)
    elif isinstance(arrival, DataWork):
        workspace.open_work(arrival, label)
    else:
        _add(workspace, arrival, label)


def _add(workspace: Workspace, new: NewTable, label: str) -> None:
    """A file that is listed already comes back as it was left, unless it has other options now."""
    listed = workspace.entered(workspace.add(new.upload))
    options = listed.files.train and listed.files.train.options
    if new.upload.options not in (ReadOptions(), options):
        if not new.problem:
            workspace.open_work(_with_train(listed, new.upload), label)
        return
    as_checked = new.upload.options, Settings.of(UPLOAD).key("data")
    if not new.problem or (options, listed.setup.settings.key("data")) != as_checked:
        workspace.open_work(listed, label)
        if listed.files.train is new.upload:
            workspace.cache = new.cache


def _new_table(file: Incoming) -> NewTable:
    upload = Upload.read(file.name, file.content, file.options)
    experiment = Experiment(Settings.of(UPLOAD), Files(upload))
    try:
        data = experiment.split().source.data
    except ValueError as problem:
        return NewTable(upload, experiment.cache, problem.with_traceback(None))
    if data.task == "classification" and len(np.unique(data.y)) == len(data.y):
        cause = f"No two rows have the same {quoted(data.target)}, so there is nothing to learn."
        return NewTable(upload, experiment.cache, DataError(cause))
    return NewTable(upload, experiment.cache, None)


def _with_train(work: DataWork, train: Upload) -> DataWork:
    """The test and prediction files are read like it, each with its own options."""
    test, new = (
        each and each.read_again(train) for each in (work.files.test, work.prediction_file)
    )
    return work.with_files(Files(train, test), new)


def _check_memory(needed: int) -> None:
    if bytes_in_memory() + needed > UPLOADS_MB * 2**20:
        raise DataError(
            f"The server has {UPLOADS_MB:,} MB of memory for uploads, and too little of it is "
            "free. Use a sample of the rows, or try again later."
        )
