from dataclasses import replace

from svm_playground.experiment import Experiment, Files, Upload
from svm_playground.settings import Settings


def experiment(data="moons", **settings):
    return Experiment(replace(Settings.of(data), **settings))


def uploaded(content, test=None, **settings):
    """An experiment on a file, given as text, bytes or a path."""

    def read(name, source, like=None):
        source = source.read_bytes() if hasattr(source, "read_bytes") else source
        return Upload.read(name, source.encode() if isinstance(source, str) else source, like=like)

    train = read("train.csv", content)
    files = Files(train, test and read("test.csv", test, train.table))
    return Experiment(replace(Settings.of("upload"), **settings), files)


def table_text(header, rows):
    return "\n".join(",".join(map(str, row)) for row in [header, *rows]) + "\n"
