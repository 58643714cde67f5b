"""A whole scene, uploads included, as a versioned JSON file."""

import base64
import json
from dataclasses import asdict, dataclass
from typing import Any

from svm_playground.settings.migration import VERSION, is_known, migrated
from svm_playground.settings.setup import STORED_NAMES, Setup
from svm_playground.settings.table import UPLOAD
from svm_playground.tables import MAX_BYTES, DataError, ReadOptions, Table
from svm_playground.tables.uploads import Files, Upload

FORMAT = "svm-playground-scene"
MAX_SCENE_BYTES = 3 * MAX_BYTES  # two files of the largest size, in base64


@dataclass(frozen=True)
class Scene:
    setup: Setup
    files: Files
    page_name: str


def write(scene: Scene) -> bytes:
    uploads = vars(scene.files) if scene.setup.settings.data == UPLOAD else {}
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "page": scene.page_name,
        "settings": {STORED_NAMES[name]: text for name, text in scene.setup.texts().items()},
        "files": {role: _stored(upload) for role, upload in uploads.items() if upload},
    }
    return json.dumps(stored, indent=1).encode()


def read(content: bytes) -> Scene:
    """Raises DataError, and nothing else, if the file cannot be opened."""
    if len(content) > MAX_SCENE_BYTES:
        raise DataError(
            f"A scene file can be at most {MAX_SCENE_BYTES >> 20} MB, and this is larger."
        )
    try:
        scene = json.loads(content)
        if scene["format"] != FORMAT:
            raise KeyError(FORMAT)
        if not is_known(scene["version"]):
            raise DataError("This scene is from a newer SVM Playground. Upgrade to open it.")
        setup = _setup(migrated(scene["settings"], int(scene["version"])))
        return Scene(setup, _files(scene["files"]), str(scene["page"]))
    except DataError:
        raise
    except json.JSONDecodeError as error:
        raise DataError(
            f"This is not a scene file, or it is damaged: line {error.lineno} is not valid JSON. "
            "Open one made by “Save scene”."
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise DataError(
            "This is not a scene file, or it is damaged. Open one made by “Save scene”."
        ) from None


def _setup(stored: dict[str, Any]) -> Setup:
    texts = {name: str(stored[key]) for name, key in STORED_NAMES.items() if key in stored}
    try:
        return Setup().parsed(**texts)
    except ValueError as problem:
        raise DataError(f"This scene file is damaged. {problem}") from None


def _files(stored: dict[str, Any]) -> Files:
    train = _upload(stored["train"]) if "train" in stored else None
    test = _upload(stored["test"], train.table) if train and "test" in stored else None
    return Files(train, test)


def _stored(upload: Upload) -> dict[str, Any]:
    content = base64.b64encode(upload.content).decode()
    return {"name": upload.table.name, "options": asdict(upload.options), "base64": content}


def _upload(stored: dict[str, Any], like: Table | None = None) -> Upload:
    content = base64.b64decode(stored["base64"], validate=True)
    options = stored["options"] | {"missing": tuple(stored["options"].get("missing", ()))}
    return Upload.read(str(stored["name"]), content, ReadOptions(**options), like)
