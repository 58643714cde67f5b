"""A workspace as plain data for the store: one document, and the files that it names."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from svm_playground.experiment import Files, Upload
from svm_playground.settings import DATA_TITLES, PageState, Setup
from svm_playground.settings.fields import LessonChanges
from svm_playground.settings.migration import VERSION
from svm_playground.tables import counted
from svm_playground.tables.uploads import options_as_data, options_from_data
from svm_playground.ui.state.data_work import DataWork, Step
from svm_playground.ui.state.scenes import table_like
from svm_playground.ui.state.searches import Search, Searches
from svm_playground.ui.state.workspace import Workspace

STORED_UNDOS = 30


def every_work(workspace: Workspace, undos: int | None = None) -> list[DataWork]:
    """Those that are listed, and those that the last `undos` steps could bring back."""
    steps = workspace.history[-undos:] if undos else workspace.history
    earlier = [work for step in steps for work in (step.shown, step.replaced) if work]
    return [*workspace.works.values(), *earlier]


def uploads_of(workspace: Workspace) -> set[Upload]:
    return {upload for work in every_work(workspace) for upload in work.uploads}


def summary(workspace: Workspace) -> str:
    """What there is beyond a link's settings; nothing if that is all."""
    works = every_work(workspace, STORED_UNDOS)
    parts = [work.files.train.name for work in reversed(works) if work.files.train]
    parts += [
        f"points on {DATA_TITLES[work.key]}" for work in works if work.setup.settings.is_edited
    ]
    parts += [w.prediction_file.name for w in works if w.prediction_file and not w.files.train]
    if searches := len(workspace.searches.finished):
        parts.append("a search" if searches == 1 else f"{searches} searches")
    if lessons := sum(bool(changes.texts) for changes in list(workspace.lesson_changes.values())):
        parts.append(f"changes in {counted(lessons, 'lesson')}")
    return ", ".join(dict.fromkeys(parts))


def write(workspace: Workspace) -> dict[str, Any]:
    return {
        "version": VERSION,
        "summary": summary(workspace),
        "works": [_work(work) for work in workspace.works.values()],
        "history": [
            [step.label, _work(step.shown), step.replaced and _work(step.replaced), step.page_names]
            for step in workspace.history[-STORED_UNDOS:]
        ],
        "searches": [
            [each.data_set, each.tables, Setup(each.settings).stored(), each.digest]
            for each in workspace.searches.finished
        ],
        "lessons": list(workspace.lesson_changes.values()),
    }


def read(document: dict[str, Any], folder: Path) -> Workspace:
    """Nothing is parsed yet. Work whose files are not in `folder` is left out."""

    def setup(stored: dict[str, str]) -> Setup:
        return Setup.from_stored(stored, document["version"])[0]

    @cache  # one object for a file, wherever it is named
    def upload(text: str, like: Upload | None) -> Upload | None:
        name, digest, options, arrived = json.loads(text)
        facts = {"name": name, "digest": digest, "like": like, "arrived": arrived}
        found = Upload(None, options_from_data(options), **facts, path=folder / digest)
        return found if (folder / digest).exists() else None

    def work(stored: dict[str, Any] | None) -> DataWork | None:
        if stored is None:
            return None
        texts = {slot: json.dumps(file) for slot, file in stored["files"].items()}
        train = upload(texts["train"], None) if "train" in texts else None
        test, new = (upload(texts[s], train) if s in texts else None for s in ("test", "predict"))
        readings = tuple((key, setup(each).settings) for key, each in stored["readings"])
        found = DataWork(setup(stored["setup"]), Files(train, test), new, readings)
        if new and not train:
            new.like = None if found.awaits_file else table_like(found)
        return None if "train" in texts and not train else found

    *others, shown = [each for each in map(work, document["works"]) if each] or [DataWork(Setup())]
    searches = (
        Search(data_set, tables, setup(stored).settings, (folder / digest).read_bytes())
        for data_set, tables, stored, digest in document["searches"]
        if (folder / digest).exists()
    )
    return Workspace(
        "main",
        shown.setup.settings,
        shown.files,
        shown.setup.page,
        shown.prediction_file,
        shown.other_readings,
        remembered={each.key: each for each in others},
        searches=Searches(*searches),
        lesson_changes={
            name: LessonChanges(name, tuple(map(tuple, texts)))
            for name, texts in document["lessons"]
        },
        history=[
            Step(label, before, work(replaced), tuple(n for n in names if hasattr(PageState, n)))
            for label, stored, replaced, names in document["history"]
            if (before := work(stored))
        ],
    )


def _work(work: DataWork) -> dict[str, Any]:
    uploads = vars(work.files) | {"predict": work.prediction_file}
    return {
        "setup": work.setup.stored(),
        "files": {
            slot: [each.name, each.digest, options_as_data(each.options), each.arrived]
            for slot, each in uploads.items()
            if each
        },
        "readings": [[key, Setup(settings).stored()] for key, settings in work.other_readings],
    }
