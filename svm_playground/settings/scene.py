"""A scene as a versioned JSON file: one data set, with its settings, files and searches."""

import base64
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from svm_playground.settings.migration import VERSION, is_known
from svm_playground.settings.setup import Setup
from svm_playground.settings.table import UPLOAD, Settings
from svm_playground.tables import MAX_BYTES, DataError
from svm_playground.tables.uploads import Files, Upload, options_as_data, options_from_data

FORMAT = "svm-playground-scene"
MAX_SCENE_BYTES = 4 * MAX_BYTES + 50 * 2**20  # three of the largest files in base64, and the rest
NOT_A_SCENE = "This is not a scene file, or it is damaged{}. Open one made by “Save scene”."

Search = tuple[Settings, dict[str, Any]]  # what was searched, and the result as plain data


@dataclass(frozen=True)
class Scene:
    setup: Setup
    files: Files
    page_name: str
    prediction_file: Upload | None = None  # not yet parsed, in a scene that has been read
    searches: tuple[Search, ...] = ()
    # The settings that had been left to be guessed, as they were before `setup` took the guesses.
    guessed: dict[str, str] = field(default_factory=dict)
    version: int = VERSION


def is_scene(content: bytes) -> bool:
    """Whether this is meant as a scene file rather than as a table."""
    return content[:100].lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{" and FORMAT.encode() in content


def size_with(uploads: Iterable[Upload]) -> int:
    """At most this many bytes make up a scene with these files."""
    return sum(upload.size for upload in uploads) * 4 // 3 + 2**20


def write(scene: Scene) -> bytes:
    uploads = vars(scene.files) if scene.setup.settings.data == UPLOAD else {}
    uploads = uploads | {"predict": scene.prediction_file}
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "page": scene.page_name,
        "settings": scene.setup.stored(whole=True),
        "guessed": scene.guessed,
        "searches": [
            {"settings": Setup(settings).stored(), "result": result}
            for settings, result in scene.searches
        ],
        "files": {slot: _stored(upload) for slot, upload in uploads.items() if upload},
    }
    return json.dumps(stored, indent=1).encode()


def read(content: bytes) -> Scene:
    """Raises DataError, and nothing else, if the file cannot be opened."""
    if len(content) > MAX_SCENE_BYTES:
        raise DataError(
            f"A scene file can be at most {MAX_SCENE_BYTES >> 20} MB, and this is larger."
        )
    try:
        return _scene(json.loads(content))
    except DataError:
        raise
    except json.JSONDecodeError as error:
        raise DataError(NOT_A_SCENE.format(f": line {error.lineno} is not valid JSON")) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise DataError(NOT_A_SCENE.format("")) from None


def _scene(stored: dict[str, Any]) -> Scene:
    if stored["format"] != FORMAT:
        raise KeyError(FORMAT)
    if not is_known(stored["version"]):
        raise DataError("This scene is from a newer SVM Playground. Upgrade to open it.")
    version = int(stored["version"])
    setup = _setup(stored["settings"], version)
    uploads = {slot: _upload(file) for slot, file in stored["files"].items()}
    train = test = None
    if setup.settings.data == UPLOAD and "train" in uploads:
        train = uploads["train"].read_again(None)
        test = uploads["test"].read_again(train) if "test" in uploads else None
    searches = tuple(
        (_setup(each["settings"], version).settings, dict(each["result"]))
        for each in stored.get("searches", ())
    )
    guessed = {name: str(text) for name, text in stored.get("guessed", {}).items()}
    setup.parsed(**guessed)  # raises unless they are settings
    files, page = Files(train, test), str(stored["page"])
    return Scene(setup, files, page, uploads.get("predict"), searches, guessed, version)


def _setup(stored: dict[str, str], version: int) -> Setup:
    setup, problems = Setup.from_stored(stored, version)
    if problems:
        raise DataError(f"This scene file is damaged. {problems[0]}")
    return setup


def _stored(upload: Upload) -> dict[str, Any]:
    content = base64.b64encode(upload.content).decode()
    return {"name": upload.name, "options": options_as_data(upload.options), "base64": content}


def _upload(stored: dict[str, Any]) -> Upload:
    content = base64.b64decode(stored["base64"], validate=True)
    return Upload(content, options_from_data(stored["options"]), name=str(stored["name"]))
