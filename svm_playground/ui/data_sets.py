"""The list of data sets, which every upload joins."""

from collections import Counter
from collections.abc import Mapping

from svm_playground.experiment import Upload
from svm_playground.settings import UPLOAD
from svm_playground.ui.data import uploads
from svm_playground.ui.state.data_work import key_of
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls


def picker(workspace: Workspace, built_in: Mapping[str, str]) -> None:
    """The visitor's own files, latest first, and then these."""
    awaited = {UPLOAD: "Your own file"} if workspace.work.awaits_file else {}
    own = {key_of(upload): title for upload, title in titles(workspace).items()}
    options = awaited | own | dict(built_in)
    controls.select(workspace, "data", options, workspace.work.key, on_change=choose)


def upload_box(workspace: Workspace) -> None:
    help = "A table: delimited text, a workbook, Parquet, LIBSVM, ARFF and more."
    uploads.box(workspace, "train", "Or use your own file", "table", help)


def choose(key: str) -> None:
    current = session()
    if current.unread or current.workspace.work.awaits_file:
        current.dismiss()
    current.workspace.choose(key)
    current.check_files()


def titles(workspace: Workspace) -> dict[Upload, str]:
    """Files of one name are numbered in the order of their arrival."""
    files = [work.files.train for work in workspace.works.values() if work.files.train]
    seen, found = Counter[str](), {}
    for upload in sorted(files, key=lambda upload: upload.arrived):
        seen[upload.name] += 1
        found[upload] = upload.name + (f" ({seen[upload.name]})" if seen[upload.name] > 1 else "")
    return dict(reversed(found.items()))
