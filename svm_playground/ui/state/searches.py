"""A workspace's finished searches, as plain data.

They are found by what was searched. So whatever leads back to the same rows and settings, be it
Undo, the list of data sets or a reading option, leads back to the search.
"""

import json
import threading
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

from svm_playground.experiment import Experiment, Upload
from svm_playground.settings import Settings
from svm_playground.tables.uploads import digest_of

MAX_SEARCHES = 12  # of one data set


@dataclass(frozen=True)
class Search:
    data_set: str  # the training file's identity, or the built-in data set
    tables: str  # a digest of the files as they were read
    settings: Settings
    content: bytes

    @cached_property
    def digest(self) -> str:
        return sha256(self.content).hexdigest()

    @property
    def result(self) -> dict[str, Any]:
        return dict(json.loads(self.content))


class Searches:
    def __init__(self, *finished: Search) -> None:
        self.finished = finished  # latest last
        self._lock = threading.Lock()

    def get(self, experiment: Experiment) -> dict[str, Any] | None:
        found = (each for each in self.of_rows(experiment) if each.settings == experiment.settings)
        return next((each.result for each in found), None)

    def of_rows(self, experiment: Experiment) -> list[Search]:
        """Those on the experiment's rows, whatever their grids."""
        tables, rows = _tables(experiment), experiment.settings.key("data", "split", "edit")
        return [
            each
            for each in self.finished
            if each.tables == tables and each.settings.key("data", "split", "edit") == rows
        ]

    def put(self, experiment: Experiment, result: dict[str, Any]) -> None:
        train, settings, tables = experiment.files.train, experiment.settings, _tables(experiment)
        data_set = train.identity if train else settings.data
        new = Search(data_set, tables, settings, json.dumps(result).encode())
        with self._lock:
            kept = [s for s in self.finished if (s.tables, s.settings) != (tables, settings)]
            surplus = [each for each in kept if each.data_set == data_set][: 1 - MAX_SEARCHES]
            self.finished = (*(each for each in kept if each not in surplus), new)

    def without(self, train: Upload) -> "Searches":
        return Searches(*(each for each in self.finished if each.data_set != train.identity))


def _tables(experiment: Experiment) -> str:
    uploads = (each for each in (experiment.files.train, experiment.files.test) if each)
    return digest_of(*((each.identity, each.table.reading) for each in uploads))
